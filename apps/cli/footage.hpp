#pragma once

#include "apps/cli/timeline.hpp"

namespace flinch::cli {

/// An input as upright pictures: a still, an animation, numbered pictures or a clip.
class Footage {
public:
    struct Shot {
        io::Picture picture;  // Its pixels last until the next call.
        double time;          // At which to draw the scene.
    };

    virtual ~Footage() = default;

    /// Of every frame.
    [[nodiscard]] virtual Size size() const = 0;

    /// Whether it goes on for ever, as a still or an animation does.
    [[nodiscard]] virtual bool loops() const { return false; }

    /// How often a player shows an animation. 0 is for ever.
    [[nodiscard]] virtual int plays() const { return 0; }

    /// Makes the changes that `format` forces now, if that saves making them for each frame.
    virtual void fit_to(io::FileFormat) {}

    /// At least its first `most` frames, if it has as many. No times for a still.
    virtual Timeline timeline(std::size_t most) = 0;

    /// The frame on show at `time`. Past the end it is the last one, but an error if the user asked for it.
    virtual Shot at(double time) = 0;
};

/// Its pictures suit `output`, and have one pixel format and colour space unless each gets a file of its own.
/// Its files join the job's sources, except for a picture that can be written over itself with nothing lost.
std::unique_ptr<Footage> open_footage(const Job& job, const Output& output);

/// The same for an input that is a clip.
std::unique_ptr<Footage> open_clip_footage(const Job& job, const Output& output);

/// The error for a `--time` outside an input whose last frame starts at `last`.
io::FileError outside(const RenderOptions& options, double last);

/// The clip joins the job's sources.
std::unique_ptr<io::Clip> open_clip(const Job& job, bool must_seek);

}  // namespace flinch::cli
