// Outputs that land on files which exist.
#include <fmt/core.h>
#include <unistd.h>

#include "demo/workloads.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

namespace fs = std::filesystem;

class Overwriting : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        save("in.png", demo::noise({32, 24}, rgb8));
    }

    static void expect_refused(const std::string& arguments, const std::string& loss) {
        expect_failure("flinch " + arguments, 1, "writing over it would lose " + loss);
    }
};

TEST_F(Overwriting, AScenesFilesAreSafeUnderAnyName) {
    fs::create_directory("maps");
    save("maps/map0.png", demo::noise({8, 8}, rgb8));
    write("maps/scene.json", R"({"effects": [{"type": "haze", "mask": "map0.png"}]})");
    fs::create_symlink("maps/map0.png", "link.png");
    fs::create_symlink("maps/scene.json", "scene.mp4");
    const std::string scene = " --scene maps/scene.json";
    expect_refused("render in.png -o maps/map0.png" + scene, "a map that the scene reads");
    expect_refused("render in.png -o link.png" + scene, "a map");
    expect_refused("render in.png -o maps/map%d.png" + scene, "a map");
    expect_refused("render maps/map0.png -o maps/map0.png" + scene, "a map");
    expect_refused("render in.png -o scene.mp4" + scene, "the scene");
    expect_refused("field --size 8x8 -o maps/map0.png" + scene, "a map");
    expect_refused(R"(render in.png -o link.png --effect '{"type": "map", "image": "maps/map0.png"}')",
                   "a map");
}

TEST_F(Overwriting, AModelsFilesAreSafe) {
    write("chair.obj", "mtllib chair.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write("chair.mtl", "newmtl wood\nmap_Kd in.png\n");
    expect_refused("render chair.obj -o in.png", "a file of the model");
    expect_refused("render builtin:cube --texture in.png -o in.png", "a file of the model");
    expect_refused("render builtin:cube --map in.png -o in.png", "the model's map");
}

TEST_F(Overwriting, NumberedOriginalsAreSafe) {
    flinch("render in.png -o shot%d.png --duration 0.12");
    expect_refused("render shot%d.png -o shot%d.png --wave 9,9", "one of the numbered originals");
    expect_refused("render shot%d.png -o shot2.png --time 0", "one of the numbered originals");
    expect_refused("render shot1.png -o shot%d.png --wave 9,9", "the input");
}

TEST_F(Overwriting, AFileThatHoldsMoreThanWasReadIsSafe) {
    flinch("render in.png -o shot%d.png --duration 0.08 --wave 9,9");
    flinch("render in.png -o one.tif");
    flinch("render in.png -o one.jpg");
    ASSERT_EQ(shell("ffmpeg -v error -i shot%d.png -f apng moving.png -cpu-used 8 moving.avif && tiffcp "
                    "one.tif one.tif pages.tif &&"
                    "ffmpeg -v error -i shot%d.png clip.mp4 && cat one.jpg clip.mp4 > motion.jpg && cat "
                    "one.jpg one.jpg > two.jpg")
                  .status,
              0);
    for (const std::string name : {"moving.png", "pages.tif", "motion.jpg", "two.jpg"})
        expect_refused(fmt::format("render --wave 9,9 {0} -o {0}", name), "some of its 2 pictures");
    expect_refused("render moving.avif -o moving.avif", "");
}

TEST_F(Overwriting, FramesOfALongerRunAreNamedAndLeft) {
    flinch("render in.png -o out%02d.png --duration 0.2");
    EXPECT_EQ(shell("flinch render in.png -o out%02d.png --duration 0.08").error,
              "flinch: out%02d.png: 3 frames of an earlier run remain beside the new ones, from out02.png to "
              "out04.png\n");
    EXPECT_TRUE(fs::exists("out04.png"));
    flinch("render in.png -o out%02d.png --duration 0.2 --frames 3:");
}

TEST_F(Overwriting, ALinkToNoFileYetIsFollowed) {
    fs::create_directory("shots");
    fs::create_symlink("real.png", "shots/second.png");
    fs::create_symlink("shots/second.png", "first.png");
    flinch("render in.png -o first.png");
    EXPECT_TRUE(fs::is_symlink("first.png") && fs::is_symlink("shots/second.png"));
    EXPECT_EQ(mean_difference(open("shots/real.png"), open("in.png")), 0);
    fs::create_symlink("loop.png", "loop.png");
    EXPECT_THAT(shell("flinch render in.png -o loop.png").error, HasSubstr("loop.png: cannot write"));
}

TEST_F(Overwriting, TheFileKeepsItsOwner) {
    if (geteuid() != 0) GTEST_SKIP() << "only root can make a file for another user";
    // The second way is that of a user who may write to the file, but not give one away.
    for (const std::string as_user : {"", "setpriv --bounding-set -chown "}) {
        write("out.png", std::string(100'000, 'x'));
        ASSERT_EQ(shell("chown 1234:5678 out.png && chmod 664 out.png").status, 0);
        EXPECT_EQ(shell(as_user + "flinch render in.png -o out.png").error, "");
        EXPECT_EQ(shell("stat -c '%u:%g %a' out.png; ls -A").out, "1234:5678 664\nin.png\nout.png\n");
        EXPECT_EQ(mean_difference(open("out.png"), open("in.png")), 0);
        EXPECT_LT(fs::file_size("out.png"), 100'000);
    }
}

}  // namespace
}  // namespace flinch::test
