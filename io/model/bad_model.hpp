#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace flinch::io {

/// Why a model cannot be read. `read_model` puts the file's name before it.
class BadModel : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Values>
BadModel damaged(fmt::format_string<Values...> cause, Values&&... values) {
    return BadModel("the model is damaged or cut off: " +
                    fmt::format(cause, std::forward<Values>(values)...));
}

inline void check_limit(std::size_t count, std::size_t most, std::string_view things) {
    if (count > most) throw BadModel(fmt::format("the model is over the limit of {} {}", most, things));
}

/// A file's own text, in quotes, and fit for a message of one line.
inline std::string excerpt(std::string_view text) { return fmt::format("{:?}", text.substr(0, 80)); }

}  // namespace flinch::io
