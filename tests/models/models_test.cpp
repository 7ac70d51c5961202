#include <algorithm>

#include "io/model.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/meshes.hpp"

namespace flinch::test {
namespace {

class Models : public Program {
protected:
    static constexpr const char* square =
        "v 10 20 30\nv 14 20 30\nv 14 24 30\nv 10 24 30\nvt .25 1\nvt 1 1\nvt 1 .5\nvt .25 .5\nf 1/1 2/2 3/3 "
        "4/4\n";

    static Float3 farthest(const std::string& name, int axis) {
        return std::ranges::max(io::read_model(name).meshes.at(0).positions, {},
                                [&](const Float3& position) { return position[axis]; });
    }
};

TEST_F(Models, TheDisplacedMeshIsWrittenInTheModelsOwnUnits) {
    write("square.obj", square);
    write("pull.json", R"({"effects": [{"type": "springy", "direction": [0, 0, 2], "pull": 0.5}]})");
    for (const std::string name : {"out.glb", "out.OBJ", "out.stl"}) {
        flinch("render square.obj --scene pull.json --time 0 -o " + name);
        EXPECT_EQ(farthest(name, 2), (Float3{12, 22, 30.5})) << name;
    }
    flinch("render square.obj -o same.obj");
    EXPECT_EQ(io::read_model("same.obj").meshes[0].uvs, io::read_model("square.obj").meshes[0].uvs);
    expect_failure("flinch render square.obj -o square.obj", 1, "would lose the model");
}

TEST_F(Models, AMapIsReadWhereTheTextureIsInEveryFormat) {
    ImageBuffer top_half = filled({1, 2}, gray8, {0});
    write_pixel(top_half.view(), 0, 0, {255});
    save("top.png", top_half);
    write("pull.json",
          R"({"effects": [{"type": "springy", "map": "top.png", "pull": 1, "subdivide": false}]})");
    for (const std::string name : {"plane.glb", "plane.obj"}) {
        flinch("render builtin:plane -o " + name);
        flinch("render " + name + " -o out.obj --scene pull.json --time 0");
        const io::Model model = io::read_model("out.obj");
        ASSERT_EQ(model.meshes[0].positions.size(), 4);
        for (const Float3& position : model.meshes[0].positions)
            EXPECT_EQ(position[2], position[1] > 0 ? 1 : 0) << name;
    }
}

TEST_F(Models, AGlbKeepsItsTextureAndLooksTheSame) {
    flinch("render builtin:cube -o cube.glb");
    flinch("render builtin:cube -o before.png --size 90x70");
    flinch("render cube.glb -o after.png --size 90x70");
    EXPECT_EQ(mean_difference(open("before.png"), open("after.png")), 0);
    EXPECT_EQ(read_pixel(load("after.png").view(), 0, 0)[3], 0);
    EXPECT_GT(open("after.png")[0].deviate(), 30);
}

TEST_F(Models, AnAnimationRunsUntilTheSpringIsStill) {
    write("pull.json", R"({"effects": [{"type": "springy"}]})");
    flinch("render builtin:disc -o out.gif --scene pull.json --size 64x64 --fps 5");
    EXPECT_GT(mean_difference(open("out.gif[page=0]"), open("out.gif[page=1]")), 1);
    EXPECT_THAT(open("out.gif").get_int("n-pages"), testing::AllOf(testing::Ge(5), testing::Le(10)));
}

TEST_F(Models, AWaveLandsWhereItIsPlacedInThePicture) {
    flinch("render builtin:plane -o out.obj --wave 50%,50% --time 0.2");
    const Float3 crest = farthest("out.obj", 2);
    EXPECT_NEAR(std::hypot(crest[0], crest[1]), 2 * std::sqrt(2) * (0.14 + 0.09 * 0.447), 0.03);
    expect_failure("flinch render builtin:plane -o out.png --wave 1,1", 2, "misses the model");
}

TEST_F(Models, OnlyFacesWithNoUsableNormalGetOneMade) {
    write("mixed.obj",
          "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\nv 5 1 0\nv 5 0 1\nvn 0 1 0\nvn nan nan nan\nf 1//1 2//1 "
          "3//1\nf 4//2 5//2 6//2\n");
    flinch("render mixed.obj -o out.glb");
    const Mesh mesh = io::read_model("out.glb").meshes.at(0);
    for (std::size_t i = 0; i < 6; ++i)
        EXPECT_EQ(mesh.normals.at(i), (i < 3 ? Float3{0, 1, 0} : Float3{1, 0, 0}));
}

TEST_F(Models, AModelFarFromTheOriginIsSplitNoFinerThanFloatsAllow) {
    const Mesh far{
        .positions = {{5e5, 5e6, 0}, {500'010, 5e6, 0}, {5e5, 5'000'010, 0}, {500'010, 5'000'010, 0}},
        .indices = {0, 1, 3, 0, 3, 2}};
    EXPECT_LT(Surface::prepare({far}, {.subdivide = true}).value().vertex_count(), 100);
}

TEST_F(Models, AMissingTextureGetsAWarningThatNamesIt) {
    write("a.obj", std::string("mtllib a.mtl\nusemtl skin\n") + square);
    write("a.mtl", "newmtl skin\nmap_Kd maps\\gone.png\n");
    const Outcome outcome = shell("flinch render a.obj -o out.png --size 32x32");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.error, "flinch: maps/gone.png: no such file; drawing without this texture\n");
    save("gone.png", filled({2, 2}, rgb8, {0, 255, 0}));
    flinch("render a.obj -o out.png --size 32x32");
    EXPECT_GT(read_pixel(load("out.png").view(), 16, 16)[1], 150);
}

TEST_F(Models, ABrokenOrEmptyModelGetsAnErrorAndNeverAnAbort) {
    flinch("render builtin:cube -o cube.glb");
    flinch("render builtin:cube -o cube.stl");
    const std::string text_ply =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float "
        "z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n";
    const std::vector<std::pair<std::string, std::string>> files{
        {"empty.obj", ""},
        {"points.obj", "v 0 0 0\nv 1 1 1\nv 2 2 0\n"},
        {"wild.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n"},
        {"nan.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
        {"cut.glb", read("cube.glb").substr(0, 2000)},
        {"cut.stl", read("cube.stl").substr(0, 300)},
        {"text.stl", "solid a\nfacet normal 0 0 1\nouter loop\n"},
        {"text.ply", text_ply},
        {"wild.ply", text_ply + "0 1 0\n3 0 1 77\n"},
        {"none.gltf", "{}"}};
    for (const auto& [name, bytes] : files) {
        write(name, bytes);
        expect_failure("flinch render " + name + " -o out.png", 1, name + ": ");
    }
}

}  // namespace
}  // namespace flinch::test
