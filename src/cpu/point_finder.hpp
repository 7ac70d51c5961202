#pragma once

#include <vector>

#include "cpu/kernels.hpp"

namespace flinch::cpu {

/// Follows single points through a field, by having the kernels sum it on small grids about them.
class PointFinder {
public:
    /// Borrows both.
    PointFinder(const Field& field, Strip& strip) : field_(field), strip_(strip) {}

    Vec2 offset_at(Vec2 point);

    /// The nearest p for which p + offset(p) is `source`.
    Vec2 nearest_reader(Vec2 source);

private:
    /// Fills `misses_` for a square of `side` points about `middle`: how far each reads from `source`.
    void survey(Vec2 source, Vec2 middle, double spacing, int side);

    /// Of the points between those surveyed that read the source, the nearest to `wanted`.
    [[nodiscard]] std::optional<Vec2> nearest_zero(Vec2 wanted) const;

    void select_rings(Vec2 middle, double reach);
    void sum(const Grid& grid, int top, int blocks);

    const Field& field_;
    Strip& strip_;
    std::vector<const Ring*> rings_;
    Grid grid_;
    int side_ = 0;
    std::vector<Vec2> misses_;
};

}  // namespace flinch::cpu
