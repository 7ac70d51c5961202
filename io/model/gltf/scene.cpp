// Turns a glTF file's scene into meshes, one for each material and set of attributes.
#include <flinch/limits.hpp>

#include "io/model/formats.hpp"
#include "io/model/gltf/nodes.hpp"
#include "io/model/gltf/pose.hpp"

namespace flinch::io {
namespace gltf {
namespace {

class SceneReader {
public:
    explicit SceneReader(Asset& asset)
        : asset_(asset), accessors_(asset), nodes_(asset, accessors_), primitives_(asset, accessors_) {}

    std::vector<Mesh> read() {
        // A small file can show one mesh many times over, so all is counted before any is copied.
        std::vector<MeshNode> shown;
        for (const std::size_t index : nodes_.in_scene()) {
            const Value node = asset_["nodes"].item(index);
            if (!node["mesh"]) continue;
            const MeshNode mesh_node = read_node(node, nodes_.to_world(index));
            if (mesh_node.primitives.empty() || mesh_node.instances.size() == 0) continue;
            count(mesh_node);
            shown.push_back(mesh_node);
        }
        for (const MeshNode& node : shown) {
            Pose pose = node.pose;
            for (std::size_t i = 0; i < node.instances.size(); ++i) {
                pose.to_world = node.pose.to_world * node.instances[i];
                for (const Primitive& primitive : node.primitives)
                    append_posed(mesh_for(primitive), primitive, pose);
            }
        }
        return std::move(meshes_);
    }

private:
    struct MeshNode {
        std::span<const Primitive> primitives;
        Instances instances;
        Pose pose;
    };

    MeshNode read_node(const Value& node, const glm::dmat4& to_world) {
        const Value weights =
            node["weights"] ? node["weights"] : node["mesh"].item_of(asset_["meshes"])["weights"];
        Pose pose{morphs_of(weights), {}, to_world};
        if (node["skin"]) pose.joints = nodes_.joint_matrices(node["skin"]);
        return {primitives_.of_mesh(node["mesh"]), Instances(node, accessors_), pose};
    }

    std::span<const MorphWeight> morphs_of(const Value& weights) {
        if (!weights) return {};
        const auto [known, is_new] = morphs_.try_emplace(weights.place());
        for (std::size_t target = 0; is_new && target < weights.size(); ++target) {
            if (const double weight = weights.item(target).number(); weight != 0)
                known->second.push_back({target, weight});
        }
        return known->second;
    }

    void count(const MeshNode& node) {
        for (const Primitive& primitive : node.primitives) {
            const std::size_t vertices = node.instances.size() * primitive.vertices.size();
            triangles_ += node.instances.size() * (primitive.corners.size() / 3);
            check_limit(triangles_, limits::triangles, "triangles");
            vertices_ += vertices;
            check_limit(vertices_, limits::vertices, "vertices");
            influences_ += vertices * (node.pose.morphs.size() + primitive.influences.size());
            check_limit(influences_, 16 * limits::vertices,
                        "morph targets and sets of joints, over all vertices");
        }
    }

    Mesh& mesh_for(const Primitive& primitive) {
        const Attributes& has = primitive.attributes;
        const auto [known, is_new] =
            mesh_numbers_.try_emplace({primitive.material, has.normals != nullptr, has.uvs != nullptr,
                                       has.colors != nullptr ? has.colors->components : 0},
                                      meshes_.size());
        if (is_new) meshes_.push_back({.positions = {}, .material = primitive.material->material});
        return meshes_[known->second];
    }

    Asset& asset_;
    Accessors accessors_;
    Nodes nodes_;
    Primitives primitives_;
    std::map<std::string, std::vector<MorphWeight>> morphs_;  // By the place of their list.
    std::size_t triangles_ = 0;
    std::size_t vertices_ = 0;
    std::size_t influences_ = 0;
    std::map<std::tuple<const MappedMaterial*, bool, bool, int>, std::size_t> mesh_numbers_;
    std::vector<Mesh> meshes_;
};

}  // namespace
}  // namespace gltf

std::vector<Mesh> read_gltf(std::string_view bytes, ModelFiles& files) {
    gltf::Asset asset(bytes, files);
    files.model().copyright = asset["asset"]["copyright"].text("");
    return gltf::SceneReader(asset).read();
}

}  // namespace flinch::io
