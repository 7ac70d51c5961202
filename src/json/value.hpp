#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace flinch::json {

/// A view of parsed JSON. In a browser it is a view of JavaScript's values, so that no parser is shipped.
/// value.cpp and hosts/web/wasm/value.cpp each implement it.
class Value {
public:
    enum Kind : std::uint8_t { null, boolean, number, text, list, object };

    explicit Value(const void* node) : node_(node) {}

    [[nodiscard]] Kind kind() const;

    /// Of a number, or of a boolean as 0 or 1.
    [[nodiscard]] double as_number() const;

    /// Empty unless it is a text.
    [[nodiscard]] std::string as_text() const;

    [[nodiscard]] std::string as_json() const;

    /// The items of a list or the members of an object. All else has none.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Value operator[](std::size_t index) const;
    [[nodiscard]] std::string key(std::size_t index) const;

    [[nodiscard]] std::optional<Value> find(std::string_view name) const;

private:
    const void* node_;
};

/// A number as JSON writes one, with nothing else in the text.
std::optional<double> parse_number(std::string_view text);

}  // namespace flinch::json
