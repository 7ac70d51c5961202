#include "apps/viewer/preview.hpp"

#include <algorithm>
#include <bit>

#include <cmath>
#include <cstring>
#include <utility>

namespace flinch::viewer {
namespace {

/// The lines are part of the picture, so they bend with it. Each is light or dark, whichever shows.
ImageBuffer with_grid(const ConstImageView& picture) {
    const int spacing = std::max(4, std::min(picture.size.width, picture.size.height) / 24);
    const int thickness = 1 + spacing / 32;
    ImageBuffer result(picture.size, picture.format);
    std::memcpy(result.view().pixels, picture.pixels, result.bytes());
    for (int y = 0; y < picture.size.height; ++y) {
        for (int x = 0; x < picture.size.width; ++x) {
            if (x % spacing >= thickness && y % spacing >= thickness) continue;
            auto* const pixel = reinterpret_cast<std::uint8_t*>(result.view().at(x, y));
            const int ink = pixel[0] + 2 * pixel[1] + pixel[2] > 640 ? 0 : 255;
            for (int c = 0; c < 3; ++c) pixel[c] = static_cast<std::uint8_t>((pixel[c] + ink) / 2);
            pixel[3] = 255;
        }
    }
    return result;
}

/// Between RGBA8 and RGB8, in either direction. It leaves any alpha as it is.
void copy_colors(const ConstImageView& from, const ImageView& to) {
    const std::ptrdiff_t step_in = from.format.pixel_bytes();
    const std::ptrdiff_t step_out = to.format.pixel_bytes();
    for (int y = 0; y < from.size.height; ++y) {
        const std::byte* const in = from.at(0, y);
        std::byte* const out = to.at(0, y);
        for (int x = 0; x < from.size.width; ++x) std::memcpy(out + x * step_out, in + x * step_in, 3);
    }
}

}  // namespace

void Preview::set_picture(ImageBuffer picture, bool has_alpha) {
    const Size size = picture.size();
    const int levels = std::bit_width(static_cast<unsigned>(std::max(size.width, size.height)));
    result_ = std::make_unique<headless::RenderTexture>(size, GL_RGBA8, levels);
    source_ = std::make_unique<headless::RenderTexture>(size);
    picture_ = std::move(picture);
    bent_ = {size, rgba8};
    gridded_ = {};
    drawn_.reset();
    has_alpha_ = has_alpha;
}

void Preview::replace_pixels(const ConstImageView& pixels) {
    std::memcpy(picture_.view().pixels, pixels.pixels, picture_.bytes());
    gridded_ = {};
    ++frame_;
}

Status Preview::update(const Scene& scene, unsigned revision) {
    const Drawn wanted{revision, frame_, scene.time(), uses_gl, shows_grid};
    const std::optional<Drawn> before = std::exchange(drawn_, wanted);
    if (before == wanted) return {};
    if (shows_grid && gridded_.bytes() == 0) gridded_ = with_grid(picture_.view());
    const ConstImageView source = (shows_grid ? gridded_ : picture_).view();
    const bool is_uploaded =
        before && before->uses_gl && before->frame == frame_ && before->shows_grid == shows_grid;
    if (uses_gl && !is_uploaded) source_->upload(source);

    if (uses_gl) glFinish();
    const auto start = FrameTime::Clock::now();
    Status status = uses_gl ? bend_with_gl(scene) : bend_on_cpu(scene, source);
    if (uses_gl) glFinish();

    // The first frame on a back end builds its shaders or wakes its threads.
    if (!before || before->uses_gl != uses_gl) {
        frame_time_ = {};
    } else if (!scene.is_idle()) {
        frame_time_.add(start);
    }

    if (!uses_gl) result_->upload(bent_.view());
    has_mipmaps_ = false;
    return status;
}

Status Preview::bend_with_gl(const Scene& scene) {
    GlTexture source = source_->texture(has_alpha_ ? Alpha::straight : Alpha::premultiplied);
    source.is_opaque = !has_alpha_;
    return gl_.render_to(scene, source, result_->texture());
}

Status Preview::bend_on_cpu(const Scene& scene, const ConstImageView& source) {
    // An opaque RGBA picture gets the colours of an RGB one, and sooner, unless the edge brings in clear
    // pixels.
    if (has_alpha_ || scene.settings().edge != Edge::transparent)
        return cpu_.render(scene, source, bent_.view());
    if (without_alpha_.size() != source.size) without_alpha_ = {source.size, rgb8};
    copy_colors(source, without_alpha_.view());
    Status status = cpu_.render(scene, without_alpha_.view(), without_alpha_.view());
    copy_colors(without_alpha_.view(), bent_.view());
    return status;
}

GLuint Preview::texture_for(double zoom) {
    const GLuint id = result_->texture().id;
    const bool is_small = zoom < 0.5;
    glBindTexture(GL_TEXTURE_2D, id);
    if (is_small && !std::exchange(has_mipmaps_, true)) glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    is_small   ? GL_LINEAR_MIPMAP_NEAREST
                    : zoom < 1 ? GL_LINEAR
                               : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    zoom == std::floor(zoom) || zoom > 3 ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, has_alpha_ ? GL_ALPHA : GL_ONE);
    return id;
}

}  // namespace flinch::viewer
