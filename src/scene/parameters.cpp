#include <flinch/limits.hpp>
#include <flinch/parameters.hpp>

#include "base/checks.hpp"

namespace flinch {
namespace {

using namespace std::string_view_literals;

constexpr std::array fade_names{"none"sv, "linear"sv, "smooth"sv, "quadratic"sv};
constexpr std::array encoding_names{"offset"sv, "height"sv, "svg"sv,
                                    "stmap"sv,  "normal"sv, "normal_directx"sv};
constexpr std::array channel_names{"red"sv, "green"sv, "blue"sv, "alpha"sv};
constexpr std::array direction_names{"normal"sv, "stretch"sv};
constexpr std::array edge_names{"clamp"sv, "mirror"sv, "wrap"sv, "transparent"sv};
constexpr std::array filter_names{"bilinear"sv, "smooth"sv};
constexpr std::array shape_names{"smooth"sv, "classic"sv, "sine"sv};

Status check_each(std::span<const double> numbers, Range range) {
    for (const double number : numbers) {
        if (!range.contains(number)) return check_number(number, range);
    }
    return {};
}

Status check(double number, Range range) { return check_number(number, range); }
Status check(Length length, Range range) { return check_number(length.value, range); }
Status check(Vec2 pair, Range range) { return check_each(std::array{pair.x, pair.y}, range); }
Status check(Dimensions size, Range range) {
    return check_each(std::array{size.width.value, size.height.value}, range);
}
Status check(bool, Range) { return {}; }
Status check(Point point, Range range) {
    return check_each(std::array{point.x.value, point.y.value, point.z.value_or(0)}, range);
}
Status check(Color color, Range range) {
    return check_each(std::array{color.red, color.green, color.blue}, range);
}

template <class Enum>
    requires std::is_enum_v<Enum>
Status check(Enum choice, Range) {
    if (static_cast<std::size_t>(choice) < names_of(choice).size()) return {};
    return error(ErrorCode::bad_value, "expected {}", {list_choices(names_of(choice))});
}

Status check(const Profile& profile, Range range) {
    if (profile.table() == nullptr) return check(profile.shape(), range);
    if (profile.points().empty())
        return error(ErrorCode::bad_value, "the list is empty, expected at least one number");
    if (profile.points().size() > limits::profile_points) {
        return error(ErrorCode::over_limit, "the list is over the limit of {} numbers",
                     {limits::profile_points});
    }
    return check_each(profile.points(), range);
}

Status check(const MapImage& image, Range) {
    if (image.source() != nullptr) return {};
    return error(ErrorCode::bad_image, "missing; a map needs an image");
}

Status check(const Direction& direction, Range range) {
    if (direction.kind != Direction::along) return check(direction.kind, range);
    if (direction.vector == Vec3{}) return error(ErrorCode::bad_value, "got [0, 0, 0], which points nowhere");
    return check_each(std::array{direction.vector.x, direction.vector.y, direction.vector.z}, range);
}

Status check(const Spring& spring, Range range) {
    return check_numbers(
        {{"stiffness", spring.stiffness, {1e-6, range.max}}, {"damping", spring.damping, range}});
}

Status check(const Key& key, Range range) {
    return check_each(std::array{key.time, key.value, key.velocity.value_or(0)}, range);
}

Status check(const Waypoint& key, Range range) {
    return range.contains(key.time) ? check(key.point, range) : check(key.time, range);
}

template <class AnyKey>
Status check(const std::vector<AnyKey>& keys, Range range) {
    if (keys.size() > limits::keys)
        return error(ErrorCode::over_limit, "over the limit of {} keys", {limits::keys});
    for (std::size_t i = 0; i < keys.size(); ++i) {
        Status status = check(keys[i], range);
        if (status && i > 0 && keys[i].time < keys[i - 1].time)
            status = error(ErrorCode::bad_value, "it is earlier than the key before");
        if (!status) return status.error().within(filled("key {}", {i}));
    }
    return {};
}

Status check_members(ConstRecord record);

Status check(const Described auto& nested, Range) { return check_members(nested); }

template <class T>
Status check(const std::optional<T>& value, Range range) {
    return value ? check(*value, range) : Status{};
}

Status check_member(ConstRecord record, const Parameter& parameter) {
    Status status = record.visit(parameter, [&](const auto& value) { return check(value, parameter.range); });
    if (!status) return status.error().within(parameter.name);
    return status;
}

Status check_members(ConstRecord record) {
    for (const Parameter& parameter : record.schema().parameters) {
        if (auto status = check_member(record, parameter); !status) return status;
    }
    return {};
}

}  // namespace

std::span<const std::string_view> names_of(Fade) { return fade_names; }
std::span<const std::string_view> names_of(Encoding) { return encoding_names; }
std::span<const std::string_view> names_of(Channel) { return channel_names; }
std::span<const std::string_view> names_of(Direction::Kind) { return direction_names; }
std::span<const std::string_view> names_of(Edge) { return edge_names; }
std::span<const std::string_view> names_of(Filter) { return filter_names; }
std::span<const std::string_view> names_of(Profile::Shape) { return shape_names; }

std::array<Effect, std::variant_size_v<Effect>> default_effects() {
    return []<class... Types>(std::type_identity<std::variant<Types...>>) {
        return std::array{Effect{Types{}}...};
    }(std::type_identity<Effect>{});
}

std::string_view type_name(const Effect& effect) { return ConstRecord(effect).schema().name; }

Status validate(const Effect& effect) { return check_members(effect); }

Status validate(const Effect& effect, std::string_view only_parameter) {
    const ConstRecord record(effect);
    for (const Parameter& parameter : record.schema().parameters) {
        if (parameter.name == only_parameter) return check_member(record, parameter);
    }
    std::vector<std::string_view> names;
    for (const Parameter& parameter : record.schema().parameters) names.push_back(parameter.name);
    return unknown_name("key", only_parameter, names);
}

Status validate(const Settings& settings) { return check_members(settings); }

}  // namespace flinch
