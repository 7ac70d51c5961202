#include "io/sequence.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <glib.h>

namespace flinch::io {

std::optional<Sequence> Sequence::named(const Path& pattern) {
    const std::string name = pattern.filename();
    for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        const char* const mark = &name[at];
        const std::size_t width_at = mark[1] == '0' && g_ascii_isdigit(mark[2]) ? 2 : 1;
        const bool is_padded = g_ascii_isdigit(mark[width_at]);
        const std::size_t length = is_padded ? width_at + 2 : 2;
        if (mark[length - 1] != 'd' || g_ascii_isalnum(mark[length])) continue;
        if (std::error_code unreadable; exists(pattern, unreadable)) break;
        Sequence sequence;
        sequence.pattern_ = pattern;
        sequence.before_ = name.substr(0, at);
        sequence.after_ = name.substr(at + length);
        sequence.digits_ = is_padded ? mark[width_at] - '0' : 0;
        return sequence;
    }
    return {};
}

Path Sequence::file(int number) const {
    return pattern_.parent_path() / fmt::format("{}{:0{}}{}", before_, number, digits_, after_);
}

std::vector<int> Sequence::existing() const {
    std::vector<int> numbers;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(pattern_.parent_path() / ".", error)) {
        const std::string name = entry.path().filename();
        int number = -1;
        if (name.starts_with(before_)) std::from_chars(&name[before_.size()], &name[name.size()], number);
        if (number >= 0 && file(number).filename() == name) numbers.push_back(number);
    }
    if (error) throw system_failure(pattern_, "read its folder", error.value());
    std::ranges::sort(numbers);
    return numbers;
}

Sequence::Numbers Sequence::find() const {
    const std::vector<int> numbers = existing();
    if (numbers.empty()) throw FileError(pattern_, "no file has a name like " + file(1).filename().string());
    const auto gap = std::ranges::adjacent_find(numbers, [](int a, int b) { return b - a > 1; });
    if (gap != numbers.end()) {
        throw FileError(file(*gap + 1), fmt::format("missing from the sequence, which runs from {} to {}",
                                                    numbers.front(), numbers.back()));
    }
    return {numbers.front(), static_cast<int>(numbers.size())};
}

}  // namespace flinch::io
