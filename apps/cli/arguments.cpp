#include "apps/cli/arguments.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>
#include <pango/pango.h>

#include <flinch/limits.hpp>

namespace flinch::cli {
namespace {

/// Takes pieces off the front of a value. Spaces between them are allowed, and letters may have either case.
class Scanner {
public:
    Scanner(std::string_view text, std::string_view expected)
        : whole_(text), rest_(text), expected_(expected) {}

    bool accept(std::string_view piece) {
        skip_spaces();
        const auto lower = [](char letter) { return g_ascii_tolower(letter); };
        if (!std::ranges::equal(rest_.substr(0, piece.size()), piece, {}, lower)) return false;
        rest_.remove_prefix(piece.size());
        return true;
    }

    template <class Number>
    Number number() {
        accept("+");
        Number value{};
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        require(error == std::errc{} && std::abs(static_cast<double>(value)) <= 1e12);
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        return value;
    }

    double seconds() {
        const auto value = number<double>();
        if (accept("ms")) return value / 1000;
        accept("s");
        return value;
    }

    Length length() {
        const auto value = number<double>();
        if (accept("%")) return percent(value);
        accept("px");
        return value;
    }

    Point point() {
        const Length x = length();
        require(accept(","));
        return {x, length()};
    }

    /// All before the first of `marks` that comes at or after `from`.
    std::string_view text_until(std::string_view marks, std::size_t from) {
        const std::string_view text = rest_.substr(0, rest_.find_first_of(marks, from));
        rest_.remove_prefix(text.size());
        return text;
    }

    void require(bool condition) const {
        if (!condition) throw UsageError(fmt::format("got \"{}\", expected {}", whole_, expected_));
    }

    bool is_at_end() {
        skip_spaces();
        return rest_.empty();
    }

    void finish() { require(is_at_end()); }

private:
    void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

    std::string_view whole_;
    std::string_view rest_;
    std::string_view expected_;
};

}  // namespace

double parse_seconds(std::string_view text) {
    Scanner scanner(text, "a time, such as 0.2, 0.2s or 200ms");
    const double seconds = scanner.seconds();
    scanner.finish();
    return seconds;
}

Size parse_size(std::string_view text) {
    const std::string expected =
        fmt::format("a size such as 1920x1080, of at most {} pixels a side and {} in all", limits::image_side,
                    limits::image_pixels);
    Scanner scanner(text, expected);
    Size size;
    size.width = scanner.number<int>();
    scanner.require(scanner.accept("x") || scanner.accept("×"));
    size.height = scanner.number<int>();
    scanner.finish();
    scanner.require(std::min(size.width, size.height) > 0 &&
                    std::max(size.width, size.height) <= limits::image_side &&
                    static_cast<double>(size.width) * size.height <= limits::image_pixels);
    return size;
}

double parse_rate(std::string_view text) {
    Scanner scanner(text, "frames a second, such as 25, 29.97 or 30000/1001");
    const auto frames = scanner.number<double>();
    const double seconds = scanner.accept("/") ? scanner.number<double>() : 1;
    scanner.finish();
    scanner.require(seconds > 0);
    return frames / seconds;
}

Color parse_color(std::string_view text) {
    // A shell takes a bare # for the start of a comment, so it may be left out.
    const std::string name(text);
    PangoColor color{};
    Scanner(text, "a colour, such as white, ff8800 or '#f80'")
        .require(pango_color_parse(&color, name.c_str()) != FALSE ||
                 pango_color_parse(&color, ("#" + name).c_str()) != FALSE);
    return {color.red / 65'535.0, color.green / 65'535.0, color.blue / 65'535.0};
}

EffectArgument parse_wave(std::string_view text) {
    Scanner scanner(text, "X,Y or X,Y@START, such as 700,500 or 50%,50%@0.2s");
    EffectArgument wave{"--wave", R"("shockwave")", scanner.point()};
    if (scanner.accept("@")) wave.start = scanner.seconds();
    scanner.finish();
    return wave;
}

EffectArgument parse_effect(std::string_view text) {
    Scanner scanner(text,
                    R"(a type, a preset or JSON, then perhaps :X,Y and @START, such as ripple:50%,50%@0.2s)");
    const bool is_object = text.contains('{');
    const std::string_view what =
        is_object ? scanner.text_until(":@", text.rfind('}')) : scanner.text_until(":@ ", 0);
    scanner.require(is_object || (!what.empty() && std::ranges::all_of(what, [](char letter) {
                        return g_ascii_isalnum(letter) || letter == '_' || letter == '-';
                    })));
    EffectArgument effect{"--effect", is_object ? std::string(what) : fmt::format(R"("{}")", what)};
    if (scanner.accept(":")) effect.place = scanner.point();
    if (scanner.accept("@")) effect.start = scanner.seconds();
    scanner.finish();
    return effect;
}

FrameRange parse_frames(std::string_view text) {
    Scanner scanner(
        text, "FIRST:END with FIRST below END, such as 0:100 for the first hundred, or 100: for the rest");
    FrameRange range;
    if (!scanner.accept(":")) {
        range.first = scanner.number<std::size_t>();
        scanner.require(scanner.accept(":"));
    }
    if (!scanner.is_at_end()) range.end = std::min(scanner.number<std::size_t>(), range.end);
    scanner.finish();
    scanner.require(range.first < range.end);
    return range;
}

}  // namespace flinch::cli
