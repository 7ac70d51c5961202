#include <memory>

#include "bench/peers.hpp"
#include "field/field.hpp"
#include "headless/gl_objects.hpp"

namespace flinch::bench {
namespace {

// `square` is a centre and half a side, in pixels.
constexpr const char* vertex_source = R"(#version 300 es
uniform vec3 square;
uniform vec2 frame;
out vec2 position;
void main() {
    position = square.xy + (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * square.z;
    gl_Position = vec4(position / frame * 2.0 - 1.0, 0.0, 1.0);
})";

constexpr const char* copy_source = R"(#version 300 es
precision highp float;
uniform sampler2D picture;
uniform vec2 frame;
in vec2 position;
out vec4 color;
void main() { color = texture(picture, position / frame); })";

// `ring` is a radius, half a width and an amplitude.
constexpr const char* ring_source = R"(#version 300 es
precision highp float;
uniform sampler2D picture;
uniform vec2 frame;
uniform vec3 square;
uniform vec3 ring;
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

class Squares {
public:
    Squares(const Scene& scene, ConstImageView source)
        : source_(source.size, texture_format_for(source.format)),
          target_(source.size, texture_format_for(source.format)) {
        source_.upload(source);
        evaluate(scene, source.size, {}, field_);
    }

    void draw() const {
        target_.bind();
        glBindTexture(GL_TEXTURE_2D, source_.texture().id);
        const auto width = static_cast<float>(field_.frame.width);
        const auto height = static_cast<float>(field_.frame.height);
        const auto use = [&](GLuint program) {
            glUseProgram(program);
            glUniform2f(glGetUniformLocation(program, "frame"), width, height);
            return glGetUniformLocation(program, "square");
        };
        glUniform3f(use(copy_program_), width / 2, height / 2, std::max(width, height) / 2);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

        const GLint square_location = use(ring_program_);
        const GLint ring_location = glGetUniformLocation(ring_program_, "ring");
        for (const Ring& ring : field_.rings) {
            const auto radius = static_cast<float>(ring.radius);
            const auto half_width = static_cast<float>(ring.half_width);
            glUniform3f(square_location, static_cast<float>(ring.center.x), static_cast<float>(ring.center.y),
                        radius + half_width);
            glUniform3f(ring_location, radius, half_width, ring.amplitude);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        glFinish();
    }

private:
    headless::RenderTexture source_;
    headless::RenderTexture target_;
    GLuint copy_program_ = headless::link_program(vertex_source, copy_source);
    GLuint ring_program_ = headless::link_program(vertex_source, ring_source);
    Field field_;
};

}  // namespace

unsigned texture_format_for(PixelFormat format) {
    const bool is_float = format.sample == Sample::f32;
    if (format.sample == Sample::u16) return 0;
    if (format.channels == Channels::gray) return is_float ? GL_R32F : GL_R8;
    if (format.channels == Channels::rgba) return is_float ? GL_RGBA32F : GL_RGBA8;
    return 0;
}

Draw squares(const Scene& scene, ConstImageView source) {
    return [peer = std::make_shared<Squares>(scene, source)](double) { peer->draw(); };
}

}  // namespace flinch::bench
