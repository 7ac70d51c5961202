#include "io/scene_file.hpp"

#include <algorithm>

#include <flinch/json.hpp>
#include <flinch/limits.hpp>

#include "demo/builtin.hpp"
#include "io/exr.hpp"
#include "io/picture.hpp"

namespace flinch::io {
namespace {

/// A scene that was saved on Windows has backslashes between its folders.
Path find_map(std::string name, const Path& folder) {
    if (std::error_code unreadable; !exists(folder / name, unreadable)) std::ranges::replace(name, '\\', '/');
    return folder / name;
}

}  // namespace

MapImage read_map(const std::string& name, const Path& folder) {
    const Path path = demo::is_builtin(name) ? Path(name) : find_map(name, folder);
    auto image = extension_of(path) == ".exr"
                     ? MapImage::from(read_exr_map(path).view(), name)
                     : MapImage::from(read_picture(path, false, limits::map_side).frames[0], name);
    if (!image) throw FileError(path, image.error().message);
    return *image;
}

Scene read_scene(const Path& path) {
    const auto load_map = [&](const std::string& name) -> Result<MapImage> {
        try {
            return read_map(name, path.parent_path());
        } catch (const FileError& error) {
            return Error{ErrorCode::bad_image, error.what()};
        }
    };
    auto scene = scene_from_json(read_file(path, limits::json_bytes), load_map);
    if (!scene) throw FileError(path, scene.error().message);
    return std::move(*scene);
}

void write_scene(const Path& path, const Scene& scene, const Path& maps_folder) {
    namespace fs = std::filesystem;
    const Path from = fs::weakly_canonical(fs::absolute(maps_folder / "."));
    const Path to = fs::weakly_canonical(fs::absolute(path.parent_path() / "."));
    const auto rename = [&](const Path& name) {
        const bool stays = from == to || name.is_absolute() || demo::is_builtin(name.native());
        return (stays ? name : fs::proximate(from / name, to)).string();
    };
    write_file(path, to_json(scene, rename));
}

}  // namespace flinch::io
