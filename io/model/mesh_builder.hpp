#pragma once

#include <flinch/surface.hpp>

namespace flinch::io {

/// Makes a Mesh from polygons, in the conventions that OBJ, PLY and STL share.
class MeshBuilder {
public:
    struct Vertex {
        Float3 position{};
        Float3 normal{};        // Zero, or not finite, if it has none.
        Float2 uv{};            // From the bottom left.
        Float3 color{1, 1, 1};  // In sRGB, from 0 to 1.
    };

    /// Which of the vertices' members the file gave.
    struct Layout {
        bool has_normals = false;
        bool has_uvs = false;
        bool has_colors = false;
    };

    MeshBuilder() = default;
    explicit MeshBuilder(std::vector<Vertex> vertices) : vertices_(std::move(vertices)) {}

    /// A face with vertices of its own. One with under three corners is ignored.
    void add_face(std::span<const Vertex> corners);

    /// The same for a face among the vertices that are here already.
    void add_face(std::span<const std::uint32_t> corners);

    /// Appends the mesh, if it has triangles. Vertices keep their order, less those that are unused or repeat
    /// another. Scanners write the same colours into the vertices as into the texture, so a texture takes
    /// their place.
    void finish(Layout layout, Material material, std::vector<Mesh>& meshes);

private:
    std::vector<Vertex> vertices_;
    std::vector<std::uint32_t> indices_;
    std::vector<std::uint32_t> face_;
    std::vector<Float3> outline_;
};

/// Model::origin for these positions.
Vec3 origin_for(std::span<const Vec3> positions);

inline Float3 relative_to(Vec3 origin, Vec3 position) {
    return {static_cast<float>(position.x - origin.x), static_cast<float>(position.y - origin.y),
            static_cast<float>(position.z - origin.z)};
}

/// What white is among colours stored as floats, of which `largest` is the largest. Some files run to 255.
inline float white_level(double largest) { return largest > 2 ? 255 : 1; }

}  // namespace flinch::io
