#include <algorithm>
#include <cstring>

#include "base/checks.hpp"
#include "capi/bridge.hpp"

using namespace flinch;
using namespace flinch::capi;

// NOLINTBEGIN(readability-identifier-naming): the C header names these.
struct flinch_surface {
    Surface surface;
};
struct flinch_gestures {
    Gestures gestures;
};
// NOLINTEND(readability-identifier-naming)

namespace {

Surface& surface_of(flinch_surface* surface) { return require(surface, "surface")->surface; }
Vec3 vector_of(const double* values, const char* name) {
    return {require(values, name)[0], values[1], values[2]};
}

void put(Vec3 vector, double* out) {
    out[0] = vector.x;
    out[1] = vector.y;
    out[2] = vector.z;
}

void put(const Bounds& bounds, flinch_bounds* out) {
    put(bounds.least, out->least);
    put(bounds.most, out->most);
}

template <class Item>
std::vector<Item> copy_of(const void* items, std::size_t count) {
    if (items == nullptr || count == 0) return {};
    std::vector<Item> copy(count);
    std::memcpy(copy.data(), items, count * sizeof(Item));
    return copy;
}

Material material_of(const flinch_material* given) {
    Material material;
    if (given == nullptr) return material;
    material.color = {given->color[0], given->color[1], given->color[2]};
    material.edges.fill(given->is_clamped != 0 ? Edge::clamp : Edge::wrap);
    if (given->texture == nullptr) return material;
    const ImageView pixels = image_of(given->texture, "texture");
    require(check_image(pixels));
    auto texture = std::make_shared<ImageBuffer>(pixels.size, pixels.format);
    for (int y = 0; y < pixels.size.height; ++y)
        std::memcpy(texture->view().at(0, y), pixels.at(0, y), static_cast<std::size_t>(pixels.row_bytes()));
    material.texture = std::move(texture);
    return material;
}

Mesh mesh_of(const flinch_mesh& mesh) {
    if (mesh.vertex_count > limits::vertices || mesh.index_count > 3 * limits::triangles)
        throw Refusal{{ErrorCode::over_limit, "a mesh is over the limit of vertices or triangles"}};
    return {copy_of<Float3>(require(mesh.positions, "positions"), mesh.vertex_count),
            copy_of<Float3>(mesh.normals, mesh.vertex_count),
            copy_of<Float2>(mesh.uvs, mesh.vertex_count),
            copy_of<Float3>(mesh.colors, mesh.vertex_count),
            copy_of<std::uint32_t>(mesh.indices, mesh.index_count),
            material_of(mesh.material)};
}

void set_appearance(Mesh& mesh, const flinch_appearance& given) {
    mesh.alphas = copy_of<float>(given.alphas, mesh.positions.size());
    mesh.material.alpha_mode = choice(given.alpha_mode, AlphaMode::blend, "alpha_mode");
    mesh.material.alpha = given.alpha;
    mesh.material.alpha_cutoff = given.alpha_cutoff;
    mesh.material.is_double_sided = given.is_double_sided != 0;
    mesh.material.is_unlit = given.is_unlit != 0;
    mesh.material.is_pixelated = given.is_pixelated != 0;
}

Camera camera_of(const flinch_camera* given) {
    Camera camera{.frame = {require(given, "camera")->width, given->height}};
    std::copy_n(given->view, camera.view.size(), camera.view.begin());
    std::copy_n(given->projection, camera.projection.size(), camera.projection.begin());
    return camera;
}

void take_springy(const flinch_effect* effect, Springy& springy) {
    if (effect == nullptr) return;
    if (!std::holds_alternative<Springy>(effect->effect))
        throw Refusal{{ErrorCode::bad_value,
                       "gestures take a springy, not a " + std::string(type_name(effect->effect))}};
    springy = std::get<Springy>(effect->effect);
}

}  // namespace

flinch_spring flinch_spring_timed(double duration, double bounce) {
    const Spring spring = Spring::timed(duration, bounce);
    return {spring.stiffness, spring.damping};
}

flinch_spring_state flinch_spring_step(flinch_spring spring, flinch_spring_state from, double target,
                                       double seconds) {
    const SpringState state =
        SpringMotion{{spring.stiffness, spring.damping}, target, 0, {from.position, from.velocity}}.at(
            seconds);
    return {state.position, state.velocity};
}

flinch_appearance flinch_appearance_defaults() {
    const Material material;
    return {.alpha_mode = static_cast<int>(material.alpha_mode),
            .alpha = material.alpha,
            .alpha_cutoff = material.alpha_cutoff,
            .alphas = nullptr,
            .is_double_sided = material.is_double_sided ? 1 : 0,
            .is_unlit = material.is_unlit ? 1 : 0,
            .is_pixelated = material.is_pixelated ? 1 : 0};
}

flinch_surface* flinch_surface_new(const flinch_mesh* meshes, size_t count, int subdivide) {
    return flinch_surface_new_with_appearances(meshes, nullptr, count, subdivide);
}

flinch_surface* flinch_surface_new_with_appearances(const flinch_mesh* meshes,
                                                    const flinch_appearance* appearances, size_t count,
                                                    int subdivide) {
    return guard_pointer([&] {
        std::vector<Mesh> copies;
        for (const flinch_mesh& mesh : std::span(require(meshes, "meshes"), count)) {
            copies.push_back(mesh_of(mesh));
            if (appearances != nullptr) set_appearance(copies.back(), appearances[copies.size() - 1]);
        }
        return new flinch_surface{require(Surface::prepare(std::move(copies), {subdivide != 0}))};
    });
}

flinch_surface* flinch_surface_new_shape(int shape, const flinch_material* material) {
    return guard_pointer([&] {
        Mesh mesh = make_mesh(choice(shape, Shape::cube, "shape"));
        mesh.material = material_of(material);
        return new flinch_surface{require(Surface::prepare({std::move(mesh)}))};
    });
}

void flinch_surface_free(flinch_surface* surface) { delete surface; }

size_t flinch_surface_vertex_count(const flinch_surface* surface) {
    return surface != nullptr ? surface->surface.vertex_count() : 0;
}

flinch_status flinch_surface_mesh(const flinch_surface* surface, size_t index, flinch_mesh* mesh) {
    return guard([&] {
        const auto meshes = require(surface, "surface")->surface.meshes();
        if (index >= meshes.size())
            throw Refusal{{ErrorCode::bad_value, "the surface has no mesh " + std::to_string(index)}};
        const Mesh& found = meshes[index];
        const auto floats = [](const auto& items) { return items.empty() ? nullptr : items[0].data(); };
        *require(mesh, "mesh") = {
            floats(found.positions), floats(found.normals), floats(found.uvs),    floats(found.colors),
            found.positions.size(),  found.indices.data(),  found.indices.size(), nullptr};
    });
}

flinch_status flinch_surface_deform(flinch_surface* surface, const flinch_scene* scene,
                                    const flinch_vertex_buffers* buffers, flinch_bounds* bounds) {
    return guard([&] {
        const auto stride = [](std::size_t given) { return given != 0 ? given : sizeof(Float3); };
        const VertexBuffers out{require(buffers, "buffers")->positions, buffers->normals, buffers->count,
                                stride(buffers->position_stride), stride(buffers->normal_stride)};
        const Bounds found = require(surface_of(surface).deform(scene_of(scene), out));
        if (bounds != nullptr) put(found, bounds);
    });
}

flinch_status flinch_surface_bounds(flinch_surface* surface, const flinch_scene* scene,
                                    flinch_bounds* bounds) {
    return guard([&] { put(surface_of(surface).bounds(scene_of(scene)), require(bounds, "bounds")); });
}

flinch_status flinch_surface_pick(flinch_surface* surface, const flinch_scene* scene, const double* origin,
                                  const double* direction, flinch_hit* hit) {
    return guard([&] {
        const auto found = surface_of(surface).pick(
            scene_of(scene), {vector_of(origin, "origin"), vector_of(direction, "direction")});
        *require(hit, "hit") = {};
        if (!found) return;
        hit->is_hit = 1;
        hit->distance = found->distance;
        hit->triangle = found->triangle;
        put(found->position, hit->position);
        put(found->normal, hit->normal);
        put(found->rest_position, hit->rest_position);
    });
}

flinch_status flinch_surface_camera(const flinch_surface* surface, const flinch_scene* scene, int width,
                                    int height, flinch_camera* camera) {
    return guard([&] {
        const Camera found = require(surface, "surface")->surface.camera(scene_of(scene), {width, height});
        require(camera, "camera")->width = width;
        camera->height = height;
        std::copy(found.view.begin(), found.view.end(), camera->view);
        std::copy(found.projection.begin(), found.projection.end(), camera->projection);
    });
}

flinch_status flinch_camera_ray(const flinch_camera* camera, double x, double y, double* origin,
                                double* direction) {
    return guard([&] {
        const Ray ray = camera_of(camera).ray({x, y});
        require(direction, "direction");
        put(ray.origin, require(origin, "origin"));
        put(ray.direction, direction);
    });
}

flinch_status flinch_gl_render_surface(flinch_gl* gl, const flinch_scene* scene, flinch_surface* surface,
                                       const flinch_camera* camera, int layering) {
    return guard([&] {
        return require(gl, "gl")->renderer.render_surface(
            scene_of(scene), surface_of(surface), camera_of(camera),
            choice(layering, Layering::in_the_scene, "layering"));
    });
}

flinch_gestures* flinch_gestures_new(const flinch_effect* stretch, const flinch_effect* poke, double limit,
                                     int records) {
    return guard_pointer([&] {
        GestureOptions options{.limit = limit > 0 ? std::optional(limit) : std::nullopt,
                               .records = records != 0};
        take_springy(stretch, options.stretch);
        take_springy(poke, options.poke);
        return new flinch_gestures{Gestures(std::move(options))};
    });
}

void flinch_gestures_free(flinch_gestures* gestures) { delete gestures; }

flinch_status flinch_gestures_adopt(flinch_gestures* gestures, const flinch_scene* scene) {
    return guard([&] { require(gestures, "gestures")->gestures.adopt(scene_of(scene)); });
}

flinch_status flinch_gestures_pointer(flinch_gestures* gestures, const flinch_pointer_event* event,
                                      flinch_scene* scene, flinch_surface* surface,
                                      const flinch_camera* camera, int* is_taken) {
    return guard([&] {
        const PointerEvent given{choice(require(event, "event")->phase, PointerEvent::cancel, "phase"),
                                 event->time,
                                 {event->x, event->y},
                                 event->pointer};
        const bool taken =
            require(require(gestures, "gestures")
                        ->gestures.handle(given, scene_of(scene), surface_of(surface), camera_of(camera)));
        if (is_taken != nullptr) *is_taken = taken ? 1 : 0;
    });
}

flinch_status flinch_gestures_nudge(flinch_gestures* gestures, int nudge, double time, flinch_scene* scene,
                                    flinch_surface* surface, const flinch_camera* camera) {
    return guard([&] {
        return require(gestures, "gestures")
            ->gestures.nudge(choice(nudge, Nudge::poke, "nudge"), time, scene_of(scene), surface_of(surface),
                             camera_of(camera));
    });
}
