// STL, as text or binary. Its normals are the facets', and often wrong, so they are not read.
#include "io/model/bad_model.hpp"
#include "io/model/binary.hpp"
#include "io/model/formats.hpp"
#include "io/model/mesh_builder.hpp"
#include "io/model/text.hpp"

namespace flinch::io {
namespace {

constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

/// Materialise's programs put a colour for the whole model in the title.
std::optional<Float3> title_color(std::string_view title) {
    const std::size_t key = title.find("COLOR=");
    if (key == std::string_view::npos || key + 9 > title.size()) return {};
    const auto part = [&](std::size_t i) {
        return static_cast<float>(load<std::uint8_t>(&title[key + 6 + i])) / 255;
    };
    return Float3{part(0), part(1), part(2)};
}

/// Five bits a channel. Materialise has red lowest, and clears the top bit where a facet has a colour.
/// VisCAM and SolidView do the opposite on both counts.
std::optional<Float3> facet_color(unsigned bits, bool is_materialise) {
    if ((bits >> 15U == 1) == is_materialise) return {};
    const auto part = [&](unsigned shift) { return static_cast<float>(bits >> shift & 31U) / 31; };
    return is_materialise ? Float3{part(0), part(5), part(10)} : Float3{part(10), part(5), part(0)};
}

/// Gives whether there were colours.
bool read_binary(std::string_view bytes, std::size_t facets, MeshBuilder& builder) {
    const std::optional<Float3> overall = title_color(bytes.substr(0, title_bytes));
    bool has_colors = overall.has_value();
    std::array<MeshBuilder::Vertex, 3> corners;
    for (std::size_t i = 0; i < facets; ++i) {
        const char* const facet = &bytes[header_bytes + i * facet_bytes];
        const auto color = facet_color(load<std::uint16_t>(facet + 4 * sizeof(Float3)), overall.has_value());
        has_colors = has_colors || color;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            corners[corner] = {.position = load<Float3>(facet + (1 + corner) * sizeof(Float3)),
                               .color = color.value_or(overall.value_or(Float3{1, 1, 1}))};
        }
        builder.add_face(corners);
    }
    return has_colors;
}

Float3 read_position(Words& words) {
    Float3 position;
    for (float& part : position) {
        const auto number = words.next_number();
        if (!number) throw damaged("a vertex has {}, expected a number", excerpt(words.next()));
        part = static_cast<float>(*number);
    }
    return position;
}

void read_text(std::string_view text, MeshBuilder& builder) {
    Words words(text);
    std::vector<MeshBuilder::Vertex> corners;
    bool is_in_facet = false;  // Elsewhere, words may be a solid's name.
    bool has_ended = false;
    for (std::string word; !(word = lower_case(words.next())).empty();) {
        if (word == "facet" || word == "outer") {
            is_in_facet = true;
        } else if (word == "vertex" && is_in_facet) {
            corners.push_back({read_position(words)});
            has_ended = false;
        } else if (word == "endloop" || word == "endfacet") {
            builder.add_face(corners);
            corners.clear();
            is_in_facet = false;
        } else if (word.starts_with("endsolid")) {
            has_ended = true;
        }
    }
    if (!has_ended) throw damaged("it has no \"endsolid\"");
}

}  // namespace

std::vector<Mesh> read_stl(std::string_view bytes) {
    // A binary file's title may start with "solid" too, so its size decides. Text would promise over 7 GB.
    const std::size_t facets = bytes.size() >= header_bytes ? load<std::uint32_t>(&bytes[title_bytes]) : 0;
    MeshBuilder builder;
    MeshBuilder::Layout layout;
    if (bytes.size() >= header_bytes + facets * facet_bytes) {
        layout.has_colors = read_binary(bytes, facets, builder);
    } else if (!bytes.substr(0, header_bytes).contains('\0')) {
        read_text(bytes, builder);
    } else {
        throw damaged("its header promises {} triangles, but it has {} bytes", facets, bytes.size());
    }
    std::vector<Mesh> meshes;
    builder.finish(layout, {}, meshes);
    return meshes;
}

}  // namespace flinch::io
