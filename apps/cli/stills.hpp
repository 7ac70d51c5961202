#pragma once

#include "apps/cli/timeline.hpp"

namespace flinch::cli {

/// The file for one frame of the timeline: numbered, if the output is a sequence.
io::Path file_for(const RenderOptions& options, const Output& output, const Timeline& timeline,
                  std::size_t frame);

/// Saves `encode(file, frame)` for each frame, shows its progress, and puts all the files in place together.
void write_stills(const RenderOptions& options, const Output& output, const Timeline& timeline,
                  const std::function<std::string(const io::Path&, std::size_t)>& encode);

}  // namespace flinch::cli
