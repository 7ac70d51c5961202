#pragma once

#include "gl/binner.hpp"
#include "gl/resources.hpp"
#include "gl/targets.hpp"

namespace flinch::gl {

/// The bound draw framebuffer, and how to fill it.
struct Target {
    Viewport area;
    Origin origin = Origin::bottom_left;
    ColorFormat format;
    GLuint image = 0;  // Its texture, if that is all of the area and a compute shader may write it.
};

struct Source {
    GlTexture texture;
    ColorFormat format;
    double blank = 0;
};

/// Uploads, bins and draws a field. In a host's context, it needs a StateGuard and a DrawBuffersGuard.
class Painter {
public:
    Painter(Resources& shared, GlPath path)
        : context_(shared.context), shared_(shared), path_(path), binner_(context_) {}

    /// With no source, it writes the offsets.
    Status paint(const Field& field, const Grid& grid, const Source* source, const Target& target);

private:
    Status upload(const Field& field, const Grid& grid);
    Result<Tiling> bin(const Field& field, const Grid& grid, Size size);
    [[nodiscard]] Variant variant_for(const Field& field, const Grid& grid, const Source* source,
                                      const Target& target) const;
    [[nodiscard]] bool prefers_compute(const Field& field) const;
    void launch(const Variant& variant, const Target& target) const;

    const Context& context_;
    Resources& shared_;
    GlPath path_;
    Binner binner_;
};

}  // namespace flinch::gl
