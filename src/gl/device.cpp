#include "gl/device.hpp"

namespace flinch::gl {

Device::Device(const Api& api, GlPath path) : context_(api), shared_(context_), painter_(shared_, path) {}

Status Device::draw(const Field& field, const Viewport& area, const Request& request) {
    const Api& gl = context_.gl;
    const StateGuard guard(gl);
    std::optional<Framebuffer> own_framebuffer;
    auto target = prepare_target(area, request, own_framebuffer);
    if (!target) return target.error().within(request.target != nullptr ? "target" : "the bound framebuffer");

    const DrawBuffersGuard first_only(gl);
    const Grid grid = request.plane != nullptr ? Grid::of(*request.plane) : Grid{};
    if (request.wants_field) return painter_.paint(field, grid, nullptr, *target);

    auto source = prepare_source(request, *target);
    if (!source) return source.error().within("source");
    if (source->format.is_float) guard.allow_srgb_encoding();
    return painter_.paint(field, grid, &*source, *target);
}

Status Device::draw(Surface::Impl& surface, const Camera& camera, Layering layering) {
    const StateGuard guard(context_.gl);
    auto format = format_of_framebuffer(context_.gl);
    if (!format) return format.error().within("the bound framebuffer");
    if (!surfaces_) surfaces_ = std::make_shared<SurfacePainter>(shared_, painter_);
    return surfaces_->paint(surface, camera, layering,
                            {current_viewport(context_.gl), Origin::bottom_left, *format}, guard);
}

Status Device::draw_at_home(const Field& field, const GlTexture& source) {
    constexpr ColorFormat bytes{{8, 8, 8, 8}};
    const Source known{source, bytes};
    return painter_.paint(field, {}, &known, {{0, 0, source.size}, Origin::bottom_left, bytes});
}

Result<Target> Device::prepare_target(const Viewport& area, const Request& request,
                                      std::optional<Framebuffer>& framebuffer) const {
    const Api& gl = context_.gl;
    const GlTexture* const texture = request.target;
    GLint is_immutable = GL_FALSE;
    if (texture != nullptr) {
        if (auto checked = format_of(context_, *texture); !checked) return checked.error();
        if (gl.has_compute()) gl.GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_IMMUTABLE_FORMAT, &is_immutable);
        framebuffer.emplace(gl, GL_DRAW_FRAMEBUFFER, texture->id);
    }
    auto format = format_of_framebuffer(gl);
    if (!format) return format.error();
    if (request.wants_field &&
        !(format->is_float ? format->bits[1] > 11 : format->image_qualifier() != nullptr)) {
        return error(ErrorCode::bad_image,
                     "a field needs RGBA8, or at least two channels of 16-bit or 32-bit floats");
    }
    // An image must be complete by its own filters. Immutable textures are, but for ES's 32-bit floats.
    const bool is_image = is_immutable != GL_FALSE && format->image_qualifier() != nullptr &&
                          !(gl.is_es && format->bits[0] == 32);
    return Target{area, texture != nullptr ? texture->origin : request.viewport_origin, *format,
                  is_image ? texture->id : 0};
}

Result<Source> Device::prepare_source(const Request& request, const Target& target) {
    Source source{{0, target.area.size, target.origin},
                  target.format,
                  request.plane != nullptr ? request.plane->blank : 0};
    if (request.source != nullptr) {
        auto format = format_of(context_, *request.source);
        if (!format) return format.error();
        if (request.source->size != target.area.size) {
            return error(ErrorCode::bad_image, "it is {} but the {} is {}",
                         {request.source->size, (request.target != nullptr ? "target" : "viewport"),
                          target.area.size});
        }
        source.texture = *request.source;
        source.format = *format;
    }
    if (source.texture.id == 0 || source.texture.id == texture_of_framebuffer(context_.gl)) {
        if (!snapshot_) snapshot_ = std::make_shared<Snapshot>(context_);
        source.texture.id = snapshot_->take(target.area, target.format);
    }
    return source;
}

}  // namespace flinch::gl
