#include "headless/gl_objects.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace flinch::headless {

namespace {

GLenum layout_of(PixelFormat format) { return format.channels == Channels::gray ? GL_RED : GL_RGBA; }
GLenum type_of(PixelFormat format) {
    return format.sample == Sample::f32   ? GL_FLOAT
           : format.sample == Sample::u16 ? GL_UNSIGNED_SHORT
                                          : GL_UNSIGNED_BYTE;
}
GLint row_length_of(const ConstImageView& image) {
    return static_cast<GLint>(image.stride / image.format.pixel_bytes());
}

}  // namespace

RenderTexture::RenderTexture(Size size, GLenum format, int levels) : size_(size) {
    GLint most_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most_side);
    if (std::max(size.width, size.height) > most_side) {
        throw std::runtime_error("the frame is over this GPU's limit of " + std::to_string(most_side) +
                                 " pixels a side");
    }
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, size.width, size.height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glGenFramebuffers(1, &framebuffer_);
    bind();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
}

RenderTexture::~RenderTexture() {
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteTextures(1, &texture_);
}

void RenderTexture::upload(const ConstImageView& image) const {
    glBindTexture(GL_TEXTURE_2D, texture_);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    // FFmpeg's rows may run upwards, and GL has no negative row length.
    const int rows = image.stride < 0 ? 1 : size_.height;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, std::max(row_length_of(image), 0));
    for (int y = 0; y < size_.height; y += rows) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, size_.width, rows, layout_of(image.format),
                        type_of(image.format), image.at(0, y));
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void RenderTexture::download(const ImageView& image) const {
    bind();
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ROW_LENGTH, row_length_of(image));
    glReadPixels(0, 0, size_.width, size_.height, layout_of(image.format), type_of(image.format),
                 image.pixels);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
}

void RenderTexture::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, size_.width, size_.height);
}

Status check_gpu_memory() {
    // A driver may hold several errors, and gives them in any order.
    GLenum error = glGetError();
    while (error != GL_NO_ERROR && error != GL_OUT_OF_MEMORY) error = glGetError();
    if (error == GL_NO_ERROR) return {};
    return Error{ErrorCode::gl_failure, "the GPU is out of memory; use --backend cpu"};
}

GLuint link_program(const char* vertex_source, const char* fragment_source) {
    const GLuint program = glCreateProgram();
    std::string logs;
    std::array<char, 1024> log{};
    for (const auto& [kind, source] :
         {std::pair{GL_VERTEX_SHADER, vertex_source}, {GL_FRAGMENT_SHADER, fragment_source}}) {
        const GLuint shader = glCreateShader(kind);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        logs += log.data();
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    GLint is_linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    if (is_linked == GL_FALSE) throw std::runtime_error(logs + log.data());
    return program;
}

}  // namespace flinch::headless
