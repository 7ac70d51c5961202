#include "io/video/xmp.hpp"

#include <algorithm>
#include <array>
#include <cmath>

extern "C" {
#include <libavutil/avstring.h>
}

namespace flinch::io::video {
namespace {

std::string unescaped(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, char>, 8> entities{{{"&amp;", '&'},
                                                                         {"&lt;", '<'},
                                                                         {"&gt;", '>'},
                                                                         {"&quot;", '"'},
                                                                         {"&apos;", '\''},
                                                                         {"&#39;", '\''},
                                                                         {"&#xA;", '\n'},
                                                                         {"&#10;", '\n'}}};
    std::string plain;
    while (!text.empty()) {
        const auto* const entity =
            std::ranges::find_if(entities, [&](const auto& each) { return text.starts_with(each.first); });
        plain += entity != entities.end() ? entity->second : text.front();
        text.remove_prefix(entity != entities.end() ? entity->first.size() : 1);
    }
    return plain;
}

/// The value of an attribute, or the first text within an element, which may hold a list.
std::string property(std::string_view packet, const std::string& name) {
    constexpr auto nowhere = std::string_view::npos;
    for (const char quote : {'"', '\''}) {
        if (const std::size_t at = packet.find(name + '=' + quote); at != nowhere) {
            packet.remove_prefix(at + name.size() + 2);
            return unescaped(packet.substr(0, packet.find(quote)));
        }
    }
    packet = packet.substr(0, packet.find("</" + name + '>'));
    for (std::size_t at = packet.find('<' + name + '>'); (at = packet.find('>', at)) != nowhere;) {
        ++at;
        const std::string_view text = packet.substr(at, packet.find('<', at) - at);
        if (text.find_first_not_of(" \t\r\n") != nowhere) return unescaped(text);
    }
    return {};
}

/// From degrees, minutes and perhaps seconds, such as "48,51.462N". NaN if there are none.
double degrees_of(const std::string& text) {
    std::array<double, 3> parts{NAN, 0, 0};
    av_sscanf(text.c_str(), "%lf,%lf,%lf", parts.data(), &parts[1], &parts[2]);
    return (parts[0] + parts[1] / 60 + parts[2] / 3600) *
           (text.ends_with('S') || text.ends_with('W') ? -1 : 1);
}

}  // namespace

Metadata read_xmp(std::string_view packet) {
    Metadata found{property(packet, "dc:creator"),
                   property(packet, "dc:rights"),
                   property(packet, "dc:description"),
                   property(packet, "exif:DateTimeOriginal"),
                   {}};
    if (found.date.empty()) found.date = property(packet, "xmp:CreateDate");
    const double latitude = degrees_of(property(packet, "exif:GPSLatitude"));
    const double longitude = degrees_of(property(packet, "exif:GPSLongitude"));
    if (std::abs(latitude) <= 90 && std::abs(longitude) <= 180) found.location = {latitude, longitude, {}};
    return found;
}

}  // namespace flinch::io::video
