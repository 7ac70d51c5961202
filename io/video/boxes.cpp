#include "io/video/boxes.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace flinch::io::video {

std::vector<Box> children(AVIOContext& in, Box parent, std::string_view type, std::size_t most) {
    std::vector<Box> found;
    for (std::int64_t at = parent.start; found.size() < most && avio_seek(&in, at, SEEK_SET) >= 0;) {
        std::int64_t size = avio_rb32(&in);
        const bool is_wanted = avio_rb32(&in) == AV_RB32(type.data());
        if (size == 1) size = static_cast<std::int64_t>(avio_rb64(&in));
        if (size == 0) size = parent.end - at;
        if (size < 8 || size > parent.end - at) break;
        at += size;
        if (is_wanted) found.push_back({avio_tell(&in), at});
    }
    return found;
}

std::optional<Box> enter(AVIOContext& in, Box box, std::initializer_list<std::string_view> path) {
    for (const std::string_view type : path) {
        const std::vector<Box> found = children(in, box, type);
        if (found.empty()) return {};
        box = found.front();
    }
    return box;
}

}  // namespace flinch::io::video
