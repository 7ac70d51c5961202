// libvips does GIF's frames. It knows nothing of XMP there, and reads a file that is cut off as a shorter one.
#include "io/bytes.hpp"
#include "io/picture/formats.hpp"
#include "io/tags/text.hpp"

namespace flinch::io {
namespace {

constexpr std::string_view xmp_label = "!\xFF\x0BXMP DataXMP";
constexpr std::string_view comment_label = "!\xFE";
constexpr std::size_t most_piece_bytes = 255;

std::size_t palette_bytes(std::uint64_t flags) { return (flags & 0x80U) != 0 ? 6U << (flags & 7U) : 0; }

/// The extensions and frames, each whole.
std::vector<std::string_view> blocks_of(const Source& source) {
    const auto byte = [&](std::size_t index) { return number_at(source.bytes, index, 1); };
    std::vector<std::string_view> blocks;
    std::size_t at = 13 + palette_bytes(byte(10));
    while (byte(at) == '!' || byte(at) == ',') {
        const std::size_t start = at;
        at += byte(at) == '!' ? 2 : 11 + palette_bytes(byte(at + 9));
        while (byte(at) != 0) at += 1 + byte(at);  // Pieces of data, each with its length in front.
        blocks.push_back(slice(source.bytes, start, ++at - start));
    }
    if (at > source.bytes.size()) throw source.damaged("it ends in the middle of a frame");
    return blocks;
}

/// XMP is not cut into pieces. After it, these bytes lead a reader that takes it for pieces to the block's end.
std::string xmp_trailer() {
    std::string trailer = "\1";
    for (int length = most_piece_bytes; length >= 0; --length) trailer += static_cast<char>(length);
    return trailer + '\0';
}

}  // namespace

Decoded decode_gif(const Source& source) {
    const std::vector<std::string_view> blocks = blocks_of(source);
    Decoded decoded = decode_animation_with_vips(source, "gifload");
    Tags& tags = decoded.picture.tags;
    for (const std::string_view block : blocks) {
        if (block.starts_with(xmp_label))
            tags.xmp = Xmp::read(block.substr(xmp_label.size(), block.rfind("\1\xFF") - xmp_label.size()));
        if (!block.starts_with(comment_label)) continue;
        std::string text;
        for (std::size_t at = comment_label.size(); at < block.size(); at += 1 + number_at(block, at, 1))
            text += slice(block, at + 1, number_at(block, at, 1));
        tags.notes.push_back({"Comment", field_text(text)});
    }
    return decoded;
}

std::string encode_gif(const Target& target) {
    std::string blocks;
    if (const std::string xmp = target.picture.tags.xmp.write(); !xmp.empty())
        blocks += std::string(xmp_label) + xmp + xmp_trailer();
    if (const std::string text = target.picture.tags.note("Comment"); !text.empty()) {
        blocks += comment_label;
        for (std::size_t at = 0; at < text.size(); at += most_piece_bytes) {
            const std::string piece = text.substr(at, most_piece_bytes);
            blocks += bytes_of(piece.size(), 1) + piece;
        }
        blocks += '\0';
    }
    std::string file = take_bytes(target.image.gifsave_buffer(VImage::option()->set("effort", target.is_animated ? 4 : 7)));
    return file.insert(file.size() - 1, blocks);  // The last byte ends the file.
}

}  // namespace flinch::io
