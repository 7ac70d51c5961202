#pragma once

#include <flinch/flinch.hpp>

namespace flinch::test {

/// Gives a value to every parameter that may be left out, so that a walk meets each number that there is.
inline void fill_in(Record record, const MapImage& image) {
    for (const Parameter& parameter : record.schema().parameters) {
        record.visit(parameter, [&]<class T>(T& value) {
            if constexpr (std::is_same_v<T, std::optional<double>>) {
                value = 2;
            } else if constexpr (std::is_same_v<T, std::optional<Vec2>>) {
                value = Vec2{40, 30};
            } else if constexpr (std::is_assignable_v<T&, MapImage>) {
                value = image;
            } else if constexpr (std::is_same_v<T, Profile>) {
                value = Profile({-1, 1});
            } else if constexpr (std::is_same_v<T, Direction>) {
                value = {1, 1, 1};
            } else if constexpr (std::is_same_v<T, Motion>) {
                value = {{0, 0}, {0.1, 1, 2}};
            } else if constexpr (std::is_same_v<T, Route>) {
                value = {{0, {0, 1}}, {1, Vec3{1, 0, 1}}};
            } else if constexpr (Described<T>) {
                fill_in(value, image);
            } else if constexpr (requires { schema_of(*value); }) {
                fill_in(value.emplace(), image);
            }
        });
    }
}

}  // namespace flinch::test
