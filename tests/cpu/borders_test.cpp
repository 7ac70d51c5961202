// Reads past a clamped border take paths of their own, which depend on the pixel's size and the picture's.
#include "demo/workloads.hpp"
#include "tests/cpu/every_target.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/random_scene.hpp"

namespace flinch::test {
namespace {

using Borders = EveryTarget;
INSTANTIATE_TEST_SUITE_P(On, Borders, EveryTarget::targets(), EveryTarget::name);

TEST_P(Borders, RepeatTheOutermostPixelsOnEverySide) {
    CpuRenderer renderer;
    unsigned seed = 0;
    for (const PixelFormat format : all_formats()) {
        for (const Size size : {Size{1, 9}, {2, 2}, {9, 1}, {32, 9}, {49, 10}}) {
            const ImageBuffer source = demo::noise(size, format);
            ImageBuffer target(size, format);
            for (const double amplitude : {3, 80}) {
                Random random(++seed);
                Case test;
                const Values shift{random.real(0, 1), random.real(0, 1)};
                const MapImage map = test.keep(filled({1, 1}, {Channels::rgb, Sample::f32}, shift));
                test.scene.add(Map{.image = map, .amplitude = amplitude}).value();
                renderer.render(test.scene, source.view(), target.view()).value();
                ASSERT_TRUE(matches_reference(test, source.view(), target.view(), {1.0 / 2048, 0}))
                    << "seed " << seed;
            }
        }
    }
}

}  // namespace
}  // namespace flinch::test
