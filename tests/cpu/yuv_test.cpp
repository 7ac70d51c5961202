// What a YuvFormat's numbers mean, against published values.
#include <cmath>

#include <gtest/gtest.h>

#include <flinch/yuv.hpp>

namespace flinch::test {
namespace {

/// The luma, blue chroma and red chroma that are stored for pure red.
std::array<long, 3> stored_red(const YuvFormat& format) {
    std::array<long, 3> stored{};
    for (std::size_t plane = 0; plane < 3; ++plane) {
        const YuvLevels levels = levels_of(plane, format);
        stored[plane] = std::lround(levels.zero + levels.span * matrices_of(format).from_rgb[plane][0]);
    }
    return stored;
}

TEST(Yuv, RedIsStoredAsInColourBars) {
    EXPECT_EQ(stored_red({}), (std::array<long, 3>{63, 102, 240}));
    EXPECT_EQ(stored_red({.bits = 10}), (std::array<long, 3>{250, 409, 960}));
    EXPECT_EQ(stored_red({.red_weight = 0.299, .blue_weight = 0.114}), (std::array<long, 3>{81, 90, 240}));
}

TEST(Yuv, AlphaHasTheFullRange) {
    const YuvLevels levels = levels_of(alpha_plane, {.bits = 10});
    EXPECT_EQ(levels.zero, 0);
    EXPECT_EQ(levels.span, 1023);
}

TEST(Yuv, TheMatricesUndoEachOther) {
    const auto [to_rgb, from_rgb] = matrices_of({});
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            double sum = 0;
            for (std::size_t i = 0; i < 3; ++i) sum += to_rgb[row][i] * from_rgb[i][column];
            EXPECT_NEAR(sum, row == column ? 1 : 0, 1e-12);
        }
    }
}

TEST(Yuv, ChromaFollowsPixelsThatAreNotSquare) {
    const Plane chroma = place_of(1, {1440, 1080}, {.frame = {2880, 1080}});
    EXPECT_EQ(chroma.step, (Vec2{4, 2}));
    EXPECT_EQ(chroma.origin, (Vec2{-1, 0}));
    EXPECT_EQ(chroma.blank, 128);
}

}  // namespace
}  // namespace flinch::test
