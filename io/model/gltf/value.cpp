#include "io/model/gltf/value.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

namespace flinch::io::gltf {

Value::Value(const nlohmann::json* json, std::string place)
    : json_(json != nullptr && json->is_null() ? nullptr : json), place_(std::move(place)) {}

Value Value::operator[](const std::string& key) const {
    std::string place = place_.empty() ? key : place_ + "." + key;
    if (json_ == nullptr) return Value(nullptr, std::move(place));
    if (!json_->is_object()) throw expected("an object");
    const auto member = json_->find(key);
    return Value(member != json_->end() ? &*member : nullptr, std::move(place));
}

std::vector<std::string> Value::keys() const {
    if (json_ == nullptr || !json_->is_object()) throw expected("an object");
    std::vector<std::string> all;
    for (const auto& member : json_->items()) all.push_back(member.key());
    return all;
}

std::size_t Value::size() const {
    if (json_ == nullptr) return 0;
    if (!json_->is_array()) throw expected("a list");
    return json_->size();
}

Value Value::item(std::size_t index) const {
    return Value(index < size() ? &(*json_)[index] : nullptr, fmt::format("{}[{}]", place_, index));
}

std::vector<Value> Value::items() const {
    std::vector<Value> all;
    all.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) all.push_back(item(i));
    return all;
}

std::size_t Value::integer(std::optional<std::size_t> fallback) const {
    if (json_ == nullptr && fallback) return *fallback;
    const double value = json_ != nullptr && json_->is_number() ? json_->get<double>() : -1;
    if (value < 0 || value > UINT32_MAX || value != std::floor(value))
        throw expected("a whole number from 0 to 4294967295");
    return static_cast<std::size_t>(value);
}

double Value::number(std::optional<double> fallback) const {
    if (json_ == nullptr && fallback) return *fallback;
    if (json_ == nullptr || !json_->is_number()) throw expected("a number");
    return json_->get<double>();
}

std::string_view Value::text(std::optional<std::string_view> fallback) const {
    if (json_ == nullptr && fallback) return *fallback;
    if (json_ == nullptr || !json_->is_string()) throw expected("a string");
    return json_->get_ref<const std::string&>();
}

bool Value::is_true() const {
    if (json_ == nullptr) return false;
    if (!json_->is_boolean()) throw expected("true or false");
    return json_->get<bool>();
}

std::size_t Value::index_in(const Value& list) const {
    const std::size_t index = integer();
    if (index >= list.size())
        throw expected(fmt::format("the index of one of the {} {}", list.size(), list.place_));
    return index;
}

BadModel Value::expected(std::string_view what) const {
    const std::string got = json_ == nullptr     ? "nothing"
                            : json_->is_array()  ? fmt::format("a list of {}", json_->size())
                            : json_->is_object() ? "an object"
                            : json_->is_string() ? excerpt(text())
                                                 : json_->dump();
    return error(fmt::format("got {}, expected {}", got, what));
}

}  // namespace flinch::io::gltf
