#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace flinch::io {

static_assert(std::endian::native == std::endian::little);

/// A little-endian value at any alignment.
template <class T>
T load(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// The types of number that glTF and PLY store.
enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, f32, f64 };

/// Calls `visit` with a zero of the type.
auto with_type(Scalar type, auto visit) {
    // NOLINTBEGIN(bugprone-branch-clone): the types differ.
    switch (type) {
        case Scalar::i8: return visit(std::int8_t{});
        case Scalar::u8: return visit(std::uint8_t{});
        case Scalar::i16: return visit(std::int16_t{});
        case Scalar::u16: return visit(std::uint16_t{});
        case Scalar::i32: return visit(std::int32_t{});
        case Scalar::u32: return visit(std::uint32_t{});
        case Scalar::f32: return visit(float{});
        default: return visit(double{});
    }
    // NOLINTEND(bugprone-branch-clone)
}

inline std::size_t size_of(Scalar type) {
    return with_type(type, [](auto zero) { return sizeof zero; });
}

inline double load(Scalar type, const char* bytes) {
    return with_type(type, [&](auto zero) { return static_cast<double>(load<decltype(zero)>(bytes)); });
}

}  // namespace flinch::io
