#include "io/tags/exif.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <glib.h>

#include "io/tags/text.hpp"

namespace flinch::io {
namespace {

namespace tag {
constexpr std::uint16_t description = 270;
constexpr std::uint16_t orientation = 274;
constexpr std::uint16_t artist = 315;
constexpr std::uint16_t copyright = 33'432;
constexpr std::uint16_t photo_directory = 34'665;
constexpr std::uint16_t gps_directory = 34'853;
constexpr std::uint16_t version = 36'864;
constexpr std::uint16_t date_taken = 36'867;
constexpr std::uint16_t date_digitized = 36'868;
constexpr std::uint16_t zone_taken = 36'881;
constexpr std::uint16_t maker_note = 37'500;
constexpr std::uint16_t windows_author = 40'093;
constexpr std::uint16_t interoperability_directory = 40'965;
// In the GPS directory. The tag before each holds its sign.
constexpr std::uint16_t latitude = 2;
constexpr std::uint16_t longitude = 4;
constexpr std::uint16_t altitude = 6;
}  // namespace tag

struct TagRange {
    std::uint16_t first;
    std::uint16_t last = first;
};

/// These would be wrong for other pixels, or are read elsewhere.
constexpr auto storage_tags = std::to_array<TagRange>({
    {0, 268},          // Size, depth and compression.
    {273, 281},        // Strips and orientation.
    {284},             // Planar configuration.
    {286, 295},        // Free space and fax options.
    {297, 301},        // Page number and transfer function.
    {317},             // Predictor.
    {320, 700},        // Palette, tiles, sub-pictures, inks, JPEG tables, YCbCr and XMP.
    {33'723},          // IPTC.
    {34'377},          // Photoshop's resources.
    {34'665, 34'675},  // Exif's directory and the ICC profile.
    {34'853},          // The GPS directory.
    {37'121, 37'122},  // Components and their compression.
    {37'724},          // Photoshop's layers.
    {40'962, 40'965},  // Size again, a sound file and the interoperability directory.
    {50'706, 59'933},  // DNG, and padding.
});

constexpr auto public_tags = std::to_array<TagRange>({
    {270, 272},        // Description, make and model.
    {282, 283},        // Resolution,
    {296},             // and its unit.
    {305, 306},        // Software and date.
    {315},             // Artist.
    {318, 319},        // White point and primaries.
    {18'246, 18'249},  // Rating.
    {33'432, 33'437},  // Copyright, exposure time and f-number.
    {34'850},          // Exposure program.
    {34'855},          // ISO speed,
    {34'864, 34'869},  // and its details.
    {36'864, 36'882},  // Version, dates and their zones.
    {37'377, 37'386},  // Exposure, flash and focal length.
    {37'510},          // Comment.
    {37'520, 37'522},  // Fractions of a second.
    {40'091, 40'095},  // Windows' title, comment, author, keywords and subject.
    {40'960, 40'961},  // Colour space.
    {41'985, 41'994},  // White balance, zoom and other settings.
    {42'034, 42'036},  // The lens, but not its serial number.
    {42'038, 42'040},  // Title, photographer and editor.
    {42'240},          // Gamma.
});

bool is_among(std::span<const TagRange> ranges, std::uint16_t tag) {
    return std::ranges::any_of(ranges,
                               [&](TagRange range) { return range.first <= tag && tag <= range.last; });
}

std::string text_of(const TiffDirectory& directory, std::uint16_t tag) {
    return field_text(field_of(directory, tag).bytes);
}

std::string windows_text_of(const TiffDirectory& directory, std::uint16_t tag) {
    const std::string& bytes = field_of(directory, tag).bytes;
    g_autofree char* text =
        g_convert(bytes.data(), std::ssize(bytes), "UTF-8", "UTF-16LE", nullptr, nullptr, nullptr);
    return field_text(text != nullptr ? text : "");
}

void complete_text(TiffDirectory& directory, std::uint16_t tag, const std::string& text) {
    if (!text.empty() && text_of(directory, tag).empty()) directory[tag] = {TiffField::ascii, text + '\0'};
}

std::optional<Location> location_of(const TiffDirectory& gps) {
    if (!gps.contains(tag::latitude) || !gps.contains(tag::longitude)) return {};
    const auto degrees = [&](std::uint16_t tag, std::string_view negative) {
        const TiffField& angle = gps.at(tag);
        return (angle.number(0) + angle.number(1) / 60 + angle.number(2) / 3600) *
               (text_of(gps, tag - 1) == negative ? -1 : 1);
    };
    Location location{degrees(tag::latitude, "S"), degrees(tag::longitude, "W"), {}};
    if (gps.contains(tag::altitude))
        location.altitude =
            gps.at(tag::altitude).number() * (field_of(gps, tag::altitude - 1).number() == 1 ? -1 : 1);
    return location;
}

TiffDirectory gps_of(const Location& location) {
    const auto fraction = [](double value, int denominator) {
        return bytes_of(std::llround(std::abs(value) * denominator), 4, std::endian::little) +
               bytes_of(denominator, 4, std::endian::little);
    };
    TiffDirectory gps{{0, {TiffField::byte, {2, 3, 0, 0}}}};  // The version.
    const auto add_angle = [&](std::uint16_t tag, double angle, const char* sign) {
        const double seconds = std::abs(angle) * 3600;
        complete_text(gps, tag - 1, sign);
        gps[tag] = {TiffField::rational, fraction(std::floor(seconds / 3600), 1) +
                                             fraction(std::floor(std::fmod(seconds, 3600) / 60), 1) +
                                             fraction(std::fmod(seconds, 60), 10'000)};
    };
    add_angle(tag::latitude, location.latitude, location.latitude < 0 ? "S" : "N");
    add_angle(tag::longitude, location.longitude, location.longitude < 0 ? "W" : "E");
    if (location.altitude) {
        gps[tag::altitude - 1] = {TiffField::byte, bytes_of(*location.altitude < 0 ? 1 : 0, 1)};
        gps[tag::altitude] = {TiffField::rational, fraction(*location.altitude, 1000)};
    }
    return gps;
}

/// Makers keep previews in their notes, whose other parts must stay where they are.
void blank_previews(std::string& note) {
    for (std::size_t start = 0; (start = note.find("\xFF\xD8\xFF", start)) != std::string::npos;) {
        const std::size_t end = note.find("\xFF\xD9", start);
        if (end == std::string::npos) return;
        note.replace(start, end + 2 - start, end + 2 - start, '\0');
    }
}

}  // namespace

Exif Exif::read(std::string_view data) {
    // JPEG's marker for Exif, which some programs copy to other formats.
    if (data.starts_with("Exif")) data = slice(data, 6);
    const TiffLayout layout(data);
    const auto follow = [&](const TiffDirectory& parent, std::uint16_t tag) {
        return layout.read(data, number_at(field_of(parent, tag).bytes, 0, 4, std::endian::little));
    };

    Exif exif;
    exif.order = layout.order();
    exif.image = layout.read_first(data);
    exif.photo = follow(exif.image, tag::photo_directory);
    if (const auto note = exif.photo.find(tag::maker_note); note != exif.photo.end())
        blank_previews(note->second.bytes);
    exif.gps = follow(exif.image, tag::gps_directory);
    exif.interoperability = follow(exif.photo, tag::interoperability_directory);
    exif.orientation =
        static_cast<int>(std::clamp(field_of(exif.image, tag::orientation).number(), 1.0, 9.0));
    for (TiffDirectory* directory : {&exif.image, &exif.photo})
        std::erase_if(*directory, [](const auto& field) { return is_among(storage_tags, field.first); });
    return exif;
}

std::string Exif::write(std::size_t most_bytes) const {
    if (image.empty() && photo.empty() && gps.empty()) return {};
    std::string data = TiffLayout::header(order);
    // A maker's note points into itself by offsets from the start of the data, so it must not move.
    constexpr std::size_t most_padding = 1 << 16;
    if (const TiffField& note = field_of(photo, tag::maker_note);
        note.offset >= data.size() && note.offset < most_padding) {
        data.resize(note.offset);
        data += note.bytes;
    }
    add_to(data);
    if (data.size() <= most_bytes) return data;

    Exif shorter = *this;
    std::size_t longest = 0;
    const std::array directories{&shorter.image, &shorter.photo, &shorter.gps, &shorter.interoperability};
    for (const TiffDirectory* directory : directories) {
        for (const auto& [tag, field] : *directory) longest = std::max(longest, field.bytes.size());
    }
    for (TiffDirectory* directory : directories)
        std::erase_if(*directory, [&](const auto& field) { return field.second.bytes.size() > longest / 2; });
    return shorter.write(most_bytes);
}

void Exif::add_to(std::string& tiff, TiffDirectory more) const {
    const TiffLayout layout(tiff);
    more.merge(layout.read_first(tiff));
    more.insert(image.begin(), image.end());
    if (!photo.empty()) {
        TiffDirectory linked = photo;
        linked.try_emplace(tag::version, TiffField{TiffField::undefined, "0232"});
        if (!interoperability.empty())
            linked[tag::interoperability_directory] = layout.append(tiff, interoperability);
        more[tag::photo_directory] = layout.append(tiff, linked);
    }
    if (!gps.empty()) more[tag::gps_directory] = layout.append(tiff, gps);
    layout.set_first(tiff, layout.append(tiff, more));
}

void Exif::remove_private() {
    gps.clear();
    for (TiffDirectory* directory : {&image, &photo})
        std::erase_if(*directory, [](const auto& field) { return !is_among(public_tags, field.first); });
}

Metadata Exif::summary() const {
    Metadata metadata{
        text_of(image, tag::artist), text_of(image, tag::copyright), text_of(image, tag::description),
        iso_date(text_of(photo, tag::date_taken) + text_of(photo, tag::zone_taken)), location_of(gps)};
    metadata.complete({.author = windows_text_of(image, tag::windows_author),
                       .date = iso_date(text_of(photo, tag::date_digitized))});
    return metadata;
}

void Exif::complete(const Metadata& metadata) {
    complete_text(image, tag::artist, metadata.author);
    complete_text(image, tag::copyright, metadata.copyright);
    complete_text(image, tag::description, metadata.description);
    if (!photo.contains(tag::date_taken)) {
        complete_text(photo, tag::date_taken, exif_date(metadata.date));
        complete_text(photo, tag::zone_taken, zone_of(metadata.date));
    }
    if (metadata.location && !location_of(gps)) gps = gps_of(*metadata.location);
}

}  // namespace flinch::io
