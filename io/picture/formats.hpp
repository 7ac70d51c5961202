#pragma once

#include "io/picture/decoding.hpp"

// One decoder for each format that needs code of its own, and an encoder for each that is written.
namespace flinch::io {

/// Such as "Flinch reads PNG, JPEG and GIF pictures", to end an error with.
std::string readable_formats();

Decoded decode_png(const Source& source);
Decoded decode_jpeg(const Source& source);
Decoded decode_webp(const Source& source);
Decoded decode_tiff(const Source& source);
Decoded decode_gif(const Source& source);
Decoded decode_heif(const Source& source);  // AVIF too.
Decoded decode_jxl(const Source& source);
Decoded decode_exr(const Source& source);
Decoded decode_pfm(const Source& source);
Decoded decode_bmp(const Source& source);
Decoded decode_jpeg2000(const Source& source);
Decoded decode_tga(const Source& source);
Decoded decode_svg(const Source& source);

/// What an encoder gets. The picture fits the format, and all of its tags are to be written.
struct Target {
    Path path;  // For errors.
    Picture picture;
    VImage image;  // The same pixels or, for an animation, all of its frames one above the other.
    std::optional<int> quality;
    bool is_animated = false;
};

std::string encode_png(const Target& target);
std::string encode_jpeg(const Target& target);
std::string encode_webp(const Target& target);
std::string encode_tiff(const Target& target);
std::string encode_gif(const Target& target);
std::string encode_avif(const Target& target);
std::string encode_exr(const Target& target);

/// Frees what one of libvips' savers gave, and gives its bytes.
std::string take_bytes(VipsBlob* blob);

}  // namespace flinch::io
