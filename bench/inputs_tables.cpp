// Inputs that the kernels were not tuned for, with the worst first.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "bench/cases.hpp"
#include "bench/markdown.hpp"
#include "bench/race.hpp"
#include "bench/tables.hpp"
#include "headless/gl_context.hpp"

namespace flinch::bench {
namespace {

/// `measure(test)` gives a row's cells, and its distance from the goal.
void print_worst_first(std::initializer_list<std::vector<Case> (*)()> kinds, auto measure) {
    std::multimap<double, Cells, std::greater<>> rows;
    for (const auto cases : kinds) {
        for (const Case& test : cases()) rows.insert(measure(test));
    }
    for (const auto& [distance, cells] : rows) print_row(cells);
}

}  // namespace

void print_cpu_inputs() {
    const std::vector sets = instruction_sets();
    Cells titles{"input", "ms", "copies"};
    for (const InstructionSet& set : sets)
        titles.push_back(fmt::format("{}, times as fast as remap", set.name));
    print_header(titles);
    print_worst_first({whole_frame_cases, option_cases, extreme_cases, size_cases, format_cases},
                      [&](const Case& test) {
                          enum : std::uint8_t { copy, remap, flinch };
                          Frames frames(test.frames);
                          std::vector<Entrant> entrants{{frames.copy()}, remap_ready(test.scene, frames, 1)};
                          for (const InstructionSet& set : sets)
                              entrants.push_back({frames.on_cpu(test.scene, 1, set.target)});
                          const Race race(entrants, 3, 0.03);
                          Cells cells{test.name, figure(race.ms(flinch)), figure(race.ratio(flinch, copy))};
                          for (std::size_t i = 0; i < sets.size(); ++i)
                              cells.push_back(figure(race.ratio(remap, flinch + i)));
                          return std::pair{race.ratio(flinch, remap), cells};
                      });
}

void print_gl_inputs() {
    const headless::GlContext context;
    fmt::print("On {}.\n\n", headless::GlContext::device_name());
    print_header({"input", "ms", "copies"});
    print_worst_first({whole_frame_cases, option_cases, extreme_cases, size_cases, texture_cases},
                      [](const Case& test) {
                          const Frames frames(test.frames);
                          // With no wave, the squares only draw the frame.
                          const Race race({squares({}, frames.source()), {frames.on_gl(test.scene)}}, 3);
                          return std::pair{race.ratio(1, 0),
                                           Cells{test.name, figure(race.ms(1)), figure(race.ratio(1, 0))}};
                      });
}

}  // namespace flinch::bench
