#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

// Pieces of a file in memory. Nothing here reads past the end.
namespace flinch::io {

/// As much of the range as `bytes` holds.
inline std::string_view slice(std::string_view bytes, std::size_t at, std::size_t count = std::string::npos) {
    return at < bytes.size() ? bytes.substr(at, count) : std::string_view();
}

/// The unsigned number in `width` bytes, or 0 if they are not all there.
inline std::uint64_t number_at(std::string_view bytes, std::size_t at, std::size_t width,
                               std::endian order = std::endian::big) {
    const std::string_view digits = slice(bytes, at, width);
    std::uint64_t number = 0;
    for (std::size_t i = 0; digits.size() == width && i < width; ++i)
        number = number << 8U | static_cast<unsigned char>(digits[order == std::endian::big ? i : width - 1 - i]);
    return number;
}

inline std::string bytes_of(std::uint64_t number, std::size_t width, std::endian order = std::endian::big) {
    std::string digits(width, '\0');
    for (std::size_t i = 0; i < width; ++i, number >>= 8U)
        digits[order == std::endian::big ? width - 1 - i : i] = static_cast<char>(number);
    return digits;
}

}  // namespace flinch::io
