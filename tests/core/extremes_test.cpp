// Each number of each parameter in turn, at the ends of its range and past them.
#include <cmath>

#include <gmock/gmock.h>

#include "demo/workloads.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/full_effects.hpp"

namespace flinch::test {
namespace {

struct Number {
    double* value;
    const Parameter* parameter;
};

class Numbers {
public:
    explicit Numbers(Record record) { walk(record); }

    std::vector<Number> all;

private:
    void walk(Record record) {
        for (const Parameter& parameter : record.schema().parameters) {
            parameter_ = &parameter;
            record.visit(parameter, [&](auto& member) { this->add(member); });
        }
    }

    void add_each(auto&... parts) { (add(parts), ...); }
    void add(double& value) { all.push_back({&value, parameter_}); }
    void add(Length& length) { add(length.value); }
    void add(Vec2& pair) { add_each(pair.x, pair.y); }
    void add(Point& point) { add_each(point.x, point.y, point.z); }
    void add(Dimensions& size) { add_each(size.width, size.height); }
    void add(Color& color) { add_each(color.red, color.green, color.blue); }
    void add(Direction& direction) { add_each(direction.vector.x, direction.vector.y, direction.vector.z); }
    void add(Spring& spring) { add_each(spring.stiffness, spring.damping); }
    void add(Motion& keys) { add_each(keys[0].time, keys[1].time, keys[1].value, keys[1].velocity); }
    void add(Route& keys) { add_each(keys[0].time, keys[1].time, keys[1].point); }

    template <class T>
    void add(std::optional<T>& value) {
        if (value) add(*value);
    }

    template <class T>
    void add(T& other) {
        if constexpr (Described<T>) walk(other);
    }

    const Parameter* parameter_ = nullptr;
};

class Extremes : public testing::Test {
protected:
    /// `changed` is `effect` or `settings`.
    void try_each_number(Record changed) {
        for (const auto& [number, parameter] : Numbers(changed).all) {
            const Range range = parameter->range;
            const double usual = *number;
            for (const double value : {range.min, range.max, 0.0, 5e-324, -1e-40, 1e-6}) {
                *number = value;
                SCOPED_TRACE(testing::Message()
                             << type_name(effect) << ", " << parameter->name << " " << value);
                if (auto scene = make_scene()) expect_drawn(*scene);
            }
            for (const double value : {double{NAN}, HUGE_VAL, -HUGE_VAL, std::nextafter(range.max, HUGE_VAL),
                                       std::nextafter(range.min, -HUGE_VAL)}) {
                *number = value;
                const auto scene = make_scene();
                ASSERT_FALSE(scene) << type_name(effect) << ", " << parameter->name << " " << value;
                EXPECT_THAT(scene.error().message, testing::HasSubstr(std::string(parameter->name) + ": "));
            }
            *number = usual;
        }
    }

    Effect effect;
    Settings settings;
    MapImage image = MapImage::from(demo::noise({5, 3}, rgba8).view()).value();
    int drawn = 0;

private:
    [[nodiscard]] Result<Scene> make_scene() const {
        Scene scene;
        if (auto status = scene.set_settings(settings); !status) return status.error();
        if (auto added = scene.add(effect); !added) return added.error();
        return scene;
    }

    void expect_drawn(Scene& scene) {
        if (!scene.seek(start_of(effect) + 0.3)) return;
        ImageBuffer target = filled(source_.size(), source_.format(), {NAN, NAN});
        renderer_.render(scene, source_.view(), target.view()).value();
        std::vector<Float3> vectors(2 * cube_.vertex_count());
        cube_.deform(scene, {vectors.data(), &vectors[cube_.vertex_count()], cube_.vertex_count()}).value();
        double sum = 0;
        for (const float value : std::span(static_cast<float*>(target.view().pixels), target.bytes() / 4))
            sum += value;
        for (const auto& [x, y, z] : vectors) sum += double{x} + y + z;
        EXPECT_TRUE(std::isfinite(sum));
        ++drawn;
    }

    ImageBuffer source_ = demo::noise({17, 9}, {Channels::gray_alpha, Sample::f32});
    CpuRenderer renderer_;
    Surface cube_ = Surface::prepare({make_mesh(Shape::cube)}, {.subdivide = false}).value();
};

TEST_F(Extremes, EachNumberOfEachEffectIsDrawnInFullOrRefusedByName) {
    for (const Effect& plain : default_effects()) {
        effect = plain;
        fill_in(effect, image);
        try_each_number(effect);
    }
    EXPECT_GT(drawn, 1000);
}

TEST_F(Extremes, EachNumberOfTheSceneIsDrawnInFullOrRefusedByName) {
    fill_in(settings, image);
    for (const Effect& each :
         std::array<Effect, 3>{Shockwave{}, Haze{}, Map{.image = image, .scroll = {3, 4}}}) {
        effect = each;
        try_each_number(settings);
    }
    EXPECT_GT(drawn, 100);
}

}  // namespace
}  // namespace flinch::test
