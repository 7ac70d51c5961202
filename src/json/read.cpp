#include "json/read.hpp"

#include <map>

#include <flinch/limits.hpp>

#include "base/checks.hpp"
#include "effects/presets.hpp"

namespace flinch {
namespace json {
namespace {

/// "mask.area.angle" names a key inside others.
Status read_by_name(Record record, std::string key, Json value, const ImageLoader& load_image) {
    for (std::size_t dots = 0, dot = 0;
         dots < limits::json_depth && (dot = key.rfind('.')) != std::string::npos; ++dots) {
        value = Json::object({{key.substr(dot + 1), std::move(value)}});
        key.resize(dot);
    }
    const Json object = Json::object({{key, std::move(value)}});
    return read_changes(record, Value(&object), load_image);
}

}  // namespace

Status set_parameter(Effect& effect, const std::string& name, const Json& value,
                     const ImageLoader& load_image) {
    Effect changed = effect;
    if (auto status = read_by_name(changed, name, value, load_image); !status) return status;
    if (auto status = validate(changed, name.substr(0, name.find('.'))); !status) return status;
    effect = std::move(changed);
    return {};
}

Status set_parameter(Scene& scene, const std::string& name, const Json& value,
                     const ImageLoader& load_image) {
    Settings settings = scene.settings();
    if (auto status = read_by_name(settings, name, value, load_image); !status) return status;
    return scene.set_settings(settings);
}

}  // namespace json

Result<Scene> scene_from_json(std::string_view text, const ImageLoader& load_image) {
    auto root = json::parse(text);
    if (!root) return root.error();
    std::map<std::string, Result<MapImage>> loaded;
    const ImageLoader load_once = [&](const std::string& name) {
        if (!loaded.contains(name)) loaded.emplace(name, load_image(name));
        return loaded.at(name);
    };
    return json::read_scene(json::Value(&*root), load_image ? load_once : load_image);
}

Result<Effect> effect_from_json(std::string_view text, const ImageLoader& load_image) {
    auto root = json::parse(text);
    if (!root) return root.error();
    if (!root->is_string()) return json::read_loose_effect(json::Value(&*root), load_image);

    const std::string name = *root;
    if (auto effect = json::effect_of_type(name)) return effect;
    if (auto effect = json::effect_of_preset(name)) return effect;
    std::vector<std::string_view> known;
    for (const Effect& effect : default_effects()) known.push_back(type_name(effect));
    known.insert(known.end(), preset_names().begin(), preset_names().end());
    return unknown_name("effect", name, known);
}

}  // namespace flinch
