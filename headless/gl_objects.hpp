#pragma once

#include <epoxy/gl.h>

#include <flinch/gl_renderer.hpp>

// The few GL objects that a host needs around Flinch. They change the context's bindings freely.
namespace flinch::headless {

/// A texture, and a framebuffer that draws into it.
class RenderTexture {
public:
    explicit RenderTexture(Size size, GLenum format = GL_RGBA8, int levels = 1);
    RenderTexture(const RenderTexture&) = delete;
    RenderTexture& operator=(const RenderTexture&) = delete;
    ~RenderTexture();

    /// RGBA or grey, with whole pixels between rows. The image's top row is the texture's first. Only
    /// `upload` takes a negative stride.
    void upload(const ConstImageView& image) const;
    void download(const ImageView& image) const;

    /// Binds the framebuffer, with a viewport that covers it.
    void bind() const;

    [[nodiscard]] GlTexture texture(Alpha alpha = Alpha::premultiplied) const {
        return {texture_, size_, Origin::top_left, alpha};
    }
    [[nodiscard]] Size size() const { return size_; }

private:
    Size size_;
    GLuint texture_ = 0;
    GLuint framebuffer_ = 0;
};

/// An error if GL has run out of memory since the last call.
Status check_gpu_memory();

/// Throws std::runtime_error with the compiler's log.
GLuint link_program(const char* vertex_source, const char* fragment_source);

}  // namespace flinch::headless
