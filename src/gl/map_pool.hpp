#pragma once

#include <memory>
#include <vector>

#include "field/field.hpp"
#include "gl/objects.hpp"

namespace flinch::gl {

/// The texels of all maps in one array, so that any number of them take one texture unit. A map is
/// uploaded once, and stays until its room is needed.
class MapPool {
public:
    using Maps = std::span<const std::shared_ptr<const Texels>* const>;

    explicit MapPool(const Context& context)
        : gl_(context.gl), texels_(context, texels_unit, {GL_RG32F, GL_RG, GL_FLOAT}) {}

    /// Uploads the maps that it lacks, and binds the array.
    Status hold(Maps maps);

    /// Where a map that is held starts.
    [[nodiscard]] std::size_t start_of(const std::shared_ptr<const Texels>& map) const {
        return residents_[find(map)].start;
    }

    /// The same as a column and a row, which floats hold exactly.
    [[nodiscard]] std::array<std::size_t, 2> place_of(const std::shared_ptr<const Texels>& map) const {
        return {start_of(map) % (std::size_t{1} << gl_.row_shift), start_of(map) >> gl_.row_shift};
    }

private:
    struct Resident {
        std::weak_ptr<const Texels> texels;
        std::size_t start;
    };

    /// Where the map is, or would go.
    [[nodiscard]] std::size_t find(const std::shared_ptr<const Texels>& map) const;

    /// Gives a place to each map that has none.
    void place(Maps maps);
    void upload(const Resident& resident) const;

    const Api& gl_;
    ArrayTexture texels_;
    std::vector<Resident> residents_;  // In order of their owners.
    std::size_t used_ = 0;
};

}  // namespace flinch::gl
