#include "io/video/joins.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace flinch::io::video {

bool Joins::are_possible_in(const AVFormatContext& file) {
    const std::string_view format = file.iformat->name;
    return (format == "mpegts" || format == "mpeg") && (file.pb->seekable & AVIO_SEEKABLE_NORMAL) != 0;
}

Joins::Joins(const Path& path, const Path& name, int video)
    : file_(open_input(path, name, complaints_)),
      video_(video),
      second_(av_rescale_q(1, {1, 1}, streams_of(*file_)[video]->time_base)) {}

void Joins::read_ahead() {
    const Packet packet = new_packet();
    // The reader reports any damage when it gets there.
    if (av_read_frame(file_.get(), packet.get()) < 0) return file_.reset();
    if (packet->stream_index == video_) return note_frame(*packet);
    if (file_->streams[packet->stream_index]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
        ahead_.sound_since += packet->duration;
}

std::optional<std::int64_t> Joins::shift_from(const AVPacket& frame) const {
    if (frame.pos < 0 || ahead_.position < 0) return {};
    const std::int64_t shift = shift_after(joins_.size());
    // A gap that the sound plays through, or a short one, is a still screen.
    const std::int64_t step = frame.dts + shift - ahead_.dts;
    if (step < -second_ / 20 || step > 60 * second_ + ahead_.sound_since)
        return std::max(ahead_.pts_end - std::max(frame.pts, frame.dts), ahead_.dts_end - frame.dts);
    // Segments of one recording share a clock, and only the seeming loss before a key frame shows the join.
    return is_key(frame) && frames_since_loss_ < 2 ? std::optional(shift) : std::nullopt;
}

void Joins::note_frame(const AVPacket& packet) {
    if (packet.dts == AV_NOPTS_VALUE) return;
    const std::int64_t pts = std::max(packet.pts, packet.dts);
    if (const std::optional<std::int64_t> shift = shift_from(packet))
        joins_.push_back({ahead_.position, packet.pos, pts + *shift, *shift});
    frames_since_loss_ = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0 ? 0 : frames_since_loss_ + 1;
    const std::int64_t shift = shift_after(joins_.size());
    // Not every stream states how long its frames last.
    const std::int64_t duration = packet.duration > 0       ? packet.duration
                                  : ahead_.dts != INT64_MIN ? packet.dts + shift - ahead_.dts
                                                            : 0;
    ahead_ = {std::max(ahead_.position, packet.pos), packet.dts + shift, packet.dts + shift + duration,
              std::max(ahead_.pts_end, pts + shift + duration)};
    if (is_key(packet) && packet.pos >= 0) key_frames_.emplace(pts + shift, packet.pos);
}

std::size_t Joins::joins_before(const AVPacket& packet) const {
    const auto next = std::ranges::upper_bound(joins_, packet.pos, {}, &Join::first_position);
    const auto count = static_cast<std::size_t>(next - joins_.begin());
    if (next == joins_.end() || packet.pos <= next->last_position || packet.dts == AV_NOPTS_VALUE)
        return count;
    // Between two recordings' frames lie the last sound of one and the first sound of the other.
    const auto distance = [&](std::size_t joins) {
        return std::abs(packet.dts + shift_after(joins) - next->time);
    };
    return distance(count) > std::max(second_, distance(count + 1)) ? count + 1 : count;
}

void Joins::mend(AVPacket& packet, const AVStream& stream) {
    constexpr std::int64_t lead = 4 << 20;  // Bytes. The demuxer gives a frame only once later ones start.
    while (file_ && ahead_.position < packet.pos + lead) read_ahead();
    if (joins_.empty()) return;

    // Of the packets that were stored together, only the first has a position.
    Progress& progress = progress_[packet.stream_index];
    if (packet.pos >= 0) progress.joins = joins_before(packet);
    for (std::int64_t* time : {&packet.pts, &packet.dts}) {
        if (*time != AV_NOPTS_VALUE) *time += shift_after(progress.joins);
    }
    if (packet.dts == AV_NOPTS_VALUE) return;
    const std::int64_t due = std::exchange(progress.end, packet.dts + packet.duration).value_or(packet.dts);

    const auto join = std::ranges::lower_bound(joins_, packet.dts - second_, {}, &Join::time);
    if (join == joins_.end() || join->time > packet.dts + second_) return;
    // A transport stream numbers its pieces. The count starts again at a join, which looks like a loss.
    packet.flags &= ~AV_PKT_FLAG_CORRUPT;
    if (stream.codecpar->codec_type != AVMEDIA_TYPE_AUDIO) return;
    // Players run packets of sound together, so overlaps would add up from join to join.
    progress.overlap = std::max(progress.overlap + due - packet.dts, -packet.duration / 2);
    if (progress.overlap > packet.duration / 2) {
        progress.overlap -= packet.duration;
        packet.flags |= AV_PKT_FLAG_DISCARD;
    }
}

std::optional<std::int64_t> Joins::key_frame_position(std::int64_t pts) {
    while (file_ && ahead_.dts <= pts) read_ahead();
    const auto later = key_frames_.upper_bound(pts);
    return later != key_frames_.begin() ? std::optional(std::prev(later)->second) : std::nullopt;
}

}  // namespace flinch::io::video
