#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <flinch/image.hpp>

namespace flinch::io {

/// Primaries and transfer function, as ITU-T H.273 numbers them and a PNG's cICP chunk holds them.
using WideColor = std::array<std::uint8_t, 2>;

/// Empty if the two numbers stand for colours that are much like sRGB's. HDR that names no primaries has BT.2020's.
std::optional<WideColor> wide_color_of(int primaries, int transfer);

/// The linear light for a stored value from 0 to 1. White paper is 1.
double light_of(double signal, WideColor color);

/// Turns HDR and wide-gamut RGB into sRGB, for a screen or a file that knows no other.
class ToneMapper {
public:
    explicit ToneMapper(WideColor color);

    /// Changes 16-bit RGB or RGBA in place.
    void to_srgb(const ImageView& pixels) const;

private:
    std::vector<float> light_;            // For each stored value.
    std::vector<std::uint16_t> encoded_;  // For light from 0 to 1, in even steps.
    std::array<float, 9> matrix_{};
    bool is_hdr_;
};

}  // namespace flinch::io
