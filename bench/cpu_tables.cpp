// The five workloads, and effects measured against them.
#include <cstdlib>

#include <fmt/core.h>

#include "bench/cases.hpp"
#include "bench/markdown.hpp"
#include "bench/race.hpp"
#include "bench/tables.hpp"
#include "demo/timing.hpp"
#include "headless/gl_context.hpp"

namespace flinch::bench {
namespace {

struct Goal {
    const char* workload;
    std::string_view peer;
    std::array<double, 2> speedup;  // With AVX-512, and with anything less.
};

constexpr std::array<Goal, 5> goals{{{"one", "copy", {1 / 2.5, 1 / 2.5}},
                                     {"few", "remap ready", {4, 2.5}},
                                     {"many", "remap ready", {2, 2}},
                                     {"storm", "squares", {30, 22}},
                                     {"haze", "remap whole", {3, 2}}}};

Entrant peer_for(const Goal& goal, const Scene& scene, Frames& frames, int threads) {
    if (goal.peer == "copy") return {frames.copy(threads)};
    if (goal.peer == "squares") return squares(scene, frames.source());
    return (goal.peer == "remap ready" ? remap_ready : remap_whole)(scene, frames, threads);
}

}  // namespace

void print_cpu_peers(int threads) {
    // Mesa reads these once, so each count of threads needs a process of its own.
    setenv("LP_NUM_THREADS", std::to_string(threads).c_str(), 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    const headless::GlContext context;
    fmt::print("OpenCV {}; squares on {}.\n\n", opencv_version(), headless::GlContext::device_name());

    const std::vector sets = instruction_sets();
    Cells titles{"workload", "peer", "peer ms"};
    for (const InstructionSet& set : sets)
        titles.insert(titles.end(), {fmt::format("{} ms", set.name), "times as fast (target)"});
    print_header(titles);

    Frames frames;
    for (const Goal& goal : goals) {
        const Race race([&](unsigned seed) {
            const Scene scene = demo::workload(goal.workload, seed);
            std::vector<Entrant> entrants{peer_for(goal, scene, frames, threads)};
            for (const InstructionSet& set : sets)
                entrants.push_back({frames.on_cpu(scene, threads, set.target)});
            return entrants;
        });
        Cells cells{goal.workload, std::string(goal.peer), figure(race.ms(0))};
        for (std::size_t i = 0; i < sets.size(); ++i) {
            const double wanted = goal.speedup[sets[i].name == "AVX-512" ? 0 : 1];
            cells.insert(cells.end(), {figure(race.ms(i + 1)), at_least(race.ratio(0, i + 1), wanted)});
        }
        print_row(cells);
    }
}

void print_thread_scaling() {
    print_header({"workload", "two threads, times as fast as one (target)"});
    Frames frames;
    for (const Goal& goal : goals) {
        const Race race([&](unsigned seed) {
            const Scene scene = demo::workload(goal.workload, seed);
            return std::vector<Entrant>{{frames.on_cpu(scene, 1)}, {frames.on_cpu(scene, 2)}};
        });
        print_row({goal.workload, at_least(race.ratio(0, 1), 1.8)});
    }
}

void print_effect_limits() {
    Frames frames;
    const auto row = [sets = instruction_sets()](const std::string& name, auto cell) {
        Cells cells{name};
        for (const InstructionSet& set : sets) cells.push_back(cell(set));
        return cells;
    };
    const auto print_against = [&](const Case& test, const std::string& workload, double limit) {
        print_row(row(fmt::format("{}, against {}", test.name, workload), [&](InstructionSet set) {
            const Race race({{frames.on_cpu(test.scene, 1, set.target)},
                             {frames.on_cpu(demo::workload(workload), 1, set.target)}},
                            5);
            return at_most(race.ratio(0, 1), limit);
        }));
    };

    print_header(row("times as long (at most)", [](InstructionSet set) { return std::string(set.name); }));
    for (const Case& test : whole_frame_cases()) print_against(test, "haze", 2);
    print_against({"few, `smooth`", few_with_smooth_filter()}, "few", 3);
    print_row(row("rain at 200 drops a second on two threads, against 1/60 s", [&](InstructionSet set) {
        return at_most(Race({{frames.on_cpu(downpour(), 2, set.target)}}, 5).ms(0) * 60 / 1000, 1);
    }));
}

void print_worst_frames() {
    const headless::GlContext context;
    Frames frames;
    const auto spread = [](const Draw& draw, double limit) {
        constexpr std::size_t least_frames = 200;
        demo::FrameTimes times;
        while (times.frames() < least_frames) times.run(draw, 0, 1);
        return at_most(times.percentile_ms(99) / times.median_ms(), limit);
    };
    print_header({"99th percentile over median (at most)", "one thread", "two threads", "GL"});
    print_row({"a copy", spread(frames.copy(1), 0), spread(frames.copy(2), 0), spread(frames.on_gl({}), 0)});
    const auto print_case = [&](const std::string& name, const Scene& scene) {
        print_row({name, spread(frames.on_cpu(scene, 1), 2), spread(frames.on_cpu(scene, 2), 2),
                   spread(frames.on_gl(scene), 2)});
    };
    for (const Goal& goal : goals) print_case(goal.workload, demo::workload(goal.workload));
    print_case("rain, 200 drops a second", downpour());
}

}  // namespace flinch::bench
