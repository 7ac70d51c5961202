#include "io/vips.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

namespace flinch::io {
namespace {

constexpr std::array band_formats{VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_FLOAT};

thread_local std::string warnings;

VipsInterpretation interpretation_of(const Picture& picture) {
    const bool is_gray = picture.format().channel_count() < 3;
    if (picture.color.is_cmyk) return VIPS_INTERPRETATION_CMYK;
    if (picture.format().sample == Sample::u16) return is_gray ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
    if (is_gray) return VIPS_INTERPRETATION_B_W;
    return picture.format().sample == Sample::f32 ? VIPS_INTERPRETATION_scRGB : VIPS_INTERPRETATION_sRGB;
}

}  // namespace

void start_vips() {
    static std::once_flag started;
    std::call_once(started, [] {
        if (VIPS_INIT("flinch") != 0) throw vips::VError();
        vips_cache_set_max(0);
        const auto note = [](const gchar*, GLogLevelFlags, const gchar* message, gpointer) {
            warnings.append(message).append("\n");
        };
        g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, note, nullptr);
    });
}

std::string take_vips_warnings() { return std::exchange(warnings, {}); }

std::string cause_of(const vips::VError& error) {
    const std::string text = error.what();
    vips_error_clear();
    const std::string line = text.substr(0, text.find('\n'));
    const std::size_t after_domain = line.find(": ");
    return after_domain != std::string::npos ? line.substr(after_domain + 2) : line;
}

std::string blob_of(const VImage& image, const char* field) {
    if (!has(image, field)) return {};
    std::size_t length = 0;
    const void* bytes = image.get_blob(field, &length);
    return {static_cast<const char*>(bytes), length};
}

Picture picture_of(const VImage& image) {
    Picture picture;
    picture.color.profile = profile_of(image);
    picture.color.is_cmyk = image.interpretation() == VIPS_INTERPRETATION_CMYK;
    picture.pixels.format.alpha = picture.color.is_cmyk ? Alpha::premultiplied : Alpha::straight;
    picture.pixels_per_mm = {image.xres(), image.yres()};
    set_pixels(picture, image);
    return picture;
}

void set_pixels(Picture& picture, const VImage& image) {
    constexpr std::array channels{Channels::gray, Channels::gray_alpha, Channels::rgb, Channels::rgba};
    // An image that only wraps the picture's pixels is not copied, and they must stay alive.
    const auto computed = std::make_shared<VImage>(image.copy_memory());
    if (computed->data() == picture.pixels.pixels) return;
    const auto sample = std::ranges::find(band_formats, computed->format()) - band_formats.begin();
    PixelFormat format{channels.at(computed->bands() - 1), static_cast<Sample>(sample)};
    if (format.has_alpha()) format.alpha = picture.format().alpha;
    picture.pixels = {computed->data(), {computed->width(), computed->height()}, format};
    picture.owner = computed;
}

VImage image_of(const Picture& picture) {
    start_vips();
    const auto& [pixels, size, format, stride] = picture.pixels;
    const VImage image(vips_image_new_from_memory(pixels, picture.pixels.row_bytes() * size.height, size.width,
                                                  size.height, format.channel_count(),
                                                  band_formats[static_cast<std::size_t>(format.sample)]));
    VipsImage* const header = image.get_image();
    header->Type = interpretation_of(picture);
    header->Xres = picture.pixels_per_mm.x;
    header->Yres = picture.pixels_per_mm.y;
    if (const std::string& profile = picture.color.profile; !profile.empty())
        vips_image_set_blob_copy(header, VIPS_META_ICC_NAME, profile.data(), profile.size());
    return image;
}

VImage colors_of(const VImage& image) {
    return image.bands() % 2 == 0 ? image.extract_band(0, VImage::option()->set("n", image.bands() - 1)) : image;
}

VImage with_alpha_of(const VImage& image, const VImage& colors) {
    return image.bands() % 2 == 0 ? colors.bandjoin(image[image.bands() - 1]) : colors;
}

}  // namespace flinch::io
