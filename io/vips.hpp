#pragma once

#include <vips/vips8>

#include "io/picture.hpp"

// Pictures to and from libvips' images.
namespace flinch::io {

using vips::VImage;

void start_vips();

/// libvips' warnings on this thread since the last call, a line each.
std::string take_vips_warnings();

/// The cause of a libvips error, on one line.
std::string cause_of(const vips::VError& error);

inline bool has(const VImage& image, const char* field) { return image.get_typeof(field) != 0; }

/// Empty if there is none.
std::string blob_of(const VImage& image, const char* field);

inline std::string profile_of(const VImage& image) { return blob_of(image, VIPS_META_ICC_NAME); }

/// Computes `image`, and gives the picture with its pixels, profile and resolution.
Picture picture_of(const VImage& image);

/// Computes `image`, which then replaces the picture's pixels. Alpha keeps its meaning.
void set_pixels(Picture& picture, const VImage& image);

/// The picture's pixels, without a copy, and its profile and resolution. It must not outlive them.
VImage image_of(const Picture& picture);

/// All bands but alpha.
VImage colors_of(const VImage& image);

/// `colors`, with the alpha of `image` if that has any.
VImage with_alpha_of(const VImage& image, const VImage& colors);

}  // namespace flinch::io
