#include "io/video/pixels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

extern "C" {
#include <libavutil/csp.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include "io/color/primaries.hpp"
#include "io/srgb.hpp"

namespace flinch::io::video {
namespace {

constexpr std::array packed_rgb{AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA, AV_PIX_FMT_RGB48, AV_PIX_FMT_RGBA64};

/// One component to a plane, in the low bits of integers in this machine's byte order.
bool is_plain_planar(const AVPixFmtDescriptor& format) {
    constexpr auto harmless = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_BE;
    const int bits = format.comp[0].depth;
    if ((format.flags & ~harmless) != 0 || format.nb_components == 0 || bits < 8 || bits > 16 ||
        std::string_view(format.name).starts_with("yuvj"))
        return false;
    if (bits > 8 && ((format.flags & AV_PIX_FMT_FLAG_BE) != 0) != (std::endian::native == std::endian::big))
        return false;
    for (int i = 0; i < format.nb_components; ++i) {
        if (format.comp[i].plane != i || format.comp[i].shift != 0) return false;
    }
    return true;
}

/// Where the first chroma sample lies, in 256ths of a luma sample from the first of those.
Size chroma_position(const Shape& shape) {
    const Size step = layout_of(shape.format).chroma_step;
    // For 4:2:0: untagged, left, centre, top left, top, bottom left and bottom.
    constexpr std::array<Size, AVCHROMA_LOC_NB> positions{
        {{0, 128}, {0, 128}, {128, 128}, {0, 0}, {128, 0}, {0, 256}, {128, 256}}};
    const Size position = positions.at(shape.siting);
    return {position.width * (step.width - 1), position.height * (step.height - 1)};
}

/// An sRGB colour as a frame with these tags stores it. In HDR, white is that of paper.
Rgb as_stored_in(const AVFrame& frame, Rgb color) {
    const std::optional<WideColor> wide = wide_color_of(frame.color_primaries, frame.color_trc);
    if (!wide) return color;
    // GLM reads a matrix a column at a time, so the colour goes on the left.
    const glm::dmat3 to_srgb = glm::make_mat3(Primaries::numbered(wide->front()).to_srgb().data());
    const glm::dvec3 light = glm::dvec3(decode_srgb(color[0]), decode_srgb(color[1]), decode_srgb(color[2])) *
                             glm::inverse(to_srgb);
    for (int c = 0; c < 3; ++c) {
        color[c] = 0;
        // Every curve rises, so halving the step finds the stored value.
        for (int bit = 1; bit <= 16; ++bit) {
            const double higher = color[c] + std::ldexp(1.0, -bit);
            if (light_of(higher, *wide) <= light[c]) color[c] = higher;
        }
    }
    return color;
}

void lay_over(const Rgb& background, const ImageView& rgba64) {
    std::array<unsigned, 3> under{};
    for (int c = 0; c < 3; ++c) under[c] = std::lround(std::clamp(background[c], 0.0, 1.0) * 65535);
    for (int y = 0; y < rgba64.size.height; ++y) {
        auto* pixel = reinterpret_cast<std::uint16_t*>(rgba64.at(0, y));
        for (int x = 0; x < rgba64.size.width; ++x, pixel += 4) {
            const unsigned alpha = pixel[3];
            for (int c = 0; c < 3; ++c)
                pixel[c] = static_cast<std::uint16_t>(
                    (pixel[c] * alpha + under[c] * (65535 - alpha) + 32767) / 65535);
        }
    }
}

std::runtime_error cannot_convert(const Shape& from, const Shape& to) {
    return std::runtime_error(std::string("FFmpeg cannot convert ") + av_get_pix_fmt_name(from.format) +
                              " to " + av_get_pix_fmt_name(to.format) + " at this size");
}

}  // namespace

Layout layout_of(AVPixelFormat format) {
    const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(format);
    const bool is_rgb = (described.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
    return {.bits = described.comp[0].depth,
            .is_rgb = is_rgb,
            .is_gray = !is_rgb && described.nb_components < 3,
            .has_alpha = (described.flags & AV_PIX_FMT_FLAG_ALPHA) != 0,
            .chroma_step = {1 << described.log2_chroma_w, 1 << described.log2_chroma_h}};
}

Shape shape_of(const AVFrame& frame) {
    return {{frame.width, frame.height},
            static_cast<AVPixelFormat>(frame.format),
            frame.colorspace,
            frame.color_range,
            frame.chroma_location};
}

Shape shape_of(Size size, PixelFormat format) {
    const std::size_t index = (format.has_alpha() ? 1 : 0) + (format.sample == Sample::u16 ? 2 : 0);
    return {size, packed_rgb.at(index), AVCOL_SPC_RGB, AVCOL_RANGE_JPEG, AVCHROMA_LOC_UNSPECIFIED};
}

AVColorSpace matrix_of(const Shape& shape) {
    if (shape.matrix != AVCOL_SPC_RGB && av_csp_luma_coeffs_from_avcsp(shape.matrix) != nullptr)
        return shape.matrix;
    return shape.size.width >= 1280 || shape.size.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

Shape resized(Shape shape, Size size) {
    const AVColorSpace matrix = matrix_of(shape);
    shape.size = size;
    const Layout layout = layout_of(shape.format);
    if (matrix_of(shape) != matrix && !layout.is_rgb && !layout.is_gray) shape.matrix = matrix;
    return shape;
}

AVPixelFormat bendable(AVPixelFormat format, bool may_be_rgb) {
    const Layout layout = layout_of(format);
    if (layout.is_rgb && may_be_rgb) {
        const PixelFormat packed{layout.has_alpha ? Channels::rgba : Channels::rgb,
                                 layout.bits > 8 ? Sample::u16 : Sample::u8};
        return shape_of({}, packed).format;
    }
    if (is_plain_planar(*av_pix_fmt_desc_get(format))) return format;
    std::vector<AVPixelFormat> planar;
    for (const AVPixFmtDescriptor* each = nullptr; (each = av_pix_fmt_desc_next(each)) != nullptr;) {
        if (is_plain_planar(*each)) planar.push_back(av_pix_fmt_desc_get_id(each));
    }
    planar.push_back(AV_PIX_FMT_NONE);
    return avcodec_find_best_pix_fmt_of_list(planar.data(), format, 1, nullptr);
}

Frame FramePool::take(const Shape& shape, const AVFrame* like) {
    constexpr int alignment = 64;  // FFmpeg's vector code needs it, and reads as much past the end.
    const auto [width, height] = shape.size;
    const int bytes = av_image_get_buffer_size(shape.format, width, height, alignment);
    if (bytes < 0)
        throw std::runtime_error(std::to_string(width) + "x" + std::to_string(height) +
                                 " is over FFmpeg's limit for a frame, which is about 16000x16000");
    if (std::exchange(bytes_, bytes) != bytes)
        buffers_.reset(allocated(av_buffer_pool_init(bytes + 2 * alignment, av_buffer_allocz)));

    Frame frame = new_frame();
    frame->buf[0] = allocated(av_buffer_pool_get(buffers_.get()));
    av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, shape.format, width, height,
                         alignment);
    frame->width = width;
    frame->height = height;
    frame->format = shape.format;
    if (like != nullptr && av_frame_copy_props(frame.get(), like) < 0) throw std::bad_alloc();
    frame->colorspace = shape.matrix;
    frame->color_range = shape.range;
    frame->chroma_location = shape.siting;
    return frame;
}

YuvView planes_of(const AVFrame& frame) {
    const Layout layout = layout_of(static_cast<AVPixelFormat>(frame.format));
    const Channels channels = !layout.is_rgb     ? Channels::gray
                              : layout.has_alpha ? Channels::rgba
                                                 : Channels::rgb;
    const PixelFormat format{channels, layout.bits > 8 ? Sample::u16 : Sample::u8};
    YuvView view;
    for (int i = 0; i < av_pix_fmt_count_planes(static_cast<AVPixelFormat>(frame.format)); ++i) {
        const auto [across, down] = i == 1 || i == 2 ? layout.chroma_step : Size{1, 1};
        const Size size{(frame.width + across - 1) / across, (frame.height + down - 1) / down};
        view.planes.at(i) = {frame.data[i], size, format, frame.linesize[i]};
    }
    return view;
}

YuvFormat yuv_format_of(const Shape& shape) {
    const Layout layout = layout_of(shape.format);
    const Vec2 step{1.0 * layout.chroma_step.width, 1.0 * layout.chroma_step.height};
    const auto [x, y] = chroma_position(shape);
    const AVLumaCoefficients& weights = *av_csp_luma_coeffs_from_avcsp(matrix_of(shape));
    return {.chroma_step = step,
            .chroma_origin = Vec2{x / 256.0 + 0.5, y / 256.0 + 0.5} - step * 0.5,
            .bits = layout.bits,
            .is_full_range = shape.range == AVCOL_RANGE_JPEG || layout.is_gray,
            .red_weight = av_q2d(weights.cr),
            .blue_weight = av_q2d(weights.cb)};
}

Frame padded(Frame frame, Size size, FramePool& pool) {
    Shape shape = shape_of(*frame);
    if (std::exchange(shape.size, size) == size) return frame;
    Frame larger = pool.take(shape, frame.get());
    const YuvView source = planes_of(*frame);
    const YuvView target = planes_of(*larger);
    for (std::size_t i = 0; i < source.planes.size(); ++i) {
        const ImageView& from = source.planes[i];
        const ImageView& to = target.planes[i];
        for (int y = 0; y < to.size.height; ++y) {
            const int row = std::min(y, from.size.height - 1);
            std::memcpy(to.at(0, y), from.at(0, row), from.row_bytes());
            for (int x = from.size.width; x < to.size.width; ++x)
                std::memcpy(to.at(x, y), from.at(from.size.width - 1, row), from.format.pixel_bytes());
        }
    }
    return larger;
}

void Converter::Free::operator()(SwsContext* context) const { sws_freeContext(context); }

Frame Converter::convert(Frame frame, const Shape& shape) {
    if (shape_of(*frame) == shape) return frame;
    if (layout_of(shape_of(*frame).format).has_alpha && !layout_of(shape.format).has_alpha) {
        if (!to_rgba_) to_rgba_ = std::make_unique<Converter>();
        const Shape rgba = shape_of(shape_of(*frame).size, {Channels::rgba, Sample::u16});
        frame = to_rgba_->convert(std::move(frame), rgba);
        if (av_frame_make_writable(frame.get()) < 0) throw std::bad_alloc();
        lay_over(as_stored_in(*frame, background_), planes_of(*frame).planes[0]);
    }
    prepare(shape_of(*frame), shape);
    Frame result = pool_.take(shape, frame.get());
    if (sws_scale(context_.get(), frame->data, frame->linesize, 0, frame->height, result->data,
                  result->linesize) < 0)
        throw cannot_convert(shape_of(*frame), shape);
    return result;
}

void Converter::prepare(const Shape& from, const Shape& to) {
    if (std::exchange(prepared_, {from, to}) == prepared_) return;
    context_.reset(allocated(sws_alloc_context()));
    const auto set = [&](const std::string& option, int value) {
        av_opt_set_int(context_.get(), option.c_str(), value, 0);
    };
    const auto is_full = [](const Shape& shape) {
        return shape.range == AVCOL_RANGE_JPEG || layout_of(shape.format).is_gray ? 1 : 0;
    };
    for (const auto& [side, shape] : {std::pair<std::string, Shape>{"src", from}, {"dst", to}}) {
        const Layout layout = layout_of(shape.format);
        set(side + "w", shape.size.width);
        set(side + "h", shape.size.height);
        set(side + "_format", shape.format);
        if (layout.is_rgb) continue;
        set(side + "_range", is_full(shape));
        set(side + "_h_chr_pos", chroma_position(shape).width);
        set(side + "_v_chr_pos", chroma_position(shape).height);
    }
    set("sws_flags", SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP);
    if (sws_init_context(context_.get(), nullptr, nullptr) < 0) {
        prepared_ = {};
        throw cannot_convert(from, to);
    }
    // Between two kinds of Y'CbCr the matrix never changes.
    const int* const matrix = sws_getCoefficients(matrix_of(layout_of(from.format).is_rgb ? to : from));
    constexpr int one = 1 << 16;
    sws_setColorspaceDetails(context_.get(), matrix, is_full(from), matrix, is_full(to), 0, one, one);
}

}  // namespace flinch::io::video
