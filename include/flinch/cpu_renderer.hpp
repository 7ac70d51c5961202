#pragma once

#include <functional>
#include <memory>

#include <flinch/image.hpp>
#include <flinch/scene.hpp>

namespace flinch {

struct CpuOptions {
    /// Threads that share a frame, the caller's included. 0 means one for each core.
    int threads = 1;

    /// The host's own threads. It must call `job(i)` once for each i in [0, count), in any order and
    /// on any threads, and return when all have finished. With it, Flinch starts no thread.
    std::function<void(int count, const std::function<void(int)>& job)> parallel_for{};
};

/// Bends pictures in memory, with the widest SIMD instructions that the processor has.
///
/// Keep one for as long as you draw: it allocates only for a larger job than any before. It serves
/// one call at a time, and renderers share nothing. The number of threads changes no byte.
class CpuRenderer {
public:
    explicit CpuRenderer(CpuOptions options = {});
    CpuRenderer(CpuRenderer&&) noexcept;
    CpuRenderer& operator=(CpuRenderer&&) noexcept;
    ~CpuRenderer();

    /// Writes all of `target` with `source` as the scene bends it at its current time. The two have
    /// the same size and format. They may be the same image, or overlap, which takes a frame of
    /// scratch memory. Pixels that no effect reaches keep their bits. On an error, nothing is written.
    Status render(const Scene& scene, ConstImageView source, ImageView target, const View& view = {});

    /// The same for one plane of a frame. Colour effects apply only if it `holds_color`.
    Status render_plane(const Scene& scene, ConstImageView source, ImageView target, const Plane& plane,
                        const View& view = {});

    /// The same for a frame of video, whose planes are bent as they are and must not overlap the source's.
    /// Colour effects work as on RGB, and samples that no effect reaches keep their bits.
    Status render_yuv(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                      const YuvFormat& format, const View& view = {});

    [[nodiscard]] int threads() const;

    /// The instruction set in use, such as "AVX2". If the environment variable FLINCH_MAX_INSTRUCTION_SET
    /// holds such a name when the library is loaded, no better set is used.
    [[nodiscard]] static std::string_view instruction_set();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace flinch
