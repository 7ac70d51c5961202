#pragma once

#include <optional>
#include <vector>

namespace flinch {

struct SpringState {
    double position = 0;
    double velocity = 0;  // A second.
};

/// A unit mass on a spring that settles at 0. It is solved in closed form, so a step of any length is exact.
struct Spring {
    double stiffness = 300;  // Per second squared.
    double damping = 10;     // Per second. 2 sqrt(stiffness) settles fastest without overshoot.

    /// `duration` is the seconds of one undamped swing. A `bounce` of 0 does not overshoot, one near 1
    /// rings on and on, and one near -1 creeps.
    [[nodiscard]] static Spring timed(double duration, double bounce);

    [[nodiscard]] double bounce() const;

    /// The same stiffness, and so the same duration, with the damping that gives this bounce.
    [[nodiscard]] Spring with_bounce(double bounce) const;

    [[nodiscard]] SpringState after(SpringState from, double seconds) const;

    /// Seconds after which it stays within `tolerance` of 0. Infinite with no damping.
    [[nodiscard]] double settling_time(SpringState from, double tolerance) const;

    bool operator==(const Spring&) const = default;
};

/// A spring on its way to a target.
struct SpringMotion {
    Spring spring{};
    double target = 0;
    double start = 0;  // The time at which its state was `from`.
    SpringState from{};

    [[nodiscard]] SpringState at(double time) const;

    /// Heads elsewhere from `time` on, with no jump in position or velocity.
    void retarget(double time, double new_target) { *this = {spring, new_target, time, at(time)}; }
};

/// One moment of a value that a hand moves.
struct Key {
    double time = 0;  // Seconds after the effect's start.
    double value = 0;

    /// With one, the hand lets go here at this speed, and the value moves freely until the next key.
    /// Without, the value goes straight to the next key, or is held if there is none.
    std::optional<double> velocity{};

    bool operator==(const Key&) const = default;
};

/// In order of time. The value is 0 before the first key.
using Motion = std::vector<Key>;

}  // namespace flinch
