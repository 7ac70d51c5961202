#pragma once

#include <string_view>
#include <vector>

#include "io/metadata.hpp"

namespace flinch::io {

/// An XMP packet's properties, less its thumbnails and all that says how the file's own pixels were stored.
struct Xmp {
    struct Property {
        std::string space;  // The namespace's URI.
        std::string name;
        std::string xml;   // A whole element, which declares its own namespaces.
        std::string text;  // Its value, or the items of its list.
    };

    std::vector<Property> properties;
    int embedded_pictures = 0;  // Depth maps and originals, which are left out too.

    /// Empty if the packet cannot be parsed.
    static Xmp read(std::string_view packet);

    /// As a packet, or nothing if there are no properties. To fit `most_bytes`, the longest are left out.
    [[nodiscard]] std::string write(std::size_t most_bytes = std::string::npos) const;

    /// Keeps only the properties that are known to name no place and no device.
    void remove_private();

    [[nodiscard]] Metadata summary() const;

    /// Takes what it lacks from `metadata`.
    void complete(const Metadata& metadata);
};

}  // namespace flinch::io
