#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <flinch/spring.hpp>

namespace flinch {
namespace {

/// The roots of the spring's equation are -decay ± frequency, or ± i frequency if it swings.
struct Roots {
    double decay;
    double frequency;
    bool swings;
    double slowest;  // The rate at which the motion dies away.

    explicit Roots(const Spring& spring)
        : decay(spring.damping / 2),
          frequency(std::sqrt(std::abs(spring.stiffness - decay * decay))),
          swings(spring.stiffness > decay * decay),
          slowest(swings ? decay : spring.stiffness / (decay + frequency)) {}
};

}  // namespace

Spring Spring::timed(double duration, double bounce) {
    const double frequency = 2 * std::numbers::pi / duration;
    return Spring{frequency * frequency}.with_bounce(bounce);
}

double Spring::bounce() const {
    const double damping_ratio = damping / (2 * std::sqrt(stiffness));
    return damping_ratio <= 1 ? 1 - damping_ratio : 1 / damping_ratio - 1;
}

Spring Spring::with_bounce(double bounce) const {
    return {stiffness, 2 * std::sqrt(stiffness) * (bounce >= 0 ? 1 - bounce : 1 / (1 + bounce))};
}

SpringState Spring::after(SpringState from, double seconds) const {
    // Both cases are e^(-decay t) times cos(ft) and sin(ft) / f, or their hyperbolic forms. Written
    // this way, neither overflows, and they meet smoothly at critical damping.
    const Roots roots(*this);
    const double phase = roots.frequency * seconds;
    const double envelope = std::exp(-roots.slowest * seconds);
    const double even = envelope * (roots.swings ? std::cos(phase) : (1 + std::exp(-2 * phase)) / 2);
    const double odd = envelope * seconds *
                       (phase < 1e-9   ? 1
                        : roots.swings ? std::sin(phase) / phase
                                       : -std::expm1(-2 * phase) / (2 * phase));
    return {even * from.position + odd * (from.velocity + roots.decay * from.position),
            even * from.velocity - odd * (roots.decay * from.velocity + stiffness * from.position)};
}

double Spring::settling_time(SpringState from, double tolerance) const {
    if (from.position == 0 && from.velocity == 0) return 0;
    const Roots roots(*this);
    if (roots.slowest <= 0) return std::numeric_limits<double>::infinity();
    // |x| <= (|x0| + push * min(t, 1 / frequency)) e^(-slowest t). Starting late, this converges from above.
    const double push = std::abs(from.velocity + roots.decay * from.position);
    double time = 200 / roots.slowest;
    for (int i = 0; i < 4; ++i) {
        const double bound =
            std::abs(from.position) + push * std::min(std::max(time, 1 / roots.slowest), 1 / roots.frequency);
        time = std::max(std::log(bound / tolerance) / roots.slowest, 0.0);
    }
    return time;
}

SpringState SpringMotion::at(double time) const {
    const SpringState state =
        spring.after({from.position - target, from.velocity}, std::max(time - start, 0.0));
    return {target + state.position, state.velocity};
}

}  // namespace flinch
