#include "gl/state_guard.hpp"

#include <algorithm>

namespace flinch::gl {
namespace {

// Desktop GL's own names.
constexpr GLenum framebuffer_srgb = 0x8DB9;
constexpr GLenum polygon_mode = 0x0B40;
constexpr GLint fill = 0x1B02;
constexpr GLenum clip_distance = 0x3000;

constexpr GLenum unpack_swap_bytes = 0x0CF0;

// WebGL's.
constexpr GLenum unpack_flip_y = 0x9240;
constexpr GLenum unpack_premultiply_alpha = 0x9241;

constexpr int never = 99;

/// Something that glEnable turns on and that would change Flinch's pixels, and the first versions with it.
struct Capability {
    GLenum name;
    int es_version = 0;
    int desktop_version = 0;
    bool is_legacy = false;

    [[nodiscard]] bool exists_in(const Api& gl) const {
        return gl.has(es_version, desktop_version) && (!is_legacy || gl.is_compatibility_profile);
    }
};

constexpr auto capabilities = std::to_array<Capability>({
    {framebuffer_srgb, never},
    {GL_BLEND},
    {GL_CULL_FACE},
    {GL_DEPTH_TEST},
    {GL_DITHER},
    {GL_RASTERIZER_DISCARD},
    {GL_SAMPLE_ALPHA_TO_COVERAGE},
    {GL_SAMPLE_COVERAGE},
    {GL_SAMPLE_MASK, 31},
    {GL_SCISSOR_TEST},
    {GL_STENCIL_TEST},
    {0x0BF2, never},           // GL_COLOR_LOGIC_OP
    {0x8F9D, never},           // GL_PRIMITIVE_RESTART
    {0x0B41, never},           // GL_POLYGON_SMOOTH
    {0x809F, never},           // GL_SAMPLE_ALPHA_TO_ONE
    {0x0BC0, never, 0, true},  // GL_ALPHA_TEST
    {0x0B42, never, 0, true},  // GL_POLYGON_STIPPLE
    {clip_distance, never},
    {clip_distance + 1, never},
    {clip_distance + 2, never},
    {clip_distance + 3, never},
    {clip_distance + 4, never},
    {clip_distance + 5, never},
    {clip_distance + 6, never},
    {clip_distance + 7, never},
});

struct Unpacking {
    GLenum name;
    GLint plain = 0;

    [[nodiscard]] bool exists_in(const Api& gl) const {
        return name == unpack_swap_bytes ? !gl.is_es : name < unpack_flip_y || Api::is_webgl;
    }
};

constexpr auto unpackings = std::to_array<Unpacking>({{GL_UNPACK_ALIGNMENT, 4},
                                                      {GL_UNPACK_ROW_LENGTH},
                                                      {GL_UNPACK_SKIP_ROWS},
                                                      {GL_UNPACK_SKIP_PIXELS},
                                                      {unpack_swap_bytes},
                                                      {unpack_flip_y},
                                                      {unpack_premultiply_alpha}});

/// Where each draw buffer has its own blending and mask, the plain calls would overwrite them all.
bool has_indexed_state(const Api& gl) { return gl.has(32, 30); }

/// Of the first draw buffer alone, where each has its own.
void set_blending(const Api& gl, std::array<GLint, 2> sums, std::array<GLint, 4> factors) {
    if (gl.has(32, 40)) {
        gl.BlendEquationSeparatei(0, sums[0], sums[1]);
        gl.BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    } else {
        gl.BlendEquationSeparate(sums[0], sums[1]);
        gl.BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    }
}

}  // namespace

Viewport current_viewport(const Api& gl) {
    std::array<GLint, 4> box{};
    gl.GetIntegerv(GL_VIEWPORT, box.data());
    return {box[0], box[1], {box[2], box[3]}};
}

StateGuard::StateGuard(const Api& gl)
    : gl_(gl),
      viewport_(current_viewport(gl)),
      program_(gl.integer(GL_CURRENT_PROGRAM)),
      vertex_array_(gl.integer(GL_VERTEX_ARRAY_BINDING)),
      draw_framebuffer_(gl.integer(GL_DRAW_FRAMEBUFFER_BINDING)),
      read_framebuffer_(gl.integer(GL_READ_FRAMEBUFFER_BINDING)),
      unpack_buffer_(gl.integer(GL_PIXEL_UNPACK_BUFFER_BINDING)),
      active_unit_(gl.integer(GL_ACTIVE_TEXTURE)) {
    if (gl.has(30, 40) && gl.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
        gl.integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0) {
        gl.PauseTransformFeedback();
        paused_feedback_ = true;
    }
    for (std::size_t i = 0; i < capabilities.size(); ++i) {
        was_enabled_[i] = capabilities[i].exists_in(gl) && gl.IsEnabled(capabilities[i].name) == GL_TRUE;
        if (was_enabled_[i]) set_enabled(capabilities[i].name, false);
    }
    for (std::size_t i = 0; i < unpackings.size(); ++i) {
        if (!unpackings[i].exists_in(gl)) continue;
        unpacking_[i] = gl.integer(unpackings[i].name);
        gl.PixelStorei(unpackings[i].name, unpackings[i].plain);
    }
    gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (GLuint unit = 0; unit < unit_count; ++unit) {
        gl.ActiveTexture(GL_TEXTURE0 + unit);
        textures_[unit] = gl.integer(GL_TEXTURE_BINDING_2D);
        samplers_[unit] = gl.integer(GL_SAMPLER_BINDING);
    }
    gl.GetBooleanv(GL_COLOR_WRITEMASK, color_mask_.data());
    set_color_mask({GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE});
    if (!gl.is_es) {
        gl.GetIntegerv(polygon_mode, polygon_modes_.data());
        gl.PolygonMode(GL_FRONT_AND_BACK, fill);
    }
}

StateGuard::~StateGuard() {
    if (!gl_.is_es) gl_.PolygonMode(GL_FRONT_AND_BACK, polygon_modes_[0]);
    if (gl_.is_compatibility_profile) gl_.PolygonMode(GL_BACK, polygon_modes_[1]);
    set_color_mask(color_mask_);
    for (GLuint unit = 0; unit < unit_count; ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        gl_.BindTexture(GL_TEXTURE_2D, textures_[unit]);
        gl_.BindSampler(unit, samplers_[unit]);
    }
    gl_.ActiveTexture(active_unit_);
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);
    for (std::size_t i = 0; i < unpackings.size(); ++i) {
        if (unpackings[i].exists_in(gl_)) gl_.PixelStorei(unpackings[i].name, unpacking_[i]);
    }
    for (std::size_t i = 0; i < capabilities.size(); ++i) {
        if (was_enabled_[i]) set_enabled(capabilities[i].name, true);
    }
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_framebuffer_);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_);
    gl_.Viewport(viewport_.x, viewport_.y, viewport_.size.width, viewport_.size.height);
    gl_.BindVertexArray(vertex_array_);
    // One that the host had deleted while in use is gone now.
    gl_.UseProgram(gl_.IsProgram(program_) == GL_TRUE ? program_ : 0);
    if (paused_feedback_) gl_.ResumeTransformFeedback();
}

void StateGuard::allow_srgb_encoding() const {
    static_assert(capabilities[0].name == framebuffer_srgb);
    if (was_enabled_[0]) gl_.Enable(framebuffer_srgb);
}

void StateGuard::set_enabled(GLenum capability, bool is_enabled) const {
    if (capability == GL_BLEND && has_indexed_state(gl_))
        return (is_enabled ? gl_.Enablei : gl_.Disablei)(capability, 0);
    (is_enabled ? gl_.Enable : gl_.Disable)(capability);
}

void StateGuard::set_color_mask(const std::array<GLboolean, 4>& mask) const {
    if (has_indexed_state(gl_)) return gl_.ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    gl_.ColorMask(mask[0], mask[1], mask[2], mask[3]);
}

ComputeGuard::ComputeGuard(const Api& gl)
    : gl_(gl), generic_storage_(gl.integer(GL_SHADER_STORAGE_BUFFER_BINDING)) {
    GLint* image = image_.data();
    for (const GLenum name : {GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED,
                              GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT}) {
        gl.GetIntegeri_v(name, 0, image++);
    }
    GLint64* storage = storage_.data();
    for (const GLenum name :
         {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE}) {
        gl.GetInteger64i_v(name, 0, storage++);
    }
}

ComputeGuard::~ComputeGuard() {
    const auto [texture, level, is_layered, layer, access, format] = image_;
    // An empty unit may report a format that ES does not let anyone bind.
    const bool is_bindable = texture != 0 || !gl_.is_es || format != GL_R8;
    gl_.BindImageTexture(0, texture, level, is_layered != 0 ? GL_TRUE : GL_FALSE, layer, access,
                         is_bindable ? format : GL_R32UI);
    const auto [buffer, start, size] = storage_;
    if (size == 0) {
        gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLuint>(buffer));
    } else {
        gl_.BindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLuint>(buffer),
                            static_cast<GLintptr>(start), static_cast<GLsizeiptr>(size));
    }
    gl_.BindBuffer(GL_SHADER_STORAGE_BUFFER, generic_storage_);
}

MeshGuard::MeshGuard(const Api& gl) : gl_(gl) {
    GLint* value = saved_.data();
    for (const GLenum name : {GL_ARRAY_BUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_DEPTH_FUNC,
                              GL_DEPTH_WRITEMASK, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA,
                              GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA}) {
        *value++ = gl.integer(name);
    }
    gl.DepthMask(GL_TRUE);
    set_blending(gl, {GL_FUNC_ADD, GL_FUNC_ADD},
                 {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA});
}

MeshGuard::~MeshGuard() {
    const auto [buffer, renderbuffer, depth_test, writes_depth, color_sum, alpha_sum, color_from, color_to,
                alpha_from, alpha_to] = saved_;
    gl_.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl_.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl_.DepthFunc(depth_test);
    gl_.DepthMask(writes_depth != 0 ? GL_TRUE : GL_FALSE);
    set_blending(gl_, {color_sum, alpha_sum}, {color_from, color_to, alpha_from, alpha_to});
}

DrawBuffersGuard::DrawBuffersGuard(const Api& gl) : gl_(gl) {
    // ES gives a window one draw buffer, though WebGL reports it under every index.
    if (gl.is_es && gl.integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0) return;
    const int most = std::min<int>(gl.integer(GL_MAX_DRAW_BUFFERS), static_cast<int>(buffers_.size()));
    for (int i = 0; i < most; ++i) {
        buffers_[i] = gl.integer(GL_DRAW_BUFFER0 + i);
        if (buffers_[i] != GL_NONE) count_ = i + 1;
    }
    if (count_ > 1) gl.DrawBuffers(1, buffers_.data());
}

DrawBuffersGuard::~DrawBuffersGuard() {
    if (count_ > 1) gl_.DrawBuffers(count_, buffers_.data());
}

}  // namespace flinch::gl
