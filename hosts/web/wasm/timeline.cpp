#include "hosts/web/wasm/timeline.hpp"

#include <algorithm>

#include "effects/lifetime.hpp"
#include "hosts/web/wasm/host.hpp"
#include "json/reader.hpp"

namespace flinch::wasm {

/// A stand-in lets reading go on, so that all the missing images are found at once.
ImageLoader Timeline::loader() {
    wants_images_ = false;
    return [this](const std::string& name) -> Result<MapImage> {
        if (const MapImage* const held = image_named(node_of(name))) return *held;
        wants_images_ = true;
        const std::uint8_t pixel = 0;
        return MapImage::from({&pixel, {1, 1}, gray8});
    };
}

Status Timeline::play(json::Value scene) {
    auto read = json::read_scene(scene, loader());
    if (!read) return read.error();
    if (wants_images_) return {};
    played() = std::move(*read);
    return {};
}

Status Timeline::change_settings(json::Value changes) {
    Settings settings = played().settings();
    if (auto status = json::read_changes(settings, changes, loader()); !status || wants_images_)
        return status;
    return played().set_settings(settings);
}

Result<EffectId> Timeline::emit(json::Value effect, Vec2 extent) {
    auto read = json::read_loose_effect(effect, loader());
    if (!read) return read.error();
    if (wants_images_) return EffectId{};
    if (!is_for_model_ && (scenes_.size() == 1 || scenes_.back().settings().size.value_or(extent) != extent))
        scenes_.emplace_back();
    if (!is_for_model_) scenes_for(extent);
    return scenes_.back().emit(std::move(*read));
}

Status Timeline::replace(EffectId id, json::Value effect) {
    auto read = json::read_loose_effect(effect, loader());
    if (!read) return read.error();
    for (Scene& scene : scenes_) {
        const Effect* const old = scene.find(id);
        if (old == nullptr || wants_images_) continue;
        set_start(*read, effect.find("start") ? start_of(*read) + scene.time() : start_of(*old));
        return scene.replace(id, std::move(*read));
    }
    return {};
}

void Timeline::clear() {
    for (Scene& scene : scenes_) scene.clear();
}

Status Timeline::advance(double seconds) {
    if (auto status = check_numbers({{"seconds", seconds, {0, ranges::time.max}}}); !status) return status;
    for (Scene& scene : std::span(scenes_).subspan(1)) scene.advance(seconds);
    scenes_.erase(std::remove_if(scenes_.begin() + 1, scenes_.end(),
                                 [](const Scene& scene) { return scene.effects().empty(); }),
                  scenes_.end());
    return is_for_model_ ? played().advance(seconds) : played().seek(played().time() + seconds);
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
    const double intensity = played().settings().intensity;
    for (Scene& scene : scenes_) {
        if (scene.settings().size && scene.settings().intensity == intensity) continue;
        Settings settings = scene.settings();
        settings.intensity = intensity;
        if (!settings.size && std::min(extent.x, extent.y) >= 1) settings.size = extent;
        scene.set_settings(settings);
    }
    return scenes_;
}

gl::Renderer& renderer() {
    static gl::Renderer only({}, GlPath::fragment);
    return only;
}

}  // namespace flinch::wasm
