#pragma once

#include <forward_list>
#include <string_view>
#include <utility>

#include "gl/objects.hpp"

namespace flinch::gl {

inline constexpr int most_maps = 4096;   // With masks and decals.
inline constexpr int uniform_maps = 32;  // That ES 3.0's uniforms hold. The rest are read from the table.

inline constexpr int most_weight_maps = 4;  // Distinct ones on a surface, each a vertex attribute.

/// The sources of a program. It has a compute shader, or the other two.
struct Pass {
    using Sources = std::span<const char* const>;
    Sources vertex{};
    Sources fragment{};
    Sources compute{};
};

namespace passes {
extern const Pass draw_fragments;
extern const Pass draw_compute;
extern const Pass bin_regions;
extern const Pass bin_tiles;
extern const Pass draw_surface;
}  // namespace passes

enum class Writes : std::uint8_t { picture, float_field, packed_field };

/// What a frame's primitives need of a shader. The defaults serve any frame.
struct Content {
    static constexpr int any_number = -1;

    bool has_rings = true;
    bool has_detail = true;  // A ring's third entry.
    bool has_extras = true;
    bool has_outlines = true;  // Ovals and arcs.
    bool has_shapes = true;    // Classic, sine and drawn profiles.
    bool has_crests = true;
    bool has_twists = true;
    bool has_tint = true;
    bool has_glow = true;
    bool has_windows = true;
    bool has_decals = true;  // Or else more maps than are uniforms.
    bool is_dense = false;
    int maps = any_number;
    int masks = any_number;

    /// Serves shock waves that are whole circles, and maps with no window or mask.
    static constexpr Content basic() {
        return {.has_extras = false,
                .has_outlines = false,
                .has_crests = false,
                .has_twists = false,
                .has_glow = false,
                .has_windows = false,
                .has_decals = false,
                .masks = 0};
    }

    bool operator==(const Content&) const = default;
};

/// Which shader to build. The members are the macros that the GLSL tests.
struct Variant {
    const Pass* pass = &passes::draw_fragments;
    Writes writes = Writes::picture;
    std::string_view image_format{};

    // By the host's textures.
    bool filters_by_hand = false;
    bool is_straight = false;
    bool is_float = false;
    bool has_white = true;  // At which a tint stops.
    bool is_gray = false;
    bool is_opaque = false;
    bool encodes_source = false;
    bool decodes_result = false;

    // By the scene's settings.
    bool is_smooth = false;
    bool is_lit = false;
    bool disperses = false;

    Content content{};

    bool operator==(const Variant&) const = default;
};

/// The program in use. A uniform that its variant lacks is ignored.
class Program {
public:
    Program(const Api& gl, GLuint id) : gl_(&gl), id_(id) {}

    void set(const char* name, int x) const { gl_->Uniform1i(find(name), x); }
    void set(const char* name, int x, int y) const { gl_->Uniform2i(find(name), x, y); }
    void set(const char* name, int x, int y, int z) const { gl_->Uniform3i(find(name), x, y, z); }
    void set(const char* name, float x) const { gl_->Uniform1f(find(name), x); }
    void set(const char* name, float x, float y) const { gl_->Uniform2f(find(name), x, y); }
    void set(const char* name, std::span<const std::array<float, 4>> vectors) const {
        if (!vectors.empty())
            gl_->Uniform4fv(find(name), static_cast<GLsizei>(vectors.size()), vectors[0].data());
    }

    void set_matrix(const char* name, const std::array<float, 16>& matrix) const {
        gl_->UniformMatrix4fv(find(name), 1, GL_FALSE, matrix.data());
    }

private:
    [[nodiscard]] GLint find(const char* name) const { return gl_->GetUniformLocation(id_, name); }

    const Api* gl_;
    GLuint id_;
};

/// Builds each variant when it is first needed.
class Programs {
public:
    explicit Programs(const Context& context) : context_(context) {}
    Programs(const Programs&) = delete;
    Programs& operator=(const Programs&) = delete;
    ~Programs();

    Result<Program> use(const Variant& variant);

private:
    const Context& context_;
    std::forward_list<std::pair<Variant, GLuint>> built_;
};

}  // namespace flinch::gl
