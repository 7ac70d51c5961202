// Portable float maps. Their rows run upwards, which only some versions of libvips and FFmpeg know.
#include <span>
#include <sstream>

#include "io/bytes.hpp"
#include "io/picture/formats.hpp"

namespace flinch::io {

Decoded decode_pfm(const Source& source) {
    std::istringstream header(std::string(slice(source.bytes, 0, 256)));
    std::string kind;
    Size size;
    double scale = 0;  // Only its sign counts, and gives the byte order.
    if (!(header >> kind >> size.width >> size.height >> scale) || header.get() < 0 ||
        std::min(size.width, size.height) < 1)
        throw source.damaged("its header cannot be read");
    source.check_size(size.width, size.height);

    const std::string_view rows = slice(source.bytes, header.tellg());
    const ConstImageView stored{std::as_bytes(std::span(rows)).data(),
                                size,
                                {kind == "PF" ? Channels::rgb : Channels::gray, Sample::f32}};
    if (rows.size() / stored.row_bytes() < static_cast<std::size_t>(size.height))
        throw source.damaged("it ends early");
    const VImage upright = image_of({stored}).flipver();
    const bool is_native = (scale < 0) == (std::endian::native == std::endian::little);
    return {picture_of(is_native ? upright : upright.byteswap())};
}

}  // namespace flinch::io
