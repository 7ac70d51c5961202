#pragma once

#include <optional>
#include <string_view>

#include <flinch/surface.hpp>

// What names such as "builtin:city" stand for. Each gives nothing for a name that is not its own.
namespace flinch::demo {

/// Whether it has the form of such a name, and so is no file's.
inline bool is_builtin(std::string_view name) { return name.starts_with("builtin:"); }

std::optional<ImageBuffer> builtin_picture(std::string_view name);

bool is_builtin_model(std::string_view name);
std::optional<Mesh> builtin_model(std::string_view name);

}  // namespace flinch::demo
