#pragma once

#include "io/video.hpp"

namespace flinch::io::video {

/// See VideoLibrary::decode_still.
std::optional<ImageBuffer> decode_still(std::string_view bytes, const char* decoder_name,
                                        const std::function<void(Size)>& check_size);

}  // namespace flinch::io::video
