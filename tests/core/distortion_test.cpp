#include <algorithm>
#include <cmath>

#include "demo/workloads.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/random_scene.hpp"

namespace flinch::test {
namespace {

double distance(Vec2 a, Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

bool holds(const Rectangle& area, int x, int y) {
    return x >= area.x && y >= area.y && x < area.x + area.size.width && y < area.y + area.size.height;
}

TEST(Distortion, AClickFindsTheWorldPointThatShowsThere) {
    constexpr Size frame{300, 120};
    const View view{.pan = {700, -40}, .zoom = 1.5, .rotation = 0.4, .anchor = {90, 60}};
    Distortion distortion;
    EXPECT_EQ(distortion.screen_to_world({3, 4}), (Vec2{3, 4}));
    for (const std::optional<Vec2> size : {std::optional<Vec2>(), {{600, 240}}, {{200, 400}}}) {
        Case test{scene_of({Twist{.center = view.pan, .radius = percent(200), .angle = 30}}, 0), view};
        test.scene.set_settings({.size = size}).value();
        distortion.update(test.scene, frame, view).value();
        const Vec2 click{170, 50};
        const Vec2 world = distortion.screen_to_world(click);
        EXPECT_LT(distance(distortion.world_to_screen(world), click), 0.01);

        // A lens that doubles all near it reads halfway to its centre, which must be what showed at the
        // click.
        const Vec2 seen = click + reference_field(test, frame, click).offset;
        ASSERT_GT(distance(seen, click), 5);
        test.scene.clear();
        test.scene.add(Bulge{.center = world, .radius = 1e6}).value();
        EXPECT_LT(distance(reference_field(test, frame, {}).offset * 2, seen), 0.05);
    }
}

TEST(Distortion, KnowsWhatTheRenderersDraw) {
    Distortion distortion;
    for (unsigned seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const Size size = random_size(random);
        const Case test = rich_case(random, size);
        distortion.update(test.scene, size, test.view).value();
        const ImageBuffer source = demo::noise(size, {Channels::rgb, Sample::f32});
        const ImageBuffer result = rendered(test.scene, source.view(), test.view);
        double largest = 0;
        for (int i = 0; i < size.width * size.height; ++i) {
            const auto [y, x] = std::div(i, size.width);
            const Vec2 point{x + 0.5, y + 0.5};
            const FieldValue expected = reference_field(test, size, point);
            largest = std::max(largest, distance(expected.offset, {}));
            ASSERT_LT(i % 7 == 0 ? distance(distortion.source_of(point), point + expected.offset) : 0,
                      promised.at(expected))
                << "seed " << seed;
            const auto count = std::ranges::count_if(
                distortion.changed_rectangles(), [&](const Rectangle& area) { return holds(area, x, y); });
            ASSERT_LE(count, 1) << "seed " << seed;
            ASSERT_TRUE(count == 1 || read_pixel(result.view(), x, y) == read_pixel(source.view(), x, y))
                << "seed " << seed;
        }
        EXPECT_NEAR(distortion.largest_offset(), largest, 1e-2) << "seed " << seed;
    }
}

TEST(Distortion, GivesEachSeparateEffectItsOwnRectangle) {
    Distortion distortion;
    EXPECT_TRUE(distortion.changed_rectangles().empty());
    Scene scene =
        scene_of({Bulge{.center = {64, 64}, .radius = 30}, Twist{.center = {800, 300}, .radius = 14}}, 0);
    distortion.update(scene, {1000, 400}).value();
    scene.clear();
    EXPECT_TRUE(std::ranges::equal(distortion.changed_rectangles(),
                                   std::array{Rectangle{32, 32, {64, 64}}, Rectangle{784, 280, {32, 40}}}));
}

TEST(Distortion, KeepsNothingOfWhatAMaskHeldBack) {
    Scene scene = scene_of({Haze{}, Twist{}}, 0.4);
    Distortion distortion;
    for (const bool invert : {true, false}) {
        scene
            .set_settings(
                {.mask = Mask{.area = Area{{percent(20), percent(50)}, {100, 100}}, .invert = invert}})
            .value();
        distortion.update(scene, {640, 360}).value();
        EXPECT_GT(distortion.largest_offset(), 0.5);
    }
    EXPECT_EQ(distortion.source_of({320, 140}), (Vec2{320, 140}));
    distortion.update(scene_of({Bulge{.amount = 0.01}}, 0), {640, 360}).value();
    EXPECT_NEAR(distortion.largest_offset(), 0.01 * 144 * 0.286217, 1e-3);
}

TEST(Distortion, FindsWhereAnyPointShows) {
    constexpr Size frame{1280, 720};
    Distortion distortion;
    distortion
        .update(scene_of({Shockwave{}, Ripple{}, Rain{}, Haze{}, Twist{.center = {300, 300}, .angle = 300},
                          Bulge{.center = {900, 400}}},
                         0.6),
                frame)
        .value();
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const Vec2 point{random.real(0, frame.width), random.real(0, frame.height)};
        ASSERT_LT(distance(distortion.source_of(distortion.shown_at(point)), point), 0.01)
            << point.x << ", " << point.y;
    }
    EXPECT_TRUE(std::isnan(distortion.shown_at({NAN, 0}).x));
}

TEST(Distortion, TakesTheNearestPlaceInAFold) {
    const Case test{scene_of(
        {Sweep{.center = {0, 0}, .speed = 100, .width = 60, .amplitude = 25, .fade = Fade::none}}, 1)};
    Distortion distortion;
    distortion.update(test.scene, {300, 100}).value();
    int folded = 0;
    for (int step = 0; step < 90; ++step) {
        const double source = 55.25 + step;
        const auto miss = [&](double x) {
            return x + reference_field(test, {300, 100}, {x, 50}).offset.x - source;
        };
        std::vector<double> places;
        for (int i = 5'000; i < 15'000; ++i) {
            if ((miss(i / 100.0) < 0) != (miss((i + 1) / 100.0) < 0)) places.push_back(i / 100.0 + 0.005);
        }
        folded += places.size() > 1 ? 1 : 0;
        const double nearest = std::ranges::min(places, {}, [&](double x) { return std::abs(x - source); });
        EXPECT_NEAR(distortion.shown_at({source, 50}).x, nearest, 0.02) << source;
    }
    EXPECT_GT(folded, 10);
}

TEST(Distortion, AWrittenMapGivesTheSamePicture) {
    constexpr Size frame{201, 99};
    const ImageBuffer source = demo::noise(frame, {Channels::rgb, Sample::f32});
    const Scene scene = scene_of({Shockwave{}, Twist{.center = {40, 40}}}, 0.4);
    const ImageBuffer expected = rendered(scene, source.view());
    Distortion distortion;
    distortion.update(scene, frame).value();
    for (const auto& [encoding, sample] : {std::pair{Encoding::stmap, Sample::f32},
                                           {Encoding::offset, Sample::f32},
                                           {Encoding::offset, Sample::u16}}) {
        ImageBuffer map(frame, {Channels::bgra, sample});
        distortion.write_map(map.view(), encoding, 32).value();
        const ImageBuffer again =
            rendered(scene_of({Map{MapImage::from(map.view()).value(), encoding, Channel::red, 32}}, 0),
                     source.view());
        for (int i = 0; i < frame.width * frame.height; ++i) {
            const auto [y, x] = std::div(i, frame.width);
            ASSERT_NEAR(read_pixel(again.view(), x, y)[0], read_pixel(expected.view(), x, y)[0],
                        x > 150 ? 0 : 1e-3);
        }
    }
    ImageBuffer bytes(frame, rgb8);
    EXPECT_EQ(distortion.write_map(bytes.view(), Encoding::stmap).error().message,
              "target: an ST map needs floats");
}

TEST(Distortion, TakesAnyParameters) {
    Distortion distortion;
    for (unsigned seed = 0; seed < 100; ++seed) {
        Random random(seed);
        const Case test = extreme_case(random, {40, 30});
        distortion.update(test.scene, {40, 30}, test.view).value();
        const Vec2 sum = distortion.shown_at({20, 10}) + distortion.source_of({-1e9, 5});
        EXPECT_TRUE(std::isfinite(sum.x + sum.y + distortion.largest_offset())) << "seed " << seed;
    }
}

}  // namespace
}  // namespace flinch::test
