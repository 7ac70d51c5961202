// Faults that users of other displacement tools report. tests/release/faults lists them all, with their
// tests.
#include <cmath>

#include "demo/workloads.hpp"
#include "tests/cpu/every_target.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/random_scene.hpp"

namespace flinch::test {
namespace {

using Faults = EveryTarget;
INSTANTIATE_TEST_SUITE_P(On, Faults, EveryTarget::targets(), EveryTarget::name);

Map constant_map(PixelFormat format, const Values& stored, double amplitude) {
    return {.image = MapImage::from(filled({3, 3}, format, stored).view()).value(), .amplitude = amplitude};
}

TEST_P(Faults, RingsAreRoundAtAnyAspectRatio) {
    Scene scene = scene_of({Shockwave{}}, 0.4);
    scene.set_settings({.size = Vec2{100, 100}}).value();
    const MeasuredField field(scene, {401, 101});
    for (int d = 0; d < 45; ++d) EXPECT_NEAR(field.at(200 + d, 50).x, field.at(200, 50 + d).y, 1e-3);
    EXPECT_GT(field.at(232, 50).x, 2);
}

TEST_P(Faults, TheCentreIsFiniteAndStill) {
    for (const auto shape : {Profile::smooth, Profile::classic, Profile::sine}) {
        for (const double age : {0.0, 1e-300, 1e-7, 0.01, 0.1}) {
            const MeasuredField field(scene_of({Shockwave{.center = {20.5, 20.5}, .profile = shape}}, age),
                                      {41, 41});
            EXPECT_EQ(field.at(20, 20), Vec2{}) << age;
        }
    }
}

TEST_P(Faults, WavesAddUp) {
    const Shockwave left{.center = {40, 50}};
    const Shockwave right{.center = {80, 60}, .profile = Profile::sine};
    const MeasuredField both(scene_of({left, right}, 0.4), {120, 100});
    const MeasuredField first(scene_of({left}, 0.4), {120, 100});
    const MeasuredField second(scene_of({right}, 0.4), {120, 100});
    int shared = 0;
    for (int x = 5; x < 115; ++x) {
        EXPECT_NEAR(both.at(x, 40).x, first.at(x, 40).x + second.at(x, 40).x, 1e-3);
        shared += first.at(x, 40).x != 0 && second.at(x, 40).x != 0 ? 1 : 0;
    }
    EXPECT_GT(shared, 5);
}

TEST_P(Faults, AWaveEndsAndLeavesTheExactSource) {
    const ImageBuffer source = demo::noise({64, 48}, rgba8);
    Scene scene;
    scene.emit(Shockwave{.speed = 10}).value();
    scene.advance(1).value();
    EXPECT_FALSE(same_pixels(rendered(scene, source.view()).view(), source.view()));
    scene.advance(0.5).value();
    EXPECT_TRUE(scene.effects().empty());
    EXPECT_TRUE(same_pixels(rendered(scene, source.view()).view(), source.view()));
}

TEST_P(Faults, AFrameOwesNothingToEarlierFramesOrSizes) {
    CpuRenderer renderer;
    for (unsigned seed = 0; seed < 30; ++seed) {
        Random random(seed);
        const ImageBuffer source = demo::noise({random.integer(1, 700), random.integer(1, 60)}, rgba8);
        const Case test = random_case(random, source.size());
        ImageBuffer result(source.size(), rgba8);
        renderer.render(test.scene, source.view(), result.view(), test.view).value();
        ASSERT_TRUE(same_pixels(result.view(), rendered(test.scene, source.view(), test.view).view()))
            << seed;
    }
}

TEST_P(Faults, EffectsStayAttachedWhenThePictureIsScaledOrMoved) {
    const Scene scene = scene_of({Shockwave{.center = {percent(40), percent(45)}}}, 0.3);
    const MeasuredField small(scene, {100, 80});
    const MeasuredField tripled(scene, {300, 240});
    const MeasuredField panned(scene, {100, 80}, {.pan = {7, -3}});
    for (int x = 10; x < 80; ++x) {
        EXPECT_NEAR(tripled.at(3 * x + 1, 91).x, 3 * small.at(x, 30).x, 1e-3);
        EXPECT_NEAR(panned.at(x - 7, 33).x, small.at(x, 30).x, 1e-3);
    }
}

TEST_P(Faults, ANeutralMapOrNoStrengthChangesNoBit) {
    Map custom = constant_map(rgb8, {77, 77}, 50);
    custom.neutral = 77;
    custom.scroll = {3.3, -7.7};
    const Scene scene = scene_of(
        {constant_map(gray8, {128}, 50), constant_map({Channels::rgb, Sample::u16}, {32768, 32768}, 50),
         constant_map({Channels::gray, Sample::f32}, {0.5}, 50), constant_map(gray8, {255}, 0), custom,
         Shockwave{.amplitude = 0}},
        0.3, Edge::transparent);
    for (const PixelFormat format : all_formats()) {
        const ImageBuffer source = demo::noise({53, 31}, format);
        EXPECT_TRUE(same_pixels(rendered(scene, source.view(), {.rotation = 0.3}).view(), source.view()));
        EXPECT_TRUE(same_pixels(rendered(scene, source.view()).view(), source.view()));
    }
}

TEST_P(Faults, HighRedMovesThePictureLeftAndHighGreenMovesItUp) {
    ImageBuffer dot = filled({20, 20}, gray8, {0});
    write_pixel(dot.view(), 10, 10, {255});
    EXPECT_EQ(
        read_pixel(rendered(scene_of({constant_map(rgb8, {131, 128}, 127)}, 0), dot.view()).view(), 7, 10)[0],
        255);
    EXPECT_EQ(read_pixel(rendered(scene_of({constant_map(bgra8, {0, 133, 128}, 127)}, 0), dot.view()).view(),
                         10, 5)[0],
              255);
}

TEST_P(Faults, AMapsAlphaChangesNothing) {
    for (const double alpha : {0, 60, 255}) {
        EXPECT_EQ(
            MeasuredField(scene_of({constant_map(rgba8, {255, 128, 0, alpha}, 4)}, 0), {20, 20}).at(5, 5),
            (Vec2{4, 0}));
    }
}

TEST_P(Faults, DeepMapsKeepTheirPrecision) {
    for (int step = 1; step < 5; ++step) {
        const Map map = constant_map({Channels::gray, Sample::u16}, {32768.0 + step}, 127);
        EXPECT_NEAR(MeasuredField(scene_of({map}, 0), {20, 20}).at(5, 5).x, step / 256.0, 1e-5);
    }
}

TEST_P(Faults, EachEdgeModeIsInterpolated) {
    std::array<std::uint8_t, 4> row{40, 80, 160, 240};
    const auto shifted = [&](Edge edge) {
        const ImageBuffer result =
            rendered(scene_of({constant_map(rgb8, {1, 128}, 1.5)}, 0, edge), {row.data(), {4, 1}, gray8});
        return Vec2{read_pixel(result.view(), 0, 0)[0], read_pixel(result.view(), 1, 0)[0]};
    };
    EXPECT_EQ(shifted(Edge::clamp), (Vec2{40, 40}));
    EXPECT_EQ(shifted(Edge::mirror), (Vec2{60, 40}));
    EXPECT_EQ(shifted(Edge::wrap), (Vec2{200, 140}));
    EXPECT_EQ(shifted(Edge::transparent), (Vec2{0, 20}));
}

TEST_P(Faults, ClearPixelsLendNoColourToTheirNeighbours) {
    std::array<std::uint8_t, 8> row{200, 0, 0, 254, 0, 255, 0, 0};
    const ImageBuffer result =
        rendered(scene_of({constant_map(rgb8, {255, 128}, 0.5)}, 0), {row.data(), {2, 1}, rgba8});
    EXPECT_EQ(read_pixel(result.view(), 0, 0), (Values{200, 0, 0, 127}));
}

}  // namespace
}  // namespace flinch::test
