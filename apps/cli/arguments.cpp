#include "apps/cli/arguments.hpp"

#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include <flinch/limits.hpp>

namespace flinch::cli {
namespace {

/// Takes pieces off the front of a value. Spaces between them are allowed.
class Scanner {
public:
    Scanner(std::string_view text, std::string_view expected)
        : whole_(text), rest_(text), expected_(expected) {}

    bool accept(std::string_view piece) {
        skip_spaces();
        if (!rest_.starts_with(piece)) return false;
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
    scanner.require(scanner.accept("x") || scanner.accept("X") || scanner.accept("×"));
    size.height = scanner.number<int>();
    scanner.finish();
    scanner.require(std::min(size.width, size.height) > 0 &&
                    std::max(size.width, size.height) <= limits::image_side &&
                    static_cast<double>(size.width) * size.height <= limits::image_pixels);
    return size;
}

Shockwave parse_wave(std::string_view text) {
    Scanner scanner(text, "X,Y or X,Y@START, such as 700,500 or 50%,50%@0.2s");
    Shockwave wave;
    wave.center.x = scanner.length();
    scanner.require(scanner.accept(","));
    wave.center.y = scanner.length();
    if (scanner.accept("@")) wave.start = scanner.seconds();
    scanner.finish();
    return wave;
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
