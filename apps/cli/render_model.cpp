#include <fmt/core.h>

#include <flinch/parameters.hpp>

#include "apps/cli/arguments.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/timeline.hpp"
#include "demo/springy.hpp"
#include "headless/model_renderer.hpp"
#include "io/model.hpp"
#include "io/scene_file.hpp"

namespace flinch::cli {
namespace {

/// `--wave` speaks in the pixels of the picture that the model makes.
void add_waves_where_hit(Scene& scene, const std::vector<Shockwave>& waves, Surface& surface, Size size) {
    for (Shockwave wave : waves) {
        const auto pixels = [](Length length, int whole) {
            return length.value * (length.is_percent ? whole / 100.0 : 1);
        };
        const Vec2 point{pixels(wave.center.x, size.width), pixels(wave.center.y, size.height)};
        scene.seek(wave.start).value();
        const auto hit = surface.pick(scene, surface.camera(scene, size).ray(point));
        if (!hit)
            throw UsageError(fmt::format("--wave: {:g},{:g} misses the model in its {}x{} picture", point.x,
                                         point.y, size.width, size.height));
        wave.center = hit->rest_position;
        scene.add(wave).value();
    }
}

void warn_of_flat_effects(const Scene& scene, const std::string& file) {
    std::string types;
    for (const auto& [id, effect] : scene.effects()) {
        const std::string type(type_name(effect));
        if (!acts_on_meshes(effect) && types.find(type) == std::string::npos) types += ", " + type;
    }
    if (!types.empty())
        say(file + ": these effects bend only pictures, and do nothing to a model: " + types.substr(2));
}

void write_displaced(const std::string& path, Surface& surface, const Scene& scene) {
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
    io::write_model(path, meshes);
}

}  // namespace

void render_model(const RenderOptions& options) {
    const bool wants_mesh = io::can_write_model(options.output);
    const std::optional<Output> output = wants_mesh ? Output{} : output_named(options.output);
    if (!output)
        throw UsageError(
            options.output +
            ": the extension picks the format; expected .glb, .obj, .stl or that of a picture or a clip");
    check_output(options, *output);
    if (writes_over_input(options)) {
        throw io::FileError(
            options.output,
            "writing over the model would lose its nodes, animations and other maps; choose another name");
    }

    Scene scene = load_scene(options.scene);
    if (options.map) {
        for (const Springy& effect : demo::springy_effects(io::read_map(*options.map, {}), true))
            scene.add(effect).value();
    }
    io::Model model = io::read_model(options.input, options.texture);
    SurfaceOptions preparing = SurfaceOptions::suited_to(scene);
    if (!options.waves.empty()) {
        Scene with_wave = scene;
        with_wave.add(Shockwave{}).value();
        preparing = SurfaceOptions::suited_to(with_wave);
    }
    Surface surface = io::prepare_model(options.input, std::move(model.meshes), preparing);
    const Size size = options.size.value_or(Size{800, 800});
    add_waves_where_hit(scene, options.waves, surface, size);
    for (const std::string& warning : model.warnings) say(warning);
    warn_of_flat_effects(scene, options.scene.file.value_or(""));

    const double moment = options.time ? *options.time : surface.poster_time(scene);
    if (wants_mesh) {
        scene.seek(moment).value();
        return write_displaced(options.output, surface, scene);
    }

    const bool is_opaque =
        output->container || output->format == io::FileFormat::gif || output->format == io::FileFormat::jpeg;
    const ImageBuffer blank(size, {.alpha = is_opaque ? Alpha::premultiplied : Alpha::straight});
    io::Picture like;
    like.frames = {blank.view()};
    headless::ModelRenderer renderer;
    write_frames(options, *output, like, plan_timeline(options, *output, nullptr, scene, moment),
                 [&](double time, const ImageView& target) {
                     scene.seek(time).value();
                     renderer.render(scene, surface, target, is_opaque).value();
                 });
}

}  // namespace flinch::cli
