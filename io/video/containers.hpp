#pragma once

#include "io/video/av.hpp"

// Which files are opened, and what is said of the others.
namespace flinch::io::video {

using InputFile = std::unique_ptr<AVFormatContext, Freer<avformat_close_input>>;

/// The format that the content of a regular file shows, whatever its name. Null unless FFmpeg is sure.
const AVInputFormat* format_by_content(const Path& path);

/// Such as "Creative Voice".
std::string name_of(const AVInputFormat& format);

/// Whether `open_input` takes it.
bool is_readable(const AVInputFormat& format);

inline bool is_y4m(const AVFormatContext& file) {
    return std::string_view(file.iformat->name) == "yuv4mpegpipe";
}

/// MP4, MOV, 3GP and their like.
inline bool is_mp4(const AVFormatContext& file) {
    return std::string_view(file.iformat->name).starts_with("mov,");
}

inline bool is_matroska(const AVFormatContext& file) {
    return std::string_view(file.iformat->name).starts_with("matroska");
}

/// Reads the header, and finds the streams. `name` is for errors.
InputFile open_input(const Path& path, const Path& name, Complaints& complaints);

}  // namespace flinch::io::video
