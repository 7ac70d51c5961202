// What a host relies on: threads, overlapping images and errors.
#include <cmath>
#include <cstring>
#include <thread>

#include <gmock/gmock.h>

#include "demo/workloads.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/random_scene.hpp"

namespace flinch::test {
namespace {

using testing::StartsWith;

void on_new_threads(int count, const std::function<void(int)>& job) {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int i = 0; i < count; ++i) threads.emplace_back(job, i);
}

void backwards_on_this_thread(int count, const std::function<void(int)>& job) {
    while (count > 0) job(--count);
}

TEST(Threads, ChangeNoByteOutOfPlaceOrInPlace) {
    std::vector<CpuRenderer> renderers;
    for (const int threads : {1, 2, 3, 7, 0}) renderers.emplace_back(CpuOptions{threads});
    renderers.emplace_back(CpuOptions{4, on_new_threads});
    renderers.emplace_back(CpuOptions{5, backwards_on_this_thread});
    const auto formats = all_formats();
    for (unsigned seed = 0; seed < 2 * formats.size(); ++seed) {
        Random random(seed);
        const Size size{random.integer(1, 700), random.integer(1, 150)};
        const PixelFormat format = formats[seed % formats.size()];
        const Case test = random_case(random, size);
        const ImageBuffer source = demo::noise(size, format);
        const ImageBuffer expected = rendered(test.scene, source.view(), test.view);
        for (CpuRenderer& renderer : renderers) {
            ImageBuffer result(size, format);
            renderer.render(test.scene, source.view(), result.view(), test.view).value();
            ASSERT_TRUE(same_pixels(result.view(), expected.view())) << "seed " << seed;
            std::memcpy(result.view().pixels, source.view().pixels, source.bytes());
            renderer.render(test.scene, result.view(), result.view(), test.view).value();
            ASSERT_TRUE(same_pixels(result.view(), expected.view())) << "in place, seed " << seed;
        }
    }
}

TEST(Threads, MayShareASceneWhoseMapsNoneHasReadYet) {
    const ImageBuffer source = demo::noise({96, 64}, rgba8);
    for (unsigned seed = 0; seed < 10; ++seed) {
        Random random(seed);
        Case test = rich_case(random, source.size());
        test.scene.add(Haze{.seed = 1.0 * seed, .start = test.scene.time() - 1, .mask = Mask{}}).value();
        std::array<ImageBuffer, 3> results;
        on_new_threads(3, [&](int i) {
            results[i] = rendered(test.scene, source.view(), test.view);
            Scene own = test.scene;
            own.emit(Shockwave{}).value();
        });
        for (const ImageBuffer& result : results)
            ASSERT_TRUE(same_pixels(result.view(), rendered(test.scene, source.view(), test.view).view()));
    }
}

TEST(Threads, TheHostsAreUsedWhenGiven) {
    int jobs = 0;
    CpuRenderer renderer(
        {3, [&](int count, const auto& job) { backwards_on_this_thread(jobs = count, job); }});
    const ImageBuffer source = demo::noise({640, 480}, rgba8);
    ImageBuffer target(source.size(), rgba8);
    renderer.render(demo::workload("few"), source.view(), target.view()).value();
    EXPECT_EQ(jobs, 3);
}

TEST(Images, MayOverlap) {
    const Scene scene = scene_of({Shockwave{}}, 0.4);
    for (const bool flips : {false, true}) {
        ImageBuffer atlas = demo::noise({100, 100}, rgb8);
        const std::ptrdiff_t stride = atlas.view().row_step();
        const ConstImageView source{atlas.view().at(0, 0), {80, 80}, rgb8, stride};
        const ImageView target{atlas.view().at(7, flips ? 90 : 11), {80, 80}, rgb8, flips ? -stride : stride};
        const ImageBuffer expected = rendered(scene, source);
        CpuRenderer({2}).render(scene, source, target).value();
        EXPECT_TRUE(same_pixels(target, expected.view()));
    }
}

TEST(Scale, ThousandsOfWavesAllCount) {
    // Enough to make the renderer's bins taller than one strip.
    const Case test{demo::scattered({9000, 200, 900, {.width = 12, .amplitude = 0.3}}, 5)};
    constexpr Size frame{1100, 620};
    const MeasuredField field(test.scene, frame);
    Random random(1);
    for (int i = 0; i < 300; ++i) {
        const int x = random.integer(10, frame.width - 10);
        const int y = random.integer(10, frame.height - 10);
        const Vec2 error = field.at(x, y) - reference_field(test, frame, {x + 0.5, y + 0.5}).offset;
        ASSERT_LT(std::hypot(error.x, error.y), promised.pixels);
    }
}

TEST(Errors, NameTheCauseAndWriteNothing) {
    const Scene scene = scene_of({Shockwave{}}, 0.4);
    const ImageBuffer source = demo::noise({8, 8}, rgba8);
    ImageBuffer target = filled({8, 8}, rgba8, {});
    void* const out = target.view().pixels;
    CpuRenderer renderer;
    const auto error = [&](ImageView to, const View& view = {}) {
        return renderer.render(scene, source.view(), to, view).error().message;
    };
    EXPECT_EQ(error({nullptr, {8, 8}}), "target: the pixels are null");
    EXPECT_EQ(error({out, {8, 0}}), "target: the size is 8x0, expected at least 1x1");
    EXPECT_EQ(error({out, {8, 4}}), "the source is 8x8 but the target is 8x4");
    EXPECT_EQ(error({out, {8, 8}, bgra8}), "the source and the target differ in format");
    EXPECT_EQ(error({out, {8, 8}, rgba8, 8}), "target: the stride is 8 bytes, but a row takes 32");
    EXPECT_THAT(error({out, {70'000, 8}}), StartsWith("target: the size is 70000x8, over the limit"));
    EXPECT_THAT(error(target.view(), {.zoom = 0}), StartsWith("view.zoom: got 0"));
    EXPECT_THAT(error(target.view(), {.pan = {NAN, 0}}), StartsWith("view.pan.x: got nan"));
    EXPECT_THAT(renderer.render_plane(scene, source.view(), target.view(), {.frame = {8, 8}, .step = {0, 1}})
                    .error()
                    .message,
                StartsWith("plane.step.x"));
    EXPECT_TRUE(same_pixels(target.view(), filled({8, 8}, rgba8, {}).view()));
}

}  // namespace
}  // namespace flinch::test
