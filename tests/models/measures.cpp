#include "tests/models/measures.hpp"

#include "tests/support/meshes.hpp"

namespace flinch::test {

Mesh only_mesh(const std::string& name) {
    const io::Model model = io::read_model(name);
    EXPECT_EQ(model.meshes.size(), 1) << name;
    EXPECT_THAT(model.warnings, testing::IsEmpty()) << name;
    return model.meshes.at(0);
}

std::string refusal_of(const std::string& name) {
    try {
        io::read_model(name);
        return {};
    } catch (const io::FileError& error) {
        return error.what();
    }
}

std::array<double, 2> front_and_back_areas(const Mesh& mesh) {
    std::array<double, 2> areas{};
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](std::size_t i) { return vec(mesh.positions.at(mesh.indices[first + i])); };
        const double area = cross(corner(1) - corner(0), corner(2) - corner(0)).z / 2;
        areas[area > 0 ? 0 : 1] += std::abs(area);
    }
    return areas;
}

testing::Matcher<std::vector<float>> near(const std::vector<float>& expected, float tolerance) {
    return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

Values first_texel(const Mesh& mesh) {
    if (!mesh.material.texture) throw std::runtime_error("the mesh has no texture");
    return read_pixel(mesh.material.texture->view(), 0, 0);
}

}  // namespace flinch::test
