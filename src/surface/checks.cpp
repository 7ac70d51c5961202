// Refuses meshes that cannot be drawn.
#include <algorithm>
#include <numeric>

#include <flinch/limits.hpp>

#include "base/checks.hpp"
#include "surface/preparation.hpp"

namespace flinch::surface {
namespace {

Error bad_mesh(std::string message) { return {ErrorCode::bad_mesh, std::move(message)}; }

std::span<const float> numbers_of(std::span<const float> vector) { return vector; }
std::span<const float> numbers_of(const float& scalar) { return {&scalar, 1}; }

template <class Value>
Status check_array(const char* name, const std::vector<Value>& values, std::size_t count) {
    if (!values.empty() && values.size() != count)
        return bad_mesh(std::to_string(values.size()) + " " + name + " for " + std::to_string(count) +
                        " positions");
    constexpr Range range{-1e9, 1e9};
    for (std::size_t i = 0; i < values.size(); ++i) {
        for (const float number : numbers_of(values[i])) {
            if (!range.contains(number))
                return bad_mesh(std::string(name) + "[" + std::to_string(i) +
                                "]: " + check_number(number, range).error().message);
        }
    }
    return {};
}

Status check_mesh(Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    for (const Status& status :
         {check_array("positions", mesh.positions, count), check_array("normals", mesh.normals, count),
          check_array("uvs", mesh.uvs, count), check_array("colors", mesh.colors, count),
          check_array("alphas", mesh.alphas, count)}) {
        if (!status) return status;
    }
    if (auto status = check_number(mesh.material.alpha, {0, 1}); !status)
        return status.error().within("alpha");
    if (auto status = check_number(mesh.material.alpha_cutoff, {0, 1e9}); !status)
        return status.error().within("alpha_cutoff");
    if (mesh.indices.empty()) {
        mesh.indices.resize(count);
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
    }
    if (mesh.indices.size() % 3 != 0)
        return bad_mesh(std::to_string(mesh.indices.size()) + " corners do not make whole triangles");
    if (const auto largest = std::max_element(mesh.indices.begin(), mesh.indices.end());
        largest != mesh.indices.end() && *largest >= count) {
        return bad_mesh("the index " + std::to_string(*largest) + " is past its " + std::to_string(count) +
                        " positions");
    }
    const auto& texture = mesh.material.texture;
    if (texture && (texture->format().channels != Channels::rgba || texture->format().sample != Sample::u8 ||
                    texture->bytes() == 0)) {
        return Error{ErrorCode::bad_image, "the texture is not RGBA8"};
    }
    mesh.normals.resize(count);
    for (Float3& normal : mesh.normals) normal = floats(unit(vec(normal), vec3(0)));
    return {};
}

}  // namespace

Status check_meshes(std::span<Mesh> meshes) {
    std::size_t vertices = 0;
    std::size_t corners = 0;
    for (const Mesh& mesh : meshes) {
        vertices += mesh.positions.size();
        corners += mesh.indices.empty() ? mesh.positions.size() : mesh.indices.size();
    }
    if (vertices > limits::vertices || corners / 3 > limits::triangles) {
        return Error{ErrorCode::over_limit, "the model is over the limit of " + to_text(limits::vertices) +
                                                " vertices or " + to_text(limits::triangles) + " triangles"};
    }
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (auto status = check_mesh(meshes[i]); !status)
            return status.error().within("mesh " + std::to_string(i));
    }
    if (corners == 0) return bad_mesh("the model has no triangles");
    if (extent_of(meshes).radius < 1e-9F)
        return bad_mesh("the model has no size: all its vertices are at one point");
    return {};
}

}  // namespace flinch::surface
