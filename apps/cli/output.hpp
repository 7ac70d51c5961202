#pragma once

#include "apps/cli/job.hpp"
#include "io/picture.hpp"
#include "io/sequence.hpp"
#include "io/video.hpp"

namespace flinch::cli {

struct Timeline;

/// What a render makes: a clip, numbered pictures, or one picture that may be animated.
struct Output {
    std::optional<io::Container> container;
    std::optional<io::Sequence> sequence;
    io::FileFormat format = io::FileFormat::png;  // Unless it is a clip.

    [[nodiscard]] bool is_clip_or_sequence() const { return container || sequence; }
    [[nodiscard]] bool can_move() const { return is_clip_or_sequence() || io::can_animate(format); }
    [[nodiscard]] bool takes_quality() const { return !container && io::is_lossy(format); }

    /// Or else HDR is tone-mapped. Numbered PNGs are for further work, and one PNG is for looking at.
    [[nodiscard]] bool keeps_wide_color() const {
        return container || format == io::FileFormat::avif || format == io::FileFormat::exr ||
               (sequence && format == io::FileFormat::png);
    }
};

/// By the output's name. Empty for an extension that is no picture's or clip's.
std::optional<Output> output_named(const std::string& path);

/// The same for a job's output.
std::optional<Output> output_named(const RenderOptions& options);

bool writes_over_input(const RenderOptions& options);

/// Refuses options that the output cannot honour, and an output that cannot be written.
void check_output(const RenderOptions& options, const Output& output);

io::Encoder encoder_for(const RenderOptions& options, const Output& output);

/// Has `save` write the clip, and puts it in place when it is whole.
void write_clip(const Job& job, io::Container container,
                const std::function<void(const io::VideoOutput&)>& save);

/// Saves `draw(time)` for each frame, over the background if one was given. Its pixels need last only until
/// the next call.
void write_frames(const Job& job, const Output& output, const Timeline& timeline,
                  const std::function<io::Picture(double)>& draw);

}  // namespace flinch::cli
