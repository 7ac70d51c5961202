#include "io/video/transcode.hpp"

#include <algorithm>
#include <utility>

#include "io/video/bending.hpp"
#include "io/video/letterbox.hpp"
#include "io/video/tracks.hpp"

namespace flinch::io::video {
namespace {

/// How far from a frame, in seconds, a file may store the sound that goes with it.
constexpr double interleaving = 2;

bool has_gaps(Reader& reader, const FrameGaps& gaps) {
    if (!reader.can_seek()) return gaps.is_gap({0, 1 / reader.info().fps});
    try {
        const std::vector<double> times = reader.frame_times(most_clip_frames);
        for (std::size_t i = 1; i < times.size(); ++i) {
            if (gaps.is_gap({times[i - 1], times[i], i + 1 == times.size() ? reader.sound_end() : 0}))
                return true;
        }
        return false;
    } catch (const FileError&) {  // The damage may be past the part that is wanted.
        reader.seek(0);
        return true;
    }
}

/// The clip's own, or a finer one where frames will be added that the clip's rate has no room for.
struct Clock {
    AVRational time_base;
    AVRational rate;
};

Clock clock_for(Reader& reader, const FrameGaps& gaps, bool may_add_frames) {
    const Clock own{reader.stream().time_base, reader.rate()};
    if (gaps.multiple() == 1 || !may_add_frames || !has_gaps(reader, gaps)) return own;
    const AVRational multiple{gaps.multiple(), 1};
    const bool is_coarse = av_q2d(own.time_base) * gaps.fill_fps() > 0.5;
    return {is_coarse ? av_div_q(own.time_base, multiple) : own.time_base, av_mul_q(own.rate, multiple)};
}

/// A decoded frame, and when it is shown, as FrameGaps::showings gives that.
struct Showings {
    Frame frame;
    std::vector<double> times;
};

}  // namespace

void transcode(Reader& reader, const VideoOutput& output, TimeRange part, FrameBender& bender) {
    const bool is_from_start = part.start <= time_slack;
    const FrameGaps gaps(reader.info().fps);
    const auto [time_base, rate] = clock_for(
        reader, gaps, !is_from_start || std::isfinite(part.end) || std::isfinite(bender.time_to_change(0)));
    const std::vector<Opening> openings = output.container != Container::y4m
                                              ? reader.openings(part.end + interleaving)
                                              : std::vector<Opening>{};
    if (!is_from_start)
        reader.seek(part.start - time_slack - (reader.file().nb_streams > 1 ? interleaving : 0));

    const auto next_in_part = [&]() -> Showings {
        while (reader.peek() != nullptr && reader.seconds(reader.peek()->pts) < part.end - time_slack) {
            Frame frame = reader.take();
            std::vector<double> times = gaps.showings(
                reader.hold_of(*frame), part, [&](double time) { return bender.time_to_change(time); });
            if (!times.empty()) return {std::move(frame), std::move(times)};
        }
        return {};
    };
    Showings next = next_in_part();
    if (!next.frame) throw FileError(reader.name(), "no frame starts in the range asked for");

    const bool keeps_turn = is_mp4(output.container);
    Righter righter(keeps_turn ? Turn{} : reader.turn());
    const Frame first = righter.upright(clone(reader.first()));
    Writer writer(output, {*first, time_base, rate, &reader.stream()});

    const std::int64_t first_pts = av_rescale_q(first->pts, reader.stream().time_base, time_base);
    const auto pts_at = [&, unit = av_q2d(time_base)](double time) {
        return first_pts + std::llround(time / unit);
    };
    const double start = next.times.front();
    const std::int64_t clock_start =
        reader.has_loose_clock() && reader.file().start_time != AV_NOPTS_VALUE
            ? av_rescale_q(reader.file().start_time, {1, AV_TIME_BASE}, time_base)
            : 0;
    const std::int64_t advance = is_from_start ? clock_start : pts_at(start);
    const double own_zero = -reader.seconds(0) - time_slack;
    Tracks tracks(reader, openings, writer,
                  {is_from_start ? -HUGE_VAL : own_zero + part.start, own_zero + part.end},
                  static_cast<double>(advance) * av_q2d(time_base));
    writer.start();
    reader.pass_others([&](Packet packet) { tracks.write(std::move(packet)); });

    Letterbox letterbox(reader.first());
    Converter converter(output.background);
    Bending bending(bender, keeps_turn ? reader.turn() : Turn{}, reader.info().size);
    const double duration = reader.info().duration;
    const double length = std::min(part.end, duration > 0 ? duration : HUGE_VAL) - start;
    for (; next.frame; next = next_in_part()) {
        // An interlaced frame's second field comes after half of this, however long the frame then stays.
        const double scan =
            std::min(static_cast<double>(duration_of(*next.frame)) * av_q2d(reader.stream().time_base),
                     1.5 / reader.info().fps);
        const Frame source =
            converter.convert(righter.upright(letterbox.fit(std::move(next.frame))), writer.working_shape());
        for (std::size_t i = 0; i + 1 < next.times.size(); ++i) {
            const double time = next.times[i];
            Frame frame = clone(*source);
            frame->pts = pts_at(time) - advance;
            duration_of(*frame) = pts_at(next.times[i + 1]) - pts_at(time);
            writer.write(bending.bend(std::move(frame), time, scan));
            if (length > 0) output.on_progress(std::min((time - start) / length, 1.0));
        }
    }
    reader.read_others_until(part.end + interleaving);
    tracks.finish();
    writer.finish();
}

}  // namespace flinch::io::video
