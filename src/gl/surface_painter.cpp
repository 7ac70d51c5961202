#include "gl/surface_painter.hpp"

#include <algorithm>

namespace flinch::gl {

SurfacePainter::~SurfacePainter() {
    if (shared_.context.is_current()) shared_.context.gl.DeleteRenderbuffers(2, samples_.data());
}

Status SurfacePainter::paint(const Surface::Impl& surface, const Camera& camera, Layering layering,
                             const Target& target, const StateGuard& guard) {
    const Api& gl = shared_.context.gl;
    const MeshGuard mesh_guard(gl);
    if (layering == Layering::in_the_scene) {
        const DrawBuffersGuard first_only(gl);
        return draw(surface, camera, target.format.is_float || (target.format.is_srgb && gl.is_es), guard);
    }

    const GLuint host = gl.integer(GL_DRAW_FRAMEBUFFER_BINDING);
    if (auto status = draw_aside(surface, camera, target.area.size, guard); !status) return status;
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, host);
    const DrawBuffersGuard first_only(gl);
    const Source source{{resolved_.id(), target.area.size}, {.bits = {8, 8, 8, 8}}};
    guard.set_enabled(GL_BLEND, true);
    Status status = pictures_.paint({}, {}, &source, target);
    guard.set_enabled(GL_BLEND, false);
    return status;
}

Status SurfacePainter::draw_aside(const Surface::Impl& surface, const Camera& camera, Size size,
                                  const StateGuard& guard) {
    constexpr GLsizei samples = 4;  // ES 3.0 and OpenGL 3.3 both promise these.
    const Api& gl = shared_.context.gl;
    if (samples_[0] == 0) gl.GenRenderbuffers(2, samples_.data());
    const Framebuffer multisampled(gl, GL_FRAMEBUFFER, 0);
    for (const std::size_t i : {0, 1}) {
        gl.BindRenderbuffer(GL_RENDERBUFFER, samples_[i]);
        if (size != resolved_.size())
            gl.RenderbufferStorageMultisample(
                GL_RENDERBUFFER, samples, i == 0 ? GL_RGBA8 : GL_DEPTH_COMPONENT24, size.width, size.height);
        gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, i == 0 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_ATTACHMENT,
                                   GL_RENDERBUFFER, samples_[i]);
    }
    resolved_.ensure(size, {});
    if (gl.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return gl_error("the driver could not make a multisampled framebuffer of this size");

    const float farthest = 1;
    gl.ClearBufferfv(GL_COLOR, 0, Float4{}.data());
    gl.ClearBufferfv(GL_DEPTH, 0, &farthest);
    gl.Viewport(0, 0, size.width, size.height);
    gl.DepthFunc(GL_LESS);
    if (auto status = draw(surface, camera, false, guard); !status) return status;

    const Framebuffer resolved(gl, GL_DRAW_FRAMEBUFFER, resolved_.id());
    gl.BlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT,
                       GL_NEAREST);
    return {};
}

Status SurfacePainter::draw(const Surface::Impl& surface, const Camera& camera, bool writes_light,
                            const StateGuard& guard) {
    const Api& gl = shared_.context.gl;
    const VertexArray vertex_array(gl);
    auto buffers = buffers_for(surface);
    if (!buffers) return buffers.error();
    (*buffers)->attach();
    if (auto status = upload_relief(surface, **buffers); !status) return status;

    auto program = shared_.programs.use({.pass = &passes::draw_surface, .decodes_result = writes_light});
    if (!program) return program.error();
    const Relief& relief = surface.relief;
    const Float4 measures =
        floats(surface.extent.box.middle().y, height_scale(surface.extent), profile_slope_step, 0);
    program->set_matrix("view", camera.view);
    program->set_matrix("projection", camera.projection);
    program->set("counts", static_cast<int>(relief.pulls.size()), static_cast<int>(relief.rings.size()),
                 static_cast<int>(relief.heights.size()));
    program->set("measures", {&measures, 1});

    guard.set_enabled(GL_DEPTH_TEST, true);
    std::size_t first = 0;
    for (std::size_t i = 0; i < surface.meshes.size(); ++i) {
        const Mesh& mesh = surface.meshes[i];
        const Color color = mesh.material.color;
        const Float4 material =
            floats(color.red, color.green, color.blue, (*buffers)->bind_texture(i, mesh.material.edges));
        program->set("material", {&material, 1});
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto* const start = reinterpret_cast<const void*>(first * sizeof(std::uint32_t));
        gl.DrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh.indices.size()), GL_UNSIGNED_INT, start);
        first += mesh.indices.size();
    }
    guard.set_enabled(GL_DEPTH_TEST, false);
    return {};
}

Result<SurfaceBuffers*> SurfacePainter::buffers_for(const Surface::Impl& surface) {
    surfaces_.remove_if([](const SurfaceBuffers& known) { return known.is_orphaned(); });
    for (SurfaceBuffers& known : surfaces_) {
        if (known.is_for(surface)) return &known;
    }
    const int most = shared_.context.gl.most_texture_side;
    for (const Mesh& mesh : surface.meshes) {
        const Size size = mesh.material.texture ? mesh.material.texture->size() : Size{};
        if (std::max(size.width, size.height) > most)
            return error(ErrorCode::over_limit, "a texture is over this GPU's limit of {} pixels a side",
                         {most});
    }
    return &surfaces_.emplace_back(shared_.context, surface);
}

Status SurfacePainter::upload_relief(const Surface::Impl& surface, SurfaceBuffers& buffers) {
    const Relief& relief = surface.relief;
    std::vector<const std::shared_ptr<const Texels>*> texels;
    for (const HeightLayer& layer : relief.heights) texels.insert(texels.end(), {layer.levels, layer.slopes});
    if (auto status = shared_.maps.hold(texels); !status) return status;

    FrameData& data = shared_.data;
    data.start_table(3 * relief.pulls.size() + 2 * relief.rings.size() + 3 * relief.heights.size() + 1);
    std::size_t next = 0;
    std::vector<const surface::Weights*> slots;
    for (std::size_t i = 0; i < relief.pulls.size(); ++i) {
        const Pull& pull = relief.pulls[i];
        const auto slot =
            static_cast<int>(std::find(slots.begin(), slots.end(), surface.weights[i]) - slots.begin());
        if (pull.levels != nullptr && slot == static_cast<int>(slots.size())) {
            if (slot == most_weight_maps)
                return error(ErrorCode::over_limit,
                             "more than OpenGL's limit of {} different springy maps are live",
                             {most_weight_maps});
            slots.push_back(surface.weights[i]);
            buffers.attach_weights(slot, *pull.levels, *surface.weights[i]);
        }
        const Vec3 along = pull.direction.kind == Direction::along ? pull.direction.vector : Vec3{0, 1, 0};
        data.table[next++] =
            floats(pull.center.x, pull.center.y, pull.center.z, 1 / (pull.radius * pull.radius));
        data.table[next++] = floats(along.x, along.y, along.z, pull.gain);
        data.table[next++] = floats(pull.direction.kind, pull.levels != nullptr ? slot : -1, 0, 0);
    }
    for (const auto& [ring, center_z] : relief.rings) {
        const float profile = data.profile_code(ring);
        data.table[next++] = floats(ring.center.x, ring.center.y, center_z, ring.radius);
        data.table[next++] = floats(1 / ring.half_width, ring.amplitude, profile, 0);
    }
    for (const HeightLayer& layer : relief.heights) {
        const Size size = (*layer.levels)->size;
        const auto levels = shared_.maps.place_of(*layer.levels);
        const auto slopes = shared_.maps.place_of(*layer.slopes);
        data.table[next++] = floats(size.width, size.height, layer.shift.x, layer.shift.y);
        data.table[next++] = floats(levels[0], levels[1], slopes[0], slopes[1]);
        data.table[next++] = floats(layer.gain, layer.neutral, layer.repeats, 0);
    }
    return shared_.upload_table();
}

}  // namespace flinch::gl
