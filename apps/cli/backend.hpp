#pragma once

#include <memory>

#include <flinch/cpu_renderer.hpp>

#include "apps/cli/commands.hpp"
#include "io/video.hpp"

namespace flinch::headless {
class PictureRenderer;
class YuvRenderer;
}  // namespace flinch::headless

namespace flinch::cli {

/// Draws a scene on pictures or on video, with the back end that the user chose.
class Backend final : public io::FrameBender {
public:
    Backend(Scene& scene, const RenderOptions& options);
    ~Backend();

    bool seek(double time) override;
    double time_to_change(double time) override;
    void bend(const ConstImageView& source, const ImageView& target) override;
    void bend(const ConstYuvView& source, const YuvView& target, const YuvFormat& format,
              double drop) override;

private:
    Scene& scene_;
    bool uses_gl_;
    CpuRenderer cpu_;
    std::unique_ptr<headless::PictureRenderer> gl_pictures_;
    std::unique_ptr<headless::YuvRenderer> gl_video_;
};

}  // namespace flinch::cli
