#include <gmock/gmock.h>

#include "demo/workloads.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/random_scene.hpp"

namespace flinch::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view example = R"({
  "version": 1,
  "filter": "bilinear",
  "edge": "mirror",
  "effects": [
    {"type": "shockwave", "center": [700, "25%"], "start": 0.2, "duration": 1.5, "speed": 600, "width": 54,
     "amplitude": 8, "profile": "sine", "fade": "linear", "tint": "#ff3300"},
    {"type": "map", "image": "haze.png", "encoding": "offset", "amplitude": 24, "scroll": [0, -40]}
  ]
})";

Result<MapImage> any_image(const std::string& name) {
    return MapImage::from(filled({1, 1}, gray8, {128}).view(), name);
}

std::string error_of(std::string_view text) {
    const auto scene = scene_from_json(text, any_image);
    return scene ? "no error" : scene.error().message;
}

std::string wave_error(const std::string& members) {
    return error_of(R"({"effects": [{"type": "shockwave", )" + members + "}]}");
}

TEST(Json, ReadsEachKindOfValue) {
    const Scene scene = scene_from_json(example, any_image).value();
    EXPECT_EQ(scene.settings().edge, Edge::mirror);
    const auto& wave = std::get<Shockwave>(scene.effects()[0].effect);
    EXPECT_EQ(wave.center, Point(700, percent(25)));
    EXPECT_EQ(wave.start, 0.2);
    EXPECT_EQ(wave.width, Length(54));
    EXPECT_EQ(wave.profile.shape(), Profile::sine);
    EXPECT_EQ(wave.fade, Fade::linear);
    EXPECT_EQ(wave.tint, (Color{1, 0.2, 0}));
    const auto& map = std::get<Map>(scene.effects()[1].effect);
    EXPECT_EQ(map.image.name(), "haze.png");
    EXPECT_EQ(map.scroll, (Vec2{0, -40}));
}

// Scenes that leave a key out depend on its default, so these can never change in version 1.
TEST(Json, KeepsTheDefaultsOfVersionOne) {
    const auto read = [](std::string_view text) { return to_json(scene_from_json(text, any_image).value()); };
    EXPECT_EQ(read(R"({"effects": [{"type": "shockwave"}, {"type": "map", "image": "a.png"},
        {"type": "springy"}, {"type": "turn"}]})"),
              read(R"({
        "version": 1, "size": null, "filter": "bilinear", "edge": "clamp", "effects": [
        {"type": "shockwave", "center": ["50%", "50%"], "start": 0, "duration": 1.5, "speed": "70%", "width": "18%",
         "amplitude": "2.7%", "profile": "smooth", "fade": "smooth", "drag": 0, "tint": [1, 1, 1]},
        {"type": "map", "image": "a.png", "encoding": "offset", "amplitude": "2%", "neutral": null, "scroll": [0, 0],
         "channel": "red", "start": 0, "duration": null, "fade": "none"},
        {"type": "springy", "map": null, "channel": "blue", "direction": "normal", "center": ["50%", "50%"],
         "radius": "50%", "pull": "12.5%", "rest": 0, "start": 0, "attack": 0.2,
         "spring": {"stiffness": 300, "damping": 10}, "motion": [], "subdivide": true},
        {"type": "turn", "angle": 0, "speed": 0, "start": 0, "motion": [], "friction": 2.5}]})"));
}

TEST(Json, KeepsTheDefaultsOfVersionOneForWaterHeatAndLenses) {
    const auto read = [](std::string_view text) { return to_json(scene_from_json(text, any_image).value()); };
    EXPECT_EQ(read(R"({"effects": [{"type": "ripple"}, {"type": "sweep"}, {"type": "rain"}, {"type": "haze"},
        {"type": "bulge"}, {"type": "twist", "mask": {}}, {"type": "shockwave"}, {"type": "map", "image": "a.png"}]})"),
              read(R"({
        "light": {"strength": 0, "direction": -120}, "dispersion": 0, "intensity": 1, "loop": null, "mask": null, "effects": [
        {"type": "ripple", "center": ["50%", "50%"], "duration": 3, "speed": "32%", "wavelength": "7%", "trail": "20%",
         "amplitude": "1.4%", "fade": "smooth", "drift": -0.25, "softness": 1, "glow": 0, "aspect": 1, "arc": 360,
         "strength": {"value": 1, "from": null, "velocity": 0, "spring": {"stiffness": 300, "damping": 10}}},
        {"type": "sweep", "center": ["0%", "50%"], "direction": 0, "duration": 2, "speed": "110%", "width": "24%",
         "amplitude": "3%", "profile": "smooth", "fade": "quadratic", "drag": 0, "tint": [1, 1, 1]},
        {"type": "rain", "area": {"center": ["50%", "50%"], "size": ["100%", "100%"], "angle": 0}, "rate": 20, "seed": 0,
         "life": 1.6, "speed": "14%", "wavelength": "4.4%", "amplitude": "0.55%", "variety": 0.5, "duration": null},
        {"type": "haze", "amplitude": "0.6%", "scale": "9%", "aspect": 0.6, "speed": "16%", "direction": -90, "rate": 1.5},
        {"type": "bulge", "center": ["50%", "50%"], "radius": "40%", "amount": 0.5, "duration": null, "fade": "none"},
        {"type": "twist", "radius": "45%", "angle": 120,
         "mask": {"image": null, "channel": null, "area": null, "invert": false}},
        {"type": "shockwave", "grows": true, "aspect": 1, "tilt": 0, "arc": 360, "direction": 0, "path": [], "mask": null},
        {"type": "map", "image": "a.png", "y_channel": "green", "area": null, "tile": false}]})"));
}

TEST(Json, TakesShortFormsAndPresets) {
    const auto read = [](std::string_view text) { return to_json(scene_from_json(text, any_image).value()); };
    EXPECT_EQ(
        read(R"({"light": 0.5, "mask": "lake.png", "effects": [{"type": "haze", "strength": 2}]})"),
        read(
            R"({"light": {"strength": 0.5}, "mask": {"image": "lake.png"}, "effects": [{"type": "haze", "strength": {"value": 2}}]})"));
    const Scene scene =
        scene_from_json(R"({"effects": [{"amplitude": 3, "type": "ripple", "preset": "swiftui"}]})").value();
    EXPECT_EQ(std::get<Ripple>(scene.effects()[0].effect).speed, Length(1200));
    EXPECT_EQ(std::get<Ripple>(scene.effects()[0].effect).amplitude, Length(3));

    EXPECT_EQ(wave_error(R"("preset": "swiftui")"), R"(effects[0].preset: "swiftui" is for a ripple)");
    EXPECT_THAT(wave_error(R"("preset": "pixy")"), HasSubstr(R"(did you mean "pixi")"));
    EXPECT_THAT(wave_error(R"("mask": {"area": {"size": [0, 5]}})"),
                StartsWith("effects[0].mask: area: size: got 0"));
    EXPECT_THAT(wave_error(R"("mask": {"area": [0, 0, 5, 5]})"),
                HasSubstr("expected an object with keys from center, size or angle"));
    EXPECT_EQ(wave_error(R"("path": [[1, 0, 0], [0, 5, 5]])"),
              "effects[0].path: key 1: it is earlier than the key before");
    EXPECT_THAT(error_of(R"({"light": {"strenght": 1}})"), HasSubstr(R"(did you mean "strength")"));
}

TEST(Json, ASavedSceneDrawsTheSameBytes) {
    const ImageBuffer source = demo::noise({61, 43}, rgba8);
    for (unsigned seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const Case test = (seed % 4 == 0   ? extreme_case
                           : seed % 2 == 0 ? random_case
                                           : rich_case)(random, source.size());
        const auto load = [&](const std::string& name) {
            return MapImage::from(test.maps.at(name).view(), name);
        };
        Scene copy = scene_from_json(to_json(test.scene), load).value();
        copy.seek(test.scene.time()).value();
        EXPECT_EQ(to_json(copy), to_json(test.scene));
        EXPECT_TRUE(
            same_pixels(rendered(copy, source.view()).view(), rendered(test.scene, source.view()).view()));
    }
}

TEST(Json, ReadsAndWritesSpringsAndGestures) {
    const Scene scene =
        scene_from_json(R"({"effects": [{"type": "springy", "map": "disc.png", "direction": [0, 2, 0],
        "center": [1, 2, 3], "spring": {"duration": 0.5, "bounce": 0.3}, "motion": [[0, 0], [0.5, 1, -2]],
        "subdivide": false}]})",
                        any_image)
            .value();
    const Scene copy = scene_from_json(to_json(scene), any_image).value();
    const auto& springy = std::get<Springy>(copy.effects()[0].effect);
    EXPECT_EQ(springy.map.value_or(MapImage{}).name(), "disc.png");
    EXPECT_EQ(springy.direction.vector, (Vec3{0, 2, 0}));
    EXPECT_EQ(springy.center, Point(Vec3{1, 2, 3}));
    EXPECT_EQ(springy.spring, Spring::timed(0.5, 0.3));
    EXPECT_EQ(springy.motion, (Motion{{0, 0}, {0.5, 1, -2}}));
    EXPECT_FALSE(springy.subdivide);

    const auto error = [](const std::string& member) {
        return error_of(R"({"effects": [{"type": "springy", )" + member + "}]}");
    };
    EXPECT_THAT(error(R"("spring": {"stiffness": 9, "bounce": 0})"), StartsWith("effects[0].spring: got"));
    EXPECT_THAT(error(R"("spring": {"stifness": 9})"), HasSubstr(R"(did you mean "stiffness"?)"));
    EXPECT_THAT(error(R"("spring": {"damping": -1})"), StartsWith("effects[0].spring: damping: got -1"));
    EXPECT_THAT(error(R"("direction": [0, 0, 0])"), HasSubstr("points nowhere"));
    EXPECT_THAT(error(R"("motion": [[1, 0], [0, 1]])"), HasSubstr("key 1: it is earlier"));
}

TEST(Json, TakesFilesAsEditorsSaveThem) {
    const Scene scene =
        scene_from_json(
            "\xEF\xBB\xBF// blast\r\n{\r\n\t\"edge\": /* ! */ \"wrap\", \"version\": 1.0\r\n}\r\n")
            .value();
    EXPECT_EQ(scene.settings().edge, Edge::wrap);
}

TEST(Json, SuggestsTheNearestName) {
    EXPECT_EQ(wave_error(R"("amplitdue": 3)"),
              R"(effects[0].amplitdue: unknown key "amplitdue"; did you mean "amplitude"?)");
    EXPECT_THAT(wave_error(R"("centre": [1, 2])"), HasSubstr(R"(did you mean "center"?)"));
    EXPECT_THAT(wave_error(R"("fade": "Linaer")"),
                HasSubstr(R"(effects[0].fade: unknown choice "Linaer"; did you mean "linear"?)"));
    EXPECT_THAT(error_of(R"({"effect": []})"), HasSubstr(R"(did you mean "effects"?)"));
    EXPECT_THAT(error_of(R"({"effects": [{"type": "shock wave"}]})"),
                HasSubstr(R"(did you mean "shockwave"?)"));
    EXPECT_THAT(error_of(R"({"edge": "repeat"})"), HasSubstr("clamp, mirror, wrap or transparent"));
}

TEST(Json, ListsTheNamesWhenNoneIsClose) {
    EXPECT_EQ(
        error_of(R"({"motion_blur": 1})"),
        R"(motion_blur: unknown key "motion_blur"; expected version, effects, size, filter, edge, light, )"
        "dispersion, intensity, loop or mask");
    for (const char* key : {"x", "age", "mass_", "radius", "frequency", ""})
        EXPECT_THAT(wave_error('"' + std::string(key) + "\": 1"),
                    HasSubstr("; expected type, preset, center"));
    EXPECT_THAT(wave_error(R"("Width": 1)"), HasSubstr(R"(did you mean "width"?)"));
}

TEST(Json, TakesChoicesInAnyLetterCase) {
    constexpr std::string_view mixed = R"({"edge": "MIRROR", "filter": "Smooth", "effects": [
        {"type": "ShockWave", "preset": "Blast", "profile": "Sine", "fade": "Linear", "mask": {"channel": "Red"}},
        {"type": "MAP", "image": "a.png", "encoding": "Normal_DirectX", "y_channel": "Alpha"},
        {"type": "Springy", "direction": "Stretch"}]})";
    std::string lower(mixed);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(letter));
    EXPECT_EQ(to_json(scene_from_json(mixed, any_image).value()),
              to_json(scene_from_json(lower, any_image).value()));
}

TEST(Json, NamesThePlaceAndCauseOfABadValue) {
    EXPECT_THAT(wave_error(R"("width": -4)"),
                StartsWith("effects[0].width: got -4, expected a number above 0"));
    EXPECT_THAT(wave_error(R"("width": "54")"),
                StartsWith(R"(effects[0].width: got "54", expected a number)"));
    EXPECT_THAT(wave_error(R"("width": null)"), StartsWith("effects[0].width: got null"));
    EXPECT_EQ(wave_error(R"("center": [1, 2, 3, 4])"),
              "effects[0].center: got [1,2,3,4], expected [x, y], or on a model [x, y, z]");
    EXPECT_THAT(wave_error(R"("profile": [])"), StartsWith("effects[0].profile: the list is empty"));
    EXPECT_THAT(wave_error(R"("tint": "#12345g")"), StartsWith("effects[0].tint: got \"#12345g\""));
    EXPECT_THAT(wave_error(R"("tint": [255, 128, 0])"), StartsWith("effects[0].tint: got 255"));
    EXPECT_EQ(wave_error(R"("width": 4, "width": 5)"), "effects[0].width: the key is given twice");
    EXPECT_THAT(error_of(R"({"effects": [{"type": "shockwave"}, {}]})"),
                StartsWith("effects[1].type: missing"));
    EXPECT_THAT(error_of(R"({"effects": [{"type": "map"}]})"), StartsWith("effects[0].image: missing"));
    EXPECT_THAT(error_of(R"({"version": 2, "future": 1})"), StartsWith("version: got 2"));
    EXPECT_THAT(error_of("[]"), HasSubstr("expected a scene"));
}

TEST(Json, NamesThePlaceAndCauseOfBadSyntax) {
    EXPECT_EQ(wave_error("\n\"width\": NaN"),
              "line 2, column 10: effects[0].width: got NaN or Infinity, expected a finite number");
    EXPECT_THAT(wave_error(R"("width": -Infinity)"), HasSubstr("expected a finite number"));
    EXPECT_THAT(wave_error(R"("width": 1e999)"), HasSubstr("effects[0].width: number overflow"));
    EXPECT_THAT(wave_error(R"("width": 4, )"), HasSubstr("remove the comma"));
    EXPECT_THAT(wave_error("\xE2\x80\x9Cwidth\xE2\x80\x9D: 4"), HasSubstr("straight double quotes"));
    EXPECT_THAT(error_of(std::string_view("\xFF\xFE{\0}\0", 6)), HasSubstr("save the scene as UTF-8"));
    EXPECT_THAT(error_of(std::string_view("{}\0{", 4)), HasSubstr("save the scene as UTF-8"));
    EXPECT_THAT(error_of(std::string(100'000, '[')), HasSubstr("nested deeper than the limit"));
}

TEST(Json, RefusesEveryCutOfAValidScene) {
    for (std::size_t length = 0; length < example.size(); ++length) {
        EXPECT_THAT(error_of(std::string(example.substr(0, length))), StartsWith("line ")) << length;
    }
}

TEST(Json, LoadsAnImageOnceHoweverManyMapsNameIt) {
    int loads = 0;
    const auto count = [&](const std::string& name) { return ++loads, any_image(name); };
    scene_from_json(R"({"effects": [{"type": "map", "image": "a"}, {"type": "map", "image": "a"}]})", count)
        .value();
    EXPECT_EQ(loads, 1);
}

}  // namespace
}  // namespace flinch::test
