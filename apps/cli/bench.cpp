#include <deque>

#include <fmt/format.h>

#include <flinch/cpu_renderer.hpp>
#include <flinch/yuv.hpp>

#include "apps/cli/commands.hpp"
#include "demo/timing.hpp"
#include "demo/workloads.hpp"
#include "headless/gl_context.hpp"
#include "headless/gl_objects.hpp"

namespace flinch::cli {
namespace {

struct NoisePlane {
    ImageBuffer pixels;
    std::optional<Plane> place;  // Empty for a whole frame.

    NoisePlane(Size size, PixelFormat format, std::optional<Plane> where = {})
        : pixels(demo::noise(size, format)), place(where) {}
};

std::vector<NoisePlane> noise_frame(const BenchOptions& options) {
    std::vector<NoisePlane> planes;
    const Size size = options.size;
    if (options.format == "rgba8") {
        planes.emplace_back(size, demo::bench_format);
        return planes;
    }
    const Size half{(size.width + 1) / 2, (size.height + 1) / 2};
    for (std::size_t i = 0; i < 3; ++i)
        planes.emplace_back(i == 0 ? size : half, gray8, place_of(i, size, {}));
    return planes;
}

struct Measurement {
    demo::FrameTimes times;
    std::string device;
    int threads = 1;
};

Measurement measure(Scene& scene, const BenchOptions& options, const std::function<void()>& draw) {
    Measurement result;
    const auto draw_at = [&](double time) {
        scene.seek(time).value();
        draw();
    };
    result.times.run(draw_at, options.time.value_or(0), 1);
    return result;
}

Measurement on_cpu(Scene& scene, const BenchOptions& options) {
    const std::vector<NoisePlane> planes = noise_frame(options);
    std::vector<ImageBuffer> targets;
    targets.reserve(planes.size());
    for (const NoisePlane& plane : planes) targets.emplace_back(plane.pixels.size(), plane.pixels.format());

    CpuRenderer renderer({.threads = options.threads});
    ConstYuvView from;
    YuvView to;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        from.planes[i] = planes[i].pixels.view();
        to.planes[i] = targets[i].view();
    }
    Measurement result = measure(scene, options, [&] {
        (planes.size() == 1 ? renderer.render(scene, from.planes[0], to.planes[0])
                            : renderer.render_yuv(scene, from, to, {}))
            .value();
    });
    result.threads = renderer.threads();
    result.device = fmt::format("{}, {} thread{}", CpuRenderer::instruction_set(), result.threads,
                                result.threads == 1 ? "" : "s");
    return result;
}

/// The frame stays on the GPU, as a game's does.
Measurement on_gl(Scene& scene, const BenchOptions& options) {
    const headless::GlContext context;
    std::vector<NoisePlane> planes = noise_frame(options);
    std::deque<headless::RenderTexture> sources;
    std::deque<headless::RenderTexture> targets;
    for (auto& [pixels, place] : planes) {
        sources.emplace_back(pixels.size(), place ? GL_R8 : GL_RGBA8).upload(pixels.view());
        targets.emplace_back(pixels.size(), place ? GL_R8 : GL_RGBA8);
        if (place) place->blank /= 255;
    }

    GlRenderer renderer(headless::GlContext::find_function);
    Measurement result = measure(scene, options, [&] {
        for (std::size_t i = 0; i < planes.size(); ++i) {
            const GlTexture source = sources[i].texture();
            const GlTexture target = targets[i].texture();
            const std::optional<Plane>& place = planes[i].place;
            (place ? renderer.render_plane(scene, source, target, *place)
                   : renderer.render_to(scene, source, target))
                .value();
        }
        glFinish();
    });
    result.device = headless::GlContext::device_name();
    return result;
}

}  // namespace

void bench(const BenchOptions& options) {
    if (!options.scene.file && options.scene.effects.empty()) throw UsageError("--scene is required, or else --wave or --effect");
    Sources sources;
    Scene scene = LoadedScene(options.scene, sources).placed_on(options.size);
    const auto [times, device, threads] = (options.backend == "gl" ? on_gl : on_cpu)(scene, options);
    const auto [width, height] = options.size;
    if (options.json) {
        fmt::print(
            R"({{"median_ms": {:.6g}, "p99_ms": {:.6g}, "frames": {}, "width": {}, "height": {}, "format": "{}", "backend": "{}", "device": {:?}, "threads": {}}})"
            "\n",
            times.median_ms(), times.percentile_ms(99), times.frames(), width, height, options.format,
            options.backend, device, threads);
    } else {
        fmt::print(
            "{}x{} {} on {}\nmedian {:.3f} ms ({:.0f} frames a second), 99th percentile {:.3f} ms, over {} "
            "frames\n",
            width, height, options.format, device, times.median_ms(), 1000 / times.median_ms(),
            times.percentile_ms(99), times.frames());
    }
}

}  // namespace flinch::cli
