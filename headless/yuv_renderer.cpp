#include "headless/yuv_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <flinch/yuv.hpp>

namespace flinch::headless {
namespace {

float read(const ConstImageView& plane, int x, int y) {
    const std::byte* const at = plane.at(x, y);
    return plane.format.sample == Sample::u8
               ? static_cast<float>(*at)
               : static_cast<float>(*reinterpret_cast<const std::uint16_t*>(at));
}

void store(double value, const YuvLevels& levels, const ImageView& plane, int x, int y) {
    const auto sample = static_cast<std::uint16_t>(
        std::lrint(std::clamp(value * levels.span + levels.zero, 0.0, levels.most)));
    if (plane.format.sample == Sample::u8) {
        *plane.at(x, y) = static_cast<std::byte>(sample);
    } else {
        std::memcpy(plane.at(x, y), &sample, sizeof sample);
    }
}

double weigh(const std::array<double, 3>& row, const float* values) {
    return row[0] * values[0] + row[1] * values[1] + row[2] * values[2];
}

/// Two neighbouring samples along an axis, and the second one's weight.
struct Taps {
    int first;
    int second;
    float weight;
};

/// For each of `count` samples, where it lies among the `length` of another plane.
std::vector<Taps> taps_for(int count, double start, double step, int length) {
    std::vector<Taps> taps;
    for (int i = 0; i < count; ++i) {
        const double at = std::clamp(start + i * step, 0.0, length - 1.0);
        const auto first = static_cast<int>(at);
        taps.push_back({first, std::min(first + 1, length - 1), static_cast<float>(at - first)});
    }
    return taps;
}

/// Interpolates every plane at the samples of `grid`.
void fill_with_rgba(const ImageView& rgba, const Plane& grid, const ConstYuvView& source,
                    const YuvFormat& format) {
    const std::span values(static_cast<float*>(rgba.pixels),
                           std::size_t{4} * rgba.size.width * rgba.size.height);
    for (std::size_t i = 0; i < source.planes.size(); ++i) {
        const ConstImageView& plane = source.planes[i];
        if (plane.pixels == nullptr) {
            for (std::size_t at = i; at < values.size(); at += 4) values[at] = i == alpha_plane ? 1 : 0;
            continue;
        }
        const YuvLevels levels = levels_of(i, format);
        const Plane place = place_of(i, source.planes[0].size, format);
        const Vec2 step = grid.step / place.step;
        const Vec2 start = (grid.origin - place.origin) / place.step + (step - Vec2{1, 1}) * 0.5;
        const std::vector columns = taps_for(rgba.size.width, start.x, step.x, plane.size.width);
        std::size_t at = i;
        for (const Taps& y : taps_for(rgba.size.height, start.y, step.y, plane.size.height)) {
            for (const Taps& x : columns) {
                const auto along = [&](int row) {
                    return std::lerp(read(plane, x.first, row), read(plane, x.second, row), x.weight);
                };
                values[at] = static_cast<float>(
                    (std::lerp(along(y.first), along(y.second), y.weight) - levels.zero) / levels.span);
                at += 4;
            }
        }
    }
    const YuvMatrices::Rows to_rgb = matrices_of(format).to_rgb;
    for (std::size_t at = 0; at < values.size(); at += 4) {
        const std::array yuv{values[at], values[at + 1], values[at + 2]};
        for (std::size_t c = 0; c < 3; ++c) values[at + c] = static_cast<float>(weigh(to_rgb[c], yuv.data()));
    }
}

}  // namespace

Status YuvRenderer::render(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                           const YuvFormat& format, const View& view) {
    const bool mixes_planes = changes_color_ || source.planes[alpha_plane].pixels != nullptr;
    const Status status = mixes_planes ? render_colors(scene, source, target, format, view)
                                       : render_planes(scene, source, target, format, view);
    return status ? check_gpu_memory() : status;
}

Status YuvRenderer::render_planes(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                                  const YuvFormat& format, const View& view) {
    const bool is_deep = format.bits > 8;
    for (std::size_t i = 0; i < 3 && source.planes[i].pixels != nullptr; ++i) {
        const YuvLevels levels = levels_of(i, format);
        Plane place = place_of(i, source.planes[0].size, format);
        place.blank /= source.planes[i].format.white();
        if (planes_.size() == i) planes_.emplace_back(source.planes[i].size, is_deep ? GL_R32F : GL_R8);
        const RenderTexture& texture = planes_[i];
        texture.upload(source.planes[i]);
        if (auto status = renderer_.render_plane(scene, texture.texture(), texture.texture(), place, view);
            !status)
            return status;
        const ImageView& bent = target.planes[i];
        texture.download(bent);
        // A sharp filter overshoots, and GL knows of no depth between 8 and 16.
        for (int y = 0; is_deep && y < bent.size.height; ++y) {
            for (std::uint16_t& sample :
                 std::span(reinterpret_cast<std::uint16_t*>(bent.at(0, y)), bent.size.width))
                sample = std::min(sample, static_cast<std::uint16_t>(levels.most));
        }
    }
    return {};
}

// The picture is drawn as RGB on luma's grid, and again on chroma's. In floats, which are never clamped on
// the way, each plane then gets back every sample that no effect reached.
Status YuvRenderer::render_colors(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                                  const YuvFormat& format, const View& view) {
    const YuvMatrices::Rows from_rgb = matrices_of(format).from_rgb;
    const bool has_alpha = source.planes[alpha_plane].pixels != nullptr;
    for (std::size_t grid = 0; grid < 2 && source.planes[grid].pixels != nullptr; ++grid) {
        const Size size = source.planes[grid].size;
        if (canvases_.size() == grid) canvases_.emplace_back(size);
        auto& [texture, pixels] = canvases_[grid];
        Plane place = place_of(grid, source.planes[0].size, format);
        place.blank = 0;
        place.holds_color = true;
        fill_with_rgba(pixels.view(), place, source, format);
        texture.upload(pixels.view());
        GlTexture drawn = texture.texture(has_alpha ? Alpha::straight : Alpha::premultiplied);
        drawn.has_white = true;
        drawn.is_opaque = !has_alpha;
        if (auto status = renderer_.render_plane(scene, drawn, drawn, place, view); !status) return status;
        texture.download(pixels.view());

        const auto fill = [&, rgba = pixels.view()](std::size_t plane) {
            const YuvLevels levels = levels_of(plane, format);
            const auto* color = static_cast<const float*>(rgba.pixels);
            for (int y = 0; y < size.height; ++y) {
                for (int x = 0; x < size.width; ++x, color += 4) {
                    store(plane == alpha_plane ? color[3] : weigh(from_rgb[plane], color), levels,
                          target.planes[plane], x, y);
                }
            }
        };
        fill(grid);
        if (grid == 1) fill(2);
        if (grid == 0 && has_alpha) fill(alpha_plane);
    }
    return {};
}

}  // namespace flinch::headless
