#include "apps/cli/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "apps/cli/arguments.hpp"
#include "apps/cli/progress_bar.hpp"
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

}  // namespace

std::optional<Output> output_named(const std::string& path) {
    if (const auto container = io::container_of(path)) return Output{container, {}};
    if (const auto format = io::format_of(path)) return Output{{}, io::Sequence::named(path), *format};
    return {};
}

bool writes_over_input(const RenderOptions& options) {
    std::error_code unrelated;
    const std::string input = options.input == "-" ? "/dev/stdin" : options.input;
    return options.output != "-" && std::filesystem::equivalent(input, options.output, unrelated);
}

void check_output(const RenderOptions& options, const Output& output) {
    if (options.quality && (output.container ||
                            (output.format != io::FileFormat::jpeg && output.format != io::FileFormat::webp)))
        throw UsageError(options.output + ": --quality is for .jpg and .webp; a clip takes --crf");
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

void write_clip(const RenderOptions& options, io::Container container,
                const std::function<void(const io::VideoOutput&)>& save) {
    const bool is_piped = options.output == "-";
    const io::Path name = is_piped ? "standard output" : options.output;
    std::optional<io::OutputFiles> files;
    ProgressBar progress;
    try {
        save({name, is_piped ? "-" : files.emplace(name).add(name), container, options.codec, options.crf,
              options.preset, say, [&](double done) { progress.show(done); }});
    } catch (const std::invalid_argument& error) {
        throw UsageError(error.what());
    }
    if (files) files->commit();
}

void write_frames(const RenderOptions& options, const Output& output, const io::Picture& like,
                  const Timeline& timeline, const std::function<void(double, const ImageView&)>& paint) {
    const auto paint_frame = [&](std::size_t frame, const ImageView& target) {
        paint(timeline.times[frame], target);
    };
    if (output.container) {
        return write_clip(options, *output.container, [&](const io::VideoOutput& clip) {
            io::video_library(clip.name).save(
                clip, {like.size(), like.format(), io::wide_color_of(like), timeline.times, timeline.fps,
                       timeline.is_steady, paint_frame});
        });
    }

    io::Encoder encoder{output.format, options.quality};
    if (output.sequence) {
        return write_stills(options, output, timeline, [&](const io::Path& file, std::size_t frame) {
            return io::encode_picture(file, like, encoder,
                                      [&](int, const ImageView& target) { paint_frame(frame, target); });
        });
    }

    io::OutputFiles files(options.output);
    ProgressBar progress;
    encoder.delays_ms = delays_ms(timeline, output.format);
    encoder.on_progress = [&](double done) { progress.show(done); };
    files.write(options.output, io::encode_picture(options.output, like, encoder, paint_frame));
    files.commit();
}

}  // namespace flinch::cli
