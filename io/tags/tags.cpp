#include "io/tags/tags.hpp"

#include <algorithm>
#include <array>

#include <glib.h>

#include "io/tags/text.hpp"

namespace flinch::io {
namespace {

constexpr std::array public_notes{"Title",    "Author",     "Artist",  "Description", "Copyright",
                                  "Software", "Disclaimer", "Warning", "Comment",     "Creation Time"};

constexpr std::array public_attributes{"owner",    "comments", "capDate",  "utcOffset", "author",
                                       "timeCode", "keyCode",  "expTime",  "aperture",  "isoSpeed",
                                       "focus",    "xDensity", "whiteLuminance", "framesPerSecond", "pixelAspectRatio"};

bool is_same_key(const std::string& a, const std::string& b) { return g_ascii_strcasecmp(a.c_str(), b.c_str()) == 0; }

bool is_among(const auto& keys, const std::string& key) {
    return std::ranges::any_of(keys, [&](const char* known) { return is_same_key(known, key); });
}

}  // namespace

void Tags::remove_private() {
    exif.remove_private();
    xmp.remove_private();
    iptc.remove_private();
    std::erase_if(notes, [](const Note& entry) { return !is_among(public_notes, entry.key); });
    std::erase_if(attributes, [](const Attribute& entry) { return !is_among(public_attributes, entry.name); });
}

Metadata Tags::summary() const {
    Metadata metadata = exif.summary();
    metadata.complete(xmp.summary());
    metadata.complete(iptc.summary());
    metadata.complete({note("Author"), note("Copyright"), note("Description"), iso_date(note("Creation Time"))});
    // A scanner or an editor may give only the date on which it wrote the file.
    constexpr std::uint16_t date_changed = 306;
    metadata.complete({.author = note("Artist"), .date = iso_date(field_text(field_of(exif.image, date_changed).bytes))});
    return metadata;
}

void Tags::complete(const Metadata& metadata) {
    exif.complete(metadata);
    xmp.complete(metadata);
    for (const Note& wanted : {Note{"Author", metadata.author}, Note{"Copyright", metadata.copyright},
                               Note{"Description", metadata.description}, Note{"Creation Time", metadata.date}}) {
        if (!wanted.text.empty() && note(wanted.key).empty()) notes.push_back(wanted);
    }
}

std::string Tags::note(const std::string& key) const {
    const auto found = std::ranges::find_if(notes, [&](const Note& entry) { return is_same_key(entry.key, key); });
    return found != notes.end() ? found->text : "";
}

}  // namespace flinch::io
