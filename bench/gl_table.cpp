#include <epoxy/gl.h>
#include <fmt/core.h>

#include "bench/cases.hpp"
#include "bench/markdown.hpp"
#include "bench/race.hpp"
#include "bench/tables.hpp"
#include "headless/gl_context.hpp"

namespace flinch::bench {
namespace {

struct Goal {
    std::string_view workload;
    double in_software = 0;  // Times as fast as the squares. 0 is no target.
    double fragment = 0;
    double compute = 0;
};

constexpr std::array<Goal, 6> goals{
    {{"one"}, {"few", 1, 0, 10}, {"many", 2.5, 2, 20}, {"storm", 3, 2, 20}, {"10,000 waves"}, {"haze"}}};

Scene scene_for(std::string_view workload, unsigned seed) {
    return workload == "10,000 waves" ? storm_of(10'000, seed) : demo::workload(workload, seed);
}

}  // namespace

void print_gl_peers() {
    const headless::GlContext context;
    const std::string device = headless::GlContext::device_name();
    const bool is_software = device.starts_with("llvmpipe");
    const Size size = is_software ? full_hd : Size{3840, 2160};
    const Frames frames({size});

    std::vector<GlPath> paths{GlPath::fragment};
    if (epoxy_gl_version() >= 31) paths.push_back(GlPath::compute);
    fmt::print("{}x{} on {}.\n\n", size.width, size.height, device);
    print_header({"workload", "squares ms", "fragment ms", "times as fast (target)", "compute ms",
                  "times as fast (target)"});
    for (const Goal& goal : goals) {
        const auto enter = [&](unsigned seed) {
            const Scene scene = scene_for(goal.workload, seed);
            std::vector<Entrant> entrants{squares(scene, frames.source())};
            for (const GlPath path : paths) entrants.push_back({frames.on_gl(scene, path)});
            return entrants;
        };
        const Race race(enter, goal.workload == "10,000 waves" ? 1 : 5);
        const bool has_peer = goal.workload != "haze";  // The squares draw no map.
        Cells cells{std::string(goal.workload), has_peer ? figure(race.ms(0)) : ""};
        for (std::size_t i = 0; i < paths.size(); ++i) {
            const double wanted = paths[i] == GlPath::compute ? (is_software ? 0 : goal.compute)
                                  : is_software               ? goal.in_software
                                                              : goal.fragment;
            cells.push_back(figure(race.ms(i + 1)));
            cells.push_back(has_peer ? at_least(race.ratio(0, i + 1), wanted) : "");
        }
        print_row(cells);
    }
}

}  // namespace flinch::bench
