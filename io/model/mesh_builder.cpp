#include "io/model/mesh_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <meshoptimizer.h>

#include <flinch/limits.hpp>

#include "io/model/bad_model.hpp"
#include "io/model/triangulation.hpp"
#include "io/srgb.hpp"

namespace flinch::io {
namespace {

template <class Vector>
Vector finite_or_zero(const Vector& vector) {
    return std::ranges::all_of(vector, [](float part) { return std::isfinite(part); }) ? vector : Vector{};
}

Float3 linear_light(Float3 color) {
    for (float& part : color) part = part > 0 ? static_cast<float>(decode_srgb(std::min(part, 1.0F))) : 0;
    return color;
}

}  // namespace

Vec3 origin_for(std::span<const Vec3> positions) {
    if (positions.empty()) return {};
    constexpr double most_sizes_away = 1 << 14;  // There, a float's step is a thousandth of the size.
    Vec3 middle;
    double size = 0;
    double distance = 0;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        const auto [least, most] = std::ranges::minmax(positions, {}, axis);
        middle.*axis = std::midpoint(least.*axis, most.*axis);
        size = std::max(size, most.*axis - least.*axis);
        distance = std::max(distance, std::abs(middle.*axis));
    }
    return size > 0 && distance > most_sizes_away * size ? middle : Vec3{};
}

void MeshBuilder::add_face(std::span<const Vertex> corners) {
    face_.resize(corners.size());
    std::iota(face_.begin(), face_.end(), static_cast<std::uint32_t>(vertices_.size()));
    vertices_.insert(vertices_.end(), corners.begin(), corners.end());
    add_face(face_);
}

void MeshBuilder::add_face(std::span<const std::uint32_t> corners) {
    if (corners.size() < 3) return;
    check_limit(indices_.size() / 3 + corners.size() - 2, limits::triangles, "triangles");
    if (corners.size() == 3) {
        indices_.insert(indices_.end(), corners.begin(), corners.end());
        return;
    }
    outline_.clear();
    for (const std::uint32_t corner : corners) outline_.push_back(vertices_[corner].position);
    const std::size_t first = indices_.size();
    triangulate(outline_, indices_);
    for (std::uint32_t& index : std::span(indices_).subspan(first)) index = corners[index];
}

void MeshBuilder::finish(Layout layout, Material material, std::vector<Mesh>& meshes) {
    if (indices_.empty()) return;
    constexpr std::uint32_t none = ~0U;
    std::vector<std::uint32_t> classes(vertices_.size());  // Equal vertices share one. The unused have none.
    const std::size_t count = meshopt_generateVertexRemap(classes.data(), indices_.data(), indices_.size(),
                                                          vertices_.data(), vertices_.size(), sizeof(Vertex));
    check_limit(count, limits::vertices, "vertices");

    Mesh& mesh = meshes.emplace_back(Mesh{.positions = {}, .material = std::move(material)});
    const bool keeps_colors = layout.has_colors && !(mesh.material.texture && layout.has_uvs);
    std::vector<std::uint32_t> places(count, none);
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
        if (classes[i] == none || places[classes[i]] != none) continue;
        places[classes[i]] = static_cast<std::uint32_t>(mesh.positions.size());
        const Vertex& vertex = vertices_[i];
        mesh.positions.push_back(vertex.position);
        if (layout.has_normals) mesh.normals.push_back(finite_or_zero(vertex.normal));
        if (layout.has_uvs) mesh.uvs.push_back(finite_or_zero(Float2{vertex.uv[0], 1 - vertex.uv[1]}));
        if (keeps_colors) mesh.colors.push_back(linear_light(vertex.color));
    }
    for (std::uint32_t& index : indices_) index = places[classes[index]];
    mesh.indices = std::move(indices_);
    *this = {};
}

}  // namespace flinch::io
