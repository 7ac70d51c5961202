#pragma once

#include "io/model/gltf/primitive.hpp"

namespace flinch::io::gltf {

struct MorphWeight {
    std::size_t target;
    double weight;
};

/// What a node does to the primitives of its mesh.
struct Pose {
    std::span<const MorphWeight> morphs;  // Those that are not zero.
    std::span<const glm::dmat4> joints;   // Empty without a skin.
    glm::dmat4 to_world;                  // A skin's joints take its place.
};

/// Morphs, skins and places the primitive, and adds it to `mesh`. A mirror keeps its triangles' front
/// outside.
void append_posed(Mesh& mesh, const Primitive& primitive, const Pose& pose);

}  // namespace flinch::io::gltf
