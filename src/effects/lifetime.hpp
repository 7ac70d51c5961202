#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <flinch/scene.hpp>

// When an effect is live, and how strong it is then.
namespace flinch {

inline constexpr double for_ever = std::numeric_limits<double>::infinity();

/// A moment counts as reached this many seconds early: 60 nanoseconds. Times that should be equal, such as a
/// frame's and the end of an effect that lasts whole frames, then compare as equal however they were rounded,
/// for the clock's first year. A power of two is on no usual rate's grid, and adds to most times exactly.
inline constexpr double time_tolerance = 0x1p-24;

/// In ages, which count from the effect's `start`.
struct Lifetime {
    double begins = 0;
    double ends = for_ever;
    double settles = ends;  // From here on its primitives do not change.
    Fade fade = Fade::none;
    double stirs = begins;  // Before this they do not either.
};

Lifetime own_lifetime(const Springy& springy);
Lifetime own_lifetime(const Turn& turn);

/// A spring is still once it stays this near its target.
inline constexpr double unseen_share = 1e-4;

/// 0 if it has no spring.
double settling_time(const Strength& strength);
double value_at(const Strength& strength, double age);

/// When an effect of any type is live, and how strong it is.
struct Timing {
    double start;
    Lifetime life;
    const Strength* strength;  // Null if it has none.
    double rests = 0;          // The age from which it holds still, but for vanishing at its end.

    /// The tolerance, cut so that even the briefest effect is live for nearly all of its life.
    [[nodiscard]] double tolerance() const {
        return std::clamp((life.ends - life.begins) / 64, 0.0, time_tolerance);
    }

    /// The time from which an age counts as reached.
    [[nodiscard]] double time_at(double age) const { return start + age - tolerance(); }
};

/// Its lifetime takes in its path and its strength's spring. An effect that springs to nothing ends there.
Timing timing_of(const Effect& effect);

inline Lifetime lifetime_of(const Effect& effect) { return timing_of(effect).life; }

/// What is left of 1 at `progress` from 0 to 1.
double faded(Fade fade, double progress);

/// The age that is a whole number of laps from `age`, and has reached `first` but not `first + loop`.
inline double wrapped(double age, double first, double loop, double tolerance) {
    double rest = std::fmod(age - first, loop);
    if (rest < -tolerance) rest += loop;
    if (rest >= loop - tolerance) rest -= loop;
    return first + rest;
}

/// The first of the keys, which are in order of time, that `age` has not reached.
auto next_key(const auto& keys, double age) {
    return std::partition_point(keys.begin(), keys.end(),
                                [&](const auto& key) { return key.time <= age + time_tolerance; });
}

/// A live effect at one time.
struct Moment {
    double age;
    double strength;  // What its fade, its strength and the scene's intensity leave of 1.
    double loop = 0;  // For an endless effect in a loop, the period at which it must meet itself.
};

/// Calls `visit(moment)` if the effect is live. In a loop, one that ends is played again on each lap,
/// so it may be live at several ages.
void for_each_moment(const Effect& effect, double time, const Settings& settings, auto visit) {
    const Timing timing = timing_of(effect);
    const Lifetime& life = timing.life;
    const auto at = [&](double age, double loop) {
        double strength = settings.intensity * faded(life.fade, age / life.ends);
        if (timing.strength != nullptr) strength *= value_at(*timing.strength, age);
        visit(Moment{age, strength, loop});
    };
    if (!settings.loop) {
        if (time >= timing.time_at(life.begins) && time < timing.time_at(life.ends))
            at(std::max(time - timing.start, life.begins), 0);
        return;
    }
    const double loop = *settings.loop;
    const double age = wrapped(time - timing.start, life.stirs, loop, timing.tolerance());
    if (life.ends == for_ever) return at(std::max(age, life.stirs), loop);
    const auto laps = static_cast<int>(std::ceil((life.ends - timing.tolerance() - age) / loop));
    for (int lap = 0; lap < laps; ++lap) at(std::max(age + lap * loop, life.stirs), 0);
}

/// How many times a second something happens that would at `rate`, so that a whole number fit the loop.
inline double rate_in_loop(double rate, double loop) {
    return loop > 0 && rate > 0 ? std::max(std::round(rate * loop), 1.0) / loop : rate;
}

/// The `index`th of those happenings is the same as the one that this gives.
inline std::int64_t index_in_loop(std::int64_t index, double rate, double loop) {
    if (loop == 0) return index;
    const std::int64_t count = std::llround(rate * loop);
    return (index % count + count) % count;
}

/// The most that a frame may have to draw of it, counting each drop and lap. Infinite past the limit on laps.
double load_of(const Effect& effect, const Settings& settings);

/// The two points that a centre is between, and how far along it is.
struct Leg {
    const Point& from;
    const Point& to;
    double share;
};

/// In a loop, an endless effect's path leads back to its first key.
Leg leg_of(const Route& path, const Point& center, Moment moment);

/// By way of `place`, which turns a Point into a vector.
auto follow(const Leg& leg, auto place) {
    const auto first = place(leg.from);
    return leg.share == 0 ? first : first + (place(leg.to) - first) * leg.share;
}

auto position_on(const Leg& leg, const auto& stage) {
    return follow(leg, [&](const Point& point) { return stage.position(point); });
}

/// An effect's centre on a stage.
auto position_of(const auto& effect, Moment moment, const auto& stage) {
    return position_on(leg_of(effect.path, effect.center, moment), stage);
}

}  // namespace flinch
