#pragma once

#include "io/video/track.hpp"

namespace flinch::io::video {

/// Carries all but the picture from a clip to its output: sound, subtitles, fonts, chapters and tags.
/// Streams are copied where the container can hold them, and otherwise converted or left out.
class Tracks {
public:
    /// Adds every stream to the writer, the video too, in the clip's order. What starts within `part` is
    /// kept, and comes `advance` seconds earlier. Both are on the clip's own clock.
    Tracks(const Reader& reader, std::span<const Opening> openings, Writer& writer, TimeRange part,
           double advance);

    void write(Packet packet);
    void finish();

private:
    /// With neither, the output has no place for the stream.
    struct Carried {
        std::unique_ptr<Track> track{};
        std::string news{};  // For the user.
    };

    Carried carry(const AVStream& stream, const Opening& opening);
    void tell(const std::string& news) const;
    [[nodiscard]] bool is_from_start() const { return std::isinf(part_.start); }
    void copy_chapters();

    const Reader& reader_;
    Writer& writer_;
    TimeRange part_;
    double advance_;
    std::vector<std::unique_ptr<Track>> tracks_;  // For each stream of the clip. Null if it is left out.
    bool has_dropped_cue_ = false;
};

}  // namespace flinch::io::video
