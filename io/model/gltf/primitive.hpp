#pragma once

#include "io/model/gltf/accessor.hpp"
#include "io/model/gltf/material.hpp"

namespace flinch::io::gltf {

/// The attributes of a primitive or of a morph target. Those that it lacks are null.
struct Attributes {
    const Accessor* positions = nullptr;
    const Accessor* normals = nullptr;
    const Accessor* uvs = nullptr;  // The set that the material reads.
    const Accessor* colors = nullptr;
};

/// Four joints for each vertex, and their weights.
struct Influences {
    const Accessor* joints;
    const Accessor* weights;
};

/// Triangles before they are morphed, skinned or placed.
struct Primitive {
    const MappedMaterial* material = nullptr;
    Attributes attributes;
    std::vector<Attributes> targets;
    std::vector<Influences> influences;
    std::vector<std::uint32_t> vertices;  // The accessors' elements that the triangles use, in order.
    std::vector<std::uint32_t> corners;   // Into `vertices`, three for each triangle.
};

/// Reads each of an asset's meshes and materials once.
class Primitives {
public:
    Primitives(Asset& asset, Accessors& accessors) : asset_(asset), accessors_(accessors) {}

    /// Those that have triangles, in the mesh with this index. They last as long as this does.
    const std::vector<Primitive>& of_mesh(const Value& index);

private:
    Primitive read(const Value& json);
    const MappedMaterial& material_of(const Value& index);
    Attributes read_attributes(const Value& json, std::size_t uv_set, std::size_t count);
    std::vector<std::uint32_t> read_corners(const Value& json);
    void count_triangles(std::size_t count);
    void renumber(Primitive& primitive);

    Asset& asset_;
    Accessors& accessors_;
    std::map<std::size_t, std::vector<Primitive>> meshes_;
    std::map<std::optional<std::size_t>, MappedMaterial> materials_;
    std::size_t triangles_ = 0;
    std::vector<std::uint32_t> places_;  // For `renumber`, which leaves it all unset.
};

}  // namespace flinch::io::gltf
