// Vector types and helpers for the kernels. Highway includes this once for each instruction set.
#if defined(FLINCH_CPU_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_SIMD_INL
#undef FLINCH_CPU_SIMD_INL
#else
#define FLINCH_CPU_SIMD_INL
#endif

#include <algorithm>
#include <cstring>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "cpu/kernels.hpp"

// For a lambda in an inner loop, which takes neither its function's instruction set nor its inlining.
#ifndef FLINCH_INLINE
#if HWY_COMPILER_MSVC
#define FLINCH_INLINE
#else
#define FLINCH_INLINE HWY_ATTR __attribute__((always_inline))
#endif
#endif

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, block_width> df;
constexpr hn::RebindToSigned<decltype(df)> di;
constexpr hn::RebindToUnsigned<decltype(df)> du;
using Floats = hn::Vec<decltype(df)>;
using Ints = hn::Vec<decltype(di)>;
using Words = hn::Vec<decltype(du)>;

/// A constant, because the build leaves out instruction sets whose vectors have no fixed size.
constexpr int lanes = static_cast<int>(hn::MaxLanes(df));

HWY_INLINE Floats splat(double value) { return hn::Set(df, static_cast<float>(value)); }

/// 0, 1, 2 and so on.
HWY_INLINE Floats lane_numbers() {
    alignas(64) static constexpr std::array<float, block_width> numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                                        8, 9, 10, 11, 12, 13, 14, 15};
    return hn::Load(df, numbers.data());
}

/// Exactly `a` where `t` is 0, and where `a` equals `b`.
HWY_INLINE Floats lerp(Floats a, Floats b, Floats t) { return hn::MulAdd(b - a, t, a); }

HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) { return hn::Min(hn::Max(value, low), high); }

/// Smoothstep from 0 to 1.
HWY_INLINE Floats ease(Floats x) {
    const Floats held = clamp(x, splat(0), splat(1));
    return held * held * hn::NegMulAdd(held, splat(2), splat(3));
}

/// Asks for memory that will soon be needed. The address need not be valid.
HWY_INLINE void prefetch(const void* base, std::ptrdiff_t bytes_on) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    hwy::Prefetch(reinterpret_cast<const std::byte*>(reinterpret_cast<std::uintptr_t>(base) + bytes_on));
}

/// Adding this to a float within ±2^22 rounds it, and leaves the integer in the low bits of the sum.
constexpr float rounding_bias = 0x1.8p23F;

/// The nearest integer, for values within ±2^22. Cheaper than a conversion that handles overflow.
HWY_INLINE Ints to_ints(Floats value) {
    return hn::BitCast(di, value + splat(rounding_bias)) - hn::BitCast(di, splat(rounding_bias));
}

HWY_INLINE void accumulate(float* sum, Floats value) { hn::Store(hn::Load(df, sum) + value, df, sum); }

HWY_INLINE void accumulate(float* sum, Floats value, Floats gain) {
    hn::Store(hn::MulAdd(value, gain, hn::Load(df, sum)), df, sum);
}

/// 2 / sqrt(x), to single precision.
HWY_INLINE Floats twice_reciprocal_sqrt(Floats x) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
    // One Newton step on an estimate of 12 bits or more. Other processors' estimates are too coarse.
    const Floats estimate = hn::ApproximateReciprocalSqrt(x);
    return estimate * hn::NegMulAdd(x * estimate, estimate, splat(3));
#else
    return splat(2) / hn::Sqrt(x);
#endif
}

#if HWY_TARGET != HWY_SCALAR
/// In each of `parts` times 128 bits, the two or four words at a place. Each part takes the place `step`
/// after the last.
template <int count, std::ptrdiff_t unit, int step, std::size_t parts = lanes / 4>
HWY_INLINE auto load_parts(const std::byte* base, const std::int32_t* places) {
    constexpr hn::CappedTag<std::uint32_t, 4 * parts> d;
    [[maybe_unused]] const auto load = [&](int i) FLINCH_INLINE {
        const std::byte* const from = base + places[i] * unit;
        if constexpr (count == 2) {
            std::uint64_t pair;
            std::memcpy(&pair, from, sizeof pair);
            return hn::BitCast(d, hn::Set(hn::Repartition<std::uint64_t, decltype(d)>(), pair));
        } else {
            return hn::BitCast(
                hn::Full128<std::uint32_t>(),
                hn::LoadU(hn::Full128<std::uint8_t>(), reinterpret_cast<const std::uint8_t*>(from)));
        }
    };
    if constexpr (parts == 1) {
        return load(0);
    } else if constexpr (parts == 2 && count == 2) {
        return hn::ConcatUpperLower(d, load(step), load(0));  // A blend, which costs least.
    } else {
        return hn::Combine(d, load_parts<count, unit, step, parts / 2>(base, places + step * parts / 2),
                           load_parts<count, unit, step, parts / 2>(base, places));
    }
}
#endif

/// For each lane, an even `count` of words from `base + places[lane] * unit`. Plain loads do this more than
/// twice as fast as gathers.
template <int count, std::ptrdiff_t unit = 1>
HWY_INLINE void load_words(const std::byte* base, const std::int32_t* places, Words* words) {
#if HWY_TARGET == HWY_SCALAR
    for (std::ptrdiff_t i = 0; i < count; ++i) std::memcpy(&words[i].raw, base + places[0] * unit + 4 * i, 4);
#else
    constexpr int at_once = std::min(count, 4);
    std::array<Words, 4> loaded;
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; ++lane) loaded[lane] = load_parts<at_once, unit, 4>(base, places + lane);
    const auto weave = [](Words a, Words b, Words* pair) FLINCH_INLINE {
        pair[0] = hn::InterleaveLower(du, a, b);
        pair[1] = hn::InterleaveUpper(du, a, b);
    };
    weave(hn::InterleaveLower(du, loaded[0], loaded[2]), hn::InterleaveLower(du, loaded[1], loaded[3]),
          words);
    if constexpr (count > 2)
        weave(hn::InterleaveUpper(du, loaded[0], loaded[2]), hn::InterleaveUpper(du, loaded[1], loaded[3]),
              words + 2);
    if constexpr (count > 4) load_words<count - 4, unit>(base + 16, places, words + 4);
#endif
}

/// Reads between the floats at `places` and those after them.
HWY_INLINE Floats lerp_at(const float* table, const std::int32_t* places, Floats fraction) {
    std::array<Words, 2> pair;
    load_words<2, sizeof(float)>(reinterpret_cast<const std::byte*>(table), places, pair.data());
    return lerp(hn::BitCast(df, pair[0]), hn::BitCast(df, pair[1]), fraction);
}

/// Reads between the entries of a padded table.
HWY_INLINE Floats lerp_gathered(const float* table, Ints index, Floats fraction) {
    alignas(64) std::array<std::int32_t, lanes> places;
    hn::Store(index, di, places.data());
#if HWY_COMPILER_GCC_ACTUAL
    asm(""
        : "+m"(places));  // Or g++ extracts each lane from the vector, which is slower than reading it back.
#endif
    return lerp_at(table, places.data(), fraction);
}

/// The same, several times as fast, where every index is less than `lanes`.
HWY_INLINE Floats lerp_nearby(const float* table, Ints index, Floats fraction) {
    const auto order = hn::IndicesFromVec(df, index);
    return lerp(hn::TableLookupLanes(hn::LoadU(df, table), order),
                hn::TableLookupLanes(hn::LoadU(df, table + 1), order), fraction);
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
