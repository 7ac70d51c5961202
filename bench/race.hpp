#pragma once

#include <functional>
#include <vector>

#include "bench/peers.hpp"

namespace flinch::bench {

/// Ways to do one job. The fastest stands for them all.
using Entrant = std::vector<Draw>;

/// Times of several entrants that took turns, on a new random scene in each round. Taking turns
/// spreads the machine's noise over them all.
class Race {
public:
    /// `enter(seed)` sets up one round, with the same entrants in the same order each time.
    explicit Race(const std::function<std::vector<Entrant>(unsigned seed)>& enter, int rounds = 7);

    /// The same entrants in every round.
    Race(const std::vector<Entrant>& entrants, int rounds, double seconds_each = usual_seconds);

    /// The median round's median frame.
    [[nodiscard]] double ms(std::size_t entrant) const;

    /// How many times as long `slow` takes as `fast`, in the median round.
    [[nodiscard]] double ratio(std::size_t slow, std::size_t fast) const;

private:
    static constexpr double usual_seconds = 0.1;

    void run_round(const std::vector<Entrant>& entrants, double seconds_each);

    std::vector<std::vector<double>> rounds_;
};

}  // namespace flinch::bench
