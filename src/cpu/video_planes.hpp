#pragma once

#include <flinch/image_buffer.hpp>

#include "cpu/kernels.hpp"

namespace flinch::cpu {

/// Room for an image in `memory`, which only ever grows.
ImageView reuse(ImageBuffer& memory, Size size, PixelFormat format);

Status check_planes(const ConstYuvView& source, const ConstYuvView& target, const YuvFormat& format);

/// Presents a frame of video to the kernels. Colour is interpolated by alpha's weight, so where there is
/// alpha, each plane is drawn with a copy of that beside it. Otherwise, if the field has colour, for which
/// each plane reads the others, the two of chroma are read and drawn as one.
class VideoPlanes {
public:
    Video prepare(const ConstYuvView& source, const YuvFormat& format, const Field& field);

    /// Where to draw a plane. `finish` then puts it in its place.
    ImageView target_for(const Video& video, std::size_t plane, const YuvView& target);
    void finish(const Video& video, std::size_t plane, const YuvView& target);

private:
    std::array<ImageBuffer, 3> paired_;
    ImageBuffer drawn_;
};

}  // namespace flinch::cpu
