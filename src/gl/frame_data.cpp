#include "gl/frame_data.hpp"

#include <algorithm>
#include <cmath>

namespace flinch::gl {
namespace {

/// Keeps 8 bits, so that the product with any sample's index fits a float.
double coarse(double step) {
    const double shifted = step * (0x1p45 + 1);  // Veltkamp's splitting.
    return shifted - (shifted - step);
}

void append(std::vector<Float4>& entries, std::initializer_list<Float4> more) {
    for (const Float4& entry : more) entries.push_back(entry);
}

}  // namespace

/// `look` is a map's relief, or whether a mask inverts.
void FrameData::put_map(std::size_t place, const MapLayer& map, float look, const Grid& samples,
                        const MapPool& pool) {
    const bool has_extras = map.window || map.mask != no_mask;
    const std::size_t extras = has_extras ? table.size() : 0;
    if (has_extras) {
        append(table, {floats(map.mask, 0, 0, 0)});
        constexpr Slab everywhere{{}, 1, 1};
        for (const Slab& slab : map.window.value_or(std::array{everywhere, everywhere})) {
            const double depth = dot(slab.normal, samples.position(0, 0));
            const Vec2 normal = slab.normal * samples.step;
            append(table, {floats(normal.x, normal.y, slab.from_first + depth, slab.from_second - depth)});
        }
    }
    content.has_windows = content.has_windows || map.window;

    const auto start = pool.place_of(*map.texels);
    const Size size = (*map.texels)->size;
    const Vec2 across = map.to_texels.x_axis * samples.step.x;
    const Vec2 down = map.to_texels.y_axis * samples.step.y;
    const Matrix2 rough{{coarse(across.x), coarse(across.y)}, {coarse(down.x), coarse(down.y)}};
    const Matrix2 rest{across - rough.x_axis, down - rough.y_axis};
    Vec2 origin = map.origin + map.to_texels * samples.position(0, 0);
    if (map.repeats) origin = {std::fmod(origin.x, size.width), std::fmod(origin.y, size.height)};
    const Vec2 whole{std::floor(origin.x), std::floor(origin.y)};

    const auto matrix = [](const Matrix2& m) {
        return floats(m.x_axis.x, m.x_axis.y, m.y_axis.x, m.y_axis.y);
    };
    Float4* const entries = &table[maps_start + 6 * place];
    entries[0] = matrix(rough);
    entries[1] = matrix(rest);
    entries[2] = floats(whole.x, whole.y, origin.x - whole.x, origin.y - whole.y);
    entries[3] = matrix(map.gain);
    entries[4] = floats(size.width, size.height, start[0], start[1]);
    entries[5] = floats(map.neutral, map.repeats, look, extras);
}

/// The profile's code or, negated, where that and the ring's extras are.
float FrameData::ring_code(const Ring& ring, const Grid& samples) {
    const bool has_extras = !ring.is_whole_circle || ring.shape >= Ring::crests || ring.mask != no_mask;
    content.has_detail =
        content.has_detail || has_extras || ring.needs_local_origin || ring.shape != Ring::smooth;
    content.has_extras = content.has_extras || has_extras;
    content.has_outlines = content.has_outlines || !ring.is_whole_circle;
    content.has_shapes = content.has_shapes || (ring.shape != Ring::smooth && ring.shape < Ring::crests);
    content.has_crests = content.has_crests || ring.shape == Ring::crests;
    content.has_twists = content.has_twists || ring.shape == Ring::twist;

    const float profile = profile_code(ring);
    if (!has_extras) return profile;
    const auto& [middle, edge, ramp] = ring.arc;
    const Oval& oval = ring.oval;
    append(table, {floats(profile, ring.mask, ring.relief, samples.has_color ? ring.glow : 0),
                   floats(oval.x_scale, -oval.shear * oval.x_scale, oval.y_scale, oval.stretch()),
                   floats(middle[0] * ramp, middle[1] * ramp, edge * ramp, 0)});
    return -static_cast<float>(table.size() - 3);
}

void FrameData::pack(const Field& field, const Grid& samples, const MapPool& pool) {
    const Vec2 first = samples.position(0, 0);
    grid = floats(first.x, first.y, samples.step.x, samples.step.y);

    const std::size_t layers = field.masks.size() + field.maps.size();
    const auto count = [](std::size_t found, std::size_t most) {
        return found <= most ? static_cast<int>(found) : Content::any_number;
    };
    content = {.has_rings = !field.rings.empty(),
               .has_detail = false,
               .has_extras = false,
               .has_outlines = false,
               .has_shapes = false,
               .has_crests = false,
               .has_twists = false,
               .has_tint = field.has_tint,
               .has_glow = field.has_glow,
               .has_windows = false,
               .has_decals = field.decals > 0 || layers > uniform_maps,
               .maps = count(field.wide_maps().size(), 2),
               .masks = count(field.masks.size(), 1)};
    maps_start = 3 * std::max<std::size_t>(field.rings.size(), 1);
    start_table(maps_start + 6 * layers);
    std::size_t next = 0;
    for (const Ring& ring : field.rings) {
        const auto origin_along = [&](double center, double length) {
            return static_cast<float>(ring.needs_local_origin ? std::clamp(center, 0.0, length) : center);
        };
        const Vec2 origin{origin_along(ring.center.x, field.frame.width),
                          origin_along(ring.center.y, field.frame.height)};
        const double unit = 1 / ring.half_width;
        const Vec2 away = ring.oval.to_round(origin - ring.center) * unit;
        const double radius = ring.radius * unit;
        const auto tint = samples.has_color ? ring.tint : std::array<float, 3>{};
        const float code = ring_code(ring, samples);
        table[next++] = floats(origin.x, origin.y, unit, radius);
        table[next++] = floats(ring.amplitude, tint[0], tint[1], tint[2]);
        table[next++] = floats(away.x, away.y, dot(away, away) - radius * radius, code);
    }

    next = 0;
    for (const Stencil& mask : field.masks) put_map(next++, mask.levels, mask.inverts ? 1 : 0, samples, pool);
    for (const MapLayer& map : field.maps) put_map(next++, map, map.relief, samples, pool);
}

void FrameData::start_table(std::size_t entries) {
    table.resize(entries);
    knot_starts_.clear();
}

/// A drawn profile's knots are added once, however many rings share them. They come after at least
/// three entries, so their place is never mistaken for a named shape.
float FrameData::profile_code(const Ring& ring) {
    if (ring.shape == Ring::twist) return -1;
    if (ring.shape == Ring::crests) {
        const auto& [phase, frequency, decay, sharpness, center_u] = ring.train;
        append(table, {floats(phase, frequency, -decay, sharpness), floats(center_u, 0, 0, 0)});
        return static_cast<float>(table.size() - 2);
    }
    if (ring.table == nullptr) return ring.shape;
    const auto [entry, is_new] = knot_starts_.try_emplace(ring.table, table.size());
    const int segments = ring.table->segments();
    for (int i = 0; is_new && i <= segments && table.size() <= most_entries; ++i)
        append(table, {floats(ring.table->knots[i], ring.table->knots[i + 1], segments, 0)});
    return static_cast<float>(entry->second);
}

}  // namespace flinch::gl
