// Sums rings into a strip. A ring crosses a strip in one or two spans, and only those are visited. Spans are
// short and slow to find, so those of several rings are listed first, and one loop then runs down the list.
#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rings.cpp"
#include <hwy/foreach_target.h>

#include "cpu/ring_column-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {
namespace {

/// Most rings are whole circles with no colour, light, mask or local origin.
HWY_INLINE bool is_plain(const Ring& ring, const Grid& grid, const Strip& strip) {
    return ring.is_whole_circle && ring.shape != Ring::twist && !strip.is_lit && !ring.needs_local_origin &&
           ring.mask == no_mask && !(grid.has_color && ring.has_color());
}

/// Rings of one kind, and the columns of vectors in which they cross a strip.
template <class Shape, bool is_plain>
class Batch {
public:
    HWY_INLINE Batch(const Field& field, const Grid& grid, Strip& strip)
        : strip_(strip),
          grid_(grid),
          corner_(grid.position(strip.left, strip.top)),
          density_(Vec2{1, 1} / grid.step),
          light_(field.light * grid.step) {}

    HWY_INLINE void add(const Ring& ring) {
        const Vec2 first = corner_ - ring.center;
        list_columns(ring, first);
        crossings_[rings_++] = crossing_of(ring, first);
        if (rings_ == most_rings) flush();
    }

    HWY_NOINLINE void flush() {
        for (const int entry : std::span(columns_).first(listed_)) {
            const auto place = static_cast<unsigned>(entry);
            add_column(crossings_[place / Strip::max_width], place % Strip::max_width);
        }
        rings_ = listed_ = 0;
    }

private:
    static constexpr int most_rings = 16;
    static constexpr bool is_twist = std::is_same_v<Shape, Twist>;

    /// `first` is the top left sample's position relative to the ring's centre.
    HWY_INLINE void list_columns(const Ring& ring, Vec2 first) {
        const double bottom = first.y + (block_height - 1) * grid_.step.y;
        const auto edges = is_plain ? ring.round_crossings(first.y, bottom) : ring.crossings(first.y, bottom);
        const double width = edges[0] == edges[3] ? 0 : strip_.blocks * block_width;
        // The first column to the right of x.
        const auto column = [&](double x) {
            return static_cast<int>(std::min(std::max((x - first.x) * density_.x + 1, 0.0), width));
        };
        const auto list = [&](int from, int to) FLINCH_INLINE {
            const int vectors = (std::max(to - from, 0) + lanes - 1) / lanes;
            Ints places =
                to_ints(lane_numbers() * splat(lanes)) + hn::Set(di, rings_ * Strip::max_width + from);
            for (int i = 0; i == 0 || i < vectors; i += lanes, places = places + hn::Set(di, lanes * lanes))
                hn::StoreU(places, di, &columns_[listed_ + i]);
            listed_ += vectors;
            return from + vectors * lanes;
        };
        const int middle = list(column(edges[0]) & -lanes, column(edges[1]));
        list(std::max(middle, column(edges[2]) & -lanes), column(edges[3]));
    }

    [[nodiscard]] HWY_INLINE Crossing crossing_of(const Ring& ring, Vec2 first) const {
        const Oval oval = is_plain ? Oval{} : ring.oval;
        const Vec2 scale{oval.x_scale, oval.y_scale};
        const double unit = 0.5 / ring.half_width;
        const double length = is_twist ? 2 * ring.half_width : ring.amplitude * Shape::scale / 2;
        const Vec2 gain = density_ * length / scale;

        Crossing crossing;
        crossing.ring = &ring;
        crossing.corner = is_plain ? first * unit : oval.to_round(first * unit);
        crossing.step = grid_.step * unit * scale;
        crossing.radius = ring.radius * unit;
        crossing.x_gain = static_cast<float>(gain.x);
        crossing.y_gain = static_cast<float>(gain.y);
        for (int row = 0; row < block_height; row += lanes) {
            const Floats y =
                hn::MulAdd(lane_numbers() + splat(row), splat(crossing.step.y), splat(crossing.corner.y));
            hn::Store(y, df, &crossing.ys[row]);
            hn::Store(y * y + splat(1e-20), df, &crossing.y_squared[row]);  // Keeps the centre finite.
            hn::Store(y * splat(gain.y), df, &crossing.y_gains[row]);
        }
        if constexpr (!is_plain) {
            crossing.lean = -oval.shear * oval.x_scale * grid_.step.y * unit;
            crossing.x_from_y = static_cast<float>(length * density_.x * oval.shear / oval.y_scale);
            crossing.light = {static_cast<float>(light_.x * ring.relief),
                              static_cast<float>(light_.y * ring.relief)};
            crossing.is_tinted = grid_.has_color && ring.has_color();
        }
        return crossing;
    }

    HWY_INLINE void add_column(const Crossing& crossing, unsigned column) const {
        const unsigned block = column / block_width;
        const Ring& ring = *crossing.ring;
        if (!is_plain && ring.mask != no_mask && !strip_.weights.is_open[block]) return;
        Samples<is_plain> samples(crossing, column);
        if constexpr (is_plain) {
            add_plain(samples, Shape::of(ring), strip_.offsets[block]);
        } else {
            Column weights;
            for (int row = 0; row < block_height; ++row)
                weights[row] = ring.mask != no_mask
                                   ? hn::Load(df, &strip_.weights.levels[block].x[samples.pixel(row)])
                                   : splat(1);
            if constexpr (!is_twist) {
                if (ring.arc != Arc{} && !weigh_by_arc(samples, weights)) return;
                if (ring.needs_local_origin) samples.refine();
            }
            add_weighed(samples, Shape::of(ring), weights, strip_, block);
        }
        strip_.is_moved[block] = true;
    }

    std::array<Crossing, most_rings> crossings_;
    std::array<std::int32_t, (most_rings * Strip::max_width + lanes * lanes) / lanes>
        columns_;  // In rings and samples.
    int rings_ = 0;
    int listed_ = 0;
    Strip& strip_;
    Grid grid_;
    Vec2 corner_;
    Vec2 density_;
    Vec2 light_;
};

/// Adds the rings at the front that are of one kind, and gives the rest.
template <class Shape, bool plain>
HWY_NOINLINE std::span<const Ring* const> add_alike(const Field& field, std::span<const Ring* const> rings,
                                                    const Grid& grid, Strip& strip) {
    Batch<Shape, plain> batch(field, grid, strip);
    const Ring::Shape shape = rings[0]->shape;
    std::size_t count = 0;
    for (; count < rings.size(); ++count) {
        // A crowd of rings does not fit the cache.
        const Ring* const later = rings[std::min(count + 8, rings.size() - 1)];
        for (std::ptrdiff_t byte = 0; byte < std::ptrdiff_t{sizeof(Ring)} + 63; byte += 64)
            prefetch(later, byte);
        const Ring& ring = *rings[count];
        if (ring.shape != shape || is_plain(ring, grid, strip) != plain) break;
        batch.add(ring);
    }
    batch.flush();
    return rings.subspan(count);
}

}  // namespace

void add_rings(const Field& field, std::span<const Ring* const> rings, const Grid& grid, Strip& strip) {
    while (!rings.empty()) {
        if (rings[0]->shape == Ring::twist) {
            rings = add_alike<Twist, false>(field, rings, grid, strip);
            continue;
        }
        with_profile(*rings[0], [&]<class Shape>(Shape) HWY_ATTR {
            rings = is_plain(*rings[0], grid, strip) ? add_alike<Shape, true>(field, rings, grid, strip)
                                                     : add_alike<Shape, false>(field, rings, grid, strip);
        });
    }
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flinch::cpu {

HWY_EXPORT(add_rings);

void add_rings(const Field& field, std::span<const Ring* const> rings, const Grid& grid, Strip& strip) {
    HWY_DYNAMIC_DISPATCH(add_rings)(field, rings, grid, strip);
}

}  // namespace flinch::cpu
#endif
