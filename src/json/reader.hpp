#pragma once

#include <flinch/json.hpp>

#include "json/value.hpp"

// Scenes and their parts, from parsed JSON.
namespace flinch::json {

inline constexpr int format_version = 1;

Result<Scene> read_scene(Value root, const ImageLoader& load_image);

/// At its defaults.
Result<Effect> effect_of_type(std::string_view type);
Result<Effect> effect_of_preset(std::string_view name);

/// An object with no "type" is of its preset's type, or else a shock wave.
Result<Effect> read_loose_effect(Value object, const ImageLoader& load_image);

/// Sets the keys that the object has, and checks no range. On failure, some may have been set.
Status read_changes(Record record, Value object, const ImageLoader& load_image);

}  // namespace flinch::json
