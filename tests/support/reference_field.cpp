#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/reference.hpp"

namespace flinch::test {

double profile_at(const Profile& profile, double u) {
    switch (profile.shape()) {
        case Profile::smooth: return u * std::pow(1 - u * u, 2) / 0.286217;
        case Profile::classic: return u * (1 - std::pow(std::abs(u), 0.4)) / 0.123200;
        case Profile::sine: return (1 - u * u) * std::sin(std::numbers::pi * u) / 0.799019;
        case Profile::drawn: break;
    }
    const auto points = profile.points();
    const auto knot = [&](std::size_t i) { return i >= 1 && i <= points.size() ? points[i - 1] : 0; };
    const double position = (u + 1) / 2 * static_cast<double>(points.size() + 1);
    const auto before = static_cast<std::size_t>(position);
    return std::lerp(knot(before), knot(before + 1), position - std::floor(position));
}

namespace {

constexpr double pi = std::numbers::pi;
constexpr double degree = pi / 180;

Vec2 turned(Vec2 v, double angle) {
    return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle)};
}

double norm(Vec2 v) { return std::hypot(v.x, v.y); }

double ease(double x) { return x <= 0 ? 0 : x >= 1 ? 1 : 3 * x * x - 2 * x * x * x; }

Vec2 size_of(const ConstImageView& image) {
    return {static_cast<double>(image.size.width), static_cast<double>(image.size.height)};
}

/// One channel of a texel, from 0 to 1.
double level_at(const ConstImageView& image, int x, int y, Channel channel) {
    const Values v = read_pixel(image, x, y);
    const PixelFormat format = image.format;
    const double white = white_of(format.sample);
    if (channel == Channel::alpha) return format.has_alpha() ? v[format.channel_count() - 1] / white : 1;
    const auto index = static_cast<int>(channel);
    return v[format.channel_count() < 3 ? 0 : format.is_blue_first() ? 2 - index : index] / white;
}

/// Interpolates `value(x, y)` between texels, at a share of the way across and down.
Vec2 between_texels(const ConstImageView& image, Vec2 share, bool repeats, auto value) {
    const Vec2 at = share * size_of(image) - Vec2{0.5, 0.5};
    const auto index = [&](double place, double count) {
        return static_cast<int>(repeats ? place - std::floor(place / count) * count
                                        : std::clamp(place, 0.0, count - 1));
    };
    Vec2 sum;
    for (const double y : {std::floor(at.y), std::floor(at.y) + 1}) {
        for (const double x : {std::floor(at.x), std::floor(at.x) + 1})
            sum = sum + value(index(x, image.size.width), index(y, image.size.height)) *
                            ((1 - std::abs(x - at.x)) * (1 - std::abs(y - at.y)));
    }
    return sum;
}

/// One point of the frame, and the sums there so far.
struct Probe {
    const Case& test;
    Vec2 frame;
    Vec2 size;  // The scene's.
    Vec2 point;
    FieldValue sum{};

    // Of the effect in hand.
    double age = 0;
    double strength = 0;
    double weight = 0;

    [[nodiscard]] double length(Length value) const {
        const Vec2 scale = frame / size;
        return test.view.zoom * value.value *
               (value.is_percent ? std::min(frame.x, frame.y) / 100 : std::min(scale.x, scale.y));
    }

    [[nodiscard]] Vec2 in_world(Length x, Length y) const {
        return {x.value * (x.is_percent ? size.x / 100 : 1), y.value * (y.is_percent ? size.y / 100 : 1)};
    }

    [[nodiscard]] double on_screen(double degrees) const { return degrees * degree + test.view.rotation; }

    /// From an effect's centre to the point.
    [[nodiscard]] Vec2 away_from(const auto& effect) const {
        Vec2 world = in_world(effect.center.x, effect.center.y);
        for (std::size_t i = 0; i < effect.path.size(); ++i) {
            const auto& [time, key] = effect.path[i];
            const double share =
                i == 0 ? 1
                       : std::clamp((age - effect.path[i - 1].time) / (time - effect.path[i - 1].time), 0.0,
                                    1.0);
            world = world + (in_world(key.x, key.y) - world) * share;
        }
        return point -
               (test.view.anchor + turned(world - test.view.pan, test.view.rotation) * test.view.zoom) *
                   (frame / size);
    }

    [[nodiscard]] Vec2 rounded(const auto& effect, Vec2 v) const {
        return turned(v, -on_screen(effect.tilt)) / Vec2{1, effect.aspect};
    }

    [[nodiscard]] double arc_weight(const auto& effect, Vec2 away) const {
        if (effect.arc == 360) return 1;
        const Vec2 middle = rounded(effect, turned({1, 0}, on_screen(effect.direction)));
        const double cosine =
            dot(middle, rounded(effect, away)) / (norm(middle) * norm(rounded(effect, away)));
        const double edge = std::cos(effect.arc / 2 * degree);
        return ease((cosine - edge) /
                    std::max(std::cos(effect.arc * effect.arc / 720 * degree) - edge, 1e-3));
    }

    /// Where the point is in an area, as shares of its sides, and how much of the pixel is inside.
    [[nodiscard]] std::pair<Vec2, double> locate(const std::optional<Area>& given) const {
        const Area area = given.value_or(Area{});
        const Vec2 sides = in_world(area.size.width, area.size.height);
        const auto share_at = [&](Vec2 p) {
            const Vec2 world =
                test.view.pan +
                turned(p * (size / frame) - test.view.anchor, -test.view.rotation) * (1 / test.view.zoom);
            return turned(world - in_world(area.center.x, area.center.y), -area.angle * degree) / sides +
                   Vec2{0.5, 0.5};
        };
        const Vec2 share = share_at(point);
        const Vec2 across = share_at(point + Vec2{1, 0}) - share;
        const Vec2 down = share_at(point + Vec2{0, 1}) - share;
        const auto inside = [](double s, double per_pixel) {
            return std::clamp(std::min(s, 1 - s) / per_pixel + 0.5, 0.0, 1.0);
        };
        return {share, given ? inside(share.x, std::hypot(across.x, down.x)) *
                                   inside(share.y, std::hypot(across.y, down.y))
                             : 1};
    }

    [[nodiscard]] ConstImageView pixels_of(const MapImage& image) const {
        return test.maps.find(image.name())->second.view();
    }

    [[nodiscard]] double weight_of(const std::optional<Mask>& mask) const {
        if (!mask || !mask->image) return 1;
        const ConstImageView image = pixels_of(*mask->image);
        const auto [share, inside] = locate(mask->area);
        const double level =
            between_texels(
                image, share, false,
                [&](int x, int y) {
                    const auto of = [&](Channel channel) { return level_at(image, x, y, channel); };
                    const double grey =
                        0.2126 * of(Channel::red) + 0.7152 * of(Channel::green) + 0.0722 * of(Channel::blue);
                    return Vec2{mask->channel
                                    ? of(*mask->channel)
                                    : grey * (image.format.alpha == Alpha::straight ? of(Channel::alpha) : 1),
                                0};
                })
                .x *
            inside;
        return mask->invert ? 1 - level : level;
    }

    /// `depth` is the offset at which light sees a slope of 1.
    void move(Vec2 offset, double depth) {
        const Light& light = test.scene.settings().light;
        sum.offset = sum.offset + offset * weight;
        sum.slope -=
            4 * light.strength * dot(offset * weight, turned({1, 0}, on_screen(light.direction))) / depth;
        sum.light_gain = std::max(sum.light_gain, 4 * light.strength / std::abs(depth));
    }

    /// `d` is how far the point is from where the front starts, and `outward` is of that unit.
    void add_front(const auto& wave, bool grows, double d, Vec2 outward) {
        const double radius =
            length(wave.speed) * (wave.drag > 0 ? (1 - std::exp(-wave.drag * age)) / wave.drag : age);
        const double h = grows ? std::min(length(wave.width) / 2, radius) : length(wave.width) / 2;
        const double u = (d - radius) / h;
        const double grown = h / (length(wave.width) / 2) * strength;
        if (std::abs(u) < 1.001) sum.amplitude += std::abs(length(wave.amplitude) * grown) + 1e-9;
        if (!(std::abs(u) < 1)) return;
        move(outward * (length(wave.amplitude) * grown * profile_at(wave.profile, u)), h);
        const std::array tint{wave.tint.red, wave.tint.green, wave.tint.blue};
        for (int c = 0; c < 3; ++c)
            sum.tint[c] *= 1 + std::max((tint[c] - 1) * grown, -1.0) * weight * std::pow(1 - u * u, 2);
    }

    void add(const Shockwave& wave) {
        const Vec2 away = away_from(wave);
        const double d = norm(rounded(wave, away));
        weight *= arc_weight(wave, away);
        add_front(wave, wave.grows, d, d > 0 ? away * (1 / d) : Vec2{});
    }

    void add(const Sweep& sweep) {
        const Vec2 heading = turned({1, 0}, on_screen(sweep.direction));
        add_front(sweep, true, dot(away_from(sweep), heading), heading);
    }

    void add(const Ripple& ripple) {
        const Vec2 away = away_from(ripple);
        const double d = norm(rounded(ripple, away));
        const double front = length(ripple.speed) * age;
        const double wavelength = length(ripple.wavelength);
        const double trails = (front - d) / length(ripple.trail);
        if (d < front * 1.001 && trails < 8.32)
            sum.amplitude += std::abs(length(ripple.amplitude) * strength) + 1e-9;
        if (d == 0 || trails <= 0 || trails >= 8.3178) return;
        weight *= arc_weight(ripple, away);
        const double soft = ripple.softness * wavelength;
        const double height = strength * std::sin(2 * pi * (front * (1 + ripple.drift) - d) / wavelength) *
                              std::exp(-trails) * ease((front - d) / soft) * ease(d / soft);
        move(away * (length(ripple.amplitude) * height / d), wavelength / 4);
        sum.glow += ripple.glow * height * weight;
    }

    /// (1 - u²)² inside a lens.
    double lens_window(const auto& lens) {
        const double u = norm(rounded(lens, away_from(lens))) / length(lens.radius);
        if (u < 1.001) sum.amplitude += length(lens.radius) * std::abs(strength) / 4;
        return u < 1 ? std::pow(1 - u * u, 2) : 0;
    }

    void add(const Bulge& bulge) {
        move(away_from(bulge) * (-bulge.amount * strength * lens_window(bulge)), length(bulge.radius));
    }

    void add(const Twist& twist) {
        const Vec2 away = rounded(twist, away_from(twist));
        const Vec2 moved = turned(away, -twist.angle * degree * strength * lens_window(twist)) - away;
        move(turned(moved * Vec2{1, twist.aspect}, on_screen(twist.tilt)), 3 * length(twist.radius));
    }

    void add(const Map& map) {
        const ConstImageView image = pixels_of(map.image);
        const Area area = map.area.value_or(Area{});
        const Vec2 sides = in_world(area.size.width, area.size.height);
        const Vec2 shown = sides * (frame / size) * test.view.zoom;
        const double tenth = std::min(shown.x, shown.y) / 10;
        const double white = white_of(image.format.sample);
        const double amplitude = length(map.amplitude);
        const bool repeats = map.tile || map.scroll != Vec2{};
        const bool is_normal = map.encoding == Encoding::normal || map.encoding == Encoding::normal_directx;

        const auto decode = [&](int x, int y) {
            const Vec2 level{level_at(image, x, y, map.channel), level_at(image, x, y, map.y_channel)};
            const auto beyond = [&](Vec2 neutral) {
                const auto snapped = [&](double v) {
                    return white > 1 && std::abs(v) <= 0.5001 / white ? 0 : v;
                };
                return Vec2{snapped(level.x - neutral.x), snapped(level.y - neutral.y)};
            };
            const auto rise = [&](int dx, int dy, int at, int count) {
                const int before = repeats ? -1 : std::max(at - 1, 0) - at;
                const int after = repeats ? 1 : std::min(at + 1, count - 1) - at;
                const auto height = [&](int step) {
                    return level_at(image, (x + step * dx + image.size.width) % image.size.width,
                                    (y + step * dy + image.size.height) % image.size.height, map.channel);
                };
                return (height(after) - height(before)) * count / std::max(after - before, 1);
            };
            if (map.encoding == Encoding::height)
                return Vec2{rise(1, 0, x, image.size.width), rise(0, 1, y, image.size.height)} / shown *
                       (amplitude * tenth);
            if (map.encoding == Encoding::stmap)
                return beyond(Vec2{x + 0.5, image.size.height - y - 0.5} / size_of(image)) *
                       Vec2{shown.x, -shown.y};
            if (is_normal) {
                const Vec2 tilt = beyond({0.5, 0.5}) * Vec2{1, map.encoding == Encoding::normal ? -1.0 : 1.0};
                return tilt * (amplitude / std::hypot(tilt.x, tilt.y,
                                                      level_at(image, x, y, Channel::blue) - 0.5 + 1e-30));
            }
            const bool is_svg = map.encoding == Encoding::svg;
            const double zero = map.neutral.value_or(is_svg || white == 1 ? white / 2 : (white + 1) / 2);
            const double unit = is_svg ? white : white == 255 ? 127 : white == 1 ? 0.5 : 32512;
            return (level * white - Vec2{zero, zero}) * (amplitude / unit);
        };
        const auto [share, inside] = locate(map.area);
        if (!map.tile) weight *= inside;
        const Vec2 offset = between_texels(image, share - map.scroll * age / sides, repeats, decode);
        move(turned(offset, on_screen(area.angle)) * strength, is_normal ? -tenth : tenth);
        if (weight == 0) return;
        sum.amplitude +=
            std::abs(strength) * (map.encoding == Encoding::stmap ? norm(shown) : std::abs(amplitude));
        sum.has_map = true;
    }

    void add_if_live(const auto& effect) {
        if constexpr (requires { add(effect); }) {
            age = test.scene.time() - effect.start;
            const double duration = std::optional<double>(effect.duration).value_or(INFINITY);
            const double early = std::min(std::pow(2, -24), duration / 64);
            if (age + early < 0 || age + early >= duration) return;
            age = std::max(age, 0.0);
            const double progress = age / duration;
            const std::array fades{1.0, 1 - progress, 1 - ease(progress), 1 - progress * progress};
            const auto& [value, from, velocity, spring] = effect.strength;
            strength = fades[static_cast<std::size_t>(effect.fade)] * test.scene.settings().intensity *
                       (value + (from ? spring.after({*from - value, velocity}, age).position : 0));
            weight = weight_of(effect.mask);
            if (weight > 0) add(effect);
        }
    }
};

}  // namespace

FieldValue reference_field(const Case& test, Size frame, Vec2 point) {
    const Vec2 extent{static_cast<double>(frame.width), static_cast<double>(frame.height)};
    Probe probe{test, extent, test.scene.settings().size.value_or(extent), point};
    const double weight = probe.weight_of(test.scene.settings().mask);
    if (weight == 0) return {};
    for (const Scene::Entry& entry : test.scene.effects())
        std::visit([&](const auto& effect) { probe.add_if_live(effect); }, entry.effect);
    FieldValue sum = probe.sum;
    sum.offset = sum.offset * weight;
    sum.slope *= weight;
    sum.glow *= weight;
    for (double& factor : sum.tint) factor = std::lerp(1.0, factor, weight);
    return sum;
}

}  // namespace flinch::test
