#pragma once

#include "json/reader.hpp"
#include "json/syntax.hpp"

// Single parameters as JSON, for faces that set them by name.
namespace flinch::json {

/// Each checks the range too, and changes nothing if it fails. "light.strength" names a key inside another.
Status set_parameter(Effect& effect, const std::string& name, const Json& value,
                     const ImageLoader& load_image = {});
Status set_parameter(Scene& scene, const std::string& name, const Json& value,
                     const ImageLoader& load_image = {});

/// Writes the effect as one object on one line.
std::string write_effect(const Effect& effect);

}  // namespace flinch::json
