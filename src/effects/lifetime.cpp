#include "effects/lifetime.hpp"

#include <flinch/limits.hpp>

namespace flinch {
namespace {

/// Of an effect that has a duration, or may have. Those that only sit there rest at once.
Lifetime lasting(std::optional<double> duration, Fade fade, bool moves) {
    const double ends = duration.value_or(for_ever);
    return {0, ends, moves || (fade != Fade::none && ends < for_ever) ? ends : 0, fade};
}

Lifetime own_lifetime(const auto& effect) { return lasting(effect.duration, effect.fade, true); }
Lifetime own_lifetime(const Bulge& bulge) { return lasting(bulge.duration, bulge.fade, false); }
Lifetime own_lifetime(const Twist& twist) { return lasting(twist.duration, twist.fade, false); }
Lifetime own_lifetime(const Map& map) { return lasting(map.duration, map.fade, map.scroll != Vec2{}); }

}  // namespace

Timing timing_of(const Effect& effect) {
    const Route* path = nullptr;
    Timing timing = std::visit(
        [&](const auto& typed) {
            const Strength* strength = nullptr;
            if constexpr (requires { typed.strength; }) strength = &typed.strength;
            if constexpr (requires { typed.path; }) path = &typed.path;
            return Timing{typed.start, own_lifetime(typed), strength};
        },
        effect);
    Lifetime& life = timing.life;
    if (path != nullptr && !path->empty())
        life.settles = std::max(life.settles, std::min(path->back().time, life.ends));
    const Strength* const strength = timing.strength;
    const bool springs = strength != nullptr && strength->from;
    if (springs) {
        const double still = std::min(settling_time(*strength), life.ends);
        life.settles = strength->value == 0 ? still : std::max(life.settles, still);
        if (strength->value == 0 && life.fade == Fade::none) life.ends = still;
    }
    timing.rests = life.settles;
    // To vanish is a last change, unless it has sprung to nothing by then.
    if (life.ends < for_ever && !(springs && strength->value == 0)) life.settles = life.ends;
    return timing;
}

double settling_time(const Strength& strength) {
    if (!strength.from) return 0;
    return strength.spring.settling_time({*strength.from - strength.value, strength.velocity}, unseen_share);
}

double value_at(const Strength& strength, double age) {
    if (age >= settling_time(strength)) return strength.value;
    const SpringState from{strength.from.value_or(strength.value) - strength.value, strength.velocity};
    // A weak spring lets a fast start run a long way, and back ends count on a bound.
    return std::clamp(strength.value + strength.spring.after(from, std::max(age, 0.0)).position, -1e3, 1e3);
}

double faded(Fade fade, double progress) {
    switch (fade) {
        case Fade::none: break;
        case Fade::linear: return 1 - progress;
        case Fade::smooth: return 1 - progress * progress * (3 - 2 * progress);
        case Fade::quadratic: return 1 - progress * progress;
    }
    return 1;
}

Leg leg_of(const Route& path, const Point& center, Moment moment) {
    if (path.empty()) return {center, center, 0};
    const Waypoint& first = path[0];
    const double age =
        moment.loop > 0 ? wrapped(moment.age, first.time, moment.loop, time_tolerance) : moment.age;
    const auto next = next_key(path, age);
    if (next == path.begin()) return {first.point, first.point, 0};
    const Waypoint& from = next[-1];
    const double arrival = next != path.end() ? next->time : first.time + moment.loop;
    return {from.point, next != path.end() ? next->point : first.point,
            from.time < age && age < arrival ? (age - from.time) / (arrival - from.time) : 0};
}

double load_of(const Effect& effect, const Settings& settings) {
    const Rain* const rain = std::get_if<Rain>(&effect);
    if (!settings.loop && rain == nullptr) return 1;
    const Lifetime life = lifetime_of(effect);
    const bool is_endless = life.ends == for_ever;
    const double laps =
        settings.loop && !is_endless ? std::ceil((life.ends - life.begins) / *settings.loop) : 1;
    if (laps > limits::laps) return for_ever;
    const double drops =
        rain != nullptr
            ? std::ceil(rain->life * rate_in_loop(rain->rate, is_endless ? settings.loop.value_or(0) : 0))
            : 1;
    return std::max(laps, 1.0) * std::max(drops, 1.0);
}

}  // namespace flinch
