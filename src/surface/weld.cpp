// Finds the vertices that share a position.
#include <algorithm>
#include <cmath>

#include <hwy/cache_control.h>

#include "surface/preparation.hpp"

namespace flinch::surface {

std::vector<std::uint32_t> weld(std::span<Mesh> meshes, const Extent& extent) {
    std::size_t count = 0;
    for (const Mesh& mesh : meshes) count += mesh.positions.size();
    std::vector<Float3> points;
    points.reserve(count);
    for (const Mesh& mesh : meshes) points.insert(points.end(), mesh.positions.begin(), mesh.positions.end());

    // A hash of cells that are far wider than the tolerance, so that most searches look in just one.
    const double tolerance = extent.radius * 1e-6;
    const double cells_a_unit = 1 / (32 * tolerance);
    const auto cell_of = [&](const Float3& point, double shift) {
        return glm::ivec3((glm::dvec3(vec(point)) - glm::dvec3(extent.box.least) + shift) * cells_a_unit +
                          1.37);
    };
    std::vector<std::uint32_t> slots(std::size_t{2} << static_cast<int>(std::log2(count) + 1), none);
    const auto first_slot = [&](glm::ivec3 cell) {
        const std::uint64_t key = (static_cast<std::uint64_t>(cell.x) << 42U) ^
                                  (static_cast<std::uint64_t>(cell.y) << 21U) ^
                                  static_cast<std::uint64_t>(cell.z);
        const std::uint64_t mixed = key * 0x9E3779B97F4A7C15;
        return static_cast<std::size_t>((mixed ^ mixed >> 32U) * 0xD6E8FEB86659FD93 >> 32U) &
               (slots.size() - 1);
    };
    const auto next_slot = [&](std::size_t slot) { return (slot + 1) & (slots.size() - 1); };
    const auto find_in = [&](glm::ivec3 cell, const Float3& point) {
        for (std::size_t slot = first_slot(cell); slots[slot] != none; slot = next_slot(slot)) {
            const vec3 apart = glm::abs(vec(points[slots[slot]]) - vec(point));
            if (std::max({apart.x, apart.y, apart.z}) <= tolerance) return slots[slot];
        }
        return none;
    };

    // A large table is in no cache, so a point's slot is asked for early, and then the point that it holds.
    constexpr std::size_t lead = 16;
    std::array<std::size_t, 2 * lead> homes{};
    const auto home_of = [&](std::size_t i) -> std::size_t& { return homes[i % homes.size()]; };
    const auto look_ahead = [&](std::size_t i) {
        if (i >= count) return;
        home_of(i) = first_slot(cell_of(points[i], 0));
        hwy::Prefetch(&slots[home_of(i)]);
        const std::uint32_t held = i >= lead / 2 ? slots[home_of(i - lead / 2)] : none;
        if (held != none) hwy::Prefetch(&points[held]);
    };
    for (std::size_t i = 0; i < lead; ++i) look_ahead(i);

    std::vector<std::uint32_t> welds(count, none);
    for (std::uint32_t i = 0; i < count; ++i) {
        look_ahead(i + lead);
        const glm::ivec3 low = cell_of(points[i], -tolerance);
        const glm::ivec3 spread = cell_of(points[i], tolerance) - low;
        const int corners = spread == glm::ivec3(0) ? 1 : 8;
        for (int corner = 0; corner < corners && welds[i] == none; ++corner) {
            const glm::ivec3 step{corner & 1, corner >> 1 & 1, corner >> 2};
            if (glm::all(glm::lessThanEqual(step, spread))) welds[i] = find_in(low + step, points[i]);
        }
        if (welds[i] != none) continue;
        std::size_t slot = home_of(i);
        while (slots[slot] != none) slot = next_slot(slot);
        slots[slot] = welds[i] = i;
    }
    auto first = welds.begin();
    for (Mesh& mesh : meshes) {
        for (Float3& position : mesh.positions) position = points[*first++];
    }
    return welds;
}

}  // namespace flinch::surface
