#pragma once

#include <glm/glm.hpp>

#include "io/model/binary.hpp"
#include "io/model/gltf/asset.hpp"

namespace flinch::io::gltf {

/// Elements of 1 to 16 numbers, read in place. Many primitives may each use a little of one large accessor,
/// so it is never copied out whole. Its bounds are checked when it is made.
struct Accessor {
    /// An element that takes the place of the one in `data`.
    struct Substitute {
        std::size_t index;
        const char* data;
    };

    std::size_t count = 0;
    int components = 1;
    Scalar type = Scalar::f32;
    bool is_normalized = false;
    const char* data = nullptr;  // Null for zeros.
    std::size_t stride = 0;
    std::vector<Substitute> sparse{};  // In order.

    /// Components that it lacks are 0. `index` is below `count`.
    glm::dvec4 operator[](std::size_t index) const { return column(index, 0); }

    /// Four components of a matrix.
    [[nodiscard]] glm::dvec4 column(std::size_t index, int column) const;
};

/// Makes each of an asset's accessors once.
class Accessors {
public:
    explicit Accessors(Asset& asset) : asset_(asset) {}

    /// The one that `index` names, which must have at least `least_count` elements of one of the `types`,
    /// such as "VEC3". It lasts as long as this does.
    const Accessor& get(const Value& index, std::initializer_list<std::string_view> types,
                        std::size_t least_count = 0);

    /// Gives the accessor that `index` names the data that a decoder has made for it.
    void replace(const Value& index, Accessor decoded);

private:
    Accessor make(const Value& json);
    const char* locate(const Value& source, std::size_t count, std::size_t size, std::size_t stride);

    Asset& asset_;
    std::map<std::size_t, const Accessor*> by_index_;
    std::deque<Accessor> made_;
};

}  // namespace flinch::io::gltf
