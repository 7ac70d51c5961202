#include "json/reader.hpp"

#include <algorithm>
#include <cmath>

#include <flinch/limits.hpp>

#include "base/checks.hpp"
#include "effects/presets.hpp"

namespace flinch::json {
namespace {

using Names = std::span<const std::string_view>;

Error expected(std::string_view wanted, Value got) {
    std::string text = got.as_json();
    if (text.size() > 60)
        text = got.kind() == Value::list   ? "a long list"
               : got.kind() == Value::text ? "a long string"
                                           : "a long object";
    return error(ErrorCode::bad_value, "got {}, expected {}", {text, wanted});
}

using flinch::find_choice;

Result<std::size_t> find_choice(std::string_view kind, Value value, Names names) {
    if (value.kind() != Value::text) return expected(list_choices(names), value);
    return find_choice(kind, value.as_text(), names);
}

/// The spring with a new duration, a new bounce or both. One that is not given stays as it is, unless the
/// spring is still the default: then it is the default of this form.
Spring retimed(const Spring& spring, std::optional<double> duration, std::optional<double> bounce) {
    if (spring == Spring{}) return Spring::timed(duration.value_or(0.5), bounce.value_or(0.3));
    // Rounding recovers a bounce that was typed, so that the order of the two keys changes no bit.
    const double kept_bounce = std::round(spring.bounce() * 1e12) / 1e12;
    const Spring sized = duration ? Spring::timed(*duration, 0) : spring;
    return sized.with_bounce(bounce.value_or(kept_bounce));
}

/// Turns JSON into each kind of parameter. Ranges are the scene's to check.
class Reader {
public:
    explicit Reader(const ImageLoader& load_image) : load_image_(load_image) {}

    /// Errors start with the key. `other_keys` are those that the caller reads.
    // NOLINTNEXTLINE(readability-convert-member-functions-to-static): its lambda loads images.
    Status read_members(Record record, Value object, Names other_keys) {
        const auto parameters = record.schema().parameters;
        for (std::size_t i = 0; i < object.size(); ++i) {
            const std::string key = object.key(i);
            if (std::find(other_keys.begin(), other_keys.end(), key) != other_keys.end()) continue;
            const auto found =
                std::find_if(parameters.begin(), parameters.end(),
                             [&](const Parameter& parameter) { return parameter.name == key; });
            const Status status = found != parameters.end()
                                      ? read_member(record, *found, object[i])
                                      : unknown_name("key", key, keys_of(record, other_keys));
            if (!status) return status.error().within(std::string_view(key).substr(0, 64));
        }
        return {};
    }

private:
    // NOLINTNEXTLINE(readability-convert-member-functions-to-static): its lambda loads images.
    Status read_member(Record record, const Parameter& parameter, Value value) {
        return record.visit(parameter, [&](auto& member) { return read(value, member); });
    }

    static Status read(Value value, double& number) {
        if (value.kind() != Value::number) return expected("a number", value);
        number = value.as_number();
        return {};
    }

    static Status read(Value value, Length& length) {
        if (value.kind() == Value::number) {
            length = value.as_number();
            return {};
        }
        const std::string text = value.as_text();
        const auto number = text.ends_with('%') ? parse_number({text.data(), text.size() - 1}) : std::nullopt;
        if (!number) return expected(R"(a number, or a percentage such as "5%")", value);
        length = percent(*number);
        return {};
    }

    static Status read(Value value, bool& flag) {
        if (value.kind() != Value::boolean) return expected("true or false", value);
        flag = value.as_number() != 0;
        return {};
    }

    static Status read(Value value, Point& point) {
        point.z.reset();
        return read_list(value, "[x, y], or on a model [x, y, z]", {&point.x, &point.y}, &point.z);
    }

    static Status read(Value value, Direction& direction) {
        if (value.kind() == Value::text) return read(value, direction.kind);
        direction.kind = Direction::along;
        auto& [x, y, z] = direction.vector;
        return read_list(value, "normal, stretch or [x, y, z]", {&x, &y, &z});
    }

    static Status read(Value value, Spring& spring) {
        static constexpr std::array<std::string_view, 4> names{"stiffness", "damping", "duration", "bounce"};
        constexpr std::string_view form =
            R"({"stiffness": 300, "damping": 10} or {"duration": 0.5, "bounce": 0.3})";
        if (value.kind() != Value::object) return expected(form, value);
        std::array<std::optional<double>, names.size()> given;
        for (std::size_t i = 0; i < value.size(); ++i) {
            const std::string key = value.key(i);
            const auto index =
                static_cast<std::size_t>(std::find(names.begin(), names.end(), key) - names.begin());
            if (index == names.size()) return unknown_name("key", key, names);
            if (auto status = read(value[i], given[index].emplace()); !status)
                return status.error().within(key);
        }
        const auto [stiffness, damping, duration, bounce] = given;
        if (!duration && !bounce) {
            spring = {stiffness.value_or(spring.stiffness), damping.value_or(spring.damping)};
            return {};
        }
        if (stiffness || damping) return expected(form, value);
        const Status status = check_numbers(
            {{"duration", duration.value_or(1), {0.001, 1000}}, {"bounce", bounce.value_or(0), {-0.999, 1}}});
        if (status) spring = retimed(spring, duration, bounce);
        return status;
    }

    static Status read(Value value, Key& key) {
        return read_list(value, "[time, value], or [time, value, velocity] to let go",
                         {&key.time, &key.value}, &key.velocity);
    }

    static Status read(Value value, Waypoint& key) {
        return read_list(value, "[time, x, y], or on a model [time, x, y, z]",
                         {&key.time, &key.point.x, &key.point.y}, &key.point.z);
    }

    template <class AnyKey>
    static Status read(Value value, std::vector<AnyKey>& keys) {
        if (value.kind() != Value::list) return expected("a list of keys", value);
        keys = std::vector<AnyKey>(std::min(value.size(), limits::keys + 1));  // Enough to be refused.
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (auto status = read(value[i], keys[i]); !status)
                return status.error().within(filled("key {}", {i}));
        }
        return {};
    }

    static Status read(Value value, Dimensions& size) {
        return read_list(value, "[width, height]", {&size.width, &size.height});
    }

    static Status read(Value value, Vec2& pair) { return read_list(value, "[x, y]", {&pair.x, &pair.y}); }

    static Status read(Value value, Color& color) {
        const std::string text = value.as_text();
        const auto is_hex = [](char digit) {
            return (digit >= '0' && digit <= '9') || ((digit | 32) >= 'a' && (digit | 32) <= 'f');
        };
        if (text.size() != 7 || text[0] != '#' || !std::all_of(text.begin() + 1, text.end(), is_hex))
            return read_list(value, R"([red, green, blue] or "#rrggbb")",
                             {&color.red, &color.green, &color.blue});
        const auto digit = [&](std::size_t at) { return text[at] % 16 + (text[at] > '9' ? 9 : 0); };
        const auto level = [&](std::size_t at) { return (16 * digit(at) + digit(at + 1)) / 255.0; };
        color = {level(1), level(3), level(5)};
        return {};
    }

    static Status read(Value value, Profile& profile) {
        if (value.kind() == Value::text) {
            Profile::Shape shape{};
            auto status = read(value, shape);
            profile = shape;
            return status;
        }
        bool is_list_of_numbers = value.kind() == Value::list;
        std::vector<double> points(std::min(value.size(), limits::profile_points + 1));
        for (std::size_t i = 0; is_list_of_numbers && i < points.size(); ++i)
            is_list_of_numbers = static_cast<bool>(read(value[i], points[i]));
        if (!is_list_of_numbers)
            return expected(filled("{}, or a list of numbers", {list_choices(names_of(Profile::Shape{}))}),
                            value);
        profile = Profile(std::move(points));
        return {};
    }

    template <class Enum>
        requires std::is_enum_v<Enum>
    static Status read(Value value, Enum& choice) {
        auto index = find_choice("choice", value, names_of(choice));
        if (!index) return index.error();
        choice = static_cast<Enum>(*index);
        return {};
    }

    template <class T>
    Status read(Value value, std::optional<T>& optional) {
        if (value.kind() != Value::null) return read(value, optional ? *optional : optional.emplace());
        optional.reset();
        return {};
    }

    Status read(Value value, Described auto& nested) {
        return read_nested(value, nested, !std::is_same_v<decltype(nested), Area&>);
    }

    /// Keys that the object lacks keep their values. A number or a text alone may be the first key's.
    Status read_nested(Value value, Record record, bool has_short_form) {
        if (value.kind() == Value::object) return read_members(record, value, {});
        if (!has_short_form || value.kind() == Value::list)
            return expected(filled("an object with keys from {}", {list_choices(keys_of(record, {}))}),
                            value);
        return read_member(record, record.schema().parameters[0], value);
    }

    Status read(Value value, MapImage& image) {
        const std::string name = value.as_text();
        if (name.empty() || std::count(name.begin(), name.end(), '\0') != 0)
            return expected("the path of a picture", value);
        if (!load_image_) return error(ErrorCode::bad_image, "{}: no image loader was given", {name});
        auto loaded = load_image_(name);
        if (!loaded) return loaded.error();
        image = std::move(*loaded);
        return {};
    }

    static std::vector<std::string_view> keys_of(Record record, Names other_keys) {
        std::vector<std::string_view> keys;
        for (const std::string_view key : other_keys) keys.push_back(key);
        for (const Parameter& parameter : record.schema().parameters) keys.push_back(parameter.name);
        return keys;
    }

    /// A list may have one more number than `items`, for `last`.
    static Status read_list(Value list, std::string_view form,
                            std::initializer_list<std::variant<double*, Length*>> items,
                            std::optional<double>* last = nullptr) {
        const bool has_last = last != nullptr && list.size() == items.size() + 1;
        if (list.kind() != Value::list || (list.size() != items.size() && !has_last))
            return expected(form, list);
        std::size_t index = 0;
        for (const auto& item : items) {
            const Status status = std::visit([&](auto* typed) { return read(list[index++], *typed); }, item);
            if (!status) return status;
        }
        return has_last ? read(list[index], last->emplace()) : Status{};
    }

    const ImageLoader& load_image_;
};

/// `name` is a text, or a Value that should be one.
Result<Effect> default_effect(auto name) {
    auto effects = default_effects();
    std::array<std::string_view, std::variant_size_v<Effect>> names;
    std::transform(effects.begin(), effects.end(), names.begin(), type_name);
    auto index = find_choice("effect", name, names);
    if (!index) return index.error().within("type");
    return std::move(effects[*index]);
}

Result<Effect> preset_effect(auto name) {
    auto index = find_choice("preset", name, preset_names());
    if (!index) return index.error().within("preset");
    return make_preset(*index);
}

Status check_is_effect(Value value) {
    if (value.kind() == Value::object) return {};
    return expected(R"(an effect, such as {"type": "shockwave"})", value);
}

/// Errors start with the key.
Result<Effect> read_effect(Value object, Reader& reader) {
    static constexpr std::array<std::string_view, 2> other_keys{"type", "preset"};
    const auto type = object.find("type");
    Result<Effect> effect = type ? default_effect(*type) : Effect{};
    if (!effect) return effect;
    if (const auto name = object.find("preset")) {
        auto preset = preset_effect(*name);
        if (!preset) return preset;
        if (type && preset->index() != effect->index())
            return error(ErrorCode::bad_value, "preset: {} is for a {}",
                         {name->as_json(), type_name(*preset)});
        *effect = std::move(*preset);
    }
    if (auto status = reader.read_members(*effect, object, other_keys); !status) return status.error();
    if (auto status = validate(*effect); !status) return status.error();
    return effect;
}

/// Errors start with what follows the effect's own place.
Status add_effect(Scene& scene, Value object, Reader& reader) {
    if (auto status = check_is_effect(object); !status) return status.error().within("");
    if (!object.find("type"))
        return error(ErrorCode::bad_value, R"(.type: missing; add one, such as "type": "shockwave")");
    auto effect = read_effect(object, reader);
    if (!effect) return effect.error().within("", ".");
    if (auto added = scene.add(std::move(*effect)); !added) return added.error().within("");
    return {};
}

}  // namespace

Result<Scene> read_scene(Value root, const ImageLoader& load_image) {
    static constexpr std::array<std::string_view, 2> other_keys{"version", "effects"};
    if (root.kind() != Value::object)
        return expected(R"(a scene, such as {"effects": [{"type": "shockwave"}]})", root);
    if (const auto version = root.find("version");
        version && (version->kind() != Value::number || version->as_number() != format_version)) {
        return expected(filled("{}, the only version that this Flinch reads", {format_version}), *version)
            .within("version");
    }

    Scene scene;
    Settings settings;
    Reader reader(load_image);
    if (auto status = reader.read_members(settings, root, other_keys); !status) return status.error();
    if (auto status = scene.set_settings(settings); !status) return status.error();

    const auto effects = root.find("effects");
    if (effects && effects->kind() != Value::list) return expected("a list", *effects).within("effects");
    for (std::size_t i = 0; effects && i < effects->size(); ++i) {
        if (auto status = add_effect(scene, (*effects)[i], reader); !status)
            return status.error().within(filled("effects[{}]", {i}), "");
    }
    return scene;
}

Result<Effect> effect_of_type(std::string_view type) { return default_effect(type); }

Result<Effect> effect_of_preset(std::string_view name) { return preset_effect(name); }

Result<Effect> read_loose_effect(Value object, const ImageLoader& load_image) {
    if (auto status = check_is_effect(object); !status) return status.error();
    Reader reader(load_image);
    return read_effect(object, reader);
}

Status read_changes(Record record, Value object, const ImageLoader& load_image) {
    if (object.kind() != Value::object) return expected("an object", object);
    return Reader(load_image).read_members(record, object, {});
}

}  // namespace flinch::json
