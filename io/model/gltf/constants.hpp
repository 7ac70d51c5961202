#pragma once

#include <array>
#include <string_view>

// The values that glTF gives to materials and samplers, for its reader and its writer.
namespace flinch::io::gltf {

/// In the order of AlphaMode.
inline constexpr std::array<std::string_view, 3> alpha_mode_names{"OPAQUE", "MASK", "BLEND"};

inline constexpr std::size_t filter_nearest = 9728;
inline constexpr std::size_t filter_linear = 9729;
inline constexpr std::size_t wrap_repeat = 10497;
inline constexpr std::size_t wrap_clamp = 33071;
inline constexpr std::size_t wrap_mirror = 33648;

}  // namespace flinch::io::gltf
