#include "gl/api.hpp"

#include <algorithm>
#include <string_view>

namespace flinch::gl {
namespace {

std::string_view text_of(const Api& gl, GLenum name) {
    const GLubyte* const text = gl.GetString != nullptr ? gl.GetString(name) : nullptr;
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

#ifdef __EMSCRIPTEN__

Status find_functions(Api& gl, const GlLoader&) {
    if (text_of(gl, GL_VERSION).starts_with("OpenGL ES 3")) return {};
    return gl_error("no WebGL 2 context is current");
}

#else

Status find_functions(Api& gl, const GlLoader& loader) {
    constexpr GLenum context_profile_mask = 0x9126;
    constexpr GLint compatibility_profile_bit = 2;
    if (!loader) return gl_error("no loader for OpenGL functions was given");
    const char* missing = nullptr;
    const auto find = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(loader(name));
        if (function == nullptr) missing = name;
    };
#define FLINCH_GL_FIND(name) find(gl.name, "gl" #name);
    FLINCH_GL_IN_ES_3_0(FLINCH_GL_FIND)
    FLINCH_GL_LATER(FLINCH_GL_FIND)
    FLINCH_GL_FIND(PolygonMode)
    missing = nullptr;
    FLINCH_GL_BASELINE(FLINCH_GL_FIND)
#undef FLINCH_GL_FIND

    // "OpenGL ES 3.0 ..." or "3.3 ...". Older contexts cannot give their version as numbers.
    const std::string_view version = text_of(gl, GL_VERSION);
    const std::size_t dot = version.find('.');
    if (dot == 0 || dot == std::string_view::npos || dot + 1 == version.size())
        return gl_error("no OpenGL context is current on this thread");
    gl.is_es = version.starts_with("OpenGL ES");
    gl.version = (version[dot - 1] - '0') * 10 + (version[dot + 1] - '0');
    if (!gl.has(30, 33))
        return gl_error("the context is \"{}\"; Flinch needs OpenGL ES 3.0 or OpenGL 3.3", {version});
    if (missing != nullptr) return gl_error("the loader did not find {}", {missing});
    gl.is_compatibility_profile =
        !gl.is_es && (gl.integer(context_profile_mask) & compatibility_profile_bit) != 0;
    return {};
}

#endif

}  // namespace

Result<Api> Api::load(const GlLoader& loader) {
    Api gl;
    if (auto status = find_functions(gl, loader); !status) return status.error();
    const std::string_view renderer = text_of(gl, GL_RENDERER);
    for (const std::string_view name : {"llvmpipe", "softpipe", "SwiftShader"}) {
        gl.is_software = gl.is_software || std::search(renderer.begin(), renderer.end(), name.begin(),
                                                       name.end()) != renderer.end();
    }
    // A GPU may read larger textures than it can draw to.
    gl.most_texture_side = std::min(gl.integer(GL_MAX_TEXTURE_SIZE), gl.integer(GL_MAX_RENDERBUFFER_SIZE));
    gl.row_shift = gl.most_texture_side >= 4096 ? 12 : 10;
    return gl;
}

}  // namespace flinch::gl
