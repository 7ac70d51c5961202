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
    Timeline() : scenes_(1) {}
    virtual ~Timeline() = default;

    /// Each of these fails with `bad_image` if it names an image that JavaScript does not hold.
    Status play(json::Value scene);
    Status change_settings(json::Value changes);
    Result<EffectId> emit(json::Value effect, Vec2 extent);
    Status replace(EffectId id, json::Value effect);
    Status update(EffectId id, json::Value changes);  // Keys that it lacks, at any depth, keep their values.

    void remove(EffectId id);
    void clear();

    virtual Status advance(double seconds);
    [[nodiscard]] double time_to_change(bool counts_played) const;
    [[nodiscard]] bool is_idle() const;

    Scene& played() { return scenes_[0]; }

    /// Ready to be drawn over that extent.
    std::span<const Scene> scenes_for(Vec2 extent);

private:
    virtual Scene& scene_to_emit_in(Vec2 extent);

    /// Gives it the played scene's intensity, and this size if it has none yet.
    void fit(Scene& scene, Vec2 extent);

    /// Null once the effect has retired.
    Scene* scene_with(EffectId id);

    /// Puts `effect` in place of the one with that id, whose age it keeps unless `given` has a "start".
    Status store(EffectId id, Effect effect, json::Value given);

    std::vector<Scene> scenes_;
    Scene clock_;  // Empty. It checks and sums the played scene's steps.
};

/// A module is made anew for each context, so one renderer serves it.
gl::Renderer& renderer();

}  // namespace flinch::wasm
