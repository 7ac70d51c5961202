#include "io/video/bending.hpp"

namespace flinch::io::video {
namespace {

void copy_planes(Turn turn, const ConstYuvView& from, const YuvView& to) {
    for (std::size_t i = 0; i < from.planes.size(); ++i) {
        if (from.planes[i].pixels != nullptr) turn.copy(from.planes[i], to.planes[i]);
    }
}

/// Every other row, from row `field`.
void keep_field(int field, auto& view) {
    for (auto& plane : view.planes) {
        if (plane.pixels == nullptr) continue;
        plane = {plane.at(0, field),
                 {plane.size.width, plane.size.height / 2},
                 plane.format,
                 2 * plane.row_step()};
    }
}

AVPixelFormat with_full_chroma(const Layout& layout) {
    const std::string family = layout.has_alpha ? "yuva444p" : "yuv444p";
    return av_get_pix_fmt((family + (layout.bits > 8 ? std::to_string(layout.bits) : "")).c_str());
}

/// Whether turning the planes leaves chroma somewhere else than its tag says.
bool moves_chroma(Turn turn, const Shape& shape) {
    const auto [across, down] = layout_of(shape.format).chroma_step;
    const Size chroma{(shape.size.width + across - 1) / across, (shape.size.height + down - 1) / down};
    const YuvFormat format = yuv_format_of(shape);
    return turn.of(format, shape.size, chroma).chroma_origin != format.chroma_origin;
}

}  // namespace

Frame Bending::bend(Frame frame, double time, double duration) {
    const Shape shape = shape_of(*frame);
    const Layout layout = layout_of(shape.format);
    const bool has_fields = is_interlaced(*frame) && turn_ == Turn{} && !layout.is_rgb &&
                            shape.size.height % (2 * layout.chroma_step.height) == 0;
    const double second_time = time + duration / 2;
    if (!(has_fields && bender_.seek(second_time)) && !bender_.seek(time)) return frame;

    Frame result = pool_.take(shape, frame.get());
    const ConstYuvView source = planes_of(*frame);
    const YuvView target = planes_of(*result);
    YuvFormat format = yuv_format_of(shape);
    format.frame = shown_;
    if (has_fields) {
        const int first_field = is_top_first(*frame) ? 0 : 1;
        bender_.seek(time);
        bend_field(first_field, source, target, format);
        bender_.seek(second_time);
        bend_field(1 - first_field, source, target, format);
    } else if (turn_ != Turn{}) {
        bend_turned(source, target, format);
    } else {
        bend_upright(source, target, format, 0);
    }
    return result;
}

void Bending::bend_upright(const ConstYuvView& source, const YuvView& target, const YuvFormat& format,
                           double drop) {
    if (source.planes[0].format.channels != Channels::gray)
        return bender_.bend(source.planes[0], target.planes[0]);
    bender_.bend(source, target, format, drop);
}

void Bending::bend_turned(const ConstYuvView& source, const YuvView& target, const YuvFormat& format) {
    YuvView upright;
    YuvView bent;
    for (std::size_t i = 0; i < source.planes.size(); ++i) {
        const ConstImageView& plane = source.planes[i];
        if (plane.pixels == nullptr) continue;
        if (upright_[i].bytes() == 0) {
            upright_[i] = {turn_.of(plane.size), plane.format};
            bent_[i] = {turn_.of(plane.size), plane.format};
        }
        upright.planes[i] = upright_[i].view();
        bent.planes[i] = bent_[i].view();
    }
    copy_planes(turn_, source, upright);
    const bool has_chroma = source.planes[1].pixels != nullptr;
    bend_upright(upright, bent,
                 has_chroma ? turn_.of(format, source.planes[0].size, source.planes[1].size) : format, 0);
    copy_planes(turn_.inverse(), bent, target);
}

void Bending::bend_field(int field, ConstYuvView source, YuvView target, YuvFormat format) {
    keep_field(field, source);
    keep_field(field, target);
    // The top field's rows lie half a pixel above the middles of the pairs of rows that they stand for. Its
    // 4:2:0 chroma lies a whole pixel above, which is a further quarter of one of the field's own rows.
    const double drop = field - 0.5;
    format.chroma_origin.y = (format.chroma_origin.y + drop * (format.chroma_step.y - 1)) / 2;
    bend_upright(source, target, format, drop);
}

Frame Righter::upright(Frame frame) {
    if (turn_ == Turn{}) return frame;
    Shape stored = shape_of(*frame);
    stored.format = bendable(stored.format);
    const Layout layout = layout_of(stored.format);
    Shape shown = resized(stored, turn_.of(stored.size));
    // 4:2:2 on its side is no format that encoders take.
    if (turn_.swaps && layout.chroma_step.width != layout.chroma_step.height)
        shown.format = with_full_chroma(layout);
    // Players expect chroma on the left, and no tag can put it on the right. So it is sampled anew.
    if (shown.format != stored.format || moves_chroma(turn_, stored))
        stored.format = with_full_chroma(layout);

    frame = to_turnable_.convert(std::move(frame), stored);
    Shape turned = shown;
    turned.format = stored.format;
    Frame result = pool_.take(turned, frame.get());
    copy_planes(turn_, planes_of(*frame), planes_of(*result));
    if (turn_.swaps && result->sample_aspect_ratio.num != 0)
        result->sample_aspect_ratio = av_inv_q(result->sample_aspect_ratio);
    mark_progressive(*result);
    return to_shown_.convert(std::move(result), shown);
}

}  // namespace flinch::io::video
