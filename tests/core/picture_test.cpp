// What is done with the offsets: masks, light, dispersion, the smooth filter and planes of video.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "demo/workloads.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/random_scene.hpp"

namespace flinch::test {
namespace {

constexpr Size frame{128, 96};
constexpr PixelFormat gray_floats{Channels::gray, Sample::f32};

ImageBuffer picture(Size size, PixelFormat format, auto value) {
    ImageBuffer image(size, format);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) write_pixel(image.view(), x, y, value(x, y));
    }
    return image;
}

MapImage as_map(const ImageBuffer& image) { return MapImage::from(image.view()).value(); }

Scene scene_with(const Settings& settings, std::initializer_list<Effect> effects, double time = 0.5) {
    Scene scene = scene_of(effects, time);
    scene.set_settings(settings).value();
    return scene;
}

ConstImageView columns(const ImageBuffer& image, int first, int count) {
    return {image.view().at(first, 0), {count, image.size().height}, image.format(), image.view().row_step()};
}

TEST(Masks, LeaveEveryBitOutsideTheLake) {
    const Mask lake{as_map(picture(frame, gray8, [](int x, int) { return Values{x < 51 ? 255.0 : 0}; }))};
    const Settings fancy{.filter = Filter::smooth, .light = {1}, .dispersion = 0.3};
    for (const PixelFormat format : all_formats()) {
        const ImageBuffer source = demo::noise(frame, format);
        Settings overall = fancy;
        overall.mask = lake;
        for (const Scene& scene : {scene_with(overall, {Shockwave{.tint = {2, 1, 1}}, Rain{}, Haze{}}),
                                   scene_with(fancy, {Ripple{.glow = 1, .mask = lake}, Twist{.mask = lake},
                                                      Haze{.mask = lake}})}) {
            const ImageBuffer result = rendered(scene, source.view());
            EXPECT_TRUE(same_pixels(columns(result, 51, 77), columns(source, 51, 77)));
            EXPECT_FALSE(same_pixels(columns(result, 50, 1), columns(source, 50, 1)));
        }
    }
}

TEST(Masks, WithNoImageAreASoftSpotOverTheirArea) {
    const Map shift{.image = as_map(filled({1, 1}, rgb8, {255, 128})),
                    .amplitude = 8,
                    .mask = Mask{.area = Area{{40.5, 40.5}, {40, 20}}}};
    const MeasuredField field(scene_of({shift}, 0), frame);
    EXPECT_NEAR(field.at(40, 40).x, 8, 1e-3);
    EXPECT_NEAR(field.at(50, 40).x, 8 * 0.5625, 0.06);
    EXPECT_EQ(field.at(40, 50), Vec2{});
    EXPECT_EQ(field.at(100, 40), Vec2{});
}

TEST(Maps, EachEncodingHasItsSignAndItsNeutral) {
    const auto offset = [](Encoding encoding, PixelFormat format, const Values& stored) {
        return MeasuredField(
                   scene_of({Map{as_map(filled({2, 2}, format, stored)), encoding, Channel::red, 10}}, 0),
                   frame)
            .at(64, 48);
    };
    const auto expect = [](Vec2 actual, Vec2 expected) {
        EXPECT_NEAR(actual.x, expected.x, 1e-3);
        EXPECT_NEAR(actual.y, expected.y, 1e-3);
    };
    static constexpr PixelFormat floats{Channels::rgb, Sample::f32};
    expect(offset(Encoding::svg, rgb8, {255, 0}), {5, -5});
    expect(offset(Encoding::svg, rgb8, {128, 128}), {10.0 / 510, 10.0 / 510});
    expect(offset(Encoding::normal, floats, {0.6, 0.7, 0.7}), {10.0 / 3, -20.0 / 3});
    expect(offset(Encoding::normal_directx, floats, {0.6, 0.7, 0.7}), {10.0 / 3, 20.0 / 3});
    EXPECT_EQ(offset(Encoding::normal, rgb8, {128, 127, 255}), Vec2{});

    // An ST map's y runs up.
    const auto st_map = [](Size size, Vec2 shift) {
        return Map{as_map(picture(size, floats,
                                  [&](int x, int y) {
                                      return Values{(x + 0.5) / size.width + shift.x,
                                                    1 - (y + 0.5) / size.height + shift.y};
                                  })),
                   Encoding::stmap};
    };
    expect(MeasuredField(scene_of({st_map(frame, {0.125, 0.125})}, 0), frame).at(64, 48), {16, -12});
    const ImageBuffer source = demo::noise(frame, floats);
    EXPECT_TRUE(
        same_pixels(rendered(scene_of({st_map({37, 23}, {})}, 0), source.view()).view(), source.view()));
}

TEST(Maps, AGentleHillInEightBitsHasNoSteps) {
    constexpr Size size{1000, 1000};
    const ImageBuffer ramp = picture(size, gray8, [](int x, int) { return Values{std::floor(x / 8.0)}; });
    const MeasuredField field(scene_of({Map{as_map(ramp), Encoding::height, Channel::red, 20}}, 0), size);
    for (int x = 100; x < 200; ++x) ASSERT_NEAR(field.at(x, 500).x, 20 * 100 / 8.0 / 255, 0.02) << x;
}

TEST(Light, FallsOnTheSideThatFacesItWhateverMadeTheHill) {
    const ImageBuffer grey = filled(frame, gray8, {100});
    const ImageBuffer height =
        picture(frame, gray_floats, [](int x, int) { return Values{1 - std::abs(x - 63.5) / 64}; });
    const ImageBuffer normals =
        picture(frame, rgb8, [](int x, int) { return Values{x < 64 ? 60.0 : 196, 128, 230}; });
    for (const Effect& hill :
         {Effect{Bulge{}}, Effect{Map{as_map(height), Encoding::height, Channel::red, 20}},
          Effect{Map{as_map(normals), Encoding::normal}}}) {
        const ImageBuffer lit = rendered(scene_with({.light = {1, 180}}, {hill}), grey.view());
        EXPECT_GT(read_pixel(lit.view(), 46, 48)[0], 110);
        EXPECT_LT(read_pixel(lit.view(), 81, 48)[0], 90);
    }
}

TEST(Color, IsTheSameOnASpriteHoweverItsAlphaIsStored) {
    const Scene scene =
        scene_with({.light = {2}, .dispersion = 0.7}, {Bulge{.amount = -0.8}, Ripple{.glow = 0.5}});
    // Orange, on a clear background that hides green.
    const auto sprite = [](int x, int y) {
        const double alpha = std::clamp(20 - std::hypot(x - 70, y - 48), 0.0, 4.0) / 4;
        return alpha > 0 ? Values{1, 0.5, 0.25, alpha} : Values{0, 1, 0, 0};
    };
    constexpr PixelFormat straight{Channels::rgba, Sample::f32};
    const ImageBuffer first = rendered(scene, picture(frame, straight, sprite).view());
    const ImageBuffer second = rendered(
        scene, picture(frame, {Channels::rgba, Sample::f32, Alpha::premultiplied}, [&](int x, int y) {
                   return premultiplied(sprite(x, y), straight);
               }).view());
    int fringes = 0;
    for (int i = 0; i < frame.width * frame.height; ++i) {
        const auto [y, x] = std::div(i, frame.width);
        const Values pixel = read_pixel(second.view(), x, y);
        for (int c = 0; c < 4; ++c) {
            ASSERT_NEAR(premultiplied(read_pixel(first.view(), x, y), straight)[c], pixel[c], 1e-4)
                << x << ", " << y;
            ASSERT_LE(pixel[c], pixel[3] + 1e-6);
        }
        fringes += pixel[3] > 0.9 && pixel[1] < 0.05 && pixel[0] > 0.3 ? 1 : 0;
        ASSERT_FALSE(pixel[3] > 0.5 && std::max({pixel[0], pixel[1], pixel[2]}) < 0.02) << "a black outline";
    }
    EXPECT_GT(fringes, 10);
}

/// The root mean square, about mid grey, of stripes that are read `stretch` times as fast along `axis`.
double contrast(Filter filter, double stretch, double period, Vec2 axis, PixelFormat format) {
    constexpr Size size{200, 200};
    const auto along = [&](int x, int y) { return dot(Vec2{x - 100.0, y - 100.0}, axis); };
    const ImageBuffer stripes = picture(size, format, [&](int x, int y) {
        const double value = std::round(127.5 + 100 * std::cos(2 * std::numbers::pi * along(x, y) / period));
        return Values{value, value, value, 255};
    });
    const ImageBuffer squeeze = picture(size, {Channels::rgb, Sample::f32}, [&](int x, int y) {
        const Vec2 offset = axis * (along(x, y) * (stretch - 1) / 1024);
        return Values{0.5 + offset.x, 0.5 + offset.y};
    });
    const ImageBuffer result = rendered(
        scene_with({.filter = filter}, {Map{.image = as_map(squeeze), .amplitude = 512}}), stripes.view());
    double sum = 0;
    for (int i = 0; i < 900; ++i)
        sum += std::pow(read_pixel(result.view(), 85 + i % 30, 85 + i / 30)[0] - 127.5, 2);
    return std::sqrt(sum / 900);
}

TEST(Smooth, LeavesAFifthOfBilinearsMoireAtMost) {
    for (const PixelFormat format : {gray8, rgba8}) {
        for (const Vec2 axis : {Vec2{1, 0}, Vec2{0, 1}, Vec2{0.6, 0.8}}) {
            for (const double stretch : {3.0, 3.4, 4.0}) {
                for (const double period : {2.0, 2.7, 3.0, 4.0, 5.0}) {
                    EXPECT_LT(contrast(Filter::smooth, stretch, period, axis, format),
                              contrast(Filter::bilinear, stretch, period, axis, format) / 5)
                        << stretch << " times, on a period of " << period << ", along " << axis.x;
                }
            }
        }
    }
}

TEST(Smooth, KeepsMoreOfFineDetailWhereItMagnifies) {
    const double whole = 100 / std::numbers::sqrt2;
    EXPECT_LT(contrast(Filter::bilinear, 0.4, 4, {1, 0}, rgba8), 0.85 * whole);
    EXPECT_GT(contrast(Filter::smooth, 0.4, 4, {1, 0}, rgba8), 0.93 * whole);
}

TEST(Smooth, InterpolatesSoItMeetsUntouchedPixelsWithNoSeam) {
    const Map whole_pixels{.image = as_map(filled({1, 1}, rgb8, {130, 128})), .amplitude = 127};
    const Map neutral{.image = as_map(filled({1, 1}, rgb8, {128, 128}))};
    for (const PixelFormat format : all_formats()) {
        const ImageBuffer source = demo::noise(frame, format);
        EXPECT_TRUE(
            same_pixels(rendered(scene_with({.filter = Filter::smooth}, {neutral}), source.view()).view(),
                        source.view()));
        if (format.sample != Sample::u8) continue;
        const ImageBuffer shifted =
            rendered(scene_with({.filter = Filter::smooth}, {whole_pixels}), source.view());
        EXPECT_TRUE(same_pixels(columns(shifted, 0, 100), columns(source, 2, 100)));
    }
}

/// Ten-bit planes of a picture, by Rec. 709 in video's range.
struct Planes {
    std::array<ImageBuffer, 4> buffers;

    Planes(const ImageBuffer& rgba, bool has_alpha) {
        for (int plane = 0; plane < (has_alpha ? 4 : 3); ++plane) {
            buffers[plane] = picture(rgba.size(), {Channels::gray, Sample::u16}, [&](int x, int y) {
                Values levels = read_pixel(rgba.view(), x, y);
                for (double& level : levels) level /= rgba.format().white();
                const auto [r, g, b, a] = levels;
                const double luma = 0.2126 * r + 0.7152 * g + 0.0722 * b;
                return Values{std::round(Values{64 + 876 * luma, 512 + 896 * (b - luma) / 1.8556,
                                                512 + 896 * (r - luma) / 1.5748, 1023 * a}[plane])};
            });
        }
    }

    YuvView view() { return {{buffers[0].view(), buffers[1].view(), buffers[2].view(), buffers[3].view()}}; }
};

TEST(Yuv, LooksAsTheSamePictureDoesInRgb) {
    const Scene scene = scene_with({.light = {1}, .dispersion = 0.3},
                                   {Shockwave{.tint = {1.5, 0.7, 1.2}}, Ripple{.glow = 0.2}});
    const YuvFormat format{.chroma_step = {1, 1}, .chroma_origin = {}, .bits = 10};
    for (const bool has_alpha : {false, true}) {
        const ImageBuffer noise = demo::noise(frame, {Channels::rgba, Sample::u16});
        const ImageBuffer source = picture(frame, noise.format(), [&](int x, int y) {
            const auto [r, g, b, a] = read_pixel(noise.view(), x, y);
            return Values{r, g, b, has_alpha ? 20'000 + a / 2 : 65'535};
        });
        Planes before(source, has_alpha);
        Planes after(source, has_alpha);
        const Planes expected(rendered(scene, source.view()), has_alpha);
        CpuRenderer().render_yuv(scene, before.view(), after.view(), format).value();
        for (int plane = 0; plane < (has_alpha ? 4 : 3); ++plane) {
            for (int i = 0; i < frame.width * frame.height; ++i) {
                const auto [y, x] = std::div(i, frame.width);
                ASSERT_NEAR(read_pixel(after.buffers[plane].view(), x, y)[0],
                            read_pixel(expected.buffers[plane].view(), x, y)[0], 3)
                    << plane << ": " << x << ", " << y;
            }
            EXPECT_TRUE(
                same_pixels(columns(after.buffers[plane], 0, 20), columns(before.buffers[plane], 0, 20)));
        }
    }
}

std::array<ImageBuffer, 3> noise_420() {
    const Size half{frame.width / 2, frame.height / 2};
    return {demo::noise(frame, gray8, 1), demo::noise(half, gray8, 2), demo::noise(half, gray8, 3)};
}

std::array<ImageBuffer, 3> rendered_420(const Scene& scene, const std::array<ImageBuffer, 3>& source) {
    const auto like = [](const ImageBuffer& plane) { return ImageBuffer(plane.size(), plane.format()); };
    std::array target{like(source[0]), like(source[1]), like(source[2])};
    CpuRenderer()
        .render_yuv(scene, {{source[0].view(), source[1].view(), source[2].view()}},
                    {{target[0].view(), target[1].view(), target[2].view()}}, {})
        .value();
    return target;
}

TEST(Yuv, SubsampledChromaMovesWithThePictureFromWhereItIsSited) {
    const Case test{scene_of({Shockwave{.amplitude = 3}}, 0.4)};
    const std::array source = noise_420();
    const std::array target = rendered_420(test.scene, source);
    EXPECT_TRUE(matches_reference(test, source[0].view(), target[0].view(), promised));
    for (const int plane : {1, 2}) {
        EXPECT_TRUE(matches_reference(test, source[plane].view(), target[plane].view(), promised,
                                      Plane{.frame = frame, .step = {2, 2}, .origin = {-0.5, 0}}));
    }
}

TEST(Yuv, KeepsUnreachedSamplesThatNoRgbCouldMake) {
    const std::array source = noise_420();
    // The ring reaches column 40, part of the way into a block.
    const Scene scene = scene_with({.light = {1}, .dispersion = 0.2},
                                   {Shockwave{.speed = 40, .width = 8, .tint = {2, 0.5, 1}}});
    const std::array target = rendered_420(scene, source);
    for (int plane = 0; plane < 3; ++plane) {
        const int outside = plane == 0 ? 40 : 20;
        EXPECT_TRUE(same_pixels(columns(target[plane], 0, outside), columns(source[plane], 0, outside)));
        EXPECT_FALSE(same_pixels(target[plane].view(), source[plane].view()));
    }
}

TEST(Yuv, ATintInOnePlaceChangesNoChromaElsewhere) {
    const std::array source = noise_420();
    for (int i = 0; i < 8; ++i) {
        const auto chroma_with = [&](Color tint) {
            const Scene scene =
                scene_with({.filter = static_cast<Filter>(i / 4), .edge = static_cast<Edge>(i % 4)},
                           {Twist{.center = {0, 0}, .radius = 90},
                            Shockwave{.center = {115, 50}, .speed = 10, .width = 6, .tint = tint}});
            return rendered_420(scene, source);
        };
        const std::array plain = chroma_with({});
        const std::array tinted = chroma_with({2, 1, 0.5});
        for (const int plane : {1, 2}) {
            EXPECT_TRUE(same_pixels(columns(tinted[plane], 0, 48), columns(plain[plane], 0, 48))) << i;
            EXPECT_FALSE(same_pixels(tinted[plane].view(), plain[plane].view())) << i;
        }
    }
}

TEST(Yuv, RefusesPlanesThatDoNotFit) {
    Planes first(filled(frame, {Channels::rgba, Sample::f32}, {}), false);
    Planes second(filled(frame, {Channels::rgba, Sample::f32}, {}), false);
    EXPECT_EQ(CpuRenderer().render_yuv({}, first.view(), second.view(), {.bits = 10}).error().message,
              "blue chroma: expected a grey image of 64x48, with 16-bit samples");
    EXPECT_EQ(CpuRenderer()
                  .render_yuv({}, first.view(), first.view(), {.chroma_step = {1, 1}, .bits = 10})
                  .error()
                  .message,
              "luma: the target overlaps the source");
}

}  // namespace
}  // namespace flinch::test
