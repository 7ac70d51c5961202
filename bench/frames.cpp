#include "bench/frames.hpp"

#include <cstring>
#include <memory>

#include <hwy/targets.h>

#include <flinch/cpu_renderer.hpp>

#include "cpu/thread_pool.hpp"
#include "headless/gl_context.hpp"
#include "headless/gl_objects.hpp"

namespace flinch::bench {

Frames::Frames(const FrameKind& kind) : kind_(kind) {
    const Size half{(kind.size.width + 1) / 2, (kind.size.height + 1) / 2};
    for (const Size size : kind.is_yuv ? std::vector{kind.size, half, half} : std::vector{kind.size}) {
        sources_.push_back(demo::noise(size, kind.format));
        targets_.emplace_back(size, kind.format);
    }
    for (std::size_t i = 3; kind.is_opaque && i < sources_[0].bytes(); i += 4)
        sources_[0].view().at(0, 0)[i] = std::byte{255};
}

Draw Frames::copy(int threads) {
    return [this, threads, pool = std::make_shared<cpu::ThreadPool>(threads - 1)](double) {
        pool->run(threads, [this, threads](int part) {
            for (std::size_t i = 0; i < planes(); ++i) {
                const std::size_t share = sources_[i].bytes() / threads;
                std::memcpy(target(i).at(0, 0) + part * share, source(i).at(0, 0) + part * share, share);
            }
        });
    };
}

Draw Frames::on_cpu(Scene scene, int threads, std::int64_t instruction_sets) {
    return [this, instruction_sets, scene = std::move(scene),
            renderer = std::make_shared<CpuRenderer>(CpuOptions{threads})](double time) mutable {
        if (time == 0) hwy::SetSupportedTargetsForTest(instruction_sets);  // Each run starts there.
        scene.seek(time).value();
        (kind_.is_yuv ? renderer->render_yuv(scene, {{source(0), source(1), source(2)}},
                                             {{target(0), target(1), target(2)}},
                                             {.bits = 8 * kind_.format.sample_bytes()})
                      : renderer->render(scene, kind_.is_in_place ? target() : source(), target()))
            .value();
    };
}

Draw Frames::on_gl(Scene scene, GlPath path) const {
    struct Stage {
        headless::RenderTexture source;
        headless::RenderTexture target;
        GlRenderer renderer;

        Stage(Size size, GLenum format, GlPath way)
            : source(size, format), target(size, format), renderer(headless::GlContext::find_function, way) {}
    };
    const auto stage = std::make_shared<Stage>(kind_.size, texture_format_for(kind_.format), path);
    stage->source.upload(source());
    return [stage, kind = kind_, scene = std::move(scene)](double time) mutable {
        scene.seek(time).value();
        const GlTexture from = stage->source.texture(kind.format.alpha);
        stage->renderer.render_to(scene, from, kind.is_in_place ? from : stage->target.texture()).value();
        glFinish();
    };
}

std::vector<InstructionSet> instruction_sets() {
    hwy::SetSupportedTargetsForTest(0);
    std::vector<InstructionSet> sets{
        {hwy::SupportedAndGeneratedTargets().front(), CpuRenderer::instruction_set()}};
    if (sets[0].target == HWY_AVX3) sets.push_back({HWY_AVX2, hwy::TargetName(HWY_AVX2)});
    return sets;
}

}  // namespace flinch::bench
