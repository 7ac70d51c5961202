#pragma once

#include <optional>

#include <flinch/flinch.hpp>

#include "apps/viewer/frame_time.hpp"
#include "headless/gl_objects.hpp"

namespace flinch::viewer {

/// The picture as the scene bends it, at the picture's own size, so that it is what a render would give.
class Preview {
public:
    bool uses_gl = false;
    bool shows_grid = false;

    explicit Preview(GlLoader loader) : gl_(std::move(loader)) {}

    /// Takes straight RGBA8. Throws, and keeps the old picture, if the GPU cannot hold it.
    void set_picture(ImageBuffer picture, bool has_alpha);

    /// Another frame of the same size, packed.
    void replace_pixels(const ConstImageView& pixels);

    /// Draws again only if something has changed. `revision` stands for the scene's contents.
    Status update(const Scene& scene, unsigned revision);

    /// The result, ready to be shown at `zoom` screen pixels to each of its own.
    GLuint texture_for(double zoom);

    [[nodiscard]] Size size() const { return picture_.size(); }
    [[nodiscard]] bool has_alpha() const { return has_alpha_; }

    /// Of frames in which an effect was live.
    [[nodiscard]] const FrameTime& frame_time() const { return frame_time_; }

private:
    struct Drawn {
        unsigned revision;
        unsigned frame;
        double time;
        bool uses_gl;
        bool shows_grid;

        bool operator==(const Drawn&) const = default;
    };

    Status bend_with_gl(const Scene& scene);
    Status bend_on_cpu(const Scene& scene, const ConstImageView& source);

    CpuRenderer cpu_{{.threads = 0}};
    GlRenderer gl_;
    ImageBuffer picture_;
    ImageBuffer gridded_;
    ImageBuffer bent_;
    ImageBuffer without_alpha_;
    bool has_alpha_ = false;
    unsigned frame_ = 0;  // Goes up when the pixels are replaced.
    std::unique_ptr<headless::RenderTexture> source_;
    std::unique_ptr<headless::RenderTexture> result_;
    std::optional<Drawn> drawn_;
    bool has_mipmaps_ = false;
    FrameTime frame_time_;
};

}  // namespace flinch::viewer
