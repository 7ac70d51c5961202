#include <webp/mux.h>

#include "io/picture/formats.hpp"

namespace flinch::io {
namespace {

WebPData data_of(const std::string& bytes) { return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}; }

}  // namespace

Decoded decode_webp(const Source& source) { return decode_animation_with_vips(source, "webpload"); }

std::string encode_webp(const Target& target) {
    // For lossless, Q is the effort spent.
    const std::string file = take_bytes(
        target.image.webpsave_buffer(VImage::option()
                                         ->set("lossless", !target.is_animated && !target.quality)
                                         ->set("Q", target.quality.value_or(target.is_animated ? 90 : 25))
                                         ->set("smart_subsample", true)
                                         ->set("effort", 2)));

    // libvips makes up Exif data of its own.
    const WebPData data = data_of(file);
    const std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux(WebPMuxCreate(&data, 0), WebPMuxDelete);
    const auto set_chunk = [&](const char* name, const std::string& bytes) {
        const WebPData chunk = data_of(bytes);
        WebPMuxDeleteChunk(mux.get(), name);
        return bytes.empty() || WebPMuxSetChunk(mux.get(), name, &chunk, 1) == WEBP_MUX_OK;
    };
    WebPData tagged{};
    if (!set_chunk("EXIF", target.picture.tags.exif.write()) || !set_chunk("XMP ", target.picture.tags.xmp.write()) ||
        WebPMuxAssemble(mux.get(), &tagged) != WEBP_MUX_OK) {
        throw FileError(target.path, "cannot encode: libwebp refused the metadata");
    }
    const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&tagged, WebPDataClear);
    return {reinterpret_cast<const char*>(tagged.bytes), tagged.size};
}

}  // namespace flinch::io
