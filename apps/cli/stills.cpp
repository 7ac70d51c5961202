#include "apps/cli/stills.hpp"

#include <fmt/core.h>

#include "io/output_files.hpp"

namespace flinch::cli {
namespace {

/// Other programs would read them as part of the new sequence. Frames before a part are taken to be wanted.
void say_if_frames_remain(const RenderOptions& options, const io::Sequence& sequence, const Timeline& timeline) {
    const bool is_part = options.frames || options.time;
    std::vector<int> others = sequence.existing();
    std::erase_if(others, [&](int number) {
        const std::int64_t frame = std::int64_t{number} - timeline.first_number;
        return frame < 0 ? is_part : std::cmp_less(frame, timeline.frames());
    });
    if (others.empty()) return;
    const auto name = [&](int number) { return sequence.file(number).filename().string(); };
    say(others.size() == 1 ? fmt::format("{}: 1 frame of an earlier run remains beside the new ones: {}",
                                         options.output, name(others.front()))
                           : fmt::format("{}: {} frames of an earlier run remain beside the new ones, from {} to {}",
                                         options.output, others.size(), name(others.front()), name(others.back())));
}

}  // namespace

io::Path file_for(const RenderOptions& options, const Output& output, const Timeline& timeline,
                  std::size_t frame) {
    return output.sequence ? output.sequence->file(timeline.first_number + static_cast<int>(frame))
                           : io::Path(options.output);
}

void write_stills(const Job& job, const Output& output, const Timeline& timeline, const io::FrameSource& draw) {
    const RenderOptions& options = job.options;
    for (std::size_t frame = 0; frame < timeline.frames(); ++frame)
        job.sources.protect_from(file_for(options, output, timeline, frame));
    const io::Encoder encoder = encoder_for(options, output);
    io::OutputFiles files(options.output);
    for (std::size_t frame = 0; frame < timeline.frames(); ++frame) {
        const io::Path file = file_for(options, output, timeline, frame);
        files.write(file, io::encode_picture(file, draw(frame), encoder));
        job.on_progress(static_cast<double>(frame + 1) / static_cast<double>(timeline.frames()));
    }
    files.commit();
    if (output.sequence) say_if_frames_remain(options, *output.sequence, timeline);
}

}  // namespace flinch::cli
