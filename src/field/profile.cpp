#include <algorithm>
#include <cmath>

#include "field/field.hpp"

namespace flinch {

Profile::Profile(std::vector<double> points) : shape_(drawn) {
    Table table;
    table.knots = std::vector<float>(points.size() + 2 + table_padding);
    std::copy(points.begin(), points.end(), table.knots.begin() + 1);
    const double segments_per_unit = static_cast<double>(points.size() + 1) / 2;
    for (std::size_t i = 0; i <= points.size(); ++i) {
        table.peak = std::max<double>(table.peak, std::abs(table.knots[i]));
        table.steepness =
            std::max(table.steepness, std::abs(table.knots[i + 1] - table.knots[i]) * segments_per_unit);
    }
    table.points = std::move(points);
    table_ = std::make_shared<const Table>(std::move(table));
}

std::span<const double> Profile::points() const {
    if (!table_) return {};
    return table_->points;
}

}  // namespace flinch
