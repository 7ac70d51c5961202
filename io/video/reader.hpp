#pragma once

#include <deque>

#include "io/frame_gaps.hpp"
#include "io/video/containers.hpp"
#include "io/video/edit_lists.hpp"
#include "io/video/joins.hpp"
#include "io/video/turn.hpp"

namespace flinch::io::video {

/// How a stream starts.
struct Opening {
    std::vector<Packet> packets;  // The first few that are shown.
    bool is_whole = false;        // The stream has no more.
};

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
    [[nodiscard]] const EditLists& edits() const { return edits_; }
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

    /// How long the frame that was taken last is on show. It may decode the next.
    Hold hold_of(const AVFrame& frame);

    /// As Clip::sound_end.
    [[nodiscard]] double sound_end() const { return std::max(0.0, sound_end_ + seconds(0)); }

    [[nodiscard]] bool can_seek() const { return (file_->pb->seekable & AVIO_SEEKABLE_NORMAL) != 0; }

    /// Makes the next frame one that starts no later than `time`, if there is any. A pipe only goes on.
    void seek(double time);

    /// From now on, passes the packets of all other streams to `take`, starting with those read since the
    /// last seek. With no `take` they are dropped.
    void pass_others(std::function<void(Packet)> take);

    /// Passes those packets on until the video reaches `time` or damage, and decodes no more.
    void read_others_until(double time);

    /// As Clip::frame_times. Unless it is Y4M, the clip is then back at its start.
    std::vector<double> frame_times(std::size_t most);

    /// For each stream but the main video, as far as `time` or damage. The clip is then back at its start.
    /// A pipe is not read, and gives no packets.
    std::vector<Opening> openings(double time);

    [[nodiscard]] FileError damage(const std::string& cause) const;

private:
    void rewind();
    void restart_decoder();
    bool seek_key_frame(std::int64_t pts);
    [[nodiscard]] bool has_variable_rate() const;
    void measure_rate();
    void describe();
    FileError undecodable(int code);
    Packet read_video_packet();
    void check_end(std::int64_t bytes_before) const;
    Frame decode();
    void complete(AVFrame& frame);
    [[nodiscard]] bool has_timestamps() const { return (file_->iformat->flags & AVFMT_NOTIMESTAMPS) == 0; }
    [[nodiscard]] std::int64_t usual_duration() const;
    [[nodiscard]] std::optional<double> stated_end() const;
    [[nodiscard]] double end_of_last(double start, double end) const;

    Path path_;
    Path name_;
    Complaints complaints_;
    InputFile file_;
    EditLists edits_;
    std::optional<Joins> joins_;
    int index_ = 0;
    Codec decoder_;
    Frame first_;
    ClipInfo info_;
    AVRational rate_{};
    Turn turn_;
    std::optional<AVRational> first_coded_aspect_;
    double sound_end_ = -HUGE_VAL;  // Of the packets read so far, in seconds on the file's own clock.

    Frame next_;
    std::optional<std::int64_t> key_pts_;   // Of the key frame at which decoding started.
    std::optional<std::int64_t> last_pts_;  // Of the frame decoded last.
    std::int64_t last_duration_ = 0;
    std::deque<Packet> others_;
    std::function<void(Packet)> take_other_;
};

}  // namespace flinch::io::video
