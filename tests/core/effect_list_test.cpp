// A scene's list of effects, held to a plain vector.
#include <algorithm>
#include <ranges>

#include <gmock/gmock.h>

#include "tests/support/compare.hpp"
#include "tests/support/random_scene.hpp"

namespace flinch::test {
namespace {

static_assert(std::ranges::random_access_range<EffectList> && std::ranges::borrowed_range<EffectList>);

/// Its times are eighths of a second, which are exact.
Bulge random_lens(Random& random, double now) {
    return {.start = now + random.integer(-8, 400) / 8.0,
            .duration = random.chance(0.002) ? std::nullopt : std::optional(random.integer(1, 6) / 8.0),
            .fade = random.chance(0.2) ? Fade::linear : Fade::none};
}

/// Asks each effect in a scene of its own.
void expect_to_hold(const Scene& scene, const std::vector<Scene::Entry>& wanted) {
    const EffectList effects = scene.effects();
    ASSERT_TRUE(std::ranges::equal(effects, wanted, {}, &Scene::Entry::id, &Scene::Entry::id));
    bool is_idle = true;
    double time_to_change = INFINITY;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        ASSERT_EQ(&effects[i].effect, scene.find(wanted[i].id));
        ASSERT_EQ(start_of(effects[i].effect), start_of(wanted[i].effect));
        const Scene alone = scene_of({wanted[i].effect}, scene.time());
        is_idle = is_idle && alone.is_idle();
        time_to_change = std::min(time_to_change, alone.time_to_change());
    }
    ASSERT_EQ(scene.is_idle(), is_idle);
    ASSERT_EQ(scene.time_to_change(), time_to_change);
}

TEST(EffectList, FollowsAnyMixOfChanges) {
    Random random(1);
    Scene scene;
    std::vector<Scene::Entry> wanted;
    for (int turn = 0; turn < 3000; ++turn) {
        const bool is_growing = turn % 1000 < 600;
        const auto any = wanted.begin() + random.integer(0, static_cast<int>(wanted.size()) - 1);
        if (wanted.empty() || random.chance(is_growing ? 0.6 : 0.1)) {
            const Bulge lens = random_lens(random, scene.time());
            wanted.push_back({scene.add(lens).value(), lens});
        } else if (random.chance(0.5)) {
            scene.remove(any->id).value();
            ASSERT_FALSE(scene.remove(any->id));
            wanted.erase(any);
        } else if (random.chance(0.4)) {
            any->effect = random_lens(random, scene.time());
            scene.replace(any->id, any->effect).value();
        } else if (random.chance(0.4)) {
            scene.seek(scene.time() + random.integer(-8, 8) / 8.0).value();
        } else {
            scene.advance(random.integer(0, 4) / 8.0).value();
            std::erase_if(wanted, [&](const Scene::Entry& entry) {
                const auto& lens = std::get<Bulge>(entry.effect);
                return lens.duration && lens.start + *lens.duration <= scene.time();
            });
        }
        if (turn == 2300) {
            scene.clear();
            wanted.clear();
        }
        if (turn % 500 == 0) scene = Scene(scene);
        ASSERT_NO_FATAL_FAILURE(expect_to_hold(scene, wanted)) << "turn " << turn;
    }
}

TEST(EffectList, IteratorsStepOverWhatWasRemoved) {
    Scene scene;
    std::vector<EffectId> ids(12);
    for (EffectId& id : ids) id = scene.add(Bulge{}).value();
    for (const int gone : {0, 5, 11}) scene.remove(ids[gone]).value();

    const EffectList effects = scene.effects();
    EXPECT_EQ(effects.front().id, ids[1]);
    EXPECT_EQ(effects.back().id, ids[10]);
    auto at = std::ranges::find(effects, ids[6], &Scene::Entry::id);
    EXPECT_EQ(at - effects.begin(), 4);
    EXPECT_EQ(at[2].id, ids[8]);
    EXPECT_EQ((at--)->id, ids[6]);
    EXPECT_EQ((at++)->id, ids[4]);
    EXPECT_LT(at, effects.end());
    EXPECT_EQ(at += 5, effects.end());
    EXPECT_EQ((--at)->id, ids[10]);
}

}  // namespace
}  // namespace flinch::test
