#include "apps/cli/arguments.hpp"
#include "apps/cli/backend.hpp"
#include "apps/cli/footage.hpp"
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
void render_clip(const RenderOptions& options, io::Container container) {
    if (options.fps) throw UsageError("--fps: a clip keeps its own timing, unless it becomes pictures");
    Scene scene = load_scene(options.scene);
    const std::unique_ptr<io::Clip> clip = open_clip(options, false);
    add_waves(scene, options.waves, clip->info().size);
    const io::TimeRange part = part_of(*clip, options);
    Backend backend(scene, options);
    write_clip(options, container, [&](const io::VideoOutput& output) { clip->save(output, part, backend); });
}

/// From any other input, or to any other output.
void render_picture(const RenderOptions& options, const Output& output) {
    Scene scene = load_scene(options.scene);
    const std::unique_ptr<Footage> input = open_footage(options, output, scene);
    const Size size = input->like().size();
    add_waves(scene, options.waves, size);

    const double moment = options.time ? *options.time : scene.poster_time(size);
    const Timeline timeline = plan_timeline(options, output, input.get(), scene, moment);
    if (timeline.frames() > 1 && !output.is_clip_or_sequence()) input->fit_to(output.format);
    Backend backend(scene, options);
    write_frames(options, output, input->like(), timeline, [&](double time, const ImageView& target) {
        const Footage::Shot shot = input->at(time);
        backend.seek(shot.time);
        backend.bend(shot.pixels, target);
    });
}

}  // namespace

void render(const RenderOptions& options) {
    if (io::is_model(options.input)) return render_model(options);
    const std::optional<Output> output = output_named(options.output);
    if (!output) {
        throw UsageError(options.output +
                         ": the extension picks the format; expected .png, .jpg, .webp, .tif, .gif, "
                         ".mp4, .mov, .mkv, .webm or .y4m");
    }
    if (options.texture || options.map || options.size)
        throw UsageError(options.input + ": --texture, --map and --size are for models");
    check_output(options, *output);
    if (output->container && io::is_clip(options.input)) return render_clip(options, *output->container);
    render_picture(options, *output);
}

}  // namespace flinch::cli
