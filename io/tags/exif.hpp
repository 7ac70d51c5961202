#pragma once

#include "io/metadata.hpp"
#include "io/tags/tiff_directory.hpp"

namespace flinch::io {

/// Exif's directories, less the thumbnail and all that says how the file's own pixels were stored.
struct Exif {
    TiffDirectory image;
    TiffDirectory photo;
    TiffDirectory gps;
    TiffDirectory interoperability;
    std::endian order = std::endian::little;  // A maker's note makes sense only in its own.
    int orientation = 1;                      // Of the stored pixels. It is never written.

    /// From Exif data or a whole TIFF file. What cannot be read is left out.
    static Exif read(std::string_view data);

    /// As Exif data, or nothing if there are no fields. To fit `most_bytes`, the longest fields are left out.
    [[nodiscard]] std::string write(std::size_t most_bytes = std::string::npos) const;

    /// Adds the fields to a TIFF file of one picture, where they do not replace its own or those of `more`.
    void add_to(std::string& tiff, TiffDirectory more = {}) const;

    /// Keeps only the fields that are known to name no place and no device.
    void remove_private();

    [[nodiscard]] Metadata summary() const;

    /// Takes what it lacks from `metadata`.
    void complete(const Metadata& metadata);
};

}  // namespace flinch::io
