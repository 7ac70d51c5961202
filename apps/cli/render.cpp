#include <fmt/core.h>

#include "apps/cli/backend.hpp"
#include "apps/cli/footage.hpp"
#include "apps/cli/progress_bar.hpp"
#include "io/model.hpp"

namespace flinch::cli {
namespace {

io::TimeRange part_of(io::Clip& clip, const RenderOptions& options) {
    if (!options.frames) {
        const double start = options.time.value_or(0);
        return {start, start + options.duration.value_or(HUGE_VAL)};
    }
    // One frame more tells whether the part runs to the end, and so takes the sound that outlasts the video.
    const auto [first, end] = *options.frames;
    const bool is_open = end == io::most_clip_frames;
    const std::vector<double> times = clip.frame_times((is_open ? first : end) + 1);
    const std::size_t frames = times.size() - 1;
    if (first >= frames) throw too_few_frames(options, frames);
    return {times[first], end < frames ? times[end] : HUGE_VAL};
}

/// From a clip to a clip, with the planes bent as they are.
void render_clip(const Job& job, io::Container container) {
    if (job.options.fps) throw UsageError("--fps: a clip keeps its own timing, unless it becomes pictures");
    const std::unique_ptr<io::Clip> clip = open_clip(job, false);
    Scene scene = job.scene.placed_on(clip->info().size);
    const io::TimeRange part = part_of(*clip, job.options);
    Backend backend(scene, job.options);
    write_clip(job, container, [&](const io::VideoOutput& output) { clip->save(output, part, backend); });
}

/// From any other input, or to any other output.
void render_picture(const Job& job, const Output& output) {
    const std::unique_ptr<Footage> input = open_footage(job, output);
    Scene scene = job.scene.placed_on(input->size());
    if (!job.moment) job.moment = scene.poster_time(input->size());
    Timeline timeline = plan_timeline(job.options, output, input.get(), scene, *job.moment);
    timeline.plays = input->plays();
    if (timeline.frames() > 1 && !output.is_clip_or_sequence()) input->fit_to(output.format);

    // Without alpha, a transparent edge would be black.
    const bool needs_alpha = job.options.background && scene.settings().edge == Edge::transparent;
    Backend backend(scene, job.options);
    ImageBuffer bent;
    write_frames(job, output, timeline, [&](double time) {
        Footage::Shot shot = input->at(time);
        if (needs_alpha) shot.picture = io::with_alpha(std::move(shot.picture));
        if (bent.size() != shot.picture.size() || bent.format() != shot.picture.format())
            bent = {shot.picture.size(), shot.picture.format()};
        backend.seek(shot.time);
        backend.bend(shot.picture.pixels, bent.view());
        return shot.picture.showing(bent.view());
    });
}

/// A mesh follows the rules of a still.
Output output_of(const RenderOptions& options) {
    const bool is_model = io::is_model(options.input);
    if (is_model && io::can_write_model(options.output)) return {};
    if (std::optional<Output> output = output_named(options)) return std::move(*output);
    throw UsageError(
        fmt::format("{}: the extension picks the format; expected {}{}, .mp4, .mov, .mkv, .webm or .y4m",
                    options.output, is_model ? ".glb, .obj, .stl, " : "", io::picture_extensions));
}

bool names_folder(const std::string& output) {
    std::error_code missing;
    // A folder that has a picture's name is more likely in the way than meant.
    return output.ends_with('/') || (std::filesystem::is_directory(output, missing) && !output_named(output));
}

}  // namespace

void check_job(const RenderOptions& options) {
    const Output output = output_of(options);
    if (!io::is_model(options.input) && (options.texture || options.map || options.size))
        throw UsageError(options.input + ": --texture, --map and --size are for models");
    check_output(options, output);
}

void run(const Job& job) {
    if (io::is_model(job.options.input)) return render_model(job);
    const Output output = output_of(job.options);
    if (output.container && io::is_clip(job.options.input)) return render_clip(job, *output.container);
    render_picture(job, output);
}

void render(RenderOptions options, const std::vector<std::string>& inputs) {
    if (inputs.size() > 1 || names_folder(options.output)) return render_batch(options, inputs);
    if (options.format)
        throw UsageError("--format is for an output folder; a file's extension picks its format");
    options.input = inputs.front();
    check_job(options);
    Sources sources;
    ProgressBar progress;
    std::optional<double> moment = options.time;
    run({options, LoadedScene(options.scene, sources), sources, moment,
         [&](double done) { progress.show(done); }});
}

}  // namespace flinch::cli
