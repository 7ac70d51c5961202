#include "gl/surface_layers.hpp"

namespace flinch::gl {
namespace {

constexpr Unit nearer_unit = lists_unit;  // A surface has no tile lists.
constexpr Unit farther_unit = unit_count;

GLuint bound_to_farther_unit(const Api& gl, GLenum binding) {
    gl.ActiveTexture(GL_TEXTURE0 + farther_unit);
    return gl.integer(binding);
}

}  // namespace

void DepthLayers::blend(const Program& program, const StateGuard& guard, const std::function<void()>& draw) {
    const Api& gl = context_.gl;
    const Viewport area = current_viewport(gl);
    const GLuint draw_framebuffer = gl.integer(GL_DRAW_FRAMEBUFFER_BINDING);
    const GLuint read_framebuffer = gl.integer(GL_READ_FRAMEBUFFER_BINDING);
    const GLenum depth_test = gl.integer(GL_DEPTH_FUNC);
    const bool is_reversed = depth_test == GL_GREATER || depth_test == GL_GEQUAL;
    program.set("depth_sign", is_reversed ? -1.0F : 1.0F);

    gl.DepthFunc(is_reversed ? GL_GREATER : GL_LESS);
    peel(program, area.size, is_reversed ? 0 : 1, draw);
    gl.DepthFunc(depth_test);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_framebuffer);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer);
    gl.Viewport(area.x, area.y, area.size.width, area.size.height);
    program.set("viewport_corner", area.x, area.y);

    gl.DepthMask(GL_FALSE);
    guard.set_enabled(GL_BLEND, true);
    for (std::size_t layer = count; layer-- > 0;) {
        select(program, layer > 0 ? depths_[layer - 1].id() : 0,
               layer < depths_.size() ? depths_[layer].id() : 0);
        draw();
    }
    guard.set_enabled(GL_BLEND, false);
    gl.DepthMask(GL_TRUE);
}

void DepthLayers::peel(const Program& program, Size size, float farthest, const std::function<void()>& draw) {
    const Api& gl = context_.gl;
    while (depths_.size() < count - 1) depths_.emplace_back(context_, nearer_unit);
    const Framebuffer framebuffer(gl, GL_FRAMEBUFFER, 0);
    const GLenum no_color = GL_NONE;  // OpenGL 3.3 must be told, or the framebuffer is incomplete.
    gl.DrawBuffers(1, &no_color);
    gl.ReadBuffer(no_color);
    gl.Viewport(0, 0, size.width, size.height);
    program.set("viewport_corner", 0, 0);
    GLuint nearer = 0;
    for (Texture& depth : depths_) {
        depth.ensure(size, {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT});
        select(program, nearer, 0);
        gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth.id(), 0);
        gl.ClearBufferfv(GL_DEPTH, 0, &farthest);
        draw();
        nearer = depth.id();
    }
}

void DepthLayers::select(const Program& program, GLuint nearer, GLuint farther) const {
    context_.bind(nearer_unit, nearer);
    context_.bind(farther_unit, farther);
    program.set("nearer_depths", nearer_unit);
    program.set("farther_depths", farther_unit);
    program.set("has_depths", nearer != 0 ? 1 : 0, farther != 0 ? 1 : 0);
}

LayersGuard::LayersGuard(const Api& gl)
    : gl_(gl),
      texture_(bound_to_farther_unit(gl, GL_TEXTURE_BINDING_2D)),
      sampler_(bound_to_farther_unit(gl, GL_SAMPLER_BINDING)) {}

LayersGuard::~LayersGuard() {
    gl_.ActiveTexture(GL_TEXTURE0 + farther_unit);
    gl_.BindTexture(GL_TEXTURE_2D, texture_);
    gl_.BindSampler(farther_unit, sampler_);
}

}  // namespace flinch::gl
