#include "hosts/frei0r/plugin.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace flinch::frei0r {

std::size_t Control::choice_in(const Value& value) const {
    if (auto index = find_choice(name, value.text.empty() ? initial.text : value.text, choices))
        return *index;
    std::string message = name + ": got \"" + value.text + "\", expected one of";
    for (const std::string_view each : choices) message.append(" ").append(each);
    throw std::runtime_error(message);
}

double Control::number_in(const Value& value) const {
    const std::string& text = value.text.empty() ? initial.text : value.text;
    if (text.empty()) return 0;
    // Not strtod, which follows the host's locale.
    const char* const end = text.data() + text.size();
    double number = 0;
    double divisor = 1;
    const char* rest = std::from_chars(text.data(), end, number).ptr;
    if (*rest == '/') rest = std::from_chars(rest + 1, end, divisor).ptr;
    if (rest == end && Range{1e-3, 1e9}.contains(number / divisor)) return number / divisor;
    throw std::runtime_error(name + ": got \"" + text + "\", expected a number above 0");
}

std::size_t Plugin::index_of(std::string_view control) const {
    return static_cast<std::size_t>(std::ranges::find(controls, control, &Control::name) - controls.begin());
}

}  // namespace flinch::frei0r
