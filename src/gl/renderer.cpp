#include "gl/renderer.hpp"

#include <algorithm>

namespace flinch {
namespace gl {

Status Renderer::render(std::span<const Scene> scenes, const View& view, const Request& request) {
    if (auto status = check_view(view); !status) return status;
    if (auto status = request.plane != nullptr ? check_plane(*request.plane, {0, 1}) : Status{}; !status)
        return status;
    // The first call draws even an idle scene, so that a host can have the shaders built early.
    const bool can_skip = device_ && request.source == nullptr && request.target == nullptr;
    if (can_skip &&
        std::all_of(scenes.begin(), scenes.end(), [](const Scene& scene) { return scene.is_idle(); }))
        return {};
    if (auto status = connect(); !status) return status;

    const Api& gl = device_->context().gl;
    const Viewport area =
        request.target != nullptr ? Viewport{0, 0, request.target->size} : current_viewport(gl);
    if (request.target == nullptr && std::min(area.size.width, area.size.height) == 0)
        return {};  // A minimised window.
    if (auto status = check_fits(area.size); !status) return status;
    evaluate(scenes, request.plane != nullptr ? request.plane->frame : area.size, view, field_);
    if (can_skip && field_.empty()) return {};
    field_.group_by_mask();
    return device_->draw(field_, area, request);
}

Status Renderer::render(const Scene& scene, Surface& surface, const Camera& camera, Layering layering) {
    if (auto status = connect(); !status) return status;
    const Size size = current_viewport(device_->context().gl).size;
    if (std::min(size.width, size.height) == 0) return {};
    if (auto status = check_fits(size); !status) return status;
    surface.impl().evaluate(scene);
    return device_->draw(surface.impl(), camera, layering);
}

Status Renderer::render_at_home(std::span<const Scene> scenes, const GlTexture& source) {
    if (auto status = connect(); !status) return status;
    if (auto status = check_fits(source.size); !status) return status;
    evaluate(scenes, source.size, {}, field_);
    return device_->draw_at_home(field_, source);
}

Status Renderer::check_fits(Size size) const {
    const int most = device_->context().gl.most_texture_side;
    if (std::max(size.width, size.height) <= most) return {};
    return error(ErrorCode::over_limit, "the frame is {}, over this GPU's limit of {} pixels a side",
                 {size, most});
}

Status Renderer::connect() {
    if (device_ && device_->context().is_current()) return {};
    auto api = Api::load(loader_);
    if (!api) return api.error();
    if (path_ == GlPath::compute && !api->has_compute())
        return gl_error("the compute path needs OpenGL ES 3.1 or OpenGL 4.3");
    disconnect();  // Before the new one takes any of its numbers.
    device_ = std::make_unique<Device>(*api, path_);
    // A lost context ignores every call, so the new objects are not there either.
    if (!device_->context().is_current())
        return gl_error("the OpenGL context is lost; make a new one current, and draw again");
    return {};
}

}  // namespace gl

class GlRenderer::Impl : public gl::Renderer {
    using Renderer::Renderer;
};

GlRenderer::GlRenderer(GlLoader loader, GlPath path)
    : impl_(std::make_unique<Impl>(std::move(loader), path)) {}
GlRenderer::GlRenderer(GlRenderer&&) noexcept = default;
GlRenderer& GlRenderer::operator=(GlRenderer&&) noexcept = default;
GlRenderer::~GlRenderer() = default;

Status GlRenderer::render(const Scene& scene, const View& view, Origin origin) {
    return impl_->render({&scene, 1}, view, {.viewport_origin = origin});
}

Status GlRenderer::render_from(const Scene& scene, const GlTexture& source, const View& view, Origin origin) {
    return impl_->render({&scene, 1}, view, {.source = &source, .viewport_origin = origin});
}

Status GlRenderer::render_to(const Scene& scene, const GlTexture& source, const GlTexture& target,
                             const View& view) {
    return impl_->render({&scene, 1}, view, {.source = &source, .target = &target});
}

Status GlRenderer::render_plane(const Scene& scene, const GlTexture& source, const GlTexture& target,
                                const Plane& plane, const View& view) {
    return impl_->render({&scene, 1}, view, {.source = &source, .target = &target, .plane = &plane});
}

Status GlRenderer::render_surface(const Scene& scene, Surface& surface, const Camera& camera,
                                  Layering layering) {
    return impl_->render(scene, surface, camera, layering);
}

Status GlRenderer::render_field(const Scene& scene, const GlTexture& target, const View& view) {
    return impl_->render({&scene, 1}, view, {.target = &target, .wants_field = true});
}

}  // namespace flinch
