#pragma once

#include <vector>

#include "apps/cli/output.hpp"

namespace flinch::cli {

class Footage;

/// The frames that a render makes, or that an input has.
struct Timeline {
    std::vector<double> times;  // When each starts, and last when the final one ends. A still has one time.
    double fps = 25;
    bool is_steady = true;  // Or else `fps` is only the usual rate.
    int first_number = 0;   // In a sequence.
    double sound_end = 0;   // Of a clip whose last frame is among these.
    int plays = 0;          // Of an animation. 0 is for ever.

    static Timeline steady(double start, std::size_t frames, double fps);

    [[nodiscard]] std::size_t frames() const { return std::max<std::size_t>(times.size(), 2) - 1; }
};

double most_fps(const Output& output);

/// Whether an input that moves is to give just one picture.
bool wants_one_moment(const RenderOptions& options, const Output& output);

/// `input` is null for a model.
Timeline plan_timeline(const RenderOptions& options, const Output& output, Footage* input, const Scene& scene,
                       double poster_time);

/// The error for `--frames` that start after the last of `count`.
io::FileError too_few_frames(const RenderOptions& options, std::size_t count);

}  // namespace flinch::cli
