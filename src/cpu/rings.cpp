// Sums rings into a strip. A ring crosses a strip in one or two spans, and only those are visited.
#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rings.cpp"
#include <hwy/foreach_target.h>

#include "cpu/profiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {
namespace {

/// Columns of a strip, as whole vectors.
struct Span {
    int first;
    int last;
};

/// The left and right spans in which a ring crosses the strip. `first` is the top left sample's
/// position relative to the ring's centre.
HWY_INLINE std::array<Span, 2> spans_of(const Ring& ring, bool is_round, Vec2 first, Vec2 step, int width) {
    const double bottom = first.y + (block_height - 1) * step.y;
    const auto edges = is_round ? ring.round_crossings(first.y, bottom) : ring.crossings(first.y, bottom);
    if (edges[0] == edges[3]) return {};

    // The first column to the right of x.
    const auto column = [&, density = 1 / step.x](double x) {
        return static_cast<int>(std::clamp((x - first.x) * density + 1, 0.0, static_cast<double>(width)));
    };
    const auto round_down = [](int index) { return index & -lanes; };
    const auto round_up = [](int index) { return (index + lanes - 1) & -lanes; };
    const Span left{round_down(column(edges[0])), round_up(column(edges[1]))};
    return {left, Span{std::max(left.last, round_down(column(edges[2]))), round_up(column(edges[3]))}};
}

/// Multiplies a block's tint by the ring's, at `depth` from 0 to 1.
HWY_INLINE void add_tint(const Ring& ring, Floats depth, TintBlock& block, int pixel) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
        float* stored = &block.rgb[channel][pixel];
        const Floats before = hn::Load(df, stored);
        const Floats after = hn::MulAdd(depth * splat(ring.tint[channel]), before + splat(1), before);
        hn::Store(hn::Min(after, splat(65535)), df, stored);  // So that no pile of rings overflows.
    }
}

/// One vector of samples near a ring. Lengths are in ring widths, where the ring is round.
struct Samples {
    int block;
    int pixel;
    int row;
    Floats x;
    Floats y;
    Floats squared;  // The distance d from the centre,
    Floats inverse;  // and 2 / d.
    Floats u;
    Floats window;  // 1 - u², or 0.
};

/// A ring as one strip sees it. `is_plain` is for a whole circle with no mask or local origin.
template <bool is_plain>
class Crossing {
public:
    HWY_INLINE Crossing(const Ring& ring, const Grid& grid, const Strip& strip)
        : oval(is_plain ? Oval{} : ring.oval),
          unit(0.5 / ring.half_width),
          radius_(ring.radius * unit),
          is_masked_(!is_plain && ring.mask != no_mask),
          needs_local_origin_(!is_plain && ring.needs_local_origin) {
        const Vec2 first = grid.position(strip.left, strip.top) - ring.center;
        spans_ = spans_of(ring, is_plain, first, grid.step, strip.blocks * block_width);
        corner_ = is_plain ? first * unit : oval.to_round(first * unit);
        step_ = grid.step * unit * Vec2{oval.x_scale, oval.y_scale};
        lean_ = -oval.shear * oval.x_scale * grid.step.y * unit;
        for (int row = 0; row < block_height; ++row) {
            ys[row] = static_cast<float>(corner_.y) + static_cast<float>(row) * static_cast<float>(step_.y);
            y_squared_[row] = ys[row] * ys[row] + 1e-20F;  // Keeps the centre finite.
        }
    }

    /// Calls `visit(samples)` for each vector that the ring may reach, and marks its block as moved.
    HWY_INLINE void walk(Strip& strip, auto visit) const {
        const Floats across = lane_numbers() * splat(step_.x);
        for (const Span span : spans_) {
            for (int column = span.first; column < span.last; column += lanes) {
                const int block = column / block_width;
                if (is_masked_ && !strip.weights.is_open[block]) continue;
                const double top_left = corner_.x + column * step_.x;
                const Floats top_x = across + splat(top_left);
                // Distances are slow to arrive, so a column's are all found first.
                std::array<Floats, block_height> inverses;
                std::array<Floats, block_height> us;
                const auto x_on = [&](int row) FLINCH_INLINE {
                    return is_plain ? top_x : hn::MulAdd(splat(row), splat(lean_), top_x);
                };
                const auto squared_on = [&](int row) FLINCH_INLINE {
                    return x_on(row) * x_on(row) + hn::Set(df, y_squared_[row]);
                };
                for (int row = 0; row < block_height; ++row) {
                    const Floats x = x_on(row);
                    const Floats squared = squared_on(row);
                    const Floats inverse = twice_reciprocal_sqrt(squared);
                    Floats u = hn::MulSub(squared, inverse, splat(2 * radius_));
                    if (needs_local_origin_) {
                        // d - radius = (d² - radius²) / (d + radius), with the large terms cancelled in
                        // doubles.
                        const Vec2 left{top_left + row * lean_, corner_.y + row * step_.y};
                        const Floats excess =
                            hn::MulAdd(across, x + splat(left.x), splat(dot(left, left) - radius_ * radius_));
                        u = excess / hn::MulAdd(squared * inverse, splat(0.25), splat(radius_ / 2));
                    }
                    inverses[row] = inverse;
                    us[row] = u;
                }
                for (int row = 0; row < block_height; ++row) {
                    const Floats u = us[row];
                    visit(Samples{block, row * block_width + column % block_width, row, x_on(row),
                                  hn::Set(df, ys[row]), squared_on(row), inverses[row], u,
                                  hn::Max(hn::NegMulAdd(u, u, splat(1)), splat(0))});
                }
                strip.is_moved[block] = true;
            }
        }
    }

    Oval oval;
    double unit;  // Ring widths to a pixel, so that 2 (d - radius) is u.
    std::array<float, block_height> ys;

private:
    double radius_;
    bool is_masked_;
    bool needs_local_origin_;
    std::array<Span, 2> spans_;
    Vec2 corner_;
    Vec2 step_;
    double lean_;  // Of x, for each row.
    std::array<float, block_height> y_squared_;
};

/// Most rings are whole circles with no colour, light, mask or local origin.
template <class Shape>
HWY_INLINE void add_plain_ring(const Ring& ring, Shape profile, const Grid& grid, Strip& strip) {
    const Crossing<true> crossing(ring, grid, strip);
    const Vec2 gain = Vec2{1, 1} / grid.step * (ring.amplitude * Shape::scale / 2);
    std::array<float, block_height> y_gains;
    for (int row = 0; row < block_height; ++row) y_gains[row] = crossing.ys[row] * static_cast<float>(gain.y);
    crossing.walk(strip, [&](const Samples& at) FLINCH_INLINE {
        const Floats push = profile(at.u, at.window) * at.inverse;
        accumulate(&strip.offsets[at.block].x[at.pixel], push, at.x * splat(gain.x));
        accumulate(&strip.offsets[at.block].y[at.pixel], push, hn::Set(df, y_gains[at.row]));
    });
}

/// Walks any ring. `move(samples, weight)` gives a vector where the ring is round, of which 1 is `length`
/// pixels.
HWY_INLINE void add_moves(const Field& field, const Ring& ring, const Grid& grid, Strip& strip, double length,
                          auto move) {
    const Crossing<false> crossing(ring, grid, strip);
    const Oval& oval = crossing.oval;
    const Vec2 gain = Vec2{length, length} / (grid.step * Vec2{oval.x_scale, oval.y_scale});
    const double cross_gain = length * oval.shear / (oval.y_scale * grid.step.x);
    const Vec2 light = field.light * grid.step * ring.relief;
    const bool is_lit = strip.is_lit;
    const bool is_masked = ring.mask != no_mask;
    crossing.walk(strip, [&](const Samples& at) FLINCH_INLINE {
        const auto [round_x, round_y] =
            move(at, is_masked ? hn::Load(df, &strip.weights.levels[at.block].x[at.pixel]) : splat(1));
        const Floats x = hn::MulAdd(round_x, splat(gain.x), round_y * splat(cross_gain));
        const Floats y = round_y * splat(gain.y);
        accumulate(&strip.offsets[at.block].x[at.pixel], x, splat(1));
        accumulate(&strip.offsets[at.block].y[at.pixel], y, splat(1));
        if (is_lit)
            accumulate(&strip.slopes[at.block][at.pixel], hn::MulAdd(x, splat(light.x), y * splat(light.y)),
                       splat(1));
    });
}

template <class Shape>
HWY_NOINLINE void add_ring(const Field& field, const Ring& ring, Shape profile, const Grid& grid,
                           Strip& strip) {
    const Arc arc = ring.arc;
    const bool is_arc = arc != Arc{};
    const bool is_tinted = grid.has_color && ring.has_color();
    add_moves(field, ring, grid, strip, ring.amplitude * Shape::scale / 2,
              [&](const Samples& at, Floats weight) FLINCH_INLINE {
                  if (is_arc) {
                      const Floats facing = hn::MulAdd(at.x, splat(arc.middle[0] * arc.ramp / 2),
                                                       at.y * splat(arc.middle[1] * arc.ramp / 2));
                      weight = weight * ease(hn::MulSub(facing, at.inverse, splat(arc.edge * arc.ramp)));
                  }
                  const Floats height = profile(at.u, at.window) * weight;
                  if (is_tinted) {
                      add_tint(ring, at.window * at.window * weight, strip.tints[at.block], at.pixel);
                      if (ring.glow != 0)
                          accumulate(&strip.tints[at.block].glow[at.pixel], height,
                                     splat(ring.glow * Shape::scale));
                      strip.is_tinted[at.block] = true;
                  }
                  return std::array{height * at.inverse * at.x, height * at.inverse * at.y};
              });
}

HWY_NOINLINE void add_twist(const Field& field, const Ring& ring, const Grid& grid, Strip& strip) {
    const Floats whole_turns = splat(ring.amplitude);
    add_moves(
        field, ring, grid, strip, 2 * ring.half_width, [&](const Samples& at, Floats weight) FLINCH_INLINE {
            // Its radius is 0, so u² needs no root.
            const Floats window = hn::Max(hn::NegMulAdd(at.squared, splat(4), splat(1)), splat(0));
            const Floats turns = window * window * whole_turns;
            const Floats half_sine = sine_of(turns * splat(0.5));
            const Floats shrink = half_sine * half_sine * splat(-2) * weight;  // The cosine less 1.
            const Floats sine = sine_of(turns) * weight;
            return std::array{hn::MulSub(at.x, shrink, at.y * sine), hn::MulAdd(at.y, shrink, at.x * sine)};
        });
}

}  // namespace

void add_rings(const Field& field, std::span<const Ring* const> rings, const Grid& grid, Strip& strip) {
    const double top = grid.position(0, strip.top).y;
    const double bottom = grid.position(0, strip.top + block_height - 1).y;
    for (std::size_t i = 0; i < rings.size(); ++i) {
        // A crowd of rings does not fit the cache, and its bins are taller than a strip.
        const Ring* const later = rings[std::min(i + 4, rings.size() - 1)];
        for (std::ptrdiff_t byte = 0; byte < std::ptrdiff_t{sizeof(Ring)} + 63; byte += 64)
            prefetch(later, byte);
        const Ring* const ring = rings[i];
        if (std::max(top - ring->center.y, ring->center.y - bottom) > ring->reach().y) continue;

        if (ring->shape == Ring::twist) add_twist(field, *ring, grid, strip);
        with_profile(*ring, [&](auto profile) HWY_ATTR {
            if (ring->is_whole_circle && !strip.is_lit && !ring->needs_local_origin &&
                ring->mask == no_mask && !(grid.has_color && ring->has_color())) {
                add_plain_ring(*ring, profile, grid, strip);
            } else {
                add_ring(field, *ring, profile, grid, strip);
            }
        });
    }
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flinch::cpu {

HWY_EXPORT(add_rings);
HWY_EXPORT(target);

void add_rings(const Field& field, std::span<const Ring* const> rings, const Grid& grid, Strip& strip) {
    HWY_DYNAMIC_DISPATCH(add_rings)(field, rings, grid, strip);
}

std::string_view instruction_set() {
    const std::int64_t chosen = HWY_DYNAMIC_DISPATCH(target)();
    return chosen == HWY_AVX3 ? "AVX-512" : hwy::TargetName(chosen);
}

}  // namespace flinch::cpu
#endif
