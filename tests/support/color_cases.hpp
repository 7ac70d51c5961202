#pragma once

#include "tests/support/reference.hpp"

namespace flinch::test {

/// Each of tint, glow, light and dispersion is on or off.
inline constexpr unsigned color_mixes = 16;

/// One mix of those, on gentle waves that cross each other and every border of the frame.
inline Case color_case(unsigned mix, Filter filter, Edge edge) {
    const auto has = [&](unsigned option) { return (mix >> option & 1U) != 0; };
    Case test;
    test.scene
        .add(Shockwave{.speed = percent(60),
                       .width = percent(110),
                       .amplitude = percent(9),
                       .fade = Fade::none,
                       .tint = has(0) ? Color{3, 0.9, 0.2} : Color{}})
        .value();
    test.scene
        .add(Ripple{.center = {percent(30), percent(40)},
                    .speed = percent(120),
                    .wavelength = percent(50),
                    .trail = percent(200),
                    .amplitude = percent(4),
                    .glow = has(1) ? 0.5 : 0})
        .value();
    test.scene
        .set_settings(
            {.filter = filter, .edge = edge, .light = {has(2) ? 1.5 : 0}, .dispersion = has(3) ? 0.4 : 0})
        .value();
    test.scene.seek(1).value();
    return test;
}

}  // namespace flinch::test
