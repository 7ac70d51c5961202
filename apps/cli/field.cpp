#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <flinch/distortion.hpp>
#include <flinch/limits.hpp>

#include "apps/cli/progress_bar.hpp"
#include "apps/cli/stills.hpp"

namespace flinch::cli {
namespace {

Size size_for(const RenderOptions& options, const Scene& scene) {
    const std::optional<Vec2> wanted =
        options.size ? Vec2{1.0 * options.size->width, 1.0 * options.size->height} : scene.settings().size;
    if (!wanted) throw UsageError("--size is required, since the scene has no size of its own");
    const Vec2 size = *wanted;
    if (std::max(size.x, size.y) > limits::map_side)
        throw UsageError(fmt::format("--size: {:g}x{:g} is over a map's limit of {} pixels a side", size.x,
                                     size.y, limits::map_side));
    return {static_cast<int>(std::lround(size.x)), static_cast<int>(std::lround(size.y))};
}

/// The one that was asked for, or else the least whole number that holds `longest`.
double amplitude_for(const FieldOptions& options, double longest) {
    const double needed = std::max(std::ceil(longest), 1.0);
    if (options.amplitude && *options.amplitude < longest)
        throw UsageError(fmt::format("--amplitude: got {:g}, but the longest offset needs {:g}",
                                     *options.amplitude, needed));
    return options.amplitude.value_or(needed);
}

}  // namespace

void export_field(const FieldOptions& options) {
    const RenderOptions& render = options.render;
    const std::optional<io::FileFormat> format = io::format_of(render.output);
    const bool is_png = format == io::FileFormat::png;
    if (!is_png && format != io::FileFormat::exr && format != io::FileFormat::tiff)
        throw UsageError(render.output + ": the extension picks the format; expected .exr, .tif or .png");
    const Output output{{}, io::Sequence::named(render.output), format.value()};
    const Encoding encoding = options.is_offset.value_or(is_png) ? Encoding::offset : Encoding::stmap;
    if (encoding == Encoding::stmap && is_png)
        throw UsageError(render.output + ": an ST map needs floats; use .exr or .tif");
    if (encoding == Encoding::stmap && options.amplitude)
        throw UsageError("--amplitude is for --encoding offset");
    if ((render.duration || render.fps) && !output.sequence)
        throw UsageError(render.output +
                         ": --duration and --fps make a sequence, which needs a name such as map%04d.exr");
    check_output(render, output);

    Sources sources;
    const LoadedScene loaded(render.scene, sources);
    const Size size = size_for(render, loaded.unplaced());
    Scene scene = loaded.placed_on(size);
    std::optional<double> moment = render.time ? *render.time : scene.poster_time(size);
    const Timeline timeline = plan_timeline(render, output, nullptr, scene, *moment);
    Distortion distortion;
    const auto seek = [&](std::size_t frame) {
        scene.seek(timeline.times[frame]).value();
        distortion.update(scene, size).value();
    };

    double longest = 0;
    for (std::size_t frame = 0; encoding == Encoding::offset && frame < timeline.frames(); ++frame) {
        seek(frame);
        longest = std::max(longest, distortion.largest_offset());
    }
    const double amplitude = amplitude_for(options, longest);

    ImageBuffer map(size, {Channels::rgb, is_png ? Sample::u16 : Sample::f32});
    ProgressBar progress;
    const Job job{render, loaded, sources, moment, [&](double done) { progress.show(done); }};
    write_stills(job, output, timeline, [&](std::size_t frame) {
        seek(frame);
        distortion.write_map(map.view(), encoding, amplitude).value();
        return io::Picture{map.view()};
    });

    if (scene.changes_color())
        say("a map holds offsets alone, so tint, glow, light and dispersion are left out");
    const std::string image = nlohmann::json(file_for(render, output, timeline, 0).string())
                                  .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    fmt::print(
        R"({{"type": "map", "image": {}, "encoding": {}}})"
        "\n",
        image,
        encoding == Encoding::stmap ? R"("stmap")" : fmt::format(R"("offset", "amplitude": {})", amplitude));
}

}  // namespace flinch::cli
