#include "bench/race.hpp"

#include <algorithm>
#include <limits>

#include "demo/timing.hpp"

namespace flinch::bench {
namespace {

double median_of(const std::vector<std::vector<double>>& rounds, auto measure) {
    std::vector<double> values(rounds.size());
    std::ranges::transform(rounds, values.begin(), measure);
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace

Race::Race(const std::function<std::vector<Entrant>(unsigned)>& enter, int rounds) {
    constexpr unsigned first_seed = 100;
    for (int round = 0; round < rounds; ++round) run_round(enter(first_seed + round), usual_seconds);
}

Race::Race(const std::vector<Entrant>& entrants, int rounds, double seconds_each) {
    for (int round = 0; round < rounds; ++round) run_round(entrants, seconds_each);
}

void Race::run_round(const std::vector<Entrant>& entrants, double seconds_each) {
    std::vector<double>& times = rounds_.emplace_back();
    for (const Entrant& entrant : entrants) {
        double& best = times.emplace_back(std::numeric_limits<double>::infinity());
        for (const Draw& draw : entrant) {
            demo::FrameTimes frames;
            frames.run(draw, 0, seconds_each);
            best = std::min(best, frames.median_ms());
        }
    }
}

double Race::ms(std::size_t entrant) const {
    return median_of(rounds_, [&](const auto& times) { return times[entrant]; });
}

double Race::ratio(std::size_t slow, std::size_t fast) const {
    return median_of(rounds_, [&](const auto& times) { return times[slow] / times[fast]; });
}

}  // namespace flinch::bench
