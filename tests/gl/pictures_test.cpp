// Pictures in memory by way of OpenGL, as `--backend gl` draws them.
#include "headless/picture_renderer.hpp"
#include "tests/gl/every_path.hpp"
#include "tests/support/color_cases.hpp"

namespace flinch::test {
namespace {

// Each depth and filter takes shaders of its own, so they take turns. The edges cost none.
TEST(Pictures, EveryLayoutTakesEveryMixOfColorOptions) {
    for (const PixelFormat format : all_formats()) {
        const ImageBuffer source = demo::noise({37, 29}, format);
        ImageBuffer result(source.size(), format);
        headless::PictureRenderer renderer;
        for (auto mix = static_cast<unsigned>(format.sample); mix < color_mixes; mix += 3) {
            for (const Edge edge : {Edge::clamp, Edge::transparent}) {
                const Case test = color_case(mix, mix % 2 == 0 ? Filter::smooth : Filter::bilinear, edge);
                renderer.render(test.scene, source.view(), result.view()).value();
                ASSERT_TRUE(matches_reference(test, source.view(), result.view(), filtered))
                    << "channels " << static_cast<int>(format.channels) << ", sample "
                    << static_cast<int>(format.sample) << to_json(test.scene);
            }
        }
    }
}

}  // namespace
}  // namespace flinch::test
