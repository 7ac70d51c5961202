// Formats that are only read, and need a few lines beside a library's decoder.
#include "io/bytes.hpp"
#include "io/picture/formats.hpp"

namespace flinch::io {
namespace {

void read_jpeg2000_boxes(std::string_view boxes, Picture& picture) {
    constexpr std::string_view exif_id = "JpgTiffExif->JP2";
    constexpr std::string_view xmp_id = "\xBE\x7A\xCF\xCB\x97\xA9\x42\xE8\x9C\x71\x99\x94\x91\xE3\xAF\xAC";
    for (std::size_t size = 0; (size = number_at(boxes, 0, 4)) >= 8; boxes = slice(boxes, size)) {
        const std::string_view type = slice(boxes, 4, 4);
        const std::string_view data = slice(boxes, 8, size - 8);
        if (type == "colr" && number_at(data, 0, 1) > 1) picture.color.profile = slice(data, 3);
        if (type == "uuid" && data.starts_with(exif_id))
            picture.tags.exif = Exif::read(slice(data, exif_id.size()));
        if (type == "uuid" && data.starts_with(xmp_id))
            picture.tags.xmp = Xmp::read(slice(data, xmp_id.size()));
        if (type == "jp2h") size = 8;  // The boxes that it holds come next.
    }
}

}  // namespace

Decoded decode_bmp(const Source& source) {
    Decoded decoded = decode_with_ffmpeg(source, "bmp");
    const std::string_view header = slice(source.bytes, 14);
    const auto field = [&](std::size_t at) { return number_at(header, at, 4, std::endian::little); };
    constexpr std::size_t version_5_bytes = 124;
    if (field(0) >= version_5_bytes && slice(header, 56, 4) == "DEBM")  // "MBED", backwards.
        decoded.picture.color.profile = slice(header, field(112), field(116));
    return decoded;
}

Decoded decode_jpeg2000(const Source& source) {
    Decoded decoded = decode_with_ffmpeg(source, "jpeg2000");
    read_jpeg2000_boxes(source.bytes, decoded.picture);
    return decoded;
}

Decoded decode_tga(const Source& source) {
    Decoded decoded = decode_with_ffmpeg(source, "targa");
    // Some programs write a fourth byte that they do not use, and say so in the header.
    const bool declares_alpha = (number_at(source.bytes, 17, 1) & 0xFU) != 0;
    const VImage image = image_of(decoded.picture);
    if (!declares_alpha && image.bands() == 4 && image[3].max() == 0)
        set_pixels(decoded.picture, colors_of(image));
    return decoded;
}

Decoded decode_svg(const Source& source) {
    // Links are not followed, since they could bring any file into the output. That would leave a hole.
    const std::string text(source.bytes);
    if (g_regex_match_simple(R"(<image\s[^>]*href\s*=\s*["'](?!data:))", text.c_str(), G_REGEX_RAW, {}) !=
        FALSE)
        throw source.unsupported("it links to another picture, which must be embedded");
    Decoded decoded = decode_with_vips(source, "svgload");
    decoded.picture.tags.xmp = Xmp::read(text);
    return decoded;
}

}  // namespace flinch::io
