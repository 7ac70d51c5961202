#include "effects/patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "effects/stage.hpp"

namespace flinch {

const MapImage& spot_image() {
    static const MapImage image = [] {
        constexpr int side = 512;
        std::vector<float> levels(std::size_t{side} * side);
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const Vec2 away = (Vec2{x + 0.5, y + 0.5} * (2.0 / side) - Vec2{1, 1}) * (1 / spot_radius);
                const double window = std::max(1 - dot(away, away), 0.0);
                levels[y * side + x] = static_cast<float>(window * window);
            }
        }
        return std::move(*MapImage::from({levels.data(), {side, side}, {Channels::gray, Sample::f32}}));
    }();
    return image;
}

const MapImage& eddy_image() {
    static const MapImage image = [] {
        constexpr unsigned side = 256;
        constexpr int waves = 48;
        std::array<float, side> sines{};
        for (unsigned i = 0; i < side; ++i)
            sines[i] = static_cast<float>(std::sin(radians(360.0 * i / side)));

        // Plane waves in all directions, each with a whole number of cycles along each side.
        std::vector<std::array<float, 3>> slopes(std::size_t{side} * side);
        for (int wave = 0; wave < waves; ++wave) {
            Dice dice(0, wave);
            const Vec2 direction = unit_vector(radians(180 * (wave + dice.roll()) / waves));
            const double octave = dice.roll();
            const Vec2 cycles = direction * (eddies_a_side * (0.5 + 1.3 * octave));
            const Vec2 gain = direction * (1 - 0.6 * octave);
            const auto across = static_cast<unsigned>(std::lround(cycles.x));
            const auto down = static_cast<unsigned>(std::lround(cycles.y));
            const auto phase = static_cast<unsigned>(dice.roll() * side);
            for (unsigned i = 0; i < slopes.size(); ++i) {
                const float sine = sines[(phase + i * across + i / side * down) % side];
                slopes[i][0] += sine * static_cast<float>(gain.x);
                slopes[i][1] += sine * static_cast<float>(gain.y);
            }
        }
        float peak = 0;
        for (const auto& [x, y, unused] : slopes) peak = std::max(peak, x * x + y * y);
        for (auto& slope : slopes) {
            for (float& value : slope) value = 0.5F + value * 0.5F / std::sqrt(peak);
        }
        return std::move(*MapImage::from({slopes.data(), {side, side}, {Channels::rgb, Sample::f32}}));
    }();
    return image;
}

}  // namespace flinch
