#pragma once

#include <cstdint>
#include <optional>

#include <flinch/effect_list.hpp>
#include <flinch/effects.hpp>
#include <flinch/result.hpp>

namespace flinch {

/// What a read from outside the picture gives.
enum class Edge : std::uint8_t { clamp, mirror, wrap, transparent };

enum class Filter : std::uint8_t {
    bilinear,
    smooth,  // Sharp where the picture is stretched, and free of aliasing where it is squeezed.
};

/// Highlights and shade, as if the field were the surface of water or glass.
struct Light {
    double strength = 0;      // 0 is off, and 1 is strong.
    double direction = -120;  // Degrees clockwise from the right, towards where the light is.
};

struct Settings {
    /// The frame that the scene's pixels refer to. On a frame of another size, positions and maps
    /// scale along each axis, and other lengths by the smaller of the two scales.
    std::optional<Vec2> size{};
    Filter filter = Filter::bilinear;
    Edge edge = Edge::clamp;
    Light light{};
    double dispersion = 0;         // Red moves by this share less than green does, and blue by this more.
    double intensity = 1;          // Multiplies every effect, for players who need less motion.
    std::optional<double> loop{};  // Seconds after which the whole scene repeats, with no seam.
    std::optional<Mask> mask{};    // On all effects.
};

/// Effects on a timeline, and a clock. A frame depends on these alone, never on earlier frames.
///
/// A game calls `emit` and `advance`, and finished effects retire themselves. An editor calls `add`
/// and `seek`, which keep everything. Threads may share a scene while none of them changes it.
///
/// Adding, finding, replacing, removing or retiring one effect takes logarithmic time, amortised.
class Scene {
public:
    using Entry = EffectList::Entry;  // An `id` and its `effect`.

    /// Adds an effect whose `start` counts from now. If it is refused, the scene is unchanged.
    Result<EffectId> emit(Effect effect);

    /// Adds an effect whose `start` counts from time 0.
    Result<EffectId> add(Effect effect);

    Status replace(EffectId id, Effect effect);
    Status remove(EffectId id);
    void clear();

    /// Null once the effect has retired. The pointer lasts until the scene next changes.
    [[nodiscard]] const Effect* find(EffectId id) const;
    [[nodiscard]] EffectList effects() const { return EffectList(entries_); }

    /// Moves the clock on, and drops the effects that have finished. In a loop, none does. Rounding errors
    /// do not build up, however many steps it takes.
    Status advance(double seconds);

    /// Sets the clock to any time, earlier or later.
    Status seek(double time);
    [[nodiscard]] double time() const { return time_; }

    Status set_settings(const Settings& settings);
    [[nodiscard]] const Settings& settings() const { return settings_; }

    /// True while no effect is live. Rendering would only copy the picture, so a host can skip it.
    [[nodiscard]] bool is_idle() const;

    /// Seconds until frames next differ from this one: 0 while anything moves, and infinite if nothing will.
    /// A host that draws on demand can sleep for this long.
    [[nodiscard]] double time_to_change() const;

    /// Whether it does more than move pixels: by tint, glow, light or dispersion.
    [[nodiscard]] bool changes_color() const;

    /// When the last effect that ever comes to rest does so, or the loop ends. Empty if none does.
    [[nodiscard]] std::optional<double> end_time() const;

    /// The time after which frames no longer change. Infinite if they always will, and 0 with no effect.
    [[nodiscard]] double settle_time() const;

    /// A time at which the effects show well in a frame of this size, for stills and thumbnails.
    [[nodiscard]] double poster_time(Size frame) const;

private:
    void erase(const Entry& entry);

    detail::EffectStore entries_;
    Settings settings_;
    double time_ = 0;
    double time_error_ = 0;  // What `time_` lacks of the sum of the steps.
    double load_ = 0;        // The most effects, drops and laps that can be live at once.
};

}  // namespace flinch
