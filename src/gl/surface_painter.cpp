#include "gl/surface_painter.hpp"

#include <algorithm>
#include <limits>

namespace flinch::gl {
namespace {

/// A blended surface is solid from this alpha, and then hides what is behind it as an opaque one does.
constexpr float solid_alpha = 254.5F / 255;
constexpr float least_visible_alpha = 0.5F / 255;
constexpr float unbounded = std::numeric_limits<float>::max();

/// The side of a triangle that is its back, as `culled_side` in surface.frag.glsl. A mirror in the camera
/// swaps the sides, and so does the host's glFrontFace.
int back_side(const Api& gl, const Camera& camera) {
    const auto view_axis = [&](std::size_t i) {
        return glm::dvec3(camera.view[4 * i], camera.view[4 * i + 1], camera.view[4 * i + 2]);
    };
    const auto& projection = camera.projection;
    const double handedness = glm::dot(glm::cross(view_axis(0), view_axis(1)), view_axis(2)) *
                              (projection[0] * projection[5] - projection[1] * projection[4]);
    return (handedness < 0) == (gl.integer(GL_FRONT_FACE) == GL_CW) ? -1 : 1;
}

float least_solid_alpha(const SurfaceBuffers::Part& part) {
    const Material& material = part.mesh->material;
    if (material.alpha_mode == AlphaMode::mask) return static_cast<float>(material.alpha_cutoff);
    return part.is_translucent ? solid_alpha : -unbounded;
}

void set_material(const Program& program, const Material& material, int back) {
    const Float4 color =
        floats(material.color.red, material.color.green, material.color.blue, material.alpha);
    program.set("base_color", {&color, 1});
    program.set("has_texture", material.texture ? 1 : 0);
    program.set("is_unlit", material.is_unlit ? 1 : 0);
    program.set("culled_side", material.is_double_sided ? 0 : back);
}

}  // namespace

SurfacePainter::~SurfacePainter() {
    if (shared_.context.is_current()) shared_.context.gl.DeleteRenderbuffers(2, samples_.data());
}

Status SurfacePainter::paint(const Surface::Impl& surface, const Camera& camera, Layering layering,
                             const Target& target, const StateGuard& guard) {
    const Api& gl = shared_.context.gl;
    const MeshGuard mesh_guard(gl);
    const LayersGuard layers_guard(gl);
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
    draw_parts(**buffers, *program, back_side(gl, camera), guard);
    guard.set_enabled(GL_DEPTH_TEST, false);
    return {};
}

void SurfacePainter::draw_parts(const SurfaceBuffers& buffers, const Program& program, int back,
                                const StateGuard& guard) {
    layers_.select_all(program);
    program.set("is_blended", 0);
    bool has_translucency = false;
    for (const SurfaceBuffers::Part& part : buffers.parts()) {
        set_material(program, part.mesh->material, back);
        program.set("alpha_range", least_solid_alpha(part), unbounded);
        buffers.draw(part);
        has_translucency = has_translucency || part.is_translucent;
    }
    if (!has_translucency) return;

    program.set("is_blended", 1);
    program.set("alpha_range", least_visible_alpha, solid_alpha);
    layers_.blend(program, guard, [&] {
        for (const SurfaceBuffers::Part& part : buffers.parts()) {
            if (!part.is_translucent) continue;
            set_material(program, part.mesh->material, back);
            buffers.draw(part);
        }
    });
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
