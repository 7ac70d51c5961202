#include <functional>

#include "capi/bridge.hpp"

using namespace flinch;
using namespace flinch::capi;

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct flinch_distortion {
    Distortion distortion;
    std::vector<flinch_rectangle> rectangles;
};

namespace {

Distortion& distortion_of(flinch_distortion* distortion) {
    return require(distortion, "distortion")->distortion;
}

flinch_status convert(flinch_distortion* distortion, double* point, Vec2 (Distortion::*follow)(Vec2)) {
    return guard([&] { convert_in_place(point, std::bind_front(follow, &distortion_of(distortion))); });
}

}  // namespace

flinch_distortion* flinch_distortion_new() {
    return guard_pointer([] { return new flinch_distortion; });
}

void flinch_distortion_free(flinch_distortion* distortion) { delete distortion; }

flinch_status flinch_distortion_update(flinch_distortion* distortion, const flinch_scene* scene, int width,
                                       int height, const flinch_view* view) {
    return guard(
        [&] { return distortion_of(distortion).update(scene_of(scene), {width, height}, view_of(view)); });
}

flinch_status flinch_distortion_screen_to_world(flinch_distortion* distortion, double* point) {
    return convert(distortion, point, &Distortion::screen_to_world);
}

flinch_status flinch_distortion_world_to_screen(flinch_distortion* distortion, double* point) {
    return convert(distortion, point, &Distortion::world_to_screen);
}

flinch_status flinch_distortion_source_of(flinch_distortion* distortion, double* point) {
    return convert(distortion, point, &Distortion::source_of);
}

flinch_status flinch_distortion_shown_at(flinch_distortion* distortion, double* point) {
    return convert(distortion, point, &Distortion::shown_at);
}

flinch_status flinch_distortion_largest_offset(flinch_distortion* distortion, double* pixels) {
    return guard([&] { *require(pixels, "pixels") = distortion_of(distortion).largest_offset(); });
}

flinch_status flinch_distortion_changed_rectangles(flinch_distortion* distortion,
                                                   const flinch_rectangle** rectangles, size_t* count) {
    return guard([&] {
        require(rectangles, "rectangles");
        require(count, "count");
        const auto changed = distortion_of(distortion).changed_rectangles();
        distortion->rectangles.clear();
        for (const auto& [x, y, size] : changed)
            distortion->rectangles.push_back({x, y, size.width, size.height});
        *rectangles = distortion->rectangles.data();
        *count = changed.size();
    });
}

flinch_status flinch_distortion_write_map(flinch_distortion* distortion, const flinch_image* target,
                                          const char* encoding, double amplitude) {
    return guard([&] {
        // An unknown name is past the last encoding, and is refused like any other that cannot be written.
        const auto names = names_of(Encoding{});
        auto found = find_choice("encoding", require(encoding, "encoding"), names);
        const std::size_t index = found ? *found : names.size();
        return distortion_of(distortion)
            .write_map(image_of(target, "target"), static_cast<Encoding>(index), amplitude);
    });
}
