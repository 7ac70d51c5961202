#pragma once

#include "io/model/gltf/accessor.hpp"

namespace flinch::io::gltf {

/// The node hierarchy, at rest.
class Nodes {
public:
    /// Refuses a hierarchy that is not a set of trees.
    Nodes(const Asset& asset, Accessors& accessors);

    /// The nodes of the default scene, each before its children. A file with no scene shows all its nodes.
    [[nodiscard]] std::vector<std::size_t> in_scene() const;

    [[nodiscard]] const glm::dmat4& to_world(std::size_t node) const { return to_world_[node]; }

    /// For each joint of the skin with this index, from the mesh's space to the world.
    const std::vector<glm::dmat4>& joint_matrices(const Value& skin_index);

private:
    [[nodiscard]] std::vector<std::size_t> descend_from(std::vector<std::size_t> roots) const;

    const Asset& asset_;
    Accessors& accessors_;
    std::vector<std::vector<std::size_t>> children_;
    std::vector<std::size_t> roots_;
    std::vector<glm::dmat4> to_world_;
    std::map<std::size_t, std::vector<glm::dmat4>> skins_;
};

/// The copies that EXT_mesh_gpu_instancing makes of a node's mesh. Without it there is one.
class Instances {
public:
    Instances(const Value& node, Accessors& accessors);

    [[nodiscard]] std::size_t size() const { return count_; }

    /// Into the node's space.
    glm::dmat4 operator[](std::size_t index) const;

private:
    std::size_t count_ = 1;
    const Accessor* translations_ = nullptr;
    const Accessor* rotations_ = nullptr;
    const Accessor* scales_ = nullptr;
};

}  // namespace flinch::io::gltf
