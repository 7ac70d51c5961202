// Wavefront OBJ. Points, lines, curves and groups are skipped.
#include <algorithm>
#include <charconv>

#include "io/model/bad_model.hpp"
#include "io/model/formats.hpp"
#include "io/model/mesh_builder.hpp"
#include "io/model/mtl.hpp"
#include "io/model/text.hpp"

namespace flinch::io {
namespace {

/// Indices from 1, or 0 for none.
struct Corner {
    std::uint32_t position = 0;
    std::uint32_t uv = 0;
    std::uint32_t normal = 0;
};

/// The faces of one material.
struct Faces {
    std::string material;
    std::vector<Corner> corners{};
    std::vector<std::uint32_t> sizes{};
};

class ObjReader {
public:
    ObjReader(std::string_view text, ModelFiles& files)
        : lines_(text), library_(files), origin_(files.model().origin) {}

    /// Faces are put together only at the end, since they may come before what they name.
    std::vector<Mesh> read() {
        use_material("");
        while (const auto line = lines_.next_joined()) read_statement(Words(*line));
        colors_.resize(positions_.size());
        origin_ = origin_for(positions_);
        std::vector<Mesh> meshes;
        for (const Faces& faces : groups_) {
            if (!faces.sizes.empty()) add_mesh(faces, meshes);
        }
        return meshes;
    }

private:
    void read_statement(Words words) {
        const std::string_view keyword = words.next();
        if (keyword == "usemtl") return use_material(words.rest());
        if (keyword == "mtllib") return library_.add(words.rest());
        if (keyword == "#MRGB") return read_polypaint(words.next());
        if (keyword == "f") return read_face(without_comment(words));
        if (keyword == "v") return read_vertex(without_comment(words));
        if (keyword == "vn") {
            words = without_comment(words);
            normals_.push_back({number(words), number(words), number(words)});
        } else if (keyword == "vt") {
            words = without_comment(words);
            uvs_.push_back({number(words), words.rest().empty() ? 0 : number(words)});
        }
    }

    /// Only for numbers, since 3ds Max names its materials "Material #1".
    static Words without_comment(const Words& words) {
        const std::string_view text = words.rest();
        const std::size_t mark = text.find('#');
        const bool is_in_number =
            mark != std::string_view::npos && mark > 0 && text[mark - 1] == '.';  // "1.#INF"
        return Words(is_in_number ? text : text.substr(0, mark));
    }

    template <class Number = float>
    Number number(Words& words) const {
        const auto value = words.next_number();
        if (!value)
            throw damaged("line {}: got {}, expected a number", lines_.number(), excerpt(words.next()));
        return static_cast<Number>(*value);
    }

    /// One more number after the position is a weight for curves, and three are a colour.
    void read_vertex(Words words) {
        positions_.push_back({number<double>(words), number<double>(words), number<double>(words)});
        Float3 color;
        for (float& part : color) {
            const auto value = words.next_number();
            if (!value) return;
            part = static_cast<float>(*value);
        }
        largest_color_ = std::max({largest_color_, color[0], color[1], color[2]});
        colors_.resize(positions_.size());
        colors_.back() = color;
    }

    /// ZBrush's vertex colours: a mask, red, green and blue for each vertex in turn, in hexadecimal.
    void read_polypaint(std::string_view digits) {
        for (; digits.size() >= 8; digits.remove_prefix(8)) {
            std::uint32_t bits = 0;
            if (std::from_chars(digits.begin(), digits.begin() + 8, bits, 16).ptr != digits.begin() + 8)
                return;
            const auto part = [&](unsigned shift) { return static_cast<float>(bits >> shift & 255U) / 255; };
            colors_.resize(std::max(colors_.size(), ++painted_));
            colors_[painted_ - 1] = {part(16), part(8), part(0)};
        }
    }

    void read_face(Words words) {
        Faces& faces = groups_[group_];
        std::uint32_t size = 0;
        for (std::string_view word; !(word = words.next()).empty(); ++size)
            faces.corners.push_back({take_index(word, positions_.size()), take_index(word, uvs_.size()),
                                     take_index(word, normals_.size())});
        faces.sizes.push_back(size);
    }

    /// Takes one part of "1/2/3". A negative index counts back from the `count` items so far.
    std::uint32_t take_index(std::string_view& word, std::size_t count) const {
        const std::string_view digits = word.substr(0, word.find('/'));
        word.remove_prefix(std::min(digits.size() + 1, word.size()));
        if (digits.empty()) return 0;
        std::int32_t index = 0;
        const auto [end, error] =
            std::from_chars(digits.begin() + (digits[0] == '+' ? 1 : 0), digits.end(), index);
        const std::int64_t from_start = index < 0 ? static_cast<std::int64_t>(count) + index + 1 : index;
        if (error != std::errc() || end != digits.end() || (index < 0 && from_start < 1 && count > 0))
            throw damaged("line {}: got {}, expected the index of a vertex", lines_.number(),
                          excerpt(digits));
        return static_cast<std::uint32_t>(std::max<std::int64_t>(from_start, 0));
    }

    void use_material(std::string_view name) {
        const auto [known, is_new] = group_numbers_.try_emplace(std::string(name), groups_.size());
        if (is_new) groups_.push_back({known->first});
        group_ = known->second;
    }

    template <class Item>
    static const Item& item_at(const std::vector<Item>& items, std::size_t index, const char* name) {
        if (index == 0 || index > items.size())
            throw damaged("a face has {} {}, but there are {}", name, index, items.size());
        return items[index - 1];
    }

    /// Notes in `layout` what the corner has. Some exporters write indices to lists that they leave out.
    MeshBuilder::Vertex vertex_at(Corner corner, const MtlMaterial& material,
                                  MeshBuilder::Layout& layout) const {
        MeshBuilder::Vertex vertex{
            .position = relative_to(origin_, item_at(positions_, corner.position, "vertex")),
            .color = material.diffuse};
        if (corner.normal != 0 && !normals_.empty()) {
            layout.has_normals = true;
            vertex.normal = item_at(normals_, corner.normal, "normal");
        }
        if (corner.uv != 0 && !uvs_.empty()) {
            layout.has_uvs = true;
            const Float2& uv = item_at(uvs_, corner.uv, "texture coordinate");
            const MtlMap& map =
                material.diffuse_map.name.empty() ? material.dissolve_map : material.diffuse_map;
            for (const std::size_t i : {0, 1}) vertex.uv[i] = uv[i] * map.scale[i] + map.offset[i];
        }
        if (const std::optional<Float3>& color = colors_[corner.position - 1]) {
            layout.has_colors = true;
            for (const std::size_t i : {0, 1, 2}) vertex.color[i] = (*color)[i] / white_level(largest_color_);
        }
        return vertex;
    }

    void add_mesh(const Faces& faces, std::vector<Mesh>& meshes) {
        const MtlMaterial& material = library_.find(faces.material);
        MeshBuilder builder;
        MeshBuilder::Layout layout;
        std::vector<MeshBuilder::Vertex> face;
        auto corner = faces.corners.begin();
        for (const std::uint32_t size : faces.sizes) {
            face.resize(size);
            for (MeshBuilder::Vertex& vertex : face) vertex = vertex_at(*corner++, material, layout);
            builder.add_face(face);
        }
        builder.finish(layout, library_.load(material, layout.has_colors), meshes);
    }

    Lines lines_;
    MtlLibrary library_;
    Vec3& origin_;
    std::vector<Vec3> positions_;
    std::vector<Float3> normals_;
    std::vector<Float2> uvs_;
    std::vector<std::optional<Float3>> colors_;
    float largest_color_ = 0;
    std::size_t painted_ = 0;  // Vertices that ZBrush's comments have coloured.
    std::vector<Faces> groups_;
    std::map<std::string, std::size_t> group_numbers_;
    std::size_t group_ = 0;
};

}  // namespace

std::vector<Mesh> read_obj(std::string_view text, ModelFiles& files) { return ObjReader(text, files).read(); }

}  // namespace flinch::io
