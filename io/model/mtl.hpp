#pragma once

#include "io/model/model_files.hpp"

namespace flinch::io {

/// A statement such as `map_Kd`.
struct MtlMap {
    std::string name;  // Empty if there is none.
    Float2 scale{1, 1};
    Float2 offset{};
    bool is_clamped = false;
};

struct MtlMaterial {
    Path library;                      // The file that it is in.
    Float3 diffuse{0.6F, 0.6F, 0.6F};  // In sRGB.
    std::optional<double> dissolve;    // From `d`, or else from `Tr`.
    MtlMap diffuse_map;
    MtlMap dissolve_map;
};

/// The materials of an OBJ file, by name.
class MtlLibrary {
public:
    explicit MtlLibrary(ModelFiles& files) : files_(files) {}

    /// Reads the files of a `mtllib` statement.
    void add(std::string_view names);

    /// The default material if there is none of that name in any letter case. Faces that name none take a
    /// library's only one.
    [[nodiscard]] const MtlMaterial& find(const std::string& name) const;

    /// Loads its textures. A texture or the vertices' colours take the place of the diffuse colour.
    Material load(const MtlMaterial& source, bool has_vertex_colors);

private:
    void read(const Path& path);

    ModelFiles& files_;
    std::set<Path> paths_;
    std::map<std::string, MtlMaterial> materials_;
    std::map<std::string, std::string> names_in_lower_case_;
    MtlMaterial default_;
    std::map<std::pair<Texture, Texture>, Texture> merged_;  // By the diffuse map and the dissolve map.
};

}  // namespace flinch::io
