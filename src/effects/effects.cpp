#include "effects/effects.hpp"

namespace flinch {
namespace {

void draw_moments(const Effect& effect, double time, const Settings& settings, const auto& stage,
                  auto& primitives) {
    for_each_moment(effect, time, settings, [&](Moment moment) {
        const auto draw_typed = [&](const auto& typed) {
            if constexpr (requires { draw(typed, moment, stage, primitives); })
                draw(typed, moment, stage, primitives);
        };
        if (moment.strength != 0) std::visit(draw_typed, effect);
    });
}

}  // namespace

void draw_at(const Effect& effect, double time, const Settings& settings, const Stage& stage, Field& field) {
    const std::size_t rings = field.rings.size();
    const std::size_t maps = field.maps.size();
    draw_moments(effect, time, settings, stage, field);
    const Mask* const mask = std::visit(
        [](const auto& typed) -> const Mask* {
            if constexpr (requires { typed.mask; }) return typed.mask ? &*typed.mask : nullptr;
            return nullptr;
        },
        effect);
    if (mask == nullptr || (field.rings.size() == rings && field.maps.size() == maps)) return;
    const Stencil stencil = stage.stencil(*mask);
    if (!field.shows(stencil.levels)) {  // Its weight is 0 all over the frame or, inverted, 1.
        if (!stencil.inverts) {
            field.rings.resize(rings);
            field.maps.resize(maps);
        }
        return;
    }
    const int index = field.add(stencil);
    for (Ring& ring : std::span(field.rings).subspan(rings)) ring.mask = index;
    for (MapLayer& map : std::span(field.maps).subspan(maps)) map.mask = index;
}

void draw_at(const Effect& effect, double time, const Settings& settings, const ModelStage& stage,
             Relief& relief) {
    draw_moments(effect, time, settings, stage, relief);
}

void evaluate(const Scene& scene, Size frame, const View& view, Field& field) {
    evaluate({&scene, 1}, frame, view, field);
    field.group_by_mask();
}

void evaluate(std::span<const Scene> scenes, Size frame, const View& view, Field& field) {
    const Settings& settings = scenes[0].settings();
    field.reset(frame, settings);
    for (const Scene& scene : scenes) {
        const Stage stage(scene.settings(), frame, view);
        for (const Scene::Entry& entry : scene.effects())
            draw_at(entry.effect, scene.time(), scene.settings(), stage, field);
    }
    field.make_decals();

    const Stage stage(settings, frame, view);
    if (settings.mask && !field.empty()) field.overall_mask = field.add(stage.stencil(*settings.mask));
    // Offsets point uphill, so the lit side is where they point away from the light.
    field.light = unit_vector(stage.angle(settings.light.direction)) * (-4 * settings.light.strength);
}

bool acts_on_meshes(const Effect& effect) {
    if (const auto* map = std::get_if<Map>(&effect)) return map->encoding == Encoding::height;
    return std::holds_alternative<Turn>(effect) ||
           std::visit(
               [](const auto& typed) {
                   return requires(const ModelStage& stage, Relief& relief) {
                       draw(typed, Moment{}, stage, relief);
                   };
               },
               effect);
}

const Point* center_of(const Effect& effect) {
    return std::visit(
        [](const auto& typed) -> const Point* {
            if constexpr (requires { typed.center; }) return &typed.center;
            return nullptr;
        },
        effect);
}

bool set_center(Effect& effect, const Point& center) {
    return std::visit(
        [&](auto& typed) {
            if constexpr (requires { typed.center; }) {
                typed.center = center;
                typed.path.clear();
                return true;
            } else {
                return false;
            }
        },
        effect);
}

}  // namespace flinch
