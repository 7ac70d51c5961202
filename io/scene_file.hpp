#pragma once

#include <flinch/json.hpp>

#include "io/files.hpp"

namespace flinch::io {

/// The picture `name`, from `folder`.
MapImage read_map(const std::string& name, const Path& folder);

/// Reads maps from `folder`, and adds each one's path to `files` if that is given.
ImageLoader map_loader(const Path& folder, std::vector<Path>* files = nullptr);

/// Reads a scene and the maps that it names, which are relative to the file. `maps` gets their paths.
Scene read_scene(const Path& path, std::vector<Path>* maps = nullptr);

/// Saves a scene whose maps' names are relative to `maps_folder`, renaming them if it moves.
void write_scene(const Path& path, const Scene& scene, const Path& maps_folder);

}  // namespace flinch::io
