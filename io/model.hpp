#pragma once

#include <string>
#include <vector>

#include <flinch/surface.hpp>

#include "io/files.hpp"

namespace flinch::io {

/// By its extension: glTF, GLB, OBJ, STL or PLY, or a built-in shape.
bool is_model(const Path& path);

struct Model {
    std::vector<Mesh> meshes;           // With node transforms applied.
    std::vector<std::string> warnings;  // Of what is missing, each naming its file.

    /// Every existing file that the model is made of or names, whether or not it was read.
    std::vector<Path> files;

    std::string copyright{};

    /// Where the meshes' origin is in the file. It is not 0 only for a model so far out, as a scan in map
    /// coordinates is, that floats could not hold its shape.
    Vec3 origin{};
};

/// `texture`, if given, replaces every material.
Model read_model(const Path& path, const std::optional<std::string>& texture = {});

/// Model::files, with no texture decoded.
std::vector<Path> files_of_model(const Path& path);

/// Names the file if the meshes are refused.
Surface prepare_model(const Path& path, std::vector<Mesh> meshes, SurfaceOptions options);

/// By its extension: .glb, .obj or .stl.
bool can_write_model(const Path& path);

/// The meshes must have normals, texture coordinates and indices. STL has only floats, so it loses the
/// origin.
void write_model(const Path& path, const Model& model);

}  // namespace flinch::io
