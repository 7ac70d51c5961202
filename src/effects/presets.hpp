#pragma once

#include <flinch/effects.hpp>

namespace flinch {

std::span<const std::string_view> preset_names();

/// `index` is that of its name.
Effect make_preset(std::size_t index);

}  // namespace flinch
