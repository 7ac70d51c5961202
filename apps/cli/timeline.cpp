#include "apps/cli/timeline.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "apps/cli/footage.hpp"
#include "io/frame_gaps.hpp"

namespace flinch::cli {
namespace {

constexpr double endless_seconds = 3;  // For effects that never end.

/// GIF and WebP are built in memory.
std::size_t most_frames(const Output& output) { return output.is_clip_or_sequence() ? 1'000'000 : 10'000; }

std::size_t checked_count(const RenderOptions& options, const Output& output, double frames,
                          double duration) {
    if (frames <= static_cast<double>(most_frames(output))) return static_cast<std::size_t>(frames);
    throw io::FileError(
        options.output,
        fmt::format(
            "{:g} seconds are over the limit of {} frames; give a shorter --duration, or --time for a still",
            duration, most_frames(output)));
}

Timeline steady_timeline(const RenderOptions& options, const Output& output, double duration) {
    const double fps = options.fps.value_or(Timeline{}.fps);
    const double frames = std::max(1.0, std::ceil(duration * fps - 1e-6));
    return Timeline::steady(options.time.value_or(0), checked_count(options, output, frames, duration), fps);
}

io::FileError no_frame_in_range(const RenderOptions& options) {
    return {options.input, "no frame starts in the range asked for"};
}

/// A still or an animation goes on for as long as the effects do.
Timeline plan_loop(const RenderOptions& options, const Output& output, Timeline own, const Scene& scene) {
    const double start = options.time.value_or(0);
    const double until_end = scene.end_time().value_or(start) - start;
    if (own.times.empty())
        return steady_timeline(options, output,
                               options.duration.value_or(until_end > 0 ? until_end : endless_seconds));

    // Whole loops of the input, so that the result loops too.
    const double loop = own.times.back();
    const double loops = std::max(std::ceil(until_end / loop - 1e-9), 1.0);
    if (options.duration || options.fps || options.time)
        return steady_timeline(options, output, options.duration.value_or(loops * loop));
    const std::size_t period = own.frames();
    const std::size_t frames =
        checked_count(options, output, loops * static_cast<double>(period), loops * loop);
    while (own.frames() < frames) own.times.push_back(own.times[own.times.size() - period] + loop);
    return own;
}

void keep_frames(Timeline& timeline, std::size_t first, std::size_t end) {
    timeline.times.resize(std::min(end, timeline.frames()) + 1);
    timeline.times.erase(timeline.times.begin(), timeline.times.begin() + static_cast<std::ptrdiff_t>(first));
    timeline.first_number += static_cast<int>(first);
}

/// A sequence, or a clip at a steady rate, ends when it does.
Timeline plan_part(const RenderOptions& options, const Output& output, Timeline own) {
    const double start = options.time.value_or(0);
    const double end = std::min(start + options.duration.value_or(HUGE_VAL), own.times.back());
    if (!own.is_steady) {
        if (std::max(start, 0.0) >= end - io::time_slack) throw no_frame_in_range(options);
        return steady_timeline(options, output, end - start);
    }
    const auto frames_before = [&](double time) -> std::size_t {
        return std::lower_bound(own.times.begin(), own.times.end() - 1, time - io::time_slack) -
               own.times.begin();
    };
    if (frames_before(start) >= frames_before(end)) throw no_frame_in_range(options);
    keep_frames(own, frames_before(start), frames_before(end));
    return own;
}

/// The input's own frames in `part`, and those that fill its gaps while the scene moves. They are numbered as
/// they would be in the whole, so that parts can be rendered apart.
Timeline with_gaps_filled(const Timeline& own, io::TimeRange part, Scene scene) {
    const io::FrameGaps gaps(own.fps);
    const auto time_to_change = [&](double time) {
        scene.seek(time).value();
        return scene.time_to_change();
    };
    Timeline filled{{}, own.fps, own.is_steady};
    for (std::size_t i = 0; i < own.frames() && filled.times.size() < io::most_clip_frames; ++i) {
        const io::Hold hold{own.times[i], own.times[i + 1], i + 1 == own.frames() ? own.sound_end : 0};
        const std::vector<double> before = gaps.showings(hold, {.end = part.start}, time_to_change);
        if (!before.empty()) filled.first_number += static_cast<int>(before.size()) - 1;

        const std::vector<double> times = gaps.showings(hold, part, time_to_change);
        if (times.empty()) continue;
        if (times.size() > 2) {
            filled.fps = own.fps * gaps.multiple();
            filled.is_steady = false;
        }
        if (!filled.times.empty()) filled.times.pop_back();
        filled.times.insert(filled.times.end(), times.begin(), times.end());
    }
    return filled;
}

/// The part that `--frames`, or `--time` and `--duration`, pick of an input that keeps its timing.
io::TimeRange part_of(const RenderOptions& options, const Timeline& own) {
    if (!options.frames) {
        const double start = options.time.value_or(0);
        return {start, start + options.duration.value_or(HUGE_VAL)};
    }
    const auto [first, end] = *options.frames;
    return {own.times[first], end < own.frames() ? own.times[end] : HUGE_VAL};
}

/// Reads little further than the part that is wanted, since the rest may be long, or damaged.
Timeline read_timeline(const RenderOptions& options, Footage& input) {
    if (options.frames && !options.fps) return input.timeline(options.frames->end + 1);
    if (!options.duration) return input.timeline(io::most_clip_frames);
    for (std::size_t most = 16;; most *= 2) {
        Timeline own = input.timeline(most);
        if (own.frames() != most || own.times.back() >= options.time.value_or(0) + *options.duration)
            return own;
    }
}

/// Leaves out frames that come too soon after the one before, which browsers would slow down.
void thin(Timeline& timeline, double fps) {
    const double least = 1 / fps - 0.001;  // Times may have been rounded to milliseconds.
    std::vector<double> kept;
    for (auto time = timeline.times.begin(); time != timeline.times.end(); ++time) {
        if (kept.empty() || *time - kept.back() >= least) {
            kept.push_back(*time);
        } else if (time + 1 != timeline.times.end() && time[1] - kept.back() >= 1 / fps + least) {
            kept.push_back(kept.back() + 1 / fps);  // It lasts, so it only comes late.
        }
    }
    if (kept.size() == 1) kept.push_back(kept[0] + 1 / fps);
    kept.back() = std::max(kept.back(), timeline.times.back());
    timeline.times = std::move(kept);
}

}  // namespace

Timeline Timeline::steady(double start, std::size_t frames, double fps) {
    Timeline timeline{{}, fps};
    for (std::size_t frame = 0; frame <= frames; ++frame)
        timeline.times.push_back(start + static_cast<double>(frame) / fps);
    return timeline;
}

double most_fps(const Output& output) {
    if (output.is_clip_or_sequence() || !output.can_move()) return 1000;
    return output.format == io::FileFormat::gif ? 50 : 60;
}

bool wants_one_moment(const RenderOptions& options, const Output& output) {
    if (output.is_clip_or_sequence() || options.frames) return false;
    return !output.can_move() || (options.time && !options.duration && !options.fps);
}

Timeline plan_timeline(const RenderOptions& options, const Output& output, Footage* input, const Scene& scene,
                       double poster_time) {
    if (wants_one_moment(options, output)) return {{options.time.value_or(poster_time)}};
    const bool ends = input != nullptr && !input->loops();
    Timeline own = input != nullptr ? read_timeline(options, *input) : Timeline{};
    const bool asks_for_motion =
        output.is_clip_or_sequence() || options.duration || options.fps || options.frames;
    // WebP is also a format for stills, so only a scene that loops makes it move.
    const bool animates_scene = output.format == io::FileFormat::gif ||
                                (output.format == io::FileFormat::webp && scene.settings().loop);
    if (own.times.empty() && !asks_for_motion && (!animates_scene || scene.effects().empty()))
        return {{poster_time}};

    const bool keeps_timing =
        !own.times.empty() && !options.fps && (ends ? !own.is_steady : !options.time && !options.duration);
    Timeline timeline = !ends          ? plan_loop(options, output, std::move(own), scene)
                        : keeps_timing ? std::move(own)
                                       : plan_part(options, output, std::move(own));
    if (options.frames && options.frames->first >= timeline.frames())
        throw too_few_frames(options, timeline.frames());
    if (keeps_timing) {
        timeline = with_gaps_filled(timeline, part_of(options, timeline), scene);
        if (timeline.times.empty()) throw no_frame_in_range(options);
    } else if (options.frames) {
        keep_frames(timeline, options.frames->first, options.frames->end);
    }
    if (!output.can_move()) return {{timeline.times[0]}};
    if (!output.is_clip_or_sequence() && (ends || output.format == io::FileFormat::gif))
        thin(timeline, most_fps(output));
    checked_count(options, output, static_cast<double>(timeline.frames()),
                  timeline.times.back() - timeline.times[0]);
    return timeline;
}

io::FileError too_few_frames(const RenderOptions& options, std::size_t count) {
    return {options.input,
            fmt::format("--frames starts after the last frame, which is number {}", count - 1)};
}

}  // namespace flinch::cli
