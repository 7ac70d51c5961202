#include "apps/cli/footage.hpp"

namespace flinch::cli {
namespace {

class ClipFootage final : public Footage {
public:
    ClipFootage(const RenderOptions& options, const Output& output)
        : options_(options), clip_(open_clip(options, !wants_one_moment(options, output))) {
        const io::ClipInfo& info = clip_->info();
        for (const std::string& track : info.undecodable)
            say(options.input + ": " + track + " cannot be decoded, so it is left out");
        const bool holds_depth =
            output.format == io::FileFormat::png || output.format == io::FileFormat::tiff;
        // Numbered pictures are for further work, and one picture is for looking at.
        keeps_wide_color_ = output.sequence && output.format == io::FileFormat::png;
        like_ = io::blank_picture(info.size,
                                  {info.has_alpha ? Channels::rgba : Channels::rgb,
                                   info.is_deep && holds_depth ? Sample::u16 : Sample::u8},
                                  keeps_wide_color_ ? info.wide_color : std::nullopt);
    }

    [[nodiscard]] const io::Picture& like() const override { return like_; }

    Timeline timeline(std::size_t most) override {
        Timeline timeline{clip_->frame_times(most), clip_->info().fps, false};
        if (timeline.frames() < most) timeline.sound_end = clip_->sound_end();
        return timeline;
    }

    Shot at(double time) override {
        const auto [pixels, own_time, scene_time, is_past_end] =
            clip_->picture_at(time, like_.format(), keeps_wide_color_);
        if ((is_past_end || time < 0) && options_.time == time) throw outside(options_, own_time);
        return {pixels, options_.fps ? time : scene_time};
    }

private:
    const RenderOptions& options_;
    std::unique_ptr<io::Clip> clip_;
    bool keeps_wide_color_ = false;
    io::Picture like_;
};

}  // namespace

std::unique_ptr<Footage> open_clip_footage(const RenderOptions& options, const Output& output) {
    return std::make_unique<ClipFootage>(options, output);
}

}  // namespace flinch::cli
