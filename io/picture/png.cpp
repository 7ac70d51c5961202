// libvips does PNG's pixels. It drops the chunks that give gamma and primaries, and libpng will not write some
// ICC profiles that cameras and editors embed, so the other chunks are read and written here.
#include <algorithm>
#include <array>

#include <zlib.h>

#include "io/bytes.hpp"
#include "io/picture/formats.hpp"
#include "io/tags/text.hpp"

namespace flinch::io {
namespace {

using namespace std::string_literals;

constexpr std::size_t signature_bytes = 8;
constexpr std::size_t chunk_overhead = 12;  // A length, a type and a checksum.
constexpr std::size_t header_end = signature_bytes + chunk_overhead + 13;
constexpr std::size_t most_text_bytes = 8 << 20;  // In all, once unpacked.
constexpr std::string_view xmp_key = "XML:com.adobe.xmp";

std::string chunk_of(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    return bytes_of(data.size(), 4) + body +
           bytes_of(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

std::string deflated(std::string_view bytes) {
    uLongf length = compressBound(bytes.size());
    std::string packed(length, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(bytes.data()),
                 bytes.size()) != Z_OK) {
        throw std::bad_alloc();
    }
    return packed.erase(length);
}

/// Empty if it is damaged, or longer than `budget`, from which it takes what it unpacks.
std::string inflated(std::string_view packed, std::size_t& budget) {
    constexpr std::size_t best_ratio = 1032;  // That deflate can reach.
    uLongf length = std::min(budget, packed.size() * best_ratio);
    std::string bytes(length, '\0');
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length,
                                  reinterpret_cast<const Bytef*>(packed.data()), packed.size());
    budget -= length;
    return status == Z_OK ? bytes.substr(0, length) : "";
}

/// Takes what comes before the next zero off the front of `data`.
std::string_view take_field(std::string_view& data) {
    const std::string_view field = data.substr(0, data.find('\0'));
    data = slice(data, field.size() + 1);
    return field;
}

/// ImageMagick and GIMP write a block of metadata as a line each for its name and length, and then hex.
std::string raw_profile_of(std::string_view text) {
    std::string digits(slice(text, text.find('\n', text.find('\n', 1) + 1)));
    std::erase(digits, '\n');
    std::string bytes;
    for (std::size_t i = 0; i + 1 < digits.size(); i += 2)
        bytes += static_cast<char>(g_ascii_xdigit_value(digits[i]) * 16 + g_ascii_xdigit_value(digits[i + 1]));
    return bytes;
}

void read_text(std::string_view type, std::string_view data, std::size_t& budget, Tags& tags) {
    const std::string key(take_field(data));
    const bool is_packed = type == "zTXt" || (type == "iTXt" && data.starts_with('\1'));
    if (type == "zTXt") data = slice(data, 1);
    if (type == "iTXt") {
        data = slice(data, 2);
        take_field(data);  // The language,
        take_field(data);  // and the key in it.
    }
    const std::string text = is_packed ? inflated(data, budget) : std::string(data);
    if (key == xmp_key) {
        tags.xmp = Xmp::read(text);
    } else if (key == "Raw profile type exif" || key == "Raw profile type APP1") {
        tags.exif = Exif::read(raw_profile_of(text));
    } else if (key == "Raw profile type xmp") {
        tags.xmp = Xmp::read(raw_profile_of(text));
    } else if (key == "Raw profile type iptc" || key == "Raw profile type 8bim") {
        tags.iptc.read(raw_profile_of(text));
    } else if (!key.starts_with("Raw profile")) {
        tags.notes.push_back({key, field_text(text)});
    }
}

/// From video's range, in which black is 16 and white is 235.
void expand_range(Picture& picture) {
    const VImage image = image_of(picture);
    const double white = picture.format().white();
    const double step = (white + 1) / 256;
    const VImage colors = (colors_of(image) - 16 * step) * (white / (219 * step)) + 0.5;
    set_pixels(picture, with_alpha_of(image, colors.cast(image.format())));
}

std::string text_chunk(std::string_view key, const std::string& text) {
    // More programs read the older kind, which cannot hold UTF-8.
    const bool is_plain = key != xmp_key && g_str_is_ascii(text.c_str()) != FALSE;
    return is_plain ? chunk_of("tEXt", std::string(key) + '\0' + text)
                    : chunk_of("iTXt", std::string(key) + "\0\0\0\0\0"s + text);
}

}  // namespace

Decoded decode_png(const Source& source) {
    if (slice(source.bytes, signature_bytes + 4, 4) == "CgBI") throw source.unsupported("it is packed for an iOS app");
    Decoded decoded = decode_with_vips(source, "pngload");
    Picture& picture = decoded.picture;
    std::size_t text_budget = most_text_bytes;
    bool is_narrow = false;
    for (std::string_view rest = slice(source.bytes, signature_bytes); rest.size() >= chunk_overhead;) {
        const std::string_view type = rest.substr(4, 4);
        const std::string_view data = slice(rest, 8, number_at(rest, 0, 4));
        if (type == "IEND") break;
        if (type == "gAMA" || type == "cHRM" || type == "sRGB" || type == "mDCV" || type == "cLLI")
            picture.color.png_chunks += chunk_of(std::string(type), std::string(data));
        if (type == "cICP" && data.size() == 4) {
            picture.color.wide = wide_color_of(static_cast<std::uint8_t>(data[0]), static_cast<std::uint8_t>(data[1]));
            if (!picture.color.wide) picture.color.png_chunks += chunk_of("cICP", std::string(data.substr(0, 3)) + '\1');
            is_narrow = data[3] == 0;
        }
        if (type == "acTL") decoded.pages = static_cast<int>(std::clamp<std::size_t>(number_at(data, 0, 4), 1, 1 << 30));
        if (type == "eXIf") picture.tags.exif = Exif::read(data);
        if (type == "tEXt" || type == "zTXt" || type == "iTXt") read_text(type, data, text_budget, picture.tags);
        rest = slice(rest, chunk_overhead + data.size());
    }
    if (is_narrow) expand_range(picture);
    return decoded;
}

std::string encode_png(const Target& target) {
    const ColorSpace& color = target.picture.color;
    const Tags& tags = target.picture.tags;
    std::string chunks;
    if (!color.profile.empty()) chunks += chunk_of("iCCP", "ICC profile\0\0"s + deflated(color.profile));
    // The last two numbers say RGB, at full range.
    if (color.wide) chunks += chunk_of("cICP", {static_cast<char>((*color.wide)[0]), static_cast<char>((*color.wide)[1]), 0, 1});
    chunks += color.png_chunks;
    if (const std::string exif = tags.exif.write(); !exif.empty()) chunks += chunk_of("eXIf", exif);
    if (const std::string xmp = tags.xmp.write(); !xmp.empty()) chunks += text_chunk(xmp_key, xmp);
    for (const auto& [key, text] : tags.notes) chunks += text_chunk(key, text);

    return take_bytes(target.image.pngsave_buffer(
                          VImage::option()
                              ->set("strip", true)
                              ->set("compression", 3)
                              ->set("filter", VIPS_FOREIGN_PNG_FILTER_SUB | VIPS_FOREIGN_PNG_FILTER_UP)))
        .insert(header_end, chunks);
}

}  // namespace flinch::io
