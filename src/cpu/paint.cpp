// Colour: dispersion, tint and light, on pixels that are already in floats. color.glsl does the same.
#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/paint.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {
namespace {

/// Which planes of a ColorBlock hold what.
struct Roles {
    int colors;
    int red;
    int blue;
    int alpha;  // Or -1.
    bool is_straight;
    double white;

    Roles(PixelFormat format, double stored_white)
        : colors(format.channel_count() < 3 ? 1 : 3),
          red(format.is_blue_first() ? 2 : 0),
          blue(2 - red),
          alpha(format.has_alpha() ? colors : -1),
          is_straight(format.alpha == Alpha::straight),
          white(stored_white) {}
};

HWY_INLINE Floats load(const BlockPlane& plane, int pixel) { return hn::Load(df, &plane[pixel]); }

/// An assignment would use the baseline's narrow moves, which the wide loads that follow must wait for.
HWY_INLINE void copy(const BlockPlane& from, BlockPlane& to) {
    for (int pixel = 0; pixel < block_pixels; pixel += lanes) hn::Store(load(from, pixel), df, &to[pixel]);
}

/// Fills a block by reading at the offsets times `scale`.
void sample_scaled(const Job& job, const Block& block, double scale, ColorBlock& colors) {
    const auto sample = job.field.filter == Filter::smooth ? cpu::sample_smooth : cpu::sample_bilinear;
    OffsetBlock scaled;
    for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
        hn::Store(load(block.offsets->x, pixel) * splat(scale), df, &scaled.x[pixel]);
        hn::Store(load(block.offsets->y, pixel) * splat(scale), df, &scaled.y[pixel]);
    }
    sample(job.source, {&scaled, block.left, block.top}, colors);
}

/// Reads any plane of a video at the samples of the one being drawn.
void sample_plane(const Job& job, std::size_t plane, const Block& block, double scale, ColorBlock& read) {
    const Grid& grid = job.video->grids[plane];
    const Vec2 ratio = job.grid.step / grid.step;
    const Vec2 first = (job.grid.position(block.left, block.top) - grid.position(0, 0)) / grid.step;
    const Vec2 whole{std::floor(first.x), std::floor(first.y)};
    const Floats x_gain = splat(scale * ratio.x);
    const Floats y_gain = splat(scale * ratio.y);
    OffsetBlock offsets;
    for (int column = 0; column < block_width; column += lanes) {
        const Floats x =
            hn::MulAdd(lane_numbers() + splat(column), splat(ratio.x - 1), splat(first.x - whole.x));
        Floats y = splat(first.y - whole.y);
        for (int pixel = column; pixel < block_pixels; pixel += block_width, y = y + splat(ratio.y - 1)) {
            hn::Store(hn::MulAdd(load(block.offsets->x, pixel), x_gain, x), df, &offsets.x[pixel]);
            hn::Store(hn::MulAdd(load(block.offsets->y, pixel), y_gain, y), df, &offsets.y[pixel]);
        }
    }
    cpu::sample_bilinear(job.video->planes[plane],
                         {&offsets, static_cast<int>(whole.x), static_cast<int>(whole.y)}, read);
}

/// Red, green, blue and alpha from all of a video's planes. Only the channel `only` is made, if it is not -1.
/// `own` is the read of the plane being drawn, if that is at hand.
void sample_video(const Job& job, const Block& block, double scale, int only, const ColorBlock* own,
                  ColorBlock& colors) {
    const Video& video = *job.video;
    static constexpr ColorBlock nothing{};
    std::array<ColorBlock, 3> reads;
    std::array found{&nothing, &nothing, &nothing};
    for (std::size_t plane = 0; plane < 3; ++plane) {
        const bool is_unused = only >= 0 && !video.joins_chroma && video.to_rgb[only][plane] == 0;
        if (video.planes[plane].image.pixels == nullptr || is_unused) continue;
        found[plane] = own != nullptr && plane == job.plane ? own : &reads[plane];
        if (found[plane] != own) sample_plane(job, plane, block, scale, reads[plane]);
    }
    const std::array planes{found[0]->channels.data(), found[1]->channels.data(),
                            video.joins_chroma ? &found[1]->channels[1] : found[2]->channels.data()};
    for (int c = std::max(only, 0); c <= (only >= 0 ? only : 2); ++c) {
        const std::array gains = video.to_rgb[c];
        for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
            Floats sum = hn::Set(df, gains[3]);
            for (std::size_t plane = 0; plane < 3; ++plane)
                sum = hn::MulAdd(load(*planes[plane], pixel), hn::Set(df, gains[plane]), sum);
            hn::Store(sum, df, &colors.channels[c][pixel]);
        }
    }
    if (video.has_alpha()) copy(found[0]->channels[1], colors.channels[3]);
}

/// Takes red and blue from reads of their own, each with its own alpha. The pixel keeps green's, raised as
/// far as the other two bring light, so that a sprite's fringes glow outside it and never darken. Grey takes
/// the luma of the three.
void disperse(const Roles roles, const ColorBlock& for_red, const ColorBlock& for_blue, ColorBlock& colors) {
    const std::array<const ColorBlock*, 3> reads{&for_red, &colors, &for_blue};
    const std::array planes = roles.colors == 1 ? std::array{0, 0, 0} : std::array{roles.red, 1, roles.blue};
    for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
        const auto each = [&](auto get) FLINCH_INLINE { return std::array{get(0), get(1), get(2)}; };
        auto values = each([&](int c) FLINCH_INLINE { return load(reads[c]->channels[planes[c]], pixel); });
        if (roles.alpha >= 0) {
            const auto alphas =
                each([&](int c) FLINCH_INLINE { return load(reads[c]->channels[roles.alpha], pixel); });
            const auto shown = [&](int c) FLINCH_INLINE {
                return hn::Min(roles.is_straight ? values[c] * alphas[c] * splat(1 / roles.white) : values[c],
                               alphas[c]);
            };
            const Floats raised = hn::Max(shown(0), shown(2));
            const Floats alpha = hn::IfThenElse(alphas[1] < raised, raised, alphas[1]);
            hn::Store(alpha, df, &colors.channels[roles.alpha][pixel]);
            const Floats scale = splat(1) / alpha;
            for (int c = 0; roles.is_straight && c < 3; ++c)
                values[c] = hn::IfThenElse(hn::And(alphas[c] != alpha, alpha > splat(1e-30)),
                                           values[c] * (alphas[c] * scale), values[c]);
        }
        if (roles.colors == 1) {
            const auto [red, green, blue] = values;
            const Floats grey =
                hn::MulAdd(red - green, splat(luma[0]), hn::MulAdd(blue - green, splat(luma[2]), green));
            values.fill(hn::IfThenElse(hn::And(red == green, blue == green), green, grey));
        }
        for (int c = 0; c < 3; ++c) hn::Store(values[c], df, &colors.channels[planes[c]][pixel]);
    }
}

/// Grey takes the tint's luma.
void apply_tint(const Roles& roles, const TintBlock& tints, bool is_float, ColorBlock& colors) {
    for (int c = 0; c < roles.colors; ++c) {
        for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
            const auto tint = [&](int channel) HWY_ATTR { return load(tints.rgb[channel], pixel); };
            const Floats change = roles.colors == 1 ? tint(0) * splat(luma[0]) + tint(1) * splat(luma[1]) +
                                                          tint(2) * splat(luma[2])
                                                    : tint(c == 1           ? 1
                                                           : c == roles.red ? 0
                                                                            : 2);
            const Floats before = load(colors.channels[c], pixel);
            const Floats after = before * (change + splat(1));
            hn::Store(is_float ? after
                               : clamp(after, hn::Min(before, splat(0)), hn::Max(before, splat(roles.white))),
                      df, &colors.channels[c][pixel]);
        }
    }
}

/// Light never takes a pixel past its own alpha, so nothing shows where a sprite is clear.
template <int count>
void apply_light(const Roles roles, const BlockPlane& slopes, const BlockPlane* glows,
                 const BlockPlane* covers, ColorBlock& colors) {
    for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
        const Floats slope = clamp(load(slopes, pixel), splat(-1e3), splat(1e3));
        const Floats facing = slope * twice_reciprocal_sqrt(hn::MulAdd(slope, slope, splat(1))) * splat(0.5);
        const Floats lit = hn::Max(facing, splat(0));
        const Floats gain = hn::MulAdd(facing, splat(diffuse_light), splat(1));
        const Floats white = hn::MulAdd(lit * lit, lit * lit * splat(specular_light),
                                        glows != nullptr ? load(*glows, pixel) : splat(0));
        const auto is_unlit = hn::And(slope == splat(0), white == splat(0));

        Floats cover = covers != nullptr ? load(*covers, pixel) : splat(roles.white);
        for (int c = 0; c < count; ++c) cover = hn::Max(cover, load(colors.channels[c], pixel));
        for (int c = 0; c < count; ++c) {
            const Floats before = load(colors.channels[c], pixel);
            const Floats after =
                clamp(hn::MulAdd(before, gain, cover * white), hn::Min(before, splat(0)), cover);
            hn::Store(hn::IfThenElse(is_unlit, before, after), df, &colors.channels[c][pixel]);
        }
    }
}

/// Stands in for alpha in a picture that has none: white, as far as each read is inside the picture.
void find_inside(const Job& job, const Strip& strip, int block, BlockPlane& inside) {
    const auto share = [](Floats place, int length) HWY_ATTR {
        return clamp(hn::Min(place + splat(1), splat(length) - place), splat(0), splat(1));
    };
    const Size size = job.source.image.size;
    for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
        const auto [row, column] = row_and_column(pixel);
        const Floats x = load(strip.offsets[block].x, pixel) + lane_numbers() +
                         splat(strip.left + block * block_width + column);
        const Floats y = load(strip.offsets[block].y, pixel) + splat(strip.top + row);
        hn::Store(share(x, size.width) * share(y, size.height) * splat(job.source.white), df, &inside[pixel]);
    }
}

/// `sample(scale, channel, colors)` reads at scaled offsets, for the sake of one channel.
void apply_color(const Job& job, const Strip& strip, int block, const Roles& roles, ColorBlock& colors,
                 auto sample) {
    if (job.field.dispersion != 0) {
        ColorBlock for_red;
        ColorBlock for_blue;
        sample(1 - job.field.dispersion, roles.red, for_red);
        sample(1 + job.field.dispersion, roles.blue, for_blue);
        disperse(roles, for_red, for_blue, colors);
    }
    const bool is_tinted = strip.is_tinted[block];
    if (is_tinted)
        apply_tint(roles, strip.tints[block], job.source.image.format.sample == Sample::f32, colors);
    if (!strip.is_lit && !(is_tinted && job.field.has_glow)) return;

    const BlockPlane* covers =
        roles.alpha >= 0 && !roles.is_straight ? &colors.channels[roles.alpha] : nullptr;
    if (roles.alpha < 0 && job.source.edge == Edge::transparent) {
        find_inside(job, strip, block, colors.channels[3]);
        covers = &colors.channels[3];
    }
    (roles.colors == 1 ? apply_light<1> : apply_light<3>)(roles, strip.slopes[block],
                                                          is_tinted ? &strip.tints[block].glow : nullptr,
                                                          covers, colors);
}

/// A plane takes its share of what colour does to red, green and blue, so it keeps its bits where that is
/// nothing.
void color_video(const Job& job, const Strip& strip, int index, const Block& block, ColorBlock& samples) {
    const bool has_alpha = job.video->has_alpha();
    ColorBlock before;
    sample_video(job, block, 1, -1, job.field.filter == Filter::bilinear ? &samples : nullptr, before);
    ColorBlock after;
    for (int c = 0; c < (has_alpha ? 4 : 3); ++c) copy(before.channels[c], after.channels[c]);
    apply_color(job, strip, index, {has_alpha ? rgba8 : rgb8, job.source.white}, after,
                [&](double scale, int channel, ColorBlock& colors)
                    HWY_ATTR { sample_video(job, block, scale, channel, nullptr, colors); });
    const Floats white = splat(job.source.white);
    for (std::size_t channel = 0; channel < (job.plane == 1 && job.video->joins_chroma ? 2U : 1U);
         ++channel) {
        const std::array gains = job.video->from_rgb[job.plane + channel];
        for (int pixel = 0; pixel < block_pixels; pixel += lanes) {
            Floats value = load(samples.channels[channel], pixel);
            for (int c = 0; c < 3; ++c)
                value = hn::MulAdd(load(after.channels[c], pixel) - load(before.channels[c], pixel),
                                   hn::Set(df, gains[c]), value);
            hn::Store(clamp(value, splat(0), white), df, &samples.channels[channel][pixel]);
        }
    }
    if (has_alpha && job.field.dispersion != 0) samples.channels[1] = after.channels[3];
}

}  // namespace

void paint(const Job& job, const Strip& strip, int index, ColorBlock& colors) {
    const Block block{&strip.offsets[index], strip.left + index * block_width, strip.top};
    if (job.video != nullptr) return color_video(job, strip, index, block, colors);
    apply_color(job, strip, index, {job.source.image.format, job.source.white}, colors,
                [&](double scale, int, ColorBlock& read)
                    HWY_ATTR { sample_scaled(job, block, scale, read); });
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flinch::cpu {

HWY_EXPORT(paint);

void paint(const Job& job, const Strip& strip, int block, ColorBlock& colors) {
    HWY_DYNAMIC_DISPATCH(paint)(job, strip, block, colors);
}

}  // namespace flinch::cpu
#endif
