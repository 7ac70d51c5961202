#pragma once

#include "io/video/pixels.hpp"

namespace flinch::io::video {

/// Brings every frame to the size and pixel aspect of a clip's first, with its proportions kept. The bars
/// beside a frame of another shape are black, or clear if it has alpha.
class Letterbox {
public:
    explicit Letterbox(const AVFrame& first) : first_(first) {}

    /// Gives the very frame if it fits already.
    Frame fit(Frame frame);

private:
    const AVFrame& first_;
    Converter to_rgb_;
    Converter to_scaled_;
    FramePool pool_;
};

}  // namespace flinch::io::video
