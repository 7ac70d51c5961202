#pragma once

#include "apps/cli/timeline.hpp"

namespace flinch::cli {

/// The file for one frame of the timeline: numbered, if the output is a sequence.
io::Path file_for(const RenderOptions& options, const Output& output, const Timeline& timeline,
                  std::size_t frame);

/// Saves `draw(frame)` for each frame, and puts all the files in place together.
void write_stills(const Job& job, const Output& output, const Timeline& timeline, const io::FrameSource& draw);

}  // namespace flinch::cli
