// What fetching hands to blending. Included once for each instruction set.
#if defined(FLINCH_CPU_TAPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLINCH_CPU_TAPS_INL
#undef FLINCH_CPU_TAPS_INL
#else
#define FLINCH_CPU_TAPS_INL
#endif

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {

template <class Stored, int channel_count>
struct Layout {
    using Sample = Stored;
    static constexpr int channels = channel_count;
    static constexpr int bytes = channels * sizeof(Sample);
    static constexpr int words = (bytes + 3) / 4;

    /// `lanes` pixels, with one vector for each 32-bit word. Bits past the last sample are junk.
    using Vectors = std::array<Words, words>;
};

/// Calls `use` with the format's Layout.
HWY_INLINE void with_layout(PixelFormat format, auto use) {
    const auto with_channels = [&]<class Sample>(Sample) HWY_ATTR {
        switch (format.channel_count()) {
            case 1: return use(Layout<Sample, 1>{});
            case 2: return use(Layout<Sample, 2>{});
            case 3: return use(Layout<Sample, 3>{});
            default: return use(Layout<Sample, 4>{});
        }
    };
    format.sample == Sample::u8    ? with_channels(std::uint8_t{})
    : format.sample == Sample::u16 ? with_channels(std::uint16_t{})
                                   : with_channels(float{});
}

/// From 0 to 1, in the forms that the two blends take. The compiler drops the one that goes unused.
struct Fraction {
    Floats exact;
    Words fixed;  // Out of 65535, in the low 16 bits.

    static HWY_INLINE Fraction of(Floats exact) {
        return {exact, hn::BitCast(du, hn::MulAdd(exact, splat(65535), splat(rounding_bias)))};
    }
};

/// The four pixels around each of `lanes` reads. The result is a + (b - a) * across on one row,
/// likewise with c and d on the other, and `down` of the way between the two.
template <class Pixel>
struct Taps {
    typename Pixel::Vectors a, b, c, d;
    Fraction across;
    Fraction down;
};

HWY_INLINE Floats x_of(const Block& block, std::ptrdiff_t pixel) {
    return hn::Load(df, &block.offsets->x[pixel]);
}
HWY_INLINE Floats y_of(const Block& block, std::ptrdiff_t pixel) {
    return hn::Load(df, &block.offsets->y[pixel]);
}

/// The `index`th sample in the memory that `words` hold for each lane.
template <class Sample>
HWY_INLINE Floats sample_of(const auto& words, int index) {
    if constexpr (std::is_floating_point_v<Sample>) {
        return hn::BitCast(df, words[index]);
    } else {
        const int byte = index * static_cast<int>(sizeof(Sample));
        const Words bits = hn::ShiftRightSame(words[byte / 4], byte % 4 * 8) &
                           hn::Set(du, std::numeric_limits<Sample>::max());
        return hn::ConvertTo(df, hn::BitCast(di, bits));
    }
}

/// Offsets are cut off here, so that they convert to integers. It is far outside any picture.
constexpr float farthest_read = 0x1p21F;

HWY_INLINE Ints whole_steps(Floats offsets) {
    return to_ints(clamp(hn::Floor(offsets), splat(-farthest_read), splat(farthest_read)));
}

/// Bounds on the upper left tap of a block's reads: in columns from the block's left, and in rows
/// from the row being drawn.
struct Reach {
    int least_x;
    int most_x;
    int least_y;
    int most_y;
};

/// The lane-wise largest of a vector's 128-bit parts.
template <class D>
HWY_INLINE auto fold_to_four(D, hn::Vec<D> values) {
    if constexpr (hn::MaxLanes(D{}) <= 4) {
        return values;
    } else {
        constexpr hn::Half<D> half;
        return fold_to_four(half, hn::Max(LowerHalf(half, values), UpperHalf(half, values)));
    }
}

/// The largest lane of each of four vectors, rounded down, for little more than the cost of one.
HWY_INLINE std::array<std::int32_t, 4> largest_lanes(Floats a, Floats b, Floats c, Floats d) {
#if HWY_TARGET == HWY_SCALAR
    return {whole_steps(a).raw, whole_steps(b).raw, whole_steps(c).raw, whole_steps(d).raw};
#else
    const auto merge = [](Floats x, Floats y) HWY_ATTR {
        return hn::Max(hn::InterleaveLower(df, x, y), hn::InterleaveUpper(df, x, y));
    };
    std::array<std::int32_t, 4> largest;
    hn::StoreU(fold_to_four(di, whole_steps(merge(merge(a, c), merge(b, d)))), hn::Full128<std::int32_t>(),
               largest.data());
    return largest;
#endif
}

HWY_INLINE Reach reach_of(const Block& block) {
    Floats least_column = splat(farthest_read);
    Floats most_column = splat(-farthest_read);
    Floats least_y = y_of(block, 0);
    Floats most_y = least_y;
    for (int column = 0; column < block_width; column += lanes) {
        Floats least_x = x_of(block, column);
        Floats most_x = least_x;
        for (int pixel = column; pixel < block_pixels; pixel += block_width) {
            least_x = hn::Min(least_x, x_of(block, pixel));
            least_y = hn::Min(least_y, y_of(block, pixel));
            most_x = hn::Max(most_x, x_of(block, pixel));
            most_y = hn::Max(most_y, y_of(block, pixel));
        }
        const Floats columns = lane_numbers() + splat(column);
        least_column = hn::Min(least_column, hn::Floor(least_x) + columns);
        most_column = hn::Max(most_column, hn::Floor(most_x) + columns);
    }
    const auto bounds =
        largest_lanes(hn::Neg(least_column), most_column, hn::Neg(hn::Floor(least_y)), most_y);
    return {-bounds[0], bounds[1], -bounds[2], bounds[3]};
}

/// Asks for the part of a row that a later block will write.
HWY_INLINE void prefetch_ahead(const std::byte* pixels) { prefetch(pixels, 256); }

/// A source with what the inner loops need worked out.
struct Reader {
    const std::byte* origin;
    std::ptrdiff_t stride;
    int most_rows;  // That 30 bits of address can span.
    Size size;
    Edge edge;
    Alpha alpha;
    double blank;
    double blank_alpha;

    explicit Reader(const Source& source)
        : origin(source.image.at(0, 0)),
          stride(source.image.row_step()),
          most_rows(static_cast<int>(0x4000'0000 / std::abs(stride))),
          size(source.image.size),
          edge(source.edge),
          alpha(source.image.format.alpha),
          blank(source.blank),
          blank_alpha(source.blank_alpha) {}

    template <class Pixel>
    [[nodiscard]] HWY_INLINE const std::byte* at(std::ptrdiff_t x, std::ptrdiff_t y) const {
        return origin + y * stride + x * Pixel::bytes;
    }

    /// Whether the columns [left, right) of the rows [top, bottom) are all in the picture.
    [[nodiscard]] HWY_INLINE bool contains(int left, int top, int right, int bottom) const {
        return (left | top | (size.width - right) | (size.height - bottom)) >= 0;
    }

    /// The pixel that the edge mode puts at `index` on an axis of `length`, or -1 for none.
    [[nodiscard]] HWY_INLINE int resolve(int index, int length) const {
        if (index >= 0 && index < length) return index;
        if (edge == Edge::clamp) return index < 0 ? 0 : length - 1;
        if (edge == Edge::transparent) return -1;
        const int period = edge == Edge::mirror ? 2 * length : length;
        int folded = index < 0 ? index + period : index >= period ? index - period : index;
        if (HWY_UNLIKELY(folded < 0 || folded >= period)) folded = (index % period + period) % period;
        return folded < length ? folded : period - 1 - folded;
    }

    /// The same for whole numbers in floats.
    [[nodiscard]] HWY_INLINE Ints resolve(Floats index, int length) const {
        const Floats last = splat(length - 1);
        if (edge == Edge::mirror || edge == Edge::wrap) {
            const Floats period = splat(edge == Edge::mirror ? 2 * length : length);
            const Floats folded = hn::NegMulAdd(hn::Floor((index + splat(0.5)) / period), period, index);
            index = edge == Edge::mirror ? hn::Min(folded, period - splat(1) - folded) : folded;
        }
        const Floats inside = clamp(index, splat(0), last);
        return to_ints(edge == Edge::transparent ? hn::IfThenElse(inside == index, inside, splat(-1))
                                                 : inside);
    }

    template <class Pixel>
    [[nodiscard]] HWY_INLINE auto blank_pixel() const {
        std::array<typename Pixel::Sample, Pixel::channels> nothing;
        nothing.fill(static_cast<typename Pixel::Sample>(blank));
        if (Pixel::channels % 2 == 0) nothing.back() = static_cast<typename Pixel::Sample>(blank_alpha);
        return nothing;
    }

    /// The pixel at indices that `resolve` gave, or `nothing` where it gave none.
    template <class Pixel>
    [[nodiscard]] HWY_INLINE const void* at_or(int x, int y, const void* nothing) const {
        return (x | y) < 0 ? nothing : at<Pixel>(x, y);
    }

    /// Copies `count` pixels of a row, starting anywhere inside or outside the picture.
    template <class Pixel, int count>
    HWY_INLINE void copy(int x, int y, std::byte* to) const {
        const int row = resolve(y, size.height);
        if (row >= 0 && x >= 0 && x + count <= size.width) {
            std::memcpy(to, at<Pixel>(x, row), std::size_t{count} * Pixel::bytes);
            return;
        }
        const auto nothing = blank_pixel<Pixel>();
        const auto one = [&](int column) { return at_or<Pixel>(column, row, nothing.data()); };
        // Most of a long copy is one run of the row, or one pixel over and over.
        const int first = row < 0 ? count : std::clamp(-x, 0, count);
        const int last = std::clamp(size.width - x, first, count);
        if (first < last)
            std::memcpy(to + first * Pixel::bytes, at<Pixel>(x + first, row),
                        static_cast<std::size_t>(last - first) * Pixel::bytes);
        for (const auto& [from, end] : {std::pair{0, first}, std::pair{last, count}}) {
            if (from == end) continue;
            if (edge == Edge::mirror || edge == Edge::wrap) {
                for (int i = from; i < end; ++i)
                    std::memcpy(to + i * Pixel::bytes, one(resolve(x + i, size.width)), Pixel::bytes);
                continue;
            }
            std::array<std::byte, Pixel::bytes> value;
            std::memcpy(value.data(), one(resolve(x + from, size.width)), Pixel::bytes);
            for (int i = from; i < end; ++i) std::memcpy(to + i * Pixel::bytes, value.data(), Pixel::bytes);
        }
    }
};

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
