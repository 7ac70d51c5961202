#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <flinch/scene.hpp>

#include "apps/cli/arguments.hpp"
#include "apps/cli/sources.hpp"

namespace flinch::cli {

/// The scene as the command line gives it.
struct SceneOptions {
    std::optional<std::string> file;
    std::vector<EffectArgument> effects;
    std::optional<Filter> filter;  // These two override the file's.
    std::optional<Edge> edge;
};

/// A scene whose files are read, but whose effects from the command line are yet to be placed on an input.
class LoadedScene {
public:
    /// Adds the files that it reads to `sources`.
    LoadedScene(const SceneOptions& options, Sources& sources);

    /// Turns an argument's place into one in the scene, given the effects before it and the time at which it starts.
    using Placer = std::function<Point(const EffectArgument& argument, Scene& earlier, double start)>;

    [[nodiscard]] Scene placed(const Placer& place) const;

    /// The command line speaks in the input's pixels, whatever size the scene was made for.
    [[nodiscard]] Scene placed_on(Size input) const;

    /// For questions that do not depend on where the effects are.
    [[nodiscard]] Scene unplaced() const;

    /// Puts an effect after the file's, as it is.
    void add(const Effect& effect) { from_file_.add(effect).value(); }

private:
    Scene from_file_;
    std::vector<std::pair<EffectArgument, Effect>> from_arguments_;
};

}  // namespace flinch::cli
