// Reads maps between their texels. Included once for each instruction set.
#if defined(FLINCH_CPU_TEXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_TEXELS_INL
#undef FLINCH_CPU_TEXELS_INL
#else
#define FLINCH_CPU_TEXELS_INL
#endif

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {

/// The texel at or before each position, and how far the position is towards the next.
struct AxisTaps {
    Floats texel;
    Floats fraction;
};

/// One axis of a map.
struct Axis {
    double size;
    bool repeats;
    double inverse_size = 1 / size;

    [[nodiscard]] HWY_INLINE double fold(double position) const {
        return repeats ? std::clamp(position - std::floor(position * inverse_size) * size, 0.0, size)
                       : position;
    }

    /// Whole texels are kept apart, so a large map loses no precision.
    struct Start {
        Floats whole;
        Floats fraction;
    };

    [[nodiscard]] HWY_INLINE Start split(double position) const {
        const double folded = fold(position);
        return {splat(std::floor(folded)), splat(folded - std::floor(folded))};
    }

    /// For the positions `start + along`.
    [[nodiscard]] HWY_INLINE AxisTaps taps(const Start& start, Floats along) const {
        const Floats rest = along + start.fraction;
        const Floats steps = hn::Floor(rest);
        Floats texel = steps + start.whole;
        Floats fraction = rest - steps;
        if (repeats) {
            texel = hn::NegMulAdd(hn::Floor((texel + splat(0.5)) * splat(inverse_size)), splat(size), texel);
        } else {
            fraction = hn::IfThenElseZero(hn::And(texel >= splat(0), texel < splat(size - 1)), fraction);
        }
        return {clamp(texel, splat(0), splat(size - 1)), fraction};
    }
};

/// The x values (0) or the y values (1), from anywhere in the map.
HWY_INLINE Floats gather_texels(const Texels& texels, std::size_t plane, const AxisTaps& x,
                                const AxisTaps& y) {
    const auto on_row = [&](Floats row) HWY_ATTR {
        const Ints index =
            to_ints(row) * hn::Set(di, static_cast<int>(2 * texels.plane_length())) + to_ints(x.texel);
        return lerp_gathered(texels.values.data() + plane * texels.plane_length(), index, x.fraction);
    };
    const Floats next_row = hn::IfThenZeroElse(y.texel == splat(texels.size.height - 1), y.texel + splat(1));
    return lerp(on_row(y.texel), on_row(next_row), y.fraction);
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
