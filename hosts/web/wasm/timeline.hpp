#pragma once

#include <vector>

#include <flinch/json.hpp>

#include "gl/renderer.hpp"
#include "json/value.hpp"

namespace flinch::wasm {

/// What one element shows: a scene that is played, and the effects that were emitted over it.
///
/// Those are kept in scenes of their own, so that they do not loop with it. Each has the size that the
/// element had then, so they stay on their part of the picture when that is resized.
class Timeline {
public:
    /// On a model all effects share one scene, and retire from it.
    explicit Timeline(bool is_for_model) : is_for_model_(is_for_model), scenes_(1) {}

    /// Each of these does nothing if it names images that JavaScript has yet to load.
    Status play(json::Value scene);
    Status change_settings(json::Value changes);
    Result<EffectId> emit(json::Value effect, Vec2 extent);
    Status replace(EffectId id, json::Value effect);  // With no "start", it keeps its age.

    void clear();

    Status advance(double seconds);
    [[nodiscard]] double time_to_change(bool counts_played) const;
    [[nodiscard]] bool is_idle() const;

    Scene& played() { return scenes_[0]; }

    /// Gives this size to those that have none yet.
    std::span<const Scene> scenes_for(Vec2 extent);

private:
    ImageLoader loader();

    bool is_for_model_;
    std::vector<Scene> scenes_;
    bool wants_images_ = false;
};

/// A module is made anew for each context, so one renderer serves it.
gl::Renderer& renderer();

}  // namespace flinch::wasm
