// Fetches taps with lane permutes, where the field is smooth. Included once for each instruction set.
#if defined(FLINCH_CPU_WINDOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_WINDOW_INL
#undef FLINCH_CPU_WINDOW_INL
#else
#define FLINCH_CPU_WINDOW_INL
#endif

#include "cpu/taps-inl.hpp"

namespace flinch::cpu::HWY_NAMESPACE {

template <class Pixel>
class WindowFetcher;

/// Narrower vectors gain nothing from it, and a float must not meet a neighbour that has no weight.
template <class Pixel>
constexpr bool has_window =
    HWY_TARGET == HWY_AVX3 && Pixel::words == 1 && std::is_integral_v<typename Pixel::Sample>;

#if HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();

/// Holds the small window of the source that a block reads, with no load for any one pixel.
///
/// Of a read's two columns one is even and one odd, and likewise its two rows. So each window row is
/// kept as a vector of even pixels and one of odd pixels, and a tap is one permute of one vector.
template <class Pixel>
class WindowFetcher {
public:
    static HWY_INLINE bool fits(const Reach& reach) {
        return reach.most_x - reach.least_x + 2 <= 2 * lanes &&
               reach.most_y - reach.least_y + 2 <= most_rows_a_vector &&
               std::max({-reach.least_x, reach.most_x, -reach.least_y, reach.most_y}) <
                   static_cast<int>(farthest_read);
    }

    HWY_INLINE WindowFetcher(const Reader& source, const Block& block, const Reach& reach)
        : x_start_(lane_numbers() + splat(fixed_point_bias - reach.least_x)),
          y_start_(splat(fixed_point_bias - reach.least_y)),
          offsets_(*block.offsets),
          quads_((reach.most_y - reach.least_y + 5) / 4) {
        const int left = block.left + reach.least_x;
        const int top = block.top + reach.least_y;
        const int rows = block_height + 1 + reach.most_y - reach.least_y;
        if (source.contains(left, top, left + pixels_read, top + rows)) {
            for (int row = 0; row < rows; ++row) rows_[row] = split(source.at<Pixel>(left, top + row));
        } else if (source.edge == Edge::clamp &&
                   (Pixel::bytes == 3 ? std::max(left, 0) : 0) + pixels_read <= source.size.width) {
            load_clamped(source, left, top, rows);
        } else {
            load_anywhere(source, left, top, rows);
        }
    }

    [[nodiscard]] HWY_INLINE Taps<Pixel> taps(std::ptrdiff_t pixel) const {
        const Parity x = parity_of<0>(hn::Load(df, &offsets_.x[pixel]) + x_start_);
        const Parity y = parity_of<4>(hn::Load(df, &offsets_.y[pixel]) + y_start_);
        const auto index = [](Ints column, Ints pair) HWY_ATTR {
            return hn::BitCast(du, hn::IfVecThenElse(hn::Set(di, lanes - 1), column, pair));
        };
        Row even_row{index(x.even, y.even), index(x.odd, y.even)};
        Row odd_row{index(x.even, y.odd), index(x.odd, y.odd)};

        // Each lane's index turns into its pixel when the four rows that hold it come by.
        const auto take = [](hn::Mask<decltype(di)> is_here, const Row* rows, Row& row) HWY_ATTR {
            row.even.raw = _mm512_mask2_permutex2var_epi32(rows[0].even.raw, row.even.raw, is_here.raw,
                                                           rows[2].even.raw);
            row.odd.raw =
                _mm512_mask2_permutex2var_epi32(rows[0].odd.raw, row.odd.raw, is_here.raw, rows[2].odd.raw);
        };
        const Row* rows = &rows_[static_cast<std::size_t>(pixel) / block_width];
        Ints quad = hn::ShiftRight<18>(hn::BitCast(di, splat(fixed_point_bias)));
        const Ints even_quad = hn::ShiftRight<5>(y.even);
        const Ints odd_quad = hn::ShiftRight<5>(y.odd);
        for (int left = quads_; left > 0; --left, rows += 4, quad = quad + hn::Set(di, 1)) {
            take(even_quad == quad, rows, even_row);
            take(odd_quad == quad, rows + 1, odd_row);
        }
        return {{even_row.even}, {even_row.odd}, {odd_row.even}, {odd_row.odd}, x.toward_odd, y.toward_odd};
    }

private:
    /// Past this many source rows for one vector, fetching pairs is faster.
    static constexpr int most_rows_a_vector = 16;
    static constexpr int most_rows = block_height - 1 + most_rows_a_vector;
    static constexpr int pixels_read = Pixel::bytes == 3 ? 3 * lanes : 2 * lanes;

    struct Row {
        Words even;
        Words odd;
    };

    /// Added to a position in the window, it leaves 16 bits of fraction in the float's low bits, then
    /// the position's parity, then its half.
    static constexpr int fixed_point_bias = 192;

    /// Which even and which odd pixel a position lies between.
    struct Parity {
        Ints even;
        Ints odd;
        Fraction toward_odd;
    };

    /// The two numbers start at bit `place`, with junk below them and the bias above.
    template <int place>
    static HWY_INLINE Parity parity_of(Floats biased) {
        const Ints bits = hn::BitCast(di, biased);
        const auto is_past_odd = hn::TestBit(bits, hn::Set(di, 1 << 16));
        const Ints odd = hn::ShiftRight<17 - place>(bits);
        const Ints fixed = hn::IfThenElse(is_past_odd, bits ^ hn::Set(di, 0xFFFF), bits);
        const Floats exact = hn::ConvertTo(df, fixed & hn::Set(di, 0xFFFF)) * splat(1.0 / 65535);
        return {hn::IfThenElse(is_past_odd, odd + hn::Set(di, 1 << place), odd),
                odd,
                {exact, hn::BitCast(du, fixed)}};
    }

    static HWY_INLINE Row split(const std::byte* pixels) {
        constexpr hn::Repartition<std::uint8_t, decltype(du)> db;
        const auto* const bytes = reinterpret_cast<const std::uint8_t*>(pixels);
        if constexpr (Pixel::bytes == 1) {
            constexpr hn::Rebind<std::uint16_t, decltype(du)> dh;
            constexpr hn::Repartition<std::uint8_t, decltype(dh)> half_db;
            const Words pairs = hn::PromoteTo(du, hn::BitCast(dh, hn::LoadU(half_db, bytes)));
            return {pairs, hn::ShiftRight<8>(pairs)};
        } else if constexpr (Pixel::bytes == 2) {
            const Words pairs = hn::BitCast(du, hn::LoadU(db, bytes));
            return {pairs, hn::ShiftRight<16>(pairs)};
        } else {
            const auto load = [&](const std::uint8_t* from) HWY_ATTR {
                Words loaded = hn::BitCast(du, hn::LoadU(db, from));
#if HWY_COMPILER_GCC_ACTUAL
                asm("" : "+v"(loaded.raw));  // Or g++ repeats this unaligned load for each use.
#endif
                return Pixel::bytes == 3 ? spread_triples(loaded) : loaded;
            };
            const Words first = load(bytes);
            const Words second = load(bytes + std::ptrdiff_t{lanes} * Pixel::bytes);
            return {hn::ConcatEven(du, second, first), hn::ConcatOdd(du, second, first)};
        }
    }

    /// Gives each three bytes a word of their own.
    static HWY_INLINE Words spread_triples(Words packed) {
        constexpr hn::Repartition<std::uint8_t, decltype(du)> db;
        static constexpr std::array<std::int32_t, 16> words{0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
        alignas(16) static constexpr std::array<std::uint8_t, 16> bytes{0, 1, 2, 0, 3, 4,  5,  0,
                                                                        6, 7, 8, 0, 9, 10, 11, 0};
        const Words in_fours = hn::TableLookupLanes(packed, hn::SetTableIndices(du, words.data()));
        return hn::BitCast(du,
                           hn::TableLookupBytes(hn::BitCast(db, in_fours), hn::LoadDup128(db, bytes.data())));
    }

    /// Takes the nearest window that is in the picture, and repeats its outermost pixels. Triples are read
    /// past their window, so theirs never holds the last column.
    HWY_NOINLINE void load_clamped(const Reader& source, int left, int top, int rows) {
        const int start = std::clamp(left, 0, source.size.width - pixels_read);
        const auto order = [&](int parity) HWY_ATTR {
            const Floats wanted = hn::MulAdd(lane_numbers(), splat(2), splat(left - start + parity));
            const Ints column = to_ints(clamp(wanted, splat(0), splat(2 * lanes - 1)));
            return hn::ShiftRight<1>(column) | hn::ShiftLeft<4>(column & hn::Set(di, 1));
        };
        const Ints even = order(0);
        const Ints odd = order(1);
        for (int row = 0; row < rows; ++row) {
            const Row inside =
                split(source.at<Pixel>(start, std::clamp(top + row, 0, source.size.height - 1)));
            rows_[row] = {{_mm512_permutex2var_epi32(inside.even.raw, even.raw, inside.odd.raw)},
                          {_mm512_permutex2var_epi32(inside.even.raw, odd.raw, inside.odd.raw)}};
        }
    }

    HWY_NOINLINE void load_anywhere(const Reader source, int left, int top, int rows) {
        std::array<std::array<std::byte, std::size_t{pixels_read} * Pixel::bytes>, most_rows> copies;
        for (int row = 0; row < rows; ++row)
            source.copy<Pixel, 2 * lanes>(left, top + row, copies[row].data());
        for (int row = 0; row < rows; ++row) rows_[row] = split(copies[row].data());
    }

    std::array<Row, most_rows> rows_;
    Floats x_start_;
    Floats y_start_;
    const OffsetBlock& offsets_;
    int quads_;
};

HWY_AFTER_NAMESPACE();
#endif

}  // namespace flinch::cpu::HWY_NAMESPACE

#endif
