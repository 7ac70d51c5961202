// Which shaders make up each program. A module for the web holds only those that it can reach.
#include "gl/programs.hpp"
#include "gl/shaders.hpp"  // Made from shaders/ by the build.

namespace flinch::gl::passes {
namespace {

using namespace shaders;

constexpr auto shading_then(const char* main) {
    return std::array{rings, profiles, texels, maps, field, srgb, bilinear, smooth, color, shade, main};
}

constexpr std::array cover{cover_vert};
constexpr auto fragments = shading_then(draw_frag);
constexpr auto invocations = shading_then(draw_comp);
constexpr std::array regions{rings, bins, bin_regions_comp};
constexpr std::array tiles{rings, bins, bin_tiles_comp};
constexpr std::array vertices{rings, profiles, texels, surface_vert};
constexpr std::array lighting{srgb, surface_frag};

}  // namespace

constexpr Pass draw_fragments{cover, fragments};
constexpr Pass draw_compute{.compute = invocations};
constexpr Pass bin_regions{.compute = regions};
constexpr Pass bin_tiles{.compute = tiles};
constexpr Pass draw_surface{vertices, lighting};

}  // namespace flinch::gl::passes
