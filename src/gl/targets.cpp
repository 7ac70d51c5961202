#include "gl/targets.hpp"

#include "base/checks.hpp"

namespace flinch::gl {
namespace {

// Desktop GL's own names.
constexpr GLenum front_left = 0x0400;
constexpr GLenum back_left = 0x0402;
constexpr GLenum rgba16 = 0x805B;

GLint parameter_of(const Api& gl, GLenum binding, GLenum attachment, GLenum name) {
    GLint value = 0;
    gl.GetFramebufferAttachmentParameteriv(binding, attachment, name, &value);
    return value;
}

ColorFormat format_of_attachment(const Api& gl, GLenum binding, GLenum attachment) {
    const auto parameter = [&](GLenum name) { return parameter_of(gl, binding, attachment, name); };
    const GLint type = parameter(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    return {.bits = {parameter(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE),
                     parameter(GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE),
                     parameter(GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE),
                     parameter(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE)},
            .is_float = type == GL_FLOAT,
            .is_srgb = parameter(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB,
            .is_integer = type == GL_INT || type == GL_UNSIGNED_INT,
            .is_signed = type == GL_SIGNED_NORMALIZED};
}

/// The first draw buffer, by the name that attachment queries and glReadBuffer both take.
GLenum first_draw_buffer(const Api& gl) {
    const GLenum buffer = gl.integer(GL_DRAW_BUFFER0);
    if (gl.is_es || buffer == GL_NONE || buffer >= GL_COLOR_ATTACHMENT0) return buffer;
    return buffer == GL_BACK                                   ? back_left
           : buffer == GL_FRONT || buffer == GL_FRONT_AND_BACK ? front_left
                                                               : buffer;
}

Error integer_format() {
    return error(ErrorCode::bad_image, "it has an integer format; expected a normalised or float one");
}

}  // namespace

TextureFormat ColorFormat::texture_format() const {
    struct Known {
        std::array<int, 4> bits;
        bool is_float;
        TextureFormat format;
    };
    // All that ES can draw to, since it resolves samples only into the very same format.
    constexpr auto known = std::to_array<Known>({
        {{8}, false, {GL_R8, GL_RED}},
        {{8, 8}, false, {GL_RG8, GL_RG}},
        {{8, 8, 8}, false, {GL_RGB8, GL_RGB}},
        {{5, 6, 5}, false, {GL_RGB565, GL_RGB}},
        {{4, 4, 4, 4}, false, {GL_RGBA4}},
        {{5, 5, 5, 1}, false, {GL_RGB5_A1}},
        {{10, 10, 10, 2}, false, {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV}},
        {{16}, true, {GL_R16F, GL_RED, GL_FLOAT}},
        {{16, 16}, true, {GL_RG16F, GL_RG, GL_FLOAT}},
        {{32}, true, {GL_R32F, GL_RED, GL_FLOAT}},
        {{32, 32}, true, {GL_RG32F, GL_RG, GL_FLOAT}},
        {{11, 11, 10}, true, {GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT}},
    });
    if (is_srgb) return {GL_SRGB8_ALPHA8};
    for (const Known& entry : known) {
        if (entry.bits == bits && entry.is_float == is_float) return entry.format;
    }
    if (is_float) return {bits[0] > 16 ? GLenum{GL_RGBA32F} : GL_RGBA16F, GL_RGBA, GL_FLOAT};
    return bits[0] > 8 ? TextureFormat{rgba16, GL_RGBA, GL_UNSIGNED_SHORT} : TextureFormat{};
}

const char* ColorFormat::image_qualifier() const {
    const auto is_all = [&](int each) { return bits == std::array{each, each, each, each}; };
    if (is_float) return is_all(16) ? "rgba16f" : is_all(32) ? "rgba32f" : nullptr;
    return is_all(8) && !is_srgb && !is_signed ? "rgba8" : nullptr;
}

Result<ColorFormat> format_of_framebuffer(const Api& gl) {
    const GLenum buffer = first_draw_buffer(gl);
    if (gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE || buffer == GL_NONE ||
        parameter_of(gl, GL_DRAW_FRAMEBUFFER, buffer, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE) {
        return gl_error(
            "it is incomplete, has no colour buffer, or has a format that this context cannot draw to");
    }
    const ColorFormat format = format_of_attachment(gl, GL_DRAW_FRAMEBUFFER, buffer);
    if (format.is_integer) return integer_format();
    return format;
}

Result<ColorFormat> format_of(const Context& context, const GlTexture& texture) {
    const Api& gl = context.gl;
    if (auto status = check_size(texture.size); !status) return status.error();
    const std::string name = "texture " + to_text(texture.id);
    if (gl.IsTexture(texture.id) == GL_FALSE)
        return error(ErrorCode::bad_image, "this context has no {}", {name});
    context.bind(source_unit, texture.id);
    if (static_cast<GLuint>(gl.integer(GL_TEXTURE_BINDING_2D)) != texture.id)
        return error(ErrorCode::bad_image, "{} is not a GL_TEXTURE_2D", {name});
    if (gl.has(31, 0)) {
        Size actual;
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &actual.width);
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &actual.height);
        if (actual != texture.size)
            return error(ErrorCode::bad_image, "{} is {}, not {}", {name, actual, texture.size});
    }
    // The only way that ES 3.0 has to learn a texture's format.
    const Framebuffer probe(gl, GL_READ_FRAMEBUFFER, texture.id);
    const ColorFormat format = format_of_attachment(gl, GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    if (format.is_integer) return integer_format();
    return format;
}

GLuint texture_of_framebuffer(const Api& gl) {
    const auto parameter = [&, buffer = first_draw_buffer(gl)](GLenum name) {
        return parameter_of(gl, GL_DRAW_FRAMEBUFFER, buffer, name);
    };
    return parameter(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_TEXTURE
               ? parameter(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)
               : 0;
}

GLuint Snapshot::take(const Viewport& area, const ColorFormat& format) {
    const GLuint host = gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING);
    const int right = area.x + area.size.width;
    const int top = area.y + area.size.height;
    // ES resolves samples only to the same place, so a viewport away from the corner takes two steps.
    const bool takes_two_steps = gl_.integer(GL_SAMPLE_BUFFERS) != 0 && (area.x != 0 || area.y != 0);
    const auto blit = [&](Texture& texture, int x, int y) {
        texture.ensure({x + area.size.width, y + area.size.height}, format.texture_format());
        const Framebuffer to(gl_, GL_DRAW_FRAMEBUFFER, texture.id());
        gl_.BlitFramebuffer(area.x, area.y, right, top, x, y, x + area.size.width, y + area.size.height,
                            GL_COLOR_BUFFER_BIT, GL_NEAREST);
    };

    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, host);
    const GLenum host_read_buffer = gl_.integer(GL_READ_BUFFER);
    gl_.ReadBuffer(first_draw_buffer(gl_));
    takes_two_steps ? blit(resolved_, area.x, area.y) : blit(copy_, 0, 0);
    gl_.ReadBuffer(host_read_buffer);
    if (takes_two_steps) {
        const Framebuffer from(gl_, GL_READ_FRAMEBUFFER, resolved_.id());
        blit(copy_, 0, 0);
    }
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, host);
    return copy_.id();
}

}  // namespace flinch::gl
