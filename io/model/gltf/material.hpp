#pragma once

#include <glm/glm.hpp>

#include "io/model/gltf/asset.hpp"

namespace flinch::io::gltf {

/// A material, and the texture coordinates that its base colour reads.
struct MappedMaterial {
    Material material;
    std::size_t uv_set = 0;
    glm::dmat3x2 uv_transform{1};
};

/// An absent `json` gives glTF's default material.
MappedMaterial read_material(Asset& asset, const Value& json);

}  // namespace flinch::io::gltf
