// JPEG XL, with libjxl. libvips would lose its metadata, and the tags that say a picture is HDR.
#include <jxl/decode_cxx.h>
#include <jxl/version.h>

#include "io/bytes.hpp"
#include "io/picture/conversion.hpp"
#include "io/picture/formats.hpp"

namespace flinch::io {
namespace {

/// Before version 0.9, libjxl's calls about colour took one more argument, which they did not use.
bool ask_color(auto function, const JxlDecoder* decoder, auto... arguments) {
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
    return function(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, arguments...) == JXL_DEC_SUCCESS;
#else
    return function(decoder, JXL_COLOR_PROFILE_TARGET_DATA, arguments...) == JXL_DEC_SUCCESS;
#endif
}

/// Sets the colour space, and the kind of sample that suits it.
void read_color(const JxlDecoder* decoder, const JxlBasicInfo& info, Picture& picture) {
    Sample& sample = picture.pixels.format.sample;
    sample = info.bits_per_sample > 8 ? Sample::u16 : Sample::u8;
    if (JxlColorEncoding encoding; ask_color(JxlDecoderGetColorAsEncodedProfile, decoder, &encoding)) {
        // JPEG XL numbers these as H.273 does, but gives the white point apart, so it has one number for P3.
        const bool is_gray = encoding.color_space == JXL_COLOR_SPACE_GRAY;
        const int primaries = is_gray ? 1 : encoding.primaries == JXL_PRIMARIES_P3 ? 12 : encoding.primaries;
        const JxlTransferFunction transfer = encoding.transfer_function;
        if (transfer == JXL_TRANSFER_FUNCTION_LINEAR) {
            const auto xy = [](const auto& color) { return Vec2{color[0], color[1]}; };
            sample = Sample::f32;
            if (is_gray || primaries == JXL_PRIMARIES_SRGB) return;
            picture.color.primaries = {xy(encoding.primaries_red_xy), xy(encoding.primaries_green_xy),
                                       xy(encoding.primaries_blue_xy), xy(encoding.white_point_xy)};
            return;
        }
        if (transfer == JXL_TRANSFER_FUNCTION_PQ || transfer == JXL_TRANSFER_FUNCTION_HLG) {
            sample = Sample::u16;
            picture.color.wide = wide_color_of(primaries, transfer);
            return;
        }
        if (primaries == JXL_PRIMARIES_SRGB && transfer == JXL_TRANSFER_FUNCTION_SRGB) return;
    }
    std::string& profile = picture.color.profile;
    if (std::size_t size = 0; ask_color(JxlDecoderGetICCProfileSize, decoder, &size)) profile.resize(size);
    ask_color(JxlDecoderGetColorAsICCProfile, decoder, reinterpret_cast<std::uint8_t*>(profile.data()),
              profile.size());
}

JxlDecoderPtr start(const Source& source, int events) {
    JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
    JxlDecoderSubscribeEvents(decoder.get(), events);
    JxlDecoderSetDecompressBoxes(decoder.get(), JXL_TRUE);
    JxlDecoderSetUnpremultiplyAlpha(decoder.get(), JXL_TRUE);
    JxlDecoderSetInput(decoder.get(), reinterpret_cast<const std::uint8_t*>(source.bytes.data()),
                       source.bytes.size());
    JxlDecoderCloseInput(decoder.get());
    return decoder;
}

/// Reads the metadata and counts the frames, which may both come after the pixels that are wanted.
void read_rest(const Source& source, Decoded& decoded) {
    constexpr std::size_t most_box_bytes = 1 << 20;
    const JxlDecoderPtr decoder = start(source, JXL_DEC_BOX | JXL_DEC_FRAME);
    std::string box(most_box_bytes, '\0');
    std::string wanted;  // The type of the box that is being read.
    for (int frames = 0;;) {
        const JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get());
        if (status == JXL_DEC_FRAME) {
            decoded.pages = ++frames;
            continue;
        }
        const std::string_view data = slice(box, 0, box.size() - JxlDecoderReleaseBoxBuffer(decoder.get()));
        if (wanted == "Exif") decoded.picture.tags.exif = Exif::read(slice(data, 4 + number_at(data, 0, 4)));
        if (wanted == "xml ") decoded.picture.tags.xmp = Xmp::read(data);
        if (status != JXL_DEC_BOX) break;
        wanted.resize(sizeof(JxlBoxType));
        JxlDecoderGetBoxType(decoder.get(), wanted.data(), JXL_TRUE);
        if (wanted == "Exif" || wanted == "xml ")
            JxlDecoderSetBoxBuffer(decoder.get(), reinterpret_cast<std::uint8_t*>(box.data()), box.size());
    }
    decoded.picture.tags.exif.orientation = 1;  // libjxl has applied the file's own.
}

}  // namespace

Decoded decode_jxl(const Source& source) {
    const JxlDecoderPtr decoder =
        start(source, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
    const auto expect = [&](JxlDecoderStatus event) {
        if (JxlDecoderProcessInput(decoder.get()) != event) throw source.damaged("libjxl cannot decode it");
    };
    expect(JXL_DEC_BASIC_INFO);
    JxlBasicInfo info;
    JxlDecoderGetBasicInfo(decoder.get(), &info);
    source.check_size(info.xsize, info.ysize);
    const unsigned alphas = info.alpha_bits > 0 ? 1 : 0;
    Decoded decoded{.is_read_whole = info.num_extra_channels == alphas};
    Picture& picture = decoded.picture;
    expect(JXL_DEC_COLOR_ENCODING);
    read_color(decoder.get(), info, picture);

    constexpr std::array layouts{Channels::gray, Channels::gray_alpha, Channels::rgb, Channels::rgba};
    constexpr std::array types{JXL_TYPE_UINT8, JXL_TYPE_UINT16, JXL_TYPE_FLOAT};
    const unsigned channels = info.num_color_channels + alphas;
    const Sample sample = picture.format().sample;
    const auto pixels =
        std::make_shared<ImageBuffer>(Size{static_cast<int>(info.xsize), static_cast<int>(info.ysize)},
                                      PixelFormat{layouts.at(channels - 1), sample});
    const JxlPixelFormat format{channels, types.at(static_cast<std::size_t>(sample)), JXL_NATIVE_ENDIAN, 0};
    expect(JXL_DEC_NEED_IMAGE_OUT_BUFFER);
    JxlDecoderSetImageOutBuffer(decoder.get(), &format, pixels->view().pixels, pixels->bytes());
    expect(JXL_DEC_FULL_IMAGE);
    picture.pixels = pixels->view();
    picture.owner = pixels;
    read_rest(source, decoded);
    return decoded;
}

}  // namespace flinch::io
