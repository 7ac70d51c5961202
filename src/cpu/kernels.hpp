#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <flinch/image.hpp>

#include "field/field.hpp"

// The SIMD kernels and the memory that they share. Each call dispatches to the best instruction set.
namespace flinch::cpu {

// A block is the unit of work: its offsets are summed and its pixels resampled, or it is copied whole.
// Blocks lie on a fixed grid, which is why the number of threads changes no byte.
inline constexpr int block_width = 16;
inline constexpr int block_height = 8;
inline constexpr int block_pixels = block_width * block_height;

/// Of a block's pixel. std::div would be a call.
constexpr std::array<int, 2> row_and_column(int pixel) { return {pixel / block_width, pixel % block_width}; }

using BlockPlane = std::array<float, block_pixels>;

/// In samples of the image being drawn.
struct alignas(64) OffsetBlock {
    BlockPlane x;
    BlockPlane y;
};

/// Zeros change nothing.
struct alignas(64) TintBlock {
    std::array<BlockPlane, 3> rgb;  // Factors, each less 1.
    BlockPlane glow;
};

/// Pixels in floats: one plane for each channel in memory order, with the values that would be stored.
struct alignas(64) ColorBlock {
    std::array<BlockPlane, 4> channels;
};

/// One row of blocks, short enough to stay in cache. The sums of a block that has not moved are all zeros.
struct Strip {
    static constexpr int max_blocks = 32;
    static constexpr int max_width = max_blocks * block_width;
    using Flags = std::array<bool, max_blocks>;
    using Offsets = std::array<OffsetBlock, max_blocks>;

    /// One mask over the strip.
    struct Weights {
        int mask = no_mask;
        Flags is_open{};   // Whether any of a block's weights is above 0.
        Offsets levels{};  // In x, for the open blocks.
    };

    int left = 0;  // The first block's top left sample.
    int top = 0;
    int blocks = 0;
    bool is_lit = false;  // Whether the slopes are in use.
    Flags is_moved{};
    Flags is_tinted{};
    Offsets offsets{};
    alignas(64) std::array<BlockPlane, max_blocks> slopes{};  // Towards the light.
    std::array<TintBlock, max_blocks> tints{};

    Weights weights;
    Weights overall;
    Offsets layer{};  // One map, before it is weighed.
};

/// Blocks of a strip, from `first` up to `last`.
struct BlockRange {
    int first;
    int last;
};

/// Replaces the strip's sums with the field's, and marks the blocks that it reaches. `rings` are those
/// nearby, in order.
void sum_field(const Field& field, std::span<const Ring* const> rings, const Grid& grid, Strip& strip);

/// The rings have one mask, which the strip holds, or none. Decals are not among them.
void add_rings(const Field& field, std::span<const Ring* const> rings, const Grid& grid, Strip& strip);

enum class Deposit : std::uint8_t { add, replace, replace_x };

/// A map's offsets, with no regard to its window or mask.
void read_map(const MapLayer& map, const Grid& grid, const Strip& strip, BlockRange range, Deposit deposit,
              Strip::Offsets& offsets);

struct Source {
    ConstImageView image;
    Edge edge = Edge::clamp;
    double white = 1;        // The largest stored value of an integer image.
    double blank = 0;        // What Edge::transparent reads,
    double blank_alpha = 0;  // and in the last of two or four channels.
};

/// A block's offsets, and the sample of the source that its top left one counts from.
struct Block {
    const OffsetBlock* offsets;
    int left;
    int top;
};

/// Each reads a source anywhere, with one of the two filters.
void sample_bilinear(const Source& source, const Block& block, ColorBlock& colors);
void sample_smooth(const Source& source, const Block& block, ColorBlock& colors);

/// Where a block's pixels go.
struct Output {
    std::byte* pixels;
    std::ptrdiff_t stride;
};

/// Straight into the source's own format.
void draw_smooth(const Source& source, const Block& block, Output output);

/// The planes of a frame of video. Where it has alpha, each has a copy of that as a second channel.
struct Video {
    std::array<Source, 3> planes;
    std::array<Grid, 3> grids;
    std::array<std::array<float, 4>, 3> to_rgb;  // From the three stored values and 1, to 0..white.
    std::array<std::array<float, 3>, 3> from_rgb;
    bool joins_chroma;  // If so, the second plane has the third as its second channel.

    [[nodiscard]] bool has_alpha() const { return planes[0].image.format.has_alpha(); }
};

/// One image to draw.
struct Job {
    const Field& field;
    Grid grid;
    Source source;
    const Video* video = nullptr;  // If the source is one of its planes, and takes colour from the others.
    std::size_t plane = 0;
};

/// Gives dispersion, tint and light to a block that was sampled with the field's filter.
void paint(const Job& job, const Strip& strip, int block, ColorBlock& colors);

/// Draws the moved blocks into `target`, which must not overlap the source.
/// If `copies_rest`, the other blocks are copied on the way, while their rows are in cache.
void resample(const Job& job, const ImageView& target, const Strip& strip, bool copies_rest);

std::string_view instruction_set();

}  // namespace flinch::cpu
