// Fetches and weighs the 4x4 pixels about a read. Included once for each instruction set.
#if defined(FLINCH_CPU_PATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_PATCHES_INL
#undef FLINCH_CPU_PATCHES_INL
#else
#define FLINCH_CPU_PATCHES_INL
#endif

#include <utility>

#include "cpu/blend-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {

using Weights = std::array<Floats, 4>;

/// The 4x4 pixels about each of `lanes` reads.
template <class Pixel>
class Patches {
public:
    static constexpr int row_words = Pixel::bytes <= 2 ? 2 : (Pixel::bytes + 3) / 4 * 4;
    using Row = std::array<Words, row_words>;

    /// For the vector of a block that starts at `pixel`.
    HWY_INLINE void locate(const Reader& source, const Block& block, int pixel, Floats x_offset,
                           Floats y_offset) {
        const int left = block.left + pixel % block_width;
        const int top = block.top + pixel / block_width;
        const Ints x = whole_steps(x_offset) + to_ints(lane_numbers()) + hn::Set(di, left - 1);
        const Ints rows = whole_steps(y_offset) - hn::Set(di, 1);
        const Ints y = rows + hn::Set(di, top);
        const Ints margins = hn::Or3(x, y, hn::Set(di, source.size.width - pixels_read) - x) |
                             (hn::Set(di, source.size.height - 4) - y) |
                             (hn::Set(di, source.most_rows) - hn::Abs(rows));
        if (HWY_LIKELY(hn::AllFalse(di, margins < hn::Zero(di)))) {
            base_ = source.at<Pixel>(0, top);
            stride_ = source.stride;
            hn::Store(rows * hn::Set(di, static_cast<std::int32_t>(stride_)) + x * hn::Set(di, Pixel::bytes),
                      di, places_.data());
        } else {
            copy(source, x, y);
        }
    }

    [[nodiscard]] HWY_INLINE Row row(int index) const {
        Row words;
        load_words<row_words>(base_ + index * stride_, places_.data(), words.data());
        return words;
    }

#if HWY_TARGET != HWY_SCALAR
    /// The same row of 8-bit colour, as it lies in memory: a lane's four pixels in each 128 bits, for every
    /// fourth lane from `first`.
    [[nodiscard]] HWY_INLINE Words packed_row(int index, int first) const {
        return load_parts<4, 1, 4>(base_ + index * stride_, &places_[first]);
    }
#endif

private:
    static constexpr int pixels_read = (4 * row_words + Pixel::bytes - 1) / Pixel::bytes;

    /// At the picture's border, the patches are put together one by one.
    HWY_NOINLINE void copy(const Reader source, Ints x, Ints y) {
        alignas(64) std::array<std::array<std::int32_t, lanes>, 4> columns;
        alignas(64) std::array<std::array<std::int32_t, lanes>, 4> rows;
        for (int i = 0; i < 4; ++i) {
            hn::Store(source.resolve(hn::ConvertTo(df, x) + splat(i), source.size.width), di,
                      columns[i].data());
            hn::Store(source.resolve(hn::ConvertTo(df, y) + splat(i), source.size.height), di,
                      rows[i].data());
        }
        constexpr int row_bytes = 4 * row_words;
        base_ = copies_.data();
        stride_ = row_bytes;
        hn::Store(to_ints(lane_numbers() * splat(4 * row_bytes)), di, places_.data());

        const auto nothing = source.blank_pixel<Pixel>();
        std::byte* to = copies_.data();
        for (int lane = 0; lane < lanes; ++lane) {
            const std::array at{columns[0][lane], columns[1][lane], columns[2][lane], columns[3][lane]};
            const bool is_run = at[0] >= 0 && at[3] - at[0] == 3;
            for (int row = 0; row < 4; ++row, to += row_bytes) {
                const int top = rows[row][lane];
                if (is_run && top >= 0) {
                    std::memcpy(to, source.at<Pixel>(at[0], top), 4 * Pixel::bytes);
                    continue;
                }
#pragma GCC unroll 4
                for (int i = 0; i < 4; ++i)
                    std::memcpy(to + i * Pixel::bytes, source.at_or<Pixel>(at[i], top, nothing.data()),
                                Pixel::bytes);
            }
        }
    }

    alignas(64) std::array<std::int32_t, lanes> places_;
    std::array<std::byte, std::size_t{lanes} * 16 * row_words> copies_;
    const std::byte* base_;
    std::ptrdiff_t stride_;
};

/// Weighed sums of patches, in any format. With straight alpha, colours are weighed by that too.
template <class Pixel>
class FloatSums {
public:
    HWY_INLINE explicit FloatSums(bool is_straight) : is_straight_(is_straight) {
        totals_.fill(splat(0));
        corner_ = least_ = totals_;
        most_.fill(splat(1));
    }

    HWY_INLINE void add(const Patches<Pixel>& patches, const Weights& across, const Weights& down) {
        for (int row = 0; row < 4; ++row) {
            const auto words = patches.row(row);
#pragma GCC unroll 4
            for (int tap = 0; tap < 4; ++tap) {
                Floats weight = across[tap] * down[row];
                if constexpr (colors < Pixel::channels) {
                    const Floats alpha = weight * sample_of<Sample>(words, tap * Pixel::channels + colors);
                    totals_[colors] = totals_[colors] + alpha;
                    if (is_straight_) weight = alpha;
                }
#pragma GCC unroll 3
                for (int c = 0; c < colors; ++c)
                    totals_[c] =
                        hn::MulAdd(sample_of<Sample>(words, tap * Pixel::channels + c), weight, totals_[c]);
            }
#pragma GCC unroll 16
            for (int i = 0; i < (is_float ? 4 * Pixel::channels : 0); ++i) {
                least_[i % Pixel::channels] =
                    hn::Min(least_[i % Pixel::channels], sample_of<Sample>(words, i));
                most_[i % Pixel::channels] = hn::Max(most_[i % Pixel::channels], sample_of<Sample>(words, i));
            }
            if (row != 1) continue;
#pragma GCC unroll 4
            for (int c = 0; c < Pixel::channels; ++c)
                corner_[c] = sample_of<Sample>(words, Pixel::channels + c);
        }
    }

    /// Where `is_exact`, the last patch's second pixel of its second row, whatever its alpha or its
    /// neighbours.
    [[nodiscard]] HWY_INLINE ChannelValues<Pixel> values(hn::Mask<decltype(df)> is_exact) const {
        ChannelValues<Pixel> values = totals_;
        const Floats alpha = totals_.back();
#pragma GCC unroll 4
        for (int c = 0; c < Pixel::channels; ++c) {
            if (is_straight_ && c < colors)
                values[c] = hn::IfThenElse(alpha > splat(1e-9), values[c] / alpha, corner_[c]);
            if constexpr (is_float) values[c] = clamp(values[c], least_[c], most_[c]);
            values[c] = hn::IfThenElse(is_exact, corner_[c], values[c]);
        }
        return values;
    }

private:
    using Sample = typename Pixel::Sample;
    static constexpr int colors = Pixel::channels % 2 == 0 ? Pixel::channels - 1 : Pixel::channels;

    static constexpr bool is_float = std::is_floating_point_v<Sample>;

    ChannelValues<Pixel> totals_;

    // Ringing takes no float outside both 0 to 1 and the range of its taps.
    ChannelValues<Pixel> least_;
    ChannelValues<Pixel> most_;

    ChannelValues<Pixel> corner_;
    bool is_straight_;
};

template <class Pixel>
class ByteSums;

#if HWY_TARGET != HWY_SCALAR
/// The same for 8-bit colour whose channels are all weighed alike, in 16-bit lanes. A patch stays as it lies
/// in memory until its rows are summed, which saves most of the shuffling.
template <class Pixel>
class ByteSums {
public:
    HWY_INLINE ByteSums() : even_(hn::Zero(ds)), odd_(hn::Zero(ds)), alphas_(hn::Set(du, ~0U)) {}

    HWY_INLINE void add(const Patches<Pixel>& patches, const Weights& across, const Weights& down) {
        const std::array columns{pair_of(across[0], across[1]), pair_of(across[2], across[3])};
        const std::array rows{pair_of(down[0], down[1]), pair_of(down[2], down[3])};
        // Each lane's four column weights, side by side.
        const std::array quads{hn::InterleaveLower(du, columns[0], columns[1]),
                               hn::InterleaveUpper(du, columns[0], columns[1])};

        std::array<std::array<Shorts, 4>, 2> taps;  // For even and for odd channels, of every fourth lane.
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; ++lane) {
            std::array sums{hn::Zero(ds), hn::Zero(ds)};
#pragma GCC unroll 4
            for (int row = 0; row < 4; ++row) {
                Words pixels = patches.packed_row(row, lane);
                if constexpr (Pixel::channels == 3) pixels = hn::BitCast(du, pick(pixels, spread_triples));
                alphas_ = alphas_ & pixels;
                const Shorts centered = hn::BitCast(ds, pixels ^ hn::Set(du, 0x8080'8080));
                const Shorts weight = pick(rows[row / 2], repeated[2 * lane + row % 2]);
                sums[0] = sums[0] + hn::MulFixedPoint15(hn::ShiftLeft<8>(centered), weight);
                sums[1] = sums[1] + hn::MulFixedPoint15(centered & hn::Set(ds, -256), weight);
            }
            const Shorts weights = pick(quads[lane / 2], doubled[lane % 2]);
            taps[0][lane] = hn::MulFixedPoint15(sums[0], weights);
            taps[1][lane] = hn::MulFixedPoint15(sums[1], weights);
        }
        const auto fold = [](Shorts a, Shorts b) FLINCH_INLINE {
            return hn::BitCast(ds, hn::InterleaveLower(du, hn::BitCast(du, a), hn::BitCast(du, b))) +
                   hn::BitCast(ds, hn::InterleaveUpper(du, hn::BitCast(du, a), hn::BitCast(du, b)));
        };
        even_ = even_ + fold(fold(taps[0][0], taps[0][2]), fold(taps[0][1], taps[0][3]));
        odd_ = odd_ + fold(fold(taps[1][0], taps[1][2]), fold(taps[1][1], taps[1][3]));
    }

    /// Whether every pixel so far was opaque.
    [[nodiscard]] HWY_INLINE bool is_opaque() const {
        return hn::AllTrue(du, hn::ShiftRight<24>(alphas_) == hn::Set(du, 255));
    }

    [[nodiscard]] HWY_INLINE ChannelValues<Pixel> values() const {
        ChannelValues<Pixel> values;
#pragma GCC unroll 4
        for (int c = 0; c < Pixel::channels; ++c) {
            const Ints pairs = hn::BitCast(di, c % 2 == 0 ? even_ : odd_);
            values[c] =
                hn::MulAdd(hn::ConvertTo(df, c < 2 ? hn::ShiftLeft<16>(pairs) : pairs & hn::Set(di, -65536)),
                           splat(0x1p-22), splat(128));
        }
        // Light scales with alpha, so an opaque one must be exact.
        if constexpr (Pixel::channels == 4) values[3] = is_opaque() ? splat(255) : values[3];
        return values;
    }

    /// Rounded, with a word for each pixel.
    [[nodiscard]] HWY_INLINE Words bytes() const {
        const auto round = [](Shorts sums) FLINCH_INLINE {
            return hn::BitCast(
                du, hn::Min(hn::Max(hn::ShiftRight<6>(sums + hn::Set(ds, 128 * 64 + 32)), hn::Zero(ds)),
                            hn::Set(ds, 255)));
        };
        return round(even_) | hn::ShiftLeft<8>(round(odd_));
    }

private:
    static constexpr hn::Repartition<std::int16_t, decltype(du)> ds{};
    using Shorts = hn::Vec<decltype(ds)>;
    using Order = std::array<std::uint8_t, 16>;

    static constexpr Order spread_triples{0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
    static constexpr std::array<Order, 2> doubled{
        Order{0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7},
        Order{8, 9, 8, 9, 10, 11, 10, 11, 12, 13, 12, 13, 14, 15, 14, 15}};
    static constexpr std::array<Order, 8> repeated = [] {
        std::array<Order, 8> orders{};
        for (std::size_t i = 0; i < 128; ++i)
            orders[i / 16][i % 16] = static_cast<std::uint8_t>(i / 16 * 2 + i % 2);
        return orders;
    }();

    static HWY_INLINE Shorts pick(Words words, const Order& order) {
        constexpr hn::Repartition<std::uint8_t, decltype(du)> db;
        return hn::BitCast(ds,
                           hn::TableLookupBytes(hn::BitCast(db, words), hn::LoadDup128(db, order.data())));
    }

    /// Two weights in each word, with 14 bits of fraction.
    static HWY_INLINE Words pair_of(Floats low, Floats high) {
        const auto fixed = [](Floats weight) FLINCH_INLINE {
            return hn::BitCast(du, hn::MulAdd(weight, splat(16384), splat(rounding_bias)));
        };
        return hn::OrAnd(hn::ShiftLeft<16>(fixed(high)), fixed(low), hn::Set(du, 0xFFFF));
    }

    // 64 times how far each channel is above 128.
    Shorts even_;
    Shorts odd_;
    Words alphas_;
};
#endif

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
