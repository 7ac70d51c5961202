#pragma once

#include "io/video/reader.hpp"

namespace flinch::io::video {

/// As Clip::save. The reader is at its start.
void transcode(Reader& reader, const VideoOutput& output, TimeRange part, FrameBender& bender);

}  // namespace flinch::io::video
