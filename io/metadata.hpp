#pragma once

#include <optional>
#include <string>

namespace flinch::io {

struct Location {
    double latitude = 0;             // Degrees north.
    double longitude = 0;            // Degrees east.
    std::optional<double> altitude;  // Metres above the sea.

    bool operator==(const Location&) const = default;
};

/// What passes between formats that keep their metadata in different ways. Text is UTF-8, and empty if unknown.
struct Metadata {
    std::string author{};
    std::string copyright{};
    std::string description{};
    std::string date{};  // When it was shot, in ISO 8601: "2024-05-17T09:30:00", with a zone if that is known.
    std::optional<Location> location{};

    /// Takes what it lacks from `other`.
    void complete(const Metadata& other) {
        for (const auto text : {&Metadata::author, &Metadata::copyright, &Metadata::description, &Metadata::date}) {
            if ((this->*text).empty()) this->*text = other.*text;
        }
        if (!location) location = other.location;
    }

    bool operator==(const Metadata&) const = default;
};

}  // namespace flinch::io
