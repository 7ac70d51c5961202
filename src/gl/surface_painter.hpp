#pragma once

#include <list>

#include "gl/painter.hpp"
#include "gl/surface_buffers.hpp"
#include "gl/surface_layers.hpp"

namespace flinch::gl {

/// Draws a surface as it was last evaluated.
class SurfacePainter {
public:
    SurfacePainter(Resources& shared, Painter& pictures)
        : shared_(shared),
          pictures_(pictures),
          resolved_(shared.context, source_unit),
          layers_(shared.context) {}
    SurfacePainter(const SurfacePainter&) = delete;
    SurfacePainter& operator=(const SurfacePainter&) = delete;
    ~SurfacePainter();

    Status paint(const Surface::Impl& surface, const Camera& camera, Layering layering, const Target& target,
                 const StateGuard& guard);

private:
    /// Into the bound framebuffer and viewport. `writes_light` leaves out the sRGB curve.
    Status draw(const Surface::Impl& surface, const Camera& camera, bool writes_light,
                const StateGuard& guard);
    /// All that is solid, and then what is translucent. `back` is the side that one-sided materials cull.
    void draw_parts(const SurfaceBuffers& buffers, const Program& program, int back, const StateGuard& guard);
    Status draw_aside(const Surface::Impl& surface, const Camera& camera, Size size, const StateGuard& guard);
    Result<SurfaceBuffers*> buffers_for(const Surface::Impl& surface);
    Status upload_relief(const Surface::Impl& surface, SurfaceBuffers& buffers);

    Resources& shared_;
    Painter& pictures_;
    std::list<SurfaceBuffers> surfaces_;
    std::array<GLuint, 2> samples_{};  // Renderbuffers for colour and for depth.
    Texture resolved_;
    DepthLayers layers_;
};

}  // namespace flinch::gl
