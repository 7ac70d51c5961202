#pragma once

#include "io/video/reader.hpp"
#include "io/video/writer.hpp"

// The ways to carry one stream of a clip to its output. Each adds its stream to the writer.
namespace flinch::io::video {

class Track {
public:
    virtual ~Track() = default;
    virtual void write(Packet packet) = 0;
    virtual void finish() {}
};

/// What an edit list does to a stream.
struct Cuts {
    bool hides_start;  // All before time 0.
    bool has_joins;
};

/// Null if the container cannot hold it as it is.
std::unique_ptr<Track> copied_track(const AVStream& from, const Opening& opening, Writer& writer, Cuts cuts);

/// Matroska keeps a cover as an attached file, which FFmpeg reads as a stream of one picture.
std::unique_ptr<Track> attached_cover(const AVStream& from, Writer& writer);

/// As AAC, or Opus for WebM. Null if none of the opening can be decoded.
std::unique_ptr<Track> converted_sound(const Reader& reader, const AVStream& from, const Opening& opening,
                                       Writer& writer);

/// As the container's own kind of text. Null if the opening cannot be decoded.
std::unique_ptr<Track> converted_text(const Reader& reader, const AVStream& from, const Opening& opening,
                                      Writer& writer);

}  // namespace flinch::io::video
