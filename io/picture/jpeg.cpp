// libvips does JPEG's pixels and profile. Its metadata segments are read and written here.
#include <algorithm>

#include "io/bytes.hpp"
#include "io/picture/formats.hpp"
#include "io/tags/text.hpp"

namespace flinch::io {
namespace {

using namespace std::string_view_literals;

enum Marker : std::uint8_t {
    baseline = 0xC0,
    progressive = 0xC2,
    lossless = 0xC3,
    start_of_scan = 0xDA,
    app0 = 0xE0,
    app1 = 0xE1,
    app2 = 0xE2,
    app13 = 0xED,
    jpeg_ls = 0xF7,
    comment = 0xFE,
};

constexpr auto exif_label = "Exif\0\0"sv;
constexpr auto xmp_label = "http://ns.adobe.com/xap/1.0/\0"sv;
constexpr auto photoshop_label = "Photoshop 3.0\0"sv;
constexpr auto picture_list_label = "MPF\0"sv;
constexpr std::size_t most_segment_bytes = 65'533;

struct Segment {
    std::uint64_t marker;
    std::string_view data;
    std::size_t start;  // Of its marker, in the file.
};

/// Up to and with the start of the first scan.
std::vector<Segment> header_of(std::string_view file) {
    std::vector<Segment> segments;
    for (std::size_t at = 2;
         at + 4 <= file.size() && (segments.empty() || segments.back().marker != start_of_scan);) {
        const std::uint64_t marker = number_at(file, at + 1, 1);
        if (file[at] != '\xFF' || marker == 0xFF || marker == 0) {  // Padding, or stray bytes.
            ++at;
            continue;
        }
        const std::size_t length = std::max<std::size_t>(number_at(file, at + 2, 2), 2);
        segments.push_back({marker, slice(file, at + 4, length - 2), at});
        at += 2 + length;
    }
    return segments;
}

/// What follows the label, in each segment that has it.
std::vector<std::string_view> find(const std::vector<Segment>& header, Marker marker,
                                   std::string_view label = {}) {
    std::vector<std::string_view> found;
    for (const Segment& segment : header) {
        if (segment.marker == marker && segment.data.starts_with(label))
            found.push_back(segment.data.substr(label.size()));
    }
    return found;
}

/// Phones and cameras put gain maps, depth maps, a second eye and short clips after the picture's end.
int pictures_after(std::string_view file, const std::vector<Segment>& header) {
    const std::string_view trailer = slice(slice(file, file.find("\xFF\xD9", header.back().start)), 2);
    if (trailer.empty()) return 0;
    const std::vector<std::string_view> lists = find(header, app2, picture_list_label);
    int count = trailer.contains("ftyp") || (lists.empty() && trailer.contains("\xFF\xD8\xFF")) ? 1 : 0;
    for (const std::string_view list : lists) {
        constexpr std::uint16_t entries_tag = 0xB002;
        constexpr std::size_t entry_bytes = 16;
        constexpr std::uint64_t thumbnail_class = 1;
        const TiffLayout layout(list);
        const std::string entries = field_of(layout.read_first(list), entries_tag).bytes;
        for (std::size_t at = entry_bytes; at < entries.size(); at += entry_bytes)
            count += (number_at(entries, at, 4, layout.order()) >> 16U & 0xFFU) != thumbnail_class ? 1 : 0;
    }
    return count;
}

/// Nothing if there is no data.
std::string segment_of(Marker marker, std::string_view label, const std::string& data) {
    std::string segments;
    for (std::size_t at = 0; at < data.size(); at += most_segment_bytes - label.size()) {
        const std::string part = std::string(label) + data.substr(at, most_segment_bytes - label.size());
        segments += '\xFF' + bytes_of(marker, 1) + bytes_of(part.size() + 2, 2) + part;
    }
    return segments;
}

}  // namespace

Decoded decode_jpeg(const Source& source) {
    const std::vector<Segment> header = header_of(source.bytes);
    const bool is_beyond_libjpeg = std::ranges::any_of(header, [](const Segment& segment) {
        const bool has_12_bits = segment.marker >= baseline && segment.marker <= progressive &&
                                 number_at(segment.data, 0, 1) == 12;
        return has_12_bits || segment.marker == lossless || segment.marker == jpeg_ls;
    });
    Decoded decoded =
        is_beyond_libjpeg ? decode_with_ffmpeg(source, "mjpeg") : decode_with_vips(source, "jpegload");

    Tags& tags = decoded.picture.tags;
    if (const auto exif = find(header, app1, exif_label); !exif.empty()) tags.exif = Exif::read(exif[0]);
    if (const auto xmp = find(header, app1, xmp_label); !xmp.empty()) tags.xmp = Xmp::read(xmp[0]);
    std::string resources;
    for (const std::string_view part : find(header, app13, photoshop_label)) resources += part;
    tags.iptc.read(resources);
    for (const std::string_view text : find(header, comment))
        tags.notes.push_back({"Comment", field_text(text)});
    // Such as XMP that is too long for one segment, or a thermal camera's measurements.
    const auto is_unread = [](std::string_view data) {
        return !data.starts_with(exif_label) && !data.starts_with(xmp_label);
    };
    if (std::ranges::any_of(find(header, app1), is_unread)) decoded.is_read_whole = false;
    if (!header.empty()) decoded.pages += pictures_after(source.bytes, header);
    return decoded;
}

std::string encode_jpeg(const Target& target) {
    std::string file =
        take_bytes(target.image.jpegsave_buffer(VImage::option()->set("Q", target.quality.value_or(95))));

    // Ours take the place of the Exif segment that libvips makes up, which follows JFIF's if there is one.
    const Tags& tags = target.picture.tags;
    const std::vector<Segment> header = header_of(file);
    if (const auto made_up = std::ranges::find(header, app1, &Segment::marker); made_up != header.end())
        file.erase(made_up->start, made_up->data.size() + 4);
    return file.insert(
        header[header[0].marker == app0 ? 1 : 0].start,
        segment_of(app1, exif_label, tags.exif.write(most_segment_bytes - exif_label.size())) +
            segment_of(app1, xmp_label, tags.xmp.write(most_segment_bytes - xmp_label.size())) +
            segment_of(app13, photoshop_label, tags.iptc.write_resources()) +
            segment_of(comment, "", tags.note("Comment")));
}

}  // namespace flinch::io
