#pragma once

#include <flinch/effects.hpp>

namespace flinch {

/// A preset as the changes that it makes to its type's defaults.
struct Recipe {
    std::string_view name;
    Effect (*make)();
};

std::span<const Recipe> recipes();

}  // namespace flinch
