#pragma once

#include "io/tags/exif.hpp"
#include "io/tags/iptc.hpp"
#include "io/tags/xmp.hpp"

namespace flinch::io {

/// A picture's metadata, in each of the forms that files keep it in. It never holds a thumbnail.
struct Tags {
    /// A PNG's text, or the comment of a JPEG or a GIF, which has the key "Comment".
    struct Note {
        std::string key;
        std::string text;
    };

    /// From an OpenEXR header, with its value as the file stores it.
    struct Attribute {
        std::string name;
        std::string type;
        std::string bytes;
    };

    Exif exif;
    Xmp xmp;
    Iptc iptc;
    std::vector<Note> notes;
    std::vector<Attribute> attributes;

    /// Keeps only what is known to name no place and no device.
    void remove_private();

    /// Where the forms disagree, the first of them above counts.
    [[nodiscard]] Metadata summary() const;

    /// Gives Exif, XMP and the notes what each lacks of `metadata`. Every format but OpenEXR holds one of them.
    void complete(const Metadata& metadata);

    /// Empty if there is none.
    [[nodiscard]] std::string note(const std::string& key) const;
};

}  // namespace flinch::io
