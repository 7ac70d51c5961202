#pragma once

#include "io/model.hpp"
#include "tests/cli/program.hpp"

// What the tests of model files ask of a mesh.
namespace flinch::test {

/// The bytes of the values, as this processor stores them.
template <class T>
std::string packed(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Expects the file to have one mesh and no warning.
Mesh only_mesh(const std::string& name);

/// The error that reading the file gives, or nothing.
std::string refusal_of(const std::string& name);

/// Of the triangles as seen from +z: those that run anticlockwise, and the others.
std::array<double, 2> front_and_back_areas(const Mesh& mesh);

/// The numbers in turn, for a matcher.
template <std::size_t size>
std::vector<float> flat(const std::vector<std::array<float, size>>& vectors) {
    std::vector<float> numbers;
    for (const auto& vector : vectors) numbers.insert(numbers.end(), vector.begin(), vector.end());
    return numbers;
}

testing::Matcher<std::vector<float>> near(const std::vector<float>& expected, float tolerance = 1e-5F);

/// The top left texel. The mesh must have a texture.
Values first_texel(const Mesh& mesh);

}  // namespace flinch::test
