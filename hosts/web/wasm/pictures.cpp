// The exports of both modules. ../src/core.ts declares them for TypeScript.
#include "hosts/web/wasm/host.hpp"
#include "hosts/web/wasm/timeline.hpp"

using namespace flinch;
using namespace flinch::wasm;
using json::Value;

namespace {

/// Ids count up from 1, so a double holds them.
EffectId id_of(double number) { return EffectId{static_cast<std::uint64_t>(number)}; }

}  // namespace

FLINCH_EXPORT Timeline* create() { return new Timeline; }

FLINCH_EXPORT void destroy(Timeline* timeline) { delete timeline; }

FLINCH_EXPORT void play(Timeline* timeline, Node scene) { succeeds(timeline->play(Value(scene))); }

FLINCH_EXPORT void configure(Timeline* timeline, Node changes) {
    succeeds(timeline->change_settings(Value(changes)));
}

FLINCH_EXPORT double emit(Timeline* timeline, Node effect, double width, double height) {
    auto id = timeline->emit(Value(effect), {width, height});
    return succeeds(id) ? static_cast<double>(*id) : 0;
}

FLINCH_EXPORT void replace(Timeline* timeline, double id, Node effect) {
    succeeds(timeline->replace(id_of(id), Value(effect)));
}

FLINCH_EXPORT void update(Timeline* timeline, double id, Node changes) {
    succeeds(timeline->update(id_of(id), Value(changes)));
}

FLINCH_EXPORT void remove_effect(Timeline* timeline, double id) { timeline->remove(id_of(id)); }

FLINCH_EXPORT void clear(Timeline* timeline) { timeline->clear(); }

/// `data` is a typed array of just that many packed pixels.
FLINCH_EXPORT MapImage* create_image(Node data, int width, int height, Channels channels, Sample sample) {
    const auto bytes = std::unique_ptr<char[]>(new char[node_bytes(data, nullptr)]);  // NOLINT(*-c-arrays)
    node_bytes(data, bytes.get());
    auto image = MapImage::from({bytes.get(), {width, height}, {channels, sample}});
    return succeeds(image) ? new MapImage(std::move(*image)) : nullptr;
}

FLINCH_EXPORT void destroy_image(MapImage* image) { delete image; }

FLINCH_EXPORT void advance(Timeline* timeline, double seconds) { succeeds(timeline->advance(seconds)); }

FLINCH_EXPORT void seek(Timeline* timeline, double time) { succeeds(timeline->played().seek(time)); }

FLINCH_EXPORT double time_of(Timeline* timeline) { return timeline->played().time(); }

FLINCH_EXPORT double time_to_change(Timeline* timeline, bool counts_played) {
    return timeline->time_to_change(counts_played);
}

FLINCH_EXPORT bool is_idle(Timeline* timeline) { return timeline->is_idle(); }

FLINCH_EXPORT void draw_at_home(Timeline* timeline, double extent_x, double extent_y, unsigned texture,
                                int width, int height) {
    succeeds(renderer().render_at_home(timeline->scenes_for({extent_x, extent_y}),
                                       {texture, {width, height}, Origin::top_left}));
}
