#include "field/field.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace flinch {
namespace {

/// A subsampled plane's samples can sit a little outside the frame.
constexpr double margin = 16;

/// The largest slope of the offset against u, for an amplitude of 1.
double steepness_of(const Ring& ring) {
    switch (ring.shape) {
        case Ring::smooth: return 3.5;
        case Ring::classic: return 8.2;
        case Ring::sine: return 4;
        case Ring::drawn: return ring.table->steepness;
        case Ring::crests: return 7 * ring.train.frequency + ring.train.decay;
        case Ring::twist: break;
    }
    return 0;  // Its radius is 0, so nothing cancels.
}

bool needs_local_origin(const Ring& ring) {
    constexpr double distance_error = 3e-7;  // Relative, of a refined reciprocal square root.
    const double center_error = 6e-8 * std::max(std::abs(ring.center.x), std::abs(ring.center.y));
    const double u_error =
        (distance_error * (ring.radius + ring.half_width) + center_error) / ring.half_width;
    const double strength = std::abs(ring.amplitude);
    // A quarter of the tolerance, which leaves the rest to overlapping rings and to the filter.
    return u_error > 1e-3 ||
           u_error * steepness_of(ring) * strength > std::max(1.0 / 32, strength / 2048) / 4;
}

Vec2 half_of(Size frame) { return {frame.width / 2.0, frame.height / 2.0}; }

}  // namespace

Oval Oval::of(double aspect, double angle) {
    if (aspect == 1) return {};
    // The Cholesky factor of the ellipse's quadratic form.
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    const double squeeze = 1 / (aspect * aspect);
    const double along_x = cosine * cosine + sine * sine * squeeze;
    return {std::sqrt(along_x), 1 / (aspect * std::sqrt(along_x)), cosine * sine * (squeeze - 1) / along_x};
}

void Field::reset(Size new_frame, const Settings& settings) {
    frame = new_frame;
    edge = settings.edge;
    filter = settings.filter;
    rings.clear();
    maps.clear();
    decals = 0;
    masks.clear();
    overall_mask = no_mask;
    light = {};
    dispersion = settings.dispersion;
    has_tint = has_glow = false;
}

void Field::add(const Ring& ring) {
    if (ring.amplitude == 0 && !ring.has_color()) return;
    // Thinner than this, a ring falls between pixel centres or between doubles.
    if (ring.half_width < std::max(1e-6, ring.radius * 1e-12)) return;

    const bool is_round = ring.oval == Oval{};
    const Vec2 reach = is_round ? Vec2{1, 0} : ring.oval.reach();
    const Vec2 half = half_of(frame) + Vec2{margin, margin};
    const Vec2 away{std::abs(ring.center.x - frame.width / 2.0),
                    std::abs(ring.center.y - frame.height / 2.0)};
    const Vec2 nearest{std::max(away.x - half.x, 0.0), std::max(away.y - half.y, 0.0)};
    const Vec2 farthest = (away + half) * ring.oval.stretch();
    const double outer = ring.radius + ring.half_width;
    const double inner = std::max(ring.radius - ring.half_width, 0.0);
    if (dot(nearest, nearest) >= outer * outer * dot(reach, reach) ||
        dot(farthest, farthest) <= inner * inner)
        return;

    Ring& kept = rings.emplace_back(ring);
    kept.needs_local_origin = needs_local_origin(ring);
    kept.is_whole_circle = is_round && ring.arc == Arc{};
    has_tint = has_tint || ring.tint != std::array<float, 3>{};
    has_glow = has_glow || ring.glow != 0;
}

bool Field::shows(const MapLayer& map) const {
    const auto misses = [half = half_of(frame)](const Slab& slab) {
        const double middle = dot(slab.normal, half);
        const double spread =
            std::abs(slab.normal.x) * (half.x + margin) + std::abs(slab.normal.y) * (half.y + margin);
        return std::min(slab.from_first + middle, slab.from_second - middle) + spread <= 0;
    };
    return !map.window || !(misses((*map.window)[0]) || misses((*map.window)[1]));
}

void Field::add(const MapLayer& map) {
    if (map.gain != Matrix2{{}, {}} && shows(map)) maps.push_back(map);
}

int Field::add(const Stencil& mask) {
    constexpr std::ptrdiff_t most_compared = 32;
    const auto recent = masks.end() - std::min(std::ssize(masks), most_compared);
    const auto index = static_cast<int>(std::find(recent, masks.end(), mask) - masks.begin());
    if (index == std::ssize(masks)) masks.push_back(mask);
    return index;
}

void Field::make_decals() {
    if (maps.size() <= 2) return;
    for (std::size_t i = maps.size(); i-- > 0;) {
        const MapLayer& map = maps[i];
        const bool is_masked = map.mask != no_mask && !masks[map.mask].inverts;
        const MapLayer& bound =
            is_masked && masks[map.mask].levels.reach < map.reach ? masks[map.mask].levels : map;
        if (bound.reach >= frame.width + frame.height) continue;
        const Ring decal{.center = bound.center, .half_width = bound.reach};
        rings.emplace_back(decal);
        std::swap(rings.back(), rings[decals++]);
        std::swap(maps[i], maps[maps.size() - decals]);
    }
}

void Field::group_by_mask() {
    const auto by_mask = [](const Ring& a, const Ring& b) { return a.mask < b.mask; };
    const std::span own = std::span(rings).subspan(decals);
    if (masks.size() > 1 && !std::is_sorted(own.begin(), own.end(), by_mask))
        std::sort(own.begin(), own.end(), by_mask);
}

}  // namespace flinch
