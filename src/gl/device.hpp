#pragma once

#include <optional>

#include "gl/surface_painter.hpp"

namespace flinch::gl {

/// What one call asks for.
struct Request {
    const GlTexture* source = nullptr;  // Null for the target's own pixels.
    const GlTexture* target = nullptr;  // Null for the viewport of the bound framebuffer.
    Origin viewport_origin = Origin::bottom_left;
    const Plane* plane = nullptr;
    bool wants_field = false;
};

/// All that lives and dies with one context.
class Device {
public:
    Device(const Api& api, GlPath path);

    [[nodiscard]] const Context& context() const { return context_; }

    /// Each is a guest: it finds out about the host's textures and state, and leaves them as they were.
    Status draw(const Field& field, const Viewport& area, const Request& request);
    Status draw(Surface::Impl& surface, const Camera& camera, Layering layering);

    /// From RGBA8 to the corner of an RGBA8 framebuffer, in a context that has its default state. It asks GL
    /// nothing, since a browser's answers come from another process.
    Status draw_at_home(const Field& field, const GlTexture& source);

private:
    /// Leaves it bound for drawing.
    Result<Target> prepare_target(const Viewport& area, const Request& request,
                                  std::optional<Framebuffer>& framebuffer) const;
    Result<Source> prepare_source(const Request& request, const Target& target);

    Context context_;
    Resources shared_;
    Painter painter_;

    // Made on first use. A shared_ptr keeps even their destructors out of a program that has no use for them.
    std::shared_ptr<SurfacePainter> surfaces_;
    std::shared_ptr<Snapshot> snapshot_;
};

}  // namespace flinch::gl
