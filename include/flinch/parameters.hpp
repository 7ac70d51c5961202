#pragma once

#include <array>
#include <span>
#include <string_view>
#include <variant>

#include <flinch/scene.hpp>

// The one description of every parameter. Range checks, scene files, the C API, the viewer's sliders and
// the reference page are all made from it. Defaults are those of a default-constructed struct.
namespace flinch {

/// Bounds on a number, or on each number of a pair, a colour or a list. NaN is in no range.
struct Range {
    double min = 0;
    double max = 0;
    bool excludes_min = false;

    [[nodiscard]] constexpr bool contains(double value) const {
        return (excludes_min ? value > min : value >= min) && value <= max;
    }
    /// Such as "above 0, up to 1e+09".
    [[nodiscard]] std::string describe() const;
};

/// Points to a parameter of any kind. An Area, a Mask, a Strength and a Light have schemas of their own.
using Member =
    std::variant<double*, std::optional<double>*, bool*, Length*, Point*, Dimensions*, Vec2*,
                 std::optional<Vec2>*, Color*, Profile*, MapImage*, std::optional<MapImage>*, Direction*,
                 Spring*, Motion*, Route*, Area*, std::optional<Area>*, std::optional<Mask>*, Strength*,
                 Light*, Channel*, std::optional<Channel>*, Fade*, Encoding*, Edge*, Filter*>;

#ifdef FLINCH_WITHOUT_HELP
/// The web package has no use for what only people read, and leaves it out of the download.
template <class>
struct ForPeople {
    constexpr ForPeople(auto...) {}
};
#else
template <class T>
using ForPeople = T;
#endif

struct Parameter {
    std::string_view name;
    Member (*locate)(void* owner);
    ForPeople<std::string_view> unit;
    Range range;
    ForPeople<std::string_view> help;
    ForPeople<Range> usual{};  // What a slider should span. For a Length or a Point, in percent.
};

struct Schema {
    std::string_view name;  // For an effect, its "type" in scene files.
    ForPeople<std::string_view> help;
    std::span<const Parameter> parameters;
};

const Schema& schema_of(const Shockwave&);
const Schema& schema_of(const Ripple&);
const Schema& schema_of(const Sweep&);
const Schema& schema_of(const Rain&);
const Schema& schema_of(const Haze&);
const Schema& schema_of(const Bulge&);
const Schema& schema_of(const Twist&);
const Schema& schema_of(const Map&);
const Schema& schema_of(const Springy&);
const Schema& schema_of(const Turn&);
const Schema& schema_of(const Settings&);
const Schema& schema_of(const Area&);
const Schema& schema_of(const Mask&);
const Schema& schema_of(const Strength&);
const Schema& schema_of(const Light&);

template <class T>
concept Described = requires(const T& owner) { schema_of(owner); };

/// A view of any struct that has a schema, so that code which walks parameters is compiled once.
template <class Memory>
class BasicRecord {
public:
    template <Described Owner>
    BasicRecord(Owner& owner) : schema_(&schema_of(owner)), owner_(&owner) {}

    BasicRecord(std::conditional_t<std::is_const_v<Memory>, const Effect, Effect>& effect)
        : BasicRecord(std::visit([](auto& typed) { return BasicRecord(typed); }, effect)) {}

    [[nodiscard]] const Schema& schema() const { return *schema_; }

    /// Calls `visitor` with a reference to the member. `parameter` is one of this record's schema.
    decltype(auto) visit(const Parameter& parameter, auto&& visitor) const {
        return std::visit(
            [&]<class T>(T* member) {
                return visitor(
                    *static_cast<std::conditional_t<std::is_const_v<Memory>, const T, T>*>(member));
            },
            parameter.locate(const_cast<void*>(static_cast<const void*>(owner_))));
    }

private:
    const Schema* schema_;
    Memory* owner_;
};

using Record = BasicRecord<void>;
using ConstRecord = BasicRecord<const void>;

/// The names of an enumeration's values, in order.
std::span<const std::string_view> names_of(Fade);
std::span<const std::string_view> names_of(Encoding);
std::span<const std::string_view> names_of(Channel);
std::span<const std::string_view> names_of(Direction::Kind);
std::span<const std::string_view> names_of(Edge);
std::span<const std::string_view> names_of(Filter);
std::span<const std::string_view> names_of(Profile::Shape);

/// The position of `name` among `names`, in any letter case. Otherwise an error that suggests a close name or
/// lists them all, in which `kind` is a noun such as "choice".
[[nodiscard]] Result<std::size_t> find_choice(std::string_view kind, std::string_view name,
                                              std::span<const std::string_view> names);

/// One effect of each type, at its defaults.
std::array<Effect, std::variant_size_v<Effect>> default_effects();

std::string_view type_name(const Effect& effect);

/// Checks each parameter against its range. A scene does this to all that it is given.
[[nodiscard]] Status validate(const Effect& effect);
[[nodiscard]] Status validate(const Settings& settings);

/// Checks one parameter of the effect's own schema, with all that nests in it. Any other name is an error.
[[nodiscard]] Status validate(const Effect& effect, std::string_view only_parameter);

}  // namespace flinch
