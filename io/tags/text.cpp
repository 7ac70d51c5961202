#include "io/tags/text.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>
#include <glib.h>

namespace flinch::io {

std::string field_text(std::string_view bytes) {
    std::string text(bytes.substr(0, bytes.find('\0')));
    if (g_utf8_validate(text.c_str(), -1, nullptr) == FALSE) {
        g_autofree char* converted =
            g_convert(text.c_str(), -1, "UTF-8//IGNORE", "WINDOWS-1252", nullptr, nullptr, nullptr);
        text = converted != nullptr ? converted : "";
    }
    std::erase_if(text,
                  [](char letter) { return g_ascii_iscntrl(letter) && letter != '\n' && letter != '\t'; });
    text.erase(text.find_last_not_of(" \n\t") + 1);
    return text;
}

std::string iso_date(const std::string& text) {
    for (const char* form : {"%Y-%m-%dT%T", "%Y:%m:%d %T", "%Y-%m-%d %T", "%a, %d %b %Y %T", "%d %b %Y %T",
                             "%Y-%m-%dT%R", "%Y-%m-%d"}) {
        std::tm time{};
        const char* const rest = strptime(text.c_str(), form, &time);
        if (rest == nullptr) continue;
        std::string date = fmt::format("{:%Y-%m-%dT%T}", time);
        if (strptime(rest + std::strspn(rest, ".0123456789"), "%z", &time) == nullptr) return date;
        const long minutes = std::abs(time.tm_gmtoff) / 60;
        return fmt::format("{}{}{:02}:{:02}", date, time.tm_gmtoff < 0 ? '-' : '+', minutes / 60,
                           minutes % 60);
    }
    return {};
}

std::string exif_date(const std::string& iso) {
    std::string date = iso_date(iso).substr(0, 19);
    std::ranges::replace(date, '-', ':');
    std::ranges::replace(date, 'T', ' ');
    return date;
}

std::string zone_of(const std::string& iso) { return iso_date(iso).erase(0, 19); }

}  // namespace flinch::io
