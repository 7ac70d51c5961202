#include "demo/builtin.hpp"
#include "io/model.hpp"
#include "io/model/bad_model.hpp"
#include "io/model/formats.hpp"
#include "io/model/text.hpp"
#include "io/picture.hpp"

namespace flinch::io {
namespace {

std::vector<Mesh> read_meshes(std::string bytes, ModelFiles& files) {
    const std::string kind = extension_of(files.path());
    if (bytes.empty()) throw BadModel("the file is empty");
    if (kind == ".stl") return read_stl(bytes);  // A binary one may start with any bytes.
    bytes = from_utf16(std::move(bytes));
    if (kind == ".obj") return read_obj(bytes, files);
    if (kind == ".ply") return read_ply(bytes, files);
    return read_gltf(bytes, files);
}

Model read_model_file(const Path& path, bool wants_textures) {
    Model model;
    ModelFiles files(path, model, wants_textures);
    try {
        model.meshes = read_meshes(read_file(path, most_model_bytes), files);
    } catch (const BadModel& error) {
        throw FileError(path, error.what());
    } catch (const std::bad_alloc&) {
        throw FileError(path, "there is not enough memory to read the model");
    }
    if (model.meshes.empty())
        throw FileError(path, "the model has no faces, and points and lines are not drawn");
    return model;
}

}  // namespace

bool is_model(const Path& path) {
    const std::string kind = extension_of(path);
    return demo::is_builtin_model(path.native()) || kind == ".gltf" || kind == ".ply" ||
           can_write_model(path);
}

Model read_model(const Path& path, const std::optional<std::string>& texture) {
    auto builtin = demo::builtin_model(path.native());
    Model model = builtin ? Model{{std::move(*builtin)}, {}, {}} : read_model_file(path, !texture);
    if (!texture) return model;
    const Texture replacement = std::make_shared<ImageBuffer>(for_display(read_picture(*texture)));
    if (std::error_code ignored; is_regular_file(Path(*texture), ignored)) model.files.emplace_back(*texture);
    for (Mesh& mesh : model.meshes) {
        mesh.material = {{}, replacement, mesh.material.edges};
        mesh.colors.clear();
        mesh.alphas.clear();
    }
    return model;
}

std::vector<Path> files_of_model(const Path& path) { return read_model_file(path, false).files; }

Surface prepare_model(const Path& path, std::vector<Mesh> meshes, SurfaceOptions options) {
    auto surface = Surface::prepare(std::move(meshes), options);
    if (!surface) throw FileError(path, surface.error().message);
    return std::move(*surface);
}

}  // namespace flinch::io
