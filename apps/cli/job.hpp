#pragma once

#include "apps/cli/commands.hpp"

namespace flinch::cli {

/// One input on its way to one output. The jobs of a batch share all but the options.
struct Job {
    const RenderOptions& options;
    const LoadedScene& scene;
    Sources& sources;
    std::optional<double>& moment;            // What a still shows. The first job to find it empty chooses it.
    std::function<void(double)> on_progress;  // From 0 to 1.
};

/// Reads the input and writes the output. The options must have passed `check_job`.
void run(const Job& job);

/// The same for an input that is a model.
void render_model(const Job& job);

/// Refuses options that the input or the output cannot honour, and an output that cannot be written.
void check_job(const RenderOptions& options);

/// Runs a job for each input, into the folder `options.output`. Throws at the end if any failed.
void render_batch(const RenderOptions& options, const std::vector<std::string>& inputs);

}  // namespace flinch::cli
