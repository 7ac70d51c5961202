// Reads one map over a strip.
#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/maps.cpp"
#include <hwy/foreach_target.h>

#include "cpu/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {
namespace {

struct Offsets {
    Floats x;
    Floats y;
};

/// A map as one strip sees it.
struct Placed {
    const Texels& texels;
    Axis x_axis;
    Axis y_axis;
    Vec2 corner;  // Texels, at the strip's first sample.
    Matrix2 step;
    Matrix2 gain;
    float neutral;

    [[nodiscard]] HWY_INLINE Offsets decode(Floats red, Floats green) const {
        const Floats x = red - hn::Set(df, neutral);
        const Floats y = green - hn::Set(df, neutral);
        return {hn::MulAdd(x, splat(gain.x_axis.x), y * splat(gain.y_axis.x)),
                hn::MulAdd(x, splat(gain.x_axis.y), y * splat(gain.y_axis.y))};
    }
};

HWY_INLINE void put(float* sum, Floats value, bool replaces) {
    hn::Store(replaces ? value : hn::Load(df, sum) + value, df, sum);
}

/// Any placement, with loads for each lane.
void read_anyhow(const Placed map, std::span<OffsetBlock> blocks, Deposit deposit) {
    const bool has_y = deposit != Deposit::replace_x;
    const float* const texels = map.texels.values.data();
    const std::size_t green = map.texels.plane_length();
    const Ints stride = hn::Set(di, static_cast<int>(2 * map.texels.plane_length()));
    const Floats x_across = lane_numbers() * splat(map.step.x_axis.x);
    const Floats y_across = lane_numbers() * splat(map.step.x_axis.y);
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        // Addresses are slow to arrive, so a block's are all found first.
        alignas(64) std::array<std::array<std::int32_t, block_pixels>, 2>
            places;  // On the row above, and below.
        OffsetBlock fractions;
        for (int column = 0; column < block_width; column += lanes) {
            const Vec2 start =
                map.corner + map.step.x_axis * static_cast<double>(block * block_width + column);
            const Axis::Start x_start = map.x_axis.split(start.x);
            const Axis::Start y_start = map.y_axis.split(start.y);
            for (int row = 0; row < block_height; ++row) {
                const int pixel = row * block_width + column;
                const AxisTaps x =
                    map.x_axis.taps(x_start, hn::MulAdd(splat(row), splat(map.step.y_axis.x), x_across));
                const AxisTaps y =
                    map.y_axis.taps(y_start, hn::MulAdd(splat(row), splat(map.step.y_axis.y), y_across));
                const Ints above = to_ints(y.texel) * stride + to_ints(x.texel);
                const auto is_last = hn::RebindMask(di, y.texel == splat(map.y_axis.size - 1));
                hn::Store(above, di, &places[0][pixel]);
                hn::Store(hn::IfThenElse(is_last, to_ints(x.texel), above + stride), di, &places[1][pixel]);
                hn::Store(x.fraction, df, &fractions.x[pixel]);
                hn::Store(y.fraction, df, &fractions.y[pixel]);
            }
        }
        for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
            const auto read = [&](const float* plane) FLINCH_INLINE {
                const Floats across = hn::Load(df, &fractions.x[pixel]);
                return lerp(lerp_at(plane, &places[0][pixel], across),
                            lerp_at(plane, &places[1][pixel], across), hn::Load(df, &fractions.y[pixel]));
            };
            const Offsets offsets = map.decode(read(texels), has_y ? read(texels + green) : splat(0));
            put(&blocks[block].x[pixel], offsets.x, deposit != Deposit::add);
            if (has_y) put(&blocks[block].y[pixel], offsets.y, deposit != Deposit::add);
        }
    }
}

/// One axis of a turned map, along one column of vectors.
class Run {
public:
    /// `start` is the first sample's place, and the steps are to the next lane and the next row.
    HWY_INLINE Run(const Axis& axis, double start, double across, double down) {
        const double reach = lanes + block_height;
        const double folded = axis.repeats ? axis.fold(start) : std::clamp(start, -reach, axis.size + reach);
        const double origin = std::floor(folded);
        along_ = lane_numbers() * splat(across);
        low_ = splat(axis.repeats ? -HUGE_VAL : -origin);
        high_ = splat(axis.repeats ? HUGE_VAL : axis.size - 1 - origin);

        // Each lane here is a row.
        const double span = across * (lanes - 1);
        for (int row = 0; row < block_height; row += lanes) {
            const Floats starts =
                hn::MulAdd(lane_numbers() + splat(row), splat(down), splat(folded - origin));
            const Floats first = hn::Floor(clamp(starts + splat(std::min(span, 0.0)), low_, high_));
            const Floats last = hn::Floor(clamp(starts + splat(std::max(span, 0.0)), low_, high_));
            const Floats texel = first + splat(origin);
            const Floats laps = hn::Floor((texel + splat(0.5)) * splat(axis.inverse_size));
            hn::Store(starts, df, &starts_[row]);
            hn::Store(first, df, &firsts_[row]);
            hn::Store(hn::Min(last - first, splat(lanes - 1)), df, &most_steps_[row]);
            hn::Store(
                to_ints(clamp(hn::NegMulAdd(laps, splat(axis.size), texel), splat(0), splat(axis.size - 1))),
                di, &texels_[row]);
            hn::Store(to_ints(last - first), di, &counts_[row]);
        }
    }

    /// The texels that one row's vector lies between.
    struct Taps {
        int first;  // In the map.
        int count;
        Floats step;  // From the first.
        Floats fraction;
    };

    [[nodiscard]] HWY_INLINE Taps taps(int row) const {
        const Floats place =
            clamp(along_ + hn::Set(df, starts_[row]), low_, high_) - hn::Set(df, firsts_[row]);
        const Floats step = clamp(hn::Floor(place), splat(0), hn::Set(df, most_steps_[row]));
        return {texels_[row], counts_[row] + 2, step, place - step};
    }

private:
    template <class Number>
    using ForRows = std::array<Number, block_width>;

    alignas(64) ForRows<float> starts_;  // These two count from the texel at the first sample.
    alignas(64) ForRows<float> firsts_;
    alignas(64) ForRows<float> most_steps_;
    alignas(64) ForRows<std::int32_t> texels_;
    alignas(64) ForRows<std::int32_t> counts_;
    Floats along_;
    Floats low_;
    Floats high_;
};

/// A turned map whose texels are no smaller than samples: each vector lies on a few short stretches of its
/// rows, which permutes pick from.
template <bool has_y>
void read_turned(const Placed map, std::span<OffsetBlock> blocks, bool replaces) {
    const std::size_t green = map.texels.plane_length();
    const int height = map.texels.size.height;
    for (int column = 0; column < std::ssize(blocks) * block_width; column += lanes) {
        const Vec2 start = map.corner + map.step.x_axis * column;
        const Run x_run(map.x_axis, start.x, map.step.x_axis.x, map.step.y_axis.x);
        const Run y_run(map.y_axis, start.y, map.step.x_axis.y, map.step.y_axis.y);
        for (int row = 0; row < block_height; ++row) {
            const Run::Taps x = x_run.taps(row);
            const Run::Taps y = y_run.taps(row);
            int texel_row = y.first;
            const auto next_row = [&]() FLINCH_INLINE {
                const float* const texels = map.texels.row(texel_row) + x.first;
                texel_row = texel_row + 1 < height ? texel_row + 1 : 0;
                return Offsets{lerp_nearby(texels, to_ints(x.step), x.fraction),
                               has_y ? lerp_nearby(texels + green, to_ints(x.step), x.fraction) : splat(0)};
            };
            Offsets above = next_row();
            Offsets below = next_row();
            for (int step = 1; step + 1 < y.count; ++step) {
                const auto is_further = y.step >= splat(step);
                const Offsets further = next_row();
                above = {hn::IfThenElse(is_further, below.x, above.x),
                         hn::IfThenElse(is_further, below.y, above.y)};
                below = {hn::IfThenElse(is_further, further.x, below.x),
                         hn::IfThenElse(is_further, further.y, below.y)};
            }
            const Offsets offsets =
                map.decode(lerp(above.x, below.x, y.fraction), lerp(above.y, below.y, y.fraction));
            OffsetBlock& block = blocks[column / block_width];
            const int pixel = row * block_width + column % block_width;
            put(&block.x[pixel], offsets.x, replaces);
            if (has_y) put(&block.y[pixel], offsets.y, replaces);
        }
    }
}

/// The most texels to a sample at which permutes are still the faster way.
constexpr int densest_upright = 8;

/// For each row of a strip, a stretch of the map that is already interpolated between its two rows.
template <bool has_y>
class Lines {
public:
    /// Room for a strip's worth at one texel to a sample, and for the reads that overhang it.
    static constexpr int capacity = Strip::max_width + (densest_upright + 3) * lanes;

    /// Holds `count` texels from `first`, which may lie outside the map.
    HWY_INLINE Lines(const Placed& map, double first, int count) {
        const std::size_t green = map.texels.plane_length();
        const auto width = map.texels.size.width;
        const auto ahead = static_cast<std::ptrdiff_t>(4 * green);  // Two rows down.
        const auto start =
            static_cast<int>(map.x_axis.repeats ? first : std::clamp<double>(first, -capacity, width));
        for (int row = 0; row < block_height; ++row) {
            const AxisTaps y =
                map.y_axis.taps(map.y_axis.split(map.corner.y + row * map.step.y_axis.y), splat(0));
            const auto texel_row = static_cast<int>(hn::GetLane(y.texel));
            const float* const above = map.texels.row(texel_row);
            const float* const below =
                map.texels.row(texel_row + 1 < map.texels.size.height ? texel_row + 1 : 0);
            for (int i = 0, texel = start; i < count; i += lanes, texel += lanes) {
                if (map.x_axis.repeats && texel >= width) texel %= width;
                prefetch(below, (texel + ahead) * std::ptrdiff_t{sizeof(float)});
                if (has_y) prefetch(below + green, (texel + ahead) * std::ptrdiff_t{sizeof(float)});
                // The padding after a row serves a map that repeats.
                const bool is_inside = texel >= 0 && (map.x_axis.repeats || texel + lanes <= width);
                const auto read = [&](const float* plane) HWY_ATTR {
                    if (is_inside) return hn::LoadU(df, plane + texel);
                    const int nearest = std::clamp(texel, 0, width - 1);
                    const Floats index =
                        clamp(lane_numbers() + splat(texel - nearest), splat(0), splat(width - 1 - nearest));
                    return hn::TableLookupLanes(hn::LoadU(df, plane + nearest),
                                                hn::IndicesFromVec(df, to_ints(index)));
                };
                const Offsets offsets =
                    map.decode(lerp(read(above), read(below), y.fraction),
                               has_y ? lerp(read(above + green), read(below + green), y.fraction) : splat(0));
                hn::Store(offsets.x, df, &x_[row][i]);
                if (has_y) hn::Store(offsets.y, df, &y_[row][i]);
            }
        }
    }

    /// Adds to one column of vectors the offsets at `first + index + fraction`, in the lanes where
    /// `index` is from 0 to lanes - 1.
    template <bool is_every_lane>
    HWY_INLINE void add(int first, Ints index, Floats fraction, OffsetBlock& block, int column,
                        bool replaces) const {
        const Ints within = index & hn::Set(di, lanes - 1);
        const auto add_to = [&](float* sum, const float* line) HWY_ATTR {
            const Floats value = lerp_nearby(line, within, fraction);
            put(sum, is_every_lane ? value : hn::IfThenElseZero(hn::RebindMask(df, within == index), value),
                replaces);
        };
        for (int row = 0; row < block_height; ++row) {
            add_to(&block.x[row * block_width + column], &x_[row][first]);
            if (has_y) add_to(&block.y[row * block_width + column], &y_[row][first]);
        }
    }

private:
    alignas(64) std::array<std::array<float, capacity>, block_height> x_;
    alignas(64) std::array<std::array<float, capacity>, block_height> y_;
};

/// A map whose rows run along the frame's: interpolates down in the map's own resolution, and then
/// across with permutes.
template <Deposit deposit>
void read_upright(const Placed map, std::span<OffsetBlock> blocks) {
    constexpr bool replaces = deposit != Deposit::add;
    const int width = static_cast<int>(blocks.size()) * block_width;
    const double step = map.step.x_axis.x;
    const auto vectors_read = static_cast<int>(std::ceil(step));
    const int stretch = Strip::max_blocks / vectors_read * block_width;
    const Floats across = lane_numbers() * splat(step);
    for (int left = 0; left < width; left += stretch) {
        const int columns = std::min(stretch, width - left);
        const double start = map.x_axis.fold(map.corner.x + left * step);
        const double origin = std::floor(start);
        const Lines<deposit != Deposit::replace_x> lines(
            map, origin, static_cast<int>(columns * step) + (vectors_read + 1) * lanes + 1);
        for (int column = left; column < left + columns; column += lanes) {
            const double along = start - origin + (column - left) * step;
            const auto first = static_cast<int>(along);
            const Floats position = across + splat(along - first);
            const Floats texel = hn::Min(hn::Floor(position), splat(vectors_read * lanes - 1));
            OffsetBlock& block = blocks[column / block_width];
            if (vectors_read == 1) {
                lines.template add<true>(first, to_ints(texel), position - texel, block, column % block_width,
                                         replaces);
                continue;
            }
            for (int skip = 0; skip < vectors_read * lanes; skip += lanes) {
                lines.template add<false>(first + skip, to_ints(texel - splat(skip)), position - texel, block,
                                          column % block_width, replaces && skip == 0);
            }
        }
    }
}

}  // namespace

void read_map(const MapLayer& map, const Grid& grid, const Strip& strip, BlockRange range, Deposit deposit,
              Strip::Offsets& offsets) {
    const std::span blocks(offsets.data() + range.first, offsets.data() + range.last);
    const Texels& texels = **map.texels;
    const Placed placed{
        .texels = texels,
        .x_axis = {static_cast<double>(texels.size.width), map.repeats},
        .y_axis = {static_cast<double>(texels.size.height), map.repeats},
        .corner =
            map.origin + map.to_texels * grid.position(strip.left + range.first * block_width, strip.top),
        .step = {map.to_texels.x_axis * grid.step.x, map.to_texels.y_axis * grid.step.y},
        .gain = {map.gain.x_axis / grid.step, map.gain.y_axis / grid.step},
        .neutral = map.neutral};
    const auto [across, down] = placed.step;
    if (across.y != 0 || down.x != 0 || across.x <= 0 || across.x > densest_upright) {
        if (std::max({std::abs(across.x), std::abs(across.y), std::abs(down.x), std::abs(down.y)}) > 1)
            return read_anyhow(placed, blocks, deposit);
        return (deposit == Deposit::replace_x ? read_turned<false>
                                              : read_turned<true>)(placed, blocks, deposit != Deposit::add);
    }
    switch (deposit) {
        case Deposit::add: return read_upright<Deposit::add>(placed, blocks);
        case Deposit::replace: return read_upright<Deposit::replace>(placed, blocks);
        case Deposit::replace_x: return read_upright<Deposit::replace_x>(placed, blocks);
    }
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flinch::cpu {

HWY_EXPORT(read_map);

void read_map(const MapLayer& map, const Grid& grid, const Strip& strip, BlockRange range, Deposit deposit,
              Strip::Offsets& offsets) {
    HWY_DYNAMIC_DISPATCH(read_map)(map, grid, strip, range, deposit, offsets);
}

}  // namespace flinch::cpu
#endif
