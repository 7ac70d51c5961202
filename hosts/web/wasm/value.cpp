// Values whose nodes are JavaScript's, which also reads and writes their numbers.
#include <cmath>

#include "base/checks.hpp"
#include "hosts/web/wasm/host.hpp"

namespace flinch {

std::string to_text(double number) { return json::Value(node_of_number(number)).as_text(); }

Node wasm::node_of(std::string_view text) { return node_of_text(text.data(), text.size()); }

namespace json {

Value::Kind Value::kind() const { return static_cast<Kind>(node_kind(node_)); }

double Value::as_number() const { return node_number(node_); }

std::string Value::as_text() const {
    if (kind() != text) return {};
    std::string bytes(node_bytes(node_, nullptr), 0);
    node_bytes(node_, bytes.data());
    return bytes;
}

std::string Value::as_json() const { return Value(node_json(node_)).as_text(); }

std::size_t Value::size() const { return node_size(node_); }

Value Value::operator[](std::size_t index) const { return Value(node_item(node_, index)); }

std::string Value::key(std::size_t index) const { return Value(node_key(node_, index)).as_text(); }

std::optional<Value> Value::find(std::string_view name) const {
    const Node found = node_find(node_, wasm::node_of(name));
    return found != nullptr ? std::optional(Value(found)) : std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
    const double number = node_parse(wasm::node_of(text));
    return std::isnan(number) ? std::nullopt : std::optional(number);
}

}  // namespace json
}  // namespace flinch
