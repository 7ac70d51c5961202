#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <flinch/flinch.hpp>

// What must hold of any scene, however it was made.
namespace flinch::fuzz {

inline void expect(bool holds, std::string_view what) {
    if (holds) return;
    static_cast<void>(std::fprintf(stderr, "failed: %s\n", std::string(what).c_str()));
    std::abort();
}

/// Small values, which are finite and in range at every depth.
inline ImageBuffer pattern(Size size, PixelFormat format, unsigned seed) {
    ImageBuffer image(size, format);
    const std::span bytes(static_cast<std::uint8_t*>(image.view().pixels), image.bytes());
    for (std::uint8_t& byte : bytes) byte = (seed = seed * 1'664'525 + 1'013'904'223) >> 26U;
    return image;
}

/// A name's length picks its picture's size and format.
inline Result<MapImage> load_map(const std::string& name) {
    const auto length = static_cast<int>(name.size() % 36);
    const PixelFormat format{static_cast<Channels>(length % 6), static_cast<Sample>(length / 2 % 3)};
    return MapImage::from(pattern({1 + length, 1 + length % 7}, format, 1).view(), name);
}

/// A million drops of rain are allowed, and rightly take longer than the fuzzer waits.
inline bool is_downpour(const Scene& scene) {
    const auto loop = scene.settings().loop;
    double drops = 0;
    for (const auto& [id, effect] : scene.effects()) {
        const auto* const rain = std::get_if<Rain>(&effect);
        if (rain == nullptr) continue;
        const double laps = loop ? std::min(std::ceil(rain->duration.value_or(1e9) / *loop), 256.0) : 1;
        drops += laps * rain->life * std::max(rain->rate, loop ? 1 / *loop : 0);
    }
    return drops > 2000;
}

/// Gives the scene that was read.
inline Scene expect_reads_back(const std::string& text) {
    Scene scene = scene_from_json(text, load_map).value();
    expect(to_json(scene) == text, "a saved scene reads back as it was");
    return scene;
}

inline void expect_draws(const Scene& scene, Size size, PixelFormat format) {
    const ImageBuffer source = pattern(size, format, 1);
    ImageBuffer first = pattern(size, format, 2);
    ImageBuffer second = pattern(size, format, 3);
    CpuRenderer renderer;
    renderer.render(scene, source.view(), first.view()).value();
    renderer.render(scene, source.view(), second.view()).value();
    expect(std::memcmp(first.view().pixels, second.view().pixels, first.bytes()) == 0,
           "every pixel is written");
    if (format.sample != Sample::f32) return;
    for (const float value : std::span(static_cast<float*>(first.view().pixels), first.bytes() / 4))
        expect(std::isfinite(value), "every pixel is finite");
}

}  // namespace flinch::fuzz
