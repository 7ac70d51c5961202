#include <fmt/core.h>

#include <flinch/parameters.hpp>

#include "apps/cli/timeline.hpp"
#include "demo/springy.hpp"
#include "headless/model_renderer.hpp"
#include "io/model.hpp"
#include "io/scene_file.hpp"

namespace flinch::cli {
namespace {

/// The command line speaks in the pixels of the picture that the model makes.
Scene placed_where_hit(const LoadedScene& loaded, Surface& surface, Size size) {
    return loaded.placed([&](const EffectArgument& argument, Scene& scene, double start) -> Point {
        const auto pixels = [](Length length, int whole) {
            return length.value * (length.is_percent ? whole / 100.0 : 1);
        };
        const Point place = argument.place.value();
        const Vec2 point{pixels(place.x, size.width), pixels(place.y, size.height)};
        scene.seek(start).value();
        const auto hit = surface.pick(scene, surface.camera(scene, size).ray(point));
        if (!hit)
            throw UsageError(fmt::format("{}: {:g},{:g} misses the model in its {}x{} picture",
                                         argument.option, point.x, point.y, size.width, size.height));
        return hit->rest_position;
    });
}

void warn_of_flat_effects(const Scene& scene, const std::string& file) {
    std::string types;
    for (const auto& [id, effect] : scene.effects()) {
        const std::string type(type_name(effect));
        if (!acts_on_meshes(effect) && !types.contains(type)) types += ", " + type;
    }
    if (!types.empty())
        say(file + ": these effects bend only pictures, and do nothing to a model: " + types.substr(2));
}

std::vector<Mesh> displaced(Surface& surface, const Scene& scene) {
    std::vector<Float3> positions(surface.vertex_count());
    std::vector<Float3> normals(surface.vertex_count());
    surface.deform(scene, {positions.data(), normals.data(), positions.size()}).value();
    std::vector<Mesh> meshes(surface.meshes().begin(), surface.meshes().end());
    std::size_t first = 0;
    for (Mesh& mesh : meshes) {
        std::copy_n(&positions[first], mesh.positions.size(), mesh.positions.begin());
        std::copy_n(&normals[first], mesh.normals.size(), mesh.normals.begin());
        first += mesh.positions.size();
    }
    return meshes;
}

}  // namespace

void render_model(const Job& job) {
    const RenderOptions& options = job.options;
    job.sources.add(options.input, "the model's nodes, animations and other maps");
    LoadedScene loaded = job.scene;
    if (options.map) {
        for (const Springy& effect : demo::springy_effects(io::read_map(*options.map, {}), true))
            loaded.add(effect);
        job.sources.add(*options.map, "the model's map");
    }
    io::Model model = io::read_model(options.input, options.texture);
    for (const io::Path& file : model.files) job.sources.add(file, "a file of the model");
    Surface surface = io::prepare_model(options.input, std::move(model.meshes),
                                        SurfaceOptions::suited_to(loaded.unplaced()));
    const Size size = options.size.value_or(Size{800, 800});
    Scene scene = placed_where_hit(loaded, surface, size);
    for (const std::string& warning : model.warnings) say(warning);
    warn_of_flat_effects(scene, options.scene.file.value_or("--effect"));

    if (!job.moment) job.moment = surface.poster_time(scene);
    const std::optional<Output> output = output_named(options);
    if (!output) {
        job.sources.protect_from(options.output);
        scene.seek(*job.moment).value();
        model.meshes = displaced(surface, scene);
        return io::write_model(options.output, model);
    }

    const bool has_backdrop =
        !options.background && (output->container || output->format == io::FileFormat::gif ||
                                output->format == io::FileFormat::jpeg);
    ImageBuffer canvas(size, {.alpha = has_backdrop ? Alpha::premultiplied : Alpha::straight});
    io::Picture picture{canvas.view()};
    picture.tags.complete({.copyright = model.copyright});
    headless::ModelRenderer renderer;
    write_frames(job, *output, plan_timeline(options, *output, nullptr, scene, *job.moment),
                 [&](double time) {
                     scene.seek(time).value();
                     renderer.render(scene, surface, canvas.view(), has_backdrop).value();
                     return picture;
                 });
}

}  // namespace flinch::cli
