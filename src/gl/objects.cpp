#include "gl/objects.hpp"

#include <algorithm>
#include <array>

namespace flinch::gl {

// The signature is kept in a parameter that has no effect without mipmaps. It comes from this
// object's address, so that two renderers do not take each other's objects for their own.
Context::Context(const Api& api)
    : gl(api),
      signature_(-2000 - static_cast<float>(reinterpret_cast<std::uintptr_t>(this) / 8 % 8'000'009)) {
    for (const auto& [sampler, filter] : {std::pair{&nearest_, GL_NEAREST}, {&linear_, GL_LINEAR}}) {
        gl.GenSamplers(1, sampler);
        gl.SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, filter);
        gl.SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, filter);
    }
    gl.SamplerParameterf(nearest_, GL_TEXTURE_MIN_LOD, signature_);
}

Context::~Context() {
    if (is_current()) gl.DeleteSamplers(2, std::array{nearest_, linear_}.data());
}

bool Context::is_current() const {
    if (gl.GetString(GL_VERSION) == nullptr || gl.IsSampler(nearest_) == GL_FALSE) return false;
    if (Api::is_webgl) return true;  // No two of its contexts share a number.
    float found = 0;
    gl.GetSamplerParameterfv(nearest_, GL_TEXTURE_MIN_LOD, &found);
    return found == signature_;
}

void Context::bind(Unit unit, GLuint texture) const {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.BindSampler(unit, nearest_);
}

void Context::bind_filtered(Unit unit, GLuint texture, Edge edge) const {
    bind(unit, texture);
    const GLint wrap = wrap_mode(edge);
    gl.SamplerParameteri(linear_, GL_TEXTURE_WRAP_S, wrap);
    gl.SamplerParameteri(linear_, GL_TEXTURE_WRAP_T, wrap);
    gl.BindSampler(unit, linear_);
}

Texture::~Texture() {
    if (context_.is_current()) context_.gl.DeleteTextures(1, &id_);
}

void Texture::ensure(Size size, TextureFormat format, int levels) {
    const Api& gl = context_.gl;
    if (size == size_ && format == format_) return context_.bind(unit_, id_);
    gl.DeleteTextures(1, &id_);
    gl.GenTextures(1, &id_);
    context_.bind(unit_, id_);
    // An image unit goes by the texture's own filters, and these make any format complete.
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (gl.has(30, 42)) {
        gl.TexStorage2D(GL_TEXTURE_2D, levels, format.internal, size.width, size.height);
    } else {
        gl.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format.internal), size.width, size.height, 0,
                      format.layout, format.type, nullptr);
    }
    size_ = size;
    format_ = format;
}

void ArrayTexture::reserve(std::size_t count) {
    int rows = texture_.size().height;
    if (rows == 0 || count > capacity())
        rows = std::min(static_cast<int>((count + count / 2) >> gl_.row_shift) + 1, gl_.most_texture_side);
    texture_.ensure({1 << gl_.row_shift, rows}, format_);
}

void ArrayTexture::write(std::size_t first, std::size_t count, std::size_t texel_bytes,
                         const std::byte* bytes) const {
    // The rest of a row, then whole rows, then the start of a row.
    const std::size_t row_length = std::size_t{1} << gl_.row_shift;
    while (count > 0) {
        const std::size_t x = first % row_length;
        const std::size_t width = std::min(count, row_length - x);
        const std::size_t height = width == row_length ? count / row_length : 1;
        gl_.TexSubImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(x), static_cast<GLint>(first / row_length),
                          static_cast<GLsizei>(width), static_cast<GLsizei>(height), format_.layout,
                          format_.type, bytes);
        first += width * height;
        count -= width * height;
        bytes += width * height * texel_bytes;
    }
}

Framebuffer::Framebuffer(const Api& gl, GLenum binding, GLuint texture) : gl_(gl) {
    gl.GenFramebuffers(1, &id_);
    gl.BindFramebuffer(binding, id_);
    gl.FramebufferTexture2D(binding, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

}  // namespace flinch::gl
