// Splits long edges.
#include <algorithm>
#include <limits>
#include <unordered_map>

#include "surface/preparation.hpp"

namespace flinch::surface {
namespace {

float squared_length(const Mesh& mesh, std::uint32_t a, std::uint32_t b) {
    const vec3 edge = vec(mesh.positions[a]) - vec(mesh.positions[b]);
    return glm::dot(edge, edge);
}

void split_edges(Mesh& mesh, float longest_squared) {
    std::unordered_map<std::uint64_t, std::uint32_t> middles;
    const auto middle_of = [&](std::uint32_t a, std::uint32_t b) {
        if (squared_length(mesh, a, b) <= longest_squared) return none;
        const auto [entry, is_new] =
            middles.try_emplace(std::uint64_t{std::min(a, b)} << 32U | std::max(a, b));
        if (is_new) entry->second = add_between(mesh, a, b);
        return entry->second;
    };
    std::vector<std::uint32_t> out;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        std::array corners{mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]};
        std::array mids{middle_of(corners[0], corners[1]), middle_of(corners[1], corners[2]),
                        middle_of(corners[2], corners[0])};
        // Turns the triangle so that its split edges come first.
        for (int turn = 0; turn < 2 && (mids[0] == none || mids[2] != none); ++turn) {
            std::rotate(corners.begin(), corners.begin() + 1, corners.end());
            std::rotate(mids.begin(), mids.begin() + 1, mids.end());
        }
        const auto [a, b, c] = corners;
        const auto [ab, bc, ca] = mids;
        if (ab == none) {
            out.insert(out.end(), &mesh.indices[first], &mesh.indices[first] + 3);
        } else if (bc == none) {
            out.insert(out.end(), {a, ab, c, ab, b, c});
        } else if (ca != none) {
            out.insert(out.end(), {a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca});
        } else if (squared_length(mesh, a, bc) < squared_length(mesh, ab, c)) {
            out.insert(out.end(), {ab, b, bc, a, ab, bc, a, bc, c});
        } else {
            out.insert(out.end(), {ab, b, bc, a, ab, c, ab, bc, c});
        }
    }
    mesh.indices = std::move(out);
}

}  // namespace

std::uint32_t add_between(Mesh& mesh, std::uint32_t a, std::uint32_t b) {
    const auto add = [&](auto& values) {
        if (!values.empty()) values.push_back(floats((vec(values[a]) + vec(values[b])) * 0.5F));
    };
    add(mesh.positions);
    add(mesh.uvs);
    add(mesh.colors);
    if (!mesh.alphas.empty()) mesh.alphas.push_back((mesh.alphas[a] + mesh.alphas[b]) / 2);
    mesh.normals.push_back(floats(unit(vec(mesh.normals[a]) + vec(mesh.normals[b]), vec(mesh.normals[a]))));
    return static_cast<std::uint32_t>(mesh.positions.size() - 1);
}

bool subdivide(std::span<Mesh> meshes, const Extent& extent) {
    constexpr std::size_t most_triangles = 400'000;
    // Far from the origin, floats are too sparse to put a point in the middle of a short edge.
    const float reach = glm::length(extent.box.middle()) + extent.radius;
    const float longest = std::max(extent.radius / 32, 8 * std::numeric_limits<float>::epsilon() * reach);
    for (bool has_split = false;; has_split = true) {
        std::size_t triangles = 0;
        std::size_t splits = 0;  // Each makes one more triangle.
        for (const Mesh& mesh : meshes) {
            triangles += mesh.indices.size() / 3;
            for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
                splits += squared_length(mesh, mesh.indices[i], mesh.indices[i % 3 == 2 ? i - 2 : i + 1]) >
                                  longest * longest
                              ? 1
                              : 0;
            }
        }
        // A dense model may still have a few long edges, such as those of its base.
        if (splits == 0 || (triangles + splits > most_triangles && splits > triangles / 8)) return has_split;
        for (Mesh& mesh : meshes) split_edges(mesh, longest * longest);
    }
}

}  // namespace flinch::surface
