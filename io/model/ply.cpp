// Makes meshes of a PLY file's tables, by the names that its common writers use.
#include <algorithm>
#include <cmath>

#include "io/model/bad_model.hpp"
#include "io/model/formats.hpp"
#include "io/model/mesh_builder.hpp"
#include "io/model/ply_elements.hpp"
#include "io/model/text.hpp"

namespace flinch::io {
namespace {

using Vertex = MeshBuilder::Vertex;

/// Properties that make a vector together.
template <std::size_t size>
struct Columns {
    std::array<const PlyProperty*, size> parts{};
    double unit = 1;  // The stored value that means 1.

    explicit operator bool() const { return !std::ranges::contains(parts, nullptr); }

    std::array<float, size> operator[](std::size_t row) const {
        std::array<float, size> vector{};
        for (std::size_t i = 0; i < size; ++i) vector[i] = static_cast<float>(parts[i]->values[row] / unit);
        return vector;
    }
};

/// Alpha is not read: scanners leave it at 0 as often as at 255.
Columns<3> colors_of(const PlyElement& element) {
    Columns<3> colors{{element.scalar({"red", "r", "diffuse_red"}),
                       element.scalar({"green", "g", "diffuse_green"}),
                       element.scalar({"blue", "b", "diffuse_blue"})}};
    if (!colors) return colors;
    double largest = 0;
    for (const PlyProperty* part : colors.parts) {
        for (const double value : part->values) largest = std::max(largest, value);
    }
    colors.unit = colors.parts[0]->type >= Scalar::f32 ? white_level(largest) : largest > 255 ? 65'535 : 255;
    return colors;
}

bool is_uniform(const Columns<3>& colors) {
    return std::ranges::all_of(colors.parts, [](const PlyProperty* part) {
        return std::ranges::adjacent_find(part->values, std::not_equal_to()) == part->values.end();
    });
}

class PlyReader {
public:
    PlyReader(std::string_view bytes, ModelFiles& files) : file_(parse_ply(bytes)), files_(files) {}

    std::vector<Mesh> read() {
        for (const std::string& comment : file_.comments) {
            Words words(comment);
            if (lower_case(words.next()) != "texturefile") continue;
            textures_.push_back(words.rest());
            files_.find(words.rest(), files_.path());
        }
        if (const PlyElement* vertices = element_named("vertex")) read_vertices(*vertices);
        if (const PlyElement* faces = element_named("face")) read_faces(*faces);
        if (const PlyElement* strips = element_named("tristrips")) read_strips(*strips);
        return std::move(meshes_);
    }

private:
    [[nodiscard]] const PlyElement* element_named(std::string_view name) const {
        const auto found = std::ranges::find(file_.elements, name, &PlyElement::name);
        return found != file_.elements.end() && found->count > 0 ? &*found : nullptr;
    }

    void read_vertices(const PlyElement& element) {
        const Columns<3> positions{{element.scalar({"x"}), element.scalar({"y"}), element.scalar({"z"})}};
        const Columns<3> normals{{element.scalar({"nx", "normal_x"}), element.scalar({"ny", "normal_y"}),
                                  element.scalar({"nz", "normal_z"})}};
        const Columns<2> uvs{{element.scalar({"s", "u", "texture_s", "texture_u"}),
                              element.scalar({"t", "v", "texture_t", "texture_v"})}};
        const Columns<3> colors = colors_of(element);
        if (!positions) throw damaged("its vertices have no x, y and z");
        layout_ = {static_cast<bool>(normals), static_cast<bool>(uvs), static_cast<bool>(colors)};
        has_varied_colors_ = colors && !is_uniform(colors);
        std::vector<Vec3> exact(element.count);
        for (std::size_t i = 0; i < element.count; ++i)
            exact[i] = {positions.parts[0]->values[i], positions.parts[1]->values[i],
                        positions.parts[2]->values[i]};
        const Vec3 origin = files_.model().origin = origin_for(exact);
        vertices_.resize(element.count);
        for (std::size_t i = 0; i < element.count; ++i) {
            vertices_[i].position = relative_to(origin, exact[i]);
            if (normals) vertices_[i].normal = normals[i];
            if (uvs) vertices_[i].uv = uvs[i];
            if (colors) vertices_[i].color = colors[i];
        }
    }

    static const PlyProperty& indices_of(const PlyElement& element) {
        const PlyProperty* const indices = element.list({"vertex_indices", "vertex_index"});
        if (indices == nullptr) throw damaged("its faces have no list of vertex_indices");
        return *indices;
    }

    static std::uint32_t row_number(double index, std::size_t count) {
        if (!(index >= 0 && index < static_cast<double>(count)) || index != std::floor(index))
            throw damaged("a face has vertex {}, but there are {}", index, count);
        return static_cast<std::uint32_t>(index);
    }

    [[nodiscard]] std::uint32_t vertex_number(double index) const {
        return row_number(index, vertices_.size());
    }

    void finish(MeshBuilder& builder, MeshBuilder::Layout layout, std::size_t texture) {
        Material material;
        if (layout.has_uvs && texture < textures_.size())
            material.texture = files_.texture(textures_[texture], files_.path(), false);
        builder.finish(layout, std::move(material), meshes_);
    }

    /// Artec's scanners keep texture coordinates in tables of their own. This gives them as `texcoord` lists.
    [[nodiscard]] std::optional<PlyProperty> gather_uvs(const PlyElement& faces) const {
        const PlyElement* const points = element_named("multi_texture_vertex");
        const PlyProperty* const indices = faces.list({"texture_vertex_indices"});
        if (points == nullptr || indices == nullptr) return {};
        const Columns<2> uvs{{points->scalar({"u"}), points->scalar({"v"})}};
        if (!uvs) return {};
        PlyProperty lists{.name = "texcoord", .starts = indices->starts};
        for (std::uint32_t& start : lists.starts) start *= 2;
        for (const double index : indices->values)
            lists.values.append_range(uvs[row_number(index, points->count)]);
        return lists;
    }

    void read_faces(const PlyElement& element) {
        const PlyProperty& indices = indices_of(element);
        const PlyProperty* uvs = element.list({"texcoord"});
        const PlyProperty* textures = element.scalar({"texnumber"});
        const PlyElement* const apart = element_named("multi_texture_face");
        const std::optional<PlyProperty> gathered =
            apart != nullptr && apart->count == element.count ? gather_uvs(*apart) : std::nullopt;
        if (gathered) std::tie(uvs, textures) = std::pair(&*gathered, apart->scalar({"tn"}));
        Columns<3> colors = colors_of(element);
        // MeshLab writes both kinds of colour, even if only one was ever set.
        if (colors && has_varied_colors_ && is_uniform(colors)) colors = {};
        if (uvs == nullptr && textures == nullptr && !colors) return read_plain_faces(indices, element.count);

        std::map<std::size_t, MeshBuilder> builders;  // By texture. A number past the last means none.
        std::vector<Vertex> face;
        for (std::size_t row = 0; row < element.count; ++row) {
            face.clear();
            for (const double index : indices.list_at(row)) face.push_back(vertices_[vertex_number(index)]);
            const auto own_uvs = uvs != nullptr ? uvs->list_at(row) : std::span<const double>();
            const bool has_own_uvs = own_uvs.size() >= 2 * face.size();
            for (std::size_t i = 0; i < face.size(); ++i) {
                if (colors) face[i].color = colors[row];
                if (has_own_uvs)
                    face[i].uv = {static_cast<float>(own_uvs[2 * i]), static_cast<float>(own_uvs[2 * i + 1])};
            }
            const double texture = textures != nullptr ? textures->values[row] : 0;
            const bool is_textured = (has_own_uvs || layout_.has_uvs) && texture >= 0 &&
                                     texture < static_cast<double>(textures_.size());
            builders[is_textured ? static_cast<std::size_t>(texture) : textures_.size()].add_face(face);
        }
        const MeshBuilder::Layout layout{layout_.has_normals,
                                         layout_.has_uvs || (uvs != nullptr && !uvs->values.empty()),
                                         layout_.has_colors || colors};
        for (auto& [texture, builder] : builders) finish(builder, layout, texture);
    }

    /// Faces with nothing of their own share the file's vertices, which then keep their order.
    void read_plain_faces(const PlyProperty& indices, std::size_t count) {
        MeshBuilder builder(vertices_);
        std::vector<std::uint32_t> face;
        for (std::size_t row = 0; row < count; ++row) {
            face.clear();
            for (const double index : indices.list_at(row)) face.push_back(vertex_number(index));
            builder.add_face(face);
        }
        finish(builder, layout_, 0);
    }

    /// An index of -1 starts a new strip.
    void read_strips(const PlyElement& element) {
        const PlyProperty& indices = indices_of(element);
        MeshBuilder builder(vertices_);
        for (std::size_t row = 0; row < element.count; ++row) {
            std::array<std::uint32_t, 3> last{};
            std::size_t length = 0;
            for (const double index : indices.list_at(row)) {
                length = index == -1 ? 0 : length + 1;
                if (length > 0) last = {last[1], last[2], vertex_number(index)};
                const auto [a, b, c] = last;
                if (length >= 3 && a != b && b != c && c != a)
                    builder.add_face(length % 2 == 1 ? last : std::array{b, a, c});
            }
        }
        finish(builder, layout_, 0);
    }

    PlyFile file_;
    ModelFiles& files_;
    std::vector<std::string_view> textures_;
    std::vector<Vertex> vertices_;
    MeshBuilder::Layout layout_;
    bool has_varied_colors_ = false;
    std::vector<Mesh> meshes_;
};

}  // namespace

std::vector<Mesh> read_ply(std::string_view bytes, ModelFiles& files) {
    return PlyReader(bytes, files).read();
}

}  // namespace flinch::io
