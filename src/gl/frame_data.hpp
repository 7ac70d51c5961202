#pragma once

#include <array>
#include <map>
#include <vector>

#include "field/field.hpp"
#include "gl/map_pool.hpp"
#include "gl/programs.hpp"

namespace flinch::gl {

using Float4 = std::array<float, 4>;

Float4 floats(auto... values) { return {static_cast<float>(values)...}; }

/// A field's primitives in the single-precision layout that the shaders read. It reuses its memory.
struct FrameData {
    /// Up to here a float can say where an entry is. Packing stops just past it.
    static constexpr std::size_t most_entries = 1 << 24;

    /// Three for each ring, six for each mask and then each map, and then what only some of those have.
    std::vector<Float4> table;
    std::size_t maps_start = 0;
    Float4 grid{};
    Content content;  // The least that serves.

    void pack(const Field& field, const Grid& samples, const MapPool& pool);

    /// For packing a table by hand: makes room for its fixed entries, after which knots are added.
    void start_table(std::size_t entries);
    float profile_code(const Ring& ring);

private:
    float ring_code(const Ring& ring, const Grid& samples);
    void put_map(std::size_t place, const MapLayer& map, float look, const Grid& samples,
                 const MapPool& pool);

    std::map<const Profile::Table*, std::size_t> knot_starts_;
};

}  // namespace flinch::gl
