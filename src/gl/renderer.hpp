#pragma once

#include "gl/device.hpp"

namespace flinch::gl {

/// Checks each call, and keeps a Device for whichever context is current. Scenes are summed, as by
/// `evaluate`.
class Renderer {
public:
    Renderer(GlLoader loader, GlPath path) : loader_(std::move(loader)), path_(path) {}

    Status render(std::span<const Scene> scenes, const View& view, const Request& request);
    Status render(const Scene& scene, Surface& surface, const Camera& camera, Layering layering);

    /// As Device::draw_at_home.
    Status render_at_home(std::span<const Scene> scenes, const GlTexture& source);

    /// Frees its GL objects now, if their context is current.
    void disconnect() { device_.reset(); }

private:
    [[nodiscard]] Status check_fits(Size size) const;

    /// Makes sure that the device belongs to the current context.
    Status connect();

    GlLoader loader_;
    GlPath path_;
    Field field_;
    std::unique_ptr<Device> device_;
};

}  // namespace flinch::gl
