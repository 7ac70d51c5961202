#include <thread>

#include <fmt/core.h>

#include "demo/workloads.hpp"
#include "io/scene_file.hpp"
#include "tests/cpu/instruction_set_cap.hpp"
#include "tests/viewer/desktop.hpp"

namespace flinch::test {
namespace {

class Viewer : public Desktop {
protected:
    // A picture of this size is shown pixel for pixel, with its corner here.
    static constexpr Size size{600, 400};
    static constexpr int left = 170;
    static constexpr int top = 162;

    void open(const std::string& options = "") {
        save("in.png", demo::noise(size, rgb8));
        launch("flinch view in.png " + options, " - Flinch");
    }

    [[nodiscard]] testing::AssertionResult shows(const std::string& file, int x = left, int y = top) const {
        const ImageBuffer wanted = load(file);
        return eventually([&] { return same_pixels(screenshot(x, y, wanted.size()).view(), wanted.view()); });
    }

    [[nodiscard]] Scene saved_scene() const {
        act("key ctrl+s");
        EXPECT_TRUE(title_becomes("scene.json - Flinch"));
        return io::read_scene("scene.json");
    }

    /// Clicks a point of the window, and waits for the wave.
    void explode(int x, int y) const {
        act(fmt::format("at {} {} click 1", x, y));
        ASSERT_TRUE(title_becomes("scene.json (modified) - Flinch"));
    }

    /// Pauses 0.3 seconds in.
    void step_in() const { act("key Right key Home key --repeat 18 Right"); }

    static const Shockwave& wave(const Scene& scene, std::size_t index) {
        return std::get<Shockwave>(scene.effects()[index].effect);
    }
};

TEST_F(Viewer, OpensOnTheBackdropAndRestsWhenTheWaveHasPassed) {
    launch("flinch view", " - Flinch");
    const auto city = [&] { return screenshot(200, 300, {540, 250}); };
    const auto shows_sun = [&] {
        return testing::AssertionResult(read_pixel(city().view(), 270, 10)[0] > 240);
    };
    ASSERT_TRUE(eventually(shows_sun));
    const ImageBuffer calm = city();
    explode(470, 420);
    EXPECT_TRUE(eventually([&] { return !same_pixels(city().view(), calm.view()); }));
    EXPECT_TRUE(eventually([&] {
        const long before = ticks_used();
        std::this_thread::sleep_for(std::chrono::seconds(1));
        return testing::AssertionResult(ticks_used() == before) << "it is still busy";
    }));
    EXPECT_TRUE(same_pixels(city().view(), calm.view()));
    close();
}

TEST_F(Viewer, ASavedSceneRendersExactlyWhatWasShown) {
    open();
    ASSERT_TRUE(shows("in.png"));
    act("at 1110 131 click 1 sleep 0.3 at 1110 162 click 1 sleep 0.3");  // The blast preset.
    explode(left + 250, top + 100);
    step_in();
    const Scene scene = saved_scene();
    EXPECT_EQ(wave(scene, 0).center, Point(250, 100));
    EXPECT_GT(wave(scene, 0).drag, 0);
    for (const auto& parameter : schema_of(Shockwave{}).parameters)
        EXPECT_THAT(read("scene.json"), HasSubstr(fmt::format("\"{}\": ", parameter.name)));

    flinch("render in.png -o cpu.png --scene scene.json --time 0.3");
    flinch("render in.png -o gl.png --scene scene.json --time 0.3 --backend gl");
    ASSERT_GT(mean_difference(Program::open("cpu.png"), Program::open("gl.png")), 0);
    EXPECT_TRUE(shows("cpu.png"));
    act("at 273 777 click 1");  // The GL switch.
    EXPECT_TRUE(shows("gl.png"));
    close();
}

TEST_F(Viewer, ShowsWhatRenderGivesWithEachInstructionSet) {
    save("heat.png", demo::haze_map({16, 16}, 1));
    for_each_instruction_set([&](const std::string& name) {
        write("none.json", "{}");
        EXPECT_THAT(flinch("bench --scene none.json --size 16x16 --json"), HasSubstr('"' + name + ", "));
        open();
        for (const char* settings : {R"("edge": "clamp")", R"("light": 2, "dispersion": 0.3)",
                                     R"("light": 2, "filter": "smooth", "edge": "transparent")"}) {
            write("heat.json",
                  fmt::format(R"({{{}, "effects": [{{"type": "map", "image": "heat.png"}}]}})", settings));
            drop("heat.json");
            flinch("render in.png -o out.png --scene heat.json");
            EXPECT_TRUE(shows("out.png")) << settings;
        }
        close();
    });
}

TEST_F(Viewer, ASliderChangesTheSelectedWaveAndUndoesAsOneStep) {
    open();
    explode(400, 300);
    act("at 1100 305 mousedown 1 sleep 0.2 mousemove_relative 60 0 sleep 0.2 mousemove_relative 200 0 sleep "
        "0.2 mouseup 1");
    EXPECT_EQ(wave(saved_scene(), 0).width, percent(60));
    act("key ctrl+z");
    ASSERT_TRUE(title_becomes("scene.json (modified) - Flinch"));
    EXPECT_EQ(wave(saved_scene(), 0).width, Shockwave{}.width);
}

TEST_F(Viewer, AddsOtherEffectsWithLightAndAMask) {
    save("mask.png", demo::haze_map({16, 16}, 1));
    open();
    act("at 1110 44 click 1");  // Ripple.
    explode(left + 250, top + 100);
    act("at 1000 73 click 1 sleep 0.3");  // Rain, which needs no click.
    act("at 1110 160 click --repeat 2 1 sleep 0.3 at 1200 305 mousedown 1 sleep 0.2 mouseup 1");  // The
                                                                                                  // light's
                                                                                                  // strength.
    act("sleep 0.2 at 1057 450 click 1 sleep 0.3 at 1085 450 click 1 sleep 0.3");  // The mask, unfolded.
    act("at 1150 479 click 1 sleep 0.3 type --delay 60 mask.png");
    act("key Return sleep 0.3 at 2 2");
    step_in();
    const Scene scene = saved_scene();
    ASSERT_EQ(scene.effects().size(), 2);
    EXPECT_EQ(std::get<Ripple>(scene.effects()[0].effect).center, Point(250, 100));
    EXPECT_EQ(type_name(scene.effects()[1].effect), "rain");
    EXPECT_GT(scene.settings().light.strength, 1);
    EXPECT_THAT(read("scene.json"), HasSubstr(R"("mask": {"image": "mask.png")"));
    flinch("render in.png -o out.png --scene scene.json --time 0.3");
    EXPECT_TRUE(shows("out.png"));
}

TEST_F(Viewer, TheTimelineScrubs) {
    write(
        "scene.json",
        R"({"effects": [{"type": "shockwave", "start": -0.3, "duration": 900, "speed": 1, "amplitude": 300}]})");
    open("--scene scene.json");
    flinch("render in.png -o start.png --scene scene.json --time 0");
    act("at 925 747 mousedown 1 sleep 0.2");
    EXPECT_TRUE(shows("in.png"));
    act("mousemove_relative -- -900 0 sleep 0.2 mouseup 1");
    EXPECT_TRUE(shows("start.png"));
}

TEST_F(Viewer, PansAndZoomsAndStillClicksTheRightPixel) {
    open();
    act("at 300 300 mousedown 1 mousemove_relative -- -20 -10 mousemove_relative -- -50 -20 mouseup 1");
    EXPECT_TRUE(shows("in.png", left - 70, top - 30));
    act("at 300 300 click --repeat 4 --delay 20 4");  // Twice the size, about picture pixel (200, 168).
    explode(400, 260);
    const Scene scene = saved_scene();
    ASSERT_EQ(scene.effects().size(), 1);
    EXPECT_EQ(wave(scene, 0).center, Point(250, 148));
    act("key Delete key f");
    EXPECT_TRUE(shows("in.png"));
}

TEST_F(Viewer, TheGridLiesOverThePicture) {
    save("in.png", filled(size, rgb8, {0, 0, 0}));
    launch("flinch view in.png", " - Flinch");
    act("key g");
    EXPECT_TRUE(eventually([&] {
        return same_pixels(screenshot(left + 16, top, {1, 50}).view(),
                           filled({1, 50}, rgb8, {127, 127, 127}).view());
    }));
    EXPECT_EQ(read_pixel(screenshot(left + 8, top + 8, {1, 1}).view(), 0, 0), Values{});
}

TEST_F(Viewer, ReloadsAnEditedSceneAndKeepsTheLastGoodOne) {
    write("scene.json", R"({"effects": [{"type": "shockwave"}]})");
    open("--scene scene.json");
    step_in();
    write("scene.json", R"({"effects": [{"type": "shockwave", "center": [100, 100]}]})");
    flinch("render in.png -o edited.png --scene scene.json --time 0.3");
    EXPECT_TRUE(shows("edited.png"));

    const std::string broken = R"({"effects": [{"type": "shockwave", "widht": 3}]})";
    write("scene.json", broken);
    EXPECT_TRUE(title_becomes("scene.json (error) - Flinch"));
    EXPECT_TRUE(eventually([&] {
        return same_pixels(screenshot(900, 4, {1, 1}).view(), filled({1, 1}, rgb8, {130, 24, 40}).view());
    }));
    EXPECT_TRUE(shows("edited.png"));

    // The edit in progress is not the viewer's to replace unasked.
    act("key ctrl+s key Home");
    EXPECT_TRUE(shows("in.png"));
    EXPECT_EQ(read("scene.json"), broken);
    act("at 1225 746 click 1");
    EXPECT_TRUE(title_becomes("scene.json - Flinch"));
    EXPECT_EQ(wave(io::read_scene("scene.json"), 0).center, Point(100, 100));
}

TEST_F(Viewer, OpensDroppedFilesAndSavesMapsFromAnotherFolder) {
    open();
    std::filesystem::create_directory("my maps");
    save("other.png", demo::noise(size, rgb8, 7));
    save("my maps/heat.png", demo::haze_map({16, 16}, 1));
    write("my maps/heat.json", R"({"effects": [{"type": "map", "image": "heat.png"}]})");
    write("notes.txt", "not a picture");

    drop("other.png");
    EXPECT_TRUE(shows("other.png"));
    drop("notes.txt");
    EXPECT_TRUE(title_becomes("scene.json (error) - Flinch"));
    drop("my maps/heat.json");
    flinch("render other.png -o heat.png --scene 'my maps/heat.json'");
    EXPECT_TRUE(shows("heat.png"));

    act("at 1100 746 click 1 sleep 0.3 key ctrl+a sleep 0.2 type --delay 60 moved.json");
    act("sleep 0.2 at 1225 746 click 1");
    EXPECT_TRUE(title_becomes("moved.json - Flinch"));
    EXPECT_THAT(read("moved.json"), HasSubstr(R"("image": "my maps/heat.png")"));
    close();
}

TEST_F(Viewer, TheSpringyDemoStretchesTurnsAndSavesItsGestures) {
    launch("flinch view --demo springy", " - Flinch");
    const auto canvas = [&] { return screenshot(0, 0, {940, 724}); };
    const auto is_shape = [&](int x, int y) {
        return testing::AssertionResult(read_pixel(screenshot(x, y, {1, 1}).view(), 0, 0) !=
                                        Values{10, 9, 15});
    };
    ASSERT_TRUE(eventually([&] {
        return is_shape(470, 362) && is_shape(1000, 790) && !is_shape(470, 95) ? testing::AssertionSuccess()
                                                                               : testing::AssertionFailure();
    }));

    act("at 20 20 mousedown 1 mousemove_relative 0 90 mouseup 1");  // Beside the shape, so not taken.
    act("at 470 400 mousedown 1 mousemove_relative -- 0 -60 mousemove_relative -- 0 -160");
    EXPECT_TRUE(eventually([&] { return is_shape(470, 95); }));
    act("mouseup 1 at 470 400 mousedown 1 mousemove_relative 40 0 mousemove_relative 100 0 sleep 0.3 mouseup "
        "1 at 470 362 click 1 key Up");
    ASSERT_TRUE(title_becomes("scene.json (modified) - Flinch"));
    act("key period key Home key --repeat 12 period");

    const Scene scene = saved_scene();
    ASSERT_EQ(scene.effects().size(), 4);  // The stretch, the relief, the turn and the poke.
    EXPECT_GE(std::get<Springy>(scene.effects()[0].effect).motion.size(), 6);
    EXPECT_TRUE(std::ranges::any_of(std::get<Turn>(scene.effects()[2].effect).motion,
                                    [](const Key& key) { return key.value > 40; }));
    flinch("render builtin:springy -o replay.png --scene scene.json --time 0.2 --size 940x724");
    Program::open("replay.png")
        .flatten(VImage::option()->set("background", std::vector<double>{10, 9, 15}))
        .write_to_file("flat.png");
    EXPECT_TRUE(eventually([&] {
        save("shown.png", canvas());
        const double worst = (Program::open("shown.png") - Program::open("flat.png")).abs().max();
        return testing::AssertionResult(worst <= 2) << "they differ by " << worst;
    }));
    close();
}

TEST_F(Viewer, OpensAModelWithATextureAndAMapOrFromADrop) {
    flinch("render builtin:cube -o cube.stl");
    save("green.png", filled({4, 4}, rgb8, {0, 255, 0}));
    launch("flinch view cube.stl --texture green.png --map green.png", " - Flinch");
    const auto shows_color = [&](auto is_right) {
        return eventually([&] {
            return testing::AssertionResult(is_right(read_pixel(screenshot(430, 380, {1, 1}).view(), 0, 0)));
        });
    };
    EXPECT_TRUE(shows_color([](const Values& color) { return color[1] > 150 && color[0] < 60; }));
    drop("cube.stl");
    EXPECT_TRUE(shows_color([](const Values& color) { return color[0] > 150; }));
    act("at 470 362 click 3");
    ASSERT_TRUE(title_becomes("scene.json (modified) - Flinch"));
    EXPECT_TRUE(wave(saved_scene(), 2).center.z);
    close();
}

TEST_F(Viewer, BadInputOpensNoWindow) {
    write("scene.json", "{");
    expect_failure("flinch view gone.png", 1, "gone.png: cannot read");
    expect_failure("flinch view --scene scene.json", 1, "scene.json: line 1");
    expect_failure("env -u DISPLAY -u WAYLAND_DISPLAY flinch view", 1, "cannot open a window");
}

}  // namespace
}  // namespace flinch::test
