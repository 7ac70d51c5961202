#pragma once

#include <string_view>

#include "io/metadata.hpp"

namespace flinch::io::video {

/// Reads the properties under their usual prefixes, as editors and ExifTool write them. The date is as
/// stored.
Metadata read_xmp(std::string_view packet);

}  // namespace flinch::io::video
