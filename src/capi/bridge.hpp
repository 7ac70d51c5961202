#pragma once

#include <flinch/flinch.h>

#include <flinch/flinch.hpp>

// NOLINTBEGIN(readability-identifier-naming): the C header names these.
struct flinch_effect {
    flinch::Effect effect;
};
struct flinch_scene {
    flinch::Scene scene;
};
struct flinch_cpu {
    flinch::CpuRenderer renderer;
};
struct flinch_gl {
    flinch::GlRenderer renderer;
};
// NOLINTEND(readability-identifier-naming)

// What the C functions share: the wall that stops exceptions, and conversions of their arguments.
namespace flinch::capi {

/// Leaves `guard` early. It never passes the wall.
struct Refusal {
    Error error;
};

flinch_status remember(const Error& error) noexcept;

/// Call it in a catch block.
flinch_status remember_exception() noexcept;

template <class T>
T require(Result<T> result) {
    if (!result) throw Refusal{result.error()};
    return std::move(*result);
}

template <class T>
T* require(T* pointer, const char* name) {
    if (pointer == nullptr) throw Refusal{{ErrorCode::bad_value, std::string(name) + " is null"}};
    return pointer;
}

/// Runs `body`, which gives a Status or nothing.
flinch_status guard(auto body) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
        } else if (const Status status = body(); !status) {
            return remember(status.error());
        }
        return FLINCH_OK;
    } catch (...) {
        return remember_exception();
    }
}

/// Runs `make`, and gives its pointer or null.
auto guard_pointer(auto make) noexcept {
    decltype(make()) pointer = nullptr;
    guard([&] { pointer = make(); });
    return pointer;
}

/// `value` as an enumeration whose last value is `last`.
template <class Enum>
Enum choice(int value, Enum last, const char* name) {
    if (value >= 0 && value <= static_cast<int>(last)) return static_cast<Enum>(value);
    throw Refusal{{ErrorCode::bad_value,
                   std::string(name) + ": got " + std::to_string(value) + ", which is none of its values"}};
}

/// Replaces the x and y at `point` with what `convert` makes of them.
void convert_in_place(double* point, auto convert) {
    const Vec2 converted = convert(Vec2{require(point, "point")[0], point[1]});
    point[0] = converted.x;
    point[1] = converted.y;
}

auto& scene_of(auto* scene) { return require(scene, "scene")->scene; }

ImageView image_of(const flinch_image* image, const char* name);
View view_of(const flinch_view* view);

}  // namespace flinch::capi
