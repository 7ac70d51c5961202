#pragma once

#include <memory>
#include <span>

#include <flinch/image.hpp>
#include <flinch/scene.hpp>

namespace flinch {

/// The offsets of one frame, for a host to ask about, whichever renderer draws it. Points are in the frame's
/// pixels, but for those of the world. It serves one call at a time.
class Distortion {
public:
    /// Until the first update, nothing moves.
    Distortion();
    Distortion(Distortion&&) noexcept;
    Distortion& operator=(Distortion&&) noexcept;
    ~Distortion();

    /// Takes the scene as it is now. Later changes to the scene do not show here.
    Status update(const Scene& scene, Size frame, const View& view = {});

    /// The point of the world that shows at a point of the frame, as for a click. It undoes the effects, the
    /// scene's `size` and the view, so an effect with this `center` is on what was seen there.
    [[nodiscard]] Vec2 screen_to_world(Vec2 screen);

    /// Where in the frame a point of the world shows, as for a label. In a fold, as `shown_at`.
    [[nodiscard]] Vec2 world_to_screen(Vec2 world);

    /// The point of the unbent picture that shows at `shown`. It may be outside the frame.
    [[nodiscard]] Vec2 source_of(Vec2 shown);

    /// Where a point of the unbent picture shows. A fold shows it more than once, and this is then
    /// the nearest place. A fold thinner than about a tenth of that distance may be missed.
    [[nodiscard]] Vec2 shown_at(Vec2 source);

    /// The length of the longest offset at any pixel.
    [[nodiscard]] double largest_offset();

    /// Rectangles that do not overlap, and hold every pixel that may change. They last until the next update.
    [[nodiscard]] std::span<const Rectangle> changed_rectangles();

    /// Fills `target`, a colour image of the frame's size, with a map that bends a picture in the same way.
    /// `encoding` is stmap, which needs floats, or offset, for a Map with this `amplitude` in pixels.
    Status write_map(ImageView target, Encoding encoding, double amplitude = 1);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace flinch
