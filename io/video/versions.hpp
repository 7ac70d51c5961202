#pragma once

#include <cstdint>
#include <span>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

// All that differs between FFmpeg's versions.
namespace flinch::io::video {

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)  // FFmpeg 6.1.

auto& duration_of(auto& frame) { return frame.duration; }
inline bool is_interlaced(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0; }
inline bool is_top_first(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0; }
inline void mark_progressive(AVFrame& frame) { frame.flags &= ~AV_FRAME_FLAG_INTERLACED; }

inline std::span<const AVPacketSideData> side_data_of(const AVStream& stream) {
    return {stream.codecpar->coded_side_data, static_cast<std::size_t>(stream.codecpar->nb_coded_side_data)};
}

/// Replaces any of that kind. Null if memory ran out.
inline std::uint8_t* new_side_data(AVStream& stream, AVPacketSideDataType kind, std::size_t size) {
    const AVPacketSideData* const data = av_packet_side_data_new(
        &stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data, kind, size, 0);
    return data != nullptr ? data->data : nullptr;
}

/// For parameters that were copied, and so brought their stream's side data with them.
inline void drop_side_data(AVCodecParameters& parameters) {
    av_packet_side_data_free(&parameters.coded_side_data, &parameters.nb_coded_side_data);
}

#else

auto& duration_of(auto& frame) { return frame.pkt_duration; }
inline bool is_interlaced(const AVFrame& frame) { return frame.interlaced_frame != 0; }
inline bool is_top_first(const AVFrame& frame) { return frame.top_field_first != 0; }
inline void mark_progressive(AVFrame& frame) { frame.interlaced_frame = 0; }

inline std::span<const AVPacketSideData> side_data_of(const AVStream& stream) {
    return {stream.side_data, static_cast<std::size_t>(stream.nb_side_data)};
}

inline std::uint8_t* new_side_data(AVStream& stream, AVPacketSideDataType kind, std::size_t size) {
    return av_stream_new_side_data(&stream, kind, size);
}

inline void drop_side_data(AVCodecParameters&) {}

#endif

/// What an encoder takes. An empty list leaves the choice free.
struct Abilities {
    std::span<const AVPixelFormat> pixel_formats;
    std::span<const AVSampleFormat> sample_formats;
    std::span<const int> sample_rates;
    bool has_fixed_frame_rates;
};

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)  // FFmpeg 7.1.

template <class T>
std::span<const T> listed(const AVCodec& encoder, AVCodecConfig kind) {
    const void* first = nullptr;
    int count = 0;
    if (avcodec_get_supported_config(nullptr, &encoder, kind, 0, &first, &count) < 0) return {};
    return {static_cast<const T*>(first), static_cast<std::size_t>(count)};
}

inline Abilities abilities_of(const AVCodec& encoder) {
    return {listed<AVPixelFormat>(encoder, AV_CODEC_CONFIG_PIX_FORMAT),
            listed<AVSampleFormat>(encoder, AV_CODEC_CONFIG_SAMPLE_FORMAT),
            listed<int>(encoder, AV_CODEC_CONFIG_SAMPLE_RATE),
            !listed<AVRational>(encoder, AV_CODEC_CONFIG_FRAME_RATE).empty()};
}

#else

template <class T>
std::span<const T> listed(const T* first, T end) {
    std::size_t count = 0;
    while (first != nullptr && first[count] != end) ++count;
    return {first, count};
}

inline Abilities abilities_of(const AVCodec& encoder) {
    return {listed(encoder.pix_fmts, AV_PIX_FMT_NONE), listed(encoder.sample_fmts, AV_SAMPLE_FMT_NONE),
            listed(encoder.supported_samplerates, 0), encoder.supported_framerates != nullptr};
}

#endif

}  // namespace flinch::io::video
