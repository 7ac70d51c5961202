#pragma once

#include <future>
#include <map>

#include "io/video/codecs.hpp"

namespace flinch::io::video {

/// Encodes frames into a file. Add its streams, `start`, write frames and packets, and `finish`.
class Writer {
public:
    Writer(const VideoOutput& output, const Source& source);

    /// What frames are to be bent as: the encoder's kind of samples, at the source's size.
    [[nodiscard]] const Shape& working_shape() const { return working_; }

    [[nodiscard]] const VideoOutput& output() const { return output_; }
    [[nodiscard]] AVFormatContext& file() { return *file_; }

    /// Whether the container can hold such a stream, which starts with `packets`.
    [[nodiscard]] bool takes(const AVCodecParameters& stream, std::span<const Packet> packets = {}) const;

    /// With the tags and side data of `like`, if that is given.
    AVStream& add_stream(const AVCodecParameters& parameters, AVRational time_base, const AVStream* like);
    void add_video_stream();

    /// Set the tags of `file` first.
    void start();

    /// Its `pts` and duration are in the source's time base. It is encoded on another thread while
    /// the next is made, so an error may show only in a later call.
    void write(Frame frame);

    /// The packet waits until the video reaches its time.
    void write(Packet packet, AVRational time_base, const AVStream& stream);
    void finish();

private:
    struct Close {
        void operator()(AVFormatContext* file) const;
    };

    void check(int code, const char* action);
    void convert_and_write(Frame frame);
    void write_y4m();
    void encode(const AVFrame* frame);
    void write_waiting(double until);

    const VideoOutput& output_;
    Source source_;
    Complaints complaints_;
    std::unique_ptr<AVFormatContext, Close> file_;
    Encoding encoding_;
    Shape working_;
    Codec encoder_;
    std::int64_t frames_encoded_ = 0;
    AVStream* video_ = nullptr;
    Converter to_working_;
    FramePool padding_;
    Converter to_encoded_;
    std::map<std::int64_t, std::int64_t> durations_;  // By pts, of the frames inside the encoder.
    std::vector<std::int64_t> last_dts_;              // For each stream.

    /// By decoding time in seconds. All the sound in a gap between frames is read before the frames that fill
    /// the gap are made, and the muxer itself would not wait that long.
    std::multimap<double, Packet> waiting_;

    /// Y4M has no timestamps, so a frame that lasts longer is repeated, and one that comes early is dropped.
    struct {
        Frame frame;  // The last one.
        std::int64_t count = 0;
        std::int64_t first_pts = 0;
        std::int64_t end = 0;  // The count at which the last one ends.
        bool has_dropped = false;
    } y4m_;

    std::mutex muxing_;
    std::future<void> in_hand_;  // Last, so that it is waited for before all else goes.
};

/// Only these have a tag for rotation, and edit lists.
inline bool is_mp4(Container container) { return container == Container::mp4 || container == Container::mov; }

using Parameters = std::unique_ptr<AVCodecParameters, Freer<avcodec_parameters_free>>;

Parameters parameters_of(const AVCodecContext& encoder);

}  // namespace flinch::io::video
