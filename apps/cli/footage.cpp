// Footage from picture files.
#include "apps/cli/footage.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace flinch::cli {
namespace {

/// Reads pictures as the output needs them.
class PictureReader {
public:
    PictureReader(const Job& job, const Output& output)
        : options_(job.options),
          is_for_clip_(output.container),
          keeps_wide_color_(output.keeps_wide_color() ||
                            (output.format == io::FileFormat::png && io::format_of(options_.input) == output.format)) {
        // Colour effects and black borders mean nothing in inks.
        const Scene scene = job.scene.unplaced();
        has_blank_edge_ = scene.settings().edge == Edge::transparent;
        keeps_inks_ = !is_for_clip_ && io::holds_inks(output.format) && !has_blank_edge_ && !scene.changes_color();
    }

    [[nodiscard]] std::unique_ptr<io::PictureFile> open(const io::Path& path) const {
        return std::make_unique<io::PictureFile>(path, io::ReadOptions{keeps_inks_});
    }

    /// An alpha that is opaque everywhere goes from a clip, unless `others_need_alpha`.
    [[nodiscard]] io::Picture develop(io::Picture picture, bool others_need_alpha) const {
        if (picture.color.wide && !keeps_wide_color_) picture = io::in_srgb(std::move(picture));
        if (!is_for_clip_) return picture;
        // Few players take more than 8 bits, so a picture's depth does not choose the codec. HDR needs it.
        const bool keeps_depth = options_.codec.value_or("h264") != "h264" || picture.color.wide;
        return io::for_video(std::move(picture), keeps_depth, !has_blank_edge_ && !others_need_alpha);
    }

private:
    const RenderOptions& options_;
    bool is_for_clip_;
    bool keeps_wide_color_;
    bool has_blank_edge_;
    bool keeps_inks_;
};

void say_if_more_pages(const io::Path& path, const io::PictureFile& file) {
    if (file.pages() > 1) say(fmt::format("{}: using the first of {} pictures", path.string(), file.pages()));
}

/// A still or an animation.
class PictureFootage final : public Footage {
public:
    PictureFootage(const Job& job, const Output& output) : reader_(job, output), file_(reader_.open(job.options.input)) {
        for (const int delay : file_->timing().delays_ms)
            ends_ms_.push_back(delay + (ends_ms_.empty() ? 0 : ends_ms_.back()));
        protect(job, output);
        job.sources.protect_from(job.options.output);
        say_if_more_pages(job.options.input, *file_);
        is_ever_clear_ = output.container && !ends_ms_.empty() && has_clear_frame();
        show(0);
    }

    [[nodiscard]] Size size() const override { return shown_.size(); }
    [[nodiscard]] bool loops() const override { return true; }

    void fit_to(io::FileFormat format) override {
        if (ends_ms_.empty()) shown_ = io::fitted_to(format, shown_);
    }

    Timeline timeline(std::size_t) override {
        if (ends_ms_.empty()) return {};
        const auto [shortest, longest] = std::ranges::minmax(file_->timing().delays_ms);
        Timeline timeline{{0}, 1000.0 / shortest, shortest == longest};
        for (const double end : ends_ms_) timeline.times.push_back(end / 1000);
        return timeline;
    }

    [[nodiscard]] int plays() const override { return file_->timing().plays; }

    Shot at(double time) override {
        if (ends_ms_.empty()) return {shown_, time};
        const double now_ms = std::round(time * 1000);
        const double in_loop = now_ms - std::floor(now_ms / ends_ms_.back()) * ends_ms_.back();
        const std::size_t frame = std::upper_bound(ends_ms_.begin(), ends_ms_.end() - 1, in_loop) - ends_ms_.begin();
        if (frame != shown_frame_) show(frame);
        return {shown_, time};
    }

private:
    /// A picture may be written over itself only if all that it holds is read and written again.
    void protect(const Job& job, const Output& output) const {
        const RenderOptions& options = job.options;
        const bool keeps_frames = !wants_one_moment(options, output) && !options.fps && !options.duration && !options.frames;
        const std::size_t parts = !ends_ms_.empty() && !keeps_frames ? ends_ms_.size() : file_->pages();
        if (parts > 1) {
            job.sources.add(options.input, fmt::format("some of its {} pictures", parts));
        } else if (!file_->is_read_whole()) {
            job.sources.add(options.input, "the parts of it that are not read");
        } else if (!writes_over_input(options) || output.container) {
            job.sources.add(options.input, "the input");
        }
    }

    [[nodiscard]] bool has_clear_frame() const {
        for (std::size_t frame = 0; frame < ends_ms_.size(); ++frame) {
            const io::Picture picture = file_->frame(frame);
            if (!picture.format().has_alpha()) break;
            if (io::without_unused_alpha(picture).format().has_alpha()) return true;
        }
        return false;
    }

    void show(std::size_t frame) {
        shown_ = reader_.develop(file_->frame(frame), is_ever_clear_);
        shown_frame_ = frame;
    }

    PictureReader reader_;
    std::unique_ptr<io::PictureFile> file_;
    std::vector<double> ends_ms_;  // Of each frame of an animation.
    bool is_ever_clear_ = false;   // Of an animation that becomes a clip, which then needs alpha throughout.
    io::Picture shown_;
    std::size_t shown_frame_ = 0;
};

class SequenceFootage final : public Footage {
public:
    SequenceFootage(io::Sequence files, const Job& job, const Output& output)
        : options_(job.options),
          files_(std::move(files)),
          numbers_(files_.find()),
          reader_(job, output),
          fps_(options_.fps.value_or(Timeline{}.fps)),
          shares_one_file_(!output.sequence && !wants_one_moment(options_, output)) {
        for (int frame = 0; frame < numbers_.count; ++frame)
            job.sources.add(files_.file(numbers_.first + frame), "one of the numbered originals");
        shown_ = read(0);
    }

    [[nodiscard]] Size size() const override { return shown_.size(); }

    Timeline timeline(std::size_t) override {
        Timeline timeline = Timeline::steady(0, numbers_.count, fps_);
        timeline.first_number = numbers_.first;
        return timeline;
    }

    Shot at(double time) override {
        const double due = std::floor((time + io::time_slack / 2) * fps_);
        const auto frame = static_cast<int>(std::clamp(due, 0.0, numbers_.count - 1.0));
        if (due != frame && options_.time == time) throw outside(options_, frame / fps_);
        if (frame != shown_frame_) {
            shown_ = like_the_others(files_.file(numbers_.first + frame), read(frame));
            shown_frame_ = frame;
        }
        return {shown_, frame / fps_};
    }

private:
    io::Picture read(int frame) {
        const io::Path path = files_.file(numbers_.first + frame);
        const std::unique_ptr<io::PictureFile> file = reader_.open(path);
        if (!has_said_more_pages_) say_if_more_pages(path, *file);
        has_said_more_pages_ = has_said_more_pages_ || file->pages() > 1;
        io::Picture picture = reader_.develop(file->frame(0), true);
        // One file holds one profile, and the pictures may each have their own.
        return shares_one_file_ && !picture.color.wide ? io::in_srgb(std::move(picture)) : picture;
    }

    [[nodiscard]] io::Picture like_the_others(const io::Path& path, io::Picture picture) const {
        if (picture.size() != size()) {
            throw io::FileError(path, fmt::format("it is {}x{}, but the first of the sequence is {}x{}",
                                                  picture.size().width, picture.size().height, size().width,
                                                  size().height));
        }
        if (!shares_one_file_) return picture;
        // Optimisers leave out the alpha of a frame that is opaque.
        if (shown_.format().has_alpha()) picture = io::with_alpha(std::move(picture));
        if (picture.format() != shown_.format() || picture.color.wide != shown_.color.wide)
            throw io::FileError(path, "its channels, depth or HDR colour differ from those of the first of the sequence");
        return picture;
    }

    const RenderOptions& options_;
    io::Sequence files_;
    io::Sequence::Numbers numbers_;
    PictureReader reader_;
    double fps_;
    bool shares_one_file_;
    bool has_said_more_pages_ = false;
    io::Picture shown_;
    int shown_frame_ = 0;
};

}  // namespace

std::unique_ptr<Footage> open_footage(const Job& job, const Output& output) {
    if (io::is_clip(job.options.input)) return open_clip_footage(job, output);
    if (auto files = io::Sequence::named(job.options.input))
        return std::make_unique<SequenceFootage>(std::move(*files), job, output);
    return std::make_unique<PictureFootage>(job, output);
}

io::FileError outside(const RenderOptions& options, double last) {
    return {options.input, options.time < 0
                               ? std::string("--time is before its first frame, which is at 0 s")
                               : fmt::format("--time is after its last frame, which is at {:.6g} s", last)};
}

}  // namespace flinch::cli
