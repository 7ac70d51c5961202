#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/model/binary.hpp"

// The tables of a PLY file, with no meaning given to them yet.
namespace flinch::io {

struct PlyProperty {
    std::string name;  // In lower case.
    Scalar type = Scalar::f32;
    bool is_list = false;
    Scalar length_type = Scalar::u8;
    std::vector<double> values{};  // Of all rows, one after another.
    std::vector<std::uint32_t> starts{
        0};  // For a list, where each row's values start, and the last one's end.

    [[nodiscard]] std::span<const double> list_at(std::size_t row) const {
        return std::span(values).subspan(starts[row], starts[row + 1] - starts[row]);
    }
};

struct PlyElement {
    using Names = std::initializer_list<std::string_view>;

    std::string name;  // In lower case.
    std::size_t count = 0;
    std::vector<PlyProperty> properties{};

    /// The first property of that kind with one of the names, or null.
    [[nodiscard]] const PlyProperty* scalar(Names names) const { return find(names, false); }
    [[nodiscard]] const PlyProperty* list(Names names) const { return find(names, true); }

    [[nodiscard]] const PlyProperty* find(Names names, bool is_list) const;
};

struct PlyFile {
    std::vector<std::string> comments;
    std::vector<PlyElement> elements;
};

/// Reads text, little-endian or big-endian data. Throws BadModel.
PlyFile parse_ply(std::string_view bytes);

}  // namespace flinch::io
