#pragma once

#include "io/model/model_files.hpp"

// The reader of each format. They throw BadModel, and give only meshes that have triangles.
namespace flinch::io {

/// As text or as GLB, by its content.
std::vector<Mesh> read_gltf(std::string_view bytes, ModelFiles& files);

std::vector<Mesh> read_obj(std::string_view text, ModelFiles& files);
std::vector<Mesh> read_ply(std::string_view bytes, ModelFiles& files);
std::vector<Mesh> read_stl(std::string_view bytes);

}  // namespace flinch::io
