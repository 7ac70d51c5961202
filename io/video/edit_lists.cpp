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

/// Empty unless the edit that starts at `start`, in the stream's own times, falls well inside a long sample.
std::optional<EditLists::Overhang> find_overhang(const Path& path, const AVStream& stream,
                                                 std::int64_t start) {
    const AVMediaType kind = stream.codecpar->codec_type;
    if (start <= 0 || (kind != AVMEDIA_TYPE_VIDEO && kind != AVMEDIA_TYPE_SUBTITLE)) return {};
    AVFormatContext* opened = nullptr;
    Options options;
    options.set("ignore_editlist", "1");
    if (avformat_open_input(&opened, url_of(path, 0).c_str(), av_find_input_format("mov"), options.take()) <
        0)
        return {};
    const InputFile file(opened);
    for (AVStream* other : streams_of(*file))
        other->discard = other->index == stream.index ? AVDISCARD_DEFAULT : AVDISCARD_ALL;

    std::int64_t before = INT64_MIN;
    std::int64_t after = INT64_MAX;
    std::int64_t position = 0;
    av_seek_frame(opened, stream.index, start, AVSEEK_FLAG_BACKWARD);
    for (const Packet packet = new_packet(); av_read_frame(opened, packet.get()) >= 0 && packet->dts < after;
         av_packet_unref(packet.get())) {
        if (packet->stream_index != stream.index) continue;
        if (packet->pts >= start) after = std::min(after, packet->pts);
        if (packet->pts < start && packet->pts > before)
            std::tie(before, position) = std::pair(packet->pts, packet->pos);
    }
    // Less is a part of an ordinary frame, which players leave out too.
    constexpr double least_seconds = 0.2;
    if (before == INT64_MIN || after == INT64_MAX ||
        static_cast<double>(after - start) * av_q2d(stream.time_base) < least_seconds)
        return {};
    return EditLists::Overhang{position, after - start};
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
        auto& [shown_edits, pauses, overhang] = lists_[id];
        std::int64_t start = 0;
        double time = 0;
        for (unsigned count = avio_rb32(&in); count > 0 && avio_tell(&in) < list->end; --count) {
            const double length = static_cast<double>(is_long ? avio_rb64(&in) : avio_rb32(&in)) / time_scale;
            start = is_long ? static_cast<std::int64_t>(avio_rb64(&in))
                            : static_cast<std::int32_t>(avio_rb32(&in));
            const bool is_empty = start == -1;
            // Some programs write 0 for the usual speed.
            if (const double speed = avio_rb32(&in) / 65'536.0;
                !is_empty && speed != 0 && std::abs(speed - 1) > 0.01)
                throw FileError(path,
                                "its edit list changes the speed, which cannot be followed; export it anew "
                                "from its editor");
            // An empty edit at the start only delays the track.
            if (is_empty && shown_edits > 0) pauses.push_back({time, time + length});
            if (!is_empty) ++shown_edits;
            time += length;
        }
        const auto streams = streams_of(file);
        const auto stream = std::ranges::find(streams, id, &AVStream::id);
        // FFmpeg applies no edit to a fragmented file, whose first packets then have negative times.
        if (shown_edits == 1 && stream != streams.end() && (*stream)->start_time >= 0)
            overhang = find_overhang(path, **stream, start);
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
    if (const std::optional<Overhang>& overhang = list.overhang) {
        packet.pts += overhang->ticks;
        if (packet.pos == overhang->position) {
            packet.pts = stream.start_time;
            packet.duration = overhang->ticks;
            packet.flags &= ~AV_PKT_FLAG_DISCARD;
        }
        if (stream.codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE) packet.dts = packet.pts;
    }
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
