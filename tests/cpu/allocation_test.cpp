// A program of its own, because it replaces operator new.
#include <atomic>
#include <cmath>
#include <cstdlib>

#include <malloc.h>

#include "demo/workloads.hpp"
#include "tests/support/compare.hpp"

namespace {
std::atomic<long> allocations = 0;

[[gnu::noinline]] void release(void* memory) { std::free(memory); }
}  // namespace

void* operator new(std::size_t bytes, std::align_val_t alignment) {
    ++allocations;
    const auto unit = static_cast<std::size_t>(alignment);
    void* const memory = std::aligned_alloc(unit, (bytes / unit + 1) * unit);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}
void* operator new(std::size_t bytes) {
    return operator new(bytes, std::align_val_t{alignof(std::max_align_t)});
}
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return std::malloc(bytes); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }

namespace flinch::test {
namespace {

TEST(Allocation, StopsOnceAGameIsWarm) {
    const ImageBuffer source = demo::noise({640, 360}, rgba8);
    ImageBuffer target(source.size(), rgba8);
    Scene scene = demo::workload("haze");
    CpuRenderer renderer({.threads = 3});
    const auto play = [&](int frames) {
        const long before = allocations;
        for (int frame = 0; frame < frames; ++frame) {
            scene
                .emit(Shockwave{.center = {percent(frame * 37 % 100), percent(frame * 11 % 100)},
                                .duration = 0.5,
                                .tint = {1.2, 1, 1}})
                .value();
            scene.advance(1.0 / 32).value();
            renderer.render(scene, source.view(), target.view()).value();
            renderer.render(scene, target.view(), target.view()).value();
        }
        return allocations - before;
    };
    EXPECT_GT(play(20), 0);
    EXPECT_EQ(play(60), 0);
}

TEST(Allocation, IsNotNeededForRainLightOrMasks) {
    ImageBuffer frame = demo::noise({320, 180}, rgba8);
    Scene scene = scene_of({Rain{.mask = Mask{}}, Haze{.mask = Mask{.invert = true}}, Twist{}}, 0);
    scene.set_settings({.filter = Filter::smooth, .light = {1}, .dispersion = 0.1, .loop = 1}).value();
    CpuRenderer renderer;
    long before = 0;
    for (int step = 0; step < 20; ++step) {
        if (step == 10) before = allocations;
        scene.advance(0.1).value();
        renderer.render(scene, frame.view(), frame.view()).value();
    }
    EXPECT_EQ(allocations, before);
}

TEST(Allocation, StopsOnceASurfaceIsWarm) {
    Surface surface = Surface::prepare({make_mesh(Shape::cube)}).value();
    Scene scene = scene_of(
        {Springy{.map = MapImage::from(demo::noise({8, 8}, rgb8).view()).value()}, Shockwave{}}, 0.1);
    std::vector<Float3> positions(surface.vertex_count());
    const auto draw = [&] {
        scene.advance(0.01).value();
        surface.deform(scene, {positions.data(), nullptr, positions.size()}).value();
        EXPECT_TRUE(surface.pick(scene, {{0, 0, 5}, {0, 0, -1}}));
    };
    draw();
    const long before = allocations;
    draw();
    EXPECT_EQ(allocations, before);
}

TEST(Allocation, IsNotNeededForARingThatGrows) {
    ImageBuffer frame = demo::noise({1280, 720}, rgba8);
    Scene scene = scene_of({Shockwave{}}, 0.001);
    CpuRenderer renderer;
    renderer.render(scene, frame.view(), frame.view()).value();
    const long before = allocations;
    scene.seek(0.8).value();
    renderer.render(scene, frame.view(), frame.view()).value();
    EXPECT_EQ(allocations, before);
}

TEST(Soak, AMillionWavesInADayLeaveMemoryFlatAndThePictureExact) {
    constexpr int waves = 1'000'000;
    constexpr int period = 100;  // After which the waves land in the same places again.
    const ImageBuffer source = demo::noise({48, 32}, rgba8);
    ImageBuffer target(source.size(), rgba8);
    CpuRenderer renderer;
    Case test;
    const auto play = [&](int count) {
        for (int i = 0; i < count; ++i) {
            test.scene.emit(Shockwave{.center = {percent(i * 37 % period), percent(i * 11 % period)}})
                .value();
            test.scene.advance(86'400.0 / waves).value();
            renderer.render(test.scene, source.view(), target.view()).value();
        }
    };
    play(2 * period);
    const MeasuredField early(test.scene, source.size());
    const long before = allocations;
    const std::size_t bytes_before = mallinfo2().uordblks;
    play(waves - 2 * period);
    EXPECT_EQ(allocations - before, 0);
    EXPECT_EQ(mallinfo2().uordblks, bytes_before);
    EXPECT_NEAR(test.scene.time(), 86'400, 1e-4);
    EXPECT_EQ(test.scene.effects().size(), 17U);

    const MeasuredField late(test.scene, source.size());
    for (int y = 0; y < 32; ++y) {
        for (int x = 0; x < 48; ++x) {
            const Vec2 drift = late.at(x, y) - early.at(x, y);
            ASSERT_LT(std::hypot(drift.x, drift.y), 1e-4) << x << ", " << y;
        }
    }
    EXPECT_FALSE(same_pixels(target.view(), source.view()));

    // A map that has scrolled all day, too.
    test.scene.add(Map{.image = test.keep(demo::haze_map({16, 16}, 1)), .scroll = {137.3, -41.7}}).value();
    EXPECT_TRUE(matches_reference(test, source.view(), rendered(test.scene, source.view()).view(), promised));
}

}  // namespace
}  // namespace flinch::test
