// Effects that last whole frames show on just those frames, however their times were rounded.
#include <cmath>

#include <gmock/gmock.h>

#include "tests/support/compare.hpp"

namespace flinch::test {
namespace {

constexpr int frames = 45;
constexpr Size size{8, 8};

class Frames : public testing::TestWithParam<double> {
protected:
    [[nodiscard]] static double time_of(double frame) { return frame / GetParam(); }

    /// Shifts the whole picture by one more pixel than its number.
    [[nodiscard]] Map marker(int number, double start, double duration) const {
        return {.image = flat_, .amplitude = number + 1, .start = start, .duration = duration};
    }

    /// A marker for each frame from `first` on.
    void add_markers(int first) {
        for (int i = 0; i < frames; ++i) test.scene.add(marker(i, time_of(first + i), time_of(1))).value();
    }

    /// The number of the marker that shows. It is -1 in a gap, and too high in an overlap.
    [[nodiscard]] double shown() {
        distortion_.update(test.scene, size).value();
        return std::round(distortion_.source_of({0, 0}).x) - 1;
    }

    Case test;

private:
    MapImage flat_ = test.keep(filled({1, 1}, {Channels::rgb, Sample::f32}, {1, 0.5}));
    Distortion distortion_;
};
INSTANTIATE_TEST_SUITE_P(AtRate, Frames,
                         testing::Values(24000.0 / 1001, 24, 25, 30000.0 / 1001, 30, 50, 60000.0 / 1001, 60,
                                         144, 1000));

TEST_P(Frames, EachShowsItsOwnEffectEarlyOrLateInAClip) {
    for (const int first : {-20, 0, 100'000'000}) {
        test.scene.clear();
        add_markers(first);
        for (int i = -1; i <= frames; ++i) {
            SCOPED_TRACE(first + i);
            test.scene.seek(time_of(first + i)).value();
            const int wanted = i < frames ? i : -1;
            ASSERT_EQ(shown(), wanted);
            ASSERT_EQ(reference_field(test, size, {}).offset.x, wanted + 1);
            ASSERT_EQ(test.scene.is_idle(), wanted < 0);
            if (i < frames) {
                ASSERT_NEAR(test.scene.time_to_change(), time_of(1), 1e-8);
            }
        }
        EXPECT_EQ(test.scene.time_to_change(), INFINITY);
    }
}

TEST_P(Frames, EightDecimalsAreEnough) {
    const auto typed = [](double frame) { return std::round(time_of(frame) * 1e8) / 1e8; };
    for (int i = 0; i < frames; ++i) test.scene.add(marker(i, typed(i), typed(1))).value();
    for (int i = 0; i < frames; ++i) {
        for (const double time : {time_of(i), typed(i)}) {
            test.scene.seek(time).value();
            ASSERT_EQ(shown(), i);
        }
    }
}

TEST_P(Frames, AnAdvancedClockKeepsStepAndRetiresEachInTurn) {
    // Late enough that a plain sum would drift off the frames.
    const int first = static_cast<int>(GetParam() * 1e6);
    constexpr int lead = 100'000;
    add_markers(first);
    test.scene.seek(time_of(first - lead)).value();
    for (int i = 0; i < lead; ++i) test.scene.advance(time_of(1)).value();
    EXPECT_NEAR(test.scene.time(), time_of(first), 1e-9);
    for (int i = 0; i < frames; ++i, test.scene.advance(time_of(1)).value()) {
        ASSERT_EQ(shown(), i);
        ASSERT_EQ(test.scene.effects().size(), frames - i);
    }
    EXPECT_TRUE(test.scene.effects().empty());
}

TEST_P(Frames, AnEmittedEffectLastsItsCountOfSteps) {
    for (int steps = 1; steps < frames; ++steps) {
        const EffectId id = test.scene.emit(marker(steps, 0, time_of(steps))).value();
        for (int i = 0; i < steps; ++i) {
            ASSERT_EQ(shown(), steps);
            test.scene.advance(time_of(1)).value();
        }
        ASSERT_EQ(test.scene.find(id), nullptr) << steps;
    }
}

TEST_P(Frames, EveryLapOfALoopIsTheSame) {
    add_markers(0);
    test.scene.set_settings({.loop = time_of(frames)}).value();
    for (const int lap : {-1, 0, 1, 2, 100'000}) {
        for (int i = 0; i < frames; ++i) {
            test.scene.seek(time_of(lap * frames + i)).value();
            ASSERT_EQ(shown(), i) << "lap " << lap;
            ASSERT_NEAR(test.scene.time_to_change(), time_of(1), 1e-8);
        }
    }
}

TEST_P(Frames, AnEffectAsLongAsItsLoopShowsOnce) {
    test.scene.add(marker(2, time_of(1), time_of(7))).value();
    test.scene.set_settings({.loop = time_of(7)}).value();
    for (int i = 0; i < 200; ++i) {
        test.scene.seek(time_of(i)).value();
        ASSERT_EQ(shown(), 2) << i;
    }
}

TEST_P(Frames, AMeshShowsEachEffectAlone) {
    Surface surface = Surface::prepare({make_mesh(Shape::cube)}, {.subdivide = false}).value();
    const auto positions = [&](const Scene& scene) {
        std::vector<Float3> moved(surface.vertex_count());
        surface.deform(scene, {moved.data(), nullptr, moved.size()}).value();
        return moved;
    };
    const auto lens = [](int i) { return Bulge{.radius = percent(200), .amount = (i + 1) / 100.0}; };
    for (int i = 0; i < frames; ++i) {
        Bulge brief = lens(i);
        brief.start = time_of(i);
        brief.duration = time_of(1);
        test.scene.add(brief).value();
    }
    ASSERT_NE(positions(scene_of({lens(0)}, 0)), positions({}));
    for (int i = 0; i < frames; ++i) {
        test.scene.seek(time_of(i)).value();
        ASSERT_EQ(positions(test.scene), positions(scene_of({lens(i)}, 0))) << i;
    }
}

TEST_P(Frames, AJumpInAPathOrAMotionComesOnItsFrame) {
    const auto offset = [](const Effect& effect, double time) {
        Distortion distortion;
        distortion.update(scene_of({effect}, time), size).value();
        return distortion.source_of({3, 3}).x - 3;
    };
    for (int i = 1; i < frames; ++i) {
        const double start = time_of(i);
        const double jump = time_of(3);
        const Bulge lens{.start = start, .path = {{jump, {100, 4}}, {jump, {4, 4}}}};
        const Springy pull{.direction = {1, 0, 0}, .start = start, .motion = {{jump, 0}, {jump, 1}}};
        for (const Effect& effect : {Effect(lens), Effect(pull)}) {
            ASSERT_EQ(offset(effect, time_of(i + 2)), 0) << i;
            ASSERT_NE(offset(effect, time_of(i + 3)), 0) << i;
        }
    }
}

TEST(Timing, ATrueGapOrABriefEffectIsKept) {
    EXPECT_TRUE(scene_of({Bulge{.start = 1}}, 1 - 1e-7).is_idle());
    EXPECT_FALSE(scene_of({Bulge{.duration = 1}}, 1 - 1e-7).is_idle());
    EXPECT_FALSE(scene_of({Bulge{.duration = 1e-9}}, 0).is_idle());
    EXPECT_FALSE(scene_of({Bulge{.duration = 1e-9}}, 0.9e-9).is_idle());
    EXPECT_TRUE(scene_of({Bulge{.duration = 1e-9}}, 1e-9).is_idle());
}

}  // namespace
}  // namespace flinch::test
