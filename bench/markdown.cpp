#include "bench/markdown.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/format.h>

namespace flinch::bench {
namespace {

std::string against(double value, double goal, bool is_missed) {
    if (goal == 0) return figure(value);
    return fmt::format("{} ({:.3g}){}", figure(value), goal, is_missed ? " missed" : "");
}

}  // namespace

void print_header(const Cells& titles) {
    print_row(titles);
    fmt::print("|{}|\n", fmt::join(Cells(titles.size(), "---"), "|"));
}

void print_row(const Cells& cells) {
    fmt::print("| {} |\n", fmt::join(cells, " | "));
    static_cast<void>(std::fflush(stdout));
}

std::string figure(double value) {
    const double decimals = std::clamp(2 - std::floor(std::log10(value)), 0.0, 6.0);
    return fmt::format("{:.{}f}", value, static_cast<int>(decimals));
}

std::string at_least(double value, double target) { return against(value, target, value < target); }

std::string at_most(double value, double limit) { return against(value, limit, value > limit); }

}  // namespace flinch::bench
