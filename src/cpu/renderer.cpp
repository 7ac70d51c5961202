#include <algorithm>
#include <atomic>
#include <cstring>

#include <flinch/cpu_renderer.hpp>
#include <flinch/image_buffer.hpp>
#include <flinch/limits.hpp>
#include <flinch/yuv.hpp>

#include "base/checks.hpp"
#include "cpu/kernels.hpp"
#include "cpu/ring_bins.hpp"
#include "cpu/thread_pool.hpp"
#include "cpu/video_planes.hpp"

namespace flinch {
namespace cpu {
namespace {

/// Copies the blocks of one band whose mark is `wanted`, in as few calls as it can.
void copy_blocks(const ConstImageView& from, const ImageView& to, int top,
                 std::span<const std::uint8_t> marks, bool wanted) {
    const auto blocks = static_cast<int>(marks.size());
    const auto find = [&](int first, bool mark) {
        const void* found =
            std::memchr(marks.data() + first, mark ? 1 : 0, static_cast<std::size_t>(blocks - first));
        return found != nullptr ? static_cast<int>(static_cast<const std::uint8_t*>(found) - marks.data())
                                : blocks;
    };
    const int rows = std::min(block_height, to.size.height - top);
    const std::ptrdiff_t from_stride = from.row_step();
    const std::ptrdiff_t to_stride = to.row_step();
    for (int first = find(0, wanted); first < blocks;) {
        const int last = find(first, !wanted);
        const int left = first * block_width;
        const std::ptrdiff_t columns = std::min(last * block_width, to.size.width) - left;
        const std::ptrdiff_t bytes = columns * to.format.pixel_bytes();
        const int rows_a_copy = from_stride == bytes && to_stride == bytes ? rows : 1;
        const std::byte* const in = from.at(left, top);
        std::byte* const out = to.at(left, top);
        for (int row = 0; row < rows; row += rows_a_copy) {
            std::memcpy(out + row * to_stride, in + row * from_stride,
                        static_cast<std::size_t>(bytes * rows_a_copy));
        }
        first = find(last, wanted);
    }
}

int thread_count(int wanted) {
    return std::clamp(wanted != 0 ? wanted : static_cast<int>(std::thread::hardware_concurrency()), 1,
                      limits::threads);
}

}  // namespace
}  // namespace cpu

class CpuRenderer::Impl {
public:
    explicit Impl(CpuOptions options)
        : threads_(cpu::thread_count(options.threads)),
          host_for_(std::move(options.parallel_for)),
          pool_(host_for_ ? 0 : threads_ - 1),
          strips_(static_cast<std::size_t>(threads_)) {}

    [[nodiscard]] int threads() const { return threads_; }

    Status render(const Scene& scene, const ConstImageView& source, const ImageView& target,
                  const Plane& plane, const Grid& grid, const View& view) {
        if (auto status = check_pair(source, target); !status) return status;
        if (auto status = check_view(view); !status) return status;
        evaluate(scene, plane.frame, view, field_);
        draw_anywhere({field_, grid, {source, field_.edge, source.format.white(), plane.blank, plane.blank}},
                      target);
        return {};
    }

    Status render(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                  const YuvFormat& format, const View& view) {
        if (auto status = cpu::check_planes(source, target, format); !status) return status;
        if (auto status = check_view(view); !status) return status;
        evaluate(scene, place_of(0, source.planes[0].size, format).frame, view, field_);
        const cpu::Video video = planes_.prepare(source, format, field_);
        for (std::size_t i = 0; i < video.planes.size(); ++i) {
            if (video.planes[i].image.pixels == nullptr) continue;
            draw_anywhere({field_, video.grids[i], video.planes[i], &video, i},
                          planes_.target_for(video, i, target));
            planes_.finish(video, i, target);
        }
        return {};
    }

private:
    /// The target may overlap the source.
    void draw_anywhere(const cpu::Job& job, const ImageView& target) {
        const ConstImageView& source = job.source.image;
        bins_.fill(field_.rings, job.grid, target.size);
        blocks_ = {divide_up(target.size.width, cpu::block_width),
                   divide_up(target.size.height, cpu::block_height)};
        marks_.resize(static_cast<std::size_t>(blocks_.width) * blocks_.height);

        if (!may_overlap(source, target)) return draw(job, target, true);
        // No pixel may change until every read is done. In place, only the blocks that moved are written.
        const bool is_in_place = source.pixels == target.pixels && source.row_step() == target.row_step();
        const ImageView scratch = cpu::reuse(scratch_, target.size, target.format);
        if (is_in_place && field_.empty()) return;
        draw(job, scratch, !is_in_place);
        if (!is_in_place) std::fill(marks_.begin(), marks_.end(), 1);
        for_each_band([&](int band, cpu::Strip&) {
            cpu::copy_blocks(scratch, target, band * cpu::block_height, marks_of(band), true);
        });
    }

    /// Resamples the blocks that the field reaches.
    void draw(const cpu::Job& job, const ImageView& target, bool copies_rest) {
        for_each_band([&](int band, cpu::Strip& strip) {
            const std::span marks = marks_of(band);
            strip.top = band * cpu::block_height;
            for (int block = 0; block < blocks_.width; block += cpu::Strip::max_blocks) {
                strip.left = block * cpu::block_width;
                strip.blocks = std::min(cpu::Strip::max_blocks, blocks_.width - block);
                cpu::sum_field(field_, bins_.near(strip.left, strip.top), job.grid, strip);
                std::copy_n(strip.is_moved.begin(), strip.blocks, &marks[block]);
                if (strip.is_moved == cpu::Strip::Flags{}) continue;
                cpu::resample(job, target, strip, copies_rest);
                if (copies_rest) std::fill_n(&marks[block], strip.blocks, 1);
            }
            if (copies_rest) cpu::copy_blocks(job.source.image, target, strip.top, marks, false);
        });
    }

    /// Calls `visit(band, workspace)` for each row of blocks, on all threads.
    void for_each_band(auto visit) {
        // Neighbouring bands read the same source rows, so a thread takes several. It takes fewer as
        // the frame runs out, so that all threads finish together.
        const int count = blocks_.height;
        const int workers = std::min(threads_, count);
        std::atomic<int> next = 0;
        const auto work = [&](int worker) {
            for (int first = next; first < count; first = next) {
                const int last = first + divide_up(count - first, 4 * workers);
                if (!next.compare_exchange_weak(first, last)) continue;
                for (int band = first; band < last; ++band) visit(band, strips_[worker]);
            }
        };
        if (workers == 1) return work(0);
        const std::function<void(int)> job = std::cref(work);
        host_for_ ? host_for_(workers, job) : pool_.run(workers, job);
    }

    std::span<std::uint8_t> marks_of(int band) {
        const auto width = static_cast<std::size_t>(blocks_.width);
        return std::span(marks_).subspan(band * width, width);
    }

    int threads_;
    decltype(CpuOptions::parallel_for) host_for_;
    cpu::ThreadPool pool_;
    std::vector<cpu::Strip> strips_;  // One for each thread.
    Field field_;
    cpu::RingBins bins_;
    cpu::VideoPlanes planes_;
    ImageBuffer scratch_;
    Size blocks_;
    std::vector<std::uint8_t> marks_;  // For each block, whether resampling wrote it.
};

CpuRenderer::CpuRenderer(CpuOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {}
CpuRenderer::CpuRenderer(CpuRenderer&&) noexcept = default;
CpuRenderer& CpuRenderer::operator=(CpuRenderer&&) noexcept = default;
CpuRenderer::~CpuRenderer() = default;

Status CpuRenderer::render(const Scene& scene, ConstImageView source, ImageView target, const View& view) {
    return impl_->render(scene, source, target, {.frame = target.size}, {}, view);
}

Status CpuRenderer::render_plane(const Scene& scene, ConstImageView source, ImageView target,
                                 const Plane& plane, const View& view) {
    const Range stored =
        source.format.sample == Sample::f32 ? ranges::amplitude : Range{0, source.format.white()};
    if (auto status = check_plane(plane, stored); !status) return status;
    return impl_->render(scene, source, target, plane, Grid::of(plane), view);
}

Status CpuRenderer::render_yuv(const Scene& scene, const ConstYuvView& source, const YuvView& target,
                               const YuvFormat& format, const View& view) {
    return impl_->render(scene, source, target, format, view);
}

int CpuRenderer::threads() const { return impl_->threads(); }

std::string_view CpuRenderer::instruction_set() { return cpu::instruction_set(); }

}  // namespace flinch
