#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <glib.h>

// Lines, words and numbers of the text formats.
namespace flinch::io {

struct GlibFree {
    void operator()(char* text) const { g_free(text); }
};

/// Owns a string that GLib has made.
using GlibText = std::unique_ptr<char, GlibFree>;

/// Recodes text that starts with the byte-order mark of UTF-16, as some Windows tools save it. Other bytes
/// stay.
std::string from_utf16(std::string bytes);

/// Splits at LF, CR LF or CR, and skips a byte-order mark.
class Lines {
public:
    explicit Lines(std::string_view text);

    std::optional<std::string_view> next();

    /// The same, but a line that ends in a backslash goes on, unless it is a comment. It lasts until the next
    /// call.
    std::optional<std::string_view> next_joined();

    /// Of the last line given, from 1.
    [[nodiscard]] std::size_t number() const { return number_; }
    [[nodiscard]] std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
    std::size_t number_ = 0;
    std::string joined_;
};

/// Splits at white space.
class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    /// Empty at the end.
    std::string_view next();

    /// Takes the next word only if it is a number.
    std::optional<double> next_number();

    /// With no space at either end.
    [[nodiscard]] std::string_view rest() const;

private:
    std::string_view rest_;
};

/// Also takes what C libraries print beyond the standard's forms: "+1", "1,5" and "-1.#IND".
std::optional<double> parse_number(std::string_view word);

std::string lower_case(std::string_view text);

}  // namespace flinch::io
