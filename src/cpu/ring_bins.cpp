#include "cpu/ring_bins.hpp"

#include <algorithm>
#include <numeric>

namespace flinch::cpu {
namespace {

/// The first and last samples that a ring may reach.
struct Bounds {
    int left;
    int top;
    int right;
    int bottom;
};

}  // namespace

void RingBins::fill(std::span<const Ring> rings, const Grid& grid, Size size) {
    const auto bounds_of = [&, density = Vec2{1, 1} / grid.step](const Ring& ring) {
        const auto index = [](double position, int length) {
            return static_cast<int>(std::clamp(position, 0.0, length - 1.0));
        };
        const Vec2 center = (ring.center - grid.origin) * density;
        const Vec2 reach = density * ring.reach();
        return Bounds{index(center.x - reach.x, size.width), index(center.y - reach.y, size.height),
                      index(center.x + reach.x, size.width), index(center.y + reach.y, size.height)};
    };

    // A ring takes an entry for each cell height that it covers, and at most two more, in each column.
    std::size_t ring_columns = 0;
    std::size_t rows_covered = 0;
    for (const Ring& ring : rings) {
        const Bounds bounds = bounds_of(ring);
        const std::size_t columns = bounds.right / Strip::max_width - bounds.left / Strip::max_width + 1;
        ring_columns += columns;
        rows_covered += columns * static_cast<std::size_t>(bounds.bottom - bounds.top);
    }
    const auto budget = [&](std::size_t columns) { return (1 << 16) + 8 * rings.size() + 2 * columns; };
    height_shift_ = 0;
    while ((1 << height_shift_) < block_height || (rows_covered >> height_shift_) > budget(ring_columns))
        ++height_shift_;
    columns_ = (size.width - 1) / Strip::max_width + 1;

    // Room for these rings at any size and place, so that a ring which grows never causes an allocation.
    const auto columns = static_cast<std::size_t>(columns_);
    const std::size_t most_cells = columns * static_cast<std::size_t>(size.height / block_height + 1);
    const std::size_t most_ring_columns = rings.size() * columns;
    entries_.reserve(std::min(rings.size() * most_cells, budget(most_ring_columns) + 2 * most_ring_columns));

    // A counting sort. Each cell's count becomes its start, which filling moves on to its end.
    const auto for_each_entry = [&](auto visit) {
        for (const Ring& ring : rings) {
            const Bounds bounds = bounds_of(ring);
            const std::size_t first = cell_at(bounds.left, bounds.top);
            const std::size_t more_columns = cell_at(bounds.right, bounds.top) - first;
            const std::size_t last = cell_at(bounds.left, bounds.bottom);
            for (std::size_t column = 0; column <= more_columns; ++column) {
                for (std::size_t cell = first; cell <= last; cell += columns)
                    visit(ring, ends_[cell + column]);
            }
        }
    };
    ends_.assign(most_cells + 1, 0);
    for_each_entry([](const Ring&, std::size_t& count) { ++count; });
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::size_t{0});
    entries_.resize(ends_.back());
    for_each_entry([&](const Ring& ring, std::size_t& next) { entries_[next++] = &ring; });
}

std::span<const Ring* const> RingBins::near(int left, int top) const {
    const std::size_t cell = cell_at(left, top);
    const std::size_t start = cell == 0 ? 0 : ends_[cell - 1];
    return std::span(entries_).subspan(start, ends_[cell] - start);
}

std::size_t RingBins::cell_at(int x, int y) const {
    return static_cast<std::size_t>(y >> height_shift_) * columns_ + x / Strip::max_width;
}

}  // namespace flinch::cpu
