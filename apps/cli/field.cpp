#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <flinch/distortion.hpp>
#include <flinch/limits.hpp>

#include "apps/cli/stills.hpp"
#include "io/exr.hpp"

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
    const bool is_exr = io::extension_of(render.output) == ".exr";
    // EXR follows the rules of the other format that holds floats.
    const Output output{
        {}, io::Sequence::named(render.output), io::format_of(render.output).value_or(io::FileFormat::tiff)};
    const bool is_png = output.format == io::FileFormat::png;
    if (!is_exr && !is_png && io::format_of(render.output) != io::FileFormat::tiff)
        throw UsageError(render.output + ": the extension picks the format; expected .exr, .tif or .png");
    const Encoding encoding = options.is_offset.value_or(is_png) ? Encoding::offset : Encoding::stmap;
    if (encoding == Encoding::stmap && is_png)
        throw UsageError(render.output + ": an ST map needs floats; use .exr or .tif");
    if (encoding == Encoding::stmap && options.amplitude)
        throw UsageError("--amplitude is for --encoding offset");
    if ((render.duration || render.fps) && !output.sequence)
        throw UsageError(render.output +
                         ": --duration and --fps make a sequence, which needs a name such as map%04d.exr");
    check_output(render, output);

    Scene scene = load_scene(render.scene);
    const Size size = size_for(render, scene);
    add_waves(scene, render.waves, size);
    const double moment = render.time ? *render.time : scene.poster_time(size);
    const Timeline timeline = plan_timeline(render, output, nullptr, scene, moment);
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

    const PixelFormat format{Channels::rgb, is_png ? Sample::u16 : Sample::f32};
    const io::Picture like = is_exr ? io::Picture() : io::blank_picture(size, format, {});
    ImageBuffer floats = is_exr ? ImageBuffer(size, format) : ImageBuffer();
    const auto paint = [&](int, const ImageView& target) {
        distortion.write_map(target, encoding, amplitude).value();
    };
    write_stills(render, output, timeline, [&](const io::Path& file, std::size_t frame) {
        seek(frame);
        if (!is_exr) return io::encode_picture(file, like, {output.format}, paint);
        paint(0, floats.view());
        return io::encode_exr(floats.view());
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
