// Interpolates taps, and stores the pixels. Included once for each instruction set.
#if defined(FLINCH_CPU_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_BLEND_INL
#undef FLINCH_CPU_BLEND_INL
#else
#define FLINCH_CPU_BLEND_INL
#endif

#include "cpu/taps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {

template <class Pixel>
using ChannelValues = std::array<Floats, Pixel::channels>;

/// Any format, in floats.
template <class Pixel>
HWY_INLINE ChannelValues<Pixel> blend_floats(const Taps<Pixel>& taps, Alpha alpha) {
    using Sample = typename Pixel::Sample;
    constexpr int channels = Pixel::channels;
    constexpr int colors = channels % 2 == 0 ? channels - 1 : channels;
    const auto between = [](const auto& first, const auto& second, int channel, Floats fraction) HWY_ATTR {
        return lerp(sample_of<Sample>(first, channel), sample_of<Sample>(second, channel), fraction);
    };

    ChannelValues<Pixel> values;
    Floats toward_b = taps.across.exact;
    Floats toward_d = taps.across.exact;
    Floats down = taps.down.exact;
    if constexpr (colors < channels) {
        const Floats alpha_above = between(taps.a, taps.b, colors, taps.across.exact);
        const Floats alpha_below = between(taps.c, taps.d, colors, taps.across.exact);
        values[colors] = lerp(alpha_above, alpha_below, taps.down.exact);
        if (alpha == Alpha::straight) {
            // Premultiplying, interpolating and dividing again is the same as giving the far pixel its
            // share of the alpha. This form is exact for a pixel that does not move, and for an even alpha.
            const auto share = [](Floats fraction, Floats far_alpha, Floats sum) HWY_ATTR {
                return hn::IfThenElse(hn::And(sum > splat(0), sum != far_alpha),
                                      hn::Min(fraction * far_alpha / sum, splat(1)), fraction);
            };
            toward_b = share(taps.across.exact, sample_of<Sample>(taps.b, colors), alpha_above);
            toward_d = share(taps.across.exact, sample_of<Sample>(taps.d, colors), alpha_below);
            down = share(taps.down.exact, alpha_below, values[colors]);
        }
    }
#pragma GCC unroll 4
    for (int channel = 0; channel < colors; ++channel) {
        values[channel] = lerp(between(taps.a, taps.b, channel, toward_b),
                               between(taps.c, taps.d, channel, toward_d), down);
    }
    if constexpr (std::is_floating_point_v<Sample>) {
        // An infinite or NaN neighbour would spread even at a weight of 0.
        const auto is_exact = taps.across.exact + taps.down.exact == splat(0);
#pragma GCC unroll 4
        for (int channel = 0; channel < channels; ++channel) {
            values[channel] = hn::IfThenElse(is_exact, sample_of<Sample>(taps.a, channel), values[channel]);
        }
    }
    return values;
}

/// 8-bit colour has a faster blend, two channels at a time in 16-bit lanes.
template <class Pixel>
constexpr bool has_byte_blend =
    HWY_TARGET != HWY_SCALAR && sizeof(typename Pixel::Sample) == 1 && Pixel::channels >= 3;

/// From a word for each pixel.
template <class Pixel>
HWY_INLINE void store_bytes(Words pixels, std::byte* out) {
    using Byte = typename Pixel::Sample;
    constexpr hn::Repartition<Byte, decltype(du)> db;
    auto bytes = hn::BitCast(db, pixels);
    if constexpr (Pixel::channels == 3) {
        alignas(16) static constexpr std::array<Byte, 16> drop_fourth_bytes{0, 1, 2,  4,  5,  6,
                                                                            8, 9, 10, 12, 13, 14};
        static constexpr std::array<std::int32_t, 16> drop_fourth_words{0, 1, 2,  4,  5,  6,
                                                                        8, 9, 10, 12, 13, 14};
        bytes = hn::TableLookupBytes(bytes, hn::LoadDup128(db, drop_fourth_bytes.data()));
        const Ints order = hn::LoadU(di, drop_fourth_words.data()) & hn::Set(di, lanes - 1);
        bytes = hn::BitCast(db, hn::TableLookupLanes(hn::BitCast(du, bytes), hn::IndicesFromVec(du, order)));
    }
    std::array<Byte, sizeof(Words)> row;
    hn::StoreU(bytes, db, row.data());
    std::memcpy(out, row.data(), std::size_t{lanes} * Pixel::bytes);
}

/// A word of each pixel as it is stored, with junk past the last sample. Integers must be within their range.
template <class Pixel>
HWY_INLINE Words pack_word(const ChannelValues<Pixel>& values, int word) {
    if constexpr (std::is_floating_point_v<typename Pixel::Sample>) {
        return hn::BitCast(du, values[word]);
    } else {
        constexpr int bits = 8 * sizeof(typename Pixel::Sample);
        const int first = word * 32 / bits;
        // The bias lies above the low 22 bits, so each shift by 16 or more drops it.
        const auto rounded = [&](int channel) FLINCH_INLINE {
            return hn::BitCast(du,
                               values[std::min(first + channel, Pixel::channels - 1)] + splat(rounding_bias));
        };
        const Words low =
            bits == 8 && Pixel::channels > 1 ? rounded(0) | hn::ShiftLeft<8>(rounded(1)) : rounded(0);
        if constexpr (Pixel::bytes <= 2) return low;
        const Words high = bits == 8 ? hn::ShiftLeft<16>(rounded(2)) | hn::ShiftLeft<24>(rounded(3))
                                     : hn::ShiftLeft<16>(rounded(1));
        return hn::OrAnd(high, low, hn::Set(du, 0xFFFF));
    }
}

template <class Pixel>
HWY_INLINE void store_floats(const ChannelValues<Pixel>& values, std::byte* out) {
    const auto word = [&](int index) FLINCH_INLINE { return pack_word<Pixel>(values, index); };
    // What a pixel is stored as: words if it has whole ones, and else itself or its samples.
    using Unit = std::conditional_t<Pixel::bytes % 4 == 0, std::uint32_t,
                                    std::conditional_t<Pixel::bytes % 2 == 0, std::uint16_t, std::uint8_t>>;
    constexpr hn::Rebind<Unit, decltype(du)> d;
    constexpr int count = Pixel::bytes / sizeof(Unit);
    const auto unit = [&](int index) FLINCH_INLINE {
        if constexpr (sizeof(Unit) == 4) {
            return word(index);
        } else {
            return hn::TruncateTo(
                d, count == 1 ? word(0) : hn::BitCast(du, values[index] + splat(rounding_bias)));
        }
    };
    if constexpr (has_byte_blend<Pixel>) {
        store_bytes<Pixel>(word(0), out);
    } else {
        std::array<Unit, std::size_t{lanes} * count> row;  // `out` may be misaligned for a Unit.
        if constexpr (count == 1) hn::StoreU(unit(0), d, row.data());
        if constexpr (count == 2) hn::StoreInterleaved2(unit(0), unit(1), d, row.data());
        if constexpr (count == 3) hn::StoreInterleaved3(unit(0), unit(1), unit(2), d, row.data());
        if constexpr (count == 4) hn::StoreInterleaved4(unit(0), unit(1), unit(2), unit(3), d, row.data());
        std::memcpy(out, row.data(), sizeof row);
    }
}

/// The byte blend weighs all channels alike, which is wrong where straight alpha varies.
template <class Pixel>
HWY_INLINE bool can_blend_bytes(const Taps<Pixel>& taps, Alpha alpha) {
    if (Pixel::channels == 3 || alpha == Alpha::premultiplied) return true;
    const Words differences = hn::Or3(taps.a[0] ^ taps.b[0], taps.a[0] ^ taps.c[0], taps.a[0] ^ taps.d[0]);
    return hn::AllTrue(du, hn::ShiftRight<24>(differences) == hn::Zero(du));
}

/// The even channels and the odd, in 8.8 fixed point and up to 4 too low. `odd_of` takes the odd ones from
/// 16 bits that hold both.
template <class Pixel>
HWY_INLINE auto mix_halves(const Taps<Pixel>& taps, auto odd_of) {
    // Tied to Pixel so that targets with no such vectors never instantiate them.
    using Byte = typename Pixel::Sample;
    constexpr hn::Repartition<Byte, decltype(du)> db;
    constexpr hn::Repartition<hwy::MakeWide<Byte>, decltype(du)> dh;

    const auto weight = [&](Fraction fraction) FLINCH_INLINE {
        alignas(16) static constexpr std::array<Byte, 16> both_halves{0, 1, 0, 1, 4,  5,  4,  5,
                                                                      8, 9, 8, 9, 12, 13, 12, 13};
        return hn::BitCast(dh, hn::TableLookupBytes(hn::BitCast(db, fraction.fixed),
                                                    hn::LoadDup128(db, both_halves.data())));
    };
    const auto across = weight(taps.across);
    const auto down = weight(taps.down);
    const auto of_d = hn::MulHigh(across, down);
    const auto of_c = down - of_d;
    const auto of_b = across - of_d;
    const auto of_a = hn::SaturatedSub(hn::Not(down), of_b);
    const auto mix = [&](auto pick) FLINCH_INLINE {
        const auto part = [&](Words pixels, auto share)
                              FLINCH_INLINE { return hn::MulHigh(pick(hn::BitCast(dh, pixels)), share); };
        return part(taps.a[0], of_a) + part(taps.b[0], of_b) +
               (part(taps.c[0], of_c) + part(taps.d[0], of_d));
    };
    return std::array{mix([](auto halves) FLINCH_INLINE { return hn::ShiftLeft<8>(halves); }), mix(odd_of)};
}

template <class Pixel>
HWY_INLINE void blend_bytes(const Taps<Pixel>& taps, std::byte* out) {
    // The odd channels are mixed with the even ones still in their low bytes, which adds the mixed even
    // channel to the result. 130 rounds, and makes up for the truncations.
    const auto sums = mix_halves(taps, [](auto halves) FLINCH_INLINE { return halves; });
    constexpr hn::DFromV<typename decltype(sums)::value_type> dh;
    const auto even = hn::ShiftRight<8>(sums[0] + hn::Set(dh, 130));
    const auto odd = sums[1] + hn::Set(dh, 130) - even;
    store_bytes<Pixel>(hn::BitCast(du, hn::OrAnd(even, odd, hn::Set(dh, 0xFF00))), out);
}

/// For colours that will change, by the faster blend where it serves.
template <class Pixel>
HWY_INLINE ChannelValues<Pixel> blend_unrounded(const Taps<Pixel>& taps, Alpha alpha) {
    if constexpr (has_byte_blend<Pixel>) {
        if (HWY_LIKELY(can_blend_bytes(taps, alpha))) {
            const auto sums = mix_halves(taps, [](auto halves) FLINCH_INLINE {
                return halves & hn::Set(hn::DFromV<decltype(halves)>(), 0xFF00);
            });
            ChannelValues<Pixel> values;
#pragma GCC unroll 4
            for (int c = 0; c < Pixel::channels; ++c)
                values[c] =
                    sample_of<std::uint16_t>(std::array{hn::BitCast(du, sums[c % 2])}, c / 2) * splat(0x1p-8);
            if constexpr (Pixel::channels == 4) {
                // Light scales with alpha, so one that is the same in all four taps must not come out low.
                const Words shared = (taps.a[0] & taps.b[0]) & (taps.c[0] & taps.d[0]);
                values[3] = hn::Max(values[3], sample_of<std::uint8_t>(std::array{shared}, 3));
            }
            return values;
        }
    }
    return blend_floats(taps, alpha);
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
