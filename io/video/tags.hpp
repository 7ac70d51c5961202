#pragma once

#include "io/video/av.hpp"

// The tags of files, streams and chapters.
namespace flinch::io::video {

/// Copies the tags that are known to hold no location and to identify no device, or all if it `keeps_all`.
/// Those that describe the old file's bytes never go.
void copy_tags(const AVDictionary* from, AVDictionary*& to, bool keeps_all);

/// MP4, MOV and 3GP may keep their credits in boxes that FFmpeg skips or garbles. This puts them in the tags.
void read_user_data(AVFormatContext& file, const Path& path);

/// From wherever the container keeps each: the file's tags, its video's, or XMP.
Metadata metadata_of(const AVFormatContext& file, const AVStream& video);

/// Adds what the tags lack, under the names that every muxer knows.
void add_metadata(const Metadata& metadata, AVDictionary*& tags);

/// Whether MP4 or MOV can hold these tags only in its newer kind of list, which fewer players read.
bool needs_named_keys(const AVDictionary* tags, Container container);

/// Whether a subtitle is a drone's or a dashboard camera's log of where it was.
bool tells_position(std::string_view cue);

}  // namespace flinch::io::video
