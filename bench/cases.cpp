#include "bench/cases.hpp"

#include <fmt/core.h>

namespace flinch::bench {
namespace {

const Shockwave blast{.width = 54, .amplitude = 8};

/// At time 0 it is `age` seconds old.
Scene alone(Effect effect, double age = 0) {
    set_start(effect, -age);
    Scene scene;
    scene.add(std::move(effect)).value();
    return scene;
}

Scene few_like(const Shockwave& look) { return demo::scattered({16, 50, 400, look}, 1); }

Scene few_with(Settings settings) {
    Scene scene = few_like(blast);
    settings.size = scene.settings().size;
    scene.set_settings(settings).value();
    return scene;
}

Scene few_tinted() { return few_like({.width = 54, .amplitude = 8, .tint = {1.5, 1, 0.5}}); }

Scene far_away(int count) {
    Scene scene;
    for (int i = 0; i < count; ++i) scene.add(Shockwave{.center = {1e6 + i, -1e6}, .start = -0.1}).value();
    return scene;
}

MapImage smooth_map(Size size) { return MapImage::from(demo::haze_map(size, 1).view()).value(); }
MapImage rough_map(Size size) { return MapImage::from(demo::noise(size, rgb8).view()).value(); }

/// `make(area)` gives each effect. The areas are squares of that side, all over the frame.
Scene patches(int count, double side, auto make, Scene scene = {}) {
    for (int i = 0; i < count; ++i) {
        const Point center{i * 733 % full_hd.width, i * 419 % full_hd.height};
        scene.add(make(Area{center, {side, side}, 37.0 * i})).value();
    }
    return scene;
}

}  // namespace

Scene storm_of(int count, unsigned seed) {
    return demo::scattered({count, 20, 120, {.width = 16, .amplitude = 2.5}}, seed);
}

Scene few_with_smooth_filter() { return few_with({.filter = Filter::smooth}); }

Scene downpour() { return alone(Rain{.rate = 200}, 5); }

Mesh grid_mesh(std::uint32_t side) {
    Mesh mesh;
    for (std::uint32_t at = 0; at < side * side; ++at) {
        const std::uint32_t column = at % side;
        const std::uint32_t row = at / side;
        const Float2 uv{static_cast<float>(column) / static_cast<float>(side - 1),
                        static_cast<float>(row) / static_cast<float>(side - 1)};
        mesh.positions.push_back({2 * uv[0] - 1, 1 - 2 * uv[1], 0});
        mesh.normals.push_back({0, 0, 1});
        mesh.uvs.push_back(uv);
        if (column + 1 < side && row + 1 < side)
            mesh.indices.insert(mesh.indices.end(),
                                {at, at + side, at + 1, at + side, at + side + 1, at + 1});
    }
    return mesh;
}

std::vector<Case> whole_frame_cases() {
    const MapImage small = smooth_map({256, 256});
    constexpr Length everywhere = percent(105);
    const Shockwave oval{
        .duration = 100, .speed = percent(1.3), .width = percent(130), .aspect = 0.7, .tilt = 20};
    return {{"`haze`", alone(Haze{})},
            {"`ripple`", alone(Ripple{.duration = 100}, 3.5)},
            {"`bulge`", alone(Bulge{.radius = everywhere})},
            {"`bulge`, pinching", alone(Bulge{.radius = everywhere, .amount = -1})},
            {"`twist`", alone(Twist{.radius = everywhere})},
            {"`sweep`", alone(Sweep{.duration = 100, .speed = percent(2), .width = percent(180)}, 45)},
            {"an oval `shockwave`", alone(oval, 50)},
            {"a 256x256 `normal` map", alone(Map{.image = small, .encoding = Encoding::normal})},
            {"a 256x256 map, turned", alone(Map{.image = small, .area = Area{.angle = 20}, .tile = true})},
            {"a 256x256 map, turned and shrunk",
             alone(Map{.image = small, .area = Area{.size = {200, 200}, .angle = 20}, .tile = true})},
            {"a 1920x1080 map", alone(Map{.image = smooth_map(full_hd)})}};
}

std::vector<Case> option_cases() {
    return {{"few, `classic`", few_like({.width = 54, .amplitude = 8, .profile = Profile::classic})},
            {"few, `tint`", few_tinted()},
            {"few, `smooth`", few_with_smooth_filter()},
            {"few, `light`", few_with({.light = {1}})},
            {"few, `dispersion`", few_with({.dispersion = 0.2})},
            {"few, a 1920x1080 `mask`", few_with({.mask = Mask{smooth_map(full_hd)}})},
            {"few, `mirror` edge", few_with({.edge = Edge::mirror})}};
}

std::vector<Case> extreme_cases() {
    const MapImage dent = smooth_map({64, 64});
    const auto map_in = [&](const Area& area) { return Map{.image = dent, .amplitude = 4, .area = area}; };
    const auto haze_in = [&](const Area& area) { return Haze{.mask = Mask{dent, {}, area}}; };
    return {{"64 rings half a pixel wide", demo::scattered({64, 50, 900, {.width = 0.5, .amplitude = 2}}, 1)},
            {"4 rings as wide as the frame",
             demo::scattered({4, 960, 1000, {.width = 1920, .amplitude = 100}}, 1)},
            {"rain, 200 drops a second", downpour()},
            {"100,000 waves", storm_of(100'000)},
            {"100,000 waves, off screen", far_away(100'000)},
            {"1,000 maps of 64x64", patches(1000, 64, map_in)},
            {"200 patches of `haze`, 100x100", patches(200, 100, haze_in)},
            {"storm, and 4 patches of `haze`", patches(4, 100, haze_in, storm_of(1000))},
            {"a map of noise, amplitude 4", alone(Map{.image = rough_map(full_hd), .amplitude = 4})},
            {"a map of noise, amplitude 24", alone(Map{.image = rough_map(full_hd), .amplitude = 24})},
            {"a map of noise, amplitude 500", alone(Map{.image = rough_map(full_hd), .amplitude = 500})}};
}

std::vector<Case> size_cases() {
    std::vector<Case> cases;
    for (const Size size : {Size{64, 64}, {333, 187}, {1080, 1920}, {1921, 1079}, {3840, 2160}, {7680, 4320}})
        cases.push_back({fmt::format("few, {}x{}", size.width, size.height), few_like(blast), {size}});
    return cases;
}

std::vector<Case> format_cases() {
    const Scene few = few_like(blast);
    constexpr FrameKind yuv{.format = gray8, .is_yuv = true};
    std::vector<Case> cases{
        {"few, in place", few, {.is_in_place = true}},
        {"few, RGBA8, straight and opaque", few, {.format = rgba8, .is_opaque = true}},
        {"few, RGBA8, straight", few, {.format = rgba8}},
        {"few, YUV 4:2:0", few, yuv},
        {"few, YUV 4:2:0, 16 bits", few, {.format = {Channels::gray, Sample::u16}, .is_yuv = true}},
        {"few, YUV 4:2:0, `tint`", few_tinted(), yuv}};
    for (const auto& [layout, channels] : {std::pair{"grey", Channels::gray},
                                           {"grey and alpha", Channels::gray_alpha},
                                           {"RGB", Channels::rgb},
                                           {"RGBA", Channels::rgba}}) {
        for (const auto& [depth, sample] :
             {std::pair{"8 bits", Sample::u8}, {"16 bits", Sample::u16}, {"floats", Sample::f32}}) {
            cases.push_back({fmt::format("few, {}, {}", layout, depth),
                             few,
                             {.format = {channels, sample, Alpha::premultiplied}}});
        }
    }
    return cases;
}

std::vector<Case> texture_cases() {
    std::vector<Case> cases = format_cases();
    std::erase_if(cases, [](const Case& test) {
        return test.frames.is_yuv || texture_format_for(test.frames.format) == 0;
    });
    return cases;
}

}  // namespace flinch::bench
