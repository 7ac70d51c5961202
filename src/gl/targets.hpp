#pragma once

#include <algorithm>

#include "gl/objects.hpp"

// What Flinch finds out about the host's textures and framebuffers.
namespace flinch::gl {

struct ColorFormat {
    std::array<int, 4> bits{};  // Red, green, blue and alpha.
    bool is_float = false;
    bool is_srgb = false;
    bool is_integer = false;
    bool is_signed = false;  // Normalised from -1 to 1.

    /// Formats have their channels in order, so with fewer than four there is no alpha.
    [[nodiscard]] int channel_count() const {
        return 4 - static_cast<int>(std::count(bits.begin(), bits.end(), 0));
    }

    /// A texture format that holds these pixels, and is the very same if they are a common kind.
    [[nodiscard]] TextureFormat texture_format() const;

    /// The name that GLSL has for it as an image, or null if a compute shader cannot write it.
    [[nodiscard]] const char* image_qualifier() const;
};

/// Of the first draw buffer of the bound draw framebuffer, which must be complete.
Result<ColorFormat> format_of_framebuffer(const Api& gl);

/// Checks the texture, and leaves it bound on the source unit.
Result<ColorFormat> format_of(const Context& context, const GlTexture& texture);

/// The texture that the first draw buffer of the bound draw framebuffer draws into, or 0.
GLuint texture_of_framebuffer(const Api& gl);

/// Keeps a copy of part of a framebuffer, so that the part can be drawn over.
class Snapshot {
public:
    explicit Snapshot(const Context& context)
        : gl_(context.gl), resolved_(context, source_unit), copy_(context, source_unit) {}

    /// Copies from the bound draw framebuffer, which stays bound. Gives the copy's texture.
    GLuint take(const Viewport& area, const ColorFormat& format);

private:
    const Api& gl_;
    Texture resolved_;
    Texture copy_;
};

}  // namespace flinch::gl
