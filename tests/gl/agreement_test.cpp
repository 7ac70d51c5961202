// Each GL path against the reference renderer, on the same random scenes as the CPU.
#include <numeric>

#include "tests/gl/every_path.hpp"
#include "tests/support/color_cases.hpp"

namespace flinch::test {
namespace {

constexpr PixelFormat floats{Channels::rgba, Sample::f32, Alpha::premultiplied};

class GlAgreement : public EveryPath {
protected:
    /// For scenes that each take a shader of their own. The paths share out the work.
    static std::vector<unsigned> own_seeds(std::size_t count) {
        std::vector<unsigned> seeds(count);
        std::iota(seeds.begin(), seeds.end(), 100 * std::string_view(GetParam().name).size());
        return seeds;
    }

    /// Checks every `stride`th pixel, and gives how many of those moved.
    int expect_promised_field(const Case& test, Size frame, int stride = 1) {
        const RenderTexture target(frame, GL_RGBA32F);
        renderer.render_field(test.scene, target.texture(), test.view).value();
        const ImageBuffer field = download(target, floats);
        int moved = 0;
        for (int i = 0; i < frame.width * frame.height; i += stride) {
            const auto [y, x] = std::div(i, frame.width);
            const FieldValue expected = reference_field(test, frame, {x + 0.5, y + 0.5});
            const Values actual = read_pixel(field.view(), x, y);
            const double error = std::hypot(actual[0] - expected.offset.x, actual[1] - expected.offset.y);
            EXPECT_LT(error, promised.at(expected) / 2) << x << ", " << y;
            if (HasFailure()) break;
            moved += expected.offset != Vec2{} ? 1 : 0;
        }
        return moved;
    }
};
INSTANTIATE_TEST_SUITE_P(On, GlAgreement, EveryPath::setups(), testing::PrintToStringParamName());

TEST_P(GlAgreement, RandomScenes) {
    constexpr std::array formats{demo::bench_format, rgba8, floats};
    for (unsigned seed = 0; seed < 45; ++seed) {
        Random random(seed);
        const ImageBuffer source = demo::noise(random_size(random), formats[seed % formats.size()]);
        const Case test = random_case(random, source.size());
        const ImageBuffer result =
            draw(test, source.view(), source.format() == floats ? GL_RGBA32F : GL_RGBA8);
        ASSERT_TRUE(matches_reference(test, source.view(), result.view(), filtered)) << "seed " << seed;
    }
}

TEST_P(GlAgreement, RichScenes) {
    constexpr std::array formats{demo::bench_format, rgba8, floats};
    for (const unsigned seed : own_seeds(12)) {
        Random random(seed);
        const ImageBuffer source = demo::noise(random_size(random), formats[seed % formats.size()]);
        const Case test = rich_case(random, source.size());
        const ImageBuffer result =
            draw(test, source.view(), source.format() == floats ? GL_RGBA32F : GL_RGBA8);
        ASSERT_TRUE(matches_reference(test, source.view(), result.view(), filtered))
            << "seed " << seed << to_json(test.scene);
    }
}

TEST_P(GlAgreement, AOneChannelTextureTakesColorAsGrey) {
    const Case test = color_case(color_mixes - 1, Filter::bilinear, Edge::transparent);
    const ImageBuffer gray = demo::noise({37, 29}, gray8);
    const RenderTexture surface(gray.size(), GL_R8);
    surface.upload(gray.view());
    renderer.render_to(test.scene, surface.texture(), surface.texture()).value();
    EXPECT_TRUE(matches_reference(test, gray.view(), download(surface, gray8).view(), filtered));
}

TEST_P(GlAgreement, CrowdsOfSmallMaps) {
    for (const unsigned seed : own_seeds(2)) {
        Random random(seed);
        const ImageBuffer source = demo::noise({110, 60}, demo::bench_format);
        const Case test = crowded_case(random, source.size());
        ASSERT_TRUE(
            matches_reference(test, source.view(), draw(test, source.view(), GL_RGBA8).view(), filtered))
            << "seed " << seed << to_json(test.scene);
    }
}

TEST_P(GlAgreement, SubsampledPlanes) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        Random random(seed);
        const ImageBuffer source = demo::noise(random_size(random), gray8);
        Plane plane{.frame = {source.size().width * 2, source.size().height},
                    .step = {2, 1},
                    .origin = {-0.5, 0},
                    .blank = 128.0 / 255};
        Case test = random_case(random, plane.frame);
        test.scene.set_settings({.edge = Edge::transparent}).value();
        const RenderTexture surface(source.size(), GL_R8);
        surface.upload(source.view());
        renderer.render_plane(test.scene, surface.texture(), surface.texture(), plane, test.view).value();
        plane.blank = 128;
        ASSERT_TRUE(matches_reference(test, source.view(), download(surface, gray8).view(), filtered, plane))
            << "seed " << seed;
    }
}

TEST_P(GlAgreement, ZoomedAndHugeRingsKeepTheirShape) {
    for (const auto& [test, frame] : precision_cases())
        EXPECT_GT(expect_promised_field(test, frame), 500) << to_json(test.scene);
}

TEST_P(GlAgreement, AHundredThousandWaves) {
    const Case test{demo::scattered({100'000, 4, 16, {.width = 8, .amplitude = 0.5}}, 3)};
    EXPECT_GT(expect_promised_field(test, {960, 540}, 9973), 40);
}

TEST_P(GlAgreement, AHundredThousandWavesOnOneSpot) {
    if (GetParam().poses_as_gpu && GlContext::device_name().starts_with("llvmpipe"))
        GTEST_SKIP() << "llvmpipe cuts long loops short unless Flinch knows that it is llvmpipe";
    Case test;
    for (int i = 0; i < 100'000; ++i)
        test.scene.add(Shockwave{.start = -0.5, .speed = 10, .width = 6, .amplitude = 2e-5}).value();
    EXPECT_GT(expect_promised_field(test, {16, 16}, 11), 5);
}

TEST_P(GlAgreement, ManyMapsThatComeAndGo) {
    Case test;
    Random random(1);
    for (int round = 0; round < 3; ++round) {
        // One map stays throughout, while others of more and more texels replace their neighbours.
        while (test.scene.effects().size() > 1) test.scene.remove(test.scene.effects().back().id).value();
        while (test.scene.effects().size() < 20) {
            const Size size{random.integer(1, 30 << round), random.integer(1, 30 << round)};
            test.scene.add(Map{.image = test.keep(demo::noise(size, rgb8, size.width))}).value();
        }
        EXPECT_GT(expect_promised_field(test, {50, 30}), 1000);
    }
    const Effect map = test.scene.effects()[0].effect;
    while (test.scene.effects().size() < 4097) test.scene.add(map).value();
    EXPECT_EQ(renderer.render_field(test.scene, RenderTexture({8, 8}).texture()).error().message,
              "4097 maps and masks are live, over OpenGL's limit of 4096");
}

TEST_P(GlAgreement, MasksOffTheScreenTakeNoRoom) {
    Case test;
    const MapImage pond = test.keep(filled({1, 1}, gray8, {255}));
    for (int i = 0; i < 5000; ++i)
        test.scene.add(Bulge{.mask = Mask{pond, {}, Area{.center = {10 + 100 * i, 6}}}}).value();
    // The reference visits every effect for each pixel, so the frame is small. A fifth of it must move.
    EXPECT_GT(expect_promised_field(test, {20, 12}), 48);
}

TEST_P(GlAgreement, AWideRoughMapKeepsItsPrecision) {
    Case test;
    test.scene
        .add(Map{.image = test.keep(demo::noise({16'000, 3}, rgb8)),
                 .amplitude = 100,
                 .scroll = {77.7, 0},
                 .start = -1e4})
        .value();
    EXPECT_GT(expect_promised_field(test, {4001, 3}), 1000);
}

TEST_P(GlAgreement, NoParameterLeavesAPixelUnwritten) {
    const ImageBuffer pixels = demo::noise({37, 21}, demo::bench_format);
    const RenderTexture source(pixels.size());
    const RenderTexture target(pixels.size());
    source.upload(pixels.view());
    for (const unsigned seed : own_seeds(20)) {
        Random random(seed);
        const Case test = extreme_case(random, pixels.size());
        const auto draw_over = [&](unsigned before) {
            target.upload(demo::noise(pixels.size(), rgba8, before).view());
            renderer.render_to(test.scene, source.texture(), target.texture(), test.view).value();
            return download(target);
        };
        ASSERT_TRUE(same_pixels(draw_over(5).view(), draw_over(6).view())) << "seed " << seed;
    }
}

TEST_P(GlAgreement, AFieldPacksIntoBytesAlongTheTargetsOwnAxes) {
    const Case test{scene_of({Shockwave{.center = {30, 20}, .amplitude = 9}}, 0.4)};
    const RenderTexture target({64, 48});
    renderer.render_field(test.scene, {target.texture().id, target.size(), Origin::bottom_left}).value();
    const ImageBuffer field = download(target);
    for (int y = 0; y < 48; ++y) {
        const auto [r, g, b, a] = read_pixel(field.view(), 35, 47 - y);
        const Vec2 expected = reference_field(test, target.size(), {35.5, y + 0.5}).offset;
        EXPECT_NEAR((r * 256 + g - 32768) / 32, expected.x, 0.017);
        EXPECT_NEAR((b * 256 + a - 32768) / 32, -expected.y, 0.017);
    }
}

}  // namespace
}  // namespace flinch::test
