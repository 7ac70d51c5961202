#include <algorithm>

#include <fmt/core.h>
#include <gio/gio.h>

#include "demo/builtin.hpp"
#include "io/bytes.hpp"
#include "io/picture/conversion.hpp"
#include "io/picture/formats.hpp"
#include "io/video.hpp"

namespace flinch::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t most_file_bytes = std::size_t{4} << 30U;

struct Format {
    std::string_view name;
    std::vector<std::string_view> signatures;  // Of a file's start. "?" stands for any byte.
    std::function<Decoded(const Source&)> decode;
    std::string_view extension{};  // For a format that has no sure signature.
};

const std::vector<Format>& formats() {
    const auto vips = [](const char* loader) {
        return [loader](const Source& source) { return decode_with_vips(source, loader); };
    };
    const auto ffmpeg = [](const char* decoder) {
        return [decoder](const Source& source) { return decode_with_ffmpeg(source, decoder); };
    };
    static const std::vector<Format> all{
        {"PNG", {"\x89PNG"}, decode_png},
        {"JPEG", {"\xFF\xD8\xFF"}, decode_jpeg},
        {"WebP", {"RIFF????WEBP"}, decode_webp},
        {"TIFF", {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, decode_tiff},
        {"GIF", {"GIF8"}, decode_gif},
        {"AVIF", {"????ftypavi"}, decode_heif},
        {"HEIC", {"????ftyphe", "????ftypmif", "????ftypmsf"}, decode_heif},
        {"JPEG XL", {"\xFF\x0A", "????JXL "}, decode_jxl},
        {"OpenEXR", {"v/1\x01"}, decode_exr},
        {"BMP", {"BM?????????????\0\0\0"sv}, decode_bmp},
        {"TGA", {}, decode_tga, ".tga"},
        {"PPM", {"P3", "P6"}, ffmpeg("ppm")},
        {"PGM", {"P2", "P5"}, ffmpeg("pgm")},
        {"PBM", {"P1", "P4"}, ffmpeg("pbm")},
        {"PAM", {"P7\n"}, ffmpeg("pam")},
        {"PFM", {"PF\n", "Pf\n"}, decode_pfm},
        {"Radiance HDR", {"#?RADIANCE", "#?RGBE"}, vips("radload")},
        {"JPEG 2000", {"????jP  ", "\xFF\x4F\xFF\x51"}, decode_jpeg2000},
        {"DPX", {"SDPX", "XPDS"}, ffmpeg("dpx")},
        {"DDS", {"DDS |"}, ffmpeg("dds")},
        {"QOI", {"qoif"}, ffmpeg("qoi")},
        {"SGI", {"\x01\xDA"}, ffmpeg("sgi")},
        {"PCX", {}, ffmpeg("pcx"), ".pcx"},
        {"SVG", {"<svg"}, decode_svg, ".svg"},
    };
    return all;
}

/// Names what the file is, if the system knows.
FileError not_a_picture(const Path& path, std::string_view bytes) {
    gboolean is_uncertain = FALSE;
    g_autofree char* type = g_content_type_guess(
        path.filename().c_str(), reinterpret_cast<const guchar*>(bytes.data()), bytes.size(), &is_uncertain);
    // A name can mislead: were it right about one of our formats, the file would have been read.
    if (format_of(path)) {
        g_free(type);
        type = g_content_type_guess(nullptr, reinterpret_cast<const guchar*>(bytes.data()), bytes.size(),
                                    &is_uncertain);
    }
    g_autofree char* kind = g_content_type_get_description(type);
    const bool is_known = g_content_type_is_unknown(type) == FALSE;
    const bool may_be_clip = is_known && g_str_has_prefix(type, "image/") == FALSE;
    return {path, fmt::format("not a picture that Flinch can read{}; {}{}",
                              is_known ? fmt::format(" ({})", kind) : "", readable_formats(),
                              may_be_clip ? "; a clip may be MP4, MOV, MKV, WebM and more" : "")};
}

/// Null if there is none.
const Format* format_of_file(const Path& path, std::string_view bytes) {
    const auto matches = [&](std::string_view signature) {
        return std::ranges::equal(signature, bytes.substr(0, signature.size()),
                                  [](char wanted, char found) { return wanted == '?' || wanted == found; });
    };
    for (const Format& format : formats()) {
        if (std::ranges::any_of(format.signatures, matches)) return &format;
    }
    for (const Format& format : formats()) {
        if (!format.extension.empty() && format.extension == extension_of(path)) return &format;
    }
    return nullptr;
}

Decoded decode(const Path& path, std::string_view bytes, int most_side) {
    if (bytes.empty()) throw FileError(path, "the file is empty");
    const Format* const format = format_of_file(path, bytes);
    if (format == nullptr) throw not_a_picture(path, bytes);
    Decoded decoded = format->decode({path, bytes, format->name, most_side});
    // Viewers ignore a profile for other channels, as is left when a picture is made grey.
    ColorSpace& color = decoded.picture.color;
    const char* const channels = color.is_cmyk                                  ? "CMYK"
                                 : decoded.picture.format().channel_count() < 3 ? "GRAY"
                                                                                : "RGB ";
    if (slice(color.profile, 16, 4) != channels) color.profile.clear();
    decoded.pages += decoded.picture.tags.xmp.embedded_pictures;
    return decoded;
}

/// libheif does not pass it on, so FFmpeg is asked.
std::optional<WideColor> wide_color_in_codec(const Path& path) {
    try {
        return open_clip(path, true)->info().wide_color;
    } catch (const FileError&) {
        return {};
    }
}

Picture builtin_picture(const Path& path) {
    auto pixels = demo::builtin_picture(path.native());
    if (!pixels)
        throw FileError(
            path,
            "no such picture; expected builtin:city, builtin:pool, builtin:rainbow or builtin:disc-map");
    const auto owner = std::make_shared<ImageBuffer>(std::move(*pixels));
    return {owner->view(), owner};
}

}  // namespace

std::string readable_formats() {
    std::string names;
    for (const Format& format : formats())
        names += fmt::format("{}{}", names.empty() ? "" : ", ", format.name);
    return "these can be read: " + names;
}

bool is_picture(const Path& path, std::string_view head) { return format_of_file(path, head) != nullptr; }

struct PictureFile::State {
    std::string bytes;
    ReadOptions options;
    Decoded decoded{};
};

PictureFile::PictureFile(const Path& path, ReadOptions options)
    : state_(std::make_unique<State>("", options)) {
    if (demo::is_builtin(path.native())) {
        state_->decoded = {builtin_picture(path)};
    } else {
        state_ = std::move(PictureFile(path, read_file(path, most_file_bytes), options).state_);
    }
}

PictureFile::PictureFile(const Path& path, std::string bytes, ReadOptions options)
    : state_(std::make_unique<State>(std::move(bytes), options)) {
    state_->decoded = decode(path, state_->bytes, options.is_map ? limits::map_side : limits::image_side);
    if (state_->decoded.may_hide_hdr && !options.is_map)
        state_->decoded.picture.color.wide = wide_color_in_codec(path);
}

PictureFile::~PictureFile() = default;

const Timing& PictureFile::timing() const { return state_->decoded.timing; }

int PictureFile::pages() const { return state_->decoded.pages; }

bool PictureFile::is_read_whole() const { return state_->decoded.is_read_whole; }

Picture PictureFile::frame(std::size_t index) {
    Picture picture = state_->decoded.picture;
    if (index > 0) {
        Picture later = state_->decoded.frame(index);
        picture.pixels = later.pixels;
        picture.owner = std::move(later.owner);
    }
    if (picture.color.is_cmyk && !state_->options.keeps_inks) picture = in_srgb(std::move(picture));
    const int orientation = std::exchange(picture.tags.exif.orientation, 1);
    return upright(std::move(picture), orientation);
}

ImageBuffer decode_texture(const Path& path, const std::string& bytes, bool as_stored) {
    if (!as_stored) return for_display(PictureFile(path, bytes).frame(0));
    Picture picture = decode(path, bytes, limits::image_side).picture;
    picture.color = {.is_cmyk = picture.color.is_cmyk};
    return for_display(picture);
}

}  // namespace flinch::io
