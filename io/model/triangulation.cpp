// Ear clipping. A corner is an ear if it is convex and its triangle holds no other corner.
#include "io/model/triangulation.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include <glm/glm.hpp>

namespace flinch::io {
namespace {

using glm::dvec2;
using glm::dvec3;
using Triangle = std::array<dvec2, 3>;

/// Twice the area, which is positive if the points run anticlockwise.
double turn(dvec2 a, dvec2 b, dvec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// The polygon as seen along the axis that is nearest its normal, running anticlockwise. Dropping a
/// coordinate rounds nothing, so corners that are in line stay so. Empty if a corner is not finite.
std::vector<dvec2> flatten(std::span<const Float3> corners) {
    const auto at = [&](std::size_t i) { return dvec3(corners[i][0], corners[i][1], corners[i][2]); };
    dvec3 normal(0);
    for (std::size_t i = 2; i < corners.size(); ++i) normal += glm::cross(at(i - 1) - at(0), at(i) - at(0));
    if (!std::isfinite(normal.x + normal.y + normal.z)) return {};
    const dvec3 size = glm::abs(normal);
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const double mirror = normal[axis] < 0 ? -1 : 1;
    std::vector<dvec2> points;
    points.reserve(corners.size());
    for (const Float3& corner : corners)
        points.emplace_back(mirror * corner[(axis + 1) % 3], corner[(axis + 2) % 3]);
    return points;
}

struct Box {
    dvec2 least{HUGE_VAL};
    dvec2 most{-HUGE_VAL};

    void add(dvec2 point) {
        least = glm::min(least, point);
        most = glm::max(most, point);
    }

    [[nodiscard]] bool touches(const Triangle& triangle) const {
        Box around;
        for (std::size_t i = 0; i < 3; ++i) {
            const dvec2 from = triangle[i];
            const dvec2 to = triangle[(i + 1) % 3];
            const dvec2 innermost(to.y > from.y ? least.x : most.x, to.x > from.x ? most.y : least.y);
            if (turn(from, to, innermost) < 0) return false;
            around.add(from);
        }
        return glm::all(glm::lessThanEqual(least, around.most)) &&
               glm::all(glm::lessThanEqual(around.least, most));
    }
};

class EarClipper {
public:
    explicit EarClipper(std::vector<dvec2> points) : points_(std::move(points)), links_(points_.size()) {
        const auto count = static_cast<std::uint32_t>(points_.size());
        for (std::uint32_t i = 0; i < count; ++i) links_[i] = {(i + count - 1) % count, (i + 1) % count};
        tree_.resize(count);
        std::iota(tree_.begin(), tree_.end(), 0U);
        boxes_.resize(count);
        build_tree(0, count);
    }

    /// Clips ears while there are any, and gives the corners that are left, in order.
    std::vector<std::uint32_t> clip(std::vector<std::uint32_t>& triangles) {
        // Clipping an ear changes only whether its two neighbours are ears. They go to the back of the queue,
        // so that the triangles stay small and do not all fan out from one corner.
        std::deque<std::pair<std::uint32_t, Links>> queue;
        for (std::uint32_t i = 0; i < links_.size(); ++i) queue.emplace_back(i, links_[i]);
        std::uint32_t kept = 0;
        for (std::size_t left = links_.size(); left > 3 && !queue.empty(); queue.pop_front()) {
            const auto [corner, links] = queue.front();
            if (links != links_[corner] || !is_ear(corner)) continue;
            triangles.insert(triangles.end(), {links.previous, corner, links.next});
            links_[links.previous].next = links.next;
            links_[links.next].previous = links.previous;
            links_[corner].is_clipped = true;
            for (const std::uint32_t neighbour : {links.previous, links.next})
                queue.emplace_back(neighbour, links_[neighbour]);
            kept = links.next;
            --left;
        }
        std::vector rest{kept};
        while (links_[rest.back()].next != kept) rest.push_back(links_[rest.back()].next);
        return rest;
    }

private:
    struct Links {
        std::uint32_t previous = 0;
        std::uint32_t next = 0;
        bool is_clipped = false;

        bool operator==(const Links&) const = default;
    };

    [[nodiscard]] Triangle triangle_at(std::uint32_t corner) const {
        return {points_[links_[corner].previous], points_[corner], points_[links_[corner].next]};
    }

    [[nodiscard]] bool is_ear(std::uint32_t corner) const {
        const auto [a, b, c] = triangle_at(corner);
        // A repeated corner or a spike of no width can always go. A straight corner waits to become convex.
        if (turn(a, b, c) == 0) return glm::dot(b - a, c - b) <= 0;
        return turn(a, b, c) > 0 && !holds_corner({a, b, c}, 0, tree_.size());
    }

    /// A k-d tree in an array: the middle of each range splits it, and has the box of the whole range.
    void build_tree(std::size_t first, std::size_t end) {
        if (first == end) return;
        const std::size_t middle = std::midpoint(first, end);
        Box& box = boxes_[middle];
        for (std::size_t i = first; i < end; ++i) box.add(points_[tree_[i]]);
        const int axis = box.most.x - box.least.x > box.most.y - box.least.y ? 0 : 1;
        std::ranges::nth_element(tree_.data() + first, tree_.data() + middle, tree_.data() + end, {},
                                 [&](std::uint32_t corner) { return points_[corner][axis]; });
        build_tree(first, middle);
        build_tree(middle + 1, end);
    }

    /// Corners at the triangle's own points do not count: a hole's bridge passes through each end twice.
    [[nodiscard]] bool holds_corner(const Triangle& triangle, std::size_t first, std::size_t end) const {
        const std::size_t middle = std::midpoint(first, end);
        if (first == end || !boxes_[middle].touches(triangle)) return false;
        const auto is_own = [&](dvec2 point) { return std::ranges::contains(triangle, point); };
        if (is_own(boxes_[middle].least) && boxes_[middle].least == boxes_[middle].most) return false;
        const dvec2 point = points_[tree_[middle]];
        return (!links_[tree_[middle]].is_clipped && !is_own(point) && Box{point, point}.touches(triangle)) ||
               holds_corner(triangle, first, middle) || holds_corner(triangle, middle + 1, end);
    }

    std::vector<dvec2> points_;
    std::vector<Links> links_;
    std::vector<std::uint32_t> tree_;
    std::vector<Box> boxes_;
};

bool is_convex(std::span<const dvec2> points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (turn(points[i], points[(i + 1) % points.size()], points[(i + 2) % points.size()]) <= 0)
            return false;
    }
    return true;
}

}  // namespace

void triangulate(std::span<const Float3> corners, std::vector<std::uint32_t>& triangles) {
    std::vector<std::uint32_t> fan(corners.size());
    std::iota(fan.begin(), fan.end(), 0U);
    if (std::vector<dvec2> points = flatten(corners); !is_convex(points))
        fan = EarClipper(std::move(points)).clip(triangles);
    for (std::size_t i = 2; i < fan.size(); ++i)
        triangles.insert(triangles.end(), {fan[0], fan[i - 1], fan[i]});
}

}  // namespace flinch::io
