#pragma once

#include <deque>

#include "io/video/av.hpp"
#include "io/video/turn.hpp"

namespace flinch::io::video {

/// Decodes a clip's main video stream in order, and refuses damage. Each frame comes with a rising `pts`
/// and a duration, in the stream's time base.
class Reader {
public:
    /// Decodes the first frame.
    Reader(Path file, Path name);

    [[nodiscard]] const Path& name() const { return name_; }
    [[nodiscard]] const ClipInfo& info() const { return info_; }
    [[nodiscard]] const AVFrame& first() const { return *first_; }
    [[nodiscard]] AVRational rate() const { return rate_; }
    [[nodiscard]] Turn turn() const { return turn_; }

    /// These two last until the next seek.
    [[nodiscard]] const AVFormatContext& file() const { return *file_; }
    [[nodiscard]] const AVStream& stream() const { return *file_->streams[index_]; }

    [[nodiscard]] double seconds(std::int64_t pts) const;

    /// As in a broadcast, whose clock starts anywhere and may jump.
    [[nodiscard]] bool has_loose_clock() const { return (file_->iformat->flags & AVFMT_TS_DISCONT) != 0; }

    /// The next frame, or null at the end. `peek` leaves it to be taken.
    const AVFrame* peek();
    Frame take();

    /// Makes the next frame one that starts no later than `time`, if there is any. A pipe only goes on.
    void seek(double time);

    /// From now on, passes the packets of all other streams to `take`, starting with those read since the
    /// last seek. With no `take` they are dropped.
    void pass_others(std::function<void(Packet)> take);

    /// Passes those packets on until the video reaches `time` or damage, and decodes no more.
    void read_others_until(double time);

    /// As Clip::frame_times. Unless it is Y4M, the clip is then back at its start.
    std::vector<double> frame_times(std::size_t most);

    [[nodiscard]] FileError damage(const std::string& cause) const;

private:
    void open_file();
    void rewind();
    void restart_decoder();
    void describe();
    Packet read_video_packet();
    void check_end(std::int64_t bytes_before) const;
    Frame decode();
    void complete(AVFrame& frame);
    [[nodiscard]] bool can_seek() const { return (file_->pb->seekable & AVIO_SEEKABLE_NORMAL) != 0; }
    [[nodiscard]] std::int64_t usual_duration() const;

    Path path_;
    Path name_;
    Complaints complaints_;
    std::unique_ptr<AVFormatContext, Freer<avformat_close_input>> file_;
    int index_ = 0;
    Codec decoder_;
    Frame first_;
    ClipInfo info_;
    AVRational rate_{};
    Turn turn_;

    Frame next_;
    std::optional<std::int64_t> key_pts_;   // Of the key frame at which decoding started.
    std::optional<std::int64_t> last_pts_;  // Of the frame decoded last.
    std::deque<Packet> others_;
    std::function<void(Packet)> take_other_;
};

}  // namespace flinch::io::video
