#pragma once

#include <map>
#include <vector>

#include "io/bytes.hpp"

// TIFF's image file directories, which are also the layout of Exif. libtiff cannot copy fields that it does
// not know, and libexif cannot read or write them in a TIFF file.
namespace flinch::io {

struct TiffField {
    enum Type : std::uint8_t { byte = 1, ascii = 2, u16 = 3, u32 = 4, rational = 5, undefined = 7, u64 = 16 };

    std::uint16_t type = undefined;
    std::string bytes;       // Little-endian, whatever the file's order.
    std::size_t offset = 0;  // Where they stood in the file.

    /// Of an unsigned integer or rational type. 0 past the last.
    [[nodiscard]] double number(std::size_t index = 0) const;
};

using TiffDirectory = std::map<std::uint16_t, TiffField>;

/// An empty field if there is none.
const TiffField& field_of(const TiffDirectory& directory, std::uint16_t tag);

/// What the first bytes of a TIFF file, or of Exif data, say of the rest.
class TiffLayout {
public:
    explicit TiffLayout(std::string_view file);

    /// A header with no directory yet.
    static std::string header(std::endian order);

    [[nodiscard]] std::endian order() const { return order_; }

    /// Where each directory of the main chain starts.
    [[nodiscard]] std::vector<std::size_t> chain(std::string_view file) const;

    /// Leaves out the fields that reach past the file's end, and is empty for offset 0.
    [[nodiscard]] TiffDirectory read(std::string_view file, std::size_t offset) const;

    [[nodiscard]] TiffDirectory read_first(std::string_view file) const {
        return read(file, number_at(file, word_, word_, order_));
    }

    /// Adds the directory at the end of `file`, and gives a field that points to it. A value that already
    /// stands at its `offset` is not written again.
    TiffField append(std::string& file, const TiffDirectory& directory) const;

    /// Makes an appended directory the only one of the main chain.
    void set_first(std::string& file, const TiffField& pointer) const;

private:
    [[nodiscard]] std::size_t count_bytes() const { return word_ == 8 ? 8 : 2; }
    [[nodiscard]] std::size_t entry_bytes() const { return 4 + 2 * word_; }
    [[nodiscard]] std::size_t entries_at(std::string_view file, std::size_t offset) const;
    [[nodiscard]] std::string reordered(std::string bytes, std::uint16_t type) const;

    std::endian order_;
    std::size_t word_;  // Bytes in an offset: 8 in BigTIFF, and else 4.
};

}  // namespace flinch::io
