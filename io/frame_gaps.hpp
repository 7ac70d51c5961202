#pragma once

#include <algorithm>

#include "io/video.hpp"

namespace flinch::io {

/// How long a frame is on show, in seconds.
struct Hold {
    double start = 0;
    double end = 0;
    double sound_end = 0;  // For the last frame, which players leave on show while the sound goes on.
};

/// A screen recorder stores no frame while the screen is still, so an effect in such a gap would not be
/// drawn. This finds the gaps, and the times at which to repeat the frame before one.
class FrameGaps {
public:
    /// `fps` is the clip's usual rate.
    explicit FrameGaps(double fps) : fps_(fps) {}

    /// A few dropped frames make no gap, and nor does a steady rate of one a second or more.
    [[nodiscard]] bool is_gap(const Hold& hold) const {
        return last_moment(hold) - hold.start > std::clamp(3.5 / fps_, 0.2, 1.0) + rounding;
    }

    /// The end of the frame, or of sound that outlasts it by more than an encoder's padding would.
    [[nodiscard]] static double last_moment(const Hold& hold) {
        return hold.sound_end > hold.end + 1 ? hold.sound_end : hold.end;
    }

    /// How many frames are added in the time of a usual one. Over 1 only where the usual rate is too low to
    /// show motion.
    [[nodiscard]] int multiple() const {
        return fps_ < 9.9 ? static_cast<int>(std::lround(std::min(30 / fps_, 1e5))) : 1;
    }

    /// The rate of the added frames: a multiple or a whole fraction of the usual one, so both share a grid.
    [[nodiscard]] double fill_fps() const { return fps_ * multiple() / std::max(1.0, std::floor(fps_ / 59)); }

    /// When each showing of the frame starts, and last when the final one ends. Empty if none is in `part`.
    /// In a gap there is one where `part` starts, and one wherever the scene has changed since the last.
    /// `time_to_change` is Scene::time_to_change at a given time.
    [[nodiscard]] std::vector<double> showings(const Hold& hold, TimeRange part,
                                               const std::function<double(double)>& time_to_change) const {
        part = {part.start - time_slack, part.end - time_slack};
        if (!is_gap(hold)) {
            if (hold.start < part.start || hold.start >= part.end) return {};
            return {hold.start, hold.end};
        }
        const double fps = fill_fps();
        const auto steps_to = [&](double time) {
            return std::max(0.0, std::ceil((time - hold.start) * fps - 1e-6));
        };
        // The last step leaves a whole one before the next frame.
        const double steps = std::floor((last_moment(hold) - hold.start + rounding) * fps);
        const double stop = std::min(steps, steps_to(part.end));
        std::vector<double> times;
        for (double step = steps_to(part.start); step < stop && times.size() < most_clip_frames;) {
            const double time = times.emplace_back(hold.start + step / fps);
            step = std::max(step + 1, steps_to(time + time_to_change(time)));
        }
        if (times.empty()) return {};
        const double end = times.back() < hold.end - rounding ? hold.end : last_moment(hold);
        times.push_back(stop < steps ? std::min(end, hold.start + stop / fps) : end);
        return times;
    }

private:
    static constexpr double rounding = 0.002;  // Seconds. Matroska rounds both ends of a frame.

    double fps_;
};

}  // namespace flinch::io
