#include <algorithm>
#include <utility>

#include <flinch/image_buffer.hpp>

#include "io/video/letterbox.hpp"
#include "io/video/tags.hpp"
#include "io/video/transcode.hpp"
#include "io/video/writer.hpp"

namespace flinch::io::video {
namespace {

class OpenClip final : public Clip {
public:
    OpenClip(const Path& file, const Path& name) : reader_(file, name) {}

    [[nodiscard]] const ClipInfo& info() const override { return reader_.info(); }

    std::vector<double> frame_times(std::size_t most) override {
        is_lost_ = true;
        return reader_.frame_times(most);
    }

    [[nodiscard]] double sound_end() const override { return reader_.sound_end(); }

    ClipPicture picture_at(double time, PixelFormat format, bool keeps_wide_color) override {
        const bool is_new = move_to(time + time_slack);
        if (is_new || picture_.format() != format) develop(format, keeps_wide_color);
        const Hold hold = reader_.hold_of(*shown_);
        const bool is_past_end =
            time + time_slack >= FrameGaps::last_moment(hold) && reader_.peek() == nullptr;
        const bool is_in_gap =
            !is_past_end && time > hold.start + time_slack && FrameGaps(info().fps).is_gap(hold);
        return {picture_.view(), hold.start, is_in_gap ? time : hold.start, is_past_end};
    }

    void save(const VideoOutput& output, TimeRange part, FrameBender& bender) override {
        is_lost_ = true;
        transcode(reader_, output, part, bender);
    }

private:
    /// Makes `shown_` the last frame that starts by `time`. False if it already was.
    bool move_to(double time) {
        reader_.pass_others({});
        const auto next_starts_by = [&](double latest) {
            return reader_.peek() != nullptr && reader_.seconds(reader_.peek()->pts) <= latest;
        };
        constexpr double quicker_to_seek = 1;  // Seconds.
        const bool is_behind = shown_ && std::max(time, 0.0) < reader_.seconds(shown_->pts);
        // It stays lost if anything here throws.
        if (std::exchange(is_lost_, true) || is_behind || next_starts_by(time - quicker_to_seek)) {
            shown_.reset();
            reader_.seek(time);
        }
        bool is_new = false;
        for (; !shown_ || next_starts_by(time); is_new = true) {
            shown_ = reader_.take();
            if (!shown_) throw reader_.damage("it holds no frame");
        }
        is_lost_ = false;
        return is_new;
    }

    void develop(PixelFormat format, bool keeps_wide_color) {
        const Size stored = reader_.turn().of(info().size);
        Frame frame = letterbox_.fit(clone(*shown_));
        if (const auto color = info().wide_color; color && !keeps_wide_color) {
            if (!tone_mapper_) tone_mapper_.emplace(*color);
            frame = to_deep_.convert(std::move(frame), shape_of(stored, {format.channels, Sample::u16}));
            if (av_frame_make_writable(frame.get()) < 0) throw std::bad_alloc();
            tone_mapper_->to_srgb(planes_of(*frame).planes[0]);
        }
        frame = to_rgb_.convert(std::move(frame), shape_of(stored, format));
        if (picture_.bytes() == 0 || picture_.format() != format) picture_ = {info().size, format};
        reader_.turn().copy(planes_of(*frame).planes[0], picture_.view());
    }

    Reader reader_;
    Letterbox letterbox_{reader_.first()};
    Frame shown_;
    bool is_lost_ = false;  // The reader's next frame is not the one after `shown_`.
    std::optional<ToneMapper> tone_mapper_;
    Converter to_deep_;
    Converter to_rgb_;
    ImageBuffer picture_;
};

class Library final : public VideoLibrary {
public:
    [[nodiscard]] std::unique_ptr<Clip> open(const Path& file, const Path& name) const override {
        return std::make_unique<OpenClip>(file, name);
    }

    void save(const VideoOutput& output, const PaintedFrames& frames) const override {
        // 29.97 stands for 30000/1001.
        const double whole_fps = std::round(frames.fps * 1.001);
        const bool is_ntsc = whole_fps > 10 && std::abs(frames.fps - whole_fps / 1.001) < 0.001;
        const AVRational rate =
            is_ntsc ? AVRational{static_cast<int>(whole_fps) * 1000, 1001} : av_d2q(frames.fps, 100'000);
        const AVRational time_base = frames.is_steady ? av_inv_q(rate) : AVRational{1, 1000};
        const auto pts = [&](std::size_t frame) {
            return frames.is_steady ? static_cast<long long>(frame)
                                    : std::llround((frames.times[frame] - frames.times[0]) * 1000);
        };

        FramePool pool;
        const Frame tagged = pool.take(shape_of(frames.size, frames.format));
        if (frames.format.alpha == Alpha::premultiplied) tagged->format = AV_PIX_FMT_RGB0;
        const auto [primaries, transfer] =
            frames.wide_color.value_or(WideColor{AVCOL_PRI_BT709, AVCOL_TRC_IEC61966_2_1});
        tagged->color_primaries = static_cast<AVColorPrimaries>(primaries);
        tagged->color_trc = static_cast<AVColorTransferCharacteristic>(transfer);
        tagged->sample_aspect_ratio = {1, 1};
        Writer writer(output, {*tagged, time_base, rate});
        writer.add_video_stream();
        add_metadata(frames.metadata, writer.file().metadata);
        writer.start();
        ImageBuffer painted(frames.size, frames.format);
        const std::size_t count = frames.times.size() - 1;
        for (std::size_t i = 0; i < count; ++i) {
            frames.paint(i, painted.view());
            Frame frame = pool.take(shape_of(*tagged), tagged.get());
            Turn{}.copy(painted.view(), {frame->data[0], frames.size, frames.format, frame->linesize[0]});
            frame->pts = pts(i);
            duration_of(*frame) = pts(i + 1) - pts(i);
            writer.write(std::move(frame));
            output.on_progress(static_cast<double>(i) / static_cast<double>(count));
        }
        writer.finish();
    }

    [[nodiscard]] bool can_open(const Path& file) const override {
        const AVInputFormat* const format = format_by_content(file);
        return format != nullptr && is_readable(*format);
    }
};

}  // namespace

extern "C" [[gnu::visibility("default")]] const VideoLibrary* flinch_video_library() {
    static const Library library;
    Complaints::start_listening();
    return &library;
}

}  // namespace flinch::io::video
