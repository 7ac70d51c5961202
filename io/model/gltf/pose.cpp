#include "io/model/gltf/pose.hpp"

#include <cmath>

namespace flinch::io::gltf {
namespace {

using glm::dmat3;
using glm::dmat4;
using glm::dvec3;
using glm::dvec4;

Float3 floats(glm::vec3 vector) { return {vector.x, vector.y, vector.z}; }

dvec4 finite_or_zero(dvec4 vector) {
    return std::isfinite(vector.x + vector.y + vector.z + vector.w) ? vector : dvec4(0);
}

/// Where a vertex goes, with what follows for its normal and its triangles.
struct Placement {
    explicit Placement(const dmat4& matrix) : to_world(matrix) {
        // The cofactors, unlike the inverse, exist for a transform that flattens the mesh.
        const dmat3 axes(matrix);
        for_normals = {glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                       glm::cross(axes[0], axes[1])};
        is_mirrored = glm::dot(axes[0], for_normals[0]) < 0;
        if (is_mirrored) for_normals = -for_normals;
    }

    /// Zero, which asks for a normal to be made, if there is no direction.
    [[nodiscard]] Float3 normal(dvec3 stored) const {
        const dvec3 turned = for_normals * stored;
        const double length = glm::length(turned);
        return std::isnormal(length) ? floats(turned / length) : Float3{};
    }

    dmat4 to_world;
    dmat3 for_normals{};
    bool is_mirrored = false;
};

/// The mean of the vertex's joints by their weights, whose sum may be off after quantization. A vertex with
/// no weight follows its first joint.
dmat4 skinning_matrix(const Primitive& primitive, std::span<const dmat4> joints, std::size_t vertex) {
    const auto joint = [&](double index) -> const dmat4& {
        if (!(index >= 0 && index < static_cast<double>(joints.size())))
            throw damaged("a vertex has the joint {}, but its skin has {}", index, joints.size());
        return joints[static_cast<std::size_t>(index)];
    };
    dmat4 sum(0);
    double total = 0;
    for (const Influences& set : primitive.influences) {
        const dvec4 indices = (*set.joints)[vertex];
        const dvec4 weights = (*set.weights)[vertex];
        for (int i = 0; i < 4; ++i) {
            if (weights[i] != 0) sum += joint(indices[i]) * weights[i];
            total += weights[i];
        }
    }
    return total != 0 ? sum / total : joint((*primitive.influences[0].joints)[vertex].x);
}

void append_vertex(Mesh& mesh, const Primitive& primitive, const Pose& pose, std::size_t vertex,
                   const Placement& placement) {
    const Attributes& own = primitive.attributes;
    const auto morphed = [&](const Accessor* Attributes::* attribute) {
        dvec4 value = (*(own.*attribute))[vertex];
        for (const auto& [target, weight] : pose.morphs) {
            const Accessor* const offsets =
                target < primitive.targets.size() ? primitive.targets[target].*attribute : nullptr;
            if (offsets != nullptr) value += (*offsets)[vertex] * weight;
        }
        return value;
    };
    mesh.positions.push_back(floats(placement.to_world * dvec4(dvec3(morphed(&Attributes::positions)), 1)));
    if (own.normals != nullptr) mesh.normals.push_back(placement.normal(morphed(&Attributes::normals)));
    if (own.uvs != nullptr) {
        const glm::vec2 uv = primitive.material->uv_transform *
                             dvec3(glm::dvec2(finite_or_zero(morphed(&Attributes::uvs))), 1);
        mesh.uvs.push_back({uv.x, uv.y});
    }
    if (own.colors != nullptr) {
        const glm::vec4 color = glm::clamp(finite_or_zero(morphed(&Attributes::colors)), 0.0, 1.0);
        mesh.colors.push_back(floats(color));
        if (own.colors->components == 4) mesh.alphas.push_back(color.a);
    }
}

}  // namespace

void append_posed(Mesh& mesh, const Primitive& primitive, const Pose& pose) {
    const auto base = static_cast<std::uint32_t>(mesh.positions.size());
    const bool is_skinned = !pose.joints.empty() && !primitive.influences.empty();
    Placement placement(pose.to_world);
    std::vector<bool> is_mirrored;
    for (const std::uint32_t vertex : primitive.vertices) {
        if (is_skinned) placement = Placement(skinning_matrix(primitive, pose.joints, vertex));
        append_vertex(mesh, primitive, pose, vertex, placement);
        is_mirrored.push_back(placement.is_mirrored);
    }
    for (std::size_t first = 0; first < primitive.corners.size(); first += 3) {
        const std::uint32_t* const corners = &primitive.corners[first];
        const bool swaps = is_mirrored[corners[0]];
        mesh.indices.insert(mesh.indices.end(), {base + corners[0], base + corners[swaps ? 2 : 1],
                                                 base + corners[swaps ? 1 : 2]});
    }
}

}  // namespace flinch::io::gltf
