// Rings' cross-sections. Included once for each instruction set.
#if defined(FLINCH_CPU_PROFILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_PROFILES_INL
#undef FLINCH_CPU_PROFILES_INL
#else
#define FLINCH_CPU_PROFILES_INL
#endif

#include <numbers>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {

HWY_INLINE Floats polynomial(Floats x, double constant, auto... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return splat(constant);
    } else {
        return hn::MulAdd(polynomial(x, higher...), x, splat(constant));
    }
}

/// sin(2π turns), within 4e-7, for turns within ±2^22.
HWY_INLINE Floats sine_of(Floats turns) {
    const Floats x = turns - ((turns + splat(rounding_bias)) - splat(rounding_bias));
    return x * polynomial(x * x, 6.28318282, -41.3414214, 81.5961829, -76.5800908, 41.2053513, -12.2711922);
}

/// 2^x, within a share of 3e-6, for x from -120 to 120.
HWY_INLINE Floats power_of_two(Floats x) {
    const Floats biased = x + splat(rounding_bias);
    // NOLINTNEXTLINE(modernize-use-std-numbers): a minimax fit, whose second term is only near ln 2.
    const Floats mantissa = polynomial(x - (biased - splat(rounding_bias)), 0.999999261, 0.693121806,
                                       0.240247452, 0.0559179363, 0.00957011659);
    return hn::BitCast(df, hn::BitCast(di, mantissa) + hn::ShiftLeft<23>(hn::BitCast(di, biased)));
}

// The profiles. Each takes u and window = max(1 - u², 0), and is exactly 0 where the window is.
// `scale` is a factor left out of the result, to be applied once for the whole ring.

struct Smooth {
    static constexpr double scale = 1 / smooth_peak;
    static Smooth of(const Ring&) { return {}; }
    HWY_INLINE Floats operator()(Floats u, Floats window) const { return u * (window * window); }
};

/// A minimax fit, within 4e-6.
struct Sine {
    static constexpr double scale = 1;
    static Sine of(const Ring&) { return {}; }
    HWY_INLINE Floats operator()(Floats u, Floats window) const {
        return u * (window * window) * polynomial(window, 1.96517774, 1.48027788, 0.40442362, 0.08189321);
    }
};

/// A minimax fit in sqrt|u|, within 1.2e-4.
struct Classic {
    static constexpr double scale = 1;
    static Classic of(const Ring&) { return {}; }
    HWY_INLINE Floats operator()(Floats u, Floats) const {
        const Floats root = hn::Sqrt(hn::Min(hn::Abs(u), splat(1)));
        return u * (splat(1) - root) *
               polynomial(root, 7.88276303, -3.4359764, 4.56955869, -3.84623743, 1.33081161);
    }
};

struct Drawn {
    static constexpr double scale = 1;
    const float* knots;
    int segments;

    static Drawn of(const Ring& ring) { return {ring.table->knots.data(), ring.table->segments()}; }
    HWY_INLINE Floats operator()(Floats u, Floats) const {
        const Floats middle = splat(segments / 2.0);
        const Floats position = clamp(hn::MulAdd(u, middle, middle), splat(0), splat(segments));
        const Floats knot = hn::Floor(position);
        return segments < lanes ? lerp_nearby(knots, to_ints(knot), position - knot)
                                : lerp_gathered(knots, to_ints(knot), position - knot);
    }
};

struct Train {
    static constexpr double scale = 1;
    Crests crests;

    static Train of(const Ring& ring) { return {ring.train}; }
    HWY_INLINE Floats operator()(Floats u, Floats) const {
        const Floats behind = splat(1) - u;
        const Floats wave = sine_of(hn::MulAdd(behind, splat(crests.frequency), splat(crests.phase)));
        const Floats decay = power_of_two(behind * hn::Set(df, crests.decay * -std::numbers::log2e_v<float>));
        const Floats eased = ease(behind * splat(crests.sharpness)) *
                             ease((u - splat(crests.center_u)) * splat(crests.sharpness));
        return hn::IfThenElseZero(hn::Abs(u) < splat(1), wave * (decay * eased));
    }
};

/// Calls `use` with the ring's profile. A twist has none.
HWY_INLINE void with_profile(const Ring& ring, auto use) {
    switch (ring.shape) {
        case Ring::smooth: return use(Smooth{});
        case Ring::classic: return use(Classic{});
        case Ring::sine: return use(Sine{});
        case Ring::drawn: return use(Drawn::of(ring));
        case Ring::crests: return use(Train::of(ring));
        case Ring::twist: break;
    }
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
