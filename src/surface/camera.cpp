#include <algorithm>
#include <cmath>
#include <cstring>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "effects/effects.hpp"
#include "surface/impl.hpp"

namespace flinch {

using namespace surface;

Ray Camera::ray(Vec2 point) const {
    const glm::dmat4 to_model =
        glm::inverse(glm::dmat4(glm::make_mat4(projection.data())) * glm::dmat4(glm::make_mat4(view.data())));
    const auto at_depth = [&](double depth) {
        const glm::dvec4 found =
            to_model * glm::dvec4(2 * point.x / frame.width - 1, 1 - 2 * point.y / frame.height, depth, 1);
        return glm::dvec3(found) / found.w;
    };
    // The second point is short of the far plane, which may be at infinity.
    return {doubles(at_depth(-1)), doubles(glm::normalize(at_depth(0.5) - at_depth(-1)))};
}

Camera Surface::camera(const Scene& scene, Size frame) const {
    const Extent& extent = impl_->extent;
    // The room does not follow the motion, so that the camera holds still.
    double room = 0.3 * extent.radius;
    double rest = 0;
    double angle = 0;
    for (const auto& [id, effect] : scene.effects()) {
        if (const auto* springy = std::get_if<Springy>(&effect)) {
            room = std::max(room, 1.2 * std::abs(impl_->length(springy->pull)));
            rest += std::abs(impl_->length(springy->rest));
        }
        if (const auto* turn = std::get_if<Turn>(&effect))
            for_each_moment(effect, scene.time(), scene.settings(),
                            [&](Moment moment) { angle += angle_of(*turn, moment); });
    }

    constexpr double half_angle = 0.26;  // Radians, across the shorter side.
    const double radius = extent.radius + rest + room;
    const double distance = radius / std::sin(half_angle);
    const glm::dvec3 middle = extent.box.middle();
    const glm::dvec3 front = extent.front;
    const glm::dvec3 up = extent.up;
    // A little above and to the right, so that a box looks like one. Ground is seen from lower down.
    const glm::dvec3 toward_eye =
        glm::normalize(front + glm::dvec3(extent.right) * 0.3 + up * (front.y > 0 ? -1 : 0.25));
    const glm::dmat4 view =
        glm::translate(glm::rotate(glm::lookAt(toward_eye * distance, glm::dvec3(0), glm::dvec3(0, 1, 0)),
                                   angle, glm::dvec3(0, 1, 0)),
                       -middle);

    const double aspect = static_cast<double>(std::max(frame.width, 1)) / std::max(frame.height, 1);
    const glm::dmat4 projection = glm::perspective(
        2 * std::atan(std::tan(half_angle) / std::min(aspect, 1.0)), aspect, distance / 4, distance * 2);
    Camera camera{.frame = frame};
    std::memcpy(camera.view.data(), glm::value_ptr(glm::mat4(view)), sizeof camera.view);
    std::memcpy(camera.projection.data(), glm::value_ptr(glm::mat4(projection)), sizeof camera.projection);
    return camera;
}

}  // namespace flinch
