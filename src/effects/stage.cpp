#include "effects/stage.hpp"

#include <algorithm>
#include <cmath>

#include "effects/patterns.hpp"
#include "field/map_source.hpp"

namespace flinch {
namespace {

Matrix2 rotation_by(double angle) {
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    return {{cosine, sine}, {-sine, cosine}};
}

Vec2 project(const View& view, const Matrix2& rotation, Vec2 world) {
    return view.anchor + rotation * (world - view.pan) * view.zoom;
}

double resolve(Length length, double whole, double scale) {
    return length.is_percent ? length.value * whole / 100 : length.value * scale;
}

}  // namespace

Vec2 View::to_frame(Vec2 world) const { return project(*this, rotation_by(rotation), world); }

Vec2 View::to_world(Vec2 frame) const { return pan + rotation_by(-rotation) * (frame - anchor) * (1 / zoom); }

Stage::Stage(const Settings& settings, Size frame, const View& view)
    : view_(view),
      rotation_(rotation_by(view.rotation)),
      frame_{static_cast<double>(frame.width), static_cast<double>(frame.height)},
      extent_(settings.size.value_or(frame_)),
      axis_scale_(frame_ / extent_) {}

Vec2 Stage::position(const Point& point) const {
    return project(view_, rotation_, world_position(point)) * axis_scale_;
}

Vec2 Stage::world_position(const Point& point) const {
    return {resolve(point.x, extent_.x, 1), resolve(point.y, extent_.y, 1)};
}

Vec2 Placement::at(Vec2 share) const {
    return center + rotation_by(angle) * ((share - Vec2{0.5, 0.5}) * size);
}

Arc Stage::arc(const Oval& oval, double span, double direction) const {
    if (span == 360) return {};
    const Vec2 toward = oval.to_round(unit_vector(angle(direction)));
    const Vec2 middle = toward * (1 / std::sqrt(dot(toward, toward)));
    // A narrow arc is all fringe, and the fringe closes up as the arc becomes whole.
    const double edge = std::cos(radians(span / 2));
    const double full = std::cos(radians(span * span / 720));
    return {{static_cast<float>(middle.x), static_cast<float>(middle.y)},
            static_cast<float>(edge),
            static_cast<float>(1 / std::max(full - edge, 1e-3))};
}

Placement Stage::placement(const std::optional<Area>& area) const {
    if (!area) return {extent_ * 0.5, extent_};
    return {.center = world_position(area->center),
            .size = world_position({area->size.width, area->size.height}),
            .angle = radians(area->angle),
            .confines = true};
}

Stencil Stage::stencil(const Mask& mask) const {
    const auto& levels = !mask.image    ? spot_image().source()->texels(Reading::level, Channel::red)
                         : mask.channel ? mask.image->source()->texels(Reading::level, *mask.channel)
                                        : mask.image->source()->texels(Reading::coverage, Channel::red);
    Stencil stencil{layer(levels, placement(mask.area), {}), mask.invert};
    stencil.levels.gain = {};  // A weight does not turn with the view.
    return stencil;
}

MapLayer Stage::layer(const std::shared_ptr<const Texels>& texels, const Placement& place,
                      const Matrix2& gain) const {
    // From the frame to the placement's own axes, from its top left corner.
    const Matrix2 turn = rotation_by(view_.rotation + place.angle);
    const Vec2 scale = frame_size({1, 1});
    const Vec2 across = turn.x_axis / scale;
    const Vec2 down = turn.y_axis / scale;
    const Vec2 corner =
        rotation_by(-place.angle) * (view_.to_world({0, 0}) - place.center) + place.size * 0.5;

    const Vec2 density =
        Vec2{static_cast<double>(texels->size.width), static_cast<double>(texels->size.height)} / place.size;
    const Vec2 shown = frame_size(place.size);
    MapLayer layer{.texels = &texels,
                   .to_texels = {Vec2{across.x, down.x} * density, Vec2{across.y, down.y} * density},
                   .origin = (corner - place.shift) * density - Vec2{0.5, 0.5},
                   .gain = {turn * gain.x_axis, turn * gain.y_axis},
                   .relief = static_cast<float>(10 / std::max(std::min(shown.x, shown.y), 1e-3))};
    const auto slab = [](Vec2 gradient, double start, double length) {
        const double pixels = 1 / std::sqrt(dot(gradient, gradient));
        return Slab{gradient * pixels, start * pixels + 0.5, (length - start) * pixels + 0.5};
    };
    if (!place.confines) return layer;
    layer.window = {slab(across, corner.x, place.size.x), slab(down, corner.y, place.size.y)};
    layer.center = project(view_, rotation_, place.center) * axis_scale_;
    // Its soft edges reach half a pixel further, even along the axis that is scaled least.
    const Vec2 half = place.size * 0.5 + Vec2{1, 1} * (1 / std::min(scale.x, scale.y));
    layer.reach = std::sqrt(dot(half, half)) * std::max(scale.x, scale.y);
    return layer;
}

MapLayer Stage::slope_layer(const std::shared_ptr<const Texels>& slopes, const Placement& place,
                            double amplitude) const {
    const Vec2 size = place.size * axis_scale_;
    const double gain = amplitude * std::min(size.x, size.y) / 10;
    return layer(slopes, place, {{gain / size.x, 0}, {0, gain / size.y}});
}

double Stage::length(Length length) const {
    return resolve(length, std::min(frame_.x, frame_.y), std::min(axis_scale_.x, axis_scale_.y)) * view_.zoom;
}

}  // namespace flinch
