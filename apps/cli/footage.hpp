#pragma once

#include "apps/cli/timeline.hpp"

namespace flinch::cli {

/// An input as upright pictures: a still, an animation, numbered pictures or a clip.
class Footage {
public:
    struct Shot {
        ConstImageView pixels;  // They last until the next call.
        double time;            // At which to draw the scene.
    };

    virtual ~Footage() = default;

    /// Has the size, pixel format and metadata of every frame.
    [[nodiscard]] virtual const io::Picture& like() const = 0;

    /// Whether it goes on for ever, as a still or an animation does.
    [[nodiscard]] virtual bool loops() const { return false; }

    /// Makes the changes that `format` forces now, if that saves making them for each frame.
    virtual void fit_to(io::FileFormat) {}

    /// At least its first `most` frames, if it has as many. No times for a still.
    virtual Timeline timeline(std::size_t most) = 0;

    /// The frame on show at `time`. Past the end it is the last one, but an error if the user asked for it.
    virtual Shot at(double time) = 0;
};

/// Its pictures suit `output` and `scene`. Throws if the output is the input, and would hold less of it.
std::unique_ptr<Footage> open_footage(const RenderOptions& options, const Output& output, const Scene& scene);

/// The same for an input that is a clip.
std::unique_ptr<Footage> open_clip_footage(const RenderOptions& options, const Output& output);

/// The error for a `--time` outside an input whose last frame starts at `last`.
io::FileError outside(const RenderOptions& options, double last);

/// Throws if the output is the input.
std::unique_ptr<io::Clip> open_clip(const RenderOptions& options, bool must_seek);

}  // namespace flinch::cli
