// Footage from a clip.
#include <unistd.h>

#include "apps/cli/footage.hpp"

namespace flinch::cli {
namespace {

class ClipFootage final : public Footage {
public:
    ClipFootage(const Job& job, const Output& output)
        : options_(job.options), clip_(open_clip(job, !wants_one_moment(options_, output))) {
        const io::ClipInfo& info = clip_->info();
        for (const std::string& track : info.undecodable)
            say(options_.input + ": " + track + " cannot be decoded, so it is left out");
        format_ = {info.has_alpha ? Channels::rgba : Channels::rgb,
                   info.is_deep && io::holds_depth(output.format) ? Sample::u16 : Sample::u8};
        if (output.keeps_wide_color()) model_.color.wide = info.wide_color;
        model_.tags.complete(info.metadata);
    }

    [[nodiscard]] Size size() const override { return clip_->info().size; }

    Timeline timeline(std::size_t most) override {
        Timeline timeline{clip_->frame_times(most), clip_->info().fps, false};
        if (timeline.frames() < most) timeline.sound_end = clip_->sound_end();
        return timeline;
    }

    Shot at(double time) override {
        const auto [pixels, own_time, scene_time, is_past_end] =
            clip_->picture_at(time, format_, model_.color.wide.has_value());
        if ((is_past_end || time < 0) && options_.time == time) throw outside(options_, own_time);
        return {model_.showing(pixels), options_.fps ? time : scene_time};
    }

private:
    const RenderOptions& options_;
    std::unique_ptr<io::Clip> clip_;
    PixelFormat format_;
    io::Picture model_;  // All of a frame but its pixels.
};

}  // namespace

std::unique_ptr<Footage> open_clip_footage(const Job& job, const Output& output) {
    return std::make_unique<ClipFootage>(job, output);
}

std::unique_ptr<io::Clip> open_clip(const Job& job, bool must_seek) {
    const RenderOptions& options = job.options;
    if (options.frames && (options.time || options.duration))
        throw UsageError("--frames picks a part of the clip, as --time and --duration do; give one or the other");
    if (options.input == "-" && isatty(STDIN_FILENO) != 0)
        throw UsageError("-: standard input is a terminal; pipe Y4M to it");
    job.sources.add(options.input == "-" ? "/dev/stdin" : options.input, "the original clip");
    auto clip = io::open_clip(options.input, must_seek);
    if (clip->info().needs_dolby_vision)
        say(options.input + ": only Dolby Vision can decode its colours, so they will be wrong; export it as HDR10 or HLG");
    return clip;
}

}  // namespace flinch::cli
