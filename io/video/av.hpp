#pragma once

#include <memory>
#include <mutex>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include "io/video.hpp"
#include "io/video/versions.hpp"

// Ownership and errors for FFmpeg's C objects.
namespace flinch::io::video {

/// For the functions that free through a pointer to the pointer.
template <auto Free>
struct Freer {
    void operator()(auto* object) const { Free(&object); }
};

using Frame = std::unique_ptr<AVFrame, Freer<av_frame_free>>;
using Packet = std::unique_ptr<AVPacket, Freer<av_packet_free>>;
using Codec = std::unique_ptr<AVCodecContext, Freer<avcodec_free_context>>;

template <class T>
T* allocated(T* object) {
    if (object == nullptr) throw std::bad_alloc();
    return object;
}

inline Frame new_frame() { return Frame(allocated(av_frame_alloc())); }
inline Packet new_packet() { return Packet(allocated(av_packet_alloc())); }

/// The two share their pixels.
inline Frame clone(const AVFrame& frame) { return Frame(allocated(av_frame_clone(&frame))); }

inline std::span<AVStream*> streams_of(const AVFormatContext& file) {
    return {file.streams, file.nb_streams};
}

inline bool is_key(const AVPacket& packet) { return (packet.flags & AV_PKT_FLAG_KEY) != 0; }

inline bool is_cover(const AVStream& stream) {
    return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}

/// Picture, sound or subtitles.
inline bool is_played(const AVStream& stream) {
    const AVMediaType type = stream.codecpar->codec_type;
    return (type == AVMEDIA_TYPE_VIDEO && !is_cover(stream)) || type == AVMEDIA_TYPE_AUDIO ||
           type == AVMEDIA_TYPE_SUBTITLE;
}

/// Empty if the stream has none of that kind.
std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType kind);

/// Empty if there is no such tag. Case does not count.
inline std::string tag_of(const AVDictionary* tags, const char* key) {
    const AVDictionaryEntry* const tag = av_dict_get(tags, key, nullptr, 0);
    return tag != nullptr ? tag->value : "";
}

/// FFmpeg's name for it, or else the container's four letters.
std::string codec_name(const AVCodecParameters& parameters);

/// Such as "stream 2 (aac audio)".
std::string name_of(const AVStream& stream);

/// A name that FFmpeg cannot take for a protocol. "-" is `descriptor`.
std::string url_of(const Path& path, int descriptor);

using Bytes = std::unique_ptr<AVIOContext, Freer<avio_closep>>;

/// Null unless it is a regular file that can be read. A pipe would lose what is read from it.
Bytes open_bytes(const Path& path);

class Options {
public:
    Options() = default;
    Options(const Options&) = delete;
    Options& operator=(const Options&) = delete;
    ~Options() { av_dict_free(&entries_); }

    void set(const char* key, const std::string& value) { av_dict_set(&entries_, key, value.c_str(), 0); }
    [[nodiscard]] bool has(const char* key) const {
        return av_dict_get(entries_, key, nullptr, 0) != nullptr;
    }

    /// For a call that removes the options it knows.
    AVDictionary** take() { return &entries_; }

private:
    AVDictionary* entries_ = nullptr;
};

/// FFmpeg gives the cause of an error only in its log, and reports some damage nowhere else. This keeps the
/// first complaint of the contexts whose `opaque` points to it, from any thread. Nothing is printed.
class Complaints {
public:
    static void start_listening();

    void add(std::string text);

    /// Forgets the complaint, and gives it or else the meaning of `code`. Empty if there is neither.
    std::string take(int code = 0);

private:
    std::mutex mutex_;
    std::string first_;
};

/// Gives FFmpeg's error code. `codec` may be null.
int open_decoder(Codec& decoder, const AVStream& stream, const AVCodec* codec, Complaints& complaints);

}  // namespace flinch::io::video
