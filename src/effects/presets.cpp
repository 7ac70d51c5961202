#include "effects/presets.hpp"

#include <array>
#include <numbers>

namespace flinch {
namespace {

Shockwave wave(double duration, Length speed, Length width, Length amplitude) {
    return {.duration = duration, .speed = speed, .width = width, .amplitude = amplitude};
}

Effect blast() {
    Shockwave made = wave(1.2, percent(160), percent(22), percent(3.3));
    made.drag = 2.2;
    made.tint = {1.9, 1.4, 0.9};
    return made;
}

Effect hit() {
    Shockwave made = wave(0.45, percent(90), percent(9), percent(1.35));
    made.drag = 4;
    made.tint = {1.6, 1.6, 1.6};
    return made;
}

Effect classic() {
    Shockwave made = wave(1.5, percent(50), percent(5), percent(0.308));
    made.profile = Profile::classic;
    made.fade = Fade::none;
    return made;
}

Effect sonar() {
    Shockwave made = wave(2.5, percent(45), percent(4), percent(0.5));
    made.profile = Profile::sine;
    made.fade = Fade::linear;
    made.tint = {0.6, 2.6, 2.2};
    return made;
}

Effect implosion() {
    Shockwave made = wave(1.8, percent(60), percent(36), percent(-4.4));
    made.drag = 1.4;
    made.tint = {0.35, 0.3, 0.6};
    return made;
}

/// PixiJS's ShockwaveFilter at its defaults. Its amplitude of 30 multiplies 1.25 (1 - u²) sin(π u).
Effect pixi() {
    Shockwave made = wave(60, 500, 160, 30 * 1.25 * 0.799019);
    made.profile = Profile::sine;
    made.fade = Fade::none;
    made.grows = false;
    return made;
}

/// Apple's sample for SwiftUI: 15 radians a second, and a decay of 8 a second.
Effect swiftui() {
    return Ripple{.duration = 3,
                  .speed = 1200,
                  .wavelength = 2 * std::numbers::pi * 1200 / 15,
                  .trail = 1200.0 / 8,
                  .amplitude = 12,
                  .fade = Fade::none,
                  .drift = 0,
                  .softness = 0,
                  .glow = 0.3};
}

constexpr auto all_recipes = std::to_array<Recipe>({{"blast", blast},
                                                    {"hit", hit},
                                                    {"classic", classic},
                                                    {"sonar", sonar},
                                                    {"void", implosion},
                                                    {"pixi", pixi},
                                                    {"swiftui", swiftui}});

}  // namespace

std::span<const Recipe> recipes() { return all_recipes; }

std::span<const Preset> presets() {
    static const auto all = [] {
        std::vector<Preset> made;
        for (const auto& [name, make] : all_recipes) made.push_back({name, make()});
        return made;
    }();
    return all;
}

}  // namespace flinch
