#pragma once

#include "io/model/gltf/accessor.hpp"

// glTF's two kinds of compressed geometry. The decoded bytes belong to the asset.
namespace flinch::io::gltf {

/// `extension` is a buffer view's EXT_meshopt_compression, and `source` the bytes that it names.
std::string_view decode_meshopt(Asset& asset, const Value& extension, std::string_view source);

/// Decodes a primitive's KHR_draco_mesh_compression, gives the attributes to their accessors, and returns
/// the corners of its triangles.
std::vector<std::uint32_t> decode_draco(Asset& asset, Accessors& accessors, const Value& primitive);

}  // namespace flinch::io::gltf
