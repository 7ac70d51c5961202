#include "io/video/letterbox.hpp"

#include <algorithm>
#include <cstring>

extern "C" {
#include <libavutil/imgutils.h>
}

#include "io/video/turn.hpp"

namespace flinch::io::video {
namespace {

/// Width over height, as a player shows it.
double aspect_of(const AVFrame& frame) {
    const AVRational pixel = frame.sample_aspect_ratio;
    return (pixel.num > 0 ? av_q2d(pixel) : 1) * frame.width / frame.height;
}

/// The bar on each side of what covers `share` of `length`, in whole steps.
int bar_for(int length, double share, int step) {
    const auto steps = static_cast<int>(std::lround(length * std::max(0.0, 1 - share) / 2 / step));
    return std::min(steps, (length - 1) / 2 / step) * step;
}

void clear(AVFrame& frame) {
    const Shape shape = shape_of(frame);
    const std::array<std::ptrdiff_t, 4> strides{frame.linesize[0], frame.linesize[1], frame.linesize[2],
                                                frame.linesize[3]};
    const Layout layout = layout_of(shape.format);
    av_image_fill_black(frame.data, strides.data(), shape.format,
                        layout.is_gray ? AVCOL_RANGE_JPEG : shape.range, frame.width, frame.height);
    if (!layout.has_alpha) return;
    const int plane = av_pix_fmt_count_planes(shape.format) - 1;
    std::memset(frame.data[plane], 0, strides.at(plane) * frame.height);
}

}  // namespace

Frame Letterbox::fit(Frame frame) {
    Shape whole = shape_of(first_);
    const Shape own = shape_of(*frame);
    const double widening = aspect_of(*frame) / aspect_of(first_);
    // Scaling keeps the matrix, and a broadcast changes it along with its size.
    const bool changes_matrix = own.matrix != AVCOL_SPC_UNSPECIFIED &&
                                whole.matrix != AVCOL_SPC_UNSPECIFIED &&
                                yuv_format_of(own).red_weight != yuv_format_of(whole).red_weight;
    if (own.size == whole.size && widening == 1 && !changes_matrix) return frame;
    if (changes_matrix) {
        const Channels channels = layout_of(own.format).has_alpha ? Channels::rgba : Channels::rgb;
        frame = to_rgb_.convert(std::move(frame), shape_of(own.size, {channels, Sample::u16}));
    }

    whole.format = bendable(whole.format);
    const auto [width, height] = whole.size;
    const Size step = layout_of(whole.format).chroma_step;
    const Size bar{bar_for(width, widening, step.width), bar_for(height, 1 / widening, step.height)};
    const Size inner{width - 2 * bar.width, height - 2 * bar.height};
    frame = to_scaled_.convert(std::move(frame), resized(whole, inner));

    Frame result = pool_.take(whole, frame.get());
    result->sample_aspect_ratio = first_.sample_aspect_ratio;
    if (inner.height != own.size.height) mark_progressive(*result);  // Its fields were blended.
    clear(*result);
    const YuvView from = planes_of(*frame);
    const YuvView to = planes_of(*result);
    for (std::size_t i = 0; i < from.planes.size() && from.planes[i].pixels != nullptr; ++i) {
        const ImageView& plane = to.planes[i];
        const auto [across, down] = i == 1 || i == 2 ? step : Size{1, 1};
        Turn{}.copy(from.planes[i], {plane.at(bar.width / across, bar.height / down), from.planes[i].size,
                                     plane.format, plane.row_step()});
    }
    return result;
}

}  // namespace flinch::io::video
