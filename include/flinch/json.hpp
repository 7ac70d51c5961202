#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <flinch/parameters.hpp>
#include <flinch/scene.hpp>

namespace flinch {

/// Gives the image that a scene names. Flinch opens no files and decodes no pictures itself.
using ImageLoader = std::function<Result<MapImage>(const std::string& name)>;

/// Reads the text of a scene file. Each distinct image is loaded once.
[[nodiscard]] Result<Scene> scene_from_json(std::string_view text, const ImageLoader& load_image = {});

/// Reads one effect: an object as in a scene file, or a string that names a type or a preset. An object with no
/// "type" is of its preset's type, or else a shock wave.
[[nodiscard]] Result<Effect> effect_from_json(std::string_view text, const ImageLoader& load_image = {});

/// Gives the name to write for an image, as when a scene moves to another folder.
using ImageNamer = std::function<std::string(std::string_view name)>;

/// Writes every key, so that reading the text back gives the same frames.
[[nodiscard]] std::string to_json(const Scene& scene, const ImageNamer& rename = {});

/// A parameter's row in the manual.
struct ParameterText {
    std::string name;
    std::string default_value;  // As JSON.
    std::string accepts;        // Its kind, unit and range or choices.
    std::string help;
};

struct SchemaText {
    std::string name;
    std::string help;
    std::vector<ParameterText> parameters;
};

/// The parameter table in words: each effect, the scene's own keys, then the parts that nest in those.
[[nodiscard]] std::vector<SchemaText> describe_parameters();

}  // namespace flinch
