#include "io/model/gltf/nodes.hpp"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace flinch::io::gltf {
namespace {

using glm::dmat4;
using glm::dvec3;
using glm::dvec4;

constexpr dvec4 no_rotation(0, 0, 0, 1);

/// `rotation` is a quaternion with w last. Quantized ones are not quite of unit length.
dmat4 compose(dvec3 translation, dvec4 rotation, dvec3 scale) {
    const glm::dquat unit = glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
    return glm::scale(glm::translate(dmat4(1), translation) * glm::mat4_cast(unit), scale);
}

dmat4 to_parent(const Value& node) {
    const Value numbers = node["matrix"];
    if (!numbers)
        return compose(node["translation"].vector(dvec3(0)), node["rotation"].vector(no_rotation),
                       node["scale"].vector(dvec3(1)));
    if (numbers.size() != 16) throw numbers.expected("16 numbers");
    dmat4 matrix;
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = numbers.item(i).number();
    return matrix;
}

}  // namespace

Nodes::Nodes(const Asset& asset, Accessors& accessors) : asset_(asset), accessors_(accessors) {
    const Value nodes = asset["nodes"];
    std::vector<std::optional<std::size_t>> parents(nodes.size());
    children_.resize(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const Value& index : nodes.item(node)["children"].items()) {
            const std::size_t child = index.index_in(nodes);
            if (parents[child]) throw index.error(fmt::format("node {} has a parent already", child));
            parents[child] = node;
            children_[node].push_back(child);
        }
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (!parents[node]) roots_.push_back(node);
    }
    // With one parent each, the nodes that no root reaches hang from a cycle.
    const std::vector<std::size_t> order = descend_from(roots_);
    if (order.size() < nodes.size()) throw nodes.error("a node is its own ancestor");
    to_world_.resize(nodes.size());
    for (const std::size_t node : order) {
        const std::optional<std::size_t> parent = parents[node];
        to_world_[node] = (parent ? to_world_[*parent] : dmat4(1)) * to_parent(nodes.item(node));
    }
}

std::vector<std::size_t> Nodes::descend_from(std::vector<std::size_t> roots) const {
    std::vector<std::size_t> order;
    std::vector<bool> is_visited(children_.size());
    std::vector<std::size_t> stack = std::move(roots);
    std::ranges::reverse(stack);
    while (!stack.empty()) {
        const std::size_t node = stack.back();
        stack.pop_back();
        if (is_visited[node]) continue;
        is_visited[node] = true;
        order.push_back(node);
        stack.insert(stack.end(), children_[node].rbegin(), children_[node].rend());
    }
    return order;
}

std::vector<std::size_t> Nodes::in_scene() const {
    const Value scenes = asset_["scenes"];
    if (scenes.size() == 0) return descend_from(roots_);
    const Value scene = asset_["scene"] ? asset_["scene"].item_of(scenes) : scenes.item(0);
    std::vector<std::size_t> roots;
    for (const Value& index : scene["nodes"].items()) roots.push_back(index.index_in(asset_["nodes"]));
    return descend_from(std::move(roots));
}

const std::vector<dmat4>& Nodes::joint_matrices(const Value& skin_index) {
    const auto [known, is_new] = skins_.try_emplace(skin_index.index_in(asset_["skins"]));
    std::vector<dmat4>& matrices = known->second;
    if (!is_new) return matrices;
    const Value skin = skin_index.item_of(asset_["skins"]);
    for (const Value& joint : skin["joints"].items())
        matrices.push_back(to_world_[joint.index_in(asset_["nodes"])]);
    if (const Value index = skin["inverseBindMatrices"]) {
        const Accessor& inverses = accessors_.get(index, {"MAT4"}, matrices.size());
        for (std::size_t i = 0; i < matrices.size(); ++i)
            matrices[i] *= dmat4(inverses.column(i, 0), inverses.column(i, 1), inverses.column(i, 2),
                                 inverses.column(i, 3));
    }
    return matrices;
}

Instances::Instances(const Value& node, Accessors& accessors) {
    const Value attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    std::optional<std::size_t> count;
    const auto attribute = [&](const char* name, std::string_view type) -> const Accessor* {
        if (!attributes[name]) return nullptr;
        const Accessor& accessor = accessors.get(attributes[name], {type}, count.value_or(0));
        if (!count) count = accessor.count;
        return &accessor;
    };
    translations_ = attribute("TRANSLATION", "VEC3");
    rotations_ = attribute("ROTATION", "VEC4");
    scales_ = attribute("SCALE", "VEC3");
    count_ = count.value_or(1);
}

dmat4 Instances::operator[](std::size_t index) const {
    const auto value = [&](const Accessor* accessor, dvec4 fallback) {
        return accessor != nullptr ? (*accessor)[index] : fallback;
    };
    return compose(value(translations_, dvec4(0)), value(rotations_, no_rotation), value(scales_, dvec4(1)));
}

}  // namespace flinch::io::gltf
