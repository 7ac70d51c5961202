#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include <flinch/image.hpp>
#include <flinch/scene.hpp>
#include <flinch/surface.hpp>

namespace flinch {

/// Gives the address of a GL function, as SDL_GL_GetProcAddress does. Flinch links to no GL library.
using GlLoader = std::function<void*(const char* name)>;

/// Which corner of the picture is at GL's (0, 0).
enum class Origin : std::uint8_t {
    bottom_left,  // As in a window, and in most textures that GL has drawn.
    top_left,     // As in a texture uploaded from a picture file.
};

/// Level 0 of a GL_TEXTURE_2D. Flinch finds its format, sRGB included, by itself.
struct GlTexture {
    unsigned id = 0;
    Size size{};
    Origin origin = Origin::bottom_left;
    Alpha alpha = Alpha::premultiplied;  // Of a source. The result is stored as the source was.
    bool has_white = false;  // Of a float source that stands for integers: a tint stops at 1, as in those.

    // Of a source that stands for a picture with fewer channels, which then takes colour as on the CPU.
    bool is_gray = false;    // Red holds it. This is implied from one one-channel texture to another.
    bool is_opaque = false;  // Alpha is 1 throughout. This is implied for a format that has none.
};

enum class GlPath : std::uint8_t {
    automatic,  // Whichever is faster for the driver and the frame.
    fragment,   // Bins on the CPU, and draws in one fragment pass.
    compute,    // Bins on the GPU, and draws there too where the target allows. OpenGL ES 3.1 or OpenGL 4.3.
};

/// How a surface meets what is already in the framebuffer.
enum class Layering : std::uint8_t {
    on_top,        // Drawn aside with antialiased edges, then laid over the viewport.
    in_the_scene,  // Drawn straight in, with the framebuffer's own depth buffer and samples.
};

/// Bends textures in the host's context: OpenGL ES 3.0, OpenGL 3.3 or WebGL 2, with no extension.
///
/// Each call needs a context to be current, sets all the state that it depends on, and puts back all
/// that it changes. It does not wait for the GPU. If the context is new, as after a loss, the renderer
/// rebuilds itself. The first call compiles shaders, so make one while the game loads.
///
/// Stored values are interpolated and written as they are, sRGB or not. Only between a float format
/// and an sRGB one are colours converted, as GL would.
class GlRenderer {
public:
    /// Makes no GL call, so it needs no context yet.
    explicit GlRenderer(GlLoader loader, GlPath path = GlPath::automatic);
    GlRenderer(GlRenderer&&) noexcept;
    GlRenderer& operator=(GlRenderer&&) noexcept;

    /// Frees its GL objects if their context is current. Destroy it before the GL library is unloaded.
    ~GlRenderer();

    /// Bends what is already in the viewport of the bound draw framebuffer, such as the window. This
    /// costs a copy, and nothing at all while no effect is in view.
    Status render(const Scene& scene, const View& view = {}, Origin origin = Origin::bottom_left);

    /// Fills the viewport of the bound draw framebuffer from `source`, which has the viewport's size.
    Status render_from(const Scene& scene, const GlTexture& source, const View& view = {},
                       Origin origin = Origin::bottom_left);

    /// Fills `target` from `source`, which has the same size and may be the same texture.
    Status render_to(const Scene& scene, const GlTexture& source, const GlTexture& target,
                     const View& view = {});

    /// The same for one plane of a frame, as CpuRenderer has it. `blank` is from 0 to 1 here.
    Status render_plane(const Scene& scene, const GlTexture& source, const GlTexture& target,
                        const Plane& plane, const View& view = {});

    /// Writes the offsets alone, in pixels along the target's own axes, for the host's shader to add
    /// to its coordinates. A float target takes them in red and green. An RGBA8 target takes
    /// 32768 + 32 * offset as two bytes each, high first: x in red and green, y in blue and alpha.
    Status render_field(const Scene& scene, const GlTexture& target, const View& view = {});

    /// Draws the surface into the viewport of the bound draw framebuffer, textured and lit from the
    /// camera. The vertex shader bends it: vertices are uploaded once, and a map's weights once.
    Status render_surface(const Scene& scene, Surface& surface, const Camera& camera,
                          Layering layering = Layering::on_top);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace flinch
