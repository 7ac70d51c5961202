#pragma once

#include <future>

#include "apps/viewer/preview.hpp"
#include "io/video.hpp"

namespace flinch::viewer {

/// Keeps the preview's picture on the clip's frame for the clock. Frames are decoded on another thread, so
/// a slow seek never holds up the window.
class ClipView {
public:
    /// Throws io::FileError.
    explicit ClipView(const io::Path& path);

    /// Makes the first frame the preview's picture.
    void start(Preview& preview);

    /// Shows a frame that has become ready, and sets off for the one at `time`. Throws if it was damaged.
    void follow(double time, Preview& preview);

    /// Whether a frame is on its way.
    [[nodiscard]] bool is_busy() const { return coming_.valid(); }

    /// At which to draw the scene: that of the frame on show, or the clock's in a gap between frames.
    [[nodiscard]] double time() const { return scene_time_; }

    [[nodiscard]] double length() const { return length_; }
    [[nodiscard]] double fps() const { return fps_; }

private:
    std::unique_ptr<io::Clip> clip_;
    double length_;
    double fps_;
    double asked_time_ = 0;
    double shown_time_ = 0;
    double scene_time_ = 0;
    std::future<io::ClipPicture> coming_;  // Last, so that it is waited for before the clip goes.
};

}  // namespace flinch::viewer
