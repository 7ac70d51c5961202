#pragma once

#include <optional>

#include <flinch/image_buffer.hpp>

#include "headless/gl_context.hpp"
#include "headless/gl_objects.hpp"

namespace flinch::headless {

/// Bends pictures in memory by way of OpenGL, in a context of its own. Any thread may call it, one at a time.
class PictureRenderer {
public:
    PictureRenderer();
    PictureRenderer(const PictureRenderer&) = delete;
    PictureRenderer& operator=(const PictureRenderer&) = delete;
    ~PictureRenderer();

    /// Takes any format that CpuRenderer does. The size and format are the same in every call.
    Status render(const Scene& scene, const ConstImageView& source, const ImageView& target);

private:
    GlContext context_{Api::desktop};  // ES would need an extension to draw floats.
    GlRenderer renderer_{GlContext::find_function};
    std::optional<RenderTexture> surface_;
    ImageBuffer rgba_;
};

}  // namespace flinch::headless
