#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/core.h>
#include <glib.h>

#include "demo/builtin.hpp"
#include "io/model/assimp_import.hpp"
#include "io/model.hpp"
#include "io/picture.hpp"
#include "io/srgb.hpp"

namespace flinch::io {
namespace {

using Texture = std::shared_ptr<const ImageBuffer>;

/// Assimp takes a byte-order mark for part of the first line, skips indented lines, trips on comments
/// after data, and cannot count numbers such as ".25".
std::string mend_obj(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::string mended = "\n";
    mended.reserve(text.size() + 32);
    bool is_numbers = false;
    bool is_comment = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) == "\r\n") continue;
        const char letter = text[i] == '\r' ? '\n' : text[i];
        const char last = mended.back();
        const bool starts_line = last == '\n';
        if (starts_line && (letter == ' ' || letter == '\t')) continue;
        if (starts_line) is_numbers = letter == 'v' || letter == 'f';
        is_comment = (is_comment || (is_numbers && letter == '#')) && letter != '\n';
        if (is_comment) continue;
        if (is_numbers && letter == '.' && (last == ' ' || last == '\t' || last == '-')) mended += '0';
        if (is_numbers && letter == '\n' && last == '\\') {
            mended.back() = ' ';  // The line goes on.
        } else {
            mended += letter;
        }
    }
    return mended += "\n# Assimp refuses a file of under 16 bytes.\n";
}

/// Checks that the data is all there, since Assimp makes up what is not.
void mend_ply(const Path& path, std::string& bytes) {
    const std::size_t header_end = bytes.find('\n', bytes.find("end_header"));
    if (header_end == std::string::npos)
        throw FileError(path, "the model is damaged or cut off: its header has no end");
    std::istringstream header(bytes.substr(0, header_end));
    double items = 0;
    bool is_text = false;
    for (std::string line; std::getline(header, line);) {
        std::istringstream words(line);
        std::string first;
        std::string second;
        double count = 0;
        words >> first >> second >> count;
        is_text = is_text || (first == "format" && second == "ascii");
        if (first == "element") items += count;
    }
    const std::string_view data = std::string_view(bytes).substr(header_end + 1);
    if (items > static_cast<double>(is_text ? std::ranges::count(data, '\n') + (data.ends_with('\n') ? 0 : 1)
                                            : std::ssize(data))) {
        throw FileError(path,
                        fmt::format("the model is damaged or cut off: its header promises {} items", items));
    }
    // Assimp takes a first byte that is a line end for part of the header. One byte of an element that
    // it reads and ignores keeps the two apart.
    if (const std::size_t element = bytes.find("\nelement "); !is_text && element < header_end) {
        bytes.insert(header_end + 1, "x");
        bytes.insert(element, "\nelement edge 1\nproperty uchar padding");
    }
}

void check_stl(const Path& path, std::string_view bytes) {
    const bool is_text = bytes.find('\0') == std::string_view::npos;
    if (is_text && bytes.rfind("endsolid") == std::string_view::npos)
        throw FileError(path, "the model is damaged or cut off: it has no \"endsolid\"");
}

Texture load_texture(const Path& model, const ImportedMesh& mesh) {
    if (!mesh.texture_bytes.empty())
        return std::make_shared<ImageBuffer>(
            decode_texture(model.string() + "'s texture " + mesh.texture_name, mesh.texture_bytes, false));
    // Files carry Windows paths, escapes, and folders that existed only on their author's machine.
    std::string name = mesh.texture_name;
    std::ranges::replace(name, '\\', '/');
    const std::unique_ptr<char, void (*)(void*)> unescaped(g_uri_unescape_string(name.c_str(), nullptr),
                                                           g_free);
    const std::array<Path, 3> candidates{name, unescaped ? unescaped.get() : name, Path(name).filename()};
    const auto* const found = std::ranges::find_if(candidates, [&](const Path& candidate) {
        std::error_code ignored;
        return std::filesystem::is_regular_file(model.parent_path() / candidate, ignored);
    });
    if (found == candidates.end())
        throw FileError((model.parent_path() / name).lexically_normal(), "no such file");
    return std::make_shared<ImageBuffer>(for_display(read_picture(model.parent_path() / *found)));
}

Model read_model_file(const Path& path, bool wants_textures) {
    const std::string kind = extension_of(path);
    std::string bytes = read_file(path, std::size_t{2} << 30U);
    if (bytes.empty()) throw FileError(path, "the file is empty");
    if (kind == ".obj") bytes = mend_obj(bytes);
    if (kind == ".ply") mend_ply(path, bytes);
    if (kind == ".stl") check_stl(path, bytes);
    Import import = import_model(path, bytes);

    Model model;
    for (const std::string& name : import.missing_files)
        model.warnings.push_back(fmt::format("{}: no such file; drawing without it", name));
    std::map<std::string, Texture> textures;
    for (ImportedMesh& imported : import.meshes) {
        Mesh& mesh = imported.mesh;
        if (kind == ".stl") mesh.normals.clear();  // They are the facets', and often wrong.
        if (kind != ".gltf" && kind != ".glb") {
            // Only glTF keeps colours in linear light, and multiplies a texture by them.
            const Color color =
                imported.texture_name.empty() && mesh.colors.empty() ? mesh.material.color : Color{};
            mesh.material.color = {decode_srgb(color.red), decode_srgb(color.green), decode_srgb(color.blue)};
            for (Float3& stored : mesh.colors)
                std::ranges::transform(stored, stored.begin(),
                                       [](float value) { return static_cast<float>(decode_srgb(value)); });
        }
        if (wants_textures && !imported.texture_name.empty() &&
            textures.try_emplace(imported.texture_name).second) {
            try {
                textures[imported.texture_name] = load_texture(path, imported);
            } catch (const FileError& error) {
                model.warnings.push_back(fmt::format("{}; drawing without this texture", error.what()));
            }
        }
        mesh.material.texture = textures[imported.texture_name];
        model.meshes.push_back(std::move(mesh));
    }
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
    Model model = builtin ? Model{{std::move(*builtin)}, {}} : read_model_file(path, !texture);
    if (!texture) return model;
    const Texture replacement = std::make_shared<ImageBuffer>(for_display(read_picture(*texture)));
    for (Mesh& mesh : model.meshes) {
        mesh.material = {{}, replacement, mesh.material.edges};
        mesh.colors.clear();
    }
    return model;
}

Surface prepare_model(const Path& path, std::vector<Mesh> meshes, SurfaceOptions options) {
    auto surface = Surface::prepare(std::move(meshes), options);
    if (!surface) throw FileError(path, surface.error().message);
    return std::move(*surface);
}

}  // namespace flinch::io
