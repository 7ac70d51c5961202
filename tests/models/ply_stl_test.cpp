#include <algorithm>
#include <bit>

#include "tests/models/measures.hpp"

namespace flinch::test {
namespace {

using testing::ElementsAre;

class Ply : public Program {
protected:
    static inline const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
    static inline const std::string rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    static inline const std::string indices = "property list uchar int vertex_indices\n";
    static inline const std::string square = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

    static std::string saved(const std::string& header, const std::string& body,
                             const std::string& format = "ascii") {
        write("model.ply", "ply\nformat " + format + " 1.0\n" + header + "end_header\n" + body);
        return "model.ply";
    }

    template <class T>
    static std::string big_endian(const std::vector<T>& values) {
        std::string bytes = packed(values);
        for (auto value = bytes.begin(); value != bytes.end(); value += sizeof(T))
            std::reverse(value, value + sizeof(T));
        return bytes;
    }
};

TEST_F(Ply, EveryEncodingGivesTheSameMesh) {
    const std::string header =
        "element camera 1\nproperty list uchar short extra\nelement vertex 4\nproperty double x\n"
        "property double y\nproperty double z\nelement face 1\nproperty list uint8 uint32 "
        "vertex_index\nproperty uchar flags\n";
    const std::vector<double> dart{0, 0, 0, 10, -1, 0, 5, 0, 0, 10, 1, 0};
    const std::vector<int> face{0, 1, 2, 3};
    const Mesh text = only_mesh(saved(header, "1 7\r\n0 0 0\r\n10 -1 0\r\n5 0 0\r\n10 1 0\r\n4 0 1 2 3 9"));
    EXPECT_THAT(front_and_back_areas(text), ElementsAre(5, 0));
    for (const auto& [format, body] :
         {std::pair{"binary_little_endian", "\1ab" + packed(dart) + '\4' + packed(face) + 'c'},
          {"binary_big_endian", "\1ab" + big_endian(dart) + '\4' + big_endian(face) + 'c'}}) {
        const Mesh binary = only_mesh(saved(header, body, format));
        EXPECT_EQ(binary.positions, text.positions) << format;
        EXPECT_EQ(binary.indices, text.indices) << format;
        for (std::size_t size = 0; size < body.size(); ++size)
            ASSERT_THAT(refusal_of(saved(header, body.substr(0, size), format)), HasSubstr("cut off"))
                << size;
    }
}

TEST_F(Ply, BinaryDataMayStartWithALineFeed) {
    const std::vector<float> corners{std::bit_cast<float>(0x3F80000AU), 0, 0, 2, 0, 0, 0, 3, 0};
    saved("element vertex 3\n" + xyz + "element face 1\n" + indices,
          packed(corners) + '\3' + packed<int>({0, 1, 2}), "binary_little_endian");
    EXPECT_EQ(flat(only_mesh("model.ply").positions), corners);
}

TEST_F(Ply, ColoursMayBeBytesOrFloatsOnVerticesOrOnFaces) {
    const std::string face = "element face 1\n" + indices;
    const auto expected = near({1, 0, 0, 0, 0.0331, 0, 0, 0, 1}, 1e-4F);
    saved("element vertex 3\n" + xyz + rgb + "property uchar alpha\n" + face,
          "0 0 0 255 0 0 0\n1 0 0 0 51 0 0\n0 1 0 0 0 255 0\n3 0 1 2\n");
    EXPECT_THAT(flat(only_mesh("model.ply").colors), expected);
    saved("element vertex 3\n" + xyz + "property float r\nproperty float g\nproperty float b\n" + face,
          "0 0 0 1 0 0\n1 0 0 0 .2 0\n0 1 0 0 0 1\n3 0 1 2\n");
    EXPECT_THAT(flat(only_mesh("model.ply").colors), expected);

    const Mesh mesh = only_mesh(saved("element vertex 4\n" + xyz + "element face 2\n" + indices + rgb,
                                      square + "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n"));
    for (std::size_t i = 0; i < 6; ++i)
        EXPECT_EQ(mesh.colors.at(mesh.indices.at(i)), (i < 3 ? Float3{1, 0, 0} : Float3{0, 0, 1}));
}

TEST_F(Ply, TexturesMayBeMappedByVertexOrByFace) {
    save("red scan.png", filled({2, 2}, rgb8, {255, 0, 0}));
    save("blue.png", filled({2, 2}, rgb8, {0, 0, 255}));
    const std::string red = "comment TextureFile red scan.png\n";
    const Mesh mesh = only_mesh(saved(
        red + "element vertex 3\n" + xyz + "property float s\nproperty float t\nelement face 1\n" + indices,
        "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 .75\n3 0 1 2\n"));
    EXPECT_THAT(flat(mesh.uvs), near({0, 1, 1, 1, 0, 0.25}));
    EXPECT_THAT(first_texel(mesh), ElementsAre(255, 0, 0, 255));

    const io::Model model = io::read_model(
        saved(red + "comment TextureFile blue.png\nelement vertex 4\n" + xyz + "element face 2\n" + indices +
                  "property list uchar float texcoord\nproperty int texnumber\n",
              square + "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 .5 .5 1 1 0 1 0\n"));
    ASSERT_EQ(model.meshes.size(), 2);
    EXPECT_THAT(flat(model.meshes[0].uvs), near({0.5, 0.5, 1, 0, 0, 0}));
    EXPECT_THAT(first_texel(model.meshes[1]), ElementsAre(0, 0, 255, 255));
    EXPECT_THAT(model.files, ElementsAre("model.ply", "red scan.png", "blue.png"));
}

TEST_F(Ply, TextureCoordinatesMayBeInTablesOfTheirOwn) {
    save("t.png", filled({1, 1}, rgb8, {9, 8, 7}));
    write("scan.ply",
          "ply\nformat ascii 1.0\ncomment TextureFile t.png\nelement vertex 3\nproperty float x\nproperty "
          "float y\n"
          "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
          "element multi_texture_vertex 3\nproperty uchar tx\nproperty float u\nproperty float v\n"
          "element multi_texture_face 1\nproperty uchar tx\nproperty uint tn\n"
          "property list uchar int texture_vertex_indices\nend_header\n"
          "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n0 0.25 1\n0 0.5 1\n0 0.75 1\n0 0 3 2 0 1\n");
    const Mesh mesh = only_mesh("scan.ply");
    EXPECT_EQ(first_texel(mesh), (Values{9, 8, 7, 255}));
    EXPECT_THAT(flat(mesh.uvs), near({0.75, 0, 0.25, 0, 0.5, 0}));
}

TEST_F(Ply, StripsKeepTheirWinding) {
    saved("element vertex 4\n" + xyz + "element tristrips 1\nproperty list int int vertex_indices\n",
          square + "8 0 1 3 2 -1 0 1 2\n");
    EXPECT_THAT(front_and_back_areas(only_mesh("model.ply")), ElementsAre(1.5, 0));
}

TEST_F(Ply, APointCloudIsNotCalledDamaged) {
    EXPECT_EQ(refusal_of(saved("element vertex 4\n" + xyz, square)),
              "model.ply: the model has no faces, and points and lines are not drawn");
}

class Stl : public Program {
protected:
    static inline const std::vector<float> corners{0, 0, 0, 2, 0, 0, 0, 3, 0};

    static Mesh binary(std::string title, std::uint16_t attribute) {
        title.resize(80, ' ');
        write("model.stl", title + packed<int>({1}) + packed<float>({0, 0, 0}) + packed(corners) +
                               packed<std::uint16_t>({attribute}));
        return only_mesh("model.stl");
    }
};

TEST_F(Stl, TextInAnyCaseAndBinaryWithAnyTitleGiveTheSameMesh) {
    write("model.STL",
          "\xEF\xBB\xBFSOLID vertex study\r\n FACET NORMAL nan nan nan\r\n  OUTER LOOP\r\n\tVERTEX 0 0 0\r\n"
          "\tVERTEX 2.0E+000 0 0\r\n\tVERTEX 0 3 0\r\n  ENDLOOP\r\n ENDFACET\r\nENDSOLID");
    EXPECT_EQ(flat(only_mesh("model.STL").positions), corners);
    EXPECT_EQ(flat(binary("solid part", 0).positions), corners);
    EXPECT_THAT(binary("solid part", 0).colors, testing::IsEmpty());
}

TEST_F(Stl, FacetsKeepTheirColoursInBothConventions) {
    EXPECT_EQ(binary("VisCAM", 0x801F).colors.at(0), (Float3{0, 0, 1}));
    EXPECT_EQ(binary("COLOR=\xFF\xFF\xFF\xFF", 0x001F).colors.at(0), (Float3{1, 0, 0}));
    EXPECT_EQ(binary(std::string("COLOR=\0\xFF\0\xFF", 10), 0x8000).colors.at(0), (Float3{0, 1, 0}));
}

}  // namespace
}  // namespace flinch::test
