#include "io/model/ply_elements.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/model/bad_model.hpp"
#include "io/model/text.hpp"

namespace flinch::io {
namespace {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };

Encoding encoding_named(std::string_view name) {
    if (name == "ascii") return Encoding::text;
    if (name == "binary_little_endian") return Encoding::little_endian;
    if (name == "binary_big_endian") return Encoding::big_endian;
    throw damaged("its header has the unknown format {}", excerpt(name));
}

Scalar type_named(std::string_view name) {
    // In the order of Scalar.
    constexpr std::array classic{"char", "uchar", "short", "ushort", "int", "uint", "float", "double"};
    constexpr std::array sized{"int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"};
    for (std::size_t i = 0; i < classic.size(); ++i) {
        if (name == classic[i] || name == sized[i]) return static_cast<Scalar>(i);
    }
    throw damaged("its header has the unknown type {}", excerpt(name));
}

PlyProperty read_property(Words words) {
    PlyProperty property;
    std::string_view type = words.next();
    property.is_list = type == "list";
    if (property.is_list) {
        property.length_type = type_named(words.next());
        type = words.next();
    }
    property.type = type_named(type);
    property.name = lower_case(words.next());
    return property;
}

/// A number of things that each take a byte or more of the file.
std::size_t as_count(double number, std::size_t file_size) {
    if (!(number >= 0 && number <= static_cast<double>(file_size)) || number != std::floor(number))
        throw damaged("it promises {} items, but has {} bytes", number, file_size);
    return static_cast<std::size_t>(number);
}

Encoding read_header(Lines& lines, PlyFile& file) {
    const std::size_t file_size = lines.rest().size();
    if (lower_case(Words(lines.next().value_or("")).next()) != "ply")
        throw damaged("it does not start with \"ply\"");
    Encoding encoding = Encoding::text;
    while (const auto line = lines.next()) {
        Words words(*line);
        const std::string_view keyword = words.next();
        if (keyword == "end_header") return encoding;
        if (keyword == "format") encoding = encoding_named(words.next());
        if (keyword == "comment" || keyword == "obj_info") file.comments.emplace_back(words.rest());
        if (keyword == "element")
            file.elements.push_back(
                {lower_case(words.next()), as_count(words.next_number().value_or(NAN), file_size)});
        if (keyword == "property") {
            if (file.elements.empty()) throw damaged("its header has a property before any element");
            file.elements.back().properties.push_back(read_property(words));
        }
    }
    throw damaged("its header has no end");
}

/// The numbers after the header, in turn.
class Body {
public:
    Body(std::string_view data, Encoding encoding) : bytes_(data), words_(data), encoding_(encoding) {}

    double next(Scalar type) { return encoding_ == Encoding::text ? next_word() : next_bytes(type); }

private:
    static BadModel cut_off() { return damaged("it ends before all that its header promises"); }

    double next_word() {
        const std::string_view word = words_.next();
        if (const auto number = parse_number(word)) return *number;
        throw word.empty() ? cut_off() : damaged("got {}, expected a number", excerpt(word));
    }

    double next_bytes(Scalar type) {
        const std::size_t size = size_of(type);
        if (bytes_.size() < size) throw cut_off();
        std::array<char, sizeof(double)> value{};
        bytes_.remove_prefix(bytes_.copy(value.data(), size));
        if (encoding_ == Encoding::big_endian) std::ranges::reverse(std::span(value).first(size));
        return load(type, value.data());
    }

    std::string_view bytes_;
    Words words_;
    Encoding encoding_;
};

}  // namespace

const PlyProperty* PlyElement::find(Names names, bool is_list) const {
    const auto found = std::ranges::find_if(properties, [&](const PlyProperty& property) {
        return property.is_list == is_list && std::ranges::contains(names, property.name);
    });
    return found != properties.end() ? &*found : nullptr;
}

PlyFile parse_ply(std::string_view bytes) {
    PlyFile file;
    Lines lines(bytes);
    const Encoding encoding = read_header(lines, file);
    Body body(lines.rest(), encoding);
    for (PlyElement& element : file.elements) {
        if (element.properties.empty()) element.count = 0;
        for (std::size_t row = 0; row < element.count; ++row) {
            for (PlyProperty& property : element.properties) {
                const std::size_t length =
                    property.is_list ? as_count(body.next(property.length_type), bytes.size()) : 1;
                for (std::size_t i = 0; i < length; ++i) property.values.push_back(body.next(property.type));
                if (property.is_list)
                    property.starts.push_back(static_cast<std::uint32_t>(property.values.size()));
            }
        }
    }
    return file;
}

}  // namespace flinch::io
