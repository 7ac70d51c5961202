#pragma once

#include "io/video/av.hpp"

struct SwsContext;

// FFmpeg's frames as Flinch's images, and from one pixel format to another.
namespace flinch::io::video {

using Rgb = std::array<double, 3>;

struct Layout {
    int bits;
    bool is_rgb;
    bool is_gray;
    bool has_alpha;
    Size chroma_step;
};

Layout layout_of(AVPixelFormat format);

/// What must match for a frame to need no conversion.
struct Shape {
    Size size;
    AVPixelFormat format;
    AVColorSpace matrix;
    AVColorRange range;
    AVChromaLocation siting;

    bool operator==(const Shape&) const = default;
};

Shape shape_of(const AVFrame& frame);

/// Full-range RGB or RGBA.
Shape shape_of(Size size, PixelFormat format);

/// The tag, or what players assume without one.
AVColorSpace matrix_of(const Shape& shape);

/// The same pixels at another size. They get a tag for their matrix if players would now assume another.
Shape resized(Shape shape, Size size);

/// The format nearest to `format` that Flinch bends: planar Y'CbCr or grey, or packed RGB.
AVPixelFormat bendable(AVPixelFormat format, bool may_be_rgb = true);

/// Reuses memory, since the system takes longer to hand out a fresh frame than Flinch takes to bend it.
class FramePool {
public:
    /// Uninitialised pixels, with the times, tags and side data of `like` if that is given.
    Frame take(const Shape& shape, const AVFrame* like = nullptr);

private:
    std::unique_ptr<AVBufferPool, Freer<av_buffer_pool_uninit>> buffers_;
    int bytes_ = 0;
};

/// The planes of a bendable frame. Packed RGB is the first alone.
YuvView planes_of(const AVFrame& frame);

/// Of bendable Y'CbCr, with no `frame` size.
YuvFormat yuv_format_of(const Shape& shape);

/// The frame with its last column and row repeated up to `size`.
Frame padded(Frame frame, Size size, FramePool& pool);

class Converter {
public:
    Converter() = default;

    /// Alpha that must go is laid over `background`, in sRGB from 0 to 1, or else over black.
    explicit Converter(const std::optional<Rgb>& background) : background_(background.value_or(Rgb{})) {}

    /// Gives the very frame if it has that shape already.
    Frame convert(Frame frame, const Shape& shape);

private:
    struct Free {
        void operator()(SwsContext* context) const;
    };

    void prepare(const Shape& from, const Shape& to);

    Rgb background_{};
    std::unique_ptr<SwsContext, Free> context_;
    std::pair<Shape, Shape> prepared_{};
    FramePool pool_;
    std::unique_ptr<Converter> to_rgba_;
};

}  // namespace flinch::io::video
