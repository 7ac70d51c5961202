#pragma once

#include <deque>
#include <functional>

#include "gl/objects.hpp"
#include "gl/programs.hpp"

namespace flinch::gl {

/// Orders translucent fragments in each pixel by depth peeling. Unlike a sort of triangles, that is right
/// where they cross, lie close together or are bent by the vertex shader.
///
/// The peeled depths only divide each pixel into ranges. Every fragment is in exactly one, and is blended
/// straight into the target, with the target's own samples and depth test.
class DepthLayers {
public:
    /// In exact order. The last also takes all that is deeper, in the order that it is drawn.
    static constexpr std::size_t count = 6;

    explicit DepthLayers(const Context& context) : context_(context) {}

    /// Calls `draw` twice for most layers: to find their depths, and then to blend them from the back into
    /// the bound framebuffer and viewport. `program` is in use, and the depth test is on.
    void blend(const Program& program, const StateGuard& guard, const std::function<void()>& draw);

    /// Has `program` keep fragments at any depth.
    void select_all(const Program& program) const { select(program, 0, 0); }

private:
    void peel(const Program& program, Size size, float farthest, const std::function<void()>& draw);

    /// Has `program` keep the fragments between two depth textures. 0 leaves that side open.
    void select(const Program& program, GLuint nearer, GLuint farther) const;

    const Context& context_;
    std::deque<Texture> depths_;  // From the front. The last layer needs none.
};

/// Puts back the one texture unit that DepthLayers uses beyond those of StateGuard.
class LayersGuard {
public:
    explicit LayersGuard(const Api& gl);
    LayersGuard(const LayersGuard&) = delete;
    LayersGuard& operator=(const LayersGuard&) = delete;
    ~LayersGuard();

private:
    const Api& gl_;
    GLuint texture_;
    GLuint sampler_;
};

}  // namespace flinch::gl
