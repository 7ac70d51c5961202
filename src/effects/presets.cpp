#include "effects/presets.hpp"

#include <array>
#include <numbers>

namespace flinch {
namespace {

/// The keys in which shock waves' presets differ from the defaults.
struct Look {
    std::string_view name;
    double duration;
    Length speed;
    Length width;
    Length amplitude;
    Profile::Shape profile = Profile::smooth;
    Fade fade = Fade::smooth;
    double drag = 0;
    Color tint{};
    bool grows = true;
};

constexpr auto looks = std::to_array<Look>({
    {.name = "blast",
     .duration = 1.2,
     .speed = percent(160),
     .width = percent(22),
     .amplitude = percent(3.3),
     .drag = 2.2,
     .tint = {1.9, 1.4, 0.9}},
    {.name = "hit",
     .duration = 0.45,
     .speed = percent(90),
     .width = percent(9),
     .amplitude = percent(1.35),
     .drag = 4,
     .tint = {1.6, 1.6, 1.6}},
    {.name = "classic",
     .duration = 1.5,
     .speed = percent(50),
     .width = percent(5),
     .amplitude = percent(0.308),
     .profile = Profile::classic,
     .fade = Fade::none},
    {.name = "sonar",
     .duration = 2.5,
     .speed = percent(45),
     .width = percent(4),
     .amplitude = percent(0.5),
     .profile = Profile::sine,
     .fade = Fade::linear,
     .tint = {0.6, 2.6, 2.2}},
    {.name = "void",
     .duration = 1.8,
     .speed = percent(60),
     .width = percent(36),
     .amplitude = percent(-4.4),
     .drag = 1.4,
     .tint = {0.35, 0.3, 0.6}},
    // PixiJS's ShockwaveFilter at its defaults. Its amplitude of 30 multiplies 1.25 (1 - u²) sin(π u).
    {.name = "pixi",
     .duration = 60,
     .speed = 500,
     .width = 160,
     .amplitude = 30 * 1.25 * 0.799019,
     .profile = Profile::sine,
     .fade = Fade::none,
     .grows = false},
});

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

constexpr auto names = [] {
    std::array<std::string_view, looks.size() + 1> all;
    for (std::size_t i = 0; i < looks.size(); ++i) all[i] = looks[i].name;
    all.back() = "swiftui";
    return all;
}();

}  // namespace

std::span<const std::string_view> preset_names() { return names; }

Effect make_preset(std::size_t index) {
    if (index == looks.size()) return swiftui();
    const Look& look = looks[index];
    return Shockwave{.duration = look.duration,
                     .speed = look.speed,
                     .width = look.width,
                     .amplitude = look.amplitude,
                     .profile = look.profile,
                     .fade = look.fade,
                     .drag = look.drag,
                     .tint = look.tint,
                     .grows = look.grows};
}

std::span<const Preset> presets() {
    static const auto all = [] {
        std::vector<Preset> made;
        made.reserve(names.size());
        for (const std::string_view name : names) made.push_back({name, make_preset(made.size())});
        return made;
    }();
    return all;
}

}  // namespace flinch
