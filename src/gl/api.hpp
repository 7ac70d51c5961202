#pragma once

// Outside a browser, only for types and constants: no function is linked.
#include <GLES3/gl32.h>

#include <flinch/gl_renderer.hpp>

#include "base/checks.hpp"

namespace flinch::gl {

// clang-format off
#define FLINCH_GL_BASELINE(F) \
    F(ActiveTexture) F(AttachShader) F(BindBuffer) F(BindFramebuffer) F(BindRenderbuffer) F(BindSampler) \
    F(BindTexture) F(BindVertexArray) F(BlendEquationSeparate) F(BlendFuncSeparate) F(BlitFramebuffer) \
    F(BufferData) F(CheckFramebufferStatus) F(ClearBufferfv) F(ColorMask) F(CompileShader) \
    F(CreateProgram) F(CreateShader) F(DeleteBuffers) F(DeleteFramebuffers) F(DeleteProgram) \
    F(DeleteRenderbuffers) F(DeleteSamplers) F(DeleteShader) F(DeleteTextures) F(DeleteVertexArrays) \
    F(DepthFunc) F(DepthMask) F(Disable) F(DrawArrays) F(DrawBuffers) F(DrawElements) F(Enable) \
    F(EnableVertexAttribArray) F(FramebufferRenderbuffer) F(FramebufferTexture2D) F(GenBuffers) \
    F(GenFramebuffers) F(GenRenderbuffers) F(GenSamplers) F(GenTextures) F(GenVertexArrays) \
    F(GenerateMipmap) F(GetBooleanv) F(GetFramebufferAttachmentParameteriv) F(GetIntegerv) \
    F(GetProgramInfoLog) F(GetProgramiv) F(GetSamplerParameterfv) F(GetShaderInfoLog) F(GetString) \
    F(GetTexParameteriv) F(GetUniformLocation) F(IsEnabled) F(IsProgram) F(IsSampler) F(IsTexture) \
    F(LinkProgram) F(PixelStorei) F(ReadBuffer) F(RenderbufferStorageMultisample) F(SamplerParameterf) \
    F(SamplerParameteri) F(ShaderSource) F(TexImage2D) F(TexParameteri) F(TexSubImage2D) F(Uniform1f) \
    F(Uniform1i) F(Uniform2f) F(Uniform2i) F(Uniform3i) F(Uniform4fv) F(UniformMatrix4fv) F(UseProgram) \
    F(VertexAttribPointer) F(Viewport)

// The rest are called only where Api says that the version has them.
#define FLINCH_GL_IN_ES_3_0(F) F(PauseTransformFeedback) F(ResumeTransformFeedback) F(TexStorage2D)

#define FLINCH_GL_LATER(F) \
    F(BindBufferBase) F(BindBufferRange) F(BindImageTexture) F(BlendEquationSeparatei) \
    F(BlendFuncSeparatei) F(ColorMaski) F(Disablei) \
    F(DispatchCompute) F(Enablei) F(GetInteger64i_v) \
    F(GetIntegeri_v) F(GetTexLevelParameteriv) F(MemoryBarrier)
// clang-format on

#ifdef __EMSCRIPTEN__

/// A browser has WebGL 2 and nothing else. As constants, these leave all that serves other versions out of
/// the download.
struct Functions {
#define FLINCH_GL_LINKED(name) static constexpr auto name = &gl##name;
#define FLINCH_GL_ABSENT(name) static constexpr decltype(&gl##name) name = nullptr;
    FLINCH_GL_BASELINE(FLINCH_GL_LINKED)
    FLINCH_GL_IN_ES_3_0(FLINCH_GL_LINKED)
    FLINCH_GL_LATER(FLINCH_GL_ABSENT)
#undef FLINCH_GL_LINKED
#undef FLINCH_GL_ABSENT
    static constexpr void (*PolygonMode)(GLenum face, GLenum mode) = nullptr;

    static constexpr bool is_es = true;
    static constexpr bool is_webgl = true;
    static constexpr int version = 30;
    static constexpr bool is_compatibility_profile = false;
};

#else

struct Functions {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FLINCH_GL_MEMBER(name) decltype(&gl##name) name = nullptr;
    FLINCH_GL_BASELINE(FLINCH_GL_MEMBER)
    FLINCH_GL_IN_ES_3_0(FLINCH_GL_MEMBER)
    FLINCH_GL_LATER(FLINCH_GL_MEMBER)
#undef FLINCH_GL_MEMBER
    void(GL_APIENTRYP PolygonMode)(GLenum face, GLenum mode) = nullptr;

    bool is_es = false;
    static constexpr bool is_webgl = false;
    int version = 0;  // 33 for 3.3.
    bool is_compatibility_profile = false;
};

#endif

/// The functions and abilities of the current context.
struct Api : Functions {
    /// A software renderer runs both sides of every branch, so it gets shaders cut to the scene.
    bool is_software = false;

    int most_texture_side = 0;
    int row_shift = 0;  // Arrays are folded into textures 2^row_shift wide.

    [[nodiscard]] bool has(int es_version, int desktop_version) const {
        return version >= (is_es ? es_version : desktop_version);
    }
    [[nodiscard]] bool has_compute() const { return has(31, 43); }

    /// The most texels in a folded array.
    [[nodiscard]] std::size_t array_capacity() const {
        return static_cast<std::size_t>(most_texture_side) << row_shift;
    }

    [[nodiscard]] GLint integer(GLenum name) const {
        GLint value = 0;
        GetIntegerv(name, &value);
        return value;
    }

    /// Fails if no context is current, or it is too old.
    static Result<Api> load(const GlLoader& loader);
};

inline Error gl_error(const char* pattern, Words words = {}) {
    return error(ErrorCode::gl_failure, pattern, words);
}

}  // namespace flinch::gl
