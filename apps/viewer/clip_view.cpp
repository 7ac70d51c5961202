#include "apps/viewer/clip_view.hpp"

#include <utility>

namespace flinch::viewer {

ClipView::ClipView(const io::Path& path)
    : clip_(io::open_clip(path, true)), length_(clip_->info().duration), fps_(clip_->info().fps) {
    if (length_ == 0) length_ = clip_->frame_times(io::most_clip_frames).back();
}

void ClipView::start(Preview& preview) {
    const ConstImageView first = clip_->picture_at(0, rgba8, false).pixels;
    preview.set_picture({first.size, rgba8}, clip_->info().has_alpha);
    preview.replace_pixels(first);
}

void ClipView::follow(double time, Preview& preview) {
    if (!is_busy() && std::exchange(asked_time_, time) != time)
        coming_ = std::async(std::launch::async, &io::Clip::picture_at, clip_.get(), time, rgba8, false);
    // A short wait lets most frames show at once, and not a refresh later.
    if (!is_busy() || coming_.wait_for(std::chrono::milliseconds(8)) != std::future_status::ready) return;
    const io::ClipPicture frame = coming_.get();
    scene_time_ = frame.scene_time;
    if (std::exchange(shown_time_, frame.time) != frame.time) preview.replace_pixels(frame.pixels);
}

}  // namespace flinch::viewer
