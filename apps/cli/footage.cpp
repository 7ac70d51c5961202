#include "apps/cli/footage.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "apps/cli/arguments.hpp"

namespace flinch::cli {
namespace {

/// Reads pictures as the output needs them.
struct PictureReader {
    const RenderOptions& options;
    Output output;
    bool keeps_inks;
    bool may_drop_alpha;

    io::Picture operator()(const io::Path& path) const {
        io::Picture picture = io::read_picture(path, keeps_inks);
        if (!output.container) return picture;
        // Few players take more than 8 bits, so a picture's depth does not choose the codec. HDR needs it.
        const bool keeps_depth = options.codec.value_or("h264") != "h264" || io::wide_color_of(picture);
        io::Picture fitted = io::for_video(picture, keeps_depth, may_drop_alpha);
        fitted.pages = picture.pages;
        return fitted;
    }
};

class PictureFootage final : public Footage {
public:
    explicit PictureFootage(const PictureReader& read) : picture_(read(read.options.input)) {
        const RenderOptions& options = read.options;
        const bool is_animated = !picture_.delays_ms.empty();
        const bool keeps_frames =
            !wants_one_moment(options, read.output) && !options.fps && !options.duration && !options.frames;
        const std::size_t parts = is_animated && !keeps_frames ? picture_.frames.size() : picture_.pages;
        if (parts > 1 && writes_over_input(options)) {
            throw io::FileError(
                options.output,
                fmt::format("writing over it would lose some of its {} pictures; choose another name",
                            parts));
        }
        if (picture_.pages > 1)
            say(fmt::format("{}: using the first of {} pictures", options.input, picture_.pages));
        for (const int delay : picture_.delays_ms)
            ends_ms_.push_back(delay + (ends_ms_.empty() ? 0 : ends_ms_.back()));
    }

    [[nodiscard]] const io::Picture& like() const override { return picture_; }
    [[nodiscard]] bool loops() const override { return true; }
    void fit_to(io::FileFormat format) override { picture_ = io::fitted_to(format, picture_); }

    Timeline timeline(std::size_t) override {
        if (ends_ms_.empty()) return {};
        const auto [shortest, longest] = std::ranges::minmax(picture_.delays_ms);
        Timeline timeline{{0}, 1000.0 / shortest, shortest == longest};
        for (const double end : ends_ms_) timeline.times.push_back(end / 1000);
        return timeline;
    }

    Shot at(double time) override {
        if (ends_ms_.empty()) return {picture_.frames[0], time};
        const double now_ms = std::round(time * 1000);
        const double in_loop = now_ms - std::floor(now_ms / ends_ms_.back()) * ends_ms_.back();
        return {
            picture_
                .frames[std::upper_bound(ends_ms_.begin(), ends_ms_.end() - 1, in_loop) - ends_ms_.begin()],
            time};
    }

private:
    io::Picture picture_;
    std::vector<double> ends_ms_;  // Of each frame of an animation.
};

class SequenceFootage final : public Footage {
public:
    SequenceFootage(io::Sequence files, const PictureReader& read)
        : files_(std::move(files)),
          numbers_(files_.find()),
          read_(read),
          fps_(read.options.fps.value_or(Timeline{}.fps)),
          first_(read_(files_.file(numbers_.first))),
          shown_(first_) {}

    [[nodiscard]] const io::Picture& like() const override { return first_; }

    Timeline timeline(std::size_t) override {
        Timeline timeline = Timeline::steady(0, numbers_.count, fps_);
        timeline.first_number = numbers_.first;
        return timeline;
    }

    Shot at(double time) override {
        const double due = std::floor((time + io::time_slack / 2) * fps_);
        const auto frame = static_cast<int>(std::clamp(due, 0.0, numbers_.count - 1.0));
        if (due != frame && read_.options.time == time) throw outside(read_.options, frame / fps_);
        if (frame != shown_frame_) {
            const io::Path path = files_.file(numbers_.first + frame);
            io::Picture picture = read_(path);
            if (picture.size() != first_.size()) {
                throw io::FileError(path, fmt::format("it is {}x{}, but the first of the sequence is {}x{}",
                                                      picture.size().width, picture.size().height,
                                                      first_.size().width, first_.size().height));
            }
            if (picture.format() != first_.format())
                throw io::FileError(path,
                                    "its channels or depth differ from those of the first of the sequence");
            shown_ = std::move(picture);
            shown_frame_ = frame;
        }
        return {shown_.frames[0], frame / fps_};
    }

private:
    io::Sequence files_;
    io::Sequence::Numbers numbers_;
    PictureReader read_;
    double fps_;
    io::Picture first_;
    io::Picture shown_;
    int shown_frame_ = 0;
};

}  // namespace

io::FileError outside(const RenderOptions& options, double last) {
    return {options.input, options.time < 0
                               ? std::string("--time is before its first frame, which is at 0 s")
                               : fmt::format("--time is after its last frame, which is at {:.6g} s", last)};
}

std::unique_ptr<Footage> open_footage(const RenderOptions& options, const Output& output,
                                      const Scene& scene) {
    if (io::is_clip(options.input)) return open_clip_footage(options, output);
    const bool has_blank_edge = scene.settings().edge == Edge::transparent;
    const bool holds_inks =
        !output.container && (output.format == io::FileFormat::jpeg || output.format == io::FileFormat::tiff);
    auto files = io::Sequence::named(options.input);
    // Colour effects and black borders mean nothing in inks.
    const PictureReader read{options, output, holds_inks && !has_blank_edge && !scene.changes_color(),
                             !has_blank_edge && !files};
    if (files) return std::make_unique<SequenceFootage>(std::move(*files), read);
    return std::make_unique<PictureFootage>(read);
}

std::unique_ptr<io::Clip> open_clip(const RenderOptions& options, bool must_seek) {
    if (options.frames && (options.time || options.duration))
        throw UsageError(
            "--frames picks a part of the clip, as --time and --duration do; give one or the other");
    if (options.input == "-" && isatty(STDIN_FILENO) != 0)
        throw UsageError("-: standard input is a terminal; pipe Y4M to it");
    if (writes_over_input(options))
        throw io::FileError(options.output,
                            "writing over the clip would lose the original; choose another name");
    auto clip = io::open_clip(options.input, must_seek);
    if (clip->info().needs_dolby_vision)
        say(options.input +
            ": only Dolby Vision can decode its colours, so they will be wrong; export it as HDR10 or HLG");
    return clip;
}

}  // namespace flinch::cli
