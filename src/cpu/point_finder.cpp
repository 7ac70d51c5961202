#include "cpu/point_finder.hpp"

#include <cmath>
#include <numbers>

namespace flinch::cpu {
namespace {

double length(Vec2 v) { return std::sqrt(dot(v, v)); }
double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

/// The shares of b and c in the point of the triangle that is (0, 0), if there is one.
std::optional<Vec2> zero_of(Vec2 a, Vec2 b, Vec2 c) {
    constexpr double slack = 1e-6;  // So that no zero slips between two triangles.
    const double area = cross(b - a, c - a);
    if (area == 0) return a == Vec2{} ? std::optional(Vec2{}) : std::nullopt;
    const Vec2 shares{cross(c, a) / area, cross(a, b) / area};
    if (std::min({shares.x, shares.y, 1 - shares.x - shares.y}) < -slack) return {};
    return shares;
}

}  // namespace

Vec2 PointFinder::offset_at(Vec2 point) {
    select_rings(point, 0);
    sum({.origin = point - Vec2{0.5, 0.5}, .has_color = false}, 0, 1);
    return {strip_.offsets[0].x[0], strip_.offsets[0].y[0]};
}

// Searches ever wider and coarser squares, and then closes in on the nearest answer that one holds. Reads
// between surveyed points are continuous and offsets are bounded, so a wide enough square always holds one.
Vec2 PointFinder::nearest_reader(Vec2 source) {
    constexpr int wide_side = 3 * block_width;
    constexpr int levels = 24;
    if (length(offset_at(source)) < 1e-6) return source;

    std::optional<Vec2> found;
    double spacing = 0.25;
    for (int level = 0; level < levels; ++level) {
        survey(source, source, spacing *= 2, wide_side);
        found = nearest_zero(source);
        // One in a corner may have a nearer rival just outside the square.
        if (found && length(*found - source) < spacing * (wide_side - 1) / 2) break;
    }
    while (found && spacing > 0.01) {
        spacing /= 5;
        // Under a strong shear or near a fold, the last guess can be many cells out.
        for (int side = block_width; side <= 16 * block_width; side *= 4) {
            survey(source, *found, spacing, side);
            const auto closer = nearest_zero(source);
            found = closer.value_or(*found);
            if (closer) break;
        }
    }
    return found.value_or(source);
}

void PointFinder::survey(Vec2 source, Vec2 middle, double spacing, int side) {
    const double half = spacing * side / 2;
    side_ = side;
    grid_ = {middle - Vec2{half, half}, {spacing, spacing}, false};
    select_rings(middle, half * std::numbers::sqrt2);
    misses_.clear();
    for (int top = 0; top < side; top += block_height) {
        sum(grid_, top, side / block_width);
        for (int row = 0; row < block_height; ++row) {
            for (int column = 0; column < side; ++column) {
                const OffsetBlock& block = strip_.offsets[column / block_width];
                const int pixel = row * block_width + column % block_width;
                misses_.push_back(grid_.position(column, top + row) +
                                  Vec2{block.x[pixel], block.y[pixel]} * spacing - source);
            }
        }
    }
}

std::optional<Vec2> PointFinder::nearest_zero(Vec2 wanted) const {
    std::optional<Vec2> nearest;
    const auto consider = [&](std::optional<Vec2> shares, Vec2 corner, double direction) {
        if (!shares) return;
        const Vec2 point = corner + *shares * grid_.step * direction;
        if (!nearest || length(point - wanted) < length(*nearest - wanted)) nearest = point;
    };
    for (int row = 0; row + 1 < side_; ++row) {
        for (int column = 0; column + 1 < side_; ++column) {
            const Vec2* const above = &misses_[row * side_ + column];
            const Vec2* const below = above + side_;
            const auto [least, most] = std::minmax({above[0].x, above[1].x, below[0].x, below[1].x});
            if (least > 0 || most < 0) continue;
            consider(zero_of(above[0], above[1], below[0]), grid_.position(column, row), 1);
            consider(zero_of(below[1], below[0], above[1]), grid_.position(column + 1, row + 1), -1);
        }
    }
    return nearest;
}

void PointFinder::select_rings(Vec2 middle, double reach) {
    rings_.clear();
    for (const Ring& ring : field_.rings) {
        const double from_band = std::abs(length(ring.oval.to_round(middle - ring.center)) - ring.radius);
        if (from_band < ring.half_width + reach * ring.oval.stretch()) rings_.push_back(&ring);
    }
}

void PointFinder::sum(const Grid& grid, int top, int blocks) {
    strip_.left = 0;
    strip_.top = top;
    strip_.blocks = blocks;
    sum_field(field_, rings_, grid, strip_);
}

}  // namespace flinch::cpu
