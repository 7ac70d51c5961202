#include "io/tags/tiff_directory.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace flinch::io {
namespace {

constexpr auto little = std::endian::little;

/// Bytes in one value, or 0 for a type that TIFF does not define.
std::size_t size_of(std::uint16_t type) {
    constexpr std::array<std::uint8_t, 19> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    constexpr std::uint16_t utf8 = 129;  // Exif 3.
    return type < sizes.size() ? sizes[type] : type == utf8 ? 1 : 0;
}

}  // namespace

double TiffField::number(std::size_t index) const {
    const auto part = [&](std::size_t at, std::size_t width) {
        return static_cast<double>(number_at(bytes, at, width, little));
    };
    if (type != rational) return part(index * size_of(type), size_of(type));
    const double denominator = part(8 * index + 4, 4);
    return denominator > 0 ? part(8 * index, 4) / denominator : 0;
}

const TiffField& field_of(const TiffDirectory& directory, std::uint16_t tag) {
    static const TiffField none;
    const auto found = directory.find(tag);
    return found != directory.end() ? found->second : none;
}

TiffLayout::TiffLayout(std::string_view file)
    : order_(file.starts_with("MM") ? std::endian::big : little),
      word_(number_at(file, 2, 2, order_) == 43 ? 8 : 4) {}

std::string TiffLayout::header(std::endian order) {
    return (order == little ? "II" : "MM") + bytes_of(42, 2, order) + bytes_of(0, 4);
}

std::vector<std::size_t> TiffLayout::chain(std::string_view file) const {
    std::vector<std::size_t> offsets;
    std::set<std::size_t> seen{0};
    for (std::size_t at = number_at(file, word_, word_, order_);
         at < file.size() && seen.insert(at).second;) {
        offsets.push_back(at);
        at = number_at(file, at + count_bytes() + entries_at(file, at) * entry_bytes(), word_, order_);
    }
    return offsets;
}

TiffDirectory TiffLayout::read(std::string_view file, std::size_t offset) const {
    TiffDirectory directory;
    std::size_t budget = file.size();  // Fields may overlap, and so hold far more than the file does.
    for (std::size_t i = 0; offset != 0 && i < entries_at(file, offset); ++i) {
        const std::size_t entry = offset + count_bytes() + i * entry_bytes();
        const auto type = static_cast<std::uint16_t>(number_at(file, entry + 2, 2, order_));
        const std::size_t size =
            std::min(number_at(file, entry + 4, word_, order_), file.size()) * size_of(type);
        const std::size_t value = entry + 4 + word_;
        const std::size_t at = size <= word_ ? value : number_at(file, value, word_, order_);
        if (size == 0 || size > budget || slice(file, at, size).size() != size) continue;
        budget -= size;
        directory.try_emplace(static_cast<std::uint16_t>(number_at(file, entry, 2, order_)),
                              TiffField{type, reordered(std::string(file.substr(at, size)), type), at});
    }
    return directory;
}

TiffField TiffLayout::append(std::string& file, const TiffDirectory& directory) const {
    const auto add = [&](const std::string& bytes) {
        file.resize(file.size() + file.size() % 2);  // Offsets must be even.
        file += bytes;
        return file.size() - bytes.size();
    };
    std::string entries = bytes_of(directory.size(), count_bytes(), order_);
    for (const auto& [tag, field] : directory) {
        std::string value = reordered(field.bytes, field.type);
        const std::size_t count = value.size() / std::max<std::size_t>(size_of(field.type), 1);
        entries +=
            bytes_of(tag, 2, order_) + bytes_of(field.type, 2, order_) + bytes_of(count, word_, order_);
        if (value.size() > word_) {
            const bool is_there = slice(file, field.offset, value.size()) == value;
            value = bytes_of(is_there ? field.offset : add(value), word_, order_);
        }
        value.resize(word_);
        entries += value;
    }
    return {word_ == 8 ? TiffField::u64 : TiffField::u32,
            bytes_of(add(entries + bytes_of(0, word_)), word_, little)};
}

void TiffLayout::set_first(std::string& file, const TiffField& pointer) const {
    file.replace(word_, word_, reordered(pointer.bytes, pointer.type));
}

std::size_t TiffLayout::entries_at(std::string_view file, std::size_t offset) const {
    return std::min(number_at(file, offset, count_bytes(), order_),
                    slice(file, offset).size() / entry_bytes());
}

std::string TiffLayout::reordered(std::string bytes, std::uint16_t type) const {
    constexpr std::uint16_t signed_rational = 10;
    const std::size_t unit = type == TiffField::rational || type == signed_rational ? 4 : size_of(type);
    for (std::size_t at = 0; order_ != little && at < bytes.size(); at += unit)
        std::reverse(&bytes[at], &bytes[at + unit]);
    return bytes;
}

}  // namespace flinch::io
