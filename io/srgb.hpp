#pragma once

#include <cmath>

// The sRGB curve, between linear light and stored values. Both run from 0 to 1.
namespace flinch::io {

inline double decode_srgb(double stored) {
    return stored <= 0.04045 ? stored / 12.92 : std::pow((stored + 0.055) / 1.055, 2.4);
}

inline double encode_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace flinch::io
