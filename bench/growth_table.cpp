// Time and memory at ten times the input.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <fstream>
#include <memory>
#include <random>

#include <fmt/core.h>
#include <malloc.h>

#include <flinch/cpu_renderer.hpp>
#include <flinch/json.hpp>

#include "bench/cases.hpp"
#include "bench/markdown.hpp"
#include "bench/race.hpp"
#include "bench/tables.hpp"

namespace flinch::bench {
namespace {

/// A job that is ready to run once.
struct Job {
    std::size_t input_bytes;
    std::function<void()> run;
};

struct Task {
    const char* name;
    int count;  // The smaller input.
    Job (*prepare)(int count);
};

std::size_t bytes_of(const Scene& scene) { return scene.effects().size() * sizeof(Scene::Entry); }

Job draw(const Scene& scene, const FrameKind& kind) {
    const auto frames = std::make_shared<Frames>(kind);
    frames->copy()(0);  // So that the target's pages are not counted.
    return {bytes_of(scene) + static_cast<std::size_t>(kind.size.height * frames->source().row_bytes()),
            [frames, frame = frames->on_cpu(scene)] { frame(0); }};
}

Size frame_of(int pixels) {
    const double height = std::sqrt(pixels * 9.0 / 16);
    return {static_cast<int>(height * 16 / 9), static_cast<int>(height)};
}

Job emit(int count) {
    return {0, [count] {
                Scene scene;
                for (int i = 0; i < count; ++i) scene.emit(Shockwave{}).value();
            }};
}

/// A second of a game, in which the waves end in turn.
Job advance(int count) {
    const auto scene = std::make_shared<Scene>();
    for (int i = 1; i <= count; ++i) scene->emit(Shockwave{.duration = 1.0 * i / count}).value();
    return {bytes_of(*scene), [scene] {
                for (int frame = 0; frame < 60; ++frame) scene->advance(1.0 / 60).value();
            }};
}

/// Over one second, with a host's question between steps.
Job emit_and_advance(int count, double duration) {
    return {0, [count, duration] {
                Scene scene;
                for (int i = 0; i < count; ++i) {
                    scene.emit(Shockwave{.duration = duration}).value();
                    scene.advance(1.0 / count).value();
                    static_cast<void>(scene.is_idle());
                }
            }};
}

/// `arrange` is given the ids from the oldest on.
Job remove_all(int count, auto arrange) {
    const auto scene = std::make_shared<Scene>(storm_of(count));
    std::vector<EffectId> ids;
    for (const Scene::Entry& entry : scene->effects()) ids.push_back(entry.id);
    arrange(ids);
    return {bytes_of(*scene), [scene, ids] {
                for (const EffectId id : ids) scene->remove(id).value();
            }};
}

Job remove_oldest_first(int count) {
    return remove_all(count, [](auto&) {});
}

Job remove_at_random(int count) {
    return remove_all(count, [&](auto& ids) { std::shuffle(ids.begin(), ids.end(), std::mt19937(count)); });
}

/// The waves are all yet to come, so that no live one answers `is_idle` early.
Job edit_at_random(int count) {
    const auto scene = std::make_shared<Scene>();
    for (int i = 1; i <= count; ++i) scene->add(Shockwave{.start = 1.0 * i}).value();
    return {bytes_of(*scene), [scene, count] {
                for (std::mt19937 random(count); !scene->effects().empty() && scene->is_idle();) {
                    const EffectId id = scene->effects()[random() % scene->effects().size()].id;
                    scene->replace(id, *scene->find(id)).value();
                    scene->remove(id).value();
                }
            }};
}

Job read_json(int count) {
    const std::string text = to_json(storm_of(count));
    return {text.size(), [text] { scene_from_json(text).value(); }};
}

Job write_json(int count) {
    const Scene scene = storm_of(count);
    return {bytes_of(scene), [scene] { static_cast<void>(to_json(scene)); }};
}

Job prepare_mesh(int triangles) {
    const auto meshes = std::make_shared<std::vector<Mesh>>();
    meshes->push_back(grid_mesh(static_cast<std::uint32_t>(std::sqrt(triangles / 2.0)) + 1));
    return {std::size_t{28} * triangles, [meshes] { Surface::prepare(std::move(*meshes)).value(); }};
}

constexpr std::array<Task, 13> tasks{{
    {"pixels, first frame of storm", 3'317'760,
     [](int count) { return draw(storm_of(1000), {frame_of(count)}); }},
    {"the same, in place", 3'317'760,
     [](int count) { return draw(storm_of(1000), {.size = frame_of(count), .is_in_place = true}); }},
    {"waves, first frame", 10'000, [](int count) { return draw(storm_of(count), {}); }},
    {"waves, `emit`", 10'000, emit},
    {"waves, 60 of `advance`", 10'000, advance},
    {"waves, `remove` from the oldest", 1'000, remove_oldest_first},
    {"waves, `remove` in random order", 10'000, remove_at_random},
    {"the same, picked from `effects()`, with `find`, `replace` and `is_idle`", 10'000, edit_at_random},
    {"waves, `emit` and `advance` in turn", 10'000, [](int count) { return emit_and_advance(count, 1e3); }},
    {"the same, with a quarter live", 10'000, [](int count) { return emit_and_advance(count, 0.25); }},
    {"waves, `scene_from_json`", 5'000, read_json},
    {"waves, `to_json`", 5'000, write_json},
    {"triangles, `Surface::prepare`", 500'000, prepare_mesh},
}};

/// One of Linux's figures for this process.
double status_bytes(std::string_view key) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != key;) continue;
    double kilobytes = 0;
    status >> kilobytes;
    return kilobytes * 1024;
}

struct Cost {
    double ms = HUGE_VAL;
    double bytes = 0;  // At the peak, beyond the input.
    double input_bytes = 0;
};

/// The fastest of a few runs, each on memory that is new to the process.
Cost cost_of(const std::function<Job()>& prepare) {
    Cost cost;
    for (int run = 0; run < 3; ++run) {
        const Job job = prepare();
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << 5;  // Resets the peak.
        const double before = status_bytes("VmRSS:");
        const auto start = std::chrono::steady_clock::now();
        job.run();
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        cost = {std::min(cost.ms, time.count()), std::max(status_bytes("VmHWM:") - before, 0.0),
                static_cast<double>(job.input_bytes)};
    }
    return cost;
}

Entrant copy_of(const Cost& cost) {
    const auto bytes = static_cast<std::size_t>(cost.input_bytes + cost.bytes);
    return {[from = std::vector<char>(bytes, 1), to = std::vector<char>(bytes)](double) mutable {
        std::memcpy(to.data(), from.data(), from.size());
    }};
}

}  // namespace

void print_growth() {
    print_header({"input", "count", "ms", "MB", "time, against a tenth (a copy's)",
                  "memory, against a tenth (at most)"});
    for (const Task& task : tasks) {
        const Cost small = cost_of([&] { return task.prepare(task.count); });
        const Cost large = cost_of([&] { return task.prepare(10 * task.count); });
        const Race copies({copy_of(small), copy_of(large)}, 3);
        constexpr double least_counted = 1e5;
        print_row({task.name, std::to_string(10 * task.count), figure(large.ms),
                   fmt::format("{:.1f}", large.bytes / 1e6), at_most(large.ms / small.ms, copies.ratio(1, 0)),
                   large.bytes < least_counted ? "" : at_most(large.bytes / small.bytes, 10)});
    }
}

}  // namespace flinch::bench
