// Picture formats that FFmpeg reads and libvips does not.
#include <cstring>

#include "io/video.hpp"
#include "io/video/pixels.hpp"

namespace flinch::io::video {
namespace {

std::optional<ImageBuffer> decode_still(std::string_view bytes, const char* decoder_name,
                                        const std::function<void(Size)>& check_size) {
    const AVCodec* const codec = avcodec_find_decoder_by_name(decoder_name);
    const Packet packet = new_packet();
    if (codec == nullptr || bytes.size() > INT_MAX / 2) return {};
    if (av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
    std::memcpy(packet->data, bytes.data(), bytes.size());

    const Codec decoder(allocated(avcodec_alloc_context3(codec)));
    decoder->log_level_offset = AV_LOG_TRACE;  // Silent.
    decoder->max_pixels = limits::image_pixels;
    decoder->err_recognition = AV_EF_EXPLODE;
    Frame frame = new_frame();
    const bool is_decoded = avcodec_open2(decoder.get(), codec, nullptr) >= 0 &&
                            avcodec_send_packet(decoder.get(), packet.get()) >= 0 &&
                            avcodec_receive_frame(decoder.get(), frame.get()) >= 0;
    const Size size{decoder->width, decoder->height};
    check_size(size);
    if (!is_decoded) return {};

    const AVPixFmtDescriptor& stored = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
    const bool has_alpha = (stored.flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) != 0;
    const bool is_deep = stored.comp[0].depth > 8;
    const bool is_gray = stored.nb_components == 1 && !has_alpha;
    ImageBuffer pixels(size, {is_gray     ? Channels::gray
                              : has_alpha ? Channels::rgba
                                          : Channels::rgb,
                              is_deep ? Sample::u16 : Sample::u8});
    Shape wanted = shape_of(size, pixels.format());
    if (is_gray) wanted.format = is_deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
    frame = Converter().convert(std::move(frame), wanted);
    for (int y = 0; y < size.height; ++y)
        std::memcpy(pixels.view().at(0, y), frame->data[0] + std::ptrdiff_t{y} * frame->linesize[0],
                    pixels.view().row_bytes());
    return pixels;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] StillDecoder flinch_still_decoder() { return decode_still; }

}  // namespace flinch::io::video
