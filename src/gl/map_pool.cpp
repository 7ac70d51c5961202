#include "gl/map_pool.hpp"

#include <algorithm>

namespace flinch::gl {

Status MapPool::hold(Maps maps) {
    std::erase_if(residents_, [](const Resident& resident) { return resident.texels.expired(); });
    std::size_t uploaded = used_;
    place(maps);
    if (used_ > texels_.capacity()) {
        residents_.clear();
        uploaded = used_ = 0;
        place(maps);
    }
    if (used_ > gl_.array_capacity()) {
        residents_.clear();
        return error(ErrorCode::over_limit, "the live maps are over this GPU's limit of {} pixels in all",
                     {gl_.array_capacity()});
    }
    texels_.reserve(used_);
    for (const Resident& resident : residents_) {
        if (resident.start >= uploaded) upload(resident);
    }
    return {};
}

std::size_t MapPool::find(const std::shared_ptr<const Texels>& map) const {
    const auto is_before = [&](const Resident& resident) { return resident.texels.owner_before(map); };
    return std::partition_point(residents_.begin(), residents_.end(), is_before) - residents_.begin();
}

void MapPool::place(Maps maps) {
    for (const auto* map : maps) {
        const std::size_t found = find(*map);
        if (found < residents_.size() && !map->owner_before(residents_[found].texels)) continue;
        residents_.push_back({*map, used_});
        for (std::size_t i = residents_.size() - 1; i > found; --i)  // Far less code than `insert`.
            std::swap(residents_[i], residents_[i - 1]);
        used_ += static_cast<std::size_t>((*map)->size.width) * (*map)->size.height;
    }
}

void MapPool::upload(const Resident& resident) const {
    const auto texels = resident.texels.lock();
    const auto [width, height] = texels->size;
    const int batch = std::min((1 << 16) / width + 1, height);  // Rows.
    std::vector<std::array<float, 2>> pairs(static_cast<std::size_t>(width) * batch);
    for (int top = 0; top < height; top += batch) {
        std::size_t count = 0;
        for (int y = top; y < std::min(top + batch, height); ++y) {
            const float* const row = texels->row(y);
            for (int x = 0; x < width; ++x) pairs[count++] = {row[x], row[texels->plane_length() + x]};
        }
        texels_.write<std::array<float, 2>>(resident.start + static_cast<std::size_t>(top) * width,
                                            {pairs.data(), count});
    }
}

}  // namespace flinch::gl
