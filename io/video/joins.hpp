#pragma once

#include <map>

#include "io/video/containers.hpp"

namespace flinch::io::video {

/// The clock of an MPEG transport or program stream jumps where recordings were joined, as between a DVD's
/// cells. This finds the jumps by reading ahead in a second copy of the file, and makes the times run on.
class Joins {
public:
    /// Whether the file may have joins, and can be read twice.
    static bool are_possible_in(const AVFormatContext& file);

    /// `video` is the index of the stream whose frames are to follow on.
    Joins(const Path& path, const Path& name, int video);

    /// Takes each packet in the file's order. Sound that would overlap at a join is marked as hidden.
    void mend(AVPacket& packet, const AVStream& stream);

    /// In bytes, of the last key frame by a mended time in the video's time base. Empty if there is none.
    std::optional<std::int64_t> key_frame_position(std::int64_t pts);

    /// Call it after a seek.
    void restart() { progress_.clear(); }

private:
    /// Times are in the video's time base, which every stream of these formats shares.
    struct Join {
        std::int64_t last_position;   // In bytes, of the last frame before it.
        std::int64_t first_position;  // Of the first frame after it.
        std::int64_t time;            // Mended.
        std::int64_t shift;           // To add to the times after it.
    };

    struct Progress {
        std::size_t joins = 0;            // How many the stream has passed.
        std::optional<std::int64_t> end;  // Of its last packet.
        std::int64_t overlap = 0;         // How much more sound has been kept than there is time for.
    };

    void read_ahead();
    /// The new shift, if the frame is the first after a join.
    [[nodiscard]] std::optional<std::int64_t> shift_from(const AVPacket& frame) const;
    void note_frame(const AVPacket& packet);
    [[nodiscard]] std::size_t joins_before(const AVPacket& packet) const;
    [[nodiscard]] std::int64_t shift_after(std::size_t joins) const {
        return joins > 0 ? joins_[joins - 1].shift : 0;
    }

    Complaints complaints_;
    InputFile file_;  // Null once it has all been read.
    int video_;
    std::int64_t second_;

    std::vector<Join> joins_;
    std::map<std::int64_t, std::int64_t> key_frames_;  // Their positions, by mended pts.
    std::map<int, Progress> progress_;                 // Of `mend`, by stream.

    /// The video as far as it has been read ahead, in mended times.
    struct {
        std::int64_t position = -1;
        std::int64_t dts = INT64_MIN;
        std::int64_t dts_end = INT64_MIN;
        std::int64_t pts_end = INT64_MIN;
        std::int64_t sound_since = 0;  // The length of the sound after the last frame.
    } ahead_;
    std::int64_t frames_since_loss_ = INT32_MAX;
};

}  // namespace flinch::io::video
