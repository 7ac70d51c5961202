#pragma once

#include <cstdint>
#include <vector>

#include <flinch/gl_renderer.hpp>
#include <flinch/image_buffer.hpp>

#include "bench/peers.hpp"
#include "demo/workloads.hpp"

// Frames of noise, and Flinch's ways to draw them.
namespace flinch::bench {

inline constexpr Size full_hd{1920, 1080};

struct FrameKind {
    Size size = full_hd;
    PixelFormat format = demo::bench_format;
    bool is_opaque = false;    // Of RGBA8.
    bool is_in_place = false;  // The target is the source.
    bool is_yuv = false;       // Three 4:2:0 planes of `format`, which is grey.
};

/// It must outlive the functions that it gives.
class Frames {
public:
    explicit Frames(const FrameKind& kind = {});

    [[nodiscard]] std::size_t planes() const { return sources_.size(); }
    [[nodiscard]] ConstImageView source(std::size_t plane = 0) const { return sources_[plane].view(); }
    [[nodiscard]] ImageView target(std::size_t plane = 0) { return targets_[plane].view(); }

    [[nodiscard]] Draw copy(int threads = 1);

    /// `instruction_sets` limits Highway to those targets, and 0 leaves it free.
    [[nodiscard]] Draw on_cpu(Scene scene, int threads = 1, std::int64_t instruction_sets = 0);

    /// Frames stay on the GPU, which each call waits for. Needs a current OpenGL ES context.
    [[nodiscard]] Draw on_gl(Scene scene, GlPath path = GlPath::automatic) const;

private:
    FrameKind kind_;
    std::vector<ImageBuffer> sources_;
    std::vector<ImageBuffer> targets_;
};

struct InstructionSet {
    std::int64_t target;  // Highway's.
    std::string_view name;
};

/// The processor's best and, if that is AVX-512, AVX2.
std::vector<InstructionSet> instruction_sets();

}  // namespace flinch::bench
