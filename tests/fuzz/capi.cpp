// Any sequence of C calls, with any values. Only pointers are honest: each is null, or has the room it
// claims.
#include <flinch/flinch.h>

#include <cstring>
#include <limits>
#include <utility>

#include "headless/gl_context.hpp"
#include "headless/gl_objects.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace flinch::fuzz {
namespace {

/// Turns the fuzzer's bytes into values, and gives zeros once they run out.
class Choices {
public:
    explicit Choices(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    [[nodiscard]] bool has_more() const { return !bytes_.empty(); }

    int below(int count) { return raw<std::uint8_t>() % count; }
    const auto& one_of(const auto& items) { return items[below(static_cast<int>(std::size(items)))]; }

    /// Mostly from 0 up to `count`.
    int integer(int count) { return below(32) == 31 ? raw<int>() : below(count); }

    /// Mostly from -0.5 to 2 times `usual`.
    double number(double usual = 1) {
        constexpr double endless = std::numeric_limits<double>::infinity();
        constexpr std::array edges{0.0, 5e-324, 1e-40, 1e-6, 1.0, 1e3, 1e6, 1e9, 1e12, 1e300, endless};
        const int byte = below(256);
        if (byte < 200) return usual * ((byte + 120) % 200 - 40) / 80;
        return byte < 250 ? one_of(edges) * (byte % 2 == 0 ? 1 : -1) : raw<double>();
    }

    std::string text() {
        std::string letters(below(40), ' ');
        for (char& letter : letters) letter = raw<char>();
        return letters;
    }

    template <class T>
    T* or_null(T* pointer) {
        return below(64) == 63 ? nullptr : pointer;
    }

private:
    template <class T>
    T raw() {
        T value{};
        const std::size_t count = std::min(sizeof value, bytes_.size());
        std::copy_n(bytes_.begin(), count, reinterpret_cast<std::uint8_t*>(&value));
        bytes_ = bytes_.subspan(count);
        return value;
    }

    std::span<const std::uint8_t> bytes_;
};

/// In a block with no byte to spare, so that the sanitizer sees any read past it.
class Image {
public:
    Image(Choices& choices, Size size, int channels, int sample) {
        constexpr std::array counts{4, 4, 3, 3, 1, 2};
        const std::ptrdiff_t row = size.width * counts[channels] << sample;
        const std::ptrdiff_t step = row + choices.below(4);
        const std::ptrdiff_t last = step * (size.height - 1);
        memory_.assign(last + row, 0x3C);
        const bool is_bottom_up = choices.below(2) == 1;
        image = {&memory_[is_bottom_up ? last : 0],
                 size.width,
                 size.height,
                 is_bottom_up ? -step : step,
                 channels,
                 sample,
                 channels % 2};
    }

    flinch_image image{};

private:
    std::vector<std::uint8_t> memory_;
};

template <class T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

/// Every key of an effect or of the scene, and those inside them.
std::vector<std::string> keys_of(std::string_view owner) {
    static const std::vector<SchemaText> schemas = describe_parameters();
    std::vector<std::string> keys;
    const auto schema = std::ranges::find(schemas, owner, &SchemaText::name);
    if (schema == schemas.end()) return keys;
    for (const ParameterText& parameter : schema->parameters) {
        keys.push_back(parameter.name);
        for (const std::string& inner : keys_of(parameter.name)) keys.push_back(parameter.name + "." + inner);
    }
    return keys;
}

/// One context and a renderer for each path serve all inputs, since shaders are slow to build.
flinch_gl* gl_renderer(int path) {
    [[maybe_unused]] static const auto* const context = new headless::GlContext;
    const auto make = [](int each) { return flinch_gl_new(headless::GlContext::find_function, each); };
    static const std::array renderers{make(FLINCH_GL_AUTOMATIC), make(FLINCH_GL_FRAGMENT),
                                      make(FLINCH_GL_COMPUTE)};
    return renderers.at(path);
}

class Host {
public:
    explicit Host(std::span<const std::uint8_t> bytes) : in_(bytes) {}

    void play() {
        constexpr std::array actions{
            &Host::new_effect, &Host::set_effect, &Host::set_effect,  &Host::set_scene, &Host::edit,
            &Host::edit,       &Host::draw,       &Host::draw_video,  &Host::follow,    &Host::new_mesh,
            &Host::bend,       &Host::touch,      &Host::draw_with_gl};
        for (int calls = 0; calls < 64 && in_.has_more(); ++calls) (this->*in_.one_of(actions))();
    }

private:
    flinch_scene* scene() { return in_.or_null(scene_.get()); }
    flinch_effect* effect() { return in_.or_null(effect_.get()); }
    Size size() { return {1 + in_.below(50), 1 + in_.below(20)}; }
    Image image(Size size) { return {in_, size, in_.below(6), in_.below(3)}; }

    const flinch_view* view() {
        if (in_.below(2) == 0) return nullptr;
        view_ = {{in_.number(9), in_.number(9)}, in_.number(), in_.number(), {in_.number(9), in_.number(9)}};
        return &view_;
    }

    flinch_plane any_plane() {
        return {in_.integer(99),
                in_.integer(40),
                {in_.number(), in_.number()},
                {in_.number(), in_.number()},
                in_.number()};
    }

    /// A call may be refused, but nothing here is large enough to run out of memory.
    static void check(flinch_status status) { expect(status < FLINCH_OUT_OF_MEMORY, flinch_last_error()); }

    /// For a call that may change the scene.
    void check_change(flinch_status status) {
        check(status);
        const std::string before = std::exchange(saved_, flinch_scene_to_json(scene_.get()));
        if (saved_ == before) return;
        expect(status == FLINCH_OK, "a refusal changes nothing");
        if (is_downpour(expect_reads_back(saved_))) check_change(flinch_scene_clear(scene_.get()));
    }

    void new_effect() {
        type_ = type_name(in_.one_of(default_effects()));
        effect_.reset(flinch_effect_new(type_.c_str()));
    }

    flinch_status set(auto* owner, std::string_view kind, auto set_number, auto set_numbers, auto set_text,
                      auto set_json, auto set_image) {
        constexpr std::array words{"5%",    "smooth", "classic", "wrap",  "transparent", "height",
                                   "stmap", "normal", "stretch", "alpha", "linear",      "#ff8000"};
        constexpr std::array values{"null",
                                    "true",
                                    "false",
                                    "{}",
                                    "[[0, 1], [0.5, 2, 3]]",
                                    "[[0, 1, 2], [0, 9, 9], [1, \"5%\", 2, 3]]"};
        const std::string key = in_.below(32) == 31 ? in_.text() : in_.one_of(keys_of(kind));
        std::vector<double> numbers(in_.below(4) + 1);
        for (double& number : numbers) number = in_.number(in_.below(2) == 0 ? 1 : 20);
        switch (in_.below(8)) {
            case 1: return set_numbers(owner, key.c_str(), in_.or_null(numbers.data()), numbers.size());
            case 2: return set_text(owner, key.c_str(), in_.one_of(words));
            case 3: return set_json(owner, key.c_str(), in_.one_of(values));
            case 4: return set_json(owner, key.c_str(), in_.text().c_str());
            case 5: {
                const Image map = image(size());
                return set_image(owner, key.c_str(), in_.or_null(&map.image), "map.png");
            }
            default: return set_number(owner, in_.or_null(key.c_str()), numbers[0]);
        }
    }

    void set_effect() {
        const std::string before = flinch_effect_to_json(effect_.get());
        const flinch_status status =
            set(effect(), type_, flinch_effect_set_number, flinch_effect_set_numbers, flinch_effect_set_text,
                flinch_effect_set_json, flinch_effect_set_image);
        check(status);
        expect(status == FLINCH_OK || before == flinch_effect_to_json(effect_.get()),
               "a refusal changes nothing");
    }

    void set_scene() {
        check_change(set(scene(), schema_of(Settings{}).name, flinch_scene_set_number,
                         flinch_scene_set_numbers, flinch_scene_set_text, flinch_scene_set_json,
                         flinch_scene_set_image));
    }

    void edit() {
        if (in_.below(2) == 1) id_ = flinch_scene_id_at(scene(), in_.integer(4));
        switch (in_.below(8)) {
            case 0: return check_change(flinch_scene_emit(scene(), effect(), in_.or_null(&id_)));
            case 1: return check_change(flinch_scene_add(scene(), effect(), in_.or_null(&id_)));
            case 2:
                return check_change(
                    flinch_scene_emit_at(scene(), effect(), in_.number(20), in_.number(9), &id_));
            case 3: return check_change(flinch_scene_replace(scene(), id_, effect()));
            case 4: return check_change(flinch_scene_remove(scene(), id_));
            case 5: return check_change(flinch_scene_get(scene(), id_, effect()));
            case 6: return check_change(flinch_scene_advance(scene(), in_.number(0.3)));
            default: return check_change(flinch_scene_seek(scene(), in_.number(0.3)));
        }
    }

    void draw() {
        const Image source = image(size());
        const flinch_image& from = source.image;
        Image target(in_, {from.width, from.height}, from.channels, from.sample);
        if (in_.below(16) == 15) target.image.sample = in_.integer(3);
        const flinch_image* const to = in_.below(4) == 3 ? &from : in_.or_null(&target.image);
        if (in_.below(2) == 0) return check(flinch_cpu_render(cpu_.get(), scene(), &from, to, view()));
        const flinch_plane plane = any_plane();
        check(flinch_cpu_render_plane(cpu_.get(), scene(), &from, to, in_.or_null(&plane), view()));
    }

    /// Mostly the truth about it.
    flinch_texture describe(const headless::RenderTexture& texture) {
        const auto [width, height] = texture.size();
        flinch_texture told{texture.texture().id, width, height, in_.integer(2), in_.below(2)};
        if (in_.below(16) == 15) told.id = 1000 * in_.below(2);
        if (in_.below(16) == 15) told.width = in_.integer(50);
        return told;
    }

    flinch_status call_gl(flinch_gl* gl, const flinch_texture* source, const flinch_texture* target) {
        switch (in_.below(5)) {
            case 0:
                return flinch_gl_render(gl, scene(), in_.below(2) == 0 ? source : nullptr, view(),
                                        in_.integer(2));
            case 1: return flinch_gl_render_to(gl, scene(), source, target, view());
            case 2: return flinch_gl_render_field(gl, scene(), target, view());
            case 3: {
                const flinch_plane plane = any_plane();
                return flinch_gl_render_plane(gl, scene(), source, target, in_.or_null(&plane), view());
            }
            default:
                flinch_camera camera{};
                flinch_surface_camera(surface_.get(), scene(), 20, 20 - in_.below(32), &camera);
                return flinch_gl_render_surface(gl, scene(), surface_.get(), in_.or_null(&camera),
                                                in_.integer(2));
        }
    }

    void draw_with_gl() {
        constexpr std::array<GLenum, 8> formats{GL_RGBA8, GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA16F,
                                                GL_RG32F, GL_R8,    GL_RGB565,       GL_RGBA8UI};
        flinch_gl* const gl = in_.or_null(gl_renderer(in_.below(3)));
        const Size frame = size();
        const headless::RenderTexture from(in_.below(16) == 15 ? size() : frame, in_.one_of(formats));
        const headless::RenderTexture to(frame, in_.one_of(formats));
        if (in_.below(8) == 7) glViewport(in_.below(9) - 4, in_.below(9) - 4, in_.below(60), in_.below(30));
        if (in_.below(32) == 31) glBindFramebuffer(GL_FRAMEBUFFER, 0);  // This context has no window.
        const flinch_texture target = describe(to);
        const flinch_texture source = in_.below(4) == 3 ? target : describe(from);
        const flinch_status status = call_gl(gl, in_.or_null(&source), in_.or_null(&target));
        check(status);
        expect(status != FLINCH_GL_FAILURE || std::strstr(flinch_last_error(), "incomplete") != nullptr,
               flinch_last_error());
        expect(glGetError() == GL_NO_ERROR, "GL takes every call");
    }

    void draw_video() {
        const Size luma = size();
        const Size chroma = in_.below(4) == 3 ? size() : Size{(luma.width + 1) / 2, (luma.height + 1) / 2};
        const int sample = in_.below(2);
        const int count = 1 + in_.below(4);
        std::vector<Image> images;
        std::array<flinch_image, 8> planes{};
        for (int i = 0; i < 8; ++i) {
            if (i % 4 < count)
                planes[i] =
                    images.emplace_back(in_, i % 4 % 3 == 0 ? luma : chroma, FLINCH_GRAY, sample).image;
        }
        flinch_yuv_format format = flinch_yuv_format_default();
        format.bits = 8 + sample * in_.below(10);
        if (in_.below(2) == 1) {
            format = {in_.integer(99),
                      in_.integer(40),
                      {in_.number(2), in_.number(2)},
                      {in_.number(), in_.number()},
                      format.bits,
                      in_.below(2),
                      in_.number(0.2),
                      in_.number(0.1)};
        }
        check(flinch_cpu_render_yuv(cpu_.get(), scene(), planes.data(), &planes[4], &format, view()));
    }

    void follow() {
        const Size frame = size();
        flinch_distortion* const distortion = in_.or_null(distortion_.get());
        check(flinch_distortion_update(distortion, scene(), frame.width, frame.height, view()));
        std::array point{in_.number(20), in_.number(9)};
        const flinch_rectangle* rectangles = nullptr;
        std::size_t count = 0;
        switch (in_.below(7)) {
            case 0: return check(flinch_distortion_source_of(distortion, point.data()));
            case 1: return check(flinch_distortion_shown_at(distortion, point.data()));
            case 2: return check(flinch_distortion_largest_offset(distortion, point.data()));
            case 3: return check(flinch_distortion_changed_rectangles(distortion, &rectangles, &count));
            case 4: return check(flinch_distortion_screen_to_world(distortion, point.data()));
            case 5: return check(flinch_distortion_world_to_screen(distortion, point.data()));
            default:
                const Image map = image(frame);
                return check(flinch_distortion_write_map(distortion, &map.image,
                                                         in_.one_of(std::array{"stmap", "offset", "svg", ""}),
                                                         in_.number(9)));
        }
    }

    void new_mesh() {
        const std::size_t vertices = 3 + in_.below(4);
        std::vector<float> floats(3 * vertices);
        for (float& value : floats) value = static_cast<float>(std::clamp(in_.number(), -3e38, 3e38));
        std::vector<std::uint32_t> indices(3 * in_.below(5));
        for (std::uint32_t& index : indices) index = in_.integer(static_cast<int>(vertices));
        const auto optional = [&] { return in_.below(2) == 1 ? floats.data() : nullptr; };
        const flinch_mesh mesh{in_.or_null(floats.data()),
                               optional(),
                               optional(),
                               optional(),
                               vertices,
                               indices.data(),
                               indices.size(),
                               nullptr};
        if (flinch_surface* const made = flinch_surface_new(&mesh, 1, 0)) surface_.reset(made);
    }

    void bend() {
        const std::size_t count = flinch_surface_vertex_count(surface_.get());
        std::vector<float> floats(6 * count + 1);
        const flinch_vertex_buffers buffers{floats.data(), in_.or_null(&floats[3 * count]), count, 0, 0};
        flinch_bounds bounds{};
        check(flinch_surface_deform(surface_.get(), scene(), &buffers, in_.or_null(&bounds)));
        for (const float value : floats) expect(std::isfinite(value), "every vertex is finite");
        check(flinch_surface_bounds(surface_.get(), scene(), &bounds));
        const std::array ray{in_.number(), in_.number(), in_.number(9),
                             in_.number(), in_.number(), -in_.number()};
        flinch_hit hit{};
        check(flinch_surface_pick(surface_.get(), scene(), ray.data(), &ray[3], in_.or_null(&hit)));
    }

    void touch() {
        flinch_camera camera{};
        flinch_surface_camera(surface_.get(), scene(), 20 + in_.below(9), 20 - in_.below(32), &camera);
        const flinch_pointer_event event{in_.integer(4), flinch_scene_time(scene()) + in_.number(0.1),
                                         in_.number(10), in_.number(10), in_.below(2)};
        switch (in_.below(8)) {
            case 5:
                return gestures_.reset(flinch_gestures_new(effect(), effect(), in_.number(), in_.below(2)));
            case 6: return check(flinch_gestures_adopt(gestures_.get(), scene()));
            case 7:
                return check_change(flinch_gestures_nudge(gestures_.get(), in_.integer(5), event.time,
                                                          scene(), surface_.get(), &camera));
            default:
                return check_change(flinch_gestures_pointer(gestures_.get(), &event, scene(), surface_.get(),
                                                            in_.or_null(&camera), nullptr));
        }
    }

    Choices in_;
    std::string type_ = "shockwave";
    Owner<flinch_effect> effect_{flinch_effect_new("shockwave"), flinch_effect_free};
    Owner<flinch_scene> scene_{flinch_scene_new(), flinch_scene_free};
    Owner<flinch_cpu> cpu_{flinch_cpu_new(1), flinch_cpu_free};
    Owner<flinch_distortion> distortion_{flinch_distortion_new(), flinch_distortion_free};
    Owner<flinch_surface> surface_{nullptr, flinch_surface_free};
    Owner<flinch_gestures> gestures_{flinch_gestures_new(nullptr, nullptr, 0, 1), flinch_gestures_free};
    std::string saved_ = flinch_scene_to_json(scene_.get());
    flinch_id id_ = 0;
    flinch_view view_{};
};

}  // namespace
}  // namespace flinch::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    flinch::fuzz::Host({data, size}).play();
    return 0;
}
