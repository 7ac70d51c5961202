#include "gl/binner.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace flinch::gl {
namespace {

constexpr std::uint32_t has_more = 0x8000'0000;
constexpr int region_side = 8;  // In tiles.

std::size_t mask_words(const Tiling& tiling, std::size_t rings) {
    return (rings + 31) / 32 * divide_up(tiling.tiles.width, region_side) *
           divide_up(tiling.tiles.height, region_side);
}

/// The smallest tiles, from `shift` up, whose lists are sure to fit.
Tiling choose_tiling(const Api& gl, const Field& field, const Grid& grid, Size size, int shift) {
    const double budget = static_cast<double>(std::min<std::size_t>(gl.array_capacity(), 16 << 20));
    for (;; ++shift) {
        Tiling tiling{shift, {divide_up(size.width, 1 << shift), divide_up(size.height, 1 << shift)}};
        const Vec2 tile = grid.step * (1 << shift);
        const double diagonal = std::hypot(tile.x, tile.y);
        const auto count = static_cast<double>(tiling.count());
        double words = count;
        for (const Ring& ring : field.rings) {
            // Every tile that takes the ring lies wholly inside this wider one.
            const double reach = ring.half_width * 1.01 + diagonal * ring.oval.stretch();
            const double area = std::numbers::pi / (ring.oval.x_scale * ring.oval.y_scale) *
                                (reach < ring.radius ? 4 * ring.radius * reach
                                                     : (ring.radius + reach) * (ring.radius + reach));
            words += std::min(area / (tile.x * tile.y), count);
        }
        tiling.most_words = static_cast<std::size_t>(words) + 1;
        if (tiling.count() == 1 ||
            (words < budget && static_cast<double>(mask_words(tiling, field.rings.size())) < budget))
            return tiling;
    }
}

}  // namespace

Binner::~Binner() {
    if (context_.gl.has_compute() && context_.is_current()) context_.gl.DeleteBuffers(1, &masks_);
}

Tiling Binner::bin_on_cpu(const Field& field, const Grid& grid, Size size) {
    // A GPU draws a large frame faster than the CPU can bin it into small tiles. Software is the opposite.
    const bool is_large = static_cast<double>(size.width) * size.height > 3e6;
    const Tiling tiling = choose_tiling(context_.gl, field, grid, size,
                                        context_.gl.is_software ? 3
                                        : is_large              ? 5
                                                                : 4);
    const int side = 1 << tiling.shift;
    const Vec2 density = Vec2{1, 1} / (grid.step * side);
    const Vec2 first = grid.position(0, 0);
    const auto tile_at = [](double position, int count) {
        return static_cast<int>(std::clamp(position, 0.0, static_cast<double>(count)));
    };

    // A counting sort, by way of the one or two runs of tiles that a ring crosses in each row of them.
    runs_.clear();
    words_.assign(tiling.count(), 0);
    for (std::uint32_t index = 0; index < field.rings.size(); ++index) {
        const Ring& ring = field.rings[index];
        const Vec2 center = ring.center - first;
        const double reach = ring.reach().y;
        const int last_row = tile_at((center.y + reach) * density.y + 1, tiling.tiles.height);
        for (int row = tile_at((center.y - reach) * density.y, tiling.tiles.height); row < last_row; ++row) {
            const double top = row * side * grid.step.y - center.y;
            const auto edges = ring.crossings(top, top + (side - 1) * grid.step.y);
            const auto column = [&](double x, double more) {
                return row * tiling.tiles.width +
                       tile_at((center.x + x) * density.x + more, tiling.tiles.width);
            };
            const auto add = [&](std::uint32_t from, std::uint32_t to) {
                if (from < to) runs_.push_back({index, from, to});
                for (; from < to; ++from) ++words_[from];
            };
            const int middle = column(edges[1], 1);
            add(column(edges[0], 0), middle);
            add(std::max(middle, column(edges[2], 0)), column(edges[3], 1));
        }
    }

    // Each list is filled from its end, which leaves its start in the tile's word.
    auto end = static_cast<std::uint32_t>(tiling.count());
    for (std::uint32_t& word : words_) word = word != 0 ? end += word : 0;
    words_.resize(end);
    for (std::size_t tile = 0; tile < tiling.count(); ++tile) {
        if (words_[tile] != 0) words_[words_[tile] - 1] = has_more;  // Cancels below.
    }
    std::for_each(runs_.rbegin(), runs_.rend(), [&](const Run& run) {
        for (std::uint32_t tile = run.first_tile; tile < run.last_tile; ++tile)
            words_[--words_[tile]] ^= run.ring | has_more;
    });

    lists_.reserve(words_.size());
    lists_.write<std::uint32_t>(0, words_);
    return tiling;
}

Result<Tiling> Binner::bin_on_gpu(const Field& field, const Grid& grid, Size size, const FrameData& data,
                                  Programs& programs) {
    const Api& gl = context_.gl;
    const Tiling tiling = choose_tiling(gl, field, grid, size, 4);
    const auto rings = static_cast<int>(field.rings.size());
    const int across = divide_up(tiling.tiles.width, region_side);
    const int down = divide_up(tiling.tiles.height, region_side);

    const ComputeGuard guard(gl);
    lists_.reserve(tiling.most_words);
    gl.BindImageTexture(0, lists_.id(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32UI);
    if (masks_ == 0) gl.GenBuffers(1, &masks_);
    gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, masks_);
    if (const std::size_t bytes = 4 * (1 + mask_words(tiling, field.rings.size())); bytes > mask_bytes_) {
        mask_bytes_ = bytes + bytes / 2;
        gl.BufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(mask_bytes_), nullptr,
                      GL_DYNAMIC_COPY);
    }

    const auto run = [&](const Pass& pass, int x, int y, int z) -> Status {
        auto program = programs.use({.pass = &pass});
        if (!program) return program.error();
        program->set("grid", {&data.grid, 1});
        program->set("tiles", tiling.tiles.width, tiling.tiles.height, tiling.shift);
        program->set("ring_count", rings);
        gl.DispatchCompute(x, y, z);
        gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                         GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
        return {};
    };
    if (auto status = run(passes::bin_regions, divide_up(rings, 32 * 64), across, down); !status)
        return status.error();
    if (auto status = run(passes::bin_tiles, across, down, 1); !status) return status.error();
    return tiling;
}

}  // namespace flinch::gl
