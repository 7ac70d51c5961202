#include "io/model/mtl.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "io/model/text.hpp"
#include "io/srgb.hpp"

namespace flinch::io {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, word);
}

/// Takes an option's one to three numbers, and keeps two. If it `lacks_name`, the last word is the file's,
/// whatever it is.
void read_numbers(Words& words, Float2& kept, bool lacks_name) {
    for (std::size_t i = 0; i < 3; ++i) {
        Words ahead = words;
        const auto number = ahead.next_number();
        if (!number || (lacks_name && ahead.rest().empty())) return;
        if (i < kept.size()) kept[i] = static_cast<float>(*number);
        words = ahead;
    }
}

bool is_option(const std::string& word) {
    return is_among(word, {"-s", "-o", "-t", "-mm", "-clamp", "-blendu", "-blendv", "-bm", "-boost", "-cc",
                           "-colorspace", "-imfchan", "-texres", "-type"});
}

/// Takes a name, with any spaces in it. After its extension, a comment or an option ends it.
std::string_view take_name(Words& words) {
    const char* const start = words.rest().data();
    std::string_view last = words.next();
    while (!words.rest().empty()) {
        const std::string next = lower_case(Words(words).next());
        if (last.contains('.') && (next.starts_with('#') || is_option(next))) break;
        last = words.next();
    }
    return {start, last.end()};
}

MtlMap read_map(Words words) {
    MtlMap map;
    for (Float2 unused{}; !words.rest().empty() && (map.name.empty() || !words.rest().starts_with('#'));) {
        const std::string option = lower_case(Words(words).next());
        if (!is_option(option)) {
            const std::string_view name = take_name(words);
            if (map.name.empty()) map.name = name.substr(0, PATH_MAX);
            continue;
        }
        words.next();
        if (is_among(option, {"-s", "-o", "-t", "-mm"})) {
            read_numbers(words,
                         option == "-s"   ? map.scale
                         : option == "-o" ? map.offset
                                          : unused,
                         map.name.empty());
        } else if (const std::string value = lower_case(words.next()); option == "-clamp") {
            map.is_clamped = value == "on";
        }
    }
    return map;
}

void read_statement(const std::string& keyword, Words words, MtlMaterial& material) {
    if (keyword == "map_kd") material.diffuse_map = read_map(words);
    if (keyword == "map_d") material.dissolve_map = read_map(words);
    const auto number = words.next_number();
    if (!number || !std::isfinite(*number)) return;
    if (keyword == "d") material.dissolve = number;
    if (keyword == "tr" && !material.dissolve) material.dissolve = 1 - *number;
    if (keyword == "kd") {
        material.diffuse[0] = static_cast<float>(*number);
        for (const std::size_t i : {1, 2})
            material.diffuse[i] = static_cast<float>(words.next_number().value_or(*number));
    }
}

using Texel = std::array<std::uint8_t, 4>;

std::span<const Texel> texels_of(const ImageBuffer& image) {
    return {static_cast<const Texel*>(image.view().pixels), image.bytes() / sizeof(Texel)};
}

/// `colors`, or white, with the alpha of `dissolve`. That is its own alpha if it has any, and else its grey.
Texture with_alpha(const ImageBuffer* colors, const ImageBuffer& dissolve) {
    const bool has_alpha =
        std::ranges::any_of(texels_of(dissolve), [](const Texel& texel) { return texel[3] < 255; });
    const Size size = (colors != nullptr && colors->bytes() >= dissolve.bytes() ? *colors : dissolve).size();
    const auto nearest = [&](const ImageBuffer& image, int x, int y) {
        const auto place = [](std::size_t i, std::size_t from, std::size_t to) {
            return (2 * i + 1) * to / (2 * from);
        };
        const auto [width, height] = image.size();
        return texels_of(image)[place(y, size.height, height) * width + place(x, size.width, width)];
    };
    auto merged = std::make_shared<ImageBuffer>(size, dissolve.format());
    auto* texel = static_cast<Texel*>(merged->view().pixels);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x, ++texel) {
            *texel = colors != nullptr ? nearest(*colors, x, y) : Texel{255, 255, 255};
            (*texel)[3] = nearest(dissolve, x, y)[has_alpha ? 3 : 1];
        }
    }
    return merged;
}

}  // namespace

void MtlLibrary::add(std::string_view names) {
    const Path& model = files_.path();
    // Spaces are in names more often than between them, so a name runs to its extension.
    Words words(names);
    while (!words.rest().empty() && !words.rest().starts_with("# ")) {
        const char* const start = words.rest().data();
        std::string_view last = words.next();
        while (!lower_case(last).ends_with(".mtl") && !words.rest().empty()) last = words.next();
        const std::string_view name(start, last.end());
        auto file = files_.find(name, model);
        // A model and its library are often renamed together.
        if (!file) file = files_.find(model.stem().string() + ".mtl", model);
        if (file) {
            read(*file);
        } else {
            files_.warn(ModelFiles::expected_place(name, model).string() +
                        ": no such file; drawing without it");
        }
    }
}

void MtlLibrary::read(const Path& path) {
    if (!paths_.insert(path.lexically_normal()).second) return;
    const std::string text = from_utf16(read_file(path, most_model_bytes));
    Lines lines(text);
    MtlMaterial* material = nullptr;
    while (const auto line = lines.next_joined()) {
        Words words(*line);
        const std::string keyword = lower_case(words.next());
        if (keyword == "newmtl") {
            material = &(materials_[std::string(words.rest())] = {});
            material->library = path;
            names_in_lower_case_[lower_case(words.rest())] = words.rest();
        }
        // Maps that are not drawn are still the model's files.
        if (keyword.starts_with("map_") || is_among(keyword, {"bump", "decal", "disp", "norm", "refl"}))
            files_.find(read_map(words).name, path);
        if (material != nullptr) read_statement(keyword, words, *material);
    }
}

const MtlMaterial& MtlLibrary::find(const std::string& name) const {
    const auto found = name.empty() && materials_.size() == 1 ? materials_.begin() : materials_.find(name);
    if (found != materials_.end()) return found->second;
    const auto alike = names_in_lower_case_.find(lower_case(name));
    return alike != names_in_lower_case_.end() ? materials_.at(alike->second) : default_;
}

Material MtlLibrary::load(const MtlMaterial& source, bool has_vertex_colors) {
    const auto texture_of = [&](const MtlMap& map) {
        return map.name.empty() ? nullptr : files_.texture(map.name, source.library, false);
    };
    Material material{.texture = texture_of(source.diffuse_map)};
    material.edges.fill(source.diffuse_map.is_clamped ? Edge::clamp : Edge::wrap);
    if (source.diffuse_map.name.empty() && !has_vertex_colors) {
        const auto light = [&](std::size_t i) {
            return source.diffuse[i] > 0 ? decode_srgb(std::min(source.diffuse[i], 1.0F)) : 0;
        };
        material.color = {light(0), light(1), light(2)};
    }
    // Exporters disagree on which way `d` and `Tr` run, so a material that would be invisible is taken as
    // solid.
    if (source.dissolve && *source.dissolve > 0 && *source.dissolve < 1) {
        material.alpha = *source.dissolve;
        material.alpha_mode = AlphaMode::blend;
    }
    if (const Texture dissolve = texture_of(source.dissolve_map)) {
        Texture& merged = merged_[{material.texture, dissolve}];
        if (!merged)
            merged = dissolve == material.texture ? dissolve : with_alpha(material.texture.get(), *dissolve);
        material.texture = merged;
        material.alpha_mode = AlphaMode::blend;
    }
    return material;
}

}  // namespace flinch::io
