#include "apps/cli/stills.hpp"

#include "apps/cli/progress_bar.hpp"
#include "io/output_files.hpp"

namespace flinch::cli {

io::Path file_for(const RenderOptions& options, const Output& output, const Timeline& timeline,
                  std::size_t frame) {
    return output.sequence ? output.sequence->file(timeline.first_number + static_cast<int>(frame))
                           : io::Path(options.output);
}

void write_stills(const RenderOptions& options, const Output& output, const Timeline& timeline,
                  const std::function<std::string(const io::Path&, std::size_t)>& encode) {
    io::OutputFiles files(options.output);
    ProgressBar progress;
    for (std::size_t frame = 0; frame < timeline.frames(); ++frame) {
        const io::Path file = file_for(options, output, timeline, frame);
        files.write(file, encode(file, frame));
        progress.show(static_cast<double>(frame + 1) / static_cast<double>(timeline.frames()));
    }
    files.commit();
}

}  // namespace flinch::cli
