#pragma once

#include <string>
#include <vector>

#include <flinch/surface.hpp>

#include "io/files.hpp"

namespace flinch::io {

struct ImportedMesh {
    Mesh mesh;                  // With no texture yet, and colours as the file has them.
    std::string texture_name;   // As the file gives it.
    std::string texture_bytes;  // If the picture is inside the model's file.
};

struct Import {
    std::vector<ImportedMesh> meshes;
    std::vector<std::string> missing_files;
};

/// Reads `bytes` as the contents of `path`, with Assimp. That aborts on some files and is slow to load, so it
/// lives in flinch-importer, which must be beside the running program.
Import import_model(const Path& path, std::string_view bytes);

}  // namespace flinch::io
