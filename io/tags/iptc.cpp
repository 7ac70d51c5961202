#include "io/tags/iptc.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/bytes.hpp"
#include "io/tags/text.hpp"

namespace flinch::io {
namespace {

enum DataSet : std::uint16_t {
    character_set = 0x100 + 90,
    version = 0x200,
    title = 0x200 + 5,
    keyword = 0x200 + 25,
    date = 0x200 + 55,
    time = 0x200 + 60,
    by_line = 0x200 + 80,
    by_line_title = 0x200 + 85,
    headline = 0x200 + 105,
    credit = 0x200 + 110,
    source = 0x200 + 115,
    copyright = 0x200 + 116,
    caption = 0x200 + 120,
    caption_writer = 0x200 + 122,
};

constexpr std::array public_data_sets{character_set, version,   title,         keyword,       date,
                                      time,          by_line,   by_line_title, headline,      credit,
                                      source,        copyright, caption,       caption_writer};

constexpr char record_marker = 0x1C;
constexpr std::uint64_t records_resource = 0x404;

/// Two kinds of thumbnail, a profile, copies of Exif and XMP, and a checksum of the records.
constexpr std::array<std::uint64_t, 7> stale_resources{0x409, 0x40C, 0x40F, 0x422, 0x423, 0x424, 0x425};

std::size_t even(std::size_t size) { return size + size % 2; }

std::vector<Iptc::Record> records_in(std::string_view bytes) {
    constexpr std::size_t extended = 0x8000;  // Only previews and sound need such a length.
    std::vector<Iptc::Record> records;
    while (bytes.starts_with(record_marker) && number_at(bytes, 3, 2) < extended) {
        const std::size_t size = number_at(bytes, 3, 2);
        records.push_back(
            {static_cast<std::uint16_t>(number_at(bytes, 1, 2)), std::string(slice(bytes, 5, size))});
        bytes = slice(bytes, 5 + size);
    }
    return records;
}

}  // namespace

void Iptc::read(std::string_view bytes) {
    if (bytes.starts_with(record_marker)) records = records_in(bytes);
    while (bytes.starts_with("8BIM")) {
        const std::uint64_t kind = number_at(bytes, 4, 2);
        const std::size_t after_name = 6 + even(1 + number_at(bytes, 6, 1));
        const std::size_t size = number_at(bytes, after_name, 4);
        const std::size_t end = after_name + 4 + even(size);
        if (kind == records_resource) {
            records = records_in(slice(bytes, after_name + 4, size));
        } else if (!std::ranges::contains(stale_resources, kind) && end <= bytes.size()) {
            other_resources += bytes.substr(0, end);
        }
        bytes = slice(bytes, end);
    }
}

std::string Iptc::write_records() const {
    std::string all;
    for (const auto& [number, bytes] : records)
        all += record_marker + bytes_of(number, 2) + bytes_of(bytes.size(), 2) + bytes;
    return all;
}

std::string Iptc::write_resources() const {
    if (records.empty()) return other_resources;
    const std::string data = write_records();
    std::string resource =
        "8BIM" + bytes_of(records_resource, 2) + bytes_of(0, 2) + bytes_of(data.size(), 4) + data;
    resource.resize(even(resource.size()));
    return resource + other_resources;
}

void Iptc::remove_private() {
    other_resources.clear();
    std::erase_if(records, [](const Record& record) {
        return !std::ranges::contains(public_data_sets, record.number);
    });
}

Metadata Iptc::summary() const {
    const auto text = [&](DataSet wanted) {
        std::string all;
        for (const auto& [number, bytes] : records) {
            if (number == wanted) all += (all.empty() ? "" : "; ") + field_text(bytes);
        }
        return all;
    };
    // These are as "20240517" and "093000+0200".
    const std::string day = text(date);
    const std::string clock = text(time);
    return {text(by_line), text(copyright), text(caption),
            iso_date(fmt::format("{}-{}-{}T{}:{}:{}", slice(day, 0, 4), slice(day, 4, 2), slice(day, 6),
                                 slice(clock, 0, 2), slice(clock, 2, 2), slice(clock, 4)))};
}

}  // namespace flinch::io
