#include "headless/picture_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace flinch::headless {
namespace {

template <class Stored>
constexpr float white = std::is_integral_v<Stored> ? std::numeric_limits<Stored>::max() : 1;

template <class To, class From>
To convert(From value) {
    if constexpr (std::is_same_v<To, From>) return value;
    if constexpr (std::is_floating_point_v<To>) return static_cast<float>(value) / white<From>;
    return static_cast<To>(std::lrint(std::clamp(static_cast<float>(value), 0.0F, 1.0F) * white<To>));
}

/// Between a picture's own format and RGBA, in either direction.
template <class From, class To>
void convert_pixels(const ConstImageView& from, const ImageView& to) {
    const int channels_in = from.format.channel_count();
    const int channels_out = to.format.channel_count();
    const bool swaps = from.format.is_blue_first() != to.format.is_blue_first();
    for (int y = 0; y < from.size.height; ++y) {
        const auto* in = reinterpret_cast<const From*>(from.at(0, y));
        auto* out = reinterpret_cast<To*>(to.at(0, y));
        for (int x = 0; x < from.size.width; ++x, in += channels_in, out += channels_out) {
            for (int c = 0; c < (channels_out < 3 ? 1 : 3); ++c)
                out[c] = convert<To>(in[channels_in < 3 ? 0 : swaps ? 2 - c : c]);
            if (to.format.has_alpha())
                out[channels_out - 1] =
                    from.format.has_alpha() ? convert<To>(in[channels_in - 1]) : convert<To>(1.0F);
        }
    }
}

void convert_pixels(const ConstImageView& from, const ImageView& to) {
    const auto with_type = [](Sample sample, auto use) {
        sample == Sample::u8    ? use(std::uint8_t{})
        : sample == Sample::u16 ? use(std::uint16_t{})
                                : use(float{});
    };
    with_type(from.format.sample, [&]<class From>(From) {
        with_type(to.format.sample, [&]<class To>(To) { convert_pixels<From, To>(from, to); });
    });
}

}  // namespace

PictureRenderer::PictureRenderer() { context_.release(); }

PictureRenderer::~PictureRenderer() { context_.make_current(); }

Status PictureRenderer::render(const Scene& scene, const ConstImageView& source, const ImageView& target) {
    const GlContext::Current current(context_);
    if (!surface_) {
        const bool fits_bytes = source.format.sample == Sample::u8;
        surface_.emplace(source.size, fits_bytes ? GL_RGBA8 : GL_RGBA32F);
        rgba_ = {source.size, {Channels::rgba, fits_bytes ? Sample::u8 : Sample::f32}};
    }
    convert_pixels(source, rgba_.view());
    surface_->upload(rgba_.view());
    GlTexture texture =
        surface_->texture(source.format.has_alpha() ? source.format.alpha : Alpha::premultiplied);
    texture.has_white = source.format.sample != Sample::f32;
    texture.is_gray = source.format.channel_count() < 3;
    texture.is_opaque = !source.format.has_alpha();
    if (auto status = renderer_.render_to(scene, texture, texture); !status) return status;
    surface_->download(rgba_.view());
    if (auto status = check_gpu_memory(); !status) return status;
    convert_pixels(rgba_.view(), target);
    return {};
}

}  // namespace flinch::headless
