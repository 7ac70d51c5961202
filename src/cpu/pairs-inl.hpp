// Fetches taps from anywhere, in any format. Included once for each instruction set.
#if defined(FLINCH_CPU_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_PAIRS_INL
#undef FLINCH_CPU_PAIRS_INL
#else
#define FLINCH_CPU_PAIRS_INL
#endif

#include <cstdlib>

#include "cpu/taps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {

/// Vector code finds the addresses, and each pair of neighbouring pixels is then one plain load.
template <class Pixel>
class PairFetcher {
public:
    HWY_INLINE PairFetcher(const Reader& source, const Block& block, const Reach& reach) {
        const auto [width, height] = source.size;
        const int left = block.left + reach.least_x;
        const int top = block.top + reach.least_y;
        const int right = block.left + reach.most_x + pixels_read;
        const int bottom = block.top + reach.most_y + block_height + 1;
        const bool has_short_addresses = (bottom - top) * std::abs(source.stride) < 0x4000'0000;
        const bool can_clamp = source.edge == Edge::clamp && width >= 2 && height >= 2 &&
                               (is_integral || (right <= width && bottom <= height));
        if (has_short_addresses && source.contains(left, top, right, bottom)) {
            aim<false>(source, block, top);
        } else if (has_short_addresses && can_clamp && width >= pixels_read &&
                   (right <= width || pixels_read == 2)) {
            aim<true>(source, block, std::clamp(top, 0, height - 2));
        } else {
            // The byte blend rounds by its fractions, so those must not depend on how the pairs are fetched.
            copy_pairs(source, block, can_clamp);
            above_ = copies_[0].data();
            below_ = copies_[block_pixels].data();
        }
    }

    [[nodiscard]] HWY_INLINE Taps<Pixel> taps(std::ptrdiff_t pixel) const {
        Taps<Pixel> taps;
        load(above_, &addresses_[pixel], taps.a, taps.b);
        load(below_, &addresses_[pixel], taps.c, taps.d);
        taps.across = Fraction::of(hn::Load(df, &fractions_.x[pixel]));
        taps.down = Fraction::of(hn::Load(df, &fractions_.y[pixel]));
        return taps;
    }

#if HWY_TARGET != HWY_SCALAR
    /// The same for a quarter as many pixels of four floats, as they lie in memory: each word is as a grey
    /// pixel.
    [[nodiscard]] HWY_INLINE Taps<Layout<float, 1>> unsorted_taps(std::ptrdiff_t pixel) const {
        const auto load = [&](const std::byte* base) FLINCH_INLINE {
            return std::array{load_parts<4, 1, 1>(base, &addresses_[pixel])};
        };
        const auto spread = [&](const BlockPlane& plane) FLINCH_INLINE {
            const Ints order =
                hn::ShiftRight<2>(to_ints(lane_numbers())) + hn::Set(di, static_cast<int>(pixel % lanes));
            return Fraction::of(
                hn::TableLookupLanes(hn::Load(df, &plane[pixel & -lanes]), hn::IndicesFromVec(df, order)));
        };
        return {load(above_),         load(above_ + Pixel::bytes), load(below_), load(below_ + Pixel::bytes),
                spread(fractions_.x), spread(fractions_.y)};
    }
#endif

private:
    // Clamping reads the last pixel of a row or column as the second of a pair, which is not exact in floats.
    static constexpr bool is_integral = std::is_integral_v<typename Pixel::Sample>;

    // A pair moves as whole words, which may reach into a third pixel.
    static constexpr int pair_words = (2 * Pixel::bytes + 7) / 8 * 2;
    static constexpr int pair_bytes = 4 * pair_words;
    static constexpr int pixels_read = (pair_bytes + Pixel::bytes - 1) / Pixel::bytes;

    static HWY_INLINE void load(const std::byte* base, const std::int32_t* addresses,
                                typename Pixel::Vectors& first, typename Pixel::Vectors& second) {
        std::array<Words, pair_words + 1> pair;
        pair.back() = hn::Zero(du);
        load_words<pair_words>(base, addresses, pair.data());
        constexpr int shift = Pixel::bytes % 4 * 8;  // Where in its word the second pixel starts.
#pragma GCC unroll 4
        for (int word = 0; word < Pixel::words; ++word) {
            const Words* low = &pair[Pixel::bytes / 4 + word];
            first[word] = pair[word];
            second[word] = hn::ShiftRight<shift>(low[0]);
            if constexpr (shift != 0 && Pixel::bytes > 2)
                second[word] = second[word] | hn::ShiftLeft<32 - shift>(low[1]);
        }
    }

    /// Stores how far an offset is past the pair that it reads, and gives the whole steps to that.
    template <bool clamps>
    static HWY_INLINE Floats split(Floats offset, Floats place, int length, float* fraction) {
        if constexpr (clamps) offset = clamp(offset, hn::Neg(place), splat(length - 1) - place);
        const Floats steps =
            clamps ? hn::Min(hn::Floor(offset), splat(length - 2) - place) : hn::Floor(offset);
        hn::Store(offset - steps, df, fraction);
        return steps;
    }

    /// No read is above the row `top`.
    template <bool clamps>
    HWY_INLINE void aim(const Reader& source, const Block& block, int top) {
        above_ = source.at<Pixel>(0, top);
        below_ = above_ + source.stride;
        const Words stride = hn::Set(du, static_cast<std::uint32_t>(source.stride));
        // Columns and rows each keep the bias that made them integers, and this takes both away.
        const Words bias = hn::BitCast(du, splat(rounding_bias));
        const Words biases = bias * stride + bias;
        for (int column = 0; column < block_width; column += lanes) {
            const Floats columns = lane_numbers() + splat(block.left + column);
            const Floats column_bytes = hn::MulAdd(columns, splat(Pixel::bytes), splat(rounding_bias));
            Floats rows = hn::Set(df, static_cast<float>(block.top - top) + rounding_bias);
            for (int row = 0; row < block_height; ++row, rows = rows + splat(1)) {
                const int pixel = row * block_width + column;
                const Floats x =
                    split<clamps>(x_of(block, pixel), columns, source.size.width, &fractions_.x[pixel]);
                const Floats y = split<clamps>(y_of(block, pixel), splat(block.top + row), source.size.height,
                                               &fractions_.y[pixel]);
                const Words address =
                    hn::BitCast(du, y + rows) * stride +
                    (hn::BitCast(du, hn::MulAdd(x, splat(Pixel::bytes), column_bytes)) - biases);
                hn::Store(hn::BitCast(di, address), di, &addresses_[pixel]);
            }
        }
    }

    /// At other borders, the pairs are put together one by one and then read from here.
    HWY_NOINLINE void copy_pairs(const Reader source, const Block block, bool clamps) {
        alignas(64) std::array<std::array<std::int32_t, block_pixels>, 4>
            places;  // Left, right, top and bottom.
        for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
            const auto first_read = [&](Floats offsets, Floats place, int length, float* fraction) HWY_ATTR {
                const Floats steps = clamps ? split<true>(offsets, place, length, fraction)
                                            : split<false>(offsets, place, length, fraction);
                return place + clamp(steps, splat(-farthest_read), splat(farthest_read));
            };
            const auto [row, column] = row_and_column(pixel);
            const Floats x = first_read(x_of(block, pixel), lane_numbers() + splat(block.left + column),
                                        source.size.width, &fractions_.x[pixel]);
            const Floats y = first_read(y_of(block, pixel), splat(block.top + row), source.size.height,
                                        &fractions_.y[pixel]);
            hn::Store(source.resolve(x, source.size.width), di, &places[0][pixel]);
            hn::Store(source.resolve(x + splat(1), source.size.width), di, &places[1][pixel]);
            hn::Store(source.resolve(y, source.size.height), di, &places[2][pixel]);
            hn::Store(source.resolve(y + splat(1), source.size.height), di, &places[3][pixel]);
            hn::Store(to_ints((lane_numbers() + splat(pixel)) * splat(pair_bytes)), di, &addresses_[pixel]);
        }
        const auto nothing = source.blank_pixel<Pixel>();
        const auto copy_all = [&](auto may_be_blank) FLINCH_INLINE {
            for (int pixel = 0; pixel < block_pixels; ++pixel) {
                const std::array at{places[0][pixel], places[1][pixel], places[2][pixel], places[3][pixel]};
#pragma GCC unroll 4
                for (int tap = 0; tap < 4; ++tap) {
                    const int x = at[tap % 2];
                    const int y = at[2 + tap / 2];
                    const void* from =
                        may_be_blank ? source.at_or<Pixel>(x, y, nothing.data()) : source.at<Pixel>(x, y);
                    std::memcpy(&copies_[tap / 2 * block_pixels + pixel][tap % 2 * Pixel::bytes], from,
                                Pixel::bytes);
                }
            }
        };
        source.edge == Edge::transparent ? copy_all(std::true_type{}) : copy_all(std::false_type{});
    }

    OffsetBlock fractions_;
    alignas(64) std::array<std::int32_t, block_pixels> addresses_;  // Bytes from above_, and from below_.
    std::array<std::array<std::byte, pair_bytes>, 2 * std::size_t{block_pixels}> copies_;
    const std::byte* above_;
    const std::byte* below_;
};

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
