// Moves vertices. Each primitive gives a height and its slopes, and the two tangents follow from those,
// so a normal needs no neighbour.
#include "surface/deform.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "surface/deform.cpp"
#include <hwy/foreach_target.h>

#include "cpu/profiles-inl.hpp"
#include "cpu/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flinch::cpu::HWY_NAMESPACE {
namespace {

using namespace surface;

struct Vectors {
    Floats x, y, z;
};

HWY_INLINE Vectors splat3(vec3 v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
HWY_INLINE Vectors minus(const Vectors& a, const Vectors& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
    return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE void add_scaled(Vectors& sum, const Vectors& v, Floats scale) {
    sum = {hn::MulAdd(v.x, scale, sum.x), hn::MulAdd(v.y, scale, sum.y), hn::MulAdd(v.z, scale, sum.z)};
}

/// A scalar on the surface, and its rise along each tangent.
struct Sloped {
    Floats value, along_u, along_v;
};

HWY_INLINE void add_scaled(Sloped& sum, const Sloped& s, Floats scale) {
    sum = {hn::MulAdd(s.value, scale, sum.value), hn::MulAdd(s.along_u, scale, sum.along_u),
           hn::MulAdd(s.along_v, scale, sum.along_v)};
}

/// `lanes` vertices at rest.
struct Points {
    std::size_t first;
    Vectors position{};
    Vectors normal{};
    Vectors u{};
    Vectors v{};

    template <std::size_t count>
    [[nodiscard]] HWY_INLINE Floats read(const Batches<count>& batches, std::size_t row) const {
        return hn::Load(df, &batches.data()[first / batch_size].rows[row][first % batch_size]);
    }
    template <class Three, std::size_t count>
    [[nodiscard]] HWY_INLINE Three read_three(const Batches<count>& batches, std::size_t row) const {
        return {read(batches, row), read(batches, row + 1), read(batches, row + 2)};
    }

    HWY_INLINE Points(const VertexData& vertices, std::size_t first_vertex) : first(first_vertex) {
        position = read_three<Vectors>(vertices.rest, 0);
        normal = read_three<Vectors>(vertices.rest, 3);
        // As tangents_of.
        const auto& [x, y, z] = normal;
        const Floats sign = hn::IfThenElse(z < splat(0), splat(-1), splat(1));
        const Floats a = splat(-1) / (sign + z);
        const Floats b = x * y * a;
        u = {hn::MulAdd(sign * x, x * a, splat(1)), sign * b, hn::Neg(sign * x)};
        v = {b, hn::MulAdd(y, y * a, sign), hn::Neg(y)};
    }
};

HWY_INLINE Sloped bump_at(const Points& points, const Pull& pull) {
    const Vectors away = minus(points.position, splat3(vec(pull.center)));
    const Floats scale = splat(1 / (pull.radius * pull.radius));
    const Floats window = hn::Max(hn::NegMulAdd(dot(away, away), scale, splat(1)), splat(0));
    const Floats slope = window * scale * splat(-4);
    return {window * window, slope * dot(away, points.u), slope * dot(away, points.v)};
}

HWY_INLINE void add_ring(const Points& points, const SpatialRing& placed, Sloped& height) {
    const Ring& ring = placed.ring;
    const Vectors away = minus(points.position, splat3({ring.center.x, ring.center.y, placed.center_z}));
    const Floats distance = hn::Sqrt(dot(away, away));
    const Floats u = (distance - splat(ring.radius)) * splat(1 / ring.half_width);
    if (hn::AllFalse(df, hn::Abs(u) < splat(1))) return;
    with_profile(ring, [&]<class Shape>(Shape profile) HWY_ATTR {
        const auto at = [&](Floats where) HWY_ATTR {
            return profile(where, hn::Max(hn::NegMulAdd(where, where, splat(1)), splat(0)));
        };
        const Floats step = splat(profile_slope_step);
        const Floats rise = hn::IfThenElseZero(hn::Abs(u) < splat(1), at(u + step) - at(u - step));
        const Floats slope = rise / (hn::Max(distance, splat(1e-3 * ring.half_width)) *
                                     splat(2 * profile_slope_step * ring.half_width));
        add_scaled(height, {at(u), slope * dot(away, points.u), slope * dot(away, points.v)},
                   splat(ring.amplitude * Shape::scale));
    });
}

HWY_INLINE void add_height(const Points& points, const VertexData& vertices, const HeightLayer& layer,
                           Sloped& height) {
    const auto mapping = [&](std::size_t row) HWY_ATTR { return points.read(vertices.mapping, row); };
    const auto taps = [&](std::size_t row, double length, double shift) HWY_ATTR {
        const Axis axis{length, layer.repeats};
        return axis.taps(axis.split(-0.5 - shift * length), mapping(row) * splat(length));
    };
    const Size size = (*layer.levels)->size;
    const AxisTaps x = taps(0, size.width, layer.shift.x);
    const AxisTaps y = taps(1, size.height, layer.shift.y);
    const Floats across = gather_texels(**layer.slopes, 0, x, y);
    const Floats down = gather_texels(**layer.slopes, 1, x, y);
    const Sloped level{gather_texels(**layer.levels, 0, x, y) - splat(layer.neutral),
                       across * mapping(2) + down * mapping(3), across * mapping(4) + down * mapping(5)};
    add_scaled(height, level, splat(layer.gain));
}

HWY_INLINE void store(const Vectors& values, std::byte* first, std::size_t stride, std::size_t count) {
    if (HWY_LIKELY(stride == sizeof(Float3) && count == lanes))
        return hn::StoreInterleaved3(values.x, values.y, values.z, df, reinterpret_cast<float*>(first));
    std::array<float, std::size_t{3} * lanes> packed;
    hn::StoreInterleaved3(values.x, values.y, values.z, df, packed.data());
    for (std::size_t i = 0; i < count; ++i) std::memcpy(first + i * stride, &packed[3 * i], sizeof(Float3));
}

}  // namespace

Box deform(const Deformation& deformation, const VertexData& vertices, const VertexBuffers& buffers) {
    const Relief& relief = deformation.relief;
    const VertexBuffers out = buffers;
    const bool lifts = !relief.rings.empty() || !relief.heights.empty() ||
                       std::any_of(relief.pulls.begin(), relief.pulls.end(),
                                   [](const Pull& pull) { return pull.direction.kind == Direction::normal; });
    const Floats middle = splat(deformation.extent.box.middle().y);
    const Floats per_height = splat(height_scale(deformation.extent));
    Vectors least = splat3(Box{}.least);
    Vectors most = splat3(Box{}.most);

    for (std::size_t first = 0; first < vertices.count; first += lanes) {
        const Points points(vertices, first);
        Vectors position = points.position;
        Vectors u = points.u;
        Vectors v = points.v;
        Sloped height{splat(0), splat(0), splat(0)};
        const auto move = [&](const Vectors& direction, const Sloped& by) HWY_ATTR {
            add_scaled(position, direction, by.value);
            add_scaled(u, direction, by.along_u);
            add_scaled(v, direction, by.along_v);
        };

        for (std::size_t i = 0; i < relief.pulls.size(); ++i) {
            const Pull& pull = relief.pulls[i];
            const Weights* const stored = deformation.weights[i];
            const Sloped weight =
                stored != nullptr ? points.read_three<Sloped>(*stored, 0) : bump_at(points, pull);
            if (pull.direction.kind == Direction::normal) {
                add_scaled(height, weight, splat(pull.gain));
            } else if (pull.direction.kind == Direction::along) {
                move(splat3(vec(pull.direction.vector * pull.gain)), weight);
            } else {
                const Floats above = (points.position.y - middle) * per_height;
                const Floats growth = weight.value * per_height;
                move(splat3({0, pull.gain, 0}),
                     {weight.value * above, hn::MulAdd(weight.along_u, above, growth * points.u.y),
                      hn::MulAdd(weight.along_v, above, growth * points.v.y)});
            }
        }
        if (lifts) {
            for (const SpatialRing& ring : relief.rings) add_ring(points, ring, height);
            for (const HeightLayer& layer : relief.heights) add_height(points, vertices, layer, height);
            move(points.read_three<Vectors>(vertices.lift, 0), height);
            add_scaled(u, points.read_three<Vectors>(vertices.lift, 3), height.value);
            add_scaled(v, points.read_three<Vectors>(vertices.lift, 6), height.value);
        }

        least = {hn::Min(least.x, position.x), hn::Min(least.y, position.y), hn::Min(least.z, position.z)};
        most = {hn::Max(most.x, position.x), hn::Max(most.y, position.y), hn::Max(most.z, position.z)};
        const std::size_t count = std::min<std::size_t>(lanes, vertices.count - first);
        store(position, static_cast<std::byte*>(out.positions) + first * out.position_stride,
              out.position_stride, count);
        if (out.normals == nullptr) continue;

        const Vectors across{hn::MulSub(u.y, v.z, u.z * v.y), hn::MulSub(u.z, v.x, u.x * v.z),
                             hn::MulSub(u.x, v.y, u.y * v.x)};
        const Floats squared = dot(across, across);
        const Floats scale = twice_reciprocal_sqrt(squared) * splat(0.5);
        // A surface that is crushed flat, or stretched past a float, keeps its old normal.
        const auto is_sound = hn::And(squared > splat(1e-30), squared < splat(1e37));
        const auto choose = [&](Floats bent, Floats old)
                                HWY_ATTR { return hn::IfThenElse(is_sound, bent * scale, old); };
        store({choose(across.x, points.normal.x), choose(across.y, points.normal.y),
               choose(across.z, points.normal.z)},
              static_cast<std::byte*>(out.normals) + first * out.normal_stride, out.normal_stride, count);
    }
    const auto lowest = [](Floats values) HWY_ATTR { return hn::GetLane(hn::MinOfLanes(df, values)); };
    const auto highest = [](Floats values) HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(df, values)); };
    return {{lowest(least.x), lowest(least.y), lowest(least.z)},
            {highest(most.x), highest(most.y), highest(most.z)}};
}

}  // namespace flinch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flinch::cpu {
HWY_EXPORT(deform);

surface::Box dispatch_deform(const surface::Deformation& deformation, const surface::VertexData& vertices,
                             const VertexBuffers& out) {
    return HWY_DYNAMIC_DISPATCH(deform)(deformation, vertices, out);
}
}  // namespace flinch::cpu

flinch::surface::Box flinch::surface::deform(const Deformation& deformation, const VertexData& vertices,
                                             const VertexBuffers& out) {
    return cpu::dispatch_deform(deformation, vertices, out);
}
#endif
