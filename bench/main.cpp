// Prints one table of docs/performance.md or, with no argument, their names. `./dev bench` runs it for each.
#include <array>
#include <cstdlib>
#include <string_view>

#include <fmt/core.h>

#include "bench/tables.hpp"

namespace flinch::bench {
namespace {

struct Table {
    std::string_view name;
    void (*print)();
};

constexpr auto tables = std::to_array<Table>({
    {"one-thread", [] { print_cpu_peers(1); }},
    {"two-threads", [] { print_cpu_peers(2); }},
    {"scaling", print_thread_scaling},
    {"inputs", print_cpu_inputs},
    {"limits", print_effect_limits},
    {"gl", print_gl_peers},
    {"gl-inputs", print_gl_inputs},
    {"worst-frames", print_worst_frames},
    {"faces", print_faces},
    {"start-up", print_start_up},
    {"batch", print_batch},
    {"video", print_video_peers},
    {"meshes", print_surface_peers},
    {"growth", print_growth},
});

int run(std::string_view wanted) {
    unsetenv("LD_PRELOAD");  // It is for OpenCV, and would slow the start of every command.
    for (const Table& table : tables) {
        if (table.name != wanted) continue;
        table.print();
        return 0;
    }
    if (!wanted.empty()) fmt::print(stderr, "flinch_bench: no table is called {}. There are:\n", wanted);
    for (const Table& table : tables) fmt::print(wanted.empty() ? stdout : stderr, "{}\n", table.name);
    return wanted.empty() ? 0 : 2;
}

}  // namespace
}  // namespace flinch::bench

int main(int argc, char** argv) { return flinch::bench::run(argc == 2 ? argv[1] : ""); }
