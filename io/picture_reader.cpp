#include <mutex>

#include <fmt/core.h>
#include <tiffio.h>

#include <flinch/limits.hpp>

#include "demo/builtin.hpp"
#include "io/gif_blocks.hpp"
#include "io/png_chunks.hpp"
#include "io/vips.hpp"

namespace flinch::io {
namespace {

constexpr std::size_t most_file_bytes = std::size_t{4} << 30U;

FileError damaged(const Path& path, std::string_view cause) {
    return {path, fmt::format("the picture is damaged or cut off: {}", cause)};
}

/// Reads the header alone, so that an outsize picture is refused before it is decoded.
VImage open(const Path& path, const std::string& bytes, int most_side) {
    if (bytes.empty()) throw FileError(path, "the file is empty");
    const char* const found = vips_foreign_find_load_buffer(bytes.data(), bytes.size());
    vips_error_clear();
    // libvips knows a TIFF by its directory, which usually comes last.
    if (found == nullptr && (bytes.starts_with("II*") || bytes.starts_with({"MM\0*", 4})))
        throw damaged(path, "its header cannot be read");
    if (found == nullptr)
        throw FileError(path, "not a picture that Flinch can read; expected PNG, JPEG, WebP, TIFF or GIF");

    const std::string_view loader = found;
    vips::VOption* options =
        VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", VIPS_FAIL_ON_ERROR);
    if (loader.find("gif") != std::string_view::npos || loader.find("Webp") != std::string_view::npos)
        options->set("n", -1);
    VImage image = VImage::new_from_buffer(bytes.data(), bytes.size(), "", options);

    const int height = vips_image_get_page_height(image.get_image());
    if (std::max(image.width(), height) > most_side ||
        VIPS_IMAGE_N_PELS(image.get_image()) > limits::image_pixels) {
        throw FileError(path, fmt::format("{}x{} is over the limit of {} pixels a side, or {} in all frames",
                                          image.width(), height, most_side, limits::image_pixels));
    }
    return image;
}

/// Decodes on this thread. libvips's thread pool can lose an error in the last rows, and give a broken
/// picture.
VImage decode(const VImage& file) {
    VipsImage* const from = file.get_image();
    VImage pixels = VImage::new_memory();
    const std::unique_ptr<VipsRegion, void (*)(void*)> region(vips_region_new(from), g_object_unref);
    if (vips_image_pipelinev(pixels.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, from, nullptr) != 0)
        throw vips::VError();
    constexpr int strip_rows = 16;
    for (int y = 0; y < file.height(); ++y) {
        const VipsRect strip{0, y, file.width(), strip_rows};
        if ((y % strip_rows == 0 && vips_region_prepare(region.get(), &strip) != 0) ||
            vips_image_write_line(pixels.get_image(), y, VIPS_REGION_ADDR(region.get(), 0, y)) != 0)
            throw vips::VError();
    }
    return pixels;
}

bool has_associated_alpha(const Path& path) {
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "r"), TIFFClose);
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    return tiff && TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 && count > 0 &&
           kinds[0] == EXTRASAMPLE_ASSOCALPHA;
}

/// Leaves grey, RGB and perhaps CMYK as they are stored, and converts anything else.
VImage to_renderable(const Path& path, VImage image, bool keeps_inks) {
    const VipsInterpretation space = image.interpretation();
    if (space == VIPS_INTERPRETATION_CMYK && !(keeps_inks && image.bands() == 4)) image = to_srgb(image);
    if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABQ ||
        space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_XYZ) {
        image = image.colourspace(VIPS_INTERPRETATION_RGB16).copy();
        image.remove(VIPS_META_ICC_NAME);
    }
    if (image.format() == VIPS_FORMAT_DOUBLE) image = image.cast(VIPS_FORMAT_FLOAT);
    if (image.format() == VIPS_FORMAT_FLOAT && has_associated_alpha(path)) {
        // libvips has divided the colours by an alpha that it takes to run to this, and not to 1.
        const double opaque = image.crop(0, 0, 1, 1)
                                  .new_from_image(std::vector<double>(image.bands(), 1))
                                  .unpremultiply()[0]
                                  .avg();
        const int colors = image.bands() - 1;
        image = (image.extract_band(0, VImage::option()->set("n", colors)) / opaque).bandjoin(image[colors]);
    }
    // Viewers ignore a profile for other channels, as is left when a picture is made grey.
    const std::string profile = profile_of(image);
    if (profile.size() >= 20 && (profile.substr(16, 4) == "GRAY") != (image.bands() < 3)) {
        image = image.copy();
        image.remove(VIPS_META_ICC_NAME);
    }
    const VipsBandFormat depth = image.format();
    if (image.bands() > 4 ||
        (depth != VIPS_FORMAT_UCHAR && depth != VIPS_FORMAT_USHORT && depth != VIPS_FORMAT_FLOAT)) {
        throw FileError(
            path, fmt::format(
                      "it has {} channels of type {}; expected at most 4, of 8 or 16 unsigned bits or float",
                      image.bands(), vips_enum_nick(VIPS_TYPE_BAND_FORMAT, depth)));
    }
    return image;
}

}  // namespace

Picture read_picture(const Path& path, bool keeps_inks, int most_side) {
    if (!demo::is_builtin(path.native()))
        return decode_picture(path, read_file(path, most_file_bytes), keeps_inks, most_side);
    const auto pixels = demo::builtin_picture(path.native());
    if (!pixels)
        throw FileError(
            path,
            "no such picture; expected builtin:city, builtin:pool, builtin:rainbow or builtin:disc-map");
    Picture borrowed;
    borrowed.frames = {pixels->view()};
    return picture_of(image_of(borrowed).copy());
}

Picture decode_picture(const Path& path, const std::string& bytes, bool keeps_inks, int most_side) {
    start_vips();
    // libvips has one error buffer for all threads, and some damage is told of nowhere else.
    static std::mutex one_at_a_time;
    const std::lock_guard lock(one_at_a_time);
    if (is_cut_off_gif(bytes)) throw damaged(path, "it ends in the middle of a frame");
    try {
        take_vips_warnings();
        VImage image = to_renderable(path, decode(open(path, bytes, most_side)), keeps_inks);
        // libjpeg paints over most damage, and only warns of it. Stray bytes do no harm.
        const std::string warnings = take_vips_warnings();
        if (const std::size_t at = warnings.find("Corrupt JPEG data"); at != std::string::npos) {
            const std::string line = warnings.substr(at, warnings.find('\n', at) - at);
            if (line.find("extraneous") == std::string::npos) throw damaged(path, line);
        }

        const bool is_animated = vips_image_get_page_height(image.get_image()) < image.height();
        if (!is_animated && vips_image_get_orientation(image.get_image()) != 1) image = image.autorot();
        PngHeader png = read_png_header(bytes);
        Picture picture = picture_of(image, std::move(png.color_chunks));
        if (!is_animated) picture.pages = std::max(png.frames, vips_image_get_n_pages(image.get_image()));
        return picture;
    } catch (const vips::VError& error) {
        const std::string cause = cause_of(error);
        if (cause.find("supported") != std::string::npos)
            throw FileError(path, "this kind of picture cannot be read: " + cause);
        throw damaged(path, cause.find("blocked") != std::string::npos ? "its header cannot be read" : cause);
    }
}

ImageBuffer decode_texture(const Path& path, const std::string& bytes, bool as_stored) {
    const Picture picture = decode_picture(path, bytes);
    if (!as_stored) return for_display(picture);
    VImage image = image_of(picture).copy();
    image.remove(VIPS_META_ICC_NAME);
    return for_display(picture_of(image));
}

}  // namespace flinch::io
