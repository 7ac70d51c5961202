#include <fmt/core.h>

#include "demo/workloads.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

class FieldExport : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        save("in.png", demo::noise({90, 50}, rgb8));
        write(
            "scene.json",
            R"({"size": [90, 50], "effects": [{"type": "shockwave", "duration": 1}, {"type": "twist", "center": [20, 20]}]})");
    }

    /// The largest difference between bending by the effect and by the scene itself.
    static double error_of(const std::string& effect, double time) {
        write("back.json", R"({"effects": [)" + effect + "]}");
        flinch("render in.png -o back.png --scene back.json");
        flinch(fmt::format("render in.png -o direct.png --scene scene.json --time {}", time));
        return (open("back.png") - open("direct.png")).abs().max();
    }
};

TEST_F(FieldExport, LoadsBackAsTheSamePicture) {
    for (const char* output :
         {R"('a "map".exr')", "st.TIF", "offset.png", "offset.exr --encoding offset --amplitude 50"})
        EXPECT_LE(error_of(flinch(fmt::format("field --scene scene.json --time 0.3 -o {}", output)), 0.3), 1)
            << output;
}

TEST_F(FieldExport, FfmpegReadsAnStMapAndWritesOneThatFlinchReads) {
    flinch("field --scene scene.json --time 0.3 -o ours.exr");
    ASSERT_EQ(shell("ffmpeg -v error -i ours.exr -f rawvideo -pix_fmt gbrpf32le raw && ffmpeg -v error -i "
                    "ours.exr theirs.exr")
                  .status,
              0);
    std::array<std::array<float, 90 * 50>, 3> planes{};
    read("raw").copy(reinterpret_cast<char*>(planes.data()), sizeof planes);
    // The top right pixel, which nothing moves.
    EXPECT_FLOAT_EQ(planes[2][89], 89.5F / 90);
    EXPECT_FLOAT_EQ(planes[0][89], 49.5F / 50);
    EXPECT_LE(error_of(R"({"type": "map", "image": "theirs.exr", "encoding": "stmap"})", 0.3), 1);
}

TEST_F(FieldExport, ASequenceRunsToTheEndWithOneAmplitude) {
    std::string effect = flinch("field --scene scene.json --fps 5 -o map%02d.png");
    EXPECT_EQ(shell("echo map*").out, "map00.png map01.png map02.png map03.png map04.png\n");
    EXPECT_LE(error_of(effect.replace(effect.find("00"), 2, "02"), 0.4), 1);
}

TEST_F(FieldExport, RefusesWhatItCannotHoldAndSaysWhatItLeavesOut) {
    expect_failure("flinch field --scene scene.json -o map.jpg", 2, "expected .exr, .tif or .png");
    expect_failure("flinch field --scene scene.json -o map.png --encoding stmap", 2, "needs floats");
    expect_failure("flinch field --scene scene.json -o map.png --amplitude 1", 2, "the longest offset needs");
    expect_failure("flinch field --scene scene.json -o map.exr --duration 1", 2, "map%04d.exr");
    expect_failure("flinch field --wave 5,5 -o map.exr", 2, "--size is required");
    write("lit.json", R"({"light": 1, "effects": [{"type": "bulge"}]})");
    EXPECT_THAT(shell("flinch field --scene lit.json --size 8x8 -o map.exr").error,
                HasSubstr("light and dispersion are left out"));

    write("cut.exr", read("map.exr").substr(0, read("map.exr").size() - 9));
    write("cut.json", R"({"effects": [{"type": "map", "image": "cut.exr"}]})");
    expect_failure("flinch render in.png -o out.png --scene cut.json", 1,
                   "cut.exr: the picture is damaged or cut off");
}

}  // namespace
}  // namespace flinch::test
