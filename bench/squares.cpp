#include <array>
#include <memory>

#include <fmt/core.h>

#include "bench/peers.hpp"
#include "field/field.hpp"
#include "headless/gl_objects.hpp"

namespace flinch::bench {
namespace {

// `square` is a centre and half a side, and `ring` a radius, half a width and an amplitude, in pixels.
constexpr const char* vertex_source = R"(
#if IS_INSTANCED
layout(location = 0) in vec3 own_square;
layout(location = 1) in vec3 own_ring;
flat out vec3 square, ring;
#else
uniform vec3 square;
#endif
out vec2 position;
void main() {
#if IS_INSTANCED
    square = own_square;
    ring = own_ring;
#endif
    position = square.xy + (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * square.z;
    gl_Position = vec4(position / frame * 2.0 - 1.0, 0.0, 1.0);
})";

constexpr const char* copy_source = R"(
uniform sampler2D picture;
in vec2 position;
out vec4 color;
void main() { color = texture(picture, position / frame); })";

constexpr const char* ring_source = R"(
#if IS_INSTANCED
flat in vec3 square, ring;
#else
uniform vec3 square, ring;
#endif
uniform sampler2D picture;
in vec2 position;
out vec4 color;
void main() {
    vec2 outward = position - square.xy;
    float d = length(outward);
    float u = (d - ring.x) / ring.y;
    if (abs(u) >= 1.0) discard;
    float window = 1.0 - u * u;
    color = texture(picture, (position + outward / d * (ring.z * u * window * window / 0.286217)) / frame);
})";

GLuint link(const char* fragment_source, bool is_instanced) {
    const std::string start =
        fmt::format("#version 300 es\n#define IS_INSTANCED {:d}\nprecision highp float;\nuniform vec2 frame;",
                    is_instanced);
    return headless::link_program((start + vertex_source).c_str(), (start + fragment_source).c_str());
}

class Squares {
public:
    Squares(const Scene& scene, ConstImageView source)
        : source_(source.size, texture_format_for(source.format)),
          target_(source.size, texture_format_for(source.format)) {
        source_.upload(source);
        Field field;
        evaluate(scene, source.size, {}, field);
        for (const Ring& ring : field.rings) {
            const auto radius = static_cast<float>(ring.radius);
            const auto half_width = static_cast<float>(ring.half_width);
            waves_.push_back(
                {{static_cast<float>(ring.center.x), static_cast<float>(ring.center.y), radius + half_width},
                 {radius, half_width, ring.amplitude}});
        }

        glGenBuffers(1, &buffer_);
        glGenVertexArrays(1, &vertex_array_);
        glBindBuffer(GL_ARRAY_BUFFER, buffer_);
        glBindVertexArray(vertex_array_);
        for (const GLuint location : {0, 1}) {
            glEnableVertexAttribArray(location);
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            const auto* const offset = reinterpret_cast<void*>(location * sizeof(Wave::square));
            glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, sizeof(Wave), offset);
            glVertexAttribDivisor(location, 1);
        }
        glBindVertexArray(0);
    }

    void draw_one_by_one() const {
        draw_frame();
        use(ring_program_);
        const GLint square = glGetUniformLocation(ring_program_, "square");
        const GLint ring = glGetUniformLocation(ring_program_, "ring");
        for (const Wave& wave : waves_) {
            glUniform3fv(square, 1, wave.square.data());
            glUniform3fv(ring, 1, wave.ring.data());
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        glFinish();
    }

    void draw_instanced() const {
        draw_frame();
        use(instanced_program_);
        glBindBuffer(GL_ARRAY_BUFFER, buffer_);
        glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(waves_.size() * sizeof(Wave)), waves_.data(),
                     GL_STREAM_DRAW);
        glBindVertexArray(vertex_array_);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(waves_.size()));
        glBindVertexArray(0);
        glFinish();
    }

private:
    struct Wave {
        std::array<float, 3> square;
        std::array<float, 3> ring;
    };

    void use(GLuint program) const {
        glUseProgram(program);
        glUniform2f(glGetUniformLocation(program, "frame"), width_, height_);
    }

    void draw_frame() const {
        target_.bind();
        glBindTexture(GL_TEXTURE_2D, source_.texture().id);
        use(copy_program_);
        glUniform3f(glGetUniformLocation(copy_program_, "square"), width_ / 2, height_ / 2,
                    std::max(width_, height_) / 2);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }

    headless::RenderTexture source_;
    headless::RenderTexture target_;
    float width_ = static_cast<float>(source_.size().width);
    float height_ = static_cast<float>(source_.size().height);
    GLuint copy_program_ = link(copy_source, false);
    GLuint ring_program_ = link(ring_source, false);
    GLuint instanced_program_ = link(ring_source, true);
    GLuint buffer_ = 0;
    GLuint vertex_array_ = 0;
    std::vector<Wave> waves_;
};

}  // namespace

unsigned texture_format_for(PixelFormat format) {
    const bool is_float = format.sample == Sample::f32;
    if (format.sample == Sample::u16) return 0;
    if (format.channels == Channels::gray) return is_float ? GL_R32F : GL_R8;
    if (format.channels == Channels::rgba) return is_float ? GL_RGBA32F : GL_RGBA8;
    return 0;
}

std::vector<Draw> squares(const Scene& scene, ConstImageView source) {
    const auto peer = std::make_shared<Squares>(scene, source);
    std::vector<Draw> ways{[peer](double) { peer->draw_one_by_one(); }};
    if (scene.effects().size() > 1) ways.emplace_back([peer](double) { peer->draw_instanced(); });
    return ways;
}

}  // namespace flinch::bench
