#include "io/model/gltf/material.hpp"

#include <algorithm>
#include <cmath>

#include "io/model/gltf/constants.hpp"

namespace flinch::io::gltf {
namespace {

AlphaMode alpha_mode_of(const Value& mode) {
    const auto* const found = std::ranges::find(alpha_mode_names, mode.text("OPAQUE"));
    if (found == alpha_mode_names.end()) throw mode.expected("OPAQUE, MASK or BLEND");
    return static_cast<AlphaMode>(found - alpha_mode_names.begin());
}

Edge edge_of(const Value& wrap) {
    const std::size_t mode = wrap.integer(wrap_repeat);
    return mode == wrap_clamp ? Edge::clamp : mode == wrap_mirror ? Edge::mirror : Edge::wrap;
}

/// KHR_texture_transform scales, then turns anticlockwise as the picture is seen, and then moves.
glm::dmat3x2 matrix_of(const Value& transform) {
    const glm::dvec2 scale = transform["scale"].vector(glm::dvec2(1));
    const double angle = transform["rotation"].number(0);
    return {glm::dvec2(std::cos(angle), -std::sin(angle)) * scale.x,
            glm::dvec2(std::sin(angle), std::cos(angle)) * scale.y,
            transform["offset"].vector(glm::dvec2(0))};
}

/// An extension's picture comes first, since the core's is then only a fallback.
Value source_of(const Value& texture) {
    for (const char* const name : {"EXT_texture_webp", "EXT_texture_avif"}) {
        if (Value source = texture.extension(name)["source"]) return source;
    }
    return texture["source"];
}

void read_texture(Asset& asset, const Value& info, MappedMaterial& mapped) {
    const Value transform = info.extension("KHR_texture_transform");
    mapped.uv_set = transform["texCoord"].integer(info["texCoord"].integer(0));
    mapped.uv_transform = matrix_of(transform);

    const Value texture = info["index"].item_of(asset["textures"]);
    const Value sampler = texture["sampler"] ? texture["sampler"].item_of(asset["samplers"]) : Value();
    mapped.material.edges = {edge_of(sampler["wrapS"]), edge_of(sampler["wrapT"])};
    mapped.material.is_pixelated = sampler["magFilter"].integer(filter_linear) == filter_nearest;
    mapped.material.texture = asset.image(source_of(texture));
}

}  // namespace

MappedMaterial read_material(Asset& asset, const Value& json) {
    const Value glossy = json.extension("KHR_materials_pbrSpecularGlossiness");
    const Value metallic = json["pbrMetallicRoughness"];
    const Value factor = glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"];
    const glm::dvec4 color = glm::clamp(factor.vector(glm::dvec4(1)), 0.0, 1.0);
    MappedMaterial mapped{{.color = {color.r, color.g, color.b},
                           .alpha_mode = alpha_mode_of(json["alphaMode"]),
                           .alpha = color.a,
                           .alpha_cutoff = std::clamp(json["alphaCutoff"].number(0.5), 0.0, 2.0),
                           .is_double_sided = json["doubleSided"].is_true(),
                           .is_unlit = static_cast<bool>(json.extension("KHR_materials_unlit"))}};
    if (const Value info = glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"])
        read_texture(asset, info, mapped);
    return mapped;
}

}  // namespace flinch::io::gltf
