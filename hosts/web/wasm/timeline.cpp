#include "hosts/web/wasm/timeline.hpp"

#include <algorithm>

#include "effects/lifetime.hpp"
#include "hosts/web/wasm/host.hpp"
#include "json/reader.hpp"

namespace flinch::wasm {
namespace {

Result<MapImage> held_image(const std::string& name) {
    if (const MapImage* const held = image_named(node_of(name))) return *held;
    return error(ErrorCode::bad_image, "{}: not loaded; await loadImage() first", {name});
}

}  // namespace

Status Timeline::play(json::Value scene) {
    auto read = json::read_scene(scene, held_image);
    if (!read) return read.error();
    played() = std::move(*read);
    return {};
}

Status Timeline::change_settings(json::Value changes) {
    Settings settings = played().settings();
    if (auto status = json::read_changes(settings, changes, held_image); !status) return status;
    return played().set_settings(settings);
}

Result<EffectId> Timeline::emit(json::Value effect, Vec2 extent) {
    auto read = json::read_loose_effect(effect, held_image);
    if (!read) return read.error();
    return scene_to_emit_in(extent).emit(std::move(*read));
}

Status Timeline::replace(EffectId id, json::Value effect) {
    auto read = json::read_loose_effect(effect, held_image);
    if (!read) return read.error();
    return store(id, std::move(*read), effect);
}

Status Timeline::update(EffectId id, json::Value changes) {
    const Scene* const scene = scene_with(id);
    if (scene == nullptr) return {};
    Effect effect = *scene->find(id);
    if (auto status = json::read_changes(effect, changes, held_image); !status) return status;
    return store(id, std::move(effect), changes);
}

void Timeline::remove(EffectId id) {
    if (Scene* const scene = scene_with(id)) scene->remove(id);
}

void Timeline::clear() {
    for (Scene& scene : scenes_) scene.clear();
}

Status Timeline::advance(double seconds) {
    // The played scene keeps what has finished, so it only seeks.
    if (clock_.time() != played().time()) clock_.seek(played().time());
    if (auto status = clock_.advance(seconds); !status) return status;
    played().seek(clock_.time());
    for (Scene& scene : std::span(scenes_).subspan(1)) scene.advance(seconds);
    scenes_.erase(std::remove_if(scenes_.begin() + 1, scenes_.end(),
                                 [](const Scene& scene) { return scene.effects().empty(); }),
                  scenes_.end());
    return {};
}

double Timeline::time_to_change(bool counts_played) const {
    double least = for_ever;
    for (const Scene& scene : std::span(scenes_).subspan(counts_played ? 0 : 1))
        least = std::min(least, scene.time_to_change());
    return scenes_[0].settings().intensity != 0 ? least : for_ever;
}

bool Timeline::is_idle() const {
    return scenes_[0].settings().intensity == 0 ||
           std::all_of(scenes_.begin(), scenes_.end(), [](const Scene& scene) { return scene.is_idle(); });
}

std::span<const Scene> Timeline::scenes_for(Vec2 extent) {
    for (Scene& scene : scenes_) fit(scene, extent);
    return scenes_;
}

Scene& Timeline::scene_to_emit_in(Vec2 extent) {
    if (scenes_.size() == 1 || scenes_.back().settings().size.value_or(extent) != extent)
        scenes_.emplace_back();
    fit(scenes_.back(), extent);
    return scenes_.back();
}

Scene* Timeline::scene_with(EffectId id) {
    const auto found = std::find_if(scenes_.begin(), scenes_.end(),
                                    [&](const Scene& scene) { return scene.find(id) != nullptr; });
    return found != scenes_.end() ? &*found : nullptr;
}

Status Timeline::store(EffectId id, Effect effect, json::Value given) {
    Scene* const scene = scene_with(id);
    if (scene == nullptr) return {};
    set_start(effect, given.find("start") ? start_of(effect) + scene->time() : start_of(*scene->find(id)));
    return scene->replace(id, std::move(effect));
}

void Timeline::fit(Scene& scene, Vec2 extent) {
    const double intensity = played().settings().intensity;
    if (scene.settings().size && scene.settings().intensity == intensity) return;
    Settings settings = scene.settings();
    settings.intensity = intensity;
    if (!settings.size && std::min(extent.x, extent.y) >= 1) settings.size = extent;
    scene.set_settings(settings);
}

gl::Renderer& renderer() {
    static gl::Renderer only({}, GlPath::fragment);
    return only;
}

}  // namespace flinch::wasm
