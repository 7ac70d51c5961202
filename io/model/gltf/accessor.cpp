#include "io/model/gltf/accessor.hpp"

#include <algorithm>
#include <limits>

namespace flinch::io::gltf {
namespace {

Scalar scalar_of(const Value& component_type) {
    switch (component_type.integer()) {  // OpenGL's numbers.
        case 5120: return Scalar::i8;
        case 5121: return Scalar::u8;
        case 5122: return Scalar::i16;
        case 5123: return Scalar::u16;
        case 5125: return Scalar::u32;
        case 5126: return Scalar::f32;
        default: throw component_type.expected("one of glTF's component types");
    }
}

int components_of(std::string_view type) {
    return type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
}

}  // namespace

glm::dvec4 Accessor::column(std::size_t index, int column) const {
    const auto substitute = std::ranges::lower_bound(sparse, index, {}, &Substitute::index);
    const bool is_substituted = substitute != sparse.end() && substitute->index == index;
    if (!is_substituted && data == nullptr) return glm::dvec4(0);
    const char* const element = is_substituted ? substitute->data : data + index * stride;
    return with_type(type, [&]<class Number>(Number) {
        glm::dvec4 vector(0);
        for (int i = 0; i < std::min(components, 4); ++i)
            vector[i] = static_cast<double>(load<Number>(element + (4 * column + i) * sizeof(Number)));
        if (!is_normalized || std::is_floating_point_v<Number>) return vector;
        return glm::max(vector / static_cast<double>(std::numeric_limits<Number>::max()), -1.0);
    });
}

const Accessor& Accessors::get(const Value& index, std::initializer_list<std::string_view> types,
                               std::size_t least_count) {
    const Value json = index.item_of(asset_["accessors"]);
    const std::string_view type = json["type"].text();
    if (!std::ranges::contains(types, type))
        throw json["type"].expected(fmt::format("{} for {}", fmt::join(types, " or "), index.place()));
    const Accessor*& accessor = by_index_[index.integer()];
    if (accessor == nullptr) accessor = &made_.emplace_back(make(json));
    if (accessor->components != components_of(type))
        throw json.error("its compressed data is of another type");
    if (accessor->count < least_count)
        throw index.error(fmt::format("it has {} elements, expected {}", accessor->count, least_count));
    return *accessor;
}

void Accessors::replace(const Value& index, Accessor decoded) {
    decoded.is_normalized = index.item_of(asset_["accessors"])["normalized"].is_true();
    by_index_[index.integer()] = &made_.emplace_back(std::move(decoded));
}

/// Where `source`'s bufferView and byteOffset lead, if there is room there for `count` items.
const char* Accessors::locate(const Value& source, std::size_t count, std::size_t size, std::size_t stride) {
    const std::string_view view = asset_.view(source["bufferView"]);
    const std::size_t offset = source["byteOffset"].integer(0);
    const std::size_t end = offset + (count > 0 ? (count - 1) * stride + size : 0);
    if (end > view.size())
        throw source.error(fmt::format("it ends at byte {}, but its buffer view has {}", end, view.size()));
    return view.data() + offset;
}

Accessor Accessors::make(const Value& json) {
    Accessor accessor{.count = json["count"].integer(),
                      .components = components_of(json["type"].text()),
                      .type = scalar_of(json["componentType"]),
                      .is_normalized = json["normalized"].is_true()};
    const std::size_t size = accessor.components * size_of(accessor.type);
    if (const Value view = json["bufferView"]) {
        const Value stride = view.item_of(asset_["bufferViews"])["byteStride"];
        accessor.stride = stride.integer(0) != 0 ? stride.integer() : size;
        if (accessor.stride < size || accessor.stride > 65'536)
            throw stride.expected(fmt::format("{} to 65536", size));
        accessor.data = locate(json, accessor.count, size, accessor.stride);
    }
    if (const Value sparse = json["sparse"]) {
        const std::size_t count = sparse["count"].integer();
        const Scalar type = scalar_of(sparse["indices"]["componentType"]);
        const char* const indices = locate(sparse["indices"], count, size_of(type), size_of(type));
        const char* const values = locate(sparse["values"], count, size, size);
        asset_.reserve(count * sizeof(Accessor::Substitute));
        for (std::size_t i = 0; i < count; ++i) {
            const double index = load(type, indices + i * size_of(type));
            if (!(index >= 0 && index < static_cast<double>(accessor.count)))
                throw sparse.error(
                    fmt::format("it has the index {}, but there are {} elements", index, accessor.count));
            accessor.sparse.push_back({static_cast<std::size_t>(index), values + i * size});
        }
        std::ranges::sort(accessor.sparse, {}, &Accessor::Substitute::index);
    }
    return accessor;
}

}  // namespace flinch::io::gltf
