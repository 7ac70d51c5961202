#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace flinch {

enum class ErrorCode : std::uint8_t {
    bad_value = 1,  // Out of range, not finite, or of the wrong kind.
    unknown_name,   // No such key, effect type or choice.
    bad_syntax,     // Text that is not JSON.
    bad_image,      // An image that is missing, misdescribed or does not match its partner.
    over_limit,     // More than a limit in limits.hpp allows.
    stale_handle,   // The effect has retired or was removed.
    gl_failure,     // No context, a lost or old one, or a target that it cannot draw to.
    bad_mesh,  // A mesh with no triangle, arrays that do not match, or an index or a position out of range.
};

struct Error {
    ErrorCode code;
    std::string message;  // Place, cause and remedy: "width: got -4, expected a number above 0".

    /// The same error with its place, such as a file name or a key, put in front.
    [[nodiscard]] Error within(std::string_view place, std::string_view separator = ": ") const {
        return {code, std::string(place).append(separator).append(message)};
    }
};

namespace detail {

/// An error or none, in one pointer, so that passing a result on takes little code.
struct ErrorBox {
    ErrorBox() = default;
    explicit ErrorBox(Error error) : pointer(std::make_unique<Error>(std::move(error))) {}
    ErrorBox(const ErrorBox& other)
        : pointer(other.pointer ? std::make_unique<Error>(*other.pointer) : nullptr) {}
    ErrorBox(ErrorBox&&) = default;
    ErrorBox& operator=(ErrorBox other) {
        pointer.swap(other.pointer);
        return *this;
    }

    std::unique_ptr<const Error> pointer;
};

}  // namespace detail

/// A value, or the error that prevented it. Flinch reports all bad input this way. It throws only
/// std::bad_alloc, and std::runtime_error from `value()` for callers who prefer exceptions.
/// With exceptions turned off, that aborts.
template <class T = std::monostate>
class Result {
public:
    Result() : value_(std::in_place) {}
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return error_.pointer == nullptr; }

    /// Only for a result that failed.
    [[nodiscard]] const Error& error() const { return *error_.pointer; }

    T& value() & {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        if (!*this) throw std::runtime_error(error().message);
#else
        if (!*this) std::abort();
#endif
        return **this;
    }
    T value() && { return std::move(value()); }

    /// Only for a result that succeeded.
    T& operator*() { return *value_; }  // NOLINT(bugprone-unchecked-optional-access)
    T* operator->() { return &**this; }

private:
    detail::ErrorBox error_;
    std::optional<T> value_;
};

/// The result of a call that gives no value. `Status{}` is success.
using Status = Result<>;

}  // namespace flinch
