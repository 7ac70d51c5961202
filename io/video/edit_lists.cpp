#include "io/video/edit_lists.hpp"

#include <algorithm>

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include "io/video/boxes.hpp"
#include "io/video/containers.hpp"

namespace flinch::io::video {
namespace {

/// Reads the version and flags that start a box. True if its times have 64 bits.
bool has_long_times(AVIOContext& in) { return avio_rb32(&in) >> 24U == 1; }

/// The number after the two dates in `mvhd` and `tkhd`: the time scale, and the track's id.
unsigned after_dates(AVIOContext& in) {
    avio_skip(&in, has_long_times(in) ? 16 : 8);
    return avio_rb32(&in);
}

}  // namespace

EditLists::EditLists(const AVFormatContext& file, const Path& path) {
    const Bytes bytes = is_mp4(file) ? open_bytes(path) : nullptr;
    if (!bytes) return;
    AVIOContext& in = *bytes;
    const std::optional<Box> movie = enter(in, whole_file(in), {"moov"});
    const double time_scale = movie && enter(in, *movie, {"mvhd"}) ? after_dates(in) : 0;
    if (!movie || time_scale == 0) return;
    for (const Box track : children(in, *movie, "trak", file.nb_streams)) {
        const auto id = static_cast<int>(enter(in, track, {"tkhd"}) ? after_dates(in) : 0);
        const std::optional<Box> list = enter(in, track, {"edts", "elst"});
        if (!list) continue;
        const bool is_long = has_long_times(in);
        auto& [shown_edits, pauses] = lists_[id];
        double time = 0;
        for (unsigned count = avio_rb32(&in); count > 0 && avio_tell(&in) < list->end; --count) {
            const double length = static_cast<double>(is_long ? avio_rb64(&in) : avio_rb32(&in)) / time_scale;
            const bool is_empty = is_long ? avio_rb64(&in) == UINT64_MAX : avio_rb32(&in) == UINT32_MAX;
            avio_skip(&in, 4);  // The speed.
            // An empty edit at the start only delays the track.
            if (is_empty && shown_edits > 0) pauses.push_back({time, time + length});
            if (!is_empty) ++shown_edits;
            time += length;
        }
    }
}

const EditLists::List& EditLists::of(const AVStream& stream) const {
    static const List none;
    const auto found = lists_.find(stream.id);
    return found != lists_.end() ? found->second : none;
}

void EditLists::mark(AVPacket& packet, const AVStream& stream) const {
    const List& list = of(stream);
    if (list.shown_edits == 0 || packet.pts == AV_NOPTS_VALUE) return;
    const double time = static_cast<double>(packet.pts) * av_q2d(stream.time_base) + time_slack;
    const auto holds_it = [&](TimeRange pause) { return time >= pause.start && time < pause.end; };
    const bool is_sound = stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    const bool spans_start = is_sound && packet.pts < 0 && packet.duration > -packet.pts;
    if ((packet.pts < 0 && !spans_start) || std::ranges::any_of(list.pauses, holds_it))
        packet.flags |= AV_PKT_FLAG_DISCARD;

    constexpr std::size_t skip_bytes = 10;  // Samples to skip at the start and at the end, and two reasons.
    if (spans_start && av_packet_get_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, nullptr) == nullptr) {
        std::uint8_t* const skip =
            allocated(av_packet_new_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, skip_bytes));
        AV_WL32(skip, av_rescale_q(-packet.pts, stream.time_base, {1, stream.codecpar->sample_rate}));
    }
}

}  // namespace flinch::io::video
