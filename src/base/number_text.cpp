#include <array>
#include <cstdio>

#include "base/checks.hpp"

namespace flinch {

std::string to_text(double number) {
    std::array<char, 32> text{};
    const int length = std::snprintf(text.data(), text.size(), "%.10g", number);
    return {text.data(), static_cast<std::size_t>(length)};
}

}  // namespace flinch
