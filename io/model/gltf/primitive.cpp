#include "io/model/gltf/primitive.hpp"

#include <algorithm>
#include <utility>

#include <flinch/limits.hpp>

#include "io/model/gltf/compression.hpp"

namespace flinch::io::gltf {
namespace {

constexpr std::uint32_t unset = ~0U;

/// Those below are points and lines.
enum Mode : std::uint8_t { triangle_list = 4, triangle_strip, triangle_fan };

/// The places in a primitive's indices of one triangle's corners.
std::array<std::size_t, 3> corners_of(std::size_t triangle, std::size_t mode) {
    if (mode == triangle_list) return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
    if (mode == triangle_fan) return {0, triangle + 1, triangle + 2};
    const std::size_t odd = triangle % 2;
    return {triangle, triangle + 1 + odd, triangle + 2 - odd};
}

}  // namespace

const std::vector<Primitive>& Primitives::of_mesh(const Value& index) {
    const auto [known, is_new] = meshes_.try_emplace(index.index_in(asset_["meshes"]));
    if (!is_new) return known->second;
    for (const Value& json : index.item_of(asset_["meshes"])["primitives"].items()) {
        const std::size_t mode = json["mode"].integer(triangle_list);
        if (mode > triangle_fan) throw json["mode"].expected("0 to 6");
        if (mode < triangle_list || !json["attributes"]["POSITION"]) continue;
        if (Primitive primitive = read(json); !primitive.corners.empty())
            known->second.push_back(std::move(primitive));
    }
    return known->second;
}

Primitive Primitives::read(const Value& json) {
    Primitive primitive;
    primitive.material = &material_of(json["material"]);
    if (json.extension("KHR_draco_mesh_compression")) {
        primitive.corners = decode_draco(asset_, accessors_, json);
        count_triangles(primitive.corners.size() / 3);
    } else {
        primitive.corners = read_corners(json);
    }

    const Value attributes = json["attributes"];
    const std::size_t count = accessors_.get(attributes["POSITION"], {"VEC3"}).count;
    check_limit(count, limits::vertices, "vertices");
    for (const std::uint32_t corner : primitive.corners) {
        if (corner >= count)
            throw json.error(fmt::format("it has the index {}, but there are {} vertices", corner, count));
    }
    primitive.attributes = read_attributes(attributes, primitive.material->uv_set, count);
    for (const Value& target : json["targets"].items())
        primitive.targets.push_back(read_attributes(target, primitive.material->uv_set, count));
    for (int set = 0; const Value joints = attributes[fmt::format("JOINTS_{}", set)]; ++set) {
        primitive.influences.push_back(
            {&accessors_.get(joints, {"VEC4"}, count),
             &accessors_.get(attributes[fmt::format("WEIGHTS_{}", set)], {"VEC4"}, count)});
    }
    places_.resize(std::max(places_.size(), count), unset);
    renumber(primitive);
    return primitive;
}

const MappedMaterial& Primitives::material_of(const Value& index) {
    const Value materials = asset_["materials"];
    const auto [known, is_new] =
        materials_.try_emplace(index ? std::optional(index.index_in(materials)) : std::nullopt);
    if (is_new) known->second = read_material(asset_, index ? index.item_of(materials) : Value());
    return known->second;
}

Attributes Primitives::read_attributes(const Value& json, std::size_t uv_set, std::size_t count) {
    const auto attribute = [&](const std::string& name, std::initializer_list<std::string_view> types) {
        return json[name] ? &accessors_.get(json[name], types, count) : nullptr;
    };
    return {attribute("POSITION", {"VEC3"}), attribute("NORMAL", {"VEC3"}),
            attribute(fmt::format("TEXCOORD_{}", uv_set), {"VEC2"}), attribute("COLOR_0", {"VEC3", "VEC4"})};
}

std::vector<std::uint32_t> Primitives::read_corners(const Value& json) {
    const Accessor* const indices = json["indices"] ? &accessors_.get(json["indices"], {"SCALAR"}) : nullptr;
    if (indices != nullptr && indices->type != Scalar::u8 && indices->type != Scalar::u16 &&
        indices->type != Scalar::u32)
        throw json["indices"].error("its components are not unsigned integers");
    const std::size_t count =
        (indices != nullptr ? *indices : accessors_.get(json["attributes"]["POSITION"], {"VEC3"})).count;
    const std::size_t mode = json["mode"].integer(triangle_list);
    const std::size_t triangles = mode == triangle_list ? count / 3 : std::max<std::size_t>(count, 2) - 2;
    count_triangles(triangles);
    std::vector<std::uint32_t> corners;
    corners.reserve(3 * triangles);
    for (std::size_t triangle = 0; triangle < triangles; ++triangle) {
        for (const std::size_t place : corners_of(triangle, mode))
            corners.push_back(indices != nullptr ? static_cast<std::uint32_t>((*indices)[place].x) : place);
    }
    return corners;
}

void Primitives::count_triangles(std::size_t count) {
    triangles_ += count;
    check_limit(triangles_, limits::triangles, "triangles");
}

/// Lists the vertices that are in use, and has the corners refer to that list. It takes time for those alone.
void Primitives::renumber(Primitive& primitive) {
    std::vector<std::uint32_t>& used = primitive.vertices;
    for (const std::uint32_t corner : primitive.corners) {
        if (std::exchange(places_[corner], 0) == unset) used.push_back(corner);
    }
    std::ranges::sort(used);
    for (std::uint32_t i = 0; i < used.size(); ++i) places_[used[i]] = i;
    for (std::uint32_t& corner : primitive.corners) corner = places_[corner];
    for (const std::uint32_t vertex : used) places_[vertex] = unset;
}

}  // namespace flinch::io::gltf
