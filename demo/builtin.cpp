#include "demo/builtin.hpp"

#include <algorithm>

#include "demo/backdrop.hpp"
#include "demo/springy.hpp"

namespace flinch::demo {
namespace {

/// The first four are in the order of Shape.
constexpr std::array<std::string_view, 5> model_names{"builtin:plane", "builtin:disc", "builtin:sphere",
                                                      "builtin:cube", "builtin:springy"};

auto model_index(std::string_view name) {
    return std::find(model_names.begin(), model_names.end(), name) - model_names.begin();
}

}  // namespace

std::optional<ImageBuffer> builtin_picture(std::string_view name) {
    if (name == "builtin:city") return backdrop({1920, 1080});
    if (name == "builtin:pool") return pool({1920, 1080});
    if (name == "builtin:rainbow") return rainbow();
    if (name == "builtin:disc-map") return disc_map();
    return {};
}

bool is_builtin_model(std::string_view name) { return model_index(name) < std::ssize(model_names); }

std::optional<Mesh> builtin_model(std::string_view name) {
    if (!is_builtin_model(name)) return {};
    Mesh mesh = name == model_names.back() ? cushion() : make_mesh(static_cast<Shape>(model_index(name)));
    mesh.material.texture = std::make_shared<ImageBuffer>(rainbow());
    return mesh;
}

}  // namespace flinch::demo
