#pragma once

#include <cstddef>

#include <flinch/effect_parts.hpp>
#include <flinch/result.hpp>

#include "json/value.hpp"

#define FLINCH_EXPORT extern "C" __attribute__((used))

// What a module asks of JavaScript, which ../src/core.ts gives. A node stands for one of its values,
// until the call from JavaScript returns.
extern "C" {
using Node = const void*;

int node_kind(Node node);
double node_number(Node node);
std::size_t node_size(Node node);
Node node_item(Node node, std::size_t index);
Node node_key(Node node, std::size_t index);
Node node_find(Node node, Node name);  // Null if it has no such member.
Node node_json(Node node);

/// The length of a typed array, or of a text as UTF-8, in bytes. Copies them too, unless `out` is null.
std::size_t node_bytes(Node node, void* out);

Node node_of_text(const char* text, std::size_t length);
Node node_of_number(double number);  // As text, to ten digits.
double node_parse(Node text);        // NaN if it is not a number.

/// JavaScript throws this once the call returns.
void report_error(flinch::ErrorCode code, Node message);

/// Null if it has yet to be loaded.
const flinch::MapImage* image_named(Node name);
}

namespace flinch::wasm {

Node node_of(std::string_view text);

/// Reports the error of a result that has one.
bool succeeds(const auto& result) {
    if (!result) report_error(result.error().code, node_of(result.error().message));
    return static_cast<bool>(result);
}

}  // namespace flinch::wasm
