#pragma once

#include <algorithm>

#include <flinch/spring.hpp>

#include "effects/lifetime.hpp"

namespace flinch {

/// The value of a hand's keys at `age`. `coast(state, seconds)` says how it moves once let go.
SpringState follow_keys(const Motion& keys, double age, auto coast) {
    const auto next = next_key(keys, age);
    if (next == keys.begin()) return {};
    const Key& last = next[-1];
    const double seconds = std::max(age - last.time, 0.0);
    if (last.velocity) return coast(SpringState{last.value, *last.velocity}, seconds);
    if (next == keys.end()) return {last.value, 0};
    const double velocity = (next->value - last.value) / std::max(next->time - last.time, 1e-9);
    return {last.value + velocity * seconds, velocity};
}

}  // namespace flinch
