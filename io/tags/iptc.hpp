#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/metadata.hpp"

namespace flinch::io {

/// IPTC's records, and the Photoshop resources among which a JPEG keeps them, less any thumbnail.
struct Iptc {
    struct Record {
        std::uint16_t number;  // The record's in the high byte, and the data set's in the low.
        std::string bytes;
    };

    std::vector<Record> records;
    std::string other_resources;  // Such as clipping paths.

    /// Takes records, or resources that may hold them.
    void read(std::string_view bytes);

    [[nodiscard]] std::string write_records() const;

    /// With the records among them.
    [[nodiscard]] std::string write_resources() const;

    /// Keeps only the records that are known to name no place and no device.
    void remove_private();

    [[nodiscard]] Metadata summary() const;
};

}  // namespace flinch::io
