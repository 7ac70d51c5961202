// What a ring adds to one column of a strip. Included once for each instruction set.
#if defined(FLINCH_CPU_RING_COLUMN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_RING_COLUMN_INL
#undef FLINCH_CPU_RING_COLUMN_INL
#else
#define FLINCH_CPU_RING_COLUMN_INL
#endif

#include "cpu/profiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {

/// One vector from each of a strip's rows.
using Column = std::array<Floats, block_height>;

HWY_INLINE Floats broadcast(float value) { return hn::Set(df, value); }

/// A ring as one strip sees it. Lengths are in ring widths, where the ring is round, so 2 (d - radius) is u.
struct Crossing {
    using ForRows = std::array<float, std::max(block_height, lanes)>;

    alignas(sizeof(Floats)) ForRows ys;
    alignas(sizeof(Floats)) ForRows y_squared;
    alignas(sizeof(Floats)) ForRows y_gains;  // Each y times y_gain.
    const Ring* ring;
    Vec2 corner;
    Vec2 step;
    double lean;  // Of x, for each row.
    double radius;

    // From a move where the ring is round, to samples, and from those to the slope that light sees.
    float x_gain;
    float y_gain;
    float x_from_y;
    std::array<float, 2> light;
    bool is_tinted;
};

/// Where one column lies from a ring's centre.
template <bool is_plain>
struct Samples {
    const Crossing& crossing;
    std::size_t first;  // Its top pixel in a block.
    double left;
    Floats across;
    Floats top_x;
    Column inverses;  // 2 / d.
    Column us;

    // Distances are slow to arrive, so they are all found first.
    HWY_INLINE Samples(const Crossing& seen, unsigned column)
        : crossing(seen),
          first(column % block_width / lanes * lanes),
          left(seen.corner.x + static_cast<int>(column) * seen.step.x),
          across(lane_numbers() * splat(seen.step.x)),
          top_x(across + splat(left)) {
        for (int row = 0; row < block_height; ++row) {
            inverses[row] = twice_reciprocal_sqrt(squared(row));
            us[row] = hn::MulSub(squared(row), inverses[row], splat(2 * seen.radius));
        }
    }

    /// d - radius = (d² - radius²) / (d + radius), with the large terms cancelled in doubles.
    HWY_INLINE void refine() {
        std::array<float, block_height> excesses;
        for (int row = 0; row < block_height; ++row) {
            const Vec2 start{left + row * crossing.lean, crossing.corner.y + row * crossing.step.y};
            excesses[row] = static_cast<float>(dot(start, start) - crossing.radius * crossing.radius);
        }
        for (int row = 0; row < block_height; ++row) {
            const Floats excess = hn::MulAdd(across, x(row) + x(row) - across, broadcast(excesses[row]));
            us[row] = excess / hn::MulAdd(us[row], splat(0.25), splat(crossing.radius));
        }
    }

    [[nodiscard]] HWY_INLINE std::size_t pixel(int row) const {
        return first + std::size_t{block_width} * row;
    }
    [[nodiscard]] HWY_INLINE Floats x(int row) const {
        return is_plain ? top_x : hn::MulAdd(splat(row), splat(crossing.lean), top_x);
    }
    [[nodiscard]] HWY_INLINE Floats y(int row) const { return broadcast(crossing.ys[row]); }
    [[nodiscard]] HWY_INLINE Floats squared(int row) const {
        return x(row) * x(row) + broadcast(crossing.y_squared[row]);
    }

    /// 1 - u², or 0.
    [[nodiscard]] HWY_INLINE Floats window(int row) const {
        return hn::Max(hn::NegMulAdd(us[row], us[row], splat(1)), splat(0));
    }
};

HWY_INLINE void add_plain(const Samples<true>& at, auto profile, OffsetBlock& offsets) {
    const Floats x_gain = at.top_x * broadcast(at.crossing.x_gain);
    for (int row = 0; row < block_height; ++row) {
        const Floats push = profile(at.us[row], at.window(row)) * at.inverses[row];
        accumulate(&offsets.x[at.pixel(row)], push, x_gain);
        accumulate(&offsets.y[at.pixel(row)], push, broadcast(at.crossing.y_gains[row]));
    }
}

/// Gives false if the arc leaves nothing.
HWY_INLINE bool weigh_by_arc(const Samples<false>& at, Column& weights) {
    const auto [middle, edge, ramp] = at.crossing.ring->arc;
    Floats most = splat(0);
    for (int row = 0; row < block_height; ++row) {
        const Floats facing = hn::MulAdd(at.x(row), broadcast(middle[0] * ramp / 2),
                                         at.y(row) * broadcast(middle[1] * ramp / 2));
        weights[row] = weights[row] * ease(hn::MulSub(facing, at.inverses[row], broadcast(edge * ramp)));
        most = hn::Max(most, weights[row]);
    }
    return !hn::AllTrue(df, most == splat(0));
}

/// Multiplies a block's tint by the ring's, and adds its glow.
HWY_INLINE void add_color(const Samples<false>& at, const Column& weights, const Column& heights,
                          double scale, TintBlock& block) {
    const std::array tint = at.crossing.ring->tint;
    const Floats glow = splat(at.crossing.ring->glow * scale);
    for (int row = 0; row < block_height; ++row) {
        const Floats depth = at.window(row) * at.window(row) * weights[row];
        for (std::size_t channel = 0; channel < 3; ++channel) {
            float* stored = &block.rgb[channel][at.pixel(row)];
            const Floats before = hn::Load(df, stored);
            const Floats after = hn::MulAdd(depth * broadcast(tint[channel]), before + splat(1), before);
            hn::Store(hn::Min(after, splat(65535)), df, stored);  // So that no pile of rings overflows.
        }
    }
    if (at.crossing.ring->glow == 0) return;
    for (int row = 0; row < block_height; ++row) accumulate(&block.glow[at.pixel(row)], heights[row], glow);
}

/// `move(row)` gives a vector where the ring is round.
HWY_INLINE void add_moves(const Samples<false>& at, Strip& strip, std::size_t block, auto move) {
    const Crossing& crossing = at.crossing;
    const bool is_lit = strip.is_lit;
    for (int row = 0; row < block_height; ++row) {
        const auto [round_x, round_y] = move(row);
        const Floats x =
            hn::MulAdd(round_x, broadcast(crossing.x_gain), round_y * broadcast(crossing.x_from_y));
        const Floats y = round_y * broadcast(crossing.y_gain);
        accumulate(&strip.offsets[block].x[at.pixel(row)], x);
        accumulate(&strip.offsets[block].y[at.pixel(row)], y);
        if (is_lit)
            accumulate(&strip.slopes[block][at.pixel(row)],
                       hn::MulAdd(x, broadcast(crossing.light[0]), y * broadcast(crossing.light[1])));
    }
}

template <class Shape>
HWY_INLINE void add_weighed(const Samples<false>& at, Shape profile, const Column& weights, Strip& strip,
                            std::size_t block) {
    Column heights;
    for (int row = 0; row < block_height; ++row)
        heights[row] = profile(at.us[row], at.window(row)) * weights[row];
    if (at.crossing.is_tinted) {
        add_color(at, weights, heights, Shape::scale, strip.tints[block]);
        strip.is_tinted[block] = true;
    }
    add_moves(at, strip, block, [&](int row) FLINCH_INLINE {
        const Floats push = heights[row] * at.inverses[row];
        return std::array{push * at.x(row), push * at.y(row)};
    });
}

struct Twist {
    static constexpr double scale = 1;
    float turns;

    static Twist of(const Ring& ring) { return {ring.amplitude}; }
};

HWY_INLINE void add_weighed(const Samples<false>& at, Twist twist, const Column& weights, Strip& strip,
                            std::size_t block) {
    add_moves(at, strip, block, [&](int row) FLINCH_INLINE {
        // Its radius is 0, so u² needs no root.
        const Floats window = hn::Max(hn::NegMulAdd(at.squared(row), splat(4), splat(1)), splat(0));
        const Floats turns = window * window * broadcast(twist.turns);
        const Floats half_sine = sine_of(turns * splat(0.5));
        const Floats shrink = half_sine * half_sine * splat(-2) * weights[row];  // The cosine less 1.
        const Floats sine = sine_of(turns) * weights[row];
        return std::array{hn::MulSub(at.x(row), shrink, at.y(row) * sine),
                          hn::MulAdd(at.y(row), shrink, at.x(row) * sine)};
    });
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
