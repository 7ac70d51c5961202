#include "apps/cli/backend.hpp"

#include "headless/picture_renderer.hpp"
#include "headless/yuv_renderer.hpp"

namespace flinch::cli {

Backend::Backend(Scene& scene, const RenderOptions& options)
    : scene_(scene), uses_gl_(options.backend == "gl"), cpu_({.threads = uses_gl_ ? 1 : options.threads}) {}

Backend::~Backend() = default;

bool Backend::seek(double time) {
    scene_.seek(time).value();
    return !scene_.is_idle();
}

double Backend::time_to_change(double time) {
    seek(time);
    return scene_.time_to_change();
}

void Backend::bend(const ConstImageView& source, const ImageView& target) {
    if (uses_gl_ && !gl_pictures_) gl_pictures_ = std::make_unique<headless::PictureRenderer>();
    (uses_gl_ ? gl_pictures_->render(scene_, source, target) : cpu_.render(scene_, source, target)).value();
}

void Backend::bend(const ConstYuvView& source, const YuvView& target, const YuvFormat& format, double drop) {
    const std::optional<Vec2>& size = scene_.settings().size;
    const View view{.pan = {0, size ? drop * size->y / format.frame.height : drop}};
    if (uses_gl_ && !gl_video_) gl_video_ = std::make_unique<headless::YuvRenderer>(scene_.changes_color());
    (uses_gl_ ? gl_video_->render(scene_, source, target, format, view)
              : cpu_.render_yuv(scene_, source, target, format, view))
        .value();
}

}  // namespace flinch::cli
