#include <algorithm>
#include <numbers>

#include <fmt/core.h>

#include "tests/models/measures.hpp"

namespace flinch::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

class Obj : public Program {
protected:
    static inline const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
    static inline const std::string face = "f 1/1 2/2 3/3\n";

    static Mesh mesh_of(const std::string& text) {
        write("model.obj", text);
        return only_mesh("model.obj");
    }

    static Mesh with_material(const std::string& statements) {
        write("model.mtl", "newmtl skin\n" + statements);
        return mesh_of("mtllib model.mtl\nusemtl skin\n" + corners + face);
    }

    static std::array<double, 2> areas_of(const std::vector<Vec2>& outline) {
        std::string text;
        for (const Vec2 point : outline) text += fmt::format("v {} {} 0\n", point.x, point.y);
        text += 'f';
        for (std::size_t i = 1; i <= outline.size(); ++i) text += fmt::format(" {}", i);
        return front_and_back_areas(mesh_of(text));
    }
};

TEST_F(Obj, AsPeopleSaveItGivesTheSameMesh) {
    const std::string plain = "v 0 0 0\nv 1.5 0 0\nv 0 1 0\nv 1 1 1\nf 1 2 3\nf 2 4 3\n";
    std::string wide = "\xFF\xFE";
    for (const char letter : plain) wide += {letter, '\0'};
    const Mesh clean = mesh_of(plain);
    for (const std::string& text : std::vector<std::string>{
             "v 0 0 0\r\n  v 1.5 0 0 # right\r\nv 0 1 0\r\nv 1 1 1\r\nv 99 0 0\r\nl 1 5\r\n\tf 1 2 3\r\nf 2 "
             "\\\r\n  4 3 # lid",
             "v 0 0 0\rv 1,5 0 0\rv 0 +1 0\rf -3 -2 -1\rv 1e0 1. 1 1\rg lid\rs off\rf -3 -1 -2\r",
             "\xEF\xBB\xBF" + plain, wide}) {
        const Mesh mesh = mesh_of(text);
        EXPECT_EQ(mesh.positions, clean.positions) << text;
        EXPECT_EQ(mesh.indices, clean.indices) << text;
    }
}

TEST_F(Obj, AConcaveFaceKeepsItsAreaFromAnyCornerAndEitherWayRound) {
    const std::vector<std::pair<std::vector<Vec2>, double>> faces{
        {{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}, 3},
        {{{0, 0}, {10, -1}, {5, 0}, {10, 1}}, 5},                       // The shorter diagonal is outside.
        {{{0, 0}, {1, 0}, {2, 0}, {2, 2}, {1, 1}, {0, 2}, {0, 1}}, 3},  // Corners in line.
        {{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8}};  // A hole.
    for (auto [outline, area] : faces) {
        for (std::size_t start = 0; start < outline.size(); ++start) {
            std::ranges::rotate(outline, outline.begin() + 1);
            EXPECT_THAT(areas_of(outline), ElementsAre(area, 0)) << start;
            EXPECT_THAT(areas_of({outline.rbegin(), outline.rend()}), ElementsAre(0, area)) << start;
        }
    }
}

TEST_F(Obj, AFaceMayHaveThousandsOfCorners) {
    constexpr int count = 5000;
    constexpr double step = 2 * std::numbers::pi / count;
    std::vector<Vec2> gear;
    for (int i = 0; i < count; ++i) {
        const double radius = 2 + i % 2;
        gear.push_back({radius * std::cos(i * step), radius * std::sin(i * step)});
    }
    EXPECT_THAT(areas_of(gear), ElementsAre(DoubleNear(count * 3 * std::sin(step), 1e-3), 0));
}

TEST_F(Obj, ColoursThatMeetAtAnEdgeStayApart) {
    const Mesh mesh = mesh_of(
        "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nv 1 0 0 0 0 1\nv 1 1 0 0 0 1\nv 0 1 0 0 0 1\nf 1 2 "
        "3\nf 4 5 6\n");
    EXPECT_EQ(std::ranges::count(mesh.colors, Float3{0, 0, 1}), 3);
}

TEST_F(Obj, VertexColoursMayRunTo255OrBeZBrushsComments) {
    const auto expected = near({1, 0, 0, 0, 0.21586, 0, 0, 0, 1});
    EXPECT_THAT(flat(mesh_of("v 0 0 0 255 0 0\nv 1 0 0 0 128 0\nv 0 1 0 0 0 255\nf 1 2 3\n").colors),
                expected);
    EXPECT_THAT(flat(mesh_of(corners + "#MRGB ffff0000ff008000\n#MRGB ff0000ff\n" + face).colors), expected);
}

TEST_F(Obj, EachMaterialGathersItsFacesAndNamesMayHaveSpaces) {
    write("my chair.mtl",
          "\xEF\xBB\xBFnewmtl Material #1\r\n\tKd 1 0 0\r\nnewmtl Material #2\r\n\tKd 0 0 0.5\r\n");
    write("chair.obj", "mtllib My Chair.MTL\n" + corners + "usemtl Material #2\n" + face +
                           "usemtl Material #1\n" + face + "usemtl Material #2 \n" + face);
    const io::Model model = io::read_model("chair.obj");
    ASSERT_EQ(model.meshes.size(), 2);
    EXPECT_EQ(model.meshes[0].indices.size(), 6);
    EXPECT_THAT(model.meshes[0].material.color, testing::FieldsAre(0, 0, DoubleNear(0.21404, 1e-5)));
    EXPECT_THAT(model.meshes[1].material.color, testing::FieldsAre(1, 0, 0));
}

TEST_F(Obj, AMapKeepsItsOptionsAndIsFoundWhereverItWasMade) {
    std::filesystem::create_directory("maps");
    save("maps/old oak.png", filled({2, 2}, rgb8, {0, 255, 0}));
    const Mesh mesh =
        with_material("Kd 0 0 0\nmap_Kd -s 2 3 1 -o 0.5 0 0 -clamp on C:\\Art\\Maps\\Old Oak.PNG\n");
    EXPECT_THAT(first_texel(mesh), ElementsAre(0, 255, 0, 255));
    EXPECT_THAT(mesh.material.color, testing::FieldsAre(1, 1, 1));
    EXPECT_THAT(flat(mesh.uvs), near({0.5, 1, 2.5, 1, 0.5, -2}));
    EXPECT_THAT(mesh.material.edges, ElementsAre(Edge::clamp, Edge::clamp));
}

TEST_F(Obj, DissolveGivesAlpha) {
    EXPECT_EQ(with_material("d 0.25\n").material.alpha, 0.25);
    EXPECT_EQ(with_material("Tr 0.25\n").material.alpha, 0.75);
    EXPECT_EQ(with_material("d 0.25\n").material.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(with_material("Tr 1\n").material.alpha_mode, AlphaMode::opaque);
    save("leaf.png", filled({4, 4}, rgb8, {0, 255, 0}));
    save("outline.png", filled({2, 2}, gray8, {51}));
    const Mesh leaf = with_material("map_Kd leaf.png\nmap_d outline.png\n");
    EXPECT_THAT(first_texel(leaf), ElementsAre(0, 255, 0, 51));
    EXPECT_EQ(leaf.material.alpha_mode, AlphaMode::blend);
}

TEST_F(Obj, AMapsNameMayBeFollowedByOptionsOrACommentAndAMaterialsHaveAnotherCase) {
    save("t - 1.png", filled({1, 1}, rgb8, {9, 8, 7}));
    for (const std::string rest : {"# diffuse", "-s 2 2 1", "-clamp on # 1.5"}) {
        write("model.mtl", "newmtl Other\nnewmtl Wood\nmap_Kd t - 1.png " + rest);
        const Mesh mesh = mesh_of(fmt::format("mtllib model.mtl\nusemtl wood\n{}{}", corners, face));
        EXPECT_EQ(first_texel(mesh), (Values{9, 8, 7, 255})) << rest;
        EXPECT_EQ(mesh.uvs[1][0], rest.starts_with("-s") ? 2 : 1) << rest;
    }
}

TEST_F(Obj, AMaskKeepsItsDetailOverASmallerTexture) {
    save("color.png", filled({1, 1}, rgb8, {9, 8, 7}));
    save("mask.png", filled({8, 4}, gray8, {100}));
    write("model.mtl", "newmtl a\nmap_Kd color.png\nmap_d mask.png");
    const Mesh mesh = mesh_of("mtllib model.mtl\n" + corners + face);
    EXPECT_EQ(mesh.material.texture->size(), (Size{8, 4}));
    EXPECT_EQ(first_texel(mesh), (Values{9, 8, 7, 100}));
}

TEST_F(Obj, AScanInMapCoordinatesKeepsItsShapeAndItsPlace) {
    const std::string points = "448250 5411950 35\n448250.125 5411950 35\n448250 5411950.125 35\n";
    write("far.ply",
          "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
          "element face 1\nproperty list uchar int vertex_indices\nend_header\n" +
              points + "3 0 1 2\n");
    flinch("render far.ply -o far.obj");
    EXPECT_EQ(shell("grep '^v ' far.obj | cut -c 3-").out, points);
    EXPECT_THAT(front_and_back_areas(only_mesh("far.obj")), ElementsAre(0.125 * 0.125 / 2, 0));
    flinch("render far.obj -o far.glb");
    EXPECT_THAT(read("far.glb"), HasSubstr(R"("translation":[448250.0625,5411950.0625,35.0])"));
}

TEST_F(Obj, ListsEveryFileThatItIsMadeOfEvenUnderAnotherTexture) {
    for (const char* const name : {"skin.png", "bumps.png", "other.png"})
        save(name, filled({2, 2}, rgb8, {}));
    with_material("map_Kd skin.png\nbump -bm 2 bumps.png\nmap_Ks gone.png\n");
    EXPECT_THAT(io::read_model("model.obj").files,
                ElementsAre("model.obj", "model.mtl", "skin.png", "bumps.png"));
    EXPECT_THAT(io::read_model("model.obj", "other.png").files,
                ElementsAre("model.obj", "model.mtl", "skin.png", "bumps.png", "other.png"));
}

TEST_F(Obj, AMissingLibraryGetsAWarningAndABadNumberItsLine) {
    write("a.obj", "mtllib gone.mtl\n" + corners + face);
    EXPECT_THAT(io::read_model("a.obj").warnings, ElementsAre("gone.mtl: no such file; drawing without it"));
    write("a.obj", "v 0 0 0\nv 1 x 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_THAT(refusal_of("a.obj"), HasSubstr(R"(line 2: got "x", expected a number)"));
}

}  // namespace
}  // namespace flinch::test
