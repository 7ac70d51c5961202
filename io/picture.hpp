#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <flinch/effect_parts.hpp>
#include <flinch/image_buffer.hpp>
#include <flinch/limits.hpp>

#include "io/color/primaries.hpp"
#include "io/color/tone_mapper.hpp"
#include "io/files.hpp"
#include "io/tags/tags.hpp"

namespace flinch::io {

/// What a picture's values mean. With none of this, integers are sRGB and floats are linear light.
struct ColorSpace {
    std::optional<WideColor> wide{};       // It overrules the profile.
    std::string profile{};                 // ICC.
    std::optional<Primaries> primaries{};  // Of linear floats.
    std::string png_chunks{};  // What else a PNG says, such as its gamma. Only a PNG gets it back.
    bool is_cmyk = false;      // The four inks stand in for premultiplied RGBA.

    bool operator==(const ColorSpace&) const = default;
};

/// Upright pixels with the values that the file stores, and what is needed to save them faithfully.
struct Picture {
    ConstImageView pixels{};              // Packed. Alpha is straight, except from OpenEXR.
    std::shared_ptr<const void> owner{};  // Keeps the pixels alive. Null if they are borrowed.
    ColorSpace color{};
    Tags tags{};
    Vec2 pixels_per_mm{72 / 25.4, 72 / 25.4};
    bool fits_half = false;  // Its floats need only 16 bits.

    [[nodiscard]] Size size() const { return pixels.size; }
    [[nodiscard]] PixelFormat format() const { return pixels.format; }

    /// The same picture with other pixels, which it does not own.
    [[nodiscard]] Picture showing(const ConstImageView& other) const {
        return {other, nullptr, color, tags, pixels_per_mm, fits_half};
    }
};

/// When the frames of an animation show.
struct Timing {
    std::vector<int> delays_ms{};  // One for each frame; empty for a still.
    int plays = 0;                 // 0 is for ever.
};

// Reading

/// Whether a file that starts with `head` is in a format that is read.
bool is_picture(const Path& path, std::string_view head);

struct ReadOptions {
    bool keeps_inks = false;  // Or else CMYK becomes sRGB.
    bool is_map = false;      // Its limit is lower, and its colour space does not matter.
};

/// A still or an animation, known by its content. An animation is decoded a frame at a time.
class PictureFile {
public:
    /// `path` may be a built-in name.
    explicit PictureFile(const Path& path, ReadOptions options = {});

    /// From a file in memory. `path` is for errors.
    PictureFile(const Path& path, std::string bytes, ReadOptions options = {});
    ~PictureFile();

    [[nodiscard]] const Timing& timing() const;

    /// The pages, layers and other pictures in the file. Only the first is read.
    [[nodiscard]] int pages() const;

    /// False if the first page has more than is read, such as pixels outside the frame.
    [[nodiscard]] bool is_read_whole() const;

    /// A still has frame 0. Going back in an animation decodes it again from the start.
    Picture frame(std::size_t index);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The first frame.
inline Picture read_picture(const Path& path, ReadOptions options = {}) {
    return PictureFile(path, options).frame(0);
}

/// The first frame of a picture file in memory, as a model's texture: 8-bit RGBA with straight alpha. `path`
/// is for errors. With `as_stored`, its colour profile and orientation tag are ignored, as glTF asks.
ImageBuffer decode_texture(const Path& path, const std::string& bytes, bool as_stored);

// Converting

/// The formats that are written.
enum class FileFormat : std::uint8_t { png, jpeg, webp, tiff, gif, avif, exr };

inline constexpr std::string_view picture_extensions = ".png, .jpg, .webp, .tif, .gif, .avif, .exr";

/// By the extension, in any case.
std::optional<FileFormat> format_of(const Path& path);

inline bool can_animate(FileFormat format) { return format == FileFormat::gif || format == FileFormat::webp; }

inline bool is_lossy(FileFormat format) {
    return format == FileFormat::jpeg || format == FileFormat::webp || format == FileFormat::avif;
}

/// More than 8 bits.
inline bool holds_depth(FileFormat format) { return !can_animate(format) && format != FileFormat::jpeg; }

inline bool holds_inks(FileFormat format) { return format == FileFormat::jpeg || format == FileFormat::tiff; }

/// With no profile, inks or wide colour. Highlights of HDR are rolled off, and floats stay linear.
Picture in_srgb(Picture picture);

/// With an opaque alpha, if it has none.
Picture with_alpha(Picture picture);

/// Drops an alpha that is opaque everywhere.
Picture without_unused_alpha(Picture picture);

/// Laid over an sRGB colour, if it has alpha.
Picture flattened(Picture picture, Color background);

/// With the changes that `format` forces on its colours and depth.
Picture fitted_to(FileFormat format, Picture picture);

/// As RGB or straight RGBA, in sRGB or its wide colour, with 8 bits unless it `keeps_depth`. Where it
/// `may_drop_alpha`, an alpha that is opaque everywhere goes.
Picture for_video(Picture picture, bool keeps_depth, bool may_drop_alpha);

/// As a screen shows it, in 8-bit sRGB with straight alpha.
ImageBuffer for_display(const Picture& picture);

// Writing

struct Encoder {
    FileFormat format = FileFormat::png;
    std::optional<int> quality{};  // 1 to 100, for JPEG, WebP and AVIF.
    bool keeps_metadata = false;   // Or else the location, serial numbers and unknown tags are left out.
};

/// The file's bytes. A JPEG's alpha is laid over white. `path` is for errors.
std::string encode_picture(const Path& path, Picture picture, const Encoder& encoder);

/// Gives one frame, whose pixels need last only until the next call. It may be called on any thread, but one
/// call at a time.
using FrameSource = std::function<Picture(std::size_t frame)>;

/// A GIF or a WebP. All frames must have the size, format and colour space of the first, whose tags it takes.
std::string encode_animation(const Path& path, const FrameSource& draw, const Timing& timing,
                             const Encoder& encoder);

inline std::string encode_png(const ConstImageView& pixels) { return encode_picture({}, {pixels}, {}); }

}  // namespace flinch::io
