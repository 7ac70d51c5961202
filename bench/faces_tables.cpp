// What the C API, the plugin and the command line add to the C++ library.
#include <chrono>
#include <memory>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <flinch/flinch.h>

#include "bench/commands.hpp"
#include "bench/frames.hpp"
#include "bench/markdown.hpp"
#include "bench/race.hpp"
#include "bench/tables.hpp"
#include "demo/timing.hpp"
#include "headless/gl_context.hpp"
#include "headless/gl_objects.hpp"
#include "io/picture.hpp"
#include "io/scene_file.hpp"
#include "tests/frei0r/host.hpp"

namespace flinch::bench {
namespace {

constexpr Size frame{1280, 720};

void check(flinch_status status) {
    if (status != FLINCH_OK) throw std::runtime_error(flinch_last_error());
}

flinch_image c_image(const ConstImageView& image) {
    return {const_cast<void*>(image.pixels),
            image.size.width,
            image.size.height,
            image.stride,
            image.format.has_alpha() ? FLINCH_RGBA : FLINCH_RGB,
            static_cast<int>(image.format.sample),
            0};
}

std::shared_ptr<flinch_scene> c_scene(const io::Path& file) {
    const auto load = [](const char* name, flinch_image* image, void* kept) {
        io::Picture& picture = *static_cast<io::Picture*>(kept) = io::read_picture(name);
        *image = c_image(picture.pixels);
        return 1;
    };
    const std::shared_ptr<flinch_scene> scene(flinch_scene_new(), flinch_scene_free);
    const std::string text = io::read_file(file, 1 << 20);
    io::Picture picture;
    check(flinch_scene_read_json(scene.get(), text.data(), text.size(), load, &picture));
    return scene;
}

Draw c_on_cpu(const io::Path& file, Frames& frames) {
    return [scene = c_scene(file), cpu = std::shared_ptr<flinch_cpu>(flinch_cpu_new(1), flinch_cpu_free),
            source = c_image(frames.source()), target = c_image(frames.target())](double time) {
        check(flinch_scene_seek(scene.get(), time));
        check(flinch_cpu_render(cpu.get(), scene.get(), &source, &target, nullptr));
    };
}

Draw c_on_gl(const io::Path& file, const headless::RenderTexture& from, const headless::RenderTexture& to) {
    const auto texture = [](const headless::RenderTexture& own) {
        return flinch_texture{own.texture().id, frame.width, frame.height, FLINCH_TOP_LEFT, 0};
    };
    const std::shared_ptr<flinch_gl> gl(
        flinch_gl_new(headless::GlContext::find_function, FLINCH_GL_AUTOMATIC), flinch_gl_free);
    return [gl, scene = c_scene(file), source = texture(from), target = texture(to)](double time) {
        check(flinch_scene_seek(scene.get(), time));
        check(flinch_gl_render_to(gl.get(), scene.get(), &source, &target, nullptr));
        glFinish();
    };
}

/// The parameters are set before each frame, as MLT sets them.
Draw plugin(const io::Path& file, Frames& frames) {
    return [file, &frames,
            hosted = std::make_shared<test::Hosted>("lib/frei0r-1/flinch.so", frame)](double time) {
        hosted->set("scene", file.c_str());
        hosted->set("clock", "seconds");
        hosted->update(time, frames.source(), frames.target());
    };
}

/// Over what `library` takes, just afterwards.
double command_ratio(const io::Path& file, std::string_view backend, const Draw& library) {
    const std::string report =
        run(fmt::format("bin/flinch bench --scene '{}' --size {}x{} --backend {} --threads 1 --json",
                        file.string(), frame.width, frame.height, backend));
    demo::FrameTimes times;
    times.run(library, 0, 0.3);
    return nlohmann::json::parse(report).at("median_ms").get<double>() / times.median_ms();
}

Entrant whole_command(const std::string& command) {
    return {[command](double) { run(command); }};
}

/// Of one run, for a job that is too long to repeat.
double seconds_for(const std::string& command) {
    const auto start = std::chrono::steady_clock::now();
    run(command);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

void print_faces() {
    const headless::GlContext context;
    Frames frames({.size = frame, .format = rgba8, .is_opaque = true});  // As an editor's are.
    Frames premultiplied({frame});                                       // As `flinch bench` has them.
    const headless::RenderTexture source(frame);
    const headless::RenderTexture target(frame);
    source.upload(premultiplied.source());

    print_header({"scene", "CPU: C++ ms", "C", "frei0r", "command line", "GL: C++ ms", "C", "command line"});
    for (const io::Path& file : std::set<io::Path>(std::filesystem::directory_iterator(FLINCH_SCENES), {})) {
        const Scene scene = io::read_scene(file);
        const Draw on_gl = premultiplied.on_gl(scene);
        const Race cpu({{frames.on_cpu(scene)}, {c_on_cpu(file, frames)}, {plugin(file, frames)}}, 5, 0.05);
        const Race gl({{on_gl}, {c_on_gl(file, source, target)}}, 3);
        print_row({file.stem(), figure(cpu.ms(0)), figure(cpu.ratio(1, 0)), figure(cpu.ratio(2, 0)),
                   figure(command_ratio(file, "cpu", premultiplied.on_cpu(scene))), figure(gl.ms(0)),
                   figure(gl.ratio(1, 0)), figure(command_ratio(file, "gl", on_gl))});
    }
}

void print_start_up() {
    const ScratchFolder folder;
    print_header({"a 320x180 picture", "`vips copy` ms", "`flinch render` ms", "times as long (at most)"});
    // Each is given the quality that Flinch saves with.
    for (const auto& [type, options] :
         {std::pair{"png", ""}, {"jpg", "[Q=95]"}, {"webp", "[lossless]"}, {"tif", ""}}) {
        run(fmt::format("../bin/flinch backdrop -o in.{} --size 320x180", type));
        const Race race(
            {whole_command(fmt::format("vips copy in.{0} 'out.{0}{1}'", type, options)),
             whole_command(fmt::format("../bin/flinch render in.{0} -o out.{0} --wave 50%,50%", type))},
            9);
        print_row({type, figure(race.ms(0)), figure(race.ms(1)), at_most(race.ratio(1, 0), 1.5)});
    }
}

void print_batch() {
    const ScratchFolder folder;
    print_header({"200 grainy JPEGs", "`vips copy` s", "`flinch render` s", "times as long (at most)"});
    for (const auto& [width, height] : {std::pair{640, 480}, {3000, 2000}}) {
        run(
            fmt::format("mkdir -p in out && ../bin/flinch backdrop -o city.jpg --size {0}x{1} && "
                        "vips gaussnoise grain.v {0} {1} --mean 0 --sigma 5 && vips add city.jpg grain.v "
                        "'photo.jpg[Q=90]' && "
                        "for i in $(seq 200); do cp photo.jpg in/$i.jpg; done",
                        width, height));
        // The peer has every core too, and the quality that Flinch saves with.
        const double peer = seconds_for("ls in | xargs -P $(nproc) -I{} vips copy in/{} 'out/{}[Q=95]'");
        const double own = seconds_for("rm out/* && ../bin/flinch render in/*.jpg -o out/ --wave 50%,50%");
        print_row({fmt::format("{}x{}", width, height), figure(peer), figure(own), at_most(own / peer, 1.3)});
        run("rm out/*");
    }
}

}  // namespace flinch::bench
