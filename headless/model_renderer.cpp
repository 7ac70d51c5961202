#include "headless/model_renderer.hpp"

#include <algorithm>

namespace flinch::headless {

Status ModelRenderer::render(const Scene& scene, Surface& model, const ImageView& target, bool is_opaque) {
    const GlContext::Current current(context_);
    if (!canvas_) canvas_.emplace(target.size);
    canvas_->bind();
    glClearBufferfv(GL_COLOR, 0, (is_opaque ? model_backdrop : std::array<float, 4>{}).data());
    if (auto status = renderer_.render_surface(scene, model, model.camera(scene, target.size)); !status)
        return status;
    canvas_->download(target);
    if (auto status = check_gpu_memory(); !status) return status;

    // GL's rows run upwards, and its alpha is premultiplied.
    const auto [width, height] = target.size;
    for (int y = 0; y < height / 2; ++y)
        std::swap_ranges(target.at(0, y), target.at(width, y), target.at(0, height - 1 - y));
    for (auto* pixel = static_cast<std::uint8_t*>(target.pixels);
         pixel != static_cast<void*>(target.at(0, height)); pixel += 4) {
        for (int c = 0; c < 3 && pixel[3] % 255 != 0; ++c)
            pixel[c] = static_cast<std::uint8_t>(std::min((pixel[c] * 255 + pixel[3] / 2) / pixel[3], 255));
    }
    return {};
}

}  // namespace flinch::headless
