#include "io/video/av.hpp"

#include <array>
#include <cstdio>
#include <utility>

#include <fmt/core.h>

#include <flinch/limits.hpp>

namespace flinch::io::video {
namespace {

void hear(void* context, int level, const char* format, va_list arguments) {
    if (context == nullptr || level > AV_LOG_INFO) return;
    const AVClass* const kind = *static_cast<const AVClass**>(context);
    void* listener = nullptr;
    bool is_complaint = level <= AV_LOG_ERROR;
    if (kind == avformat_get_class()) listener = static_cast<AVFormatContext*>(context)->opaque;
    if (kind == avcodec_get_class()) {
        const auto& codec = *static_cast<AVCodecContext*>(context);
        listener = codec.opaque;
        // Decoders grumble at healthy streams, above all after a seek. This is what they say of real harm.
        const std::string_view words = format;
        if (av_codec_is_decoder(codec.codec) != 0)
            is_complaint = words.starts_with("concealing") || words.contains("CRC mismatch");
    }
    if (listener == nullptr || !is_complaint) return;
    std::array<char, 200> text{};
    static_cast<void>(std::vsnprintf(text.data(), text.size(), format, arguments));
    std::string line = text.data();
    line.erase(std::min(line.find('\n'), line.size()));
    line.erase(line.find_last_not_of(". ") + 1);
    static_cast<Complaints*>(listener)->add(std::move(line));
}

}  // namespace

std::string url_of(const Path& path, int descriptor) {
    return path == "-" ? "pipe:" + std::to_string(descriptor) : "file:" + path.string();
}

Bytes open_bytes(const Path& path) {
    AVIOContext* opened = nullptr;
    if (std::error_code unreadable; path != "-" && is_regular_file(path, unreadable))
        avio_open(&opened, url_of(path, 0).c_str(), AVIO_FLAG_READ);
    return Bytes(opened);
}

std::string codec_name(const AVCodecParameters& parameters) {
    if (parameters.codec_id != AV_CODEC_ID_NONE) return avcodec_get_name(parameters.codec_id);
    std::array<char, AV_FOURCC_MAX_STRING_SIZE> text{};
    return parameters.codec_tag != 0 ? av_fourcc_make_string(text.data(), parameters.codec_tag) : "unknown";
}

std::string name_of(const AVStream& stream) {
    const char* const kind = av_get_media_type_string(stream.codecpar->codec_type);
    return fmt::format("stream {} ({} {})", stream.index, codec_name(*stream.codecpar),
                       kind != nullptr ? kind : "data");
}

std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType kind) {
    for (const AVPacketSideData& data : side_data_of(stream)) {
        if (data.type == kind) return {data.data, data.size};
    }
    return {};
}

void Complaints::start_listening() { av_log_set_callback(hear); }

void Complaints::add(std::string text) {
    const std::lock_guard lock(mutex_);
    if (first_.empty()) first_ = std::move(text);
}

std::string Complaints::take(int code) {
    const std::lock_guard lock(mutex_);
    if (!first_.empty() || code >= 0) return std::exchange(first_, {});
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    return av_make_error_string(text.data(), text.size(), code);
}

int open_decoder(Codec& decoder, const AVStream& stream, const AVCodec* codec, Complaints& complaints) {
    if (codec == nullptr) return AVERROR_DECODER_NOT_FOUND;
    decoder.reset(allocated(avcodec_alloc_context3(codec)));
    if (const int code = avcodec_parameters_to_context(decoder.get(), stream.codecpar); code < 0) return code;
    decoder->opaque = &complaints;
    decoder->pkt_timebase = stream.time_base;
    decoder->max_pixels = limits::image_pixels;
    decoder->thread_count = 0;
    // Most decoders hide damage unless told to stop at it. H.264's would also stop at an open group of
    // pictures after a seek, and tells of damage in its log.
    if (codec->type == AVMEDIA_TYPE_VIDEO && codec->id != AV_CODEC_ID_H264)
        decoder->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    return avcodec_open2(decoder.get(), codec, nullptr);
}

}  // namespace flinch::io::video
