#include "gl/map_pool.hpp"

#include <algorithm>

namespace flinch::gl {

Status MapPool::hold(Maps maps) {
    std::erase_if(residents_, [](const Resident& resident) { return resident.texels.expired(); });
    std::size_t kept = place(maps);
    if (used_ > texels_.capacity()) {
        residents_.clear();
        used_ = 0;
        kept = place(maps);
    }
    if (used_ > gl_.array_capacity()) {
        residents_.clear();
        return error(ErrorCode::over_limit, "the live maps are over this GPU's limit of {} pixels in all",
                     {gl_.array_capacity()});
    }
    texels_.reserve(used_);
    for (const Resident& resident : std::span(residents_).subspan(kept)) upload(resident);
    return {};
}

const MapPool::Resident* MapPool::find(const std::shared_ptr<const Texels>& map) const {
    const auto found = std::find_if(residents_.begin(), residents_.end(),
                                    [&](const Resident& r) { return r.texels.lock() == map; });
    return found != residents_.end() ? &*found : nullptr;
}

std::size_t MapPool::place(Maps maps) {
    const std::size_t before = residents_.size();
    for (const auto* map : maps) {
        if (find(*map) != nullptr) continue;
        residents_.push_back({*map, used_});
        used_ += static_cast<std::size_t>((*map)->size.width) * (*map)->size.height;
    }
    return before;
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
