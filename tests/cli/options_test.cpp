// Effects, colours, rates and choices as the command line spells them.
#include <fmt/core.h>

#include <flinch/json.hpp>

#include "demo/workloads.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

class Options : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        save("in.png", source);
    }

    void expect_same(const std::string& options, const std::string& effects) const {
        flinch("render in.png -o out.png --time 0.3 " + options);
        Scene scene = scene_from_json(R"({"effects": [)" + effects + "]}").value();
        scene.seek(0.3).value();
        EXPECT_TRUE(same_pixels(load("out.png").view(), rendered(scene, source.view()).view())) << options;
    }

    ImageBuffer source = demo::noise({96, 64}, rgb8);
};

TEST_F(Options, AnEffectIsATypeAPresetOrJson) {
    for (const std::string type : {"shockwave", "ripple", "sweep", "rain", "haze", "bulge", "twist", "springy"})
        expect_same("--effect " + type, fmt::format(R"({{"type": "{}"}})", type));
    expect_same("--effect Sonar --effect SWIFTUI", R"({"type": "shockwave", "preset": "sonar"}, {"type": "ripple", "preset": "swiftui"})");
    expect_same(R"(--effect ' {"preset": "hit", "width": 9} ')", R"({"type": "shockwave", "preset": "hit", "width": 9})");
}

TEST_F(Options, AnEffectIsPlacedAndTimedAsAWaveIs) {
    expect_same("--effect ripple:25%,20@100ms", R"({"type": "ripple", "center": ["25%", 20], "start": 0.1})");
    expect_same("--effect 'haze @ 0.2s'", R"({"type": "haze", "start": 0.2})");
    expect_same(R"(--effect '{"type": "twist", "angle": 40, "center": [1, 1]}:60,30')", R"({"type": "twist", "angle": 40, "center": [60, 30]})");
    expect_same(R"(--effect '{"type": "rain", "area": {"size": [9, 9]}}:20,30@-1')",
                R"({"type": "rain", "area": {"size": [9, 9], "center": [20, 30]}, "start": -1})");

    flinch("render builtin:cube -o wave.stl --wave 40%,50%@0.1 --time 0.3");
    flinch("render builtin:cube -o effect.stl --effect shockwave:40%,50%@0.1 --time 0.3");
    EXPECT_TRUE(read("wave.stl") == read("effect.stl"));
    flinch("field --size 32x32 --effect bulge -o map.exr");
    EXPECT_THAT(flinch("bench --size 32x32 --effect haze --json"), HasSubstr("median_ms"));
}

TEST_F(Options, ABadEffectNamesTheCause) {
    const std::string command = "flinch render in.png -o out.png --effect ";
    expect_failure(command + "riple", 2, R"(--effect: unknown effect "riple"; did you mean "ripple"?)");
    expect_failure(command + R"('{"type": "twist", "angel": 1}')", 2, R"(did you mean "angle"?)");
    expect_failure(command + R"('{"type": "twist"')", 2, "--effect: line 1");
    expect_failure(command + "haze:5,5", 2, "this haze has no center");
    expect_failure(command + "ripple:5", 2, R"(--effect: got "ripple:5")");
    expect_failure(command + R"('a","b')", 2, "--effect: got");
    expect_failure(command + R"('{"type": "map", "image": "gone.png"}')", 1, "gone.png: cannot read");
}

TEST_F(Options, WhatIsClearGoesOverTheBackground) {
    save("logo.png", filled({16, 16}, rgba8, {0, 0, 0, 51}));
    const auto expect_color = [](const std::string& name, const std::vector<double>& color) {
        EXPECT_THAT(open(name).getpoint(0, 0), testing::Pointwise(testing::DoubleNear(2), color)) << name;
    };
    for (const std::string color : {"Orange", "ffa500", "'#FFA500'"}) {
        flinch("render logo.png -o out.jpg --background " + color);
        expect_color("out.jpg", {204, 132, 0});
    }
    flinch("render logo.png -o out.png --background f00");
    expect_color("out.png", {204, 0, 0});
    flinch("render logo.png -o out.mov --background f00 --duration 0.04");
    flinch("render out.mov -o frame.png");
    expect_color("frame.png", {204, 0, 0});
    flinch("render builtin:sphere -o model.jpg --background blue --size 64x64");
    expect_color("model.jpg", {0, 0, 255});
    flinch(R"(render in.png -o edge.png --edge transparent --background lime --effect '{"type": "twist", "radius": 900}')");
    expect_color("edge.png", {0, 255, 0});
    expect_failure("flinch render logo.png -o out.jpg --background blurple", 2, R"(--background: got "blurple")");
}

TEST_F(Options, ARateMayBeAFraction) {
    flinch("render in.png -o out.y4m --fps 30000/1001 --duration 0.1");
    EXPECT_THAT(read("out.y4m"), HasSubstr(" F30000:1001 "));
    expect_failure("flinch render in.png -o out.y4m --fps 30/0", 2, R"(--fps: got "30/0")");
}

TEST_F(Options, ChoicesTakeAnyLetterCase) {
    flinch("render in.png -o lower.png --wave 9,9@1ms --filter smooth --edge mirror --backend cpu");
    flinch("render in.png -o upper.png --wave 9PX,9@1MS --filter Smooth --edge MIRROR --backend CPU");
    EXPECT_TRUE(read("lower.png") == read("upper.png"));
    flinch("render in.png -o out.mp4 --duration 0.04 --codec H264 --preset UltraFast");
    EXPECT_THAT(flinch("field -o map.tif --size 8X8 --wave 1,1 --encoding Offset"), HasSubstr(R"("offset")"));
}

}  // namespace
}  // namespace flinch::test
