// flinch-importer PATH: reads standard input as the model at PATH, and sends its meshes to standard output.
#include <iostream>
#include <map>
#include <sstream>

#include <flinch/limits.hpp>

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "io/importer/assimp_mesh.hpp"
#include "io/importer/channel.hpp"

namespace flinch::io {
namespace {

/// Serves Assimp the model from memory and its other files from disk, and notes those that are missing.
struct Files {
    const Path& model;
    const std::string& model_bytes;
    std::vector<std::string>& missing;

    static std::FILE* stream(aiFile* file) { return reinterpret_cast<std::FILE*>(file->UserData); }

    static aiFile* open(aiFileIO* io, const char* name, const char*) {
        auto& self = *reinterpret_cast<Files*>(io->UserData);
        std::error_code ignored;
        std::FILE* const opened = self.model == name ? fmemopen(const_cast<char*>(self.model_bytes.data()),
                                                                self.model_bytes.size(), "rb")
                                  : std::filesystem::is_regular_file(name, ignored) ? std::fopen(name, "rb")
                                                                                    : nullptr;
        if (opened == nullptr) {
            if (self.missing.empty())
                self.missing.emplace_back(name);  // The rest are Assimp's other guesses at it.
            return nullptr;
        }
        return new aiFile{
            .ReadProc = [](aiFile* file, char* to, std::size_t size,
                           std::size_t count) { return std::fread(to, size, count, stream(file)); },
            .WriteProc = nullptr,
            .TellProc = [](aiFile* file) { return static_cast<std::size_t>(std::ftell(stream(file))); },
            .FileSizeProc =
                [](aiFile* file) {
                    const long here = std::ftell(stream(file));
                    const long size =
                        std::fseek(stream(file), 0, SEEK_END) == 0 ? std::ftell(stream(file)) : 0;
                    return std::fseek(stream(file), here, SEEK_SET) == 0 ? static_cast<std::size_t>(size) : 0;
                },
            .SeekProc =
                [](aiFile* file, std::size_t offset, aiOrigin origin) {
                    return std::fseek(stream(file), static_cast<long>(offset), origin) == 0
                               ? aiReturn_SUCCESS
                               : aiReturn_FAILURE;
                },
            .FlushProc = nullptr,
            .UserData = reinterpret_cast<char*>(opened)};
    }

    static void close(aiFileIO*, aiFile* file) {
        static_cast<void>(std::fclose(stream(std::unique_ptr<aiFile>(file).get())));
    }
};

UvSource read_material(const aiScene& scene, const aiMaterial& material, ImportedMesh& out) {
    aiColor4D color{1, 1, 1, 1};
    aiGetMaterialColor(&material, AI_MATKEY_COLOR_DIFFUSE, &color);
    out.mesh.material.color = {color.r, color.g, color.b};

    UvSource uvs;
    aiString name;
    std::array<aiTextureMapMode, 3> modes{};
    if (aiGetMaterialTexture(&material, aiTextureType_DIFFUSE, 0, &name, nullptr, &uvs.set, nullptr, nullptr,
                             modes.data(), nullptr) != aiReturn_SUCCESS)
        return uvs;
    out.texture_name = name.C_Str();
    for (std::size_t axis = 0; axis < 2; ++axis) {
        out.mesh.material.edges[axis] = modes[axis] == aiTextureMapMode_Clamp    ? Edge::clamp
                                        : modes[axis] == aiTextureMapMode_Mirror ? Edge::mirror
                                                                                 : Edge::wrap;
    }
    unsigned count = sizeof(aiUVTransform) / sizeof(float);
    aiGetMaterialFloatArray(&material, AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0),
                            reinterpret_cast<float*>(&uvs.transform), &count);
    // "*0" is the file's first picture.
    const unsigned long index =
        out.texture_name.starts_with('*') ? std::strtoul(name.C_Str() + 1, nullptr, 10) : scene.mNumTextures;
    if (index < scene.mNumTextures && scene.mTextures[index]->mHeight == 0) {
        out.texture_bytes.assign(reinterpret_cast<const char*>(scene.mTextures[index]->pcData),
                                 scene.mTextures[index]->mWidth);
    }
    return uvs;
}

struct PlacedMesh {
    const aiMesh* mesh;
    aiMatrix4x4t<double> to_world;
};

std::vector<PlacedMesh> place_meshes(const aiScene& scene) {
    std::vector<PlacedMesh> placed;
    std::vector<std::pair<const aiNode*, aiMatrix4x4t<double>>> nodes{{scene.mRootNode, {}}};
    for (std::size_t next = 0; next < nodes.size(); ++next) {
        const aiNode& node = *nodes[next].first;
        const aiMatrix4x4t<double> to_world = nodes[next].second * aiMatrix4x4t<double>(node.mTransformation);
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
            nodes.emplace_back(child, to_world);
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
            placed.push_back({scene.mMeshes[index], to_world});
    }
    return placed;
}

std::string over_limit(std::size_t most, const char* things) {
    return "the model is over the limit of " + std::to_string(most) + " " + things;
}

/// Gathers the meshes of one material and layout. Gives the error, if there is one.
std::string read_meshes(const aiScene& scene, Import& import) {
    // A small file can show one mesh many times over, so the faces are counted before any is copied.
    const std::vector<PlacedMesh> placed = place_meshes(scene);
    std::size_t faces = 0;
    for (const PlacedMesh& each : placed) faces += each.mesh->mNumFaces;
    if (faces > limits::triangles) return over_limit(limits::triangles, "triangles");

    std::map<std::tuple<unsigned, bool, unsigned, bool>, std::pair<ImportedMesh, UvSource>> groups;
    std::size_t vertices = 0;
    for (const auto& [from, to_world] : placed) {
        const auto [group, is_new] = groups.try_emplace(
            {from->mMaterialIndex, from->HasNormals(), from->GetNumUVChannels(), from->HasVertexColors(0)});
        auto& [imported, uvs] = group->second;
        if (is_new) uvs = read_material(scene, *scene.mMaterials[from->mMaterialIndex], imported);
        const std::size_t before = imported.mesh.positions.size();
        append_triangles(imported.mesh, *from, to_world, uvs);
        vertices += imported.mesh.positions.size() - before;
        if (vertices > limits::vertices) return over_limit(limits::vertices, "vertices");
    }
    for (auto& [layout, group] : groups) {
        if (!group.first.mesh.indices.empty()) import.meshes.push_back(std::move(group.first));
    }
    return {};
}

/// Gives the error, if there is one.
std::string run_assimp(const Path& path, const std::string& bytes, Import& import) {
    Files files{path, bytes, import.missing_files};
    aiFileIO io{Files::open, Files::close, reinterpret_cast<char*>(&files)};
    constexpr unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
    const aiScene* const scene = aiImportFileEx(path.c_str(), steps, &io);
    if (scene == nullptr) return std::string("the model is damaged or empty: ") + aiGetErrorString();
    try {
        return read_meshes(*scene, import);
    } catch (const std::bad_alloc&) {
        return "there is not enough memory to read the model";
    }
}

}  // namespace
}  // namespace flinch::io

int main(int argc, char** argv) {
    using namespace flinch::io;
    if (argc != 2) return 2;
    std::ios::sync_with_stdio(false);
    std::ostringstream bytes;
    bytes << std::cin.rdbuf();
    Import import;
    std::string error = run_assimp(argv[1], std::move(bytes).str(), import);
    Channel(stdout, true).pass(import, error);
    std::quick_exit(0);  // Freeing a large model takes time, and nothing needs it.
}
