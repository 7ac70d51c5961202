#include <cmath>

#include "effects/effects.hpp"
#include "effects/keys.hpp"
#include "effects/patterns.hpp"
#include "effects/rows.hpp"
#include "field/map_source.hpp"

namespace flinch {
namespace {

/// rest + pull * x.
double reach(const Springy& springy, Moment moment, const auto& stage) {
    // Past its settling time the rest shape is exact.
    const double settles = own_lifetime(springy).settles;
    const bool lets_go = springy.motion.empty() || springy.motion.back().velocity;
    // With a rest shape it never ends, so in a loop it adds up its own earlier laps.
    constexpr int most_laps = 64;
    const int laps = moment.loop > 0 && lets_go && settles < for_ever ? most_laps : 1;
    double x = 0;
    for (int lap = 0; lap < laps && !(lets_go && moment.age + lap * moment.loop >= settles); ++lap)
        x += hand_state(springy, moment.age + lap * moment.loop).position;
    return (stage.length(springy.rest) + stage.length(springy.pull) * x) * moment.strength;
}

Vec3 unit(Vec3 v) {
    const double largest = std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
    v = {v.x / largest, v.y / largest, v.z / largest};
    return v * (1 / std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z));
}

}  // namespace

const Schema& schema_of(const Springy&) {
    static constexpr auto parameters = std::to_array<Parameter>({
        {"map",
         member<&Springy::map>,
         "",
         {},
         "Weights, read where the colour texture is. null means a round bump."},
        {"channel", member<&Springy::channel>, "", {}, "The map's channel that holds the weight."},
        {"direction",
         member<&Springy::direction>,
         "",
         ranges::amplitude,
         "Which way vertices move, with y up. stretch is along y, by their height from the middle.",
         {-1, 1}},
        {"center", member<&Springy::center>, "px", ranges::position, "Where the round bump is.", {0, 100}},
        {"radius",
         member<&Springy::radius>,
         "px",
         {0, 1e9, true},
         "How far the round bump reaches.",
         {1, 200}},
        {"pull",
         member<&Springy::pull>,
         "px",
         ranges::amplitude,
         "How far a weight of 1 is pulled before it is let go.",
         {-40, 40}},
        {"rest",
         member<&Springy::rest>,
         "px",
         ranges::amplitude,
         "How far a weight of 1 is moved at rest, at all times.",
         {-40, 40}},
        {"start", member<&Springy::start>, "s", ranges::time, "When it is let go.", {0, 10}},
        {"attack",
         member<&Springy::attack>,
         "s",
         {0, 1e6},
         "How long before the start the pull begins.",
         {0, 2}},
        {"spring", member<&Springy::spring>, "", {0, 1e9}, "What brings it back.", {0, 1000}},
        {"motion", member<&Springy::motion>, "", ranges::position,
         "A hand's pull, in multiples of pull, in place of the attack and the start."},
        {"subdivide", member<&Springy::subdivide>, "", {}, "false keeps a model's own triangles."},
        Rows<Springy>::path(),
        Rows<Springy>::strength(),
        Rows<Springy>::mask(),
    });
    static constexpr Schema schema{"springy", "Pulls part of a model or a picture, and lets it spring back.",
                                   parameters};
    return schema;
}

SpringState hand_state(const Springy& springy, double age) {
    if (!springy.motion.empty())
        return follow_keys(springy.motion, age, [&](SpringState from, double seconds) {
            return springy.spring.after(from, seconds);
        });
    if (age >= 0) return springy.spring.after({1, 0}, age);
    if (age <= -springy.attack) return {};
    const double progress = 1 + age / springy.attack;
    return {progress * progress * (3 - 2 * progress), 6 * progress * (1 - progress) / springy.attack};
}

Lifetime own_lifetime(const Springy& springy) {
    const Key last = springy.motion.empty() ? Key{0, 1, 0} : springy.motion.back();
    const bool swings = last.velocity && springy.pull.value != 0;
    const double settles =
        last.time + (swings ? springy.spring.settling_time({last.value, *last.velocity}, unseen_share) : 0);
    const double stirs = springy.motion.empty() ? -springy.attack : springy.motion[0].time;
    if (springy.rest.value != 0) return {-for_ever, for_ever, settles, Fade::none, stirs};
    return {stirs, last.velocity ? settles : for_ever, settles};
}

void draw(const Springy& springy, Moment moment, const ModelStage& stage, Relief& relief) {
    Pull pull{.direction = springy.direction, .gain = reach(springy, moment, stage)};
    if (pull.gain == 0) return;
    if (pull.direction.kind == Direction::along) pull.direction.vector = unit(pull.direction.vector);
    if (springy.map) {
        pull.levels = &springy.map->source()->texels(Reading::level, springy.channel);
    } else {
        pull.center = position_of(springy, moment, stage);
        pull.radius = std::max(stage.length(springy.radius), stage.finest());
    }
    relief.pulls.push_back(pull);
}

// A picture is read backwards, so it moves against the offset. Its y runs down.
void draw(const Springy& springy, Moment moment, const Stage& stage, Field& field) {
    const double gain = reach(springy, moment, stage);
    if (gain == 0) return;

    Placement place = stage.placement({});
    if (!springy.map) {
        const double side = 2 * std::max(stage.length(springy.radius), 1e-3) / spot_radius;
        place = {.center = follow(leg_of(springy.path, springy.center, moment),
                                  [&](const Point& point) { return stage.world_position(point); }),
                 .size = stage.world_size({side, side}),
                 .confines = true};
    }
    const MapImage::Source& source = *(springy.map ? *springy.map : spot_image()).source();
    const Channel channel = springy.map ? springy.channel : Channel::red;
    switch (springy.direction.kind) {
        case Direction::along: {
            const Vec3 along = unit(springy.direction.vector);
            return field.add(stage.layer(source.texels(Reading::level, channel), place,
                                         {Vec2{-along.x, along.y} * gain, {}}));
        }
        case Direction::stretch:
            return field.add(
                stage.layer(source.texels(Reading::stretched_level, channel), place, {{0, gain}, {}}));
        case Direction::normal: break;
    }
    // Towards the viewer, which magnifies. The round bump's steepest part moves by about a third of the pull.
    field.add(stage.slope_layer(source.texels(Reading::slope, channel), place, gain));
}

}  // namespace flinch
