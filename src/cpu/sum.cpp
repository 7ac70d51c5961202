// Sums a field into a strip: its maps and its rings, each weighed by its window and its mask.
#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sum.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {
namespace {

/// A map's window, as one strip sees it.
class Window {
public:
    Window(const MapLayer& map, const Grid& grid, const Strip& strip)
        : slabs_(map.window ? std::span<const Slab>(*map.window) : std::span<const Slab>()),
          corner_(grid.position(strip.left, strip.top)),
          step_(grid.step),
          blocks_(strip.blocks) {}

    /// The blocks that it may cover.
    [[nodiscard]] BlockRange range() const {
        double first = 0;
        double last = blocks_;
        for (const Slab& slab : slabs_) {
            const auto [ahead, behind] = depths(slab, 0, 1);
            // Each block is this much deeper than the last, and is never quite level with it.
            const double rise = slab.normal.x * step_.x * block_width;
            const double run = 1 / std::copysign(std::max(std::abs(rise), 1e-30), rise);
            first = std::max(first, std::floor((run > 0 ? -ahead : behind) * run) + 1);
            last = std::min(last, std::ceil((run > 0 ? behind : -ahead) * run));
        }
        return first < last ? BlockRange{static_cast<int>(first), static_cast<int>(last)} : BlockRange{};
    }

    [[nodiscard]] bool cuts(int block) const {
        return std::any_of(slabs_.begin(), slabs_.end(), [&](const Slab& slab) {
            const auto [ahead, behind] = depths(slab, block, -1);
            return std::min(ahead, behind) < 1;
        });
    }

    [[nodiscard]] HWY_INLINE Floats coverage(int block, int pixel) const {
        const auto [row, column] = row_and_column(pixel);
        const Vec2 first = position(block * block_width + column, row);
        Floats covered = splat(1);
        for (const Slab& slab : slabs_) {
            const Floats along = lane_numbers() * splat(slab.normal.x * step_.x);
            const double depth = dot(slab.normal, first);
            const Floats inside =
                hn::Min(splat(slab.from_first + depth) + along, splat(slab.from_second - depth) - along);
            covered = covered * clamp(inside, splat(0), splat(1));
        }
        return covered;
    }

private:
    [[nodiscard]] Vec2 position(double column, double row) const {
        return corner_ + Vec2{column, row} * step_;
    }

    /// How far a block's samples are inside each of a slab's edges: at most for a `side` of 1, and at least
    /// for -1.
    [[nodiscard]] std::array<double, 2> depths(const Slab& slab, int block, double side) const {
        constexpr Vec2 half{(block_width - 1) / 2.0, (block_height - 1) / 2.0};
        const double depth = dot(slab.normal, position(block * block_width + half.x, half.y));
        const double spread = side * dot({std::abs(slab.normal.x), std::abs(slab.normal.y)}, half * step_);
        return {slab.from_first + depth + spread, slab.from_second - depth + spread};
    }

    std::span<const Slab> slabs_;
    Vec2 corner_;
    Vec2 step_;
    int blocks_;
};

void hold_mask(const Field& field, int mask, const Grid& grid, const Strip& strip, Strip::Weights& weights) {
    if (mask == no_mask || std::exchange(weights.mask, mask) == mask) return;
    const Stencil& stencil = field.masks[mask];
    const Window window(stencil.levels, grid, strip);
    const BlockRange range = window.range();
    MapLayer levels = stencil.levels;
    levels.gain = {{grid.step.x, 0}, {}};  // A map is read in samples, and a weight has no unit.
    cpu::read_map(levels, grid, strip, range, Deposit::replace_x, weights.levels);

    weights.is_open = {};
    for (int block = 0; block < strip.blocks; ++block) {
        const bool is_covered = block >= range.first && block < range.last;
        if (!is_covered && !stencil.inverts) continue;
        const bool is_cut = is_covered && window.cuts(block);
        BlockPlane& plane = weights.levels[block].x;
        Floats most = splat(0);
        for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
            Floats weight = is_covered ? hn::Load(df, &plane[pixel]) : splat(0);
            if (is_cut) weight = weight * window.coverage(block, pixel);
            weight = clamp(stencil.inverts ? splat(1) - weight : weight, splat(0), splat(1));
            hn::Store(weight, df, &plane[pixel]);
            most = hn::Max(most, weight);
        }
        weights.is_open[block] = !hn::AllTrue(df, most == splat(0));
    }
}

/// Narrows a range to the blocks from the first open one to the last.
void trim(BlockRange& range, const Strip::Flags& is_open) {
    while (range.first < range.last && !is_open[range.first]) ++range.first;
    while (range.first < range.last && !is_open[range.last - 1]) --range.last;
}

/// Whether the map's offsets can go straight into the sum.
bool is_plain(const Field& field, const MapLayer& map, bool is_lit) {
    return !map.window && map.mask == no_mask && field.filter == Filter::bilinear && !is_lit;
}

void add_weighed(const Field& field, const MapLayer& map, const Grid& grid, Strip& strip) {
    const Window window(map, grid, strip);
    const bool is_masked = map.mask != no_mask;
    BlockRange range = window.range();
    if (range.first == range.last) return;
    hold_mask(field, map.mask, grid, strip, strip.weights);
    if (is_masked) trim(range, strip.weights.is_open);
    if (field.overall_mask != no_mask) trim(range, strip.overall.is_open);
    cpu::read_map(map, grid, strip, range, Deposit::replace, strip.layer);

    const bool is_lit = strip.is_lit;
    const Vec2 light = field.light * grid.step * map.relief;
    const Floats trace = splat(field.filter == Filter::smooth ? trace_offset : 0);
    for (int block = range.first; block < range.last; ++block) {
        if (is_masked && !strip.weights.is_open[block]) continue;
        const bool is_cut = window.cuts(block);
        for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
            Floats weight = is_masked ? hn::Load(df, &strip.weights.levels[block].x[pixel]) : splat(1);
            if (is_cut) weight = weight * window.coverage(block, pixel);
            const Floats x = hn::Load(df, &strip.layer[block].x[pixel]);
            const Floats y = hn::Load(df, &strip.layer[block].y[pixel]);
            accumulate(&strip.offsets[block].x[pixel], x + trace, weight);
            accumulate(&strip.offsets[block].y[pixel], y, weight);
            if (is_lit)
                accumulate(&strip.slopes[block][pixel], hn::MulAdd(x, splat(light.x), y * splat(light.y)),
                           weight);
        }
        strip.is_moved[block] = true;
    }
}

HWY_INLINE void clear(BlockPlane& plane) {
#pragma GCC unroll 32
    for (int pixel = 0; pixel < block_pixels; pixel += lanes) hn::Store(splat(0), df, &plane[pixel]);
}

/// Calls `visit(plane)` for each sum of a block, but its offsets, that may not be zeros.
HWY_INLINE void for_each_color_sum(Strip& strip, int block, auto visit) {
    if (strip.is_lit) visit(strip.slopes[block]);
    if (HWY_LIKELY(!strip.is_tinted[block])) return;
    for (BlockPlane& plane : strip.tints[block].rgb) visit(plane);
    visit(strip.tints[block].glow);
}

/// Makes a block one that has not moved. Its offsets are left if they are about to be overwritten.
HWY_INLINE void clear_block(Strip& strip, int block, bool leaves_offsets) {
    if (!leaves_offsets) {
        clear(strip.offsets[block].x);
        clear(strip.offsets[block].y);
    }
    for_each_color_sum(strip, block, [](BlockPlane& plane) FLINCH_INLINE { clear(plane); });
    strip.is_moved[block] = strip.is_tinted[block] = false;
}

void apply_overall_mask(Strip& strip) {
    for (int block = 0; block < strip.blocks; ++block) {
        if (!strip.is_moved[block]) continue;
        if (!strip.overall.is_open[block]) {
            clear_block(strip, block, false);
            continue;
        }
        const auto weigh = [&](BlockPlane& plane) HWY_ATTR {
            for (int pixel = 0; pixel < block_pixels; pixel += lanes)
                hn::Store(hn::Load(df, &plane[pixel]) * hn::Load(df, &strip.overall.levels[block].x[pixel]),
                          df, &plane[pixel]);
        };
        weigh(strip.offsets[block].x);
        weigh(strip.offsets[block].y);
        for_each_color_sum(strip, block, weigh);
    }
}

}  // namespace

void sum_field(const Field& field, std::span<const Ring* const> rings, const Grid& grid, Strip& strip) {
    const std::span maps = field.wide_maps();
    BlockRange open{0, maps.empty() && rings.empty() ? 0 : strip.blocks};
    strip.weights.mask = strip.overall.mask = no_mask;
    if (open.last > 0 && field.overall_mask != no_mask) {
        hold_mask(field, field.overall_mask, grid, strip, strip.overall);
        trim(open, strip.overall.is_open);
    }
    const bool is_lit = grid.has_color && field.is_lit();
    const bool overwrites = !maps.empty() && is_plain(field, maps[0], is_lit);
    if (strip.is_moved != Strip::Flags{}) {
        for (int block = 0; block < Strip::max_blocks; ++block) {
            if (strip.is_moved[block])
                clear_block(strip, block, overwrites && block >= open.first && block < open.last);
        }
    }
    strip.is_lit = is_lit;
    if (open.first == open.last) return;

    for (const MapLayer& map : maps) {
        if (is_plain(field, map, is_lit)) {
            cpu::read_map(map, grid, strip, open, &map == maps.data() ? Deposit::replace : Deposit::add,
                          strip.offsets);
            std::fill(strip.is_moved.begin() + open.first, strip.is_moved.begin() + open.last, true);
        } else {
            add_weighed(field, map, grid, strip);
        }
    }
    for (; !rings.empty() && rings[0] < field.rings.data() + field.decals; rings = rings.subspan(1))
        add_weighed(field, field.maps.rbegin()[rings[0] - field.rings.data()], grid, strip);
    while (!rings.empty()) {
        const int mask = rings[0]->mask;
        const auto differs = [&](const Ring* ring) { return ring->mask != mask; };
        const auto end =
            field.masks.empty() ? rings.end() : std::find_if(rings.begin(), rings.end(), differs);
        const auto count = static_cast<std::size_t>(end - rings.begin());
        hold_mask(field, mask, grid, strip, strip.weights);
        cpu::add_rings(field, rings.first(count), grid, strip);
        rings = rings.subspan(count);
    }
    if (field.overall_mask != no_mask) apply_overall_mask(strip);
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flinch::cpu {

HWY_EXPORT(sum_field);

void sum_field(const Field& field, std::span<const Ring* const> rings, const Grid& grid, Strip& strip) {
    HWY_DYNAMIC_DISPATCH(sum_field)(field, rings, grid, strip);
}

}  // namespace flinch::cpu
#endif
