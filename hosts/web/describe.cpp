// Prints the parameter table as JSON, with each parameter's TypeScript type. The package's types and the
// playground's sliders are made from it.
#include <iostream>

#include <nlohmann/json.hpp>

#include <flinch/json.hpp>

namespace {

using namespace flinch;
using Json = nlohmann::ordered_json;

std::string union_of(std::span<const std::string_view> names) {
    std::string text;
    for (const std::string_view name : names) text += (text.empty() ? "" : " | ") + Json(name).dump();
    return text;
}

// The capitalised types are in src/values.ts.
std::string type_of(double) { return "number"; }
std::string type_of(bool) { return "boolean"; }
std::string type_of(Length) { return "Length"; }
std::string type_of(const Point&) { return "Point"; }
std::string type_of(Dimensions) { return "Pair<Length>"; }
std::string type_of(Vec2) { return "Pair<number>"; }
std::string type_of(Color) { return "Color"; }
std::string type_of(const MapImage&) { return "string"; }
std::string type_of(Spring) { return "Spring"; }
std::string type_of(const Motion&) { return "Motion"; }
std::string type_of(const Route&) { return "Route"; }
std::string type_of(const Profile& profile) {
    return union_of(names_of(profile.shape())) + " | readonly number[]";
}
std::string type_of(Direction direction) { return union_of(names_of(direction.kind)) + " | Vector"; }
std::string type_of(const Area&) { return "Area"; }
std::string type_of(const Mask&) { return "Mask | string"; }
std::string type_of(const Strength&) { return "Strength | number"; }
std::string type_of(Light) { return "Light | number"; }

template <class Enum>
    requires std::is_enum_v<Enum>
std::string type_of(Enum choice) {
    return union_of(names_of(choice));
}

template <class T>
std::string type_of(const std::optional<T>&) {
    return type_of(T{}) + " | null";
}

Json describe(ConstRecord defaults, const std::vector<SchemaText>& manual) {
    const Schema& schema = defaults.schema();
    const SchemaText& text = *std::ranges::find(manual, schema.name, &SchemaText::name);
    Json parameters = Json::object();
    for (const Parameter& parameter : schema.parameters) {
        const ParameterText& row = text.parameters[parameters.size()];
        parameters[row.name] = {
            {"type", defaults.visit(parameter, [](const auto& value) { return type_of(value); })},
            {"default", Json::parse(row.default_value)},
            {"unit", parameter.unit},
            {"usual", {parameter.usual.min, parameter.usual.max}},
            {"accepts", row.accepts},
            {"help", row.help}};
    }
    return {{"help", schema.help}, {"parameters", parameters}};
}

}  // namespace

int main() {
    const std::vector<SchemaText> manual = describe_parameters();
    Json table;
    const auto add = [&](const char* group, ConstRecord defaults) {
        table[group][std::string(defaults.schema().name)] = describe(defaults, manual);
    };
    for (const Effect& effect : default_effects()) add("effects", effect);
    [&](const auto&... part) { (add("parts", part), ...); }(Settings{}, Light{}, Strength{}, Mask{}, Area{});
    for (const auto& [name, effect] : presets()) table["presets"][std::string(name)] = type_name(effect);
    std::cout << table.dump(1) << '\n';
}
