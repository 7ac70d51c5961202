// Springy shapes, and the built-in pictures. ../src/full.ts declares these for TypeScript.
#include <flinch/gestures.hpp>

#include "demo/builtin.hpp"
#include "demo/springy.hpp"
#include "field/map_source.hpp"
#include "hosts/web/wasm/host.hpp"
#include "hosts/web/wasm/timeline.hpp"

using namespace flinch;
using namespace flinch::wasm;
using json::Value;

/// JavaScript copies them at once.
extern "C" void receive_pixels(const void* pixels, int width, int height, int channels, int sample_bytes);

namespace {

/// A model is drawn from one scene, so effects are emitted into that and retire from it.
class ModelTimeline : public Timeline {
public:
    Status advance(double seconds) override { return played().advance(seconds); }

private:
    Scene& scene_to_emit_in(Vec2) override { return played(); }
};

/// Meshes are added, and then it is prepared.
struct Model {
    std::vector<Mesh> meshes;
    std::optional<Surface> surface;
    Gestures gestures;
};

/// From a typed array of the item's own numbers.
template <class Item>
bool copy_array(Node data, std::string_view name, std::vector<Item>& items) {
    const std::size_t bytes = node_bytes(data, nullptr);
    if (bytes % sizeof(Item) != 0) {
        return succeeds(Status{error(ErrorCode::bad_mesh, "{}: got {} numbers, expected {} for each vertex",
                                     {name, bytes / 4, sizeof(Item) / 4})});
    }
    items.resize(bytes / sizeof(Item));
    node_bytes(data, items.data());
    return true;
}

void set_texture(Mesh& mesh, const MapImage* image) {
    if (image != nullptr)
        mesh.material.texture = {std::make_shared<MapImage>(*image), &image->source()->pixels};
}

}  // namespace

FLINCH_EXPORT void draw_builtin(Node name) {
    const auto picture = demo::builtin_picture(Value(name).as_text());
    if (!picture) return;
    const auto [pixels, size, format, stride] = picture->view();
    receive_pixels(pixels, size.width, size.height, format.channel_count(), format.sample_bytes());
}

FLINCH_EXPORT Timeline* create_for_model() { return new ModelTimeline; }

FLINCH_EXPORT Model* create_model() { return new Model; }

FLINCH_EXPORT void destroy_model(Model* model) { delete model; }

/// False if there is none of that name.
FLINCH_EXPORT bool add_builtin(Model* model, Node name, const MapImage* texture) {
    auto mesh = demo::builtin_model(Value(name).as_text());
    if (mesh) set_texture(model->meshes.emplace_back(std::move(*mesh)), texture);
    return mesh.has_value();
}

FLINCH_EXPORT void add_mesh(Model* model, Node positions, Node normals, Node uvs, Node colors, Node alphas,
                            Node indices, const MapImage* texture, double red, double green, double blue,
                            Edge u_edge, Edge v_edge, AlphaMode alpha_mode, double alpha, double alpha_cutoff,
                            bool is_double_sided, bool is_unlit, bool is_pixelated) {
    Mesh mesh{.positions = {},
              .material = {.color = {red, green, blue},
                           .edges = {u_edge, v_edge},
                           .alpha_mode = alpha_mode,
                           .alpha = alpha,
                           .alpha_cutoff = alpha_cutoff,
                           .is_double_sided = is_double_sided,
                           .is_unlit = is_unlit,
                           .is_pixelated = is_pixelated}};
    set_texture(mesh, texture);
    if (copy_array(positions, "positions", mesh.positions) && copy_array(normals, "normals", mesh.normals) &&
        copy_array(uvs, "uvs", mesh.uvs) && copy_array(colors, "colors", mesh.colors) &&
        copy_array(alphas, "alphas", mesh.alphas) && copy_array(indices, "indices", mesh.indices))
        model->meshes.push_back(std::move(mesh));
}

/// Readies the model for a scene that has just been played. With `adds_springs`, that gains the stretch and
/// the relief of `map`, which may be null.
FLINCH_EXPORT void prepare(Model* model, Timeline* timeline, bool adds_springs, const MapImage* map) {
    Scene& scene = timeline->played();
    if (adds_springs) {
        for (const Springy& effect :
             demo::springy_effects(map != nullptr ? std::optional(*map) : std::nullopt, false))
            scene.add(effect);
    }
    model->gestures = Gestures();
    model->gestures.adopt(scene);
    if (model->surface) return;

    Scene touched = scene;  // Any gesture will bend the model, even if the scene does not yet.
    touched.add(Springy{});
    auto surface = Surface::prepare(std::move(model->meshes), SurfaceOptions::suited_to(touched));
    if (succeeds(surface)) model->surface = std::move(*surface);
}

// The rest are for a model that is prepared.
// NOLINTBEGIN(bugprone-unchecked-optional-access)

/// Over the viewport, which has this size.
FLINCH_EXPORT void draw_model(Model* model, Timeline* timeline, int width, int height) {
    const Scene& scene = timeline->played();
    Surface& surface = *model->surface;
    succeeds(renderer().render(scene, surface, surface.camera(scene, {width, height}), Layering::on_top));
}

/// The event happened `delay` seconds after the scene's time. Gives whether the shape took it.
FLINCH_EXPORT bool point(Model* model, Timeline* timeline, int width, int height, PointerEvent::Phase phase,
                         double delay, double x, double y, int pointer) {
    Scene& scene = timeline->played();
    Surface& surface = *model->surface;
    auto taken = model->gestures.handle({phase, scene.time() + delay, {x, y}, pointer}, scene, surface,
                                        surface.camera(scene, {width, height}));
    return succeeds(taken) && *taken;
}

FLINCH_EXPORT void nudge(Model* model, Timeline* timeline, int width, int height, Nudge nudge) {
    Scene& scene = timeline->played();
    Surface& surface = *model->surface;
    succeeds(
        model->gestures.nudge(nudge, scene.time(), scene, surface, surface.camera(scene, {width, height})));
}

// NOLINTEND(bugprone-unchecked-optional-access)

/// Moves the clock on to when all that will come to rest has.
FLINCH_EXPORT void skip_to_rest(Timeline* timeline) {
    const Scene& scene = timeline->played();
    succeeds(timeline->advance(std::max(scene.end_time().value_or(0) - scene.time(), 0.0)));
}
