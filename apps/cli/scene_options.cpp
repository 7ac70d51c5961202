#include "apps/cli/scene_options.hpp"

#include <fmt/core.h>

#include "io/scene_file.hpp"

namespace flinch::cli {
namespace {

double& start_of(Effect& effect) {
    return std::visit([](auto& typed) -> double& { return typed.start; }, effect);
}

/// The point that places an effect: its own centre, or else its area's. Null if it has neither, or follows a path.
Point* center_of(Effect& effect) {
    return std::visit(
        [](auto& typed) -> Point* {
            if constexpr (requires { typed.center; }) {
                return typed.path.empty() ? &typed.center : nullptr;
            } else if constexpr (requires { typed.area.center; }) {
                return &typed.area.center;
            } else if constexpr (requires { typed.area->center; }) {
                return &(typed.area ? *typed.area : typed.area.emplace()).center;
            } else {
                return nullptr;
            }
        },
        effect);
}

Effect read_effect(const EffectArgument& argument, std::vector<io::Path>& maps) {
    Result<Effect> effect = effect_from_json(argument.json, io::map_loader({}, &maps));
    if (!effect) {
        const std::string message = argument.option + ": " + effect.error().message;
        if (effect.error().code == ErrorCode::bad_image) throw std::runtime_error(message);
        throw UsageError(message);
    }
    if (argument.place && center_of(*effect) == nullptr) {
        throw UsageError(fmt::format("{}: this {} has no center to place; leave out X,Y", argument.option,
                                     type_name(*effect)));
    }
    if (argument.start) start_of(*effect) = *argument.start;
    return std::move(*effect);
}

}  // namespace

LoadedScene::LoadedScene(const SceneOptions& options, Sources& sources) {
    std::vector<io::Path> maps;
    if (options.file) {
        from_file_ = io::read_scene(*options.file, &maps);
        sources.add(*options.file, "the scene");
    }
    for (const EffectArgument& argument : options.effects)
        from_arguments_.emplace_back(argument, read_effect(argument, maps));
    for (const io::Path& map : maps) sources.add(map, "a map that the scene reads");

    Settings settings = from_file_.settings();
    settings.filter = options.filter.value_or(settings.filter);
    settings.edge = options.edge.value_or(settings.edge);
    from_file_.set_settings(settings).value();
}

Scene LoadedScene::placed(const Placer& place) const {
    Scene scene = from_file_;
    for (auto [argument, effect] : from_arguments_) {
        if (argument.place) *center_of(effect) = place(argument, scene, start_of(effect));
        if (const auto added = scene.add(std::move(effect)); !added)
            throw UsageError(argument.option + ": " + added.error().message);
    }
    return scene;
}

Scene LoadedScene::placed_on(Size input) const {
    const Vec2 frame{static_cast<double>(input.width), static_cast<double>(input.height)};
    const Vec2 scale = from_file_.settings().size.value_or(frame) / frame;
    return placed([&](const EffectArgument& argument, Scene&, double) {
        Point point = argument.place.value();
        if (!point.x.is_percent) point.x.value *= scale.x;
        if (!point.y.is_percent) point.y.value *= scale.y;
        return point;
    });
}

Scene LoadedScene::unplaced() const {
    return placed([](const EffectArgument& argument, Scene&, double) { return argument.place.value(); });
}

}  // namespace flinch::cli
