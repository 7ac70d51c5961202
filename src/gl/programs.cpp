#include "gl/programs.hpp"

#include <algorithm>
#include <cmath>

#include "field/look.hpp"

namespace flinch::gl {
namespace {

std::string preamble(const Api& gl, const Variant& variant) {
    const Content& content = variant.content;
    const auto whole = [](auto value) { return static_cast<int>(value); };
    const std::initializer_list<std::pair<const char*, int>> numbers{
        {"ROW_SHIFT", gl.row_shift},
        {"UNIFORM_MAPS", uniform_maps},
        {"WRITES", whole(variant.writes)},
        {"FILTERS_BY_HAND", variant.filters_by_hand},
        {"IS_STRAIGHT", variant.is_straight},
        {"ENCODES_SOURCE", variant.encodes_source},
        {"DECODES_RESULT", variant.decodes_result},
        {"IS_FLOAT", variant.is_float},
        {"HAS_WHITE", variant.has_white},
        {"IS_GRAY", variant.is_gray},
        {"IS_OPAQUE", variant.is_opaque},
        {"IS_SMOOTH", variant.is_smooth},
        {"IS_LIT", variant.is_lit},
        {"DISPERSES", variant.disperses},
        {"HAS_RINGS", content.has_rings},
        {"HAS_DETAIL", content.has_detail},
        {"HAS_EXTRAS", content.has_extras},
        {"HAS_OUTLINES", content.has_outlines},
        {"HAS_SHAPES", content.has_shapes},
        {"HAS_CRESTS", content.has_crests},
        {"HAS_TWISTS", content.has_twists},
        {"HAS_TINT", content.has_tint},
        {"HAS_GLOW", content.has_glow},
        {"HAS_WINDOWS", content.has_windows},
        {"HAS_DECALS", content.has_decals},
        {"IS_DENSE", content.is_dense},
        {"MAPS", content.maps},
        {"MASKS", content.masks}};
    // In millionths, since the C library would write a decimal comma in some locales.
    static constexpr auto reals =
        std::to_array<std::pair<const char*, double>>({{"DIFFUSE_LIGHT", diffuse_light},
                                                       {"SPECULAR_LIGHT", specular_light},
                                                       {"LUMA_RED", luma[0]},
                                                       {"LUMA_BLUE", luma[2]},
                                                       {"PROBE_SPACING", probe_spacing},
                                                       {"FIRST_PROBED", first_probed},
                                                       {"MOST_MAJOR", most_major},
                                                       {"MOST_MINOR", most_minor},
                                                       {"PROBE_GROWTH", probe_growth}});
    static_assert(trace_offset == 1e-20F);

    const bool is_compute = !variant.pass->compute.empty();
    std::string text = filled(
        "#version {}\nprecision highp float;\nprecision highp int;\n#define TRACE_OFFSET 1e-20\n#define "
        "IMAGE_FORMAT {}\n",
        {gl.is_es ? (is_compute ? "310 es" : "300 es") : (is_compute ? "430 core" : "330 core"),
         variant.image_format});
    for (const auto& [name, number] : numbers) text += filled("#define {} {}\n", {name, number});
    for (const auto& [name, real] : reals)
        text += filled("#define {} {}e-6\n", {name, std::round(real * 1e6)});
    return text;
}

Result<GLuint> build(const Api& gl, const Variant& variant) {
    const GLuint program = gl.CreateProgram();
    std::string logs;
    std::array<char, 1024> log{};
    const auto add = [&](GLenum kind, Pass::Sources parts) {
        if (parts.empty()) return;
        std::string text = preamble(gl, variant);
        for (const char* part : parts) text += part;
        const char* const source = text.c_str();
        const GLuint shader = gl.CreateShader(kind);
        gl.ShaderSource(shader, 1, &source, nullptr);
        gl.CompileShader(shader);
        gl.GetShaderInfoLog(shader, log.size(), nullptr, log.data());
        logs += log.data();
        gl.AttachShader(program, shader);
        gl.DeleteShader(shader);
    };
    add(GL_VERTEX_SHADER, variant.pass->vertex);
    add(GL_FRAGMENT_SHADER, variant.pass->fragment);
    add(GL_COMPUTE_SHADER, variant.pass->compute);
    gl.LinkProgram(program);
    GLint is_linked = GL_FALSE;
    gl.GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked == GL_FALSE) {
        gl.GetProgramInfoLog(program, log.size(), nullptr, log.data());
        gl.DeleteProgram(program);
        return gl_error("the driver could not build a shader: {}{}", {logs, log.data()});
    }

    gl.UseProgram(program);
    const Program uniforms(gl, program);
    uniforms.set("source", source_unit);
    uniforms.set("table", table_unit);
    uniforms.set("lists", lists_unit);
    uniforms.set("texels", texels_unit);
    return program;
}

}  // namespace

Programs::~Programs() {
    if (!context_.is_current()) return;
    for (const auto& entry : built_) context_.gl.DeleteProgram(entry.second);
}

Result<Program> Programs::use(const Variant& variant) {
    auto found =
        std::find_if(built_.begin(), built_.end(), [&](const auto& entry) { return entry.first == variant; });
    if (found == built_.end()) {
        auto program = build(context_.gl, variant);
        if (!program) return program.error();
        found = built_.emplace_after(built_.before_begin(), variant, *program);
    }
    context_.gl.UseProgram(found->second);
    return Program(context_.gl, found->second);
}

}  // namespace flinch::gl
