#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "demo/workloads.hpp"
#include "tests/support/compare.hpp"

namespace flinch::test {
namespace {

using testing::StartsWith;

TEST(Scene, EmitCountsFromNowAndAddFromZero) {
    Scene scene;
    scene.advance(10).value();
    EXPECT_EQ(std::get<Shockwave>(*scene.find(scene.emit(Shockwave{.start = 0.5}).value())).start, 10.5);
    EXPECT_EQ(std::get<Shockwave>(*scene.find(scene.add(Shockwave{.start = 0.5}).value())).start, 0.5);
}

TEST(Scene, AdvanceRetiresFinishedEffectsAndSeekKeepsThem) {
    Scene scene;
    const EffectId brief = scene.emit(Shockwave{.duration = 1}).value();
    const EffectId later = scene.emit(Shockwave{.start = 5, .duration = 1}).value();
    EXPECT_EQ(scene.end_time(), 6);
    scene.seek(100).value();
    EXPECT_TRUE(scene.is_idle());
    scene.seek(0.5).value();
    EXPECT_FALSE(scene.is_idle());
    EXPECT_NE(scene.find(brief), nullptr);

    scene.advance(0.5).value();
    EXPECT_TRUE(scene.is_idle());
    EXPECT_EQ(scene.find(brief), nullptr);
    EXPECT_NE(scene.find(later), nullptr);
}

TEST(Scene, AStaleIdNeverReachesAnotherEffect) {
    Scene scene;
    const EffectId first = scene.emit(Shockwave{}).value();
    scene.remove(first).value();
    const EffectId second = scene.emit(Shockwave{}).value();
    EXPECT_EQ(scene.remove(first).error().code, ErrorCode::stale_handle);
    EXPECT_EQ(scene.replace(first, Shockwave{}).error().code, ErrorCode::stale_handle);
    EXPECT_EQ(scene.find(EffectId{}), nullptr);
    EXPECT_NE(scene.find(second), nullptr);
}

TEST(Scene, AnotherScenesIdReachesNothing) {
    Scene first;
    Scene second;
    const EffectId id = first.emit(Shockwave{}).value();
    second.emit(Shockwave{}).value();
    EXPECT_EQ(second.find(id), nullptr);
}

TEST(Scene, SettlesWhenNothingWillMoveAgain) {
    Map map{.image = MapImage::from(filled({1, 1}, gray8, {}).view()).value(), .start = 3};
    EXPECT_EQ(Scene{}.settle_time(), 0);
    EXPECT_EQ(scene_of({Shockwave{.start = 1}}, 0).settle_time(), 2.5);
    EXPECT_EQ(scene_of({Shockwave{}, map}, 0).settle_time(), 3);
    map.scroll = {1, 0};
    EXPECT_EQ(scene_of({Shockwave{}, map}, 0).settle_time(), INFINITY);
}

TEST(Scene, SaysHowLongAHostMaySleep) {
    EXPECT_EQ(Scene{}.time_to_change(), INFINITY);
    EXPECT_EQ(scene_of({Shockwave{.start = 3}, Shockwave{.start = 2}}, 0.5).time_to_change(), 1.5);
    EXPECT_EQ(scene_of({Shockwave{}}, 1).time_to_change(), 0);
    EXPECT_EQ(scene_of({Shockwave{}}, 1.5).time_to_change(), INFINITY);
    EXPECT_EQ(scene_of({Bulge{.start = 2}}, 0).time_to_change(), 2);
    EXPECT_EQ(scene_of({Bulge{}}, 0).time_to_change(), INFINITY);
    EXPECT_EQ(scene_of({Bulge{.strength = {.from = 0}}}, 0.1).time_to_change(), 0);
    EXPECT_EQ(scene_of({Springy{.rest = 5, .start = 4, .attack = 1}}, 0).time_to_change(), 3);

    Scene looping = scene_of({Bulge{}}, 9);
    ASSERT_TRUE(looping.set_settings({.loop = 4}));
    EXPECT_EQ(looping.time_to_change(), INFINITY);
    ASSERT_TRUE(looping.add(Shockwave{}));
    EXPECT_EQ(looping.time_to_change(), 0);
    ASSERT_TRUE(looping.seek(10.5));
    EXPECT_EQ(looping.time_to_change(), 1.5);
}

TEST(Scene, AStillLensChangesOnlyWhenItComesAndGoes) {
    const Bulge lens{.duration = 5};
    EXPECT_EQ(scene_of({lens}, 1).time_to_change(), 4);
    EXPECT_EQ(scene_of({lens}, 1).end_time(), 5);
    EXPECT_EQ(scene_of({lens}, 1).settle_time(), 5);
    EXPECT_EQ(scene_of({Bulge{.duration = 5, .fade = Fade::linear}}, 1).time_to_change(), 0);

    Bulge growing = lens;
    growing.strength.from = 0;
    EXPECT_EQ(scene_of({growing}, 0.1).time_to_change(), 0);
    EXPECT_EQ(scene_of({growing}, 4.5).time_to_change(), 0.5);

    Scene overlapping = scene_of({lens}, 8.5);
    ASSERT_TRUE(overlapping.set_settings({.loop = 4}));
    EXPECT_EQ(overlapping.time_to_change(), 0.5);  // The last lap's lens goes.
    ASSERT_TRUE(overlapping.seek(9));
    EXPECT_EQ(overlapping.time_to_change(), 3);  // The next lap's comes.
}

TEST(Scene, KeepsItsOrderWhicheverEffectsAreRemoved) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    Scene scene;
    std::vector<EffectId> kept;
    for (int turn = 0; turn < 600; ++turn) {
        if (kept.empty() || random() % 5 < (turn < 300 ? 3 : 2)) {
            kept.push_back(scene.add(Bulge{}).value());
        } else {
            const auto gone =
                kept.begin() + static_cast<std::ptrdiff_t>(random() % kept.size() / (1 + random() % 4));
            ASSERT_TRUE(scene.remove(*gone));
            EXPECT_EQ(scene.find(*gone), nullptr);
            kept.erase(gone);
        }
        if (turn % 97 == 0) scene.advance(1).value();
        std::vector<EffectId> found;
        for (const Scene::Entry& entry : scene.effects()) found.push_back(entry.id);
        ASSERT_EQ(found, kept);
        EXPECT_EQ(scene.find({}), nullptr);
    }
}

TEST(Scene, RefusesBadValuesAndStaysAsItWas) {
    Scene scene;
    const EffectId id = scene.add(Shockwave{}).value();
    const std::string before = to_json(scene);
    EXPECT_EQ(scene.emit(Shockwave{.width = -4}).error().message,
              "width: got -4, expected a number above 0, up to 1000000000");
    EXPECT_THAT(scene.emit(Shockwave{.center = {NAN, 0}}).error().message, StartsWith("center: got nan"));
    EXPECT_THAT(scene.emit(Shockwave{.duration = INFINITY}).error().message, StartsWith("duration: got inf"));
    EXPECT_THAT(scene.emit(Shockwave{.profile = Profile({1, NAN})}).error().message,
                StartsWith("profile: got nan"));
    EXPECT_THAT(scene.emit(Shockwave{.profile = Profile::drawn}).error().message, StartsWith("profile: "));
    EXPECT_THAT(scene.emit(Map{}).error().message, StartsWith("image: missing"));
    EXPECT_FALSE(scene.replace(id, Shockwave{.speed = -1}));
    EXPECT_FALSE(scene.set_settings({.size = Vec2{0, 10}}));
    EXPECT_FALSE(scene.seek(NAN));
    EXPECT_FALSE(scene.advance(-1));
    EXPECT_EQ(to_json(scene), before);
    EXPECT_EQ(scene.time(), 0);
}

TEST(Scene, OneParameterIsCheckedByItsName) {
    const Shockwave wave{.width = -4};
    EXPECT_TRUE(validate(wave, "speed"));
    EXPECT_EQ(validate(wave, "width").error().code, ErrorCode::bad_value);
    EXPECT_EQ(validate(wave, "widht").error().message, R"(unknown key "widht"; did you mean "width"?)");
    EXPECT_EQ(validate(wave, "radius").error().code, ErrorCode::unknown_name);
}

TEST(Scene, EachTintAndGlowInTheTableChangesColor) {
    int found = 0;
    for (const Effect& plain : default_effects()) {
        for (const Parameter& parameter : ConstRecord(plain).schema().parameters) {
            if (parameter.name != "tint" && parameter.name != "glow") continue;
            Effect colored = plain;
            Record(colored).visit(parameter, []<class T>(T& value) {
                if constexpr (std::is_same_v<T, Color> || std::is_same_v<T, double>) value = T{0.5};
            });
            EXPECT_FALSE(scene_of({plain}, 0).changes_color());
            EXPECT_TRUE(scene_of({plain, colored}, 0).changes_color()) << type_name(plain);
            ++found;
        }
    }
    EXPECT_GE(found, 3);
}

TEST(Scene, HourOneHundredLooksLikeSecondOne) {
    const ImageBuffer source = demo::noise({96, 64}, rgba8);
    const auto after = [&](double wait) {
        Scene scene;
        scene.advance(wait).value();
        scene.emit(Shockwave{}).value();
        scene.advance(0.375).value();
        return rendered(scene, source.view());
    };
    EXPECT_TRUE(same_pixels(after(0).view(), after(360'000).view()));
}

TEST(Scene, ShowsTheSameAt30And60And144Hertz) {
    const auto after_half_a_second = [](int hertz) {
        Scene scene = scene_of({Shockwave{.drag = 2}, Rain{}, Haze{}, Springy{}}, 0);
        for (int frame = 0; frame < hertz / 2; ++frame) scene.advance(1.0 / hertz).value();
        return MeasuredField(scene, {64, 48});
    };
    const MeasuredField expected = after_half_a_second(2);
    EXPECT_NE(expected.at(40, 24), Vec2{});
    for (const int hertz : {30, 60, 144}) {
        const MeasuredField field = after_half_a_second(hertz);
        for (int x = 0; x < 64; ++x) ASSERT_NEAR(field.at(x, 24).x, expected.at(x, 24).x, 1e-4) << hertz;
    }
}

TEST(Scene, PosterTimeShowsTheEffects) {
    constexpr Size frame{160, 120};
    const ImageBuffer source = demo::noise(frame, rgba8);
    for (const Shockwave& wave :
         {Shockwave{}, Shockwave{.start = 40}, Shockwave{.start = -0.7}, Shockwave{.duration = 100},
          Shockwave{.duration = 0.05, .speed = 2000}, Shockwave{.center = {-50, 60}},
          Shockwave{.duration = 1e6, .speed = 1}, Shockwave{.amplitude = 0, .tint = {2, 0, 0}}}) {
        Scene scene = scene_of({wave}, 0);
        scene.seek(scene.poster_time(frame)).value();
        const ImageBuffer result = rendered(scene, source.view());
        int changed = 0;
        for (int i = 0; i < frame.width * frame.height; ++i) {
            const auto [y, x] = std::div(i, frame.width);
            changed += read_pixel(source.view(), x, y) != read_pixel(result.view(), x, y) ? 1 : 0;
        }
        EXPECT_GT(changed, 1000) << to_json(scene) << "at " << scene.time();
    }
}

TEST(Scene, PosterTimePrefersSeveralEffectsAtOnce) {
    const double time = scene_of({Shockwave{}, Shockwave{.start = 0.5}}, 0).poster_time({640, 360});
    EXPECT_GT(time, 0.55);
    EXPECT_LT(time, 1.3);
}

}  // namespace
}  // namespace flinch::test
