#pragma once

#include "io/vips.hpp"

// The conversions that readers use too. io/picture.hpp declares the rest.
namespace flinch::io {

/// Converts RGB, grey or CMYK by the embedded profile, which the result still carries. Alpha is kept.
VImage icc_to_srgb(const VImage& image);

Picture with_straight_alpha(Picture picture);

/// Applies an Exif orientation.
Picture upright(Picture picture, int orientation);

}  // namespace flinch::io
