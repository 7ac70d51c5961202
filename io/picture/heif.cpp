// AVIF and HEIC, with libheif. libvips would lose the tags that say a picture is HDR.
#include <algorithm>
#include <cstring>
#include <span>

#include <libheif/heif.h>

#include "io/bytes.hpp"
#include "io/picture/conversion.hpp"
#include "io/picture/formats.hpp"

namespace flinch::io {
namespace {

template <auto Release>
struct Releaser {
    void operator()(auto* object) const { Release(object); }
};

using Context = std::unique_ptr<heif_context, Releaser<heif_context_free>>;
using Handle = std::unique_ptr<heif_image_handle, Releaser<heif_image_handle_release>>;
using Image = std::unique_ptr<heif_image, Releaser<heif_image_release>>;
using CodePoints = std::unique_ptr<heif_color_profile_nclx, Releaser<heif_nclx_color_profile_free>>;

heif_chroma layout_for(PixelFormat format) {
    if (format.sample == Sample::u8)
        return format.has_alpha() ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    return format.has_alpha() ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
}

/// Copies rows, and scales 16-bit words whose white is `from_white` to `to_white`.
void copy_scaled(const ConstImageView& from, unsigned from_white, const ImageView& to, unsigned to_white) {
    for (int y = 0; y < from.size.height; ++y) {
        std::memcpy(to.at(0, y), from.at(0, y), from.row_bytes());
        if (from.format.sample == Sample::u8) continue;
        for (std::uint16_t& word :
             std::span(reinterpret_cast<std::uint16_t*>(to.at(0, y)), from.row_bytes() / 2))
            word = static_cast<std::uint16_t>((word * to_white + from_white / 2) / from_white);
    }
}

ColorSpace color_of(const heif_image_handle* handle) {
    ColorSpace color;
    color.profile.resize(heif_image_handle_get_raw_color_profile_size(handle));
    if (!color.profile.empty()) heif_image_handle_get_raw_color_profile(handle, color.profile.data());
    heif_color_profile_nclx* found = nullptr;
    heif_image_handle_get_nclx_color_profile(handle, &found);
    if (const CodePoints points(found); points) {
        // A profile overrules the primaries, but cannot describe HDR.
        const int primaries = points->color_primaries;
        const int transfer = points->transfer_characteristics;
        if (color.profile.empty() || wide_color_of(heif_color_primaries_unspecified, transfer))
            color.wide = wide_color_of(primaries, transfer);
    }
    return color;
}

Tags tags_of(const heif_image_handle* handle) {
    std::vector<heif_item_id> items(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, items.data(),
                                                     static_cast<int>(items.size()));
    Tags tags;
    for (const heif_item_id item : items) {
        std::string data(heif_image_handle_get_metadata_size(handle, item), '\0');
        heif_image_handle_get_metadata(handle, item, data.data());
        if (std::string_view(heif_image_handle_get_metadata_type(handle, item)) == "Exif")
            tags.exif = Exif::read(slice(data, 4 + number_at(data, 0, 4)));
        if (std::string_view(heif_image_handle_get_metadata_content_type(handle, item)) ==
            "application/rdf+xml")
            tags.xmp = Xmp::read(data);
    }
    tags.exif.orientation = 1;  // libheif has applied the file's own.
    return tags;
}

void start_libheif() { [[maybe_unused]] static const heif_error started = heif_init(nullptr); }

}  // namespace

Decoded decode_heif(const Source& source) {
    const auto check = [&](const heif_error& error) {
        if (error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype)
            throw source.unsupported(error.message);
        if (error.code != heif_error_Ok) throw source.damaged(error.message);
    };
    start_libheif();
    const Context context(heif_context_alloc());
    heif_context_set_maximum_image_size_limit(context.get(), limits::image_side);
    check(heif_context_read_from_memory_without_copy(context.get(), source.bytes.data(), source.bytes.size(),
                                                     nullptr));
    heif_image_handle* primary = nullptr;
    check(heif_context_get_primary_image_handle(context.get(), &primary));
    const Handle handle(primary);
    source.check_size(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));

    PixelFormat format{heif_image_handle_has_alpha_channel(primary) != 0 ? Channels::rgba : Channels::rgb,
                       heif_image_handle_get_luma_bits_per_pixel(primary) > 8 ? Sample::u16 : Sample::u8};
    if (heif_image_handle_is_premultiplied_alpha(primary) != 0) format.alpha = Alpha::premultiplied;
    heif_image* raw = nullptr;
    check(heif_decode_image(primary, &raw, heif_colorspace_RGB, layout_for(format), nullptr));
    const Image image(raw);
    int stride = 0;
    const std::uint8_t* const rows = heif_image_get_plane_readonly(raw, heif_channel_interleaved, &stride);
    const Size size{heif_image_get_width(raw, heif_channel_interleaved),
                    heif_image_get_height(raw, heif_channel_interleaved)};
    const auto pixels = std::make_shared<ImageBuffer>(size, format);
    const auto bits =
        static_cast<unsigned>(heif_image_get_bits_per_pixel_range(raw, heif_channel_interleaved));
    copy_scaled({rows, size, format, stride}, (1U << bits) - 1, pixels->view(), 65'535);

    // These two brands stand for an animation and a gain map.
    const std::string_view brands = slice(source.bytes, 0, number_at(source.bytes, 0, 4));
    return {.picture = with_straight_alpha({pixels->view(), pixels, color_of(primary), tags_of(primary)}),
            .pages = heif_context_get_number_of_top_level_images(context.get()) +
                     heif_image_handle_get_number_of_auxiliary_images(primary,
                                                                      LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA),
            .is_read_whole = !brands.contains("avis") && !brands.contains("tmap"),
            .may_hide_hdr = bits > 8 && heif_image_handle_get_color_profile_type(primary) ==
                                            heif_color_profile_type_not_present};
}

std::string encode_avif(const Target& target) {
    const auto check = [&](const heif_error& error) {
        if (error.code != heif_error_Ok)
            throw FileError(target.path, std::string("cannot encode: ") + error.message);
    };
    const Picture& picture = target.picture;
    const int quality = target.quality.value_or(90);
    const bool is_lossless = quality == 100;
    start_libheif();

    heif_image* raw = nullptr;
    const auto [width, height] = picture.size();
    check(heif_image_create(width, height, heif_colorspace_RGB, layout_for(picture.format()), &raw));
    const Image image(raw);
    // For 10 bits, libheif 1.15 picks the wrong AV1 profile, and libaom aborts.
    const unsigned bits = picture.format().sample == Sample::u8 ? 8 : 12;
    check(heif_image_add_plane(raw, heif_channel_interleaved, width, height, static_cast<int>(bits)));
    int stride = 0;
    std::uint8_t* const rows = heif_image_get_plane(raw, heif_channel_interleaved, &stride);
    copy_scaled(picture.pixels, 65'535, {rows, picture.size(), picture.format(), stride}, (1U << bits) - 1);

    const bool has_profile = !picture.color.wide && !picture.color.profile.empty();
    const auto [primaries, transfer] = picture.color.wide.value_or(
        has_profile
            ? WideColor{heif_color_primaries_unspecified, heif_transfer_characteristic_unspecified}
            : WideColor{heif_color_primaries_ITU_R_BT_709_5, heif_transfer_characteristic_IEC_61966_2_1});
    const CodePoints points(heif_nclx_color_profile_alloc());
    check(heif_nclx_color_profile_set_color_primaries(points.get(), primaries));
    check(heif_nclx_color_profile_set_transfer_characteristics(points.get(), transfer));
    points->matrix_coefficients =
        is_lossless ? heif_matrix_coefficients_RGB_GBR : heif_matrix_coefficients_ITU_R_BT_601_6;
    points->full_range_flag = 1;
    check(heif_image_set_nclx_color_profile(raw, points.get()));
    if (has_profile)
        check(heif_image_set_raw_color_profile(raw, "prof", picture.color.profile.data(),
                                               picture.color.profile.size()));

    const Context context(heif_context_alloc());
    heif_encoder* codec = nullptr;
    check(heif_context_get_encoder_for_format(context.get(), heif_compression_AV1, &codec));
    const std::unique_ptr<heif_encoder, Releaser<heif_encoder_release>> encoder(codec);
    check(heif_encoder_set_lossy_quality(codec, quality));
    check(heif_encoder_set_lossless(codec, is_lossless ? 1 : 0));
    check(heif_encoder_set_parameter(codec, "chroma", "444"));
    check(heif_encoder_set_parameter(codec, "speed", "8"));

    const std::unique_ptr<heif_encoding_options, Releaser<heif_encoding_options_free>> options(
        heif_encoding_options_alloc());
    options->output_nclx_profile = points.get();
    options->save_two_colr_boxes_when_ICC_and_nclx_available = 1;
    options->macOS_compatibility_workaround_no_nclx_profile = 0;
    heif_image_handle* encoded = nullptr;
    check(heif_context_encode_image(context.get(), raw, codec, options.get(), &encoded));
    const Handle handle(encoded);
    if (const std::string exif = picture.tags.exif.write(); !exif.empty())
        check(heif_context_add_exif_metadata(context.get(), encoded, exif.data(),
                                             static_cast<int>(exif.size())));
    if (const std::string xmp = picture.tags.xmp.write(); !xmp.empty())
        check(
            heif_context_add_XMP_metadata(context.get(), encoded, xmp.data(), static_cast<int>(xmp.size())));

    std::string file;
    heif_writer writer{1, [](heif_context*, const void* data, std::size_t size, void* bytes) {
                           static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), size);
                           return heif_error{heif_error_Ok, heif_suberror_Unspecified, ""};
                       }};
    check(heif_context_write(context.get(), &writer, &file));
    return file;
}

}  // namespace flinch::io
