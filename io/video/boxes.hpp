#pragma once

#include "io/video/av.hpp"

// The boxes of an MP4 or MOV, for the little in them that FFmpeg does not pass on.
namespace flinch::io::video {

struct Box {
    std::int64_t start;  // Of its content, in bytes.
    std::int64_t end;
};

/// The first `most` boxes of one type in `parent`.
std::vector<Box> children(AVIOContext& in, Box parent, std::string_view type, std::size_t most = 1);

/// Goes to the content of the first box along a path of types.
std::optional<Box> enter(AVIOContext& in, Box box, std::initializer_list<std::string_view> path);

inline Box whole_file(AVIOContext& in) { return {0, avio_size(&in)}; }

}  // namespace flinch::io::video
