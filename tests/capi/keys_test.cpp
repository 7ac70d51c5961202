// Setting parameters one key at a time.
#include <algorithm>
#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <flinch/flinch.h>

#include "tests/support/compare.hpp"
#include "tests/support/full_effects.hpp"

namespace flinch::test {
namespace {

using nlohmann::json;
using OwnedEffect = std::unique_ptr<flinch_effect, void (*)(flinch_effect*)>;
using OwnedScene = std::unique_ptr<flinch_scene, void (*)(flinch_scene*)>;

template <class T>
void vary_value(T& value) {
    const auto change = [](auto&... numbers) { ((numbers = numbers * 0.75 + 0.0625), ...); };
    if constexpr (std::is_same_v<T, double>) change(value);
    if constexpr (std::is_same_v<T, bool>) value = !value;
    if constexpr (std::is_same_v<T, Length>) change(value.value);
    if constexpr (std::is_same_v<T, Point>) change(value.x.value);
    if constexpr (std::is_same_v<T, Dimensions>) change(value.width.value);
    if constexpr (std::is_same_v<T, Vec2>) change(value.x);
    if constexpr (std::is_same_v<T, Color>) change(value.red);
    if constexpr (std::is_same_v<T, Spring>) change(value.stiffness, value.damping);
    if constexpr (std::is_same_v<T, std::optional<Channel>>) value = Channel::blue;
    if constexpr (std::is_enum_v<T>) value = static_cast<T>(value == T{} ? 1 : 0);
}

/// Moves each value that `fill_in` leaves alone off its default, so that a reset shows.
void vary(Record record) {
    for (const Parameter& parameter : record.schema().parameters) {
        record.visit(parameter, []<class T>(T& value) {
            vary_value(value);
            if constexpr (Described<T>) vary(value);
            if constexpr (requires { schema_of(*value); }) {
                if (value) vary(*value);
            }
        });
    }
}

using Keys = std::vector<std::pair<std::string, json>>;

void list_dotted_keys(const json& object, const std::string& prefix, Keys& keys) {
    for (const auto& [key, value] : object.items()) {
        if (value.is_object()) {
            list_dotted_keys(value, prefix + key + ".", keys);
        } else if (key != "type" && key != "version" && key != "effects") {
            keys.emplace_back(prefix + key, value);
        }
    }
}

class DottedKeys : public testing::Test {
protected:
    /// Sets every key of `wanted` on a new object, in many orders.
    template <class Object>
    void expect_any_order(const json& wanted, auto make, auto set_json, auto set_image,
                          const char* (*write)(const Object*)) {
        Keys keys;
        list_dotted_keys(wanted, "", keys);
        for (int round = 0; round < 8; ++round) {
            // An order and its reverse set each key both before and after each other.
            round % 2 == 0 ? std::shuffle(keys.begin(), keys.end(), random_)
                           : std::reverse(keys.begin(), keys.end());
            const auto object = make();
            for (const auto& [key, value] : keys) {
                const flinch_status status = value == "map.png"
                                                 ? set_image(object.get(), key.c_str(), &image_, "map.png")
                                                 : set_json(object.get(), key.c_str(), value.dump().c_str());
                ASSERT_EQ(status, FLINCH_OK) << flinch_last_error();
            }
            ASSERT_EQ(json::parse(write(object.get())), wanted);
        }
    }

    static void fill(Record record) {
        fill_in(record, MapImage::from(filled({1, 1}, gray8, {}).view(), "map.png").value());
        vary(record);
    }

private:
    std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed)
    std::uint8_t pixel_ = 0;
    flinch_image image_{&pixel_, 1, 1, 0, FLINCH_GRAY, FLINCH_U8, 0};
};

TEST_F(DottedKeys, NoneOfAnEffectsResetsAnother) {
    for (Effect effect : default_effects()) {
        fill(effect);
        const std::string type(type_name(effect));
        expect_any_order(
            json::parse(to_json(scene_of({effect}, 0)))["effects"][0],
            [&] { return OwnedEffect(flinch_effect_new(type.c_str()), flinch_effect_free); },
            flinch_effect_set_json, flinch_effect_set_image, flinch_effect_to_json);
    }
}

TEST_F(DottedKeys, NoneOfAScenesResetsAnother) {
    Settings settings;
    fill(settings);
    Scene scene;
    scene.set_settings(settings).value();
    expect_any_order(
        json::parse(to_json(scene)), [] { return OwnedScene(flinch_scene_new(), flinch_scene_free); },
        flinch_scene_set_json, flinch_scene_set_image, flinch_scene_to_json);
}

class SpringKeys : public testing::TestWithParam<std::string> {
protected:
    static Spring after(std::initializer_list<std::pair<const char*, double>> keys) {
        const OwnedEffect effect(flinch_effect_new("springy"), flinch_effect_free);
        for (const auto& [key, value] : keys)
            EXPECT_EQ(flinch_effect_set_number(effect.get(), (GetParam() + "." + key).c_str(), value),
                      FLINCH_OK);
        const json written = json::parse(flinch_effect_to_json(effect.get()));
        const json& spring = GetParam() == "spring" ? written["spring"] : written["strength"]["spring"];
        return {spring["stiffness"].get<double>(), spring["damping"].get<double>()};
    }
};
INSTANTIATE_TEST_SUITE_P(Of, SpringKeys, testing::Values("spring", "strength.spring"));

TEST_P(SpringKeys, EachKeepsItsPartner) {
    EXPECT_EQ(after({{"stiffness", 100}, {"damping", 3}}), (Spring{100, 3}));
    EXPECT_EQ(after({{"damping", 3}, {"stiffness", 100}}), (Spring{100, 3}));
    for (const double bounce : {-0.999, -0.4, 0.0, 0.123, 0.7, 1.0}) {
        const Spring wanted = Spring::timed(0.37, bounce);
        EXPECT_EQ(after({{"duration", 0.37}, {"bounce", bounce}}), wanted) << bounce;
        EXPECT_EQ(after({{"bounce", bounce}, {"duration", 9}, {"duration", 0.37}}), wanted) << bounce;
    }
    EXPECT_EQ(after({{"stiffness", 100}, {"bounce", 0.5}}), (Spring{100, 10}));
}

TEST_P(SpringKeys, OneAloneMeansWhatItDoesInAFile) {
    EXPECT_EQ(after({{"duration", 2}}), Spring::timed(2, 0.3));
    EXPECT_EQ(after({{"bounce", 0.8}}), Spring::timed(0.5, 0.8));
    EXPECT_EQ(after({{"damping", 3}}), (Spring{300, 3}));
}

}  // namespace
}  // namespace flinch::test
