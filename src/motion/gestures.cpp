#include <algorithm>
#include <cmath>

#include <flinch/gestures.hpp>

#include "base/checks.hpp"
#include "effects/effects.hpp"

namespace flinch {
namespace {

constexpr double tap_slop = 8;       // Pixels.
constexpr double longest_tap = 0.5;  // Seconds.
constexpr double band_limit = 2;     // Times the effect's pull.
constexpr double band_stiffness = 0.55;

// For a finger that crosses the frame's shorter side.
constexpr double degrees_a_side = 270;
constexpr double pulls_a_side = 14;

constexpr double nudge_spin = 240;  // Degrees a second.

/// The pull that shows as `shown`.
double pull_for(double shown) {
    const double size = std::min(std::abs(shown), 0.95 * band_limit);
    return std::copysign(size * band_limit / (band_stiffness * (band_limit - size)), shown);
}

/// An effect whose keys are being written.
template <class Driven>
struct Track {
    Driven effect;

    [[nodiscard]] SpringState state(double time) const { return hand_state(effect, time - effect.start); }

    /// What was to come after `time` is dropped, as when a replay is taken over.
    void add(double time, double value, std::optional<double> velocity = {}) {
        const double age = time - effect.start;
        Motion& keys = effect.motion;
        while (!keys.empty() && keys.back().time >= age) keys.pop_back();
        // A hand that has paused stayed where it was until just now.
        constexpr double longest_step = 0.05;
        if (!keys.empty() && !keys.back().velocity && age - keys.back().time > longest_step)
            keys.push_back({age - longest_step / 2, keys.back().value});
        keys.push_back({age, value, velocity});
    }

    void restart(double time, SpringState from, bool is_held, bool keeps_past) {
        if (!keeps_past) effect.motion.clear();
        add(time, from.position, is_held ? std::nullopt : std::optional(from.velocity));
    }
};

template <class Driven>
Driven find_or(const Scene& scene, EffectId id, const Driven& otherwise) {
    const Effect* const found = scene.find(id);
    return found != nullptr && std::holds_alternative<Driven>(*found) ? std::get<Driven>(*found) : otherwise;
}

Status store(Scene& scene, EffectId& id, Effect effect) {
    if (scene.find(id) != nullptr) return scene.replace(id, std::move(effect));
    auto added = scene.add(std::move(effect));
    if (!added) return added.error();
    id = *added;
    return {};
}

/// Picks the shape as it is at `time`, whenever the last frame was.
std::optional<Hit> pick_at(double time, Vec2 position, Scene& scene, Surface& surface, const Camera& camera) {
    const double now = scene.time();
    scene.seek(time);
    const auto hit = surface.pick(scene, camera.ray(position));
    scene.seek(now);
    return hit;
}

}  // namespace

double rubber_band(double pull, double limit, double stiffness) {
    return pull * limit * stiffness / (limit + stiffness * std::abs(pull));
}

/// Copies of the two driven effects, for one event to change.
class Gestures::Tracks {
public:
    Tracks(Gestures& owner, Scene& scene)
        : stretch{find_or(scene, owner.stretch_id_, at_rest(owner.options_.stretch))},
          turn{find_or(scene, owner.turn_id_, Turn{})},
          owner_(owner),
          scene_(scene) {
        Springy& springy = stretch.effect;
        if (springy.motion.empty())
            springy.motion = {{-springy.attack, 0}, {0, 1, 0}};  // Its own pull, as keys.
    }

    Status save() {
        if (auto status = store(scene_, owner_.stretch_id_, std::move(stretch.effect)); !status)
            return status;
        return store(scene_, owner_.turn_id_, std::move(turn.effect));
    }

    Track<Springy> stretch;
    Track<Turn> turn;

private:
    static Springy at_rest(Springy springy) {
        springy.motion = {{0, 0, 0}};
        return springy;
    }

    Gestures& owner_;
    Scene& scene_;
};

void Gestures::adopt(const Scene& scene) {
    stretch_id_ = turn_id_ = {};
    for (const auto& [id, effect] : scene.effects()) {
        const auto* const springy = std::get_if<Springy>(&effect);
        if (stretch_id_ == EffectId{} && springy != nullptr && springy->direction.kind == Direction::stretch)
            stretch_id_ = id;
        if (turn_id_ == EffectId{} && std::holds_alternative<Turn>(effect)) turn_id_ = id;
    }
}

Result<bool> Gestures::handle(const PointerEvent& event, Scene& scene, Surface& surface,
                              const Camera& camera) {
    const Status checked = check_numbers({{"event.time", event.time, ranges::time},
                                          {"event.position.x", event.position.x, ranges::amplitude},
                                          {"event.position.y", event.position.y, ranges::amplitude}});
    if (!checked) return checked.error();
    if (is_holding() ? event.pointer != press_.pointer : event.phase != PointerEvent::down) return false;

    PointerEvent timed = event;
    if (is_holding()) timed.time = std::max(event.time, last_.time);
    Tracks tracks(*this, scene);
    bool is_tap = false;
    if (event.phase == PointerEvent::down) {
        const std::optional<Hit> hit = pick_at(timed.time, event.position, scene, surface, camera);
        if (!hit) return false;
        phase_ = Phase::pressed;
        press_ = timed;
        pressed_point_ = hit->rest_position;
        frame_side_ = std::max(1, std::min(camera.frame.width, camera.frame.height));
        caught_angle_ = tracks.turn.state(timed.time).position;
        caught_stretch_ = tracks.stretch.state(timed.time).position;
        tracks.turn.restart(timed.time, {caught_angle_}, true, options_.records);
        tracks.stretch.restart(timed.time, {caught_stretch_}, true, options_.records);
        tracker_ = {};
        tracker_.add(timed.time, event.position);
    } else if (event.phase != PointerEvent::cancel && event.position != last_.position) {
        tracker_.add(timed.time, event.position);
        follow(timed, tracks);
    }
    if (event.phase == PointerEvent::up || event.phase == PointerEvent::cancel) {
        let_go(timed.time, event.phase == PointerEvent::up ? tracker_.velocity(timed.time) : Vec2{}, tracks);
        is_tap = event.phase == PointerEvent::up && phase_ == Phase::pressed &&
                 timed.time - press_.time <= longest_tap;
        phase_ = Phase::idle;
    }
    last_ = timed;

    if (auto status = tracks.save(); !status) return status.error();
    if (auto status = is_tap ? poke(pressed_point_, timed.time, scene) : Status{}; !status)
        return status.error();
    return true;
}

void Gestures::follow(const PointerEvent& event, Tracks& tracks) {
    const Vec2 before = last_.position - press_.position;
    const Vec2 moved = event.position - press_.position;
    // Thresholds are crossed between events. Finding when keeps the motion the same at any event rate.
    const auto time_at = [&](double from, double threshold, double to) {
        return std::lerp(last_.time, event.time,
                         to != from ? std::clamp((threshold - from) / (to - from), 0.0, 1.0) : 0);
    };

    if (phase_ == Phase::pressed) {
        const double distance = std::hypot(moved.x, moved.y);
        if (distance < tap_slop) return;
        const double decided = time_at(std::hypot(before.x, before.y), tap_slop, distance);
        phase_ = std::abs(moved.x) > std::abs(moved.y) ? Phase::turning : Phase::stretching;
        if (phase_ == Phase::turning) tracks.stretch.add(decided, caught_stretch_, 0);
        if (phase_ == Phase::stretching) tracks.turn.add(decided, caught_angle_, 0);
    }
    if (phase_ == Phase::turning)
        tracks.turn.add(event.time, caught_angle_ + moved.x / frame_side_ * degrees_a_side);
    if (phase_ != Phase::stretching) return;

    const double start = pull_for(caught_stretch_);
    const auto pull_at = [&](Vec2 travel) { return start - travel.y / frame_side_ * pulls_a_side; };
    const double pull = pull_at(moved);
    const auto shown = [&](double amount) {
        return caught_stretch_ + rubber_band(amount, band_limit, band_stiffness) -
               rubber_band(start, band_limit, band_stiffness);
    };
    const double most = options_.limit ? std::max(pull_for(*options_.limit), std::abs(start)) : INFINITY;
    if (std::abs(pull) <= most) return tracks.stretch.add(event.time, shown(pull));
    tracks.stretch.add(time_at(pull_at(before), std::copysign(most, pull), pull),
                       shown(std::copysign(most, pull)), 0);
    phase_ = Phase::slipped;
}

void Gestures::let_go(double time, Vec2 velocity, Tracks& tracks) const {
    const double fastest = 50 * frame_side_;
    const Vec2 sides_a_second =
        Vec2{std::clamp(velocity.x, -fastest, fastest), std::clamp(velocity.y, -fastest, fastest)} *
        (1 / frame_side_);
    if (phase_ == Phase::pressed || phase_ == Phase::turning) {
        tracks.turn.add(time, tracks.turn.state(time).position,
                        phase_ == Phase::turning ? sides_a_second.x * degrees_a_side : 0);
    }
    if (phase_ == Phase::pressed || phase_ == Phase::stretching) {
        const double shown = tracks.stretch.state(time).position;
        const double slack = std::max(1 - std::abs(shown) / band_limit, 0.0);
        const double slope = band_stiffness * slack * slack;  // The rubber band's, there.
        tracks.stretch.add(time, shown,
                           phase_ == Phase::stretching ? -sides_a_second.y * pulls_a_side * slope : 0);
    }
}

Status Gestures::nudge(Nudge nudge, double time, Scene& scene, Surface& surface, const Camera& camera) {
    if (auto status = check_numbers({{"time", time, ranges::time}}); !status || is_holding()) return status;
    if (nudge == Nudge::poke) {
        const std::optional<Hit> hit =
            pick_at(time, {camera.frame.width / 2.0, camera.frame.height / 2.0}, scene, surface, camera);
        return hit ? poke(hit->rest_position, time, scene) : Status{};
    }
    Tracks tracks(*this, scene);
    const double sign = nudge == Nudge::right || nudge == Nudge::up ? 1 : -1;
    if (nudge == Nudge::left || nudge == Nudge::right) {
        tracks.turn.restart(time, {tracks.turn.state(time).position, sign * nudge_spin}, false,
                            options_.records);
    } else {
        // The speed that would carry an undamped spring a little past its full pull.
        const double speed = 1.5 * std::sqrt(tracks.stretch.effect.spring.stiffness);
        tracks.stretch.restart(time, {tracks.stretch.state(time).position, sign * speed}, false,
                               options_.records);
    }
    return tracks.save();
}

Status Gestures::poke(Vec3 point, double time, Scene& scene) {
    std::erase_if(poke_ids_, [&](EffectId id) {
        const Effect* const old = scene.find(id);
        if (old == nullptr) return true;
        const Timing timing = timing_of(*old);
        return time >= timing.time_at(timing.life.ends) && scene.remove(id);
    });
    Springy dent = options_.poke;
    dent.center = point;
    dent.start = time + dent.attack;
    auto added = scene.add(std::move(dent));
    if (!added) return added.error();
    if (!options_.records) poke_ids_.push_back(*added);
    return {};
}

}  // namespace flinch
