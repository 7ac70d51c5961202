#pragma once

#include <functional>
#include <string>
#include <vector>

#include <flinch/image.hpp>
#include <flinch/scene.hpp>

// What Flinch is measured against. Each peer is set up once, and gives a function that draws a frame.
namespace flinch::bench {

class Frames;

using Draw = std::function<void(double time)>;

std::string opencv_version();

/// cv::remap with the scene's field made beforehand: one variant for each map type.
std::vector<Draw> remap_ready(const Scene& scene, Frames& frames, int threads);

/// cv::resize of the scene's field from 256x256 to the frame, then cv::remap.
std::vector<Draw> remap_whole(const Scene& scene, Frames& frames, int threads);

/// OpenGL ES's name for it, or 0 if it has none.
unsigned texture_format_for(PixelFormat format);

/// Draws the frame, then for each wave a square whose shader discards outside the ring, and waits for
/// the GPU: with a call for each square, or instanced. Needs a current OpenGL ES context.
std::vector<Draw> squares(const Scene& scene, ConstImageView source);

}  // namespace flinch::bench
