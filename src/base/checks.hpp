#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include <flinch/image.hpp>
#include <flinch/parameters.hpp>
#include <flinch/result.hpp>

// Checks on outside input, and the wording of their errors.
namespace flinch {

namespace ranges {
// Far beyond real use, yet small enough that no sum or product of them overflows a float.
inline constexpr Range time{-1e12, 1e12};
inline constexpr Range duration{0, 1e12, true};
inline constexpr Range position{-1e12, 1e12};
inline constexpr Range amplitude{-1e6, 1e6};
inline constexpr Range scale{1e-6, 1e6};
}  // namespace ranges

/// What fills a gap in a message.
struct Word {
    Word(std::string_view text) : value(text) {}
    Word(const std::string& text) : value(text) {}
    Word(const char* text) : value(text) {}
    Word(Size size) : value(size) {}
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Word(Number number) : value(static_cast<double>(number)) {}

    std::variant<std::string_view, double, Size> value;
};
using Words = std::initializer_list<Word>;

/// With each "{}" replaced by the next word. Neither g++ 12 nor Emscripten has std::format.
std::string filled(const char* pattern, Words words);
Error error(ErrorCode code, const char* pattern, Words words = {});

/// To ten digits. number_text.cpp and hosts/web/wasm/value.cpp each implement it.
std::string to_text(double number);
template <class Count>
    requires std::is_integral_v<Count>
std::string to_text(Count count) {
    return to_text(static_cast<double>(count));
}
std::string to_text(Size size);

/// "a, b or c".
std::string list_choices(std::span<const std::string_view> names);

/// Of ASCII letters, whatever the locale.
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// An error that suggests the nearest of `known` if that is close, and else lists them. `kind` is a noun,
/// such as "key".
Error unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

Error stale_handle();

Status check_number(double value, Range range);

struct NamedNumber {
    std::string_view name;
    double value;
    Range range;
};
Status check_numbers(std::initializer_list<NamedNumber> numbers);

Status check_size(Size size);
Status check_image(const ConstImageView& image);
Status check_pair(const ConstImageView& source, const ConstImageView& target);
bool may_overlap(const ConstImageView& a, const ConstImageView& b);
Status check_plane(const Plane& plane, Range blank);
Status check_view(const View& view);

}  // namespace flinch
