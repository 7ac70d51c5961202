// The commands, their options and their help.
#include <algorithm>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <flinch/limits.hpp>
#include <flinch/parameters.hpp>

#include "apps/cli/output.hpp"
#include "apps/viewer/viewer.hpp"
#include "demo/backdrop.hpp"
#include "io/model.hpp"
#include "io/picture.hpp"

namespace flinch::cli {
namespace {

constexpr const char* main_examples = R"(Examples:
  flinch backdrop -o city.png                                    a picture to try it on
  flinch render city.png -o blast.gif --wave 50%,60%             an animated shock wave
  flinch render city.png -o blast.png --wave 700,500 --time 0.3  one moment of it
  flinch render city.png -o clip.mp4 --wave 700,500@0.2s         as video, which can be the input too
  flinch render *.png -o out/ --effect ripple:50%,50%            another effect, on many pictures
  flinch view city.png                                           click to explode, and tune by eye
  flinch view --demo springy                                     pull a shape, and let it go
  flinch effects                                                 what a scene file can hold

Run "flinch render --help" for more.)";

constexpr const char* render_examples = R"(Examples:
  One wave, 0.3 seconds after it starts:
    flinch render photo.jpg -o blast.png --wave 700,500 --time 0.3
  Two waves, animated until the second ends:
    flinch render photo.jpg -o blast.gif --wave 30%,50% --wave 70%,50%@0.4s
  Any effect by its type or preset, or in JSON, placed and timed as a wave is:
    flinch render photo.jpg -o rain.webp --effect rain --effect sonar:30%,50%@0.4s --duration 2
    flinch render photo.jpg -o twist.png --effect '{"type": "twist", "angle": 90}:700,500'
  Many pictures, each at the same moment:
    flinch render *.jpg -o bent/ --wave 50%,50% --time 0.3
  A wave on a clip, with its sound kept, and one frame of that:
    flinch render clip.mp4 -o blast.mp4 --wave 50%,50%@0.2s
    flinch render clip.mp4 -o blast.png --wave 50%,50%@0.2s --time 0.5
  A built-in shape that springs back, and the mesh of one moment:
    flinch render builtin:springy -o bounce.gif --map builtin:disc-map --size 240x240 --duration 1
    flinch render builtin:cube -o bent.glb --wave 50%,50% --time 0.3
  Two seconds of a scene, in full colour:
    flinch render photo.jpg -o blast.webp --scene blast.json --duration 2 --fps 30
  where blast.json holds:
    {"effects": [{"type": "shockwave", "center": [700, 500], "drag": 2, "tint": [1.6, 1.2, 0.8]}]})";

constexpr const char* view_keys = R"(In the window:
  click   add a wave     space    pause or play       G       grid
  drag    pan            . and ,  step a frame        B       CPU or GL
  wheel   zoom           Home     back to the start   Ctrl+S  save
  F, 1    fit, 100%      Delete   remove the effect   Ctrl+Z  undo
On a model, swipe sideways to turn it, swipe up or down to stretch it, and tap to poke it; the arrows
and Enter do the same. A right click adds a wave.
Drop a picture, a clip, a model or a scene on the window to open it.)";

constexpr const char* field_examples = R"(Example:
  flinch field --wave 50%,50% --size 640x360 --time 0.3 -o blast.exr)";

constexpr const char* bench_examples = R"(Example:
  flinch bench --scene scenes/blasts.json --size 1920x1080 --time 0.5 --threads 1)";

/// Has `parse`'s errors start with the option's name.
auto parse_for(const std::string& name, auto parse, const std::string& text) {
    try {
        return parse(text);
    } catch (const UsageError& error) {
        throw UsageError(name + ": " + error.what());
    }
}

/// An option whose text goes through one of our parsers.
CLI::Option* add_parsed(CLI::App& command, const std::string& name, auto& value, auto parse,
                        const std::string& help) {
    const auto store = [&value, parse, name](const std::string& text) { value = parse_for(name, parse, text); };
    return command.add_option_function<std::string>(name, store, help);
}

/// Has an option take only these names, in any letter case.
CLI::Option* limit_to(const std::vector<std::string>& names, CLI::Option* option) {
    return option->transform(CLI::IsMember(names, CLI::ignore_case))->option_text(CLI::detail::join(names, "|"));
}

void add_backend(CLI::App& command, std::string& backend, int& threads) {
    limit_to({"cpu", "gl"}, command.add_option("--backend", backend, "Draw on the processor (default), or with OpenGL"));
    command.add_option("--threads", threads, "Threads for the CPU back end (default: one for each core)")
        ->check(CLI::Range(0, limits::threads))
        ->option_text("N");
}

/// An option that takes one of an enumeration's names.
template <class Choice>
void add_choice(CLI::App& command, const std::string& name, std::optional<Choice>& value,
                const std::string& help) {
    const std::vector<std::string> names(names_of(Choice{}).begin(), names_of(Choice{}).end());
    const auto store = [&value, names](const std::string& text) {
        value = static_cast<Choice>(std::ranges::find(names, text) - names.begin());
    };
    limit_to(names, command.add_option_function<std::string>(name, store, help));
}

/// The options that give a scene its effects.
void add_scene(CLI::App& command, SceneOptions& scene) {
    command.add_option("--scene", scene.file, "Effects, as JSON")->option_text("FILE");
    const auto add_repeatable = [&](const std::string& name, auto parse, const std::string& help) {
        const auto store = [&scene, parse, name](const std::vector<std::string>& texts) {
            for (const std::string& text : texts) scene.effects.push_back(parse_for(name, parse, text));
        };
        return command.add_option_function<std::vector<std::string>>(name, store, help)->allow_extra_args(false);
    };
    add_repeatable("--wave", parse_wave, "Add a shock wave, placed in pixels or percentages; repeat for more")
        ->option_text("X,Y[@START]");
    add_repeatable("--effect", parse_effect, "Add any effect: a type or a preset that \"flinch effects\" lists, or JSON")
        ->option_text("NAME[:X,Y][@START]");
}

void add_sampling(CLI::App& command, SceneOptions& scene) {
    add_choice(command, "--filter", scene.filter, "How to resample, in place of the scene's setting");
    add_choice(command, "--edge", scene.edge,
               "What lies outside the picture, in place of the scene's setting");
}

std::string in_lower_case(const std::string& text) { return CLI::detail::to_lower(text); }

/// "png", from "PNG" or ".png".
std::string parse_format(const std::string& text) {
    const std::string format = in_lower_case(text.substr(text.starts_with('.') ? 1 : 0));
    const io::Path example = "out." + format;
    if (!example.has_parent_path() && (output_named(example) || io::can_write_model(example))) return format;
    throw UsageError(fmt::format("got \"{}\", expected the extension of an output, such as png, jpg or mp4", text));
}

void add_encoding(CLI::App& command, RenderOptions& options) {
    command
        .add_option("--quality", options.quality,
                    "1 to 100 (default: JPEG 95, AVIF and animated WebP 90, still WebP lossless)")
        ->check(CLI::Range(1, 100))
        ->option_text("N");
    command
        .add_option("--codec", options.codec,
                    "h264, hevc, vp9, av1, prores, ffv1 or another FFmpeg encoder (default: as the input)")
        ->transform(in_lower_case)
        ->option_text("NAME");
    command
        .add_option("--crf", options.crf,
                    "A clip's quality: lower is better, and 0 is lossless (default: 18 for H.264)")
        ->option_text("N");
    command
        .add_option("--preset", options.preset,
                    "The encoder's effort, from ultrafast to veryslow (default: medium)")
        ->transform(in_lower_case)
        ->option_text("NAME");
    add_parsed(command, "--background", options.background, parse_color,
               "Lay what is clear over this colour (default: white for JPEG, black for a clip without alpha)")
        ->option_text("COLOUR");
    command.add_flag("--keep-metadata", options.keeps_metadata, "Keep the location and serial numbers too");
}

void add_model_look(CLI::App& command, std::optional<std::string>& texture, std::optional<std::string>& map) {
    command.add_option("--texture", texture, "A picture to wrap a model in")->option_text("FILE");
    command
        .add_option("--map", map,
                    "A picture whose blue gives a model a relief, and weighs its springy stretch")
        ->option_text("FILE");
}

void add_render(CLI::App& app) {
    const auto options = std::make_shared<RenderOptions>();
    CLI::App& command =
        *app.add_subcommand("render", "Bend a picture, a clip or a model, and save a still, a clip or a mesh")
             ->footer(render_examples);
    const auto inputs = std::make_shared<std::vector<std::string>>();
    command
        .add_option("INPUT", *inputs,
                    "A picture (PNG, JPEG, AVIF, EXR and many more), numbered pictures (in%04d.png),\n"
                    "a clip (MP4, MOV, MKV, WebM, Y4M, - for piped Y4M) or a model (glTF, GLB, OBJ, STL, PLY).\n"
                    "Several make a batch, whose output is a folder")
        ->required()
        ->option_text(" ");
    command
        .add_option("-o,--output", options->output,
                    "Its extension picks the format. out%04d.png numbers frames, - pipes Y4M, and out/ is a folder")
        ->required()
        ->option_text("FILE");
    add_parsed(command, "--format", options->format, parse_format, "Of the files in an output folder (default: as each input)")
        ->option_text("EXTENSION");
    add_scene(command, options->scene);
    add_sampling(command, options->scene);
    add_parsed(command, "--time", options->time, parse_seconds,
               "The moment to show (default: one that shows the effects), or an animation's start")
        ->option_text("T");
    add_parsed(command, "--duration", options->duration, parse_seconds,
               "Animate for this long (default: until a clip, or else the last effect, ends)")
        ->option_text("T");
    add_parsed(command, "--fps", options->fps, parse_rate, "Animate, or play numbered pictures, at this rate (default: 25)")
        ->option_text("N");
    add_parsed(command, "--frames", options->frames, parse_frames, "Only frames A to B - 1, counted from 0")
        ->option_text("A:B");
    add_encoding(command, *options);
    add_model_look(command, options->texture, options->map);
    add_parsed(command, "--size", options->size, parse_size, "The picture of a model (default: 800x800)")
        ->option_text("WxH");
    add_backend(command, options->backend, options->threads);
    command.callback([options, inputs] { render(*options, *inputs); });
}

void add_field(CLI::App& app) {
    const auto options = std::make_shared<FieldOptions>();
    RenderOptions& shared = options->render;
    CLI::App& command = *app.add_subcommand("field", "Save a scene's offsets as a map, for a compositor")
                             ->footer(field_examples);
    command.add_option("-o,--output", shared.output, ".exr, .tif or .png. map%04d.exr numbers frames")
        ->required()
        ->option_text("FILE");
    add_scene(command, shared.scene);
    add_parsed(command, "--size", shared.size, parse_size, "The footage's (default: the scene's own)")
        ->option_text("WxH");
    add_parsed(command, "--time", shared.time, parse_seconds, "A still's moment, or a sequence's start")
        ->option_text("T");
    add_parsed(command, "--duration", shared.duration, parse_seconds,
               "Of a sequence (default: until the last effect ends)")
        ->option_text("T");
    add_parsed(command, "--fps", shared.fps, parse_rate, "Of a sequence (default: 25)")->option_text("N");
    limit_to({"stmap", "offset"}, command.add_option_function<std::string>(
            "--encoding", [options](const std::string& name) { options->is_offset = name == "offset"; },
            "Default: stmap, or offset for .png"));
    command
        .add_option("--amplitude", options->amplitude,
                    "An offset map's full scale (default: the longest offset)")
        ->check(CLI::Range(1e-6, 1e6))
        ->option_text("PIXELS");
    command.callback([options] { export_field(*options); });
}

void add_view(CLI::App& app) {
    const auto options = std::make_shared<viewer::Options>();
    CLI::App& command =
        *app.add_subcommand("view", "Open a window in which a click explodes, to tune a scene by eye")
             ->footer(view_keys);
    command
        .add_option("INPUT", options->input, "A picture, a clip or a model (default: the built-in picture)")
        ->option_text(" ");
    command.add_option("--scene", options->scene, "A scene to start from. It reloads when edited")
        ->option_text("FILE");
    add_model_look(command, options->texture, options->map);
    const CLI::Option* demo = limit_to({"springy"}, command.add_option("--demo")->description("The springy shape, with a built-in rainbow and map"));
    command.callback([options, demo] {
        if (demo->count() > 0) {
            options->input = options->input.value_or("builtin:springy");
            options->texture = options->texture.value_or("builtin:rainbow");
            if (!options->scene) options->map = options->map.value_or("builtin:disc-map");
        }
        if ((options->texture || options->map) && !io::is_model(options->input.value_or("")))
            throw UsageError("--texture and --map are for models");
        viewer::run(*options);
    });
}

void add_bench(CLI::App& app) {
    const auto options = std::make_shared<BenchOptions>();
    CLI::App& command =
        *app.add_subcommand("bench", "Time a scene on a frame of noise")->footer(bench_examples);
    add_scene(command, options->scene);
    add_sampling(command, options->scene);
    add_parsed(command, "--size", options->size, parse_size, "The frame")->required()->option_text("WxH");
    add_parsed(command, "--time", options->time, parse_seconds, "Draw the second after this (default: 0)")
        ->option_text("T");
    limit_to({"rgba8", "yuv420p"}, command.add_option("--format", options->format, "The frame's pixels"));
    add_backend(command, options->backend, options->threads);
    command.add_flag("--json", options->json, "Print one JSON object");
    command.callback([options] { bench(*options); });
}

void add_effects(CLI::App& app) {
    CLI::App& command =
        *app.add_subcommand("effects", "List each effect's parameters, with units, ranges and defaults");
    const CLI::Option* markdown =
        command.add_flag("--markdown")->description("Print them as Markdown tables");
    command.callback([markdown] { print_effects(markdown->count() > 0); });
}

void add_backdrop(CLI::App& app) {
    struct Options {
        std::string output;
        Size size{1920, 1080};
    };
    const auto options = std::make_shared<Options>();
    CLI::App& command = *app.add_subcommand("backdrop", "Save the built-in picture, to try effects on");
    command.add_option("-o,--output", options->output, "Its extension picks the format")
        ->required()
        ->option_text("FILE");
    add_parsed(command, "--size", options->size, parse_size, "Default: 1920x1080")->option_text("WxH");
    command.callback([options] {
        const io::FileFormat format = output_format(options->output);
        io::write_file(options->output, io::encode_picture(options->output, {demo::backdrop(options->size).view()}, {format}));
    });
}

}  // namespace

int run_command_line(int argc, char** argv) {
    CLI::App app("Flinch bends pictures, video and models with shock waves, maps and springs.", "flinch");
    app.set_version_flag("--version", "flinch " FLINCH_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(26);
    add_render(app);
    add_view(app);
    add_field(app);
    add_bench(app);
    add_effects(app);
    add_backdrop(app);
    app.footer(main_examples);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        const auto commands = app.get_subcommands();
        throw UsageError(fmt::format("{}; see \"flinch {}--help\"", error.what(),
                                     commands.empty() ? "" : commands[0]->get_name() + " "));
    }
    if (!app.get_subcommands().empty()) return 0;
    fmt::print(stderr, "{}", app.help());
    return 2;
}

}  // namespace flinch::cli
