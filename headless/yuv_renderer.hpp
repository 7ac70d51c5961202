#pragma once

#include <deque>

#include <flinch/image_buffer.hpp>

#include "headless/gl_context.hpp"
#include "headless/gl_objects.hpp"

namespace flinch::headless {

/// CpuRenderer::render_yuv by way of OpenGL, in a context of its own that stays current on this thread.
class YuvRenderer {
public:
    /// For a scene that `changes_color()`, or one that does not.
    explicit YuvRenderer(bool changes_color) : changes_color_(changes_color) {}

    /// The sizes and sample formats are the same in every call.
    Status render(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                  const YuvFormat& format, const View& view);

private:
    /// RGBA floats on one plane's grid.
    struct Canvas {
        RenderTexture texture;
        ImageBuffer pixels;

        explicit Canvas(Size size) : texture(size, GL_RGBA32F), pixels(size, {.sample = Sample::f32}) {}
    };

    Status render_planes(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                         const YuvFormat& format, const View& view);
    Status render_colors(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                         const YuvFormat& format, const View& view);

    bool changes_color_;
    GlContext context_{Api::desktop};  // ES would need an extension to draw floats.
    GlRenderer renderer_{GlContext::find_function};
    std::deque<RenderTexture> planes_;
    std::deque<Canvas> canvases_;
};

}  // namespace flinch::headless
