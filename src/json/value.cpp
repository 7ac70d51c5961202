// Values whose nodes are those of nlohmann/json.
#include "json/value.hpp"

#include "json/syntax.hpp"

namespace flinch::json {
namespace {

const Json& json_at(const void* node) { return *static_cast<const Json*>(node); }

Json::const_iterator item_of(const void* node, std::size_t index) {
    const Json& json = json_at(node);
    const auto steps = static_cast<std::ptrdiff_t>(index);
    return json.is_array() ? json.begin() + steps : std::next(json.begin(), steps);
}

}  // namespace

Value::Kind Value::kind() const {
    const Json& json = json_at(node_);
    return json.is_number()    ? number
           : json.is_string()  ? text
           : json.is_array()   ? list
           : json.is_object()  ? object
           : json.is_boolean() ? boolean
                               : null;
}

double Value::as_number() const {
    const Json& json = json_at(node_);
    return json.is_boolean() ? static_cast<double>(json.get<bool>()) : json.get<double>();
}

std::string Value::as_text() const { return kind() == text ? json_at(node_).get<std::string>() : ""; }

std::string Value::as_json() const {
    return json_at(node_).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::size_t Value::size() const { return json_at(node_).is_structured() ? json_at(node_).size() : 0; }

Value Value::operator[](std::size_t index) const { return Value(&*item_of(node_, index)); }

std::string Value::key(std::size_t index) const { return item_of(node_, index).key(); }

std::optional<Value> Value::find(std::string_view name) const {
    const auto found = json_at(node_).find(name);
    return found != json_at(node_).end() ? std::optional(Value(&*found)) : std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
    const Json number = Json::parse(text, nullptr, false);
    return number.is_number() ? std::optional(number.get<double>()) : std::nullopt;
}

}  // namespace flinch::json
