#include "io/scene_file.hpp"

#include <algorithm>

#include <flinch/limits.hpp>

#include "demo/builtin.hpp"
#include "io/picture.hpp"

namespace flinch::io {
namespace {

/// A scene that was saved on Windows has backslashes between its folders.
Path find_map(std::string name, const Path& folder) {
    if (demo::is_builtin(name)) return name;
    if (std::error_code unreadable; !exists(folder / name, unreadable)) std::ranges::replace(name, '\\', '/');
    return folder / name;
}

}  // namespace

MapImage read_map(const std::string& name, const Path& folder) {
    const Path path = find_map(name, folder);
    Picture picture = read_picture(path, {.is_map = true});
    picture.pixels.format.alpha = Alpha::straight;  // A map's channels are data, to be taken as they stand.
    auto image = MapImage::from(picture.pixels, name);
    if (!image) throw FileError(path, image.error().message);
    return *image;
}

ImageLoader map_loader(const Path& folder, std::vector<Path>* files) {
    return [folder, files](const std::string& name) -> Result<MapImage> {
        if (files != nullptr) files->push_back(find_map(name, folder));
        try {
            return read_map(name, folder);
        } catch (const FileError& error) {
            return Error{ErrorCode::bad_image, error.what()};
        }
    };
}

Scene read_scene(const Path& path, std::vector<Path>* maps) {
    auto scene = scene_from_json(read_file(path, limits::json_bytes), map_loader(path.parent_path(), maps));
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
