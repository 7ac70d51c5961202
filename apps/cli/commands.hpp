#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/arguments.hpp"
#include "apps/cli/scene_options.hpp"

// What each command is asked to do. They throw UsageError for bad usage, and anything else for bad input.
namespace flinch::cli {

struct RenderOptions {
    std::string input;
    std::string output;
    bool may_number_frames = true;      // Or else a "%d" in the output is only part of its name.
    std::optional<std::string> format;  // The extension of a batch's outputs, without its dot.
    SceneOptions scene;
    std::optional<double> time;
    std::optional<double> duration;
    std::optional<double> fps;
    std::optional<FrameRange> frames;
    std::optional<int> quality;
    std::optional<Color> background;
    bool keeps_metadata = false;
    std::optional<std::string> codec;  // These three are for clips.
    std::optional<double> crf;
    std::optional<std::string> preset;
    std::optional<std::string> texture;  // These three are for models.
    std::optional<std::string> map;
    std::optional<Size> size;
    std::string backend = "cpu";
    int threads = 0;
};

struct FieldOptions {
    RenderOptions render;           // With no input.
    std::optional<bool> is_offset;  // Or else an ST map.
    std::optional<double> amplitude;
};

struct BenchOptions {
    SceneOptions scene;
    Size size;
    std::optional<double> time;
    std::string format = "rgba8";
    std::string backend = "cpu";
    int threads = 0;
    bool json = false;
};

/// Each of `inputs` in turn takes the place of `options.input`.
void render(RenderOptions options, const std::vector<std::string>& inputs);
void export_field(const FieldOptions& options);
void bench(const BenchOptions& options);
void print_effects(bool as_markdown);

/// Runs the command that the arguments name, or prints help, and gives the exit status.
int run_command_line(int argc, char** argv);

/// Prints one line on standard error.
void say(std::string message);

/// What to tell the user of a failure.
std::string message_of(const std::exception& error);

}  // namespace flinch::cli
