#include <cmath>
#include <thread>

#include <gmock/gmock.h>

#include <flinch/flinch.h>

#include "demo/workloads.hpp"
#include "headless/gl_context.hpp"
#include "headless/gl_objects.hpp"
#include "tests/support/compare.hpp"

extern "C" flinch_status bend_from_c(unsigned char* rgba, int width, int height);

namespace flinch::test {
namespace {

using testing::HasSubstr;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

flinch_image describe(ImageBuffer& image, int channels, int sample = FLINCH_U8) {
    return {image.view().pixels,
            image.size().width,
            image.size().height,
            0,
            channels,
            sample,
            image.format().alpha == Alpha::premultiplied ? 1 : 0};
}

class CApi : public testing::Test {
protected:
    static constexpr Size frame{64, 40};

    void SetUp() override { ASSERT_EQ(flinch_scene_emit_at(scene, nullptr, 20, 15, &first), FLINCH_OK); }

    static void expect_error(flinch_status status, flinch_status expected, const std::string& message) {
        EXPECT_EQ(status, expected);
        EXPECT_THAT(flinch_last_error(), HasSubstr(message));
    }

    Owned<flinch_scene> own_scene{flinch_scene_new(), flinch_scene_free};
    Owned<flinch_effect> own_wave{flinch_effect_new("shockwave"), flinch_effect_free};
    flinch_scene* scene = own_scene.get();
    flinch_effect* wave = own_wave.get();
    flinch_id first = 0;

    // The same scene and camera, in C++.
    Case expected{scene_of({Shockwave{.center = {20, 15}}}, 0.25), {{3, 2}, 1.25, 0.1, {1, 4}}};
    flinch_view view{{3, 2}, 1.25, 0.1, {1, 4}};
};

TEST_F(CApi, WorksFromC) {
    ImageBuffer pixels = demo::noise(frame, rgba8);
    const ImageBuffer wanted = rendered(expected.scene, pixels.view());
    ASSERT_EQ(bend_from_c(static_cast<unsigned char*>(pixels.view().pixels), frame.width, frame.height),
              FLINCH_OK);
    EXPECT_TRUE(same_pixels(pixels.view(), wanted.view()));
}

TEST_F(CApi, SetsLightMasksAndKeysInsideOthers) {
    ImageBuffer lake = demo::noise({4, 4}, rgb8);
    const flinch_image image = describe(lake, FLINCH_RGB);
    const Owned<flinch_effect> ripple(flinch_effect_new_preset("swiftui"), flinch_effect_free);
    EXPECT_EQ(flinch_effect_set_number(ripple.get(), "strength.from", 0), FLINCH_OK);
    expect_error(flinch_effect_set_number(ripple.get(), "strength.value", 1e9), FLINCH_BAD_VALUE,
                 "strength: value: got 1000000000");
    EXPECT_EQ(flinch_scene_emit_at(scene, ripple.get(), 30, 20, nullptr), FLINCH_OK);
    EXPECT_EQ(flinch_scene_set_number(scene, "light", 0.5), FLINCH_OK);
    EXPECT_EQ(flinch_scene_set_number(scene, "light.direction", 10), FLINCH_OK);
    EXPECT_EQ(flinch_scene_set_image(scene, "mask", &image, "lake.png"), FLINCH_OK);
    EXPECT_EQ(flinch_scene_set_json(scene, "mask.invert", "true"), FLINCH_OK);

    auto wanted = std::get<Ripple>(presets().back().effect);
    wanted.center = {30, 20};
    wanted.strength.from = 0;
    expected.scene.add(wanted).value();
    expected.scene
        .set_settings(
            {.light = {0.5, 10},
             .mask = Mask{.image = MapImage::from(lake.view(), "lake.png").value(), .invert = true}})
        .value();
    EXPECT_EQ(flinch_scene_to_json(scene), to_json(expected.scene));
}

TEST_F(CApi, TakesChoicesInAnyLetterCase) {
    const Owned<flinch_effect> ripple(flinch_effect_new("Ripple"), flinch_effect_free);
    const Owned<flinch_effect> preset(flinch_effect_new_preset("SwiftUI"), flinch_effect_free);
    EXPECT_NE(preset, nullptr);
    EXPECT_EQ(flinch_effect_set_text(ripple.get(), "fade", "LINEAR"), FLINCH_OK);
    EXPECT_THAT(flinch_effect_to_json(ripple.get()), HasSubstr(R"("fade": "linear")"));

    const Owned<flinch_distortion> distortion(flinch_distortion_new(), flinch_distortion_free);
    ImageBuffer map(frame, rgb8);
    const flinch_image image = describe(map, FLINCH_RGB);
    flinch_distortion_update(distortion.get(), scene, frame.width, frame.height, nullptr);
    EXPECT_EQ(flinch_distortion_write_map(distortion.get(), &image, "Offset", 8), FLINCH_OK);
}

TEST_F(CApi, FollowsPointsAndWritesMaps) {
    const Owned<flinch_distortion> distortion(flinch_distortion_new(), flinch_distortion_free);
    flinch_scene_seek(scene, 0.25);
    ASSERT_EQ(flinch_distortion_update(distortion.get(), scene, frame.width, frame.height, &view), FLINCH_OK);
    Distortion wanted;
    wanted.update(expected.scene, frame, expected.view).value();

    std::array point{31.0, 22.0};
    EXPECT_EQ(flinch_distortion_source_of(distortion.get(), point.data()), FLINCH_OK);
    EXPECT_EQ(point[0], wanted.source_of({31, 22}).x);
    EXPECT_GT(std::abs(point[0] - 31), 0.1);
    EXPECT_EQ(flinch_distortion_shown_at(distortion.get(), point.data()), FLINCH_OK);
    EXPECT_NEAR(point[0], 31, 0.01);
    point = {31, 22};
    EXPECT_EQ(flinch_distortion_screen_to_world(distortion.get(), point.data()), FLINCH_OK);
    EXPECT_EQ((Vec2{point[0], point[1]}), wanted.screen_to_world({31, 22}));
    EXPECT_EQ(flinch_distortion_world_to_screen(distortion.get(), point.data()), FLINCH_OK);
    EXPECT_NEAR(point[0], 31, 0.01);

    double largest = 0;
    const flinch_rectangle* changed = nullptr;
    std::size_t count = 0;
    EXPECT_EQ(flinch_distortion_largest_offset(distortion.get(), &largest), FLINCH_OK);
    EXPECT_EQ(largest, wanted.largest_offset());
    EXPECT_EQ(flinch_distortion_changed_rectangles(distortion.get(), &changed, &count), FLINCH_OK);
    ASSERT_EQ(count, 1);
    EXPECT_EQ((Rectangle{changed->x, changed->y, {changed->width, changed->height}}),
              wanted.changed_rectangles()[0]);

    ImageBuffer map(frame, rgb8);
    ImageBuffer wanted_map(frame, rgb8);
    const flinch_image target = describe(map, FLINCH_RGB);
    EXPECT_EQ(flinch_distortion_write_map(distortion.get(), &target, "offset", 2), FLINCH_OK);
    wanted.write_map(wanted_map.view(), Encoding::offset, 2).value();
    EXPECT_TRUE(same_pixels(map.view(), wanted_map.view()));
    expect_error(flinch_distortion_write_map(distortion.get(), &target, "uv", 2), FLINCH_BAD_VALUE,
                 "offset or stmap");
}

TEST_F(CApi, BendsVideo) {
    ImageBuffer luma = demo::noise(frame, gray8);
    ImageBuffer bent(frame, gray8);
    const std::array<flinch_image, 4> source{describe(luma, FLINCH_GRAY)};
    const std::array<flinch_image, 4> target{describe(bent, FLINCH_GRAY)};
    const flinch_yuv_format format = flinch_yuv_format_default();
    const Owned<flinch_cpu> cpu(flinch_cpu_new(1), flinch_cpu_free);
    flinch_scene_seek(scene, 0.25);
    ASSERT_EQ(flinch_cpu_render_yuv(cpu.get(), scene, source.data(), target.data(), &format, &view),
              FLINCH_OK);
    EXPECT_TRUE(same_pixels(bent.view(), rendered(expected.scene, luma.view(), expected.view).view()));
}

TEST_F(CApi, SetsEveryKindOfParameter) {
    flinch_scene_clear(scene);
    EXPECT_EQ(flinch_effect_set_number(wave, "speed", 80), FLINCH_OK);
    EXPECT_EQ(flinch_effect_set_text(wave, "width", "12%"), FLINCH_OK);
    EXPECT_EQ(flinch_effect_set_text(wave, "fade", "none"), FLINCH_OK);
    EXPECT_EQ(flinch_effect_set_numbers(wave, "profile", std::array{1.0, -1.0}.data(), 2), FLINCH_OK);
    EXPECT_EQ(flinch_effect_set_json(wave, "center", R"(["25%", 30])"), FLINCH_OK);
    flinch_scene_advance(scene, 2);
    EXPECT_EQ(flinch_scene_emit(scene, wave, nullptr), FLINCH_OK);

    ImageBuffer texels = demo::noise({4, 4}, rgb8);
    const flinch_image image = describe(texels, FLINCH_RGB);
    const Owned<flinch_effect> map(flinch_effect_new("map"), flinch_effect_free);
    EXPECT_EQ(flinch_effect_set_number(map.get(), "amplitude", 3), FLINCH_OK);
    expect_error(flinch_scene_add(scene, map.get(), nullptr), FLINCH_BAD_IMAGE, "image: missing");
    EXPECT_EQ(flinch_effect_set_image(map.get(), "image", &image, "heat.png"), FLINCH_OK);
    EXPECT_EQ(flinch_scene_add(scene, map.get(), nullptr), FLINCH_OK);
    EXPECT_EQ(flinch_scene_set_text(scene, "edge", "wrap"), FLINCH_OK);

    const Scene same =
        scene_of({Shockwave{.center = {percent(25), 30},
                            .start = 2,
                            .speed = 80,
                            .width = percent(12),
                            .profile = Profile({1, -1}),
                            .fade = Fade::none},
                  Map{.image = MapImage::from(texels.view(), "heat.png").value(), .amplitude = 3}},
                 2, Edge::wrap);
    const std::string text = flinch_scene_to_json(scene);
    EXPECT_EQ(text, to_json(same));
    EXPECT_EQ(flinch_scene_settle_time(scene), 3.5);

    const auto load = [](const char* path, flinch_image* found, void* user) {
        *found = *static_cast<flinch_image*>(user);
        return std::string_view(path) == "heat.png" ? 1 : 0;
    };
    flinch_image user = image;
    expect_error(flinch_scene_read_json(scene, text.data(), text.size(), nullptr, nullptr), FLINCH_BAD_IMAGE,
                 "effects[1].image: heat.png");
    flinch_scene_clear(scene);
    EXPECT_EQ(flinch_scene_read_json(scene, text.data(), text.size(), load, &user), FLINCH_OK);
    EXPECT_EQ(flinch_scene_to_json(scene), text);
}

TEST_F(CApi, ARefusalChangesNothing) {
    const std::string before = flinch_effect_to_json(wave);
    expect_error(flinch_effect_set_number(wave, "width", -4), FLINCH_BAD_VALUE, "width: got -4");
    expect_error(flinch_effect_set_number(wave, "speed", NAN), FLINCH_BAD_VALUE, "speed: got nan");
    expect_error(flinch_effect_set_number(wave, "widht", 4), FLINCH_UNKNOWN_NAME, R"(did you mean "width"?)");
    expect_error(flinch_effect_set_text(wave, "profile", "\xFF"), FLINCH_UNKNOWN_NAME,
                 "profile: unknown choice");
    expect_error(flinch_effect_set_json(wave, "tint", "[1, "), FLINCH_BAD_SYNTAX, "line 1");
    expect_error(flinch_effect_set_numbers(wave, "tint", std::array{1.0}.data(), SIZE_MAX), FLINCH_OVER_LIMIT,
                 "longer");
    EXPECT_EQ(flinch_effect_to_json(wave), before);

    expect_error(flinch_scene_emit_at(scene, wave, INFINITY, 0, nullptr), FLINCH_BAD_VALUE,
                 "center: got inf");
    expect_error(flinch_scene_set_numbers(scene, "size", std::array{0.0, 5.0}.data(), 2), FLINCH_BAD_VALUE,
                 "size: got 0");
    expect_error(flinch_scene_read_json(scene, "{", 1, nullptr, nullptr), FLINCH_BAD_SYNTAX, "line 1");
    EXPECT_EQ(flinch_scene_count(scene), 1);
    EXPECT_EQ(flinch_effect_new("shokwave"), nullptr);
    EXPECT_THAT(flinch_last_error(), HasSubstr(R"(did you mean "shockwave"?)"));
}

TEST_F(CApi, DetectsStaleHandles) {
    EXPECT_EQ(flinch_scene_id_at(scene, 0), first);
    EXPECT_EQ(flinch_scene_get(scene, first, wave), FLINCH_OK);
    EXPECT_THAT(flinch_effect_to_json(wave), HasSubstr(R"("center": [20, 15])"));
    flinch_effect_set_number(wave, "duration", 0.5);
    EXPECT_EQ(flinch_scene_replace(scene, first, wave), FLINCH_OK);
    EXPECT_EQ(flinch_scene_is_idle(scene), 0);
    flinch_scene_advance(scene, 0.5);
    EXPECT_EQ(flinch_scene_is_idle(scene), 1);

    flinch_id second = 0;
    flinch_effect_set_number(wave, "start", 100);
    flinch_scene_emit_at(scene, wave, 1, 2, &second);
    EXPECT_EQ(flinch_scene_is_idle(scene), 0);
    for (const flinch_id stale : {first, flinch_id{0}, second + 1}) {
        expect_error(flinch_scene_get(scene, stale, wave), FLINCH_STALE_HANDLE, "retired");
        expect_error(flinch_scene_replace(scene, stale, wave), FLINCH_STALE_HANDLE, "retired");
        expect_error(flinch_scene_remove(scene, stale), FLINCH_STALE_HANDLE, "retired");
    }
    EXPECT_EQ(flinch_scene_remove(scene, second), FLINCH_OK);
    EXPECT_EQ(flinch_scene_id_at(scene, 0), 0);
}

TEST_F(CApi, NullsAndWildEnumerationsAreErrors) {
    const Owned<flinch_cpu> cpu(flinch_cpu_new(1), flinch_cpu_free);
    const flinch_image wild{.pixels = this,
                            .width = 1,
                            .height = 1,
                            .stride = 0,
                            .channels = 77,
                            .sample = 0,
                            .is_premultiplied = 0};
    expect_error(flinch_scene_advance(nullptr, 1), FLINCH_BAD_VALUE, "scene is null");
    expect_error(flinch_scene_emit(scene, nullptr, nullptr), FLINCH_BAD_VALUE, "effect is null");
    expect_error(flinch_effect_set_number(wave, nullptr, 1), FLINCH_BAD_VALUE, "name is null");
    expect_error(flinch_effect_set_numbers(wave, "tint", nullptr, 3), FLINCH_BAD_VALUE, "values is null");
    expect_error(flinch_cpu_render(cpu.get(), scene, nullptr, nullptr, nullptr), FLINCH_BAD_VALUE, "is null");
    expect_error(flinch_cpu_render(cpu.get(), scene, &wild, &wild, nullptr), FLINCH_BAD_VALUE,
                 "channels: got 77");
    expect_error(flinch_gl_render(nullptr, scene, nullptr, nullptr, 0), FLINCH_BAD_VALUE, "gl is null");
    expect_error(flinch_view_to_world(nullptr, nullptr), FLINCH_BAD_VALUE, "point is null");
    EXPECT_EQ(flinch_gl_new(nullptr, 0), nullptr);
    EXPECT_EQ(flinch_scene_to_json(nullptr), nullptr);
    EXPECT_EQ(flinch_scene_time(nullptr), 0);
}

TEST_F(CApi, NoExceptionEscapesAndEachThreadHasItsOwnError) {
    const std::string_view text = R"({"effects": [{"type": "map", "image": "a"}]})";
    const auto read = [&](flinch_image_loader load) {
        return flinch_scene_read_json(scene, text.data(), text.size(), load, nullptr);
    };
    expect_error(read([](const char*, flinch_image*, void*) -> int { throw std::bad_alloc(); }),
                 FLINCH_OUT_OF_MEMORY, "out of memory");
    expect_error(read([](const char*, flinch_image*, void*) -> int { throw 1; }), FLINCH_UNEXPECTED,
                 "callback");
    std::thread([] { flinch_scene_clear(nullptr); }).join();
    EXPECT_THAT(flinch_last_error(), HasSubstr("callback"));
}

TEST_F(CApi, DrawsOnTheCpuAsCppDoes) {
    flinch_scene_seek(scene, 0.25);
    int jobs = 0;
    const auto serially = [](int count, void (*job)(int, void*), void* data, void* user) {
        for (int i = 0; i < count; ++i, ++*static_cast<int*>(user)) job(i, data);
    };
    const Owned<flinch_cpu> cpu(flinch_cpu_new_hosted(3, serially, &jobs), flinch_cpu_free);
    ImageBuffer source = demo::noise(frame, {Channels::gray_alpha, Sample::u16, Alpha::premultiplied});
    ImageBuffer target(frame, source.format());
    const flinch_image from = describe(source, FLINCH_GRAY_ALPHA, FLINCH_U16);
    const flinch_image to = describe(target, FLINCH_GRAY_ALPHA, FLINCH_U16);
    ASSERT_EQ(flinch_cpu_render(cpu.get(), scene, &from, &to, &view), FLINCH_OK);
    EXPECT_TRUE(same_pixels(target.view(), rendered(expected.scene, source.view(), expected.view).view()));
    EXPECT_EQ(jobs, 3);

    const flinch_plane plane{128, 40, {2, 1}, {-0.5, 0}, 0};
    ASSERT_EQ(flinch_cpu_render_plane(cpu.get(), scene, &from, &to, &plane, &view), FLINCH_OK);
    EXPECT_TRUE(matches_reference(expected, source.view(), target.view(), {1e-3, 0},
                                  Plane{{128, 40}, {2, 1}, {-0.5, 0}}));

    std::array<double, 2> point{7, 9};
    flinch_view_to_frame(&view, point.data());
    EXPECT_EQ((Vec2{point[0], point[1]}), expected.view.to_frame({7, 9}));
    flinch_view_to_world(&view, point.data());
    EXPECT_NEAR(point[1], 9, 1e-9);
    EXPECT_EQ(flinch_view_default().zoom, 1);
}

TEST_F(CApi, BendsPicksAndDrawsASurface) {
    const std::array<float, 9> corners{-1, -1, 0, 1, -1, 0, 0, 1, 0};
    const flinch_material red{{1, 0, 0}, nullptr, 0};
    flinch_mesh mesh{corners.data(), nullptr, nullptr, nullptr, 3, nullptr, 0, &red};
    const Owned<flinch_surface> surface(flinch_surface_new(&mesh, 1, 1), flinch_surface_free);
    const Owned<flinch_effect> springy(flinch_effect_new("springy"), flinch_effect_free);
    flinch_effect_set_number(springy.get(), "pull", 0.5);
    flinch_scene_clear(scene);
    flinch_scene_add(scene, springy.get(), nullptr);

    ASSERT_EQ(flinch_surface_mesh(surface.get(), 0, &mesh), FLINCH_OK);
    ASSERT_EQ(mesh.vertex_count, flinch_surface_vertex_count(surface.get()));
    std::vector<Float3> positions(mesh.vertex_count);
    const flinch_vertex_buffers buffers{positions.data(), nullptr, positions.size(), 0, 0};
    flinch_bounds bounds{};
    EXPECT_EQ(flinch_surface_deform(surface.get(), scene, &buffers, &bounds), FLINCH_OK);
    EXPECT_NEAR(bounds.most[2], 0.5, 1e-3);
    EXPECT_EQ(flinch_surface_bounds(surface.get(), scene, &bounds), FLINCH_OK);
    EXPECT_NEAR(bounds.most[2], 0.5, 1e-2);
    flinch_hit hit{};
    flinch_surface_pick(surface.get(), scene, std::array{0.0, 0.0, 3.0}.data(),
                        std::array{0.0, 0.0, -1.0}.data(), &hit);
    EXPECT_NEAR(hit.distance, 2.5, 1e-3);

    flinch_camera camera{};
    ASSERT_EQ(flinch_surface_camera(surface.get(), scene, frame.width, frame.height, &camera), FLINCH_OK);
    std::array<double, 3> origin{};
    std::array<double, 3> direction{};
    flinch_camera_ray(&camera, 32, 20, origin.data(), direction.data());
    EXPECT_LT(direction[2], -0.9);
    const headless::GlContext context;
    const headless::RenderTexture target(frame);
    const Owned<flinch_gl> gl(flinch_gl_new(headless::GlContext::find_function, FLINCH_GL_AUTOMATIC),
                              flinch_gl_free);
    EXPECT_EQ(flinch_gl_render_surface(gl.get(), scene, surface.get(), &camera, FLINCH_ON_TOP), FLINCH_OK);
    ImageBuffer result(frame, rgba8);
    target.download(result.view());
    EXPECT_GT(read_pixel(result.view(), 32, 17)[0], read_pixel(result.view(), 32, 17)[1] + 50);

    const std::array<float, 3> alphas{0.5, 0.5, 0.5};
    flinch_appearance glass = flinch_appearance_defaults();
    glass.alpha_mode = FLINCH_ALPHA_BLEND;
    glass.alpha = 0.8;
    glass.alphas = alphas.data();
    mesh = {corners.data(), nullptr, nullptr, nullptr, 3, nullptr, 0, &red};
    const Owned<flinch_surface> pane(flinch_surface_new_with_appearances(&mesh, &glass, 1, 1),
                                     flinch_surface_free);
    target.upload(filled(frame, rgba8, {}).view());
    EXPECT_EQ(flinch_gl_render_surface(gl.get(), scene, pane.get(), &camera, FLINCH_ON_TOP), FLINCH_OK);
    target.download(result.view());
    EXPECT_NEAR(read_pixel(result.view(), 32, 17)[3], 102, 1);
    glass.alpha = 2;
    EXPECT_EQ(flinch_surface_new_with_appearances(&mesh, &glass, 1, 1), nullptr);
    EXPECT_THAT(flinch_last_error(), HasSubstr("alpha: got 2"));

    mesh = {corners.data(), nullptr, nullptr, nullptr, 2, nullptr, 0, nullptr};
    EXPECT_EQ(flinch_surface_new(&mesh, 1, 1), nullptr);
    EXPECT_THAT(flinch_last_error(), HasSubstr("mesh 0: 2 corners"));
}

TEST_F(CApi, TakesGesturesAndStepsSprings) {
    const Owned<flinch_surface> cube(flinch_surface_new_shape(FLINCH_CUBE, nullptr), flinch_surface_free);
    const Owned<flinch_gestures> gestures(flinch_gestures_new(nullptr, nullptr, 0, 0), flinch_gestures_free);
    flinch_camera camera{};
    flinch_scene_clear(scene);
    flinch_surface_camera(cube.get(), scene, 400, 400, &camera);
    EXPECT_EQ(flinch_gestures_adopt(gestures.get(), scene), FLINCH_OK);
    int is_taken = 0;
    for (const flinch_pointer_event event :
         {flinch_pointer_event{FLINCH_POINTER_DOWN, 0, 200, 200, 1}, {FLINCH_POINTER_UP, 0.2, 200, 100, 1}}) {
        EXPECT_EQ(flinch_gestures_pointer(gestures.get(), &event, scene, cube.get(), &camera, &is_taken),
                  FLINCH_OK);
        EXPECT_EQ(is_taken, 1);
    }
    flinch_bounds bounds{};
    flinch_scene_seek(scene, 0.2);
    flinch_surface_bounds(cube.get(), scene, &bounds);
    EXPECT_GT(bounds.most[1], 1.3);
    EXPECT_EQ(flinch_gestures_nudge(gestures.get(), FLINCH_NUDGE_POKE, 5, scene, cube.get(), &camera),
              FLINCH_OK);
    EXPECT_EQ(flinch_scene_count(scene), 3);
    EXPECT_EQ(flinch_gestures_new(wave, nullptr, 0, 0), nullptr);

    EXPECT_NEAR(flinch_spring_timed(0.5, 0.3).damping, 17.5929, 1e-4);
    EXPECT_NEAR(flinch_spring_step({300, 10}, {100, 0}, 1000, 0.2).position, 1343.417, 1e-3);
}

TEST_F(CApi, DrawsWithGl) {
    constexpr Tolerance filtered{1.0 / 128, 0};
    flinch_scene_seek(scene, 0.25);
    const headless::GlContext context(headless::Api::desktop);
    const Owned<flinch_gl> gl(flinch_gl_new(headless::GlContext::find_function, FLINCH_GL_AUTOMATIC),
                              flinch_gl_free);
    const ImageBuffer pixels = demo::noise(frame, demo::bench_format);
    const headless::RenderTexture source(frame);
    const headless::RenderTexture target(frame, GL_RGBA8);
    source.upload(pixels.view());
    const flinch_texture from{source.texture().id, frame.width, frame.height, FLINCH_TOP_LEFT, 0};
    const flinch_texture to{target.texture().id, frame.width, frame.height, FLINCH_TOP_LEFT, 0};
    ImageBuffer result(frame, pixels.format());
    const auto expect_drawn = [&](flinch_status status, const std::optional<Plane>& plane = {}) {
        EXPECT_EQ(status, FLINCH_OK);
        target.download(result.view());
        EXPECT_TRUE(matches_reference(expected, pixels.view(), result.view(), filtered, plane));
        target.upload(pixels.view());
    };
    expect_drawn(flinch_gl_render_to(gl.get(), scene, &from, &to, &view));
    expect_drawn(flinch_gl_render(gl.get(), scene, &from, &view, FLINCH_TOP_LEFT));
    expect_drawn(flinch_gl_render(gl.get(), scene, nullptr, &view, FLINCH_TOP_LEFT));
    const flinch_plane plane{128, 80, {2, 2}, {0, 0}, 0};
    expect_drawn(flinch_gl_render_plane(gl.get(), scene, &from, &to, &plane, &view),
                 Plane{{128, 80}, {2, 2}});

    EXPECT_EQ(flinch_gl_render_field(gl.get(), scene, &to, &view), FLINCH_OK);
    target.download(result.view());
    EXPECT_EQ(read_pixel(result.view(), 63, 39), (Values{128, 0, 128, 0}));
    context.release();
    expect_error(flinch_gl_render_field(gl.get(), scene, &to, nullptr), FLINCH_GL_FAILURE,
                 "no OpenGL context");
    context.make_current();
}

}  // namespace
}  // namespace flinch::test
