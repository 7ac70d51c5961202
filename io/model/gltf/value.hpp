#pragma once

#include <optional>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "io/model/bad_model.hpp"

namespace flinch::io::gltf {

/// A place in a file's JSON, which may be absent. Reading it as the wrong type throws a BadModel that names
/// the place, as does reading an absent one with no fallback.
class Value {
public:
    Value() = default;
    explicit Value(const nlohmann::json* json, std::string place = {});

    explicit operator bool() const { return json_ != nullptr; }
    [[nodiscard]] const std::string& place() const { return place_; }

    /// A member of an absent object is absent.
    Value operator[](const std::string& key) const;
    [[nodiscard]] Value extension(const std::string& name) const { return (*this)["extensions"][name]; }
    [[nodiscard]] std::vector<std::string> keys() const;

    /// An absent list is empty.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Value item(std::size_t index) const;
    [[nodiscard]] std::vector<Value> items() const;

    /// From 0 to 2^32 - 1, so that the product of two cannot overflow.
    [[nodiscard]] std::size_t integer(std::optional<std::size_t> fallback = {}) const;
    [[nodiscard]] double number(std::optional<double> fallback = {}) const;
    [[nodiscard]] std::string_view text(std::optional<std::string_view> fallback = {}) const;
    [[nodiscard]] bool is_true() const;

    /// A GLM vector, from a list of its length.
    template <class Vector>
    [[nodiscard]] Vector vector(Vector fallback) const {
        if (!*this) return fallback;
        constexpr std::size_t length = Vector::length();
        if (size() != length) throw expected(fmt::format("{} numbers", length));
        for (int i = 0; i < Vector::length(); ++i) fallback[i] = item(i).number();
        return fallback;
    }

    /// As an index into `list`, and the item that it names.
    [[nodiscard]] std::size_t index_in(const Value& list) const;
    [[nodiscard]] Value item_of(const Value& list) const { return list.item(index_in(list)); }

    [[nodiscard]] BadModel expected(std::string_view what) const;
    [[nodiscard]] BadModel error(std::string_view cause) const { return damaged("{}: {}", place_, cause); }

private:
    const nlohmann::json* json_ = nullptr;
    std::string place_;  // Such as "meshes[2].primitives".
};

}  // namespace flinch::io::gltf
