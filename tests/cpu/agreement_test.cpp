// Every instruction set against the reference renderer.
#include <algorithm>
#include <cstring>

#include "demo/workloads.hpp"
#include "tests/cpu/every_target.hpp"
#include "tests/support/color_cases.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/random_scene.hpp"

namespace flinch::test {
namespace {

/// Far closer than is promised, so that a slip of one level in the filter shows.
constexpr Tolerance tight{1.0 / 2048, 1.0 / 4096};

/// Noise with a padded, misaligned and perhaps negative stride. Its last row ends where its memory does.
class AwkwardImage {
public:
    AwkwardImage(Random& random, Size size, PixelFormat format) : view_{nullptr, size, format} {
        const std::ptrdiff_t stride = view_.row_bytes() + (random.chance(0.3) ? 0 : random.integer(1, 37));
        const int lead = random.integer(0, 3);
        memory_.assign(lead + stride * (size.height - 1) + view_.row_bytes(), padding);
        const bool is_bottom_up = random.chance(0.25);
        view_.pixels = &memory_[lead + (is_bottom_up ? stride * (size.height - 1) : 0)];
        view_.stride = is_bottom_up ? -stride : stride;

        ImageBuffer pixels = demo::noise(size, format, random.integer(0, 1000));
        // Opaque and clear areas take other paths than varying alpha does.
        for (int y = 0; format.has_alpha() && y < size.height * 2 / 3; ++y) {
            for (int x = 0; x < size.width; ++x) {
                Values values = read_pixel(pixels.view(), x, y);
                values[format.channel_count() - 1] = x > size.width / 4 ? white_of(format.sample) : 0;
                write_pixel(pixels.view(), x, y, values);
            }
        }
        for (int y = 0; y < size.height; ++y)
            std::memcpy(view_.at(0, y), pixels.view().at(0, y), view_.row_bytes());
    }

    [[nodiscard]] const ImageView& view() const { return view_; }

    /// Overwrites the pixels to find out.
    bool has_untouched_padding() {
        for (int y = 0; y < view_.size.height; ++y) std::fill_n(view_.at(0, y), view_.row_bytes(), padding);
        return std::ranges::all_of(memory_, [](std::byte value) { return value == padding; });
    }

private:
    static constexpr std::byte padding{0xA5};
    std::vector<std::byte> memory_;
    ImageView view_;
};

using Agreement = EveryTarget;
INSTANTIATE_TEST_SUITE_P(On, Agreement, EveryTarget::targets(), EveryTarget::name);

TEST_P(Agreement, RunsTheChosenInstructionSet) {
    EXPECT_EQ(CpuRenderer::instruction_set(),
              GetParam() == HWY_AVX3 ? "AVX-512" : hwy::TargetName(GetParam()));
}

TEST_P(Agreement, RandomScenesInEveryFormat) {
    const auto formats = all_formats();
    CpuRenderer renderer;
    for (unsigned seed = 0; seed < formats.size() * 8; ++seed) {
        Random random(seed);
        const Size size = random_size(random);
        const Case test = random_case(random, size);
        const AwkwardImage source(random, size, formats[seed % formats.size()]);
        AwkwardImage target(random, size, source.view().format);
        renderer.render(test.scene, source.view(), target.view(), test.view).value();
        ASSERT_TRUE(matches_reference(test, source.view(), target.view(), tight)) << "seed " << seed;
        ASSERT_TRUE(target.has_untouched_padding()) << "seed " << seed;
    }
}

TEST_P(Agreement, RichScenesInEveryFormat) {
    const auto formats = all_formats();
    CpuRenderer renderer;
    for (unsigned seed = 0; seed < formats.size() * 4; ++seed) {
        Random random(seed + static_cast<unsigned>(GetParam() % 997) * 1000);
        const Size size = random_size(random);
        const Case test = rich_case(random, size);
        const AwkwardImage source(random, size, formats[seed % formats.size()]);
        AwkwardImage target(random, size, source.view().format);
        renderer.render(test.scene, source.view(), target.view(), test.view).value();
        ASSERT_TRUE(matches_reference(test, source.view(), target.view(), tight))
            << "seed " << seed << to_json(test.scene);
        ASSERT_TRUE(target.has_untouched_padding()) << "seed " << seed;
    }
}

TEST_P(Agreement, EveryLayoutTakesEveryMixOfColorOptions) {
    for (const PixelFormat format : all_formats()) {
        const ImageBuffer source = demo::noise({21, 17}, format);
        for (unsigned turn = 0; turn < 2 * color_mixes; ++turn) {
            const unsigned mix = turn / 2;
            const bool is_smooth = (mix + static_cast<unsigned>(format.sample)) % 2 == 0;
            const Case test = color_case(mix, is_smooth ? Filter::smooth : Filter::bilinear,
                                         turn % 2 == 0 ? Edge::clamp : Edge::transparent);
            ASSERT_TRUE(
                matches_reference(test, source.view(), rendered(test.scene, source.view()).view(), tight))
                << "channels " << static_cast<int>(format.channels) << ", sample "
                << static_cast<int>(format.sample) << to_json(test.scene);
        }
    }
}

/// The same colours in another 8-bit format, with an opaque alpha if that has one.
ImageBuffer in_format(const ImageBuffer& image, PixelFormat format) {
    ImageBuffer result = filled(image.size(), format, {0, 0, 0, 255});
    for (int y = 0; y < image.size().height; ++y) {
        for (int x = 0; x < image.size().width; ++x)
            std::memcpy(result.view().at(x, y), image.view().at(x, y), 3);
    }
    return result;
}

// Windows and plugin hosts hold as RGBA what a file holds as RGB.
TEST_P(Agreement, AnOpaqueAlphaChangesNoColor) {
    for (unsigned seed = 0; seed < 96; ++seed) {
        Random random(seed);
        const ImageBuffer source = demo::noise({random.integer(1, 150), random.integer(1, 90)}, rgb8, seed);
        const Edge edge = seed % 2 == 0 ? Edge::clamp : random.choice(Edge::wrap);
        // Plain code sums the smooth filter's alpha in floats, which round.
        const Filter filter = GetParam() == HWY_SCALAR ? Filter::bilinear : random.choice(Filter::smooth);
        const Case test = color_case(seed % 3 == 0 ? 0 : random.integer(0, color_mixes - 1), filter, edge);
        const ImageBuffer wanted = rendered(test.scene, source.view());
        for (const PixelFormat format : {rgba8, demo::bench_format}) {
            ASSERT_TRUE(same_pixels(rendered(test.scene, in_format(source, format).view()).view(),
                                    in_format(wanted, format).view()))
                << "seed " << seed << to_json(test.scene);
        }
    }
}

TEST_P(Agreement, CrowdsOfSmallMaps) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        Random random(seed + static_cast<unsigned>(GetParam() % 997) * 1000);
        const ImageBuffer source = demo::noise(random_size(random), rgb8);
        const Case test = crowded_case(random, source.size());
        ASSERT_TRUE(matches_reference(test, source.view(),
                                      rendered(test.scene, source.view(), test.view).view(), tight))
            << "seed " << seed << to_json(test.scene);
    }
}

TEST_P(Agreement, SubsampledPlanes) {
    for (unsigned seed = 0; seed < 36; ++seed) {
        Random random(seed);
        const Size size = random_size(random);
        const Plane plane{.frame = {size.width * 2 - 1, size.height * (seed % 2 == 0 ? 2 : 1)},
                          .step = {2, seed % 2 == 0 ? 2.0 : 1.0},
                          .origin = {-0.5, 0},
                          .blank = 128};
        const Case test = (seed < 24 ? random_case : rich_case)(random, plane.frame);
        const ImageBuffer source =
            demo::noise(size, {Channels::gray, seed % 3 == 0 ? Sample::u16 : Sample::u8});
        ImageBuffer target(size, source.format());
        CpuRenderer().render_plane(test.scene, source.view(), target.view(), plane, test.view).value();
        ASSERT_TRUE(matches_reference(test, source.view(), target.view(), tight, plane)) << "seed " << seed;
    }
}

TEST_P(Agreement, EveryEightBitValueIsRoundedToTheNearest) {
    const ImageBuffer source = demo::noise({96, 64}, demo::bench_format);
    for (unsigned seed = 0; seed < 16; ++seed) {
        Random random(seed);
        Case test;
        const Values shift{random.real(0, 1), random.real(0, 1)};
        test.scene
            .add(Map{.image = test.keep(filled({1, 1}, {Channels::rgb, Sample::f32}, shift)), .amplitude = 2})
            .value();
        ASSERT_TRUE(
            matches_reference(test, source.view(), rendered(test.scene, source.view()).view(), {0, 0}));
    }
}

void expect_promised_offsets(const Case& test, Size frame) {
    const MeasuredField field(test.scene, frame, test.view);
    int moved = 0;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            const FieldValue expected = reference_field(test, frame, {x + 0.5, y + 0.5});
            const Vec2 read = expected.offset + Vec2{static_cast<double>(x), static_cast<double>(y)};
            if (read.x < 0 || read.y < 0 || read.x > frame.width - 1 || read.y > frame.height - 1) continue;
            const Vec2 error = field.at(x, y) - expected.offset;
            ASSERT_LT(std::hypot(error.x, error.y), promised.at(expected) / 2) << x << ", " << y;
            moved += expected.offset != Vec2{} ? 1 : 0;
        }
    }
    EXPECT_GT(moved, 500);
}

TEST_P(Agreement, ZoomedAndHugeRingsKeepTheirShape) {
    for (const auto& [test, frame] : precision_cases()) {
        SCOPED_TRACE(to_json(test.scene));
        expect_promised_offsets(test, frame);
    }
}

TEST_P(Agreement, NoParameterReadsOutOfBoundsOrLeavesAPixelUnwritten) {
    const auto formats = all_formats();
    CpuRenderer renderer;
    for (unsigned seed = 0; seed < 600; ++seed) {
        Random random(seed);
        const Size size = random_size(random);
        const Case test = extreme_case(random, size);
        const AwkwardImage source(random, size, formats[seed % formats.size()]);
        ImageBuffer over_black = filled(size, source.view().format, {});
        ImageBuffer over_noise = demo::noise(size, source.view().format);
        renderer.render(test.scene, source.view(), over_black.view(), test.view).value();
        renderer.render(test.scene, source.view(), over_noise.view(), test.view).value();
        ASSERT_TRUE(same_pixels(over_black.view(), over_noise.view())) << "seed " << seed;
        for (int i = 0; i < size.width * size.height; ++i) {
            ASSERT_TRUE(std::isfinite(read_pixel(over_black.view(), i % size.width, i / size.width)[0]))
                << "seed " << seed;
        }
    }
}

TEST_P(Agreement, InfinitiesAndNansStayInTheirOwnPixels) {
    ImageBuffer source = demo::noise({48, 24}, {Channels::rgba, Sample::f32});
    write_pixel(source.view(), 20, 12, {INFINITY, NAN, -0.0, 0});
    // The ring crosses the pixel's block, and neither it nor its neighbours.
    const Scene scene =
        scene_of({Shockwave{.center = {20.5, 12.5}, .speed = 8, .width = 4, .amplitude = 0.5}}, 1);
    const ImageBuffer result = rendered(scene, source.view());
    const auto around = [](const ImageBuffer& image) {
        return ConstImageView{image.view().at(18, 10), {5, 5}, image.format(), image.view().row_step()};
    };
    EXPECT_TRUE(same_pixels(around(source), around(result)));
    EXPECT_FALSE(same_pixels(source.view(), result.view()));
}

}  // namespace
}  // namespace flinch::test
