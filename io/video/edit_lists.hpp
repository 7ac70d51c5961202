#pragma once

#include <map>

#include "io/video/av.hpp"

namespace flinch::io::video {

/// An edit list says which parts of an MP4 or MOV track are shown, and when. FFmpeg applies it, and gives the
/// hidden packets that a decoder needs with AV_PKT_FLAG_DISCARD. This marks what FFmpeg misses: the start of
/// a fragmented file, and what it plays in a pause between two edits.
class EditLists {
public:
    /// Hides nothing.
    EditLists() = default;

    /// Throws if an edit changes the speed.
    EditLists(const AVFormatContext& file, const Path& path);

    void mark(AVPacket& packet, const AVStream& stream) const;

    /// A sample that starts before the edit and lasts into it. FFmpeg hides it, and moves the rest up.
    struct Overhang {
        std::int64_t position;  // In the file.
        std::int64_t ticks;     // For which it shows.
    };

    struct List {
        int shown_edits = 0;            // None if the stream has no list.
        std::vector<TimeRange> pauses;  // Between edits, in seconds.
        std::optional<Overhang> overhang;
    };

    [[nodiscard]] const List& of(const AVStream& stream) const;

private:
    std::map<int, List> lists_;  // By AVStream::id.
};

inline bool is_hidden(const AVPacket& packet) { return (packet.flags & AV_PKT_FLAG_DISCARD) != 0; }

}  // namespace flinch::io::video
