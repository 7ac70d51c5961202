#include "io/model/model_files.hpp"

#include <algorithm>
#include <climits>

#include <fmt/core.h>

#include "io/model/text.hpp"
#include "io/picture.hpp"

namespace flinch::io {
namespace {

namespace fs = std::filesystem;

bool is_file(const Path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// With no quotes around it, and forward slashes.
std::string portable(std::string_view name) {
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"'))
        name = name.substr(1, name.size() - 2);
    std::string result(name);
    std::ranges::replace(result, '\\', '/');
    return result;
}

/// What `name` may stand for, with the likeliest first.
std::vector<std::string> spellings_of(const std::string& name, bool is_uri) {
    std::vector spellings{name};
    if (const GlibText unescaped(g_uri_unescape_string(name.c_str(), nullptr));
        unescaped && name != unescaped.get())
        spellings.emplace(is_uri ? spellings.begin() : spellings.end(), unescaped.get());
    if (g_utf8_validate(name.c_str(), -1, nullptr) == FALSE) {
        const GlibText recoded(
            g_convert(name.c_str(), -1, "UTF-8", "WINDOWS-1252", nullptr, nullptr, nullptr));
        if (recoded) spellings.emplace_back(recoded.get());
    }
    return spellings;
}

}  // namespace

ModelFiles::ModelFiles(Path path, Model& model, bool wants_textures)
    : path_(std::move(path)), model_(model), wants_textures_(wants_textures), found_{path_} {
    model_.files.push_back(path_);
}

std::optional<Path> ModelFiles::find(std::string_view name, const Path& named_in) {
    if (name.size() > PATH_MAX) return {};
    const bool is_gltf = extension_of(named_in).starts_with(".gl");
    for (const std::string& spelling : spellings_of(portable(name), is_gltf)) {
        std::optional<Path> file = search(spelling, named_in.parent_path());
        if (!file && named_in.parent_path() != path_.parent_path())
            file = search(spelling, path_.parent_path());
        if (!file) continue;
        if (found_.insert(*file).second) model_.files.push_back(*file);
        return file;
    }
    return {};
}

Path ModelFiles::expected_place(std::string_view name, const Path& named_in) {
    return (named_in.parent_path() / portable(name.substr(0, PATH_MAX))).lexically_normal();
}

/// "C:/art/maps/skin.png" may now be "art/maps/skin.png", "maps/skin.png" or "skin.png".
std::optional<Path> ModelFiles::search(const std::string& name, const Path& folder) {
    for (std::size_t start = 0;; ++start) {
        const Path tail = name.substr(start);
        if (is_file(folder / tail)) return folder / tail;
        if (auto file = find_in_any_case(folder, tail)) return file;
        start = name.find('/', start);
        if (start == std::string::npos) return {};
    }
}

std::optional<Path> ModelFiles::find_in_any_case(Path folder, const Path& name) {
    for (const Path& part : name.lexically_normal()) {
        if (part == "..") {
            folder /= part;
            continue;
        }
        const auto [listing, is_new] = folders_.try_emplace(folder);
        std::error_code error;
        if (is_new) {
            for (fs::directory_iterator entry(folder / ".", error); entry != fs::directory_iterator();
                 entry.increment(error))
                listing->second.emplace(lower_case(entry->path().filename().native()),
                                        entry->path().filename());
        }
        const auto match = listing->second.find(lower_case(part.native()));
        if (match == listing->second.end()) return {};
        folder /= match->second;
    }
    return is_file(folder) ? std::optional(folder) : std::nullopt;
}

Texture ModelFiles::decode_once(const Path& name, auto decode) {
    if (!wants_textures_) return {};
    const auto [known, is_new] = textures_.try_emplace(name.lexically_normal());
    try {
        if (is_new) known->second = std::make_shared<ImageBuffer>(decode());
    } catch (const FileError& error) {
        warn(fmt::format("{}; drawing without this texture", error.what()));
    }
    return known->second;
}

Texture ModelFiles::texture(std::string_view name, const Path& named_in, bool as_stored) {
    const std::optional<Path> file = find(name, named_in);
    const Path place = file ? *file : expected_place(name, named_in);
    return decode_once(place, [&] {
        if (!file) throw FileError(place, "no such file");
        return decode_texture(place, read_file(place, most_model_bytes), as_stored);
    });
}

Texture ModelFiles::embedded_texture(const std::string& name, std::string_view bytes) {
    const Path place = path_.string() + "'s " + name;
    return decode_once(place, [&] { return decode_texture(place, std::string(bytes), true); });
}

void ModelFiles::warn(const std::string& warning) {
    if (warnings_.insert(warning).second) model_.warnings.push_back(warning);
}

}  // namespace flinch::io
