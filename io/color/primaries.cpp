#include "io/color/primaries.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/matrix_operation.hpp>

namespace flinch::io {
namespace {

glm::dvec3 xyz_of(Vec2 color) { return {color.x, color.y, 1 - color.x - color.y}; }

/// To the cone responses of Bradford's adaptation, scaled so that white is (1, 1, 1).
glm::dmat3 to_cones(const Primaries& primaries) {
    const glm::dmat3 bradford = glm::transpose(
        glm::dmat3(0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296));
    const glm::dmat3 colors(xyz_of(primaries.red), xyz_of(primaries.green), xyz_of(primaries.blue));
    const glm::dvec3 white = xyz_of(primaries.white);
    return glm::diagonal3x3(1.0 / (bradford * white)) * bradford * colors *
           glm::diagonal3x3(glm::inverse(colors) * white);
}

}  // namespace

Primaries Primaries::numbered(std::uint8_t code_point) {
    switch (code_point) {
        case 9: return {{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}};              // BT.2020.
        case 11: return {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}};  // DCI-P3.
        case 12: return {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}};                  // Display P3.
        default: return {};
    }
}

std::array<double, 9> Primaries::to_srgb() const {
    const glm::dmat3 matrix = glm::inverse(to_cones({})) * to_cones(*this);
    std::array<double, 9> rows{};
    for (int i = 0; i < 9; ++i) rows[i] = matrix[i % 3][i / 3];
    return rows;
}

}  // namespace flinch::io
