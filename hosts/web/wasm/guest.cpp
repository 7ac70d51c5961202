// Drawing in a context that is someone else's. ../src/full.ts declares it for TypeScript.
#include "hosts/web/wasm/host.hpp"
#include "hosts/web/wasm/timeline.hpp"

using namespace flinch;
using namespace flinch::wasm;

namespace {

Origin origin_of(bool is_top_down) { return is_top_down ? Origin::top_left : Origin::bottom_left; }

}  // namespace

/// Into the bound framebuffer's viewport, from that itself if `texture` is 0.
FLINCH_EXPORT void draw_as_guest(Timeline* timeline, double extent_x, double extent_y, unsigned texture,
                                 int width, int height, bool is_source_top_down, bool is_target_top_down,
                                 double pan_x, double pan_y, double zoom, double rotation, double anchor_x,
                                 double anchor_y) {
    const GlTexture source{texture, {width, height}, origin_of(is_source_top_down)};
    succeeds(renderer().render(
        timeline->scenes_for({extent_x, extent_y}), {{pan_x, pan_y}, zoom, rotation, {anchor_x, anchor_y}},
        {.source = texture != 0 ? &source : nullptr, .viewport_origin = origin_of(is_target_top_down)}));
}

FLINCH_EXPORT void shut_down() { renderer().disconnect(); }
