#pragma once

#include <flinch/image_buffer.hpp>

#include "io/video/pixels.hpp"
#include "io/video/turn.hpp"

namespace flinch::io::video {

/// Hands frames to a FrameBender as a player shows them: upright, and a field at a time if interlaced.
class Bending {
public:
    /// `turn` makes the stored frames upright, and `shown` is their size then.
    Bending(FrameBender& bender, Turn turn, Size shown) : bender_(bender), turn_(turn), shown_(shown) {}

    /// The frame has a bendable format, and is shown from `time` for `duration` seconds.
    Frame bend(Frame frame, double time, double duration);

private:
    void bend_upright(const ConstYuvView& source, const YuvView& target, const YuvFormat& format,
                      double drop);
    void bend_turned(const ConstYuvView& source, const YuvView& target, const YuvFormat& format);
    void bend_field(int field, ConstYuvView source, YuvView target, YuvFormat format);

    FrameBender& bender_;
    Turn turn_;
    Size shown_;
    FramePool pool_;
    std::array<ImageBuffer, 4> upright_;
    std::array<ImageBuffer, 4> bent_;
};

/// Turns frames for good, as for a container with no tag for it.
class Righter {
public:
    explicit Righter(Turn turn) : turn_(turn) {}

    Frame upright(Frame frame);

private:
    Turn turn_;
    Converter to_turnable_;
    FramePool pool_;
    Converter to_shown_;
};

}  // namespace flinch::io::video
