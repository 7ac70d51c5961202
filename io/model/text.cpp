#include "io/model/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace flinch::io {
namespace {

/// Control characters count too: some writers pad a file with zeros, or end it with Ctrl-Z.
constexpr auto is_space = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

}  // namespace

std::string from_utf16(std::string bytes) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
    gsize size = 0;
    const GlibText text(
        g_convert(bytes.data(), std::ssize(bytes), "UTF-8", "UTF-16", nullptr, &size, nullptr));
    return text ? std::string(text.get(), size) : bytes;
}

Lines::Lines(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

std::optional<std::string_view> Lines::next() {
    if (rest_.empty()) return {};
    const std::string_view line(rest_.begin(), std::ranges::find_if(rest_, [](char letter) {
                                    return letter == '\n' || letter == '\r';
                                }));
    rest_.remove_prefix(line.size());
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);
    ++number_;
    return line;
}

std::optional<std::string_view> Lines::next_joined() {
    const auto first = next();
    if (!first) return {};
    std::string_view line = trimmed(*first);
    if (!line.ends_with('\\') || line.contains('#')) return line;
    joined_.clear();
    for (; line.ends_with('\\'); line = trimmed(next().value_or(""))) joined_.append(line).back() = ' ';
    return joined_.append(line);
}

std::string_view Words::next() {
    const auto* const start = std::ranges::find_if_not(rest_, is_space);
    const auto* const end = std::find_if(start, rest_.end(), is_space);
    rest_ = {end, rest_.end()};
    return {start, end};
}

std::optional<double> Words::next_number() {
    Words ahead = *this;
    const auto number = parse_number(ahead.next());
    if (number) *this = ahead;
    return number;
}

std::string_view Words::rest() const { return trimmed(rest_); }

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc()) return {};
    if (end == word.end()) return number;
    if (*end == '#' && end[-1] == '.') return NAN;
    if (*end != ',' || word.contains('.')) return {};
    std::string with_point(word);
    with_point[end - word.begin()] = '.';
    return parse_number(with_point);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = g_ascii_tolower(letter);
    return lower;
}

}  // namespace flinch::io
