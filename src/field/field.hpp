#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <flinch/scene.hpp>

#include "field/look.hpp"

// The flat description of one frame, in that frame's pixels. Effects write it, and back ends read it
// without knowing any effect by name. It borrows tables and texels from the scene.
namespace flinch {

struct Matrix2 {
    Vec2 x_axis{1, 0};
    Vec2 y_axis{0, 1};

    friend constexpr Vec2 operator*(const Matrix2& m, Vec2 v) { return m.x_axis * v.x + m.y_axis * v.y; }
    bool operator==(const Matrix2&) const = default;
};

/// Floats that SIMD code may read, and ignore, past the end of a table or a row of texels.
inline constexpr std::size_t table_padding = 17;

struct Profile::Table {
    std::vector<double> points;
    std::vector<float> knots;  // A zero, the points, a zero, then padding.
    double peak = 0;           // The largest |value|.
    double steepness = 0;      // The largest |slope| against u.

    [[nodiscard]] int segments() const { return static_cast<int>(points.size()) + 1; }
};

/// Pairs of values on a grid, as back ends read a map.
struct Texels {
    Size size;
    float least = 0;  // Bounds on the x values, and on 0.
    float most = 0;

    /// Each row's x values, then its y values. The padding after each repeats the row's start.
    std::vector<float> values;

    [[nodiscard]] std::size_t plane_length() const {
        return static_cast<std::size_t>(size.width) + table_padding;
    }
    [[nodiscard]] const float* row(int y) const {
        return &values[2 * plane_length() * static_cast<std::size_t>(y)];
    }
};

/// Carries an offset from a ring's centre into the space where that ring is round.
struct Oval {
    double x_scale = 1;
    double y_scale = 1;
    double shear = 0;

    /// One whose height is `aspect` times its width, before it is turned by `angle` radians.
    static Oval of(double aspect, double angle);

    [[nodiscard]] Vec2 to_round(Vec2 v) const { return {(v.x - shear * v.y) * x_scale, v.y * y_scale}; }

    /// Half the sides of the box about a ring of radius 1.
    [[nodiscard]] Vec2 reach() const {
        return {std::sqrt(1 / (x_scale * x_scale) + shear * shear / (y_scale * y_scale)), 1 / y_scale};
    }

    /// At least the most that `to_round` lengthens anything.
    [[nodiscard]] double stretch() const { return std::max(x_scale, y_scale) + std::abs(shear) * x_scale; }

    bool operator==(const Oval&) const = default;
};

/// Weighs a ring by ease((cosine - edge) * ramp), of the angle from `middle` where the ring is round.
struct Arc {
    std::array<float, 2> middle{};
    float edge = -1;
    float ramp = 1;

    bool operator==(const Arc&) const = default;
};

/// The most that u (1 - u²)² reaches.
inline constexpr double smooth_peak = 0.286217;

/// A ripple's profile. At s = 1 - u behind the front, it is
///     sin(2π (phase + frequency s)) exp(-decay s) ease(sharpness s) ease(sharpness (u - center_u))
/// where ease is smoothstep from 0 to 1.
struct Crests {
    float phase = 0;
    float frequency = 0;
    float decay = 0;
    float sharpness = 0;
    float center_u = 0;
};

/// Which of Field::masks weighs a primitive.
inline constexpr int no_mask = -1;

/// With v = p - center, d = |oval(v)| and u = (d - radius) / half_width, where |u| < 1:
///     offset = v / d * amplitude * profile(u)
///     colour is multiplied by 1 + tint * (1 - u²)², and gains glow * profile(u) of white
/// A twist's offset instead turns v by amplitude * (1 - u²)² turns, where the ring is round.
struct Ring {
    enum Shape : std::uint8_t { smooth, classic, sine, drawn, crests, twist };  // Profile's come first.

    Vec2 center{};
    double radius = 0;
    double half_width = 0;
    const Profile::Table* table = nullptr;  // Of a drawn shape.
    float amplitude = 0;
    std::array<float, 3> tint{};
    float glow = 0;
    float relief = 0;  // The slope that light sees, for each pixel of offset.
    Shape shape = smooth;
    Crests train{};
    Oval oval{};
    Arc arc{};
    int mask = no_mask;

    // Field::add sets these two.
    /// Whether `d - radius` loses too much in single precision, as on a huge thin ring, so that a
    /// back end must work from d² - radius² about a nearby origin.
    bool needs_local_origin = false;
    bool is_whole_circle = true;

    [[nodiscard]] bool has_color() const { return tint != std::array<float, 3>{} || glow != 0; }

    /// Half the sides of the box about it.
    [[nodiscard]] Vec2 reach() const {
        return (is_whole_circle ? Vec2{1, 1} : oval.reach()) * (radius + half_width);
    }

    /// The two ranges of x in which it crosses the rows from `top` to `bottom`, all relative to the centre.
    /// They may overlap. All four are 0 if it misses those rows.
    [[nodiscard]] std::array<double, 4> crossings(double top, double bottom) const {
        const auto round = round_crossings(top * oval.y_scale, bottom * oval.y_scale);
        const double inner = round[2];
        const double outer = round[3];
        if (is_whole_circle || outer == 0) return round;
        const double least = std::min(oval.shear * top, oval.shear * bottom);
        const double most = std::max(oval.shear * top, oval.shear * bottom);
        const double widen = 1 / oval.x_scale;
        return {least - outer * widen, most - inner * widen, least + inner * widen, most + outer * widen};
    }

    /// The same where the ring is round.
    [[nodiscard]] std::array<double, 4> round_crossings(double top, double bottom) const {
        const auto half_chord = [](double circle, double height) {
            return std::sqrt(std::max(circle - height, 0.0) * std::abs(circle + height));
        };
        const double inner = half_chord(radius - half_width, std::max(-top, bottom));
        const double outer = half_chord(radius + half_width, std::max({top, -bottom, 0.0}));
        return {-outer, -inner, inner, outer};
    }
};

/// The band between two parallel edges, each a pixel wide. It covers
/// min(from_first + dot(normal, p), from_second - dot(normal, p)) of a point, held between 0 and 1.
struct Slab {
    Vec2 normal;
    double from_first;
    double from_second;

    bool operator==(const Slab&) const = default;
};

/// offset = gain * (texels(origin + to_texels * p) - neutral), with texel i centred at i.
struct MapLayer {
    const std::shared_ptr<const Texels>* texels = nullptr;
    Matrix2 to_texels{};
    Vec2 origin{};
    Matrix2 gain{};
    float neutral = 0;
    float relief = 0;  // As a ring's.
    bool repeats = false;
    std::optional<std::array<Slab, 2>> window{};  // Each multiplies the offset by what it covers.
    Vec2 center{};                                // A circle about the window.
    double reach = INFINITY;
    int mask = no_mask;

    bool operator==(const MapLayer&) const = default;
};

/// A weight: the x offset of `levels`, held between 0 and 1, or else 1 less that.
struct Stencil {
    MapLayer levels;
    bool inverts = false;

    bool operator==(const Stencil&) const = default;
};

/// How many tiles or blocks cover a length.
constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

/// Where the samples being drawn sit in the frame.
struct Grid {
    Vec2 origin{};
    Vec2 step{1, 1};
    bool has_color = true;  // Or else the samples are only moved.

    static Grid of(const Plane& plane) { return {plane.origin, plane.step, plane.holds_color}; }

    [[nodiscard]] Vec2 position(int column, int row) const {
        return origin + Vec2{column + 0.5, row + 0.5} * step;
    }
};

struct Field {
    Size frame;
    Edge edge = Edge::clamp;
    Filter filter = Filter::bilinear;
    std::vector<Ring> rings;
    std::vector<MapLayer> maps;
    std::vector<Stencil> masks;
    int overall_mask = no_mask;  // Weighs the sum of all primitives.

    /// This many rings at the front move nothing, and only mark where a map is read. The first stands for the
    /// last map, and so on.
    std::size_t decals = 0;

    /// A surface is lit by dot(offset * relief, light), summed over the primitives.
    Vec2 light{};
    double dispersion = 0;
    bool has_tint = false;
    bool has_glow = false;

    [[nodiscard]] bool empty() const { return rings.empty() && maps.empty(); }
    [[nodiscard]] bool is_lit() const { return light != Vec2{}; }
    [[nodiscard]] bool has_color() const {
        return !empty() && (has_tint || has_glow || is_lit() || dispersion != 0);
    }

    /// The maps that are read at every pixel.
    [[nodiscard]] std::span<const MapLayer> wide_maps() const { return {maps.data(), maps.size() - decals}; }

    /// Empties the field, and keeps its memory.
    void reset(Size new_frame, const Settings& settings);

    /// Whether its window meets the frame.
    [[nodiscard]] bool shows(const MapLayer& map) const;

    /// Each keeps the primitive only if it can change a pixel of the frame.
    void add(const Ring& ring);
    void add(const MapLayer& map);

    /// Gives its index. Effects mostly share a few masks, so equal ones are kept once.
    int add(const Stencil& mask);

    /// Where there are several maps, makes decals of those that a window or a mask confines. Back ends bin
    /// them with the rings, so each costs only its own area.
    void make_decals();

    /// Leaves no other mask between the rings that have one. Both back ends are faster for it.
    void group_by_mask();
};

/// Fills `field` with the scene's live effects at its current time, grouped by mask.
void evaluate(const Scene& scene, Size frame, const View& view, Field& field);

/// The same for the sum of one or more scenes, each with its own clock, size, loop and intensity. The first
/// one's other settings hold for all. It does not group the rings.
void evaluate(std::span<const Scene> scenes, Size frame, const View& view, Field& field);

}  // namespace flinch
