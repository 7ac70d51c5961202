// Bilinear resampling, a block at a time: fetch the taps, then blend them.
#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/resample.cpp"
#include <hwy/foreach_target.h>

#include "cpu/blend-inl.hpp"
#include "cpu/pairs-inl.hpp"
#include "cpu/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {
namespace {

/// Calls `store(pixel, address)` for each vector of a block.
template <class Pixel>
HWY_INLINE void for_each_vector(const Output output, auto store) {
    std::byte* row = output.pixels;
    for (std::ptrdiff_t start = 0; start < block_pixels; start += block_width, row += output.stride) {
        prefetch_ahead(row);
        for (std::ptrdiff_t column = 0; column < block_width; column += lanes)
            store(start + column, row + column * Pixel::bytes);
    }
}

/// Calls `use` with the faster fetcher for a block.
template <class Pixel>
HWY_INLINE void with_fetcher(const Reader& source, const Block& block, const Reach& reach, auto use) {
    if constexpr (has_window<Pixel>) {
        if (WindowFetcher<Pixel>::fits(reach)) return use(WindowFetcher<Pixel>(source, block, reach));
    }
    use(PairFetcher<Pixel>(source, block, reach));
}

template <class Pixel>
HWY_INLINE void draw_block(const auto& fetcher, Alpha alpha, const Output output) {
    for_each_vector<Pixel>(output, [&](std::ptrdiff_t pixel, std::byte* out) FLINCH_INLINE {
        if constexpr (Pixel::words == 4 && lanes >= 4) {
            // All four channels are then weighed alike, so they need not be sorted into vectors and back.
            if (alpha == Alpha::premultiplied) {
                for (std::ptrdiff_t i = 0; i < lanes; i += lanes / 4)
                    store_floats<Layout<float, 1>>(blend_floats(fetcher.unsorted_taps(pixel + i), alpha),
                                                   out + i * Pixel::bytes);
                return;
            }
        }
        const Taps<Pixel> taps = fetcher.taps(pixel);
        if constexpr (has_byte_blend<Pixel>) {
            if (HWY_LIKELY(can_blend_bytes(taps, alpha))) return blend_bytes(taps, out);
        }
        store_floats<Pixel>(blend_floats(taps, alpha), out);
    });
}

template <class Pixel>
HWY_NOINLINE void sample_as(const Reader& source, const Block& block, const Reach& reach,
                            ColorBlock& colors) {
    const Alpha alpha = source.alpha;
    with_fetcher<Pixel>(source, block, reach, [&](const auto& fetcher) FLINCH_INLINE {
        for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
            const auto values = blend_unrounded(fetcher.taps(pixel), alpha);
            for (int channel = 0; channel < Pixel::channels; ++channel)
                hn::Store(values[channel], df, &colors.channels[channel][pixel]);
        }
    });
}

template <class Pixel>
HWY_INLINE void store_block(const ColorBlock& colors, const Output output) {
    for_each_vector<Pixel>(output, [&](std::ptrdiff_t pixel, std::byte* out) FLINCH_INLINE {
        ChannelValues<Pixel> values;
        for (int channel = 0; channel < Pixel::channels; ++channel)
            values[channel] = hn::Load(df, &colors.channels[channel][pixel]);
        store_floats<Pixel>(values, out);
    });
}

/// Asks for what a block will read, since the processor foresees little of it. Rows that later bands will
/// read are the farthest away, so they are asked for too.
template <class Pixel>
HWY_INLINE void prefetch_reads(const Reader& source, const Block& block, const Reach& reach) {
    constexpr int line = 64;
    constexpr int row_bytes = block_width * Pixel::bytes;
    if (row_bytes < line && block.left * Pixel::bytes % line >= row_bytes) return;
    const auto ask = [&](std::ptrdiff_t x, std::ptrdiff_t y, int rows, int bytes) FLINCH_INLINE {
        std::ptrdiff_t start = (block.top + y) * source.stride + (block.left + x) * Pixel::bytes;
        for (int row = 0; row < rows; ++row, start += source.stride) {
            for (int byte = 0; byte < bytes; byte += line) prefetch(source.origin, start + byte);
        }
    };
    ask(0, 4 * block_height, block_height, row_bytes);
    if (row_bytes < line) return;  // Narrow pixels stay near from then on.
    const int spare_rows = reach.most_y - reach.least_y;
    for (int row = 0; row <= block_height + std::min(spare_rows, 3 * block_height); row += 4)
        ask(reach.least_x, reach.least_y + row, 4, row_bytes + line);
}

/// Copies `size` pixels, at most a block. Whole rows take no call to the C library.
template <class Pixel>
HWY_INLINE void copy_block(const std::byte* from, std::ptrdiff_t from_stride, std::byte* to,
                           std::ptrdiff_t to_stride, Size size) {
    constexpr hn::CappedTag<std::uint8_t, block_width*(Pixel::bytes & -Pixel::bytes)> db;
    for (int row = 0; row < size.height; ++row, from += from_stride, to += to_stride) {
        if (HWY_UNLIKELY(size.width < block_width)) {
            std::memcpy(to, from, static_cast<std::size_t>(size.width) * Pixel::bytes);
            continue;
        }
        for (std::size_t i = 0; i < block_width * Pixel::bytes; i += hn::MaxLanes(db)) {
            hn::StoreU(hn::LoadU(db, reinterpret_cast<const std::uint8_t*>(from + i)), db,
                       reinterpret_cast<std::uint8_t*>(to + i));
        }
    }
}

template <class Pixel>
HWY_NOINLINE void resample_as(const Job& job, const ImageView& target, const Strip& strip, bool copies_rest) {
    const bool colors_all = strip.is_lit || (job.grid.has_color && job.field.dispersion != 0);
    const bool is_smooth = job.field.filter == Filter::smooth;
    const auto block_at = [&](int index) {
        return Block{&strip.offsets[index], strip.left + index * block_width, strip.top};
    };

    // Reaches are slow to arrive and decide the branches below, so they are all found first.
    std::array<Reach, Strip::max_blocks> reaches;
    for (int index = 0; index < strip.blocks; ++index) {
        if (strip.is_moved[index]) reaches[index] = reach_of(block_at(index));
    }

    constexpr std::ptrdiff_t row_bytes = block_width * Pixel::bytes;
    const Reader reader(job.source);
    const int rows = std::min(block_height, target.size.height - strip.top);
    const std::ptrdiff_t stride = target.row_step();
    std::byte* const start = target.at(strip.left, strip.top);
    constexpr int lead = 2;
    for (int index = -lead; index < strip.blocks; ++index) {
        if (const int later = index + lead; later < strip.blocks && strip.is_moved[later])
            prefetch_reads<Pixel>(reader, block_at(later), reaches[later]);
        if (index < 0) continue;
        const Block block = block_at(index);
        const Size size{std::min(block_width, reader.size.width - block.left), rows};
        std::byte* const out = start + index * row_bytes;
        if (!strip.is_moved[index]) {
            if (copies_rest)
                copy_block<Pixel>(reader.at<Pixel>(block.left, block.top), reader.stride, out, stride, size);
            continue;
        }

        // A block that hangs over the picture's right or bottom is drawn aside.
        const bool is_whole = size == Size{block_width, block_height};
        std::array<std::byte, row_bytes * block_height> aside;
        const Output output{is_whole ? out : aside.data(), is_whole ? stride : row_bytes};
        if (colors_all || strip.is_tinted[index]) {
            ColorBlock colors;
            is_smooth ? cpu::sample_smooth(job.source, block, colors)
                      : sample_as<Pixel>(reader, block, reaches[index], colors);
            cpu::paint(job, strip, index, colors);
            store_block<Pixel>(colors, output);
        } else if (is_smooth) {
            cpu::draw_smooth(job.source, block, output);
        } else {
            with_fetcher<Pixel>(reader, block, reaches[index], [&](const auto& fetcher) FLINCH_INLINE {
                draw_block<Pixel>(fetcher, target.format.alpha, output);
            });
        }
        if (!is_whole) copy_block<Pixel>(aside.data(), row_bytes, out, stride, size);
    }
}

}  // namespace

void resample(const Job& job, const ImageView& target, const Strip& strip, bool copies_rest) {
    with_layout(target.format,
                [&]<class Pixel>(Pixel) HWY_ATTR { resample_as<Pixel>(job, target, strip, copies_rest); });
}

void sample_bilinear(const Source& source, const Block& block, ColorBlock& colors) {
    with_layout(source.image.format, [&]<class Pixel>(Pixel) HWY_ATTR {
        sample_as<Pixel>(Reader(source), block, reach_of(block), colors);
    });
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flinch::cpu {

HWY_EXPORT(resample);
HWY_EXPORT(sample_bilinear);

void resample(const Job& job, const ImageView& target, const Strip& strip, bool copies_rest) {
    HWY_DYNAMIC_DISPATCH(resample)(job, target, strip, copies_rest);
}

void sample_bilinear(const Source& source, const Block& block, ColorBlock& colors) {
    HWY_DYNAMIC_DISPATCH(sample_bilinear)(source, block, colors);
}

}  // namespace flinch::cpu
#endif
