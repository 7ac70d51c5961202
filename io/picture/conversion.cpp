#include "io/picture/conversion.hpp"

#include <cstring>

#include <lcms2.h>

#include "io/srgb.hpp"

namespace flinch::io {
namespace {

bool is_gray(const Picture& picture) { return picture.format().channel_count() < 3; }

bool is_linear(const Picture& picture) {
    return picture.format().sample == Sample::f32 && picture.color.profile.empty();
}

Picture as_rgb(Picture picture) {
    const VImage image = image_of(picture);
    if (is_gray(picture)) set_pixels(picture, image[0].bandjoin(image[0]).bandjoin(image));
    return picture;
}

/// Scales and rounds. Linear floats get the sRGB curve, which integer files expect.
Picture with_depth(Picture picture, Sample sample) {
    if (picture.format().sample == sample) return picture;
    VImage image = image_of(picture);
    if (is_linear(picture)) {
        const VImage light = colors_of(image);
        image = with_alpha_of(image, (light <= 0.0031308).ifthenelse(light * 12.92, light.abs().pow(1 / 2.4) * 1.055 - 0.055));
    }
    const double scale = PixelFormat{.sample = sample}.white() / picture.format().white();
    set_pixels(picture, image.linear(scale, 0.5).cast(sample == Sample::u8 ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT));
    return picture;
}

Picture with_at_most_16_bits(Picture picture) {
    return picture.format().sample == Sample::f32 ? with_depth(std::move(picture), Sample::u16) : picture;
}

Picture with_srgb_primaries(Picture picture) {
    const std::optional<Primaries> primaries = std::exchange(picture.color.primaries, {});
    if (!primaries || *primaries == Primaries{} || is_gray(picture)) return picture;
    std::array<double, 9> rows = primaries->to_srgb();
    const VImage image = image_of(picture);
    set_pixels(picture, with_alpha_of(image, colors_of(image).recomb(VImage::new_matrix(3, 3, rows.data(), rows.size()))));
    return picture;
}

/// A copy of the pixels, which `change` gets and the picture then shows.
void change_pixels(Picture& picture, const std::function<void(const ImageView&)>& change) {
    const auto copy = std::make_shared<ImageBuffer>(picture.size(), picture.format());
    std::memcpy(copy->view().pixels, picture.pixels.pixels, copy->bytes());
    change(copy->view());
    picture.pixels = copy->view();
    picture.owner = copy;
}

Picture tone_mapped(Picture picture, WideColor color) {
    const Sample sample = picture.format().sample;
    picture = with_depth(as_rgb(std::move(picture)), Sample::u16);
    change_pixels(picture, [&](const ImageView& pixels) { ToneMapper(color).to_srgb(pixels); });
    picture.color = {};
    return with_depth(std::move(picture), sample);
}

/// Takes floats through their RGB profile to linear light. libvips would clip them to sRGB's range.
void linearize_by_profile(const std::string& profile, const ImageView& pixels) {
    using Handle = std::unique_ptr<void, void (*)(void*)>;
    const auto close = [](void* opened) { cmsCloseProfile(opened); };
    const auto xy = [](Vec2 color) { return cmsCIExyY{color.x, color.y, 1}; };
    const Primaries srgb;
    const cmsCIExyY white = xy(srgb.white);
    const cmsCIExyYTRIPLE colors{xy(srgb.red), xy(srgb.green), xy(srgb.blue)};
    const std::unique_ptr<cmsToneCurve, void (*)(cmsToneCurve*)> line(cmsBuildGamma(nullptr, 1), cmsFreeToneCurve);
    const std::array curves{line.get(), line.get(), line.get()};

    const Handle from(cmsOpenProfileFromMem(profile.data(), profile.size()), close);
    const Handle to(cmsCreateRGBProfile(&white, &colors, curves.data()), close);
    const cmsUInt32Number layout = pixels.format.has_alpha() ? TYPE_RGBA_FLT : TYPE_RGB_FLT;
    const Handle transform(cmsCreateTransform(from.get(), layout, to.get(), layout, INTENT_RELATIVE_COLORIMETRIC, 0),
                           cmsDeleteTransform);
    if (!transform) throw std::runtime_error("the picture's colour profile cannot be applied");
    for (int y = 0; y < pixels.size.height; ++y)
        cmsDoTransform(transform.get(), pixels.at(0, y), pixels.at(0, y), pixels.size.width);
}

/// As floats of linear light, in which white paper is 1. HDR goes above that.
Picture in_linear_light(Picture picture) {
    if (is_linear(picture)) return picture;
    picture.fits_half = picture.format().sample == Sample::u8;
    const bool has_profile = !picture.color.wide && !picture.color.profile.empty();
    if (picture.color.is_cmyk || (has_profile && is_gray(picture))) return in_linear_light(in_srgb(std::move(picture)));

    const VImage image = image_of(picture);
    const double white = picture.format().white();
    const VImage scaled = image.linear(1 / white, 0);
    const ColorSpace stored = std::exchange(picture.color, {});
    if (has_profile) {
        set_pixels(picture, scaled);
        change_pixels(picture, [&](const ImageView& pixels) { linearize_by_profile(stored.profile, pixels); });
        return picture;
    }
    std::vector<float> table;
    for (int value = 0; value <= white; ++value)
        table.push_back(static_cast<float>(stored.wide ? light_of(value / white, *stored.wide) : decode_srgb(value / white)));
    const Picture curve{{table.data(), {static_cast<int>(table.size()), 1}, {Channels::gray, Sample::f32}}};
    set_pixels(picture, with_alpha_of(scaled, colors_of(image).maplut(image_of(curve))));
    if (stored.wide) picture.color.primaries = Primaries::numbered((*stored.wide)[0]);
    return with_srgb_primaries(std::move(picture));
}

bool has_alpha(const Picture& picture, Alpha kind) {
    return picture.format().has_alpha() && picture.format().alpha == kind && !picture.color.is_cmyk;
}

/// From 0 to 1.
VImage alpha_of(const Picture& picture) {
    return image_of(picture)[picture.format().channel_count() - 1] / picture.format().white();
}

/// Rounds the result of arithmetic on a picture back to that picture's depth.
VImage rounded_like(const VImage& stored, const VImage& result) {
    return (stored.format() == VIPS_FORMAT_FLOAT ? result : result + 0.5).cast(stored.format());
}

Picture with_premultiplied_alpha(Picture picture) {
    if (!has_alpha(picture, Alpha::straight)) return picture;
    const VImage image = image_of(picture);
    set_pixels(picture, rounded_like(image, with_alpha_of(image, colors_of(image) * alpha_of(picture))));
    picture.pixels.format.alpha = Alpha::premultiplied;
    return picture;
}

}  // namespace

VImage icc_to_srgb(const VImage& image) {
    const bool is_cmyk = image.interpretation() == VIPS_INTERPRETATION_CMYK;
    return image.icc_transform("srgb", VImage::option()
                                                             ->set("embedded", true)
                                                             ->set("input_profile", is_cmyk ? "cmyk" : "srgb")
                                                             ->set("depth", image.format() == VIPS_FORMAT_UCHAR ? 8 : 16));
}

Picture with_straight_alpha(Picture picture) {
    if (!has_alpha(picture, Alpha::premultiplied)) return picture;
    // In libvips, a division by 0 gives 0.
    const VImage image = image_of(picture);
    set_pixels(picture, rounded_like(image, with_alpha_of(image, colors_of(image) / alpha_of(picture))));
    picture.pixels.format.alpha = Alpha::straight;
    return picture;
}

Picture with_alpha(Picture picture) {
    if (!picture.format().has_alpha()) set_pixels(picture, image_of(picture).bandjoin(picture.format().white()));
    return picture;
}

Picture without_unused_alpha(Picture picture) {
    if (!has_alpha(picture, Alpha::straight)) return picture;
    const VImage image = image_of(picture);
    if (image[image.bands() - 1].min() == picture.format().white()) set_pixels(picture, colors_of(image));
    return picture;
}

Picture upright(Picture picture, int orientation) {
    if (orientation < 2 || orientation > 8) return picture;
    VImage image = image_of(picture);
    image.set(VIPS_META_ORIENTATION, orientation);
    set_pixels(picture, image.autorot());
    return picture;
}

Picture in_srgb(Picture picture) {
    if (picture.color.wide) return tone_mapped(picture, *picture.color.wide);
    if (!picture.color.is_cmyk && picture.color.profile.empty()) return with_srgb_primaries(std::move(picture));
    picture = with_at_most_16_bits(std::move(picture));
    picture.pixels.format.alpha = Alpha::straight;
    set_pixels(picture, icc_to_srgb(image_of(picture)));
    picture.color = {};
    return picture;
}

Picture flattened(Picture picture, Color background) {
    if (!picture.format().has_alpha() || picture.color.is_cmyk) return picture;
    std::vector<double> ground{background.red, background.green, background.blue};
    // Black and white are the same under any profile, so those two need no conversion.
    const bool is_black_or_white = ground == std::vector<double>(3, 0) || ground == std::vector<double>(3, 1);
    if (picture.color.wide || !is_black_or_white) picture = as_rgb(in_srgb(std::move(picture)));
    if (is_gray(picture)) ground.resize(1);
    for (double& value : ground) value = (is_linear(picture) ? decode_srgb(value) : value) * picture.format().white();

    const VImage image = image_of(picture);
    const VImage alpha = alpha_of(picture);
    const VImage front = has_alpha(picture, Alpha::straight) ? colors_of(image) * alpha : colors_of(image);
    set_pixels(picture, rounded_like(image, front + (1 - alpha) * ground));
    return picture;
}

Picture fitted_to(FileFormat format, Picture picture) {
    if (format == FileFormat::exr) return with_premultiplied_alpha(in_linear_light(std::move(picture)));
    const bool holds_wide_color = format == FileFormat::png || format == FileFormat::avif;
    const bool holds_gray = format == FileFormat::png || holds_inks(format);
    picture = with_srgb_primaries(with_straight_alpha(std::move(picture)));
    // GIF holds no profile, and a profile for grey does not fit RGB.
    if (format == FileFormat::gif || (picture.color.wide && !holds_wide_color) ||
        (picture.color.is_cmyk && !holds_inks(format)) || (is_gray(picture) && !holds_gray)) {
        picture = as_rgb(in_srgb(std::move(picture)));
    }
    if (format == FileFormat::tiff) return picture;
    return holds_depth(format) ? with_at_most_16_bits(std::move(picture)) : with_depth(std::move(picture), Sample::u8);
}

Picture for_video(Picture picture, bool keeps_depth, bool may_drop_alpha) {
    picture = fitted_to(FileFormat::png, std::move(picture));
    if (!picture.color.wide) picture = in_srgb(std::move(picture));
    picture.color = {picture.color.wide};
    picture = as_rgb(may_drop_alpha ? without_unused_alpha(std::move(picture)) : std::move(picture));
    return keeps_depth ? picture : with_depth(std::move(picture), Sample::u8);
}

ImageBuffer for_display(const Picture& picture) {
    const Picture fitted = fitted_to(FileFormat::gif, picture);
    VImage image = image_of(fitted);
    if (image.bands() == 3) image = image.bandjoin(255);
    ImageBuffer pixels(picture.size(), rgba8);
    image.write(VImage::new_from_memory(pixels.view().pixels, pixels.bytes(), image.width(), image.height(), 4,
                                        VIPS_FORMAT_UCHAR));
    return pixels;
}

}  // namespace flinch::io
