#pragma once

#include <deque>
#include <list>

#include "gl/objects.hpp"
#include "surface/impl.hpp"

namespace flinch::gl {

/// A surface's vertices, triangles and textures on the GPU. They are uploaded once.
class SurfaceBuffers {
public:
    /// One mesh of the surface.
    struct Part {
        const Mesh* mesh;
        std::size_t first_index;
        GLuint texture;       // Or 0.
        bool is_translucent;  // It is blended, and has some alpha below 1.
    };

    /// A vertex array must be bound.
    SurfaceBuffers(const Context& context, const Surface::Impl& surface);

    [[nodiscard]] bool is_for(const Surface::Impl& surface) const {
        return identity_.lock() == surface.identity;
    }
    [[nodiscard]] bool is_orphaned() const { return identity_.expired(); }

    /// Points the bound vertex array at the vertices and the triangles.
    void attach() const;

    /// Points a slot of the bound vertex array at a map's weights, uploading them the first time.
    void attach_weights(int slot, const std::shared_ptr<const Texels>& levels,
                        const surface::Weights& weights);

    [[nodiscard]] std::span<const Part> parts() const { return parts_; }

    /// Binds the part's texture, with its own sampling, and draws its triangles.
    void draw(const Part& part) const;

private:
    struct MapWeights {
        MapWeights(const Context& context, std::weak_ptr<const Texels> map, std::span<const Float3> values)
            : levels(std::move(map)), buffer(context, GL_ARRAY_BUFFER, values) {}

        std::weak_ptr<const Texels> levels;
        Buffer buffer;
    };

    const Context& context_;
    std::weak_ptr<const int> identity_;
    std::size_t vertex_count_;
    Buffer vertices_;
    Buffer triangles_;
    std::deque<Texture> textures_;
    std::vector<Part> parts_;
    std::list<MapWeights> weights_;
};

}  // namespace flinch::gl
