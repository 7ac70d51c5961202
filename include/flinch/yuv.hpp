#pragma once

#include <array>
#include <cstddef>

#include <flinch/image.hpp>

// What a YuvFormat's numbers mean, for a host that takes video through its own shaders.
namespace flinch {

/// Among a YuvView's planes.
inline constexpr std::size_t alpha_plane = 3;

/// A plane stores zero + span * value, from 0 up to `most`. Luma and alpha have values from 0 to 1, and
/// chroma from -0.5 to 0.5.
struct YuvLevels {
    double zero;
    double span;
    double most;
};

[[nodiscard]] constexpr YuvLevels levels_of(std::size_t plane, const YuvFormat& format) {
    const double unit = 1 << (format.bits - 8);
    const double most = 256 * unit - 1;
    if (plane == 1 || plane == 2) return {128 * unit, format.is_full_range ? most : 224 * unit, most};
    if (plane == alpha_plane || format.is_full_range) return {0, most, most};
    return {16 * unit, 219 * unit, most};
}

/// Between red, green and blue from 0 to 1, and the values of luma, blue chroma and red chroma. Each row
/// gives one result.
struct YuvMatrices {
    using Rows = std::array<std::array<double, 3>, 3>;
    Rows to_rgb;
    Rows from_rgb;
};

[[nodiscard]] constexpr YuvMatrices matrices_of(const YuvFormat& format) {
    const double red = format.red_weight;
    const double blue = format.blue_weight;
    const double green = 1 - red - blue;
    const double red_span = 2 * (1 - red);
    const double blue_span = 2 * (1 - blue);
    return {.to_rgb = {{{1, 0, red_span},
                        {1, -blue * blue_span / green, -red * red_span / green},
                        {1, blue_span, 0}}},
            .from_rgb = {{{red, green, blue},
                          {-red / blue_span, -green / blue_span, 0.5},
                          {0.5, -green / red_span, -blue / red_span}}}};
}

/// Where a plane lies in the frame. Its `blank` is a stored value.
[[nodiscard]] constexpr Plane place_of(std::size_t plane, Size luma_size, const YuvFormat& format) {
    const Size frame = format.frame != Size{} ? format.frame : luma_size;
    const Vec2 step{1.0 * frame.width / luma_size.width, 1.0 * frame.height / luma_size.height};
    const double blank = levels_of(plane, format).zero;
    if (plane == 0 || plane == alpha_plane) return {frame, step, {}, blank};
    return {frame, step * format.chroma_step, step * format.chroma_origin, blank};
}

}  // namespace flinch
