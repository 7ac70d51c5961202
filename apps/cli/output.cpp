#include "apps/cli/output.hpp"

#include <cstring>

#include <fmt/core.h>
#include <unistd.h>

#include "apps/cli/stills.hpp"
#include "io/output_files.hpp"

namespace flinch::cli {
namespace {

void check_timing(const RenderOptions& options, const Output& output) {
    const bool is_one_frame = !options.frames || options.frames->end - options.frames->first == 1;
    if ((options.duration || !is_one_frame) && !output.can_move()) {
        throw UsageError(options.output +
                         ": --duration and --frames make an animation, which needs .gif or .webp, "
                         "a clip such as out.mp4, or numbered pictures such as out%04d.png");
    }
    if (options.fps && !output.can_move() && !io::Sequence::named(options.input))
        throw UsageError(
            options.output +
            ": --fps makes an animation, which needs .gif or .webp, a clip or numbered pictures");
    if (options.duration && *options.duration <= 0)
        throw UsageError(fmt::format("--duration: got {}, expected a time above 0", *options.duration));
    if (options.fps && !(*options.fps >= 0.1 && *options.fps <= most_fps(output))) {
        throw UsageError(
            fmt::format("--fps: got {}, expected 0.1 to {}{}", *options.fps, most_fps(output),
                        most_fps(output) < 100 ? " for this format; browsers play nothing faster" : ""));
    }
}

/// Rounding each frame's end, and not its length, keeps the total true.
std::vector<int> delays_ms(const Timeline& timeline, io::FileFormat format) {
    const int tick_ms = format == io::FileFormat::gif ? 10 : 1;
    const auto ticks_before = [&](std::size_t frame) {
        return std::lround((timeline.times[frame] - timeline.times[0]) * 1000 / tick_ms + 1e-6);
    };
    std::vector<int> delays;
    for (std::size_t frame = 0; frame + 1 < timeline.times.size(); ++frame)
        delays.push_back(static_cast<int>(ticks_before(frame + 1) - ticks_before(frame)) * tick_ms);
    return delays;
}

void write_animation(const Job& job, const Output& output, const Timeline& timeline,
                     const io::FrameSource& draw) {
    const io::Path path = job.options.output;
    job.sources.protect_from(path);
    io::OutputFiles files(path);
    const auto draw_with_progress = [&](std::size_t frame) {
        job.on_progress(static_cast<double>(frame) / static_cast<double>(timeline.frames()));
        return draw(frame);
    };
    files.write(path, io::encode_animation(path, draw_with_progress,
                                           {delays_ms(timeline, output.format), timeline.plays},
                                           encoder_for(job.options, output)));
    files.commit();
}

void write_as_clip(const Job& job, io::Container container, const Timeline& timeline,
                   const io::FrameSource& draw) {
    write_clip(job, container, [&](const io::VideoOutput& clip) {
        io::Picture picture = draw(0);
        io::Metadata metadata = picture.tags.summary();
        if (!clip.keeps_metadata) metadata.location.reset();
        const auto paint = [&](std::size_t frame, const ImageView& target) {
            if (frame > 0) picture = draw(frame);
            std::memcpy(target.pixels, picture.pixels.pixels, target.row_bytes() * target.size.height);
        };
        io::video_library(clip.name).save(
            clip, {picture.size(), picture.format(), picture.color.wide, timeline.times, timeline.fps,
                   timeline.is_steady, paint, metadata});
    });
}

}  // namespace

std::optional<Output> output_named(const std::string& path) {
    if (const auto container = io::container_of(path)) return Output{container, {}};
    if (const auto format = io::format_of(path)) return Output{{}, io::Sequence::named(path), *format};
    return {};
}

std::optional<Output> output_named(const RenderOptions& options) {
    std::optional<Output> output = output_named(options.output);
    if (output && !options.may_number_frames) output->sequence.reset();
    return output;
}

bool writes_over_input(const RenderOptions& options) {
    std::error_code unrelated;
    return std::filesystem::equivalent(options.input, options.output, unrelated);
}

void check_output(const RenderOptions& options, const Output& output) {
    if (options.quality && !output.takes_quality())
        throw UsageError(options.output + ": --quality is for .jpg, .webp and .avif; a clip takes --crf");
    if ((options.codec || options.crf || options.preset) &&
        output.container.value_or(io::Container::y4m) == io::Container::y4m)
        throw UsageError(options.output + ": --codec, --crf and --preset are for .mp4, .mov, .mkv and .webm");
    check_timing(options, output);
    if (options.output != "-") {
        io::check_writable(options.output);
    } else if (isatty(STDOUT_FILENO) != 0) {
        throw UsageError("-o -: standard output is a terminal; pipe it to a program that reads Y4M");
    }
}

io::Encoder encoder_for(const RenderOptions& options, const Output& output) {
    return {output.format, options.quality, options.keeps_metadata || writes_over_input(options)};
}

void write_clip(const Job& job, io::Container container,
                const std::function<void(const io::VideoOutput&)>& save) {
    const RenderOptions& options = job.options;
    const bool is_piped = options.output == "-";
    const io::Path name = is_piped ? "standard output" : options.output;
    if (!is_piped) job.sources.protect_from(name);
    std::optional<io::OutputFiles> files;
    io::VideoOutput clip{name,
                         is_piped ? "-" : files.emplace(name).add(name),
                         container,
                         options.codec,
                         options.crf,
                         options.preset,
                         say,
                         job.on_progress,
                         options.keeps_metadata};
    if (const auto& color = options.background) clip.background = {color->red, color->green, color->blue};
    try {
        save(clip);
    } catch (const std::invalid_argument& error) {
        throw UsageError(error.what());
    }
    if (files) files->commit();
}

void write_frames(const Job& job, const Output& output, const Timeline& timeline,
                  const std::function<io::Picture(double)>& draw) {
    const auto draw_frame = [&, background = job.options.background](std::size_t frame) {
        io::Picture picture = draw(timeline.times[frame]);
        return background ? io::flattened(std::move(picture), *background) : picture;
    };
    if (output.container) return write_as_clip(job, *output.container, timeline, draw_frame);
    const bool is_animated = !output.sequence && timeline.times.size() > 1;
    (is_animated ? write_animation : write_stills)(job, output, timeline, draw_frame);
}

}  // namespace flinch::cli
