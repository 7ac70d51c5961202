#include <cstring>
#include <sstream>
#include <thread>

#include "demo/backdrop.hpp"
#include "demo/workloads.hpp"
#include "io/scene_file.hpp"
#include "tests/cpu/instruction_set_cap.hpp"
#include "tests/frei0r/host.hpp"
#include "tests/video/clips.hpp"

namespace flinch::test {
namespace {

constexpr Size odd_size{101, 57};

class Plugins : public Clips {
protected:
    void SetUp() override {
        Clips::SetUp();
        save("map.png", demo::haze_map({16, 16}, 1));
        write("blast.json",
              R"({"effects": [{"type": "shockwave", "center": [40, 30], "start": 0.2, "tint": [2, 1, 0.5]},
                                            {"type": "map", "image": "map.png", "scroll": [9, 0], "start": 0.2, "duration": 1}]})");
    }

    static Hosted load_plugin(const std::string& name, Size size = odd_size) {
        return {FLINCH_BINARY_DIR "/lib/frei0r-1/" + name + ".so", size};
    }

    /// Whether the plugin, given `host_time`, draws what the library does at `time`.
    [[nodiscard]] testing::AssertionResult shows(Hosted& plugin, double host_time, Scene scene,
                                                 double time) const {
        ImageBuffer result = demo::noise(odd_size, rgba8, 2);
        plugin.update(host_time, frame.view(), result.view());
        scene.seek(time).value();
        return same_pixels(result.view(), rendered(scene, frame.view()).view());
    }

    const ImageBuffer frame = demo::noise(odd_size, rgba8);
};

TEST_F(Plugins, AFrameDependsOnItsTimeAloneInEveryInstance) {
    const Scene scene = io::read_scene("blast.json");
    EXPECT_FALSE(
        same_pixels(frame.view(), rendered(scene_of({scene.effects()[0].effect}, 0.5), frame.view()).view()));
    Hosted shared = load_plugin("flinch");
    const auto play = [&] {
        Hosted own = load_plugin("flinch");
        for (const double time : {0.9, 0.3, 7.0, 0.0, 0.5, 0.3}) {
            for (Hosted* plugin : {&own, &shared}) {
                plugin->set("scene", std::string("blast.json").c_str());
                EXPECT_TRUE(shows(*plugin, time, scene, time)) << time;
            }
        }
    };
    const std::jthread other(play);
    play();
}

TEST_F(Plugins, EachClockGivesItsTime) {
    const Scene scene = io::read_scene("blast.json");
    Hosted plugin = load_plugin("flinch");
    plugin.set("scene", "blast.json");
    plugin.set("clock", "frames");
    plugin.set("fps", "10/4");
    EXPECT_TRUE(shows(plugin, 77, scene, 0));
    EXPECT_TRUE(shows(plugin, 77, scene, 0.4));
    plugin.set("clock", "milliseconds");
    testing::internal::CaptureStderr();
    EXPECT_TRUE(shows(plugin, -9.2e18, scene, 0.8));
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("the host gives no time"));
    EXPECT_TRUE(shows(plugin, 500, scene, 0.5));
    plugin.set("clock", "progress");
    EXPECT_TRUE(shows(plugin, 0.5, {}, 0));
    plugin.set("progress", 0.5);
    EXPECT_TRUE(shows(plugin, 0.5, scene, 0.95));
}

TEST_F(Plugins, ABadSceneSaysSoOnceAndPassesFramesThroughUntilItIsMended) {
    const std::string good = read("blast.json");
    write("blast.json", R"({"effects": [{"type": "shockwave", "widht": 4}]})");
    Hosted first = load_plugin("flinch");
    Hosted second = load_plugin("flinch");
    testing::internal::CaptureStderr();
    for (Hosted* plugin : {&first, &second, &first}) {
        plugin->set("scene", "blast.json");
        EXPECT_TRUE(shows(*plugin, 0.5, {}, 0));
    }
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                testing::MatchesRegex("flinch: blast.json: effects.0..widht: [^\n]+unchanged\n"));

    write("blast.json", good);
    std::filesystem::last_write_time("blast.json",
                                     std::filesystem::last_write_time("map.png") + std::chrono::hours(1));
    EXPECT_TRUE(shows(first, 0.5, io::read_scene("blast.json"), 0.5));
}

TEST_F(Plugins, SlidersStartAtTheEffectsDefaultsAndSpanItsUsualRange) {
    Hosted plugin = load_plugin("flinch_shockwave");
    EXPECT_TRUE(shows(plugin, 0.4, scene_of({Shockwave{}}, 0), 0.4));
    plugin.set("center_x", 0.25);
    plugin.set("start", 0.1);
    plugin.set("tint_red", 0.5);
    plugin.set("profile", "classic");
    plugin.set("edge", "Wrap");
    const Shockwave wave{
        .center = {percent(25), percent(50)}, .start = 1, .profile = Profile::classic, .tint = {.red = 1.5}};
    EXPECT_TRUE(shows(plugin, 1.5, scene_of({wave}, 0, Edge::wrap), 1.5));
    plugin.set("progress", 0.5);
    EXPECT_TRUE(shows(plugin, 0, scene_of({wave}, 0, Edge::wrap), 1.75));
    EXPECT_STREQ(plugin.get<const char*>("profile"), "classic");

    Hosted ripple = load_plugin("flinch_ripple");
    EXPECT_TRUE(shows(ripple, 0.9, scene_of({Ripple{}}, 0), 0.9));
    ripple.set("strength", 0.25);
    ripple.set("light_strength", 0.5);
    Scene lit = scene_of({Ripple{.strength = {0.5}}}, 0);
    lit.set_settings({.light = {1}}).value();
    EXPECT_TRUE(shows(ripple, 0.9, lit, 0.9));
}

TEST_F(Plugins, NoValueTakesTheHostDown) {
    testing::internal::CaptureStderr();
    for (const char* name : {"flinch", "flinch_shockwave", "flinch_ripple"}) {
        for (const f0r_param_info_t& parameter : load_plugin(name).parameters) {
            SCOPED_TRACE(parameter.name);
            Hosted plugin = load_plugin(name);
            if (parameter.type == F0R_PARAM_STRING) {
                plugin.set(parameter.name, "1/0 nonsense");
                EXPECT_TRUE(shows(plugin, 0.4, {}, 0));
                continue;
            }
            EXPECT_THAT(plugin.get<double>(parameter.name), testing::AllOf(testing::Ge(0), testing::Le(1)));
            for (const double value : {0.0, 1.0, -1e300, 1e300, double{NAN}}) {
                plugin.set(parameter.name, value);
                ImageBuffer in_place = demo::noise(odd_size, rgba8);
                ImageBuffer apart(odd_size, rgba8);
                plugin.update(0.4, in_place.view(), in_place.view());
                plugin.update(0.4, frame.view(), apart.view());
                EXPECT_TRUE(same_pixels(in_place.view(), apart.view())) << value;
            }
        }
    }
    testing::internal::GetCapturedStderr();
}

TEST_F(Plugins, AScaledPreviewShowsTheSamePicture) {
    write("blast.json",
          R"({"effects": [{"type": "shockwave", "center": [150, 100], "width": 70, "amplitude": 9}]})");
    const auto image = [](const ImageBuffer& pixels) { return io::image_of({pixels.view()}).copy_memory(); };
    const ImageBuffer full = demo::backdrop({480, 272});
    image(full).gaussblur(2).write_to_file("full.png");
    open("full.png").shrink(2, 2).write_to_file("half.png");
    for (const std::string name : {"flinch", "flinch_shockwave", "flinch_ripple"}) {
        const auto bend = [&](const char* file) {
            ImageBuffer pixels = load(file);
            Hosted plugin = load_plugin(name, pixels.size());
            if (name == "flinch") {
                plugin.set("scene", "blast.json");
                plugin.set("scene_width", "480");
                plugin.set("scene_height", "272");
            }
            plugin.update(0.4, pixels.view(), pixels.view());
            save("bent.png", pixels);
            return open("bent.png");
        };
        const VImage wanted = bend("full.png").shrink(2, 2);
        EXPECT_LT(mean_difference(bend("half.png"), wanted), mean_difference(open("half.png"), wanted) / 3)
            << name;
    }
}

TEST_F(Plugins, KdenlivesDescriptionsNameRealParametersWithTheirDefaults) {
    for (const std::string name : {"flinch", "flinch_shockwave", "flinch_ripple"}) {
        const std::string file = FLINCH_BINARY_DIR "/share/kdenlive/effects/frei0r_" + name + ".xml";
        const auto values = [&](const std::string& path) {
            return shell(fmt::format(R"(xmllint --xpath "{}" {} | cut -d'"' -f2)", path, file)).out;
        };
        EXPECT_EQ(values("/effect/@tag"), "frei0r." + name + "\n");
        const Hosted plugin = load_plugin(name);
        std::istringstream sliders(
            values("//parameter[@type='animated']/@*[name()='name' or name()='default']"));
        int count = 0;
        std::string slider;
        for (double initial = 0; sliders >> slider >> initial; ++count)
            EXPECT_EQ(plugin.get<double>(slider), initial) << slider;
        EXPECT_EQ(count, std::ranges::count(plugin.parameters, F0R_PARAM_DOUBLE, &f0r_param_info_t::type));
    }
}

TEST_F(Plugins, GiveWhatRenderDoesWithEachInstructionSet) {
    constexpr Size size{600, 400};
    const ImageBuffer opaque = demo::noise(size, rgb8);
    save("in.png", opaque);
    ImageBuffer source = filled(size, rgba8, {0, 0, 0, 255});
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) std::memcpy(source.view().at(x, y), opaque.view().at(x, y), 3);
    }
    write("lit.json", R"({"light": 2, "effects": [{"type": "map", "image": "map.png"}]})");
    Hosted plugin = load_plugin("flinch", size);
    plugin.set("scene", "lit.json");
    for_each_instruction_set([&](const std::string&) {
        ImageBuffer result(size, rgba8);
        plugin.update(0, source.view(), result.view());
        save("hosted.png", result);
        flinch("render in.png -o rendered.png --scene lit.json");
        EXPECT_EQ(mean_difference(open("hosted.png"), open("rendered.png").bandjoin(255)), 0);
    });
}

/// The commands in the manual, in the real hosts.
class Hosts : public Plugins, public testing::WithParamInterface<int> {};

TEST_P(Hosts, TheDocumentedCommandsMatchFlinchRender) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "a host that was built without AddressSanitizer cannot load these plugins";
#endif
    const int width = GetParam();
    ffmpeg(fmt::format(
        "-f lavfi -i testsrc2={}x120:r=25:d=0.04,format=gray,format=yuv420p,noise=c0s=60,gblur=2,loop=11:1 "
        "-colorspace bt709 -qp 0 clip.mp4",
        width));
    write(
        "blast.json",
        R"({"effects": [{"type": "shockwave", "center": ["50%", "50%"], "start": 0.1, "speed": 900, "width": 200, "amplitude": 12}]})");
    const std::string plain = samples("clip.mp4", "-pix_fmt gray");

    std::istringstream manual(read(FLINCH_SOURCE_DIR "/docs/editors.md"));
    int commands = 0;
    for (std::string line; std::getline(manual, line);) {
        if (!line.starts_with("    ffmpeg ") && !line.starts_with("    melt ")) continue;
        for (std::string more; line.ends_with('\\') && std::getline(manual, more);) line += "\n" + more;
        if (const std::size_t at = line.find("|854"); at != std::string::npos)
            line.replace(at + 1, 3, std::to_string(width));
        if (const std::size_t at = line.find("crop=854"); at != std::string::npos)
            line.replace(at + 5, 3, std::to_string(width));
        SCOPED_TRACE(line);
        std::filesystem::remove("out.mp4");
        succeed("export FREI0R_PATH=" FLINCH_BINARY_DIR "/lib/frei0r-1 QT_QPA_PLATFORM=offscreen; " + line +
                " < /dev/null");

        // The manual's progress runs over the first 10 frames, which is the default wave at 3.75 times its
        // speed.
        write("fast.json", R"({"effects": [{"type": "shockwave", "duration": 0.4, "speed": "262.5%"}]})");
        flinch(std::string("render clip.mp4 -o wanted.mkv --codec ffv1 --scene ") +
               (line.contains("progress=") ? "fast.json" : "blast.json"));
        const std::string wanted = samples("wanted.mkv", "-pix_fmt gray");
        const std::string got = samples("out.mp4", "-pix_fmt gray");
        ASSERT_EQ(got.size(), wanted.size());
        // Each host encodes with some loss, so what counts is which frame's ring each frame is most like.
        const std::size_t bytes = std::size_t{120} * width;
        for (std::size_t frame_number = 4; frame_number < 8; ++frame_number) {
            const auto distance = [&](const std::string& clip, std::size_t other) {
                return mean_error(got.substr(frame_number * bytes, bytes), clip.substr(other * bytes, bytes));
            };
            EXPECT_LT(distance(wanted, frame_number),
                      std::min({distance(wanted, frame_number - 1), distance(wanted, frame_number + 1),
                                distance(plain, 0)}));
            EXPECT_LT(distance(wanted, frame_number), 3);
        }
        EXPECT_EQ(probe("out.mp4", "stream=duration", "-select_streams v"), "0.480000\n");
        ++commands;
    }
    EXPECT_GE(commands, 3);
}

INSTANTIATE_TEST_SUITE_P(Widths, Hosts, testing::Values(1920, 854));

}  // namespace
}  // namespace flinch::test
