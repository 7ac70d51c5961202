#pragma once

#include <optional>
#include <type_traits>

namespace flinch {

/// x runs right and y down. Pixel (i, j) has its centre at (i + 0.5, j + 0.5).
struct Vec2 {
    double x = 0;
    double y = 0;

    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator*(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
    friend constexpr Vec2 operator/(Vec2 a, Vec2 b) { return {a.x / b.x, a.y / b.y}; }
    friend constexpr Vec2 operator*(Vec2 a, double scale) { return {a.x * scale, a.y * scale}; }
    friend constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
    bool operator==(const Vec2&) const = default;
};

/// In a model, y runs up and z towards the viewer.
struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
    bool operator==(const Vec3&) const = default;
};

struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

/// Whole pixels, from (x, y) at its top left.
struct Rectangle {
    int x = 0;
    int y = 0;
    Size size{};

    bool operator==(const Rectangle&) const = default;
};

/// Pixels, or a percentage of the frame. A plain number converts to pixels.
struct Length {
    double value = 0;
    bool is_percent = false;

    constexpr Length() = default;
    template <class Number>
        requires std::is_arithmetic_v<Number>
    constexpr Length(Number pixels) : value(static_cast<double>(pixels)) {}
    bool operator==(const Length&) const = default;
};

/// A percentage of the frame's shorter side or, in a Point, of the frame along that axis.
constexpr Length percent(double value) {
    Length length(value);
    length.is_percent = true;
    return length;
}

/// A percentage is of the frame along that axis.
struct Dimensions {
    Length width;
    Length height;
};

/// On a model, one with no z is the point of the surface that is seen there from the front.
struct Point {
    Length x;
    Length y;
    std::optional<double> z;

    constexpr Point() = default;
    constexpr Point(Length across, Length down) : x(across), y(down) {}
    constexpr Point(Vec2 pixels) : x(pixels.x), y(pixels.y) {}
    template <class InSpace>
        requires std::is_same_v<InSpace, Vec3>
    constexpr Point(InSpace point) : x(point.x), y(point.y), z(point.z) {}
    bool operator==(const Point&) const = default;
};

/// A game's camera. Effects live in the world, which the default view shows pixel for pixel.
/// If the scene has a `size`, the frame here is one of that size, whatever is really drawn.
/// Distortion::screen_to_world takes the pixels that are.
struct View {
    Vec2 pan{};           // The world point that appears at `anchor`.
    double zoom = 1;      // Frame pixels per world pixel, 1e-6 to 1e6.
    double rotation = 0;  // Radians by which the world turns clockwise on screen.
    Vec2 anchor{};        // Frame pixels. The world zooms and turns about this point.

    [[nodiscard]] Vec2 to_frame(Vec2 world) const;
    [[nodiscard]] Vec2 to_world(Vec2 frame) const;
};

}  // namespace flinch
