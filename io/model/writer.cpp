#include <algorithm>
#include <bit>
#include <map>

#include <fmt/format.h>
#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

#include "io/model.hpp"
#include "io/model/gltf/constants.hpp"
#include "io/picture.hpp"
#include "io/srgb.hpp"

namespace flinch::io {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little);

template <class T>
std::string_view bytes_of(const std::vector<T>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

void append(std::string& file, const auto& value) {
    file.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string as_stl(std::span<const Mesh> meshes) {
    std::string file = fmt::format("{:80}", "Flinch");
    std::uint32_t triangles = 0;
    for (const Mesh& mesh : meshes) triangles += mesh.indices.size() / 3;
    append(file, triangles);
    for (const Mesh& mesh : meshes) {
        for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto corner = [&](std::size_t i) {
                return std::bit_cast<glm::vec3>(mesh.positions[mesh.indices[first + i]]);
            };
            const glm::dvec3 across =
                glm::cross(glm::dvec3(corner(1) - corner(0)), glm::dvec3(corner(2) - corner(0)));
            append(file, std::array{glm::vec3(across == glm::dvec3(0) ? across : glm::normalize(across)),
                                    corner(0), corner(1), corner(2)});
            append(file, std::uint16_t{0});
        }
    }
    return file;
}

std::string as_obj(std::span<const Mesh> meshes, Vec3 origin) {
    const bool has_colors =
        std::ranges::any_of(meshes, [](const Mesh& mesh) { return !mesh.colors.empty(); });
    std::string file;
    const auto out = std::back_inserter(file);
    std::size_t base = 1;
    for (const Mesh& mesh : meshes) {
        fmt::format_to(out, "o mesh{}\n", &mesh - meshes.data());
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const Float3 color = mesh.colors.empty() ? Float3{1, 1, 1} : mesh.colors[i];
            const auto [x, y, z] = mesh.positions[i];
            if (origin == Vec3{}) {
                fmt::format_to(out, "v {} {} {}", x, y, z);
            } else {
                fmt::format_to(out, "v {} {} {}", origin.x + x, origin.y + y, origin.z + z);
            }
            if (has_colors)
                fmt::format_to(out, " {:.5f} {:.5f} {:.5f}", encode_srgb(color[0]), encode_srgb(color[1]),
                               encode_srgb(color[2]));
            file += '\n';
        }
        for (const Float2& uv : mesh.uvs) fmt::format_to(out, "vt {} {}\n", uv[0], 1 - uv[1]);
        for (const Float3& normal : mesh.normals) fmt::format_to(out, "vn {}\n", fmt::join(normal, " "));
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", base + mesh.indices[i],
                           base + mesh.indices[i + 1], base + mesh.indices[i + 2]);
        }
        base += mesh.positions.size();
    }
    return file;
}

std::vector<std::array<float, 4>> colors_with_alpha(const Mesh& mesh) {
    std::vector<std::array<float, 4>> colors;
    for (std::size_t i = 0; i < mesh.alphas.size(); ++i) {
        const auto [red, green, blue] = mesh.colors.empty() ? Float3{1, 1, 1} : mesh.colors[i];
        colors.push_back({red, green, blue, mesh.alphas[i]});
    }
    return colors;
}

Json sampler_of(const Material& material) {
    const auto wrap = [](Edge edge) {
        return edge == Edge::wrap     ? gltf::wrap_repeat
               : edge == Edge::mirror ? gltf::wrap_mirror
                                      : gltf::wrap_clamp;
    };
    return {{"wrapS", wrap(material.edges[0])},
            {"wrapT", wrap(material.edges[1])},
            {"magFilter", material.is_pixelated ? gltf::filter_nearest : gltf::filter_linear}};
}

class GlbWriter {
public:
    explicit GlbWriter(const Model& model) {
        const auto [x, y, z] = model.origin;
        if (model.origin != Vec3{}) root_["nodes"][0]["translation"] = {x, y, z};
        if (!model.copyright.empty()) root_["asset"]["copyright"] = model.copyright;
    }

    void add(const Mesh& mesh) {
        Json attributes{{"POSITION", add_accessor(mesh.positions, "VEC3")},
                        {"NORMAL", add_accessor(mesh.normals, "VEC3")},
                        {"TEXCOORD_0", add_accessor(mesh.uvs, "VEC2")}};
        if (!mesh.alphas.empty()) {
            attributes["COLOR_0"] = add_accessor(colors_with_alpha(mesh), "VEC4");
        } else if (!mesh.colors.empty()) {
            attributes["COLOR_0"] = add_accessor(mesh.colors, "VEC3");
        }
        Json& positions = root_["accessors"][attributes["POSITION"].get<std::size_t>()];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto [least, most] = std::ranges::minmax(
                mesh.positions, {}, [&](const Float3& position) { return position[axis]; });
            positions["min"].push_back(least[axis]);
            positions["max"].push_back(most[axis]);
        }
        primitives_.push_back({{"attributes", attributes},
                               {"indices", add_accessor(mesh.indices, "SCALAR")},
                               {"material", add_material(mesh.material)}});
    }

    std::string finish() {
        root_["meshes"] = {{{"primitives", primitives_}}};
        root_["buffers"] = {{{"byteLength", buffer_.size()}}};
        std::string text = root_.dump();
        text.append((4 - text.size() % 4) % 4, ' ');
        const auto size = [](std::size_t bytes) { return static_cast<std::uint32_t>(bytes); };
        std::string file = "glTF";
        append(file, std::array{2U, size(28 + text.size() + buffer_.size()), size(text.size())});
        append(file.append("JSON").append(text), size(buffer_.size()));
        return file.append("BIN\0", 4).append(buffer_);
    }

private:
    std::size_t push(const char* list, Json item) {
        root_[list].push_back(std::move(item));
        return root_[list].size() - 1;
    }

    std::size_t add_view(std::string_view bytes) {
        const std::size_t index = push(
            "bufferViews", {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
        buffer_.append(bytes).append((4 - bytes.size() % 4) % 4, '\0');
        return index;
    }

    template <class T>
    std::size_t add_accessor(const std::vector<T>& items, const char* type) {
        constexpr int component = std::is_integral_v<T> ? 5125 : 5126;  // GL's unsigned int and float.
        return push("accessors", {{"bufferView", add_view(bytes_of(items))},
                                  {"componentType", component},
                                  {"count", items.size()},
                                  {"type", type}});
    }

    std::size_t add_material(const Material& material) {
        Json surface{{"baseColorFactor",
                      {material.color.red, material.color.green, material.color.blue, material.alpha}},
                     {"metallicFactor", 0},
                     {"roughnessFactor", 0.5}};
        if (const ImageBuffer* const image = material.texture.get()) {
            if (!images_.contains(image))
                images_[image] = push("images", {{"bufferView", add_view(encode_png(image->view()))},
                                                 {"mimeType", "image/png"}});
            surface["baseColorTexture"]["index"] =
                push("textures",
                     {{"source", images_[image]}, {"sampler", push("samplers", sampler_of(material))}});
        }
        Json json{{"pbrMetallicRoughness", surface},
                  {"alphaMode", gltf::alpha_mode_names[static_cast<std::size_t>(material.alpha_mode)]},
                  {"doubleSided", material.is_double_sided}};
        if (material.alpha_mode == AlphaMode::mask) json["alphaCutoff"] = material.alpha_cutoff;
        if (material.is_unlit) {
            json["extensions"]["KHR_materials_unlit"] = Json::object();
            root_["extensionsUsed"] = {"KHR_materials_unlit"};
        }
        return push("materials", std::move(json));
    }

    Json root_ = Json::parse(
        R"({"asset": {"version": "2.0", "generator": "Flinch"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]})");
    Json primitives_;
    std::string buffer_;
    std::map<const ImageBuffer*, std::size_t> images_;
};

}  // namespace

bool can_write_model(const Path& path) {
    const std::string kind = extension_of(path);
    return kind == ".glb" || kind == ".obj" || kind == ".stl";
}

void write_model(const Path& path, const Model& model) {
    if (extension_of(path) == ".stl") return write_file(path, as_stl(model.meshes));
    if (extension_of(path) == ".obj") return write_file(path, as_obj(model.meshes, model.origin));
    GlbWriter writer(model);
    for (const Mesh& mesh : model.meshes) writer.add(mesh);
    write_file(path, writer.finish());
}

}  // namespace flinch::io
