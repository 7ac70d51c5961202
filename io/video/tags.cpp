#include "io/video/tags.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include <fmt/core.h>

extern "C" {
#include <libavutil/avstring.h>
}

#include "io/tags/text.hpp"
#include "io/tags/xmp.hpp"
#include "io/video/boxes.hpp"
#include "io/video/containers.hpp"

namespace flinch::io::video {
namespace {

/// What the work is, who made it and when, and how to play it. A camera's make and model name no one device.
constexpr const char* harmless =
    "title,subtitle,displayname,artist,author,album_artist,composer,performer,director,producer,publisher,"
    "written_by,actor,credits,encoded_by,copyright,license,terms_of_use,description,comment,synopsis,summary,"
    "information,subject,keywords,lyrics,genre,rating,law_rating,date,year,creation_time,creationdate,"
    "date_recorded,date_released,album,grouping,compilation,track,disc,show,network,episode_id,episode_sort,"
    "season_number,media_type,hd_video,gapless_playback,sort_name,sort_artist,sort_album,sort_album_artist,"
    "sort_composer,sort_show,language,timecode,reel_name,handler_name,filename,mimetype,stereo_mode,"
    "replaygain_track_gain,replaygain_track_peak,replaygain_album_gain,replaygain_album_peak,r128_track_gain,"
    "r128_album_gain,encoder,vendor_id,software,make,manufacturer,model,capture.fps,"
    "full-frame-rate-playback-intent";

constexpr const char* stale =
    "major_brand,minor_version,compatible_brands,duration,bps,number_of_frames,number_of_bytes,alpha_mode,"
    "_statistics_tags,_statistics_writing_app,_statistics_writing_date_utc,itunsmpb";

/// Whether a key is in a list, apart from its case, a phone's prefix and a suffix such as "-eng".
bool is_among(const char* names, std::string key) {
    for (const char* prefix : {"com.apple.quicktime.", "com.android."}) {
        if (const char* rest = nullptr; av_stristart(key.c_str(), prefix, &rest) != 0) key = rest;
    }
    if (key.size() > 4 && key[key.size() - 4] == '-') key.resize(key.size() - 4);
    return av_match_name(key.c_str(), names) != 0;
}

/// Drones and other cameras write their serial number or position in a comment.
bool is_harmless(const AVDictionaryEntry& tag) {
    static const std::regex serial(R"((\bs/?n|serial[ _]?(no\.?|number)?) ?[:=#] ?\w{4})"
                                   // After a mere space, only a digit tells it from a word.
                                   R"(|serial[ _]?(no\.?|number)?[ :=#]{1,4}(?=[a-z]{0,8}\d)\w{4})",
                                   std::regex::icase);
    if (!is_among("comment,information", tag.key)) return is_among(harmless, tag.key);
    return !std::regex_search(tag.value, serial) && !tells_position(tag.value);
}

std::vector<const AVDictionaryEntry*> entries_of(const AVDictionary* tags) {
    std::vector<const AVDictionaryEntry*> entries;
    for (const AVDictionaryEntry* tag = nullptr;
         (tag = av_dict_get(tags, "", tag, AV_DICT_IGNORE_SUFFIX)) != nullptr;)
        entries.push_back(tag);
    return entries;
}

/// From degrees in ISO 6709, such as "+48.8577+002.2950+035.000/".
std::optional<Location> location_of(const std::string& text) {
    Location place;
    double altitude = 0;
    const int count = av_sscanf(text.c_str(), "%lf%lf%lf", &place.latitude, &place.longitude, &altitude);
    if (count < 2 || !(std::abs(place.latitude) <= 90 && std::abs(place.longitude) <= 180)) return {};
    if (count == 3 && std::isfinite(altitude)) place.altitude = altitude;
    return place;
}

/// In UTF-8, or in UTF-16 after its mark. Empty if it is neither.
std::string read_text(AVIOContext& in, std::int64_t bytes) {
    const auto length = static_cast<int>(std::clamp<std::int64_t>(bytes, 0, 65'536));
    std::string text(2 * length + 1, '\0');
    if (avio_rb16(&in) == 0xFEFF) {
        avio_get_str16be(&in, length - 2, text.data(), static_cast<int>(text.size()));
    } else {
        avio_skip(&in, -2);
        avio_get_str(&in, length, text.data(), static_cast<int>(text.size()));
    }
    text.resize(text.find('\0'));
    return field_text(text) == text ? text : "";
}

/// After a version and flags, which are 0, and a language.
std::string text_of_3gpp(AVIOContext& in, Box box) {
    if (avio_rb32(&in) != 0) return {};
    avio_skip(&in, 2);
    return read_text(in, box.end - avio_tell(&in));
}

/// After a length and a language. ExifTool writes UTF-8 under a language that stands for Mac OS Roman.
std::string quicktime_text(AVIOContext& in, Box box) {
    const std::int64_t length = avio_rb16(&in);
    avio_skip(&in, 2);
    return read_text(in, std::min(length, box.end - avio_tell(&in)));
}

}  // namespace

void copy_tags(const AVDictionary* from, AVDictionary*& to, bool keeps_all) {
    for (const AVDictionaryEntry* tag : entries_of(from)) {
        if (keeps_all ? !is_among(stale, tag->key) : is_harmless(*tag))
            av_dict_set(&to, tag->key, tag->value, 0);
    }
}

void read_user_data(AVFormatContext& file, const Path& path) {
    const Bytes in = is_mp4(file) ? open_bytes(path) : nullptr;
    const std::optional<Box> list = in ? enter(*in, whole_file(*in), {"moov", "udta"}) : std::nullopt;
    if (!list) return;
    constexpr auto keys =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"\251ART", "artist"},
                                                                      {"\251aut", "artist"},
                                                                      {"\251cpy", "copyright"},
                                                                      {"\251nam", "title"},
                                                                      {"auth", "author"},
                                                                      {"cprt", "copyright"},
                                                                      {"dscp", "description"},
                                                                      {"titl", "title"}});
    for (const auto& [type, key] : keys) {
        const std::optional<Box> box = enter(*in, *list, {type});
        if (!box || box->end - box->start < 6) continue;
        const std::string text =
            type.starts_with('\251') ? quicktime_text(*in, *box) : text_of_3gpp(*in, *box);
        if (text.empty()) continue;
        // FFmpeg's own reading is there twice, with and without the language.
        av_dict_set(&file.metadata, fmt::format("{}-", key).c_str(), nullptr, AV_DICT_IGNORE_SUFFIX);
        av_dict_set(&file.metadata, std::string(key).c_str(), text.c_str(), 0);
    }
}

Metadata metadata_of(const AVFormatContext& file, const AVStream& video) {
    // Ogg keeps a file's tags with its first stream.
    const bool is_ogg = std::string_view(file.iformat->name) == "ogg";
    const std::vector<const AVDictionaryEntry*> tags = entries_of(is_ogg ? video.metadata : file.metadata);
    const auto first_of = [&](std::initializer_list<const char*> names) -> std::string {
        for (const char* name : names) {
            for (const AVDictionaryEntry* tag : tags) {
                if (tag->value[0] != '\0' && is_among(name, tag->key)) return field_text(tag->value);
            }
        }
        return {};
    };
    Metadata found{first_of({"artist", "author"}), first_of({"copyright"}), first_of({"description"}),
                   iso_date(first_of({"creationdate", "date_recorded"})),
                   location_of(first_of({"location.iso6709", "location"}))};
    found.complete({.date = iso_date(first_of({"date"}))});
    found.complete(Xmp::read(tag_of(file.metadata, "xmp")).summary());
    for (const AVDictionaryEntry* tag : tags) {
        if (is_among("synopsis,comment", tag->key) && is_harmless(*tag))
            found.complete({.description = field_text(tag->value)});
    }
    // The container's own time comes last, since it is often that of the last copy, and has no local zone.
    found.complete({.date = iso_date(first_of({"creation_time", "modification_date"}))});
    return found;
}

void add_metadata(const Metadata& metadata, AVDictionary*& tags) {
    const auto add = [&](const char* key, const std::string& value) {
        if (!value.empty()) av_dict_set(&tags, key, value.c_str(), AV_DICT_DONT_OVERWRITE);
    };
    add("artist", metadata.author);
    add("copyright", metadata.copyright);
    if (metadata.description != tag_of(tags, "comment")) add("description", metadata.description);
    if (const std::string date = iso_date(metadata.date); !date.empty()) {
        // The container's own time is UTC. Cameras that know no zone put the local time there.
        const bool has_zone = date.size() > std::string_view("2024-05-17T09:30:00").size();
        if (date != iso_date(tag_of(tags, "creation_time"))) add("date", date);
        add("creation_time", has_zone ? date : date + "Z");
    }
    if (const std::optional<Location>& place = metadata.location) {
        add("location", fmt::format("{:+010.6f}{:+011.6f}{}/", place->latitude, place->longitude,
                                    place->altitude ? fmt::format("{:+.3f}", *place->altitude) : ""));
    }
}

bool needs_named_keys(const AVDictionary* tags, Container container) {
    return std::ranges::any_of(entries_of(tags), [&](const AVDictionaryEntry* tag) {
        return av_stristart(tag->key, "com.", nullptr) != 0 ||
               (container == Container::mov && is_among("description", tag->key)) ||
               !(is_among(harmless, tag->key) || is_among("location", tag->key));
    });
}

bool tells_position(std::string_view cue) {
    static const std::regex position(
        // A named coordinate, a bare pair, degrees and minutes, or NMEA.
        R"((gps|rtk|home|\blat(itude)?|\blong?(t?itude)?)[ :=(]{1,4}([-+]|[NSEW][ :]{0,2})?\d{1,3}[.,]\d{3})"
        R"(|\d[.,]\d{4,12}[^\d.]{1,8}\d{1,3}[.,]\d{4})"
        R"(|\d ?(°|deg) ?\d{1,2}([.,]\d{1,8})? ?('|′|’))"
        R"(|\$?G[PN](RMC|GGA),)",
        std::regex::icase | std::regex::nosubs);
    // ASS places its text with numbers in braces.
    constexpr std::size_t most_bytes = 2000;
    std::string words(cue.substr(0, most_bytes));
    for (std::size_t open = 0; (open = words.find("{\\", open)) != std::string::npos;)
        words.erase(open, words.find('}', open) - open);
    return std::regex_search(words, position);
}

}  // namespace flinch::io::video
