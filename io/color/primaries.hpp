#pragma once

#include <array>
#include <cstdint>

#include <flinch/geometry.hpp>

namespace flinch::io {

/// The x and y of each on the CIE 1931 diagram. The defaults are those of sRGB and BT.709.
struct Primaries {
    Vec2 red{0.64, 0.33};
    Vec2 green{0.3, 0.6};
    Vec2 blue{0.15, 0.06};
    Vec2 white{0.3127, 0.329};

    /// By their number in ITU-T H.273. Those that are much like sRGB's count as sRGB's.
    static Primaries numbered(std::uint8_t code_point);

    /// The matrix that takes linear light to sRGB's primaries and white, a row at a time.
    [[nodiscard]] std::array<double, 9> to_srgb() const;

    bool operator==(const Primaries&) const = default;
};

}  // namespace flinch::io
