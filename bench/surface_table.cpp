#include <chrono>

#include <fmt/core.h>

#include "bench/cases.hpp"
#include "bench/commands.hpp"
#include "bench/markdown.hpp"
#include "bench/tables.hpp"
#include "demo/springy.hpp"
#include "demo/timing.hpp"
#include "headless/gl_context.hpp"
#include "headless/gl_objects.hpp"

namespace flinch::bench {
namespace {

demo::FrameTimes timed(const Draw& draw) {
    demo::FrameTimes times;
    times.run(draw, 0, 0.4);
    return times;
}

}  // namespace

void print_surface_peers() {
    const MapImage map = MapImage::from(demo::disc_map().view()).value();
    const std::array<std::pair<const char*, Effect>, 4> effects{
        {{"a map, along a vector", Springy{.map = map, .direction = {0, 0, 1}}},
         {"a map, along normals", Springy{.map = map}},
         {"a shock wave", Shockwave{.start = -0.2}},
         {"a scrolling height map",
          Map{.image = map, .encoding = Encoding::height, .channel = Channel::blue, .scroll = {9, 9}}}}};
    print_header({"triangles", "effect", "three.js ms", "Flinch ms", "times as fast (target)", "prepare ms",
                  "pick ms, 99th percentile", "GL ms"});
    const headless::GlContext context;
    const headless::RenderTexture canvas({800, 800});
    for (const std::uint32_t side : {8, 256, 1582}) {
        const double peer_ms = std::stod(run(fmt::format("node ../bench/three_peer.js {}", side)));
        for (const auto& [name, effect] : effects) {
            Scene scene;
            scene.add(effect).value();
            std::vector<Mesh> meshes{grid_mesh(side)};
            std::vector<Float3> positions(meshes[0].positions.size());
            std::vector<Float3> normals(positions.size());

            const auto start = std::chrono::steady_clock::now();
            Surface surface = Surface::prepare(std::move(meshes), {.subdivide = false}).value();
            static_cast<void>(surface.bounds(scene));  // Reads the map's weights.
            const std::chrono::duration<double, std::milli> preparing =
                std::chrono::steady_clock::now() - start;

            const auto frames = timed([&](double time) {
                scene.seek(time).value();
                surface.deform(scene, {positions.data(), normals.data(), positions.size()}).value();
            });
            const Camera camera = surface.camera(scene, {100, 100});
            int count = 0;
            const auto picks = timed([&](double time) {
                scene.seek(time).value();
                ++count;
                static_cast<void>(surface.pick(
                    scene, camera.ray({25 + count * 37 % 499 / 10.0, 25 + count * 101 % 503 / 10.0})));
            });
            GlRenderer renderer(headless::GlContext::find_function);
            const auto drawn = timed([&](double time) {
                scene.seek(time).value();
                canvas.bind();
                renderer.render_surface(scene, surface, surface.camera(scene, canvas.size())).value();
                glFinish();
            });
            const double target = std::holds_alternative<Springy>(effect) && side >= 256 ? 30 : 2;
            print_row({std::to_string(2 * (side - 1) * (side - 1)), name, figure(peer_ms),
                       figure(frames.median_ms()), at_least(peer_ms / frames.median_ms(), target),
                       figure(preparing.count()), figure(picks.percentile_ms(99)),
                       figure(drawn.median_ms())});
        }
    }
}

}  // namespace flinch::bench
