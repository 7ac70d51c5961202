#include "tests/support/random_scene.hpp"

#include "demo/workloads.hpp"

namespace flinch::test {
namespace {

Profile random_profile(Random& random) {
    const Profile::Shape shape = random.choice(Profile::drawn);
    if (shape != Profile::drawn) return shape;
    std::vector<double> points(static_cast<std::size_t>(random.magnitude(1, 40)));
    for (double& point : points) point = random.real(-1, 1);
    return Profile(points);
}

Shockwave random_wave(Random& random, Vec2 frame, double now) {
    const double reach = std::max(frame.x, frame.y);
    const double age = random.real(-0.05, 1);
    Shockwave wave{.center = {random.real(-0.2, 1.2) * frame.x, random.real(-0.2, 1.2) * frame.y},
                   .start = now - age,
                   .duration = random.real(0.8, 3),
                   .speed = random.real(0, reach),
                   .width = random.magnitude(2, 2 * reach + 2),
                   .amplitude = random.magnitude(0.2, 24) * (random.chance(0.3) ? -1 : 1),
                   .profile = random_profile(random),
                   .fade = random.choice(Fade::smooth)};
    if (random.chance(0.2))
        wave = {.center = {percent(random.real(0, 100)), percent(random.real(0, 100))}, .start = wave.start};
    if (random.chance(0.3)) wave.drag = random.real(0.1, 4);
    if (random.chance(0.2)) wave.tint = {random.real(0, 2), random.real(0, 2), random.real(0, 2)};
    return wave;
}

Map random_map(Random& random, Case& test, double now) {
    const auto formats = all_formats();
    const PixelFormat format = formats[random.integer(0, static_cast<int>(formats.size()) - 1)];
    const Size size{static_cast<int>(random.magnitude(1, 200)), static_cast<int>(random.magnitude(1, 100))};
    Map map{.image = test.keep(demo::noise(size, format, random.integer(0, 1000))),
            .amplitude = random.magnitude(0.3, 12),
            .start = now - random.real(0, 1),
            .fade = random.choice(Fade::smooth)};
    if (random.chance(0.5)) map.scroll = {random.real(-300, 300), random.real(-300, 300)};
    if (random.chance(0.3)) map.neutral = random.real(0.3, 0.7) * white_of(format.sample);
    if (random.chance(0.5)) map.duration = 2;
    return map;
}

Point random_point(Random& random) { return {percent(random.real(0, 100)), percent(random.real(0, 100))}; }

Area random_area(Random& random) {
    return {random_point(random),
            {percent(random.real(20, 120)), percent(random.real(20, 120))},
            random.chance(0.5) ? 0 : random.real(-200, 200)};
}

Mask random_mask(Random& random, Case& test) {
    Mask mask{.image = random_map(random, test, 0).image, .invert = random.chance(0.3)};
    if (random.chance(0.5)) mask.channel = random.choice(Channel::alpha);
    if (random.chance(0.6)) mask.area = random_area(random);
    return mask;
}

Effect random_effect(Random& random, Case& test, Vec2 frame, double now) {
    const double reach = std::max(frame.x, frame.y);
    const double start = now - random.real(0, 1);
    Shockwave wave = random_wave(random, frame, now);
    switch (random.integer(0, 5)) {
        case 0: return wave;
        case 1:
            return Sweep{wave.center,    random.real(-200, 200), start,     2,         wave.speed, wave.width,
                         wave.amplitude, wave.profile,           wave.fade, wave.drag, wave.tint};
        case 2:
            return Ripple{.center = wave.center,
                          .start = start,
                          .speed = random.real(0, reach),
                          .wavelength = random.magnitude(4, 4 + reach),
                          .trail = random.magnitude(2, 2 + reach),
                          .amplitude = random.real(-6, 6),
                          .drift = random.real(-1, 1),
                          .softness = random.real(0.2, 2),
                          .glow = random.chance(0.5) ? random.real(0, 0.5) : 0};
        case 3:
            return Bulge{.center = wave.center,
                         .radius = random.real(2, reach),
                         .amount = random.real(-2, 1.5),
                         .start = start};
        case 4:
            return Twist{.center = wave.center,
                         .radius = random.real(2, reach),
                         .angle = random.real(-400, 400),
                         .start = start};
        default: break;
    }
    Map map = random_map(random, test, now);
    map.encoding = random.choice(Encoding::normal_directx);
    map.channel = random.choice(Channel::alpha);
    map.y_channel = random.choice(Channel::alpha);
    map.tile = random.chance(0.3);
    if (random.chance(0.5)) map.area = random_area(random);
    // These two make long offsets of noise.
    if (map.encoding == Encoding::stmap || map.encoding == Encoding::height) map.strength.value = 0.05;
    return map;
}

/// Sets, at random, whichever of the shared options the effect has.
void add_options(Random& random, Case& test, auto& effect) {
    if constexpr (requires { effect.tilt; }) {
        if (random.chance(0.5))
            std::tie(effect.aspect, effect.tilt) =
                std::pair{random.magnitude(0.2, 3), random.real(-200, 200)};
    }
    if constexpr (requires { effect.arc; }) {
        if (random.chance(0.4))
            std::tie(effect.arc, effect.direction) = std::pair{random.real(30, 330), random.real(-200, 200)};
    }
    if constexpr (requires { effect.grows; }) effect.grows = random.chance(0.7);
    if constexpr (requires { effect.path; }) {
        for (double time = 0.1; random.chance(0.4); time += 0.3)
            effect.path.push_back({time, random_point(random)});
    }
    if constexpr (requires { effect.mask; }) {
        if (random.chance(0.3)) effect.strength.from = effect.strength.value * random.real(-1, 2);
        if (random.chance(0.35)) effect.mask = random_mask(random, test);
    }
}

}  // namespace

std::vector<PixelFormat> all_formats() {
    std::vector<PixelFormat> formats;
    for (const Sample sample : {Sample::u8, Sample::u16, Sample::f32}) {
        for (int channels = 0; channels <= static_cast<int>(Channels::bgra); ++channels) {
            formats.push_back({static_cast<Channels>(channels), sample, Alpha::straight});
            if (formats.back().has_alpha())
                formats.push_back({static_cast<Channels>(channels), sample, Alpha::premultiplied});
        }
    }
    return formats;
}

Size random_size(Random& random) {
    if (random.chance(0.15)) return {random.integer(1, 17), random.integer(1, 9)};
    if (random.chance(0.15)) return {random.integer(500, 1100), random.integer(3, 20)};
    return {random.integer(40, 130), random.integer(25, 70)};
}

Case random_case(Random& random, Size frame) {
    const Vec2 extent{static_cast<double>(frame.width), static_cast<double>(frame.height)};
    Case test;
    const double now = random.chance(0.2) ? 360'000 : random.real(-2, 2);
    test.scene.seek(now).value();
    Settings settings{.edge = random.choice(Edge::transparent)};
    if (random.chance(0.25))
        settings.size = Vec2{extent.x * random.real(0.7, 1.5) + 1, extent.y * random.real(0.7, 1.5) + 1};
    test.scene.set_settings(settings).value();
    if (random.chance(0.4)) {
        test.view = {.pan = extent * random.real(0.3, 0.7),
                     .zoom = random.magnitude(0.4, 3),
                     .rotation = random.chance(0.5) ? random.real(-4, 4) : 0,
                     .anchor = extent * 0.5};
    }
    for (int waves = random.integer(1, 6); waves > 0; --waves)
        test.scene.add(random_wave(random, extent, now)).value();
    while (random.chance(0.35)) test.scene.add(random_map(random, test, now)).value();
    return test;
}

Case rich_case(Random& random, Size frame) {
    const Vec2 extent{static_cast<double>(frame.width), static_cast<double>(frame.height)};
    Case test = random_case(random, frame);
    test.scene.clear();
    for (int effects = random.integer(1, 4); effects > 0; --effects) {
        Effect effect = random_effect(random, test, extent, test.scene.time());
        std::visit([&](auto& typed) { add_options(random, test, typed); }, effect);
        test.scene.add(effect).value();
    }
    Settings settings = test.scene.settings();
    if (random.chance(0.3)) settings.filter = Filter::smooth;
    if (random.chance(0.4)) settings.light = {random.real(0.2, 2), random.real(-200, 200)};
    if (random.chance(0.3)) settings.dispersion = random.real(-0.5, 0.5);
    if (random.chance(0.2)) settings.intensity = random.real(0.2, 1.5);
    if (random.chance(0.25)) settings.mask = random_mask(random, test);
    test.scene.set_settings(settings).value();
    return test;
}

Case crowded_case(Random& random, Size frame) {
    Case test = rich_case(random, frame);
    const auto small_area = [&] {
        Area area = random_area(random);
        area.size = {percent(random.real(1, 30)), percent(random.real(1, 30))};
        return area;
    };
    for (int maps = random.integer(40, 70); maps > 0; --maps) {
        Map map = random_map(random, test, test.scene.time());
        map.amplitude = random.real(-2, 2);
        const bool is_masked = random.chance(0.5);
        if (is_masked) (map.mask = random_mask(random, test))->area = small_area();
        if (!is_masked || random.chance(0.5)) map.area = small_area();
        test.scene.add(map).value();
    }
    return test;
}

std::vector<std::pair<Case, Size>> precision_cases() {
    std::vector<std::pair<Case, Size>> cases;
    const auto add = [&](Shockwave wave, View view, Size frame) {
        wave.start = -1;
        wave.fade = Fade::none;
        cases.emplace_back(Case{{}, view}, frame).first.scene.add(wave).value();
    };
    for (const Profile& profile : {Profile(Profile::smooth), Profile(Profile::classic),
                                   Profile(Profile::sine), Profile({1, -1, 0.2, 1})}) {
        for (const double distance : {373.5, 400.0, 412.0}) {
            add({.center = {0, 0}, .speed = 400, .width = 54, .amplitude = 8, .profile = profile},
                {.pan = {distance, 0}, .zoom = 100, .anchor = {20, 10}}, {2000, 24});
        }
    }
    for (const double radius : {3e3, 2e4, 1e6, 1e9}) {
        add({.center = {60 - radius * 0.6, 40 - radius * 0.8},
             .speed = radius,
             .width = 16,
             .amplitude = 2.5},
            {}, {120, 80});
    }
    const auto add_other = [&](const Effect& effect, View view) {
        cases.emplace_back(Case{{}, view}, Size{1500, 24}).first.scene.add(effect).value();
    };
    const View close{.pan = {390, 0}, .zoom = 100, .rotation = 0.1, .anchor = {20, 10}};
    add_other(
        Ripple{.center = {0, 0}, .start = -1, .speed = 420, .wavelength = 20, .trail = 60, .amplitude = 2},
        close);
    add_other(Shockwave{.center = {0, 0},
                        .start = -1,
                        .speed = 400,
                        .width = 54,
                        .amplitude = 8,
                        .aspect = 0.9,
                        .tilt = 10,
                        .arc = 30},
              close);
    add_other(Sweep{.center = {-1e6, 0},
                    .direction = 0.5,
                    .start = -1,
                    .speed = 1e6 + 700,
                    .width = 200,
                    .amplitude = 20},
              {});
    return cases;
}

Case extreme_case(Random& random, Size frame) {
    if (random.chance(0.4)) return stretched(random, random_case(random, frame));
    Case test = rich_case(random, frame);
    const double start = test.scene.time() - 1;
    if (random.chance(0.3)) test.scene.add(Rain{.start = start, .mask = Mask{}}).value();
    if (random.chance(0.3)) test.scene.add(Haze{.start = start}).value();
    return stretched(random, std::move(test));
}

namespace {

double extreme_number(Random& random, Range range) {
    const int kind = random.integer(0, 3);
    const double size = kind == 0   ? range.max
                        : kind == 1 ? random.magnitude(1e-300, 1)
                                    : random.magnitude(1e-3, range.max);
    const double value = range.min < 0 && random.chance(0.5) ? -size : size;
    return range.contains(value) ? value : range.min;
}

void stretch(Random& random, Record record) {
    for (const Parameter& parameter : record.schema().parameters) {
        // Dense rain and short loops are slow by right, and are refused past a limit.
        if (random.chance(0.6) || parameter.name == "loop" ||
            (record.schema().name == "rain" && parameter.name == "rate"))
            continue;
        const auto any = [&] { return extreme_number(random, parameter.range); };
        record.visit(parameter, [&]<class T>(T& value) {
            if constexpr (Described<T>) {
                stretch(random, value);
            } else if constexpr (requires { schema_of(*value); }) {
                if (value) stretch(random, *value);
            } else if constexpr (std::is_assignable_v<T&, Vec2>) {
                value = Vec2{any(), any()};
            } else if constexpr (std::is_same_v<T, Spring>) {
                value = {random.magnitude(1e-6, 1e9), any()};
            } else if constexpr (std::is_same_v<T, Motion>) {
                value = {{-random.magnitude(1e-200, 1e12), any()}, {0, any(), any()}};
            } else if constexpr (std::is_same_v<T, Route>) {
                value = {{-random.magnitude(1e-200, 1e12), {any(), any()}},
                         {random.magnitude(1e-200, 1e12), {any(), any()}}};
            } else if constexpr (std::is_same_v<T, Dimensions>) {
                value = {any(), any()};
            } else if constexpr (std::is_same_v<T, Color>) {
                value = {any(), any(), any()};
            } else if constexpr (std::is_same_v<T, Profile>) {
                value = Profile({any(), any(), any()});
            } else if constexpr (std::is_assignable_v<T&, double> && !std::is_same_v<T, bool>) {
                value = any();
            }
        });
    }
}

}  // namespace

Case stretched(Random& random, Case test) {
    for (const Scene::Entry& entry : test.scene.effects()) {
        Effect effect = entry.effect;
        stretch(random, effect);
        if (auto* rain = std::get_if<Rain>(&effect)) rain->life = std::min(rain->life, 3.0);
        test.scene.replace(entry.id, effect).value();
    }
    Settings settings = test.scene.settings();
    stretch(random, settings);
    test.scene.set_settings(settings).value();
    if (random.chance(0.4)) test.view.zoom = random.magnitude(1e-6, 1e6);
    if (random.chance(0.2))
        test.view.pan = {extreme_number(random, {-1e12, 1e12}), extreme_number(random, {-1e12, 1e12})};
    return test;
}

}  // namespace flinch::test
