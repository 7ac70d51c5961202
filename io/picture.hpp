#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <flinch/image_buffer.hpp>
#include <flinch/limits.hpp>

#include "io/files.hpp"

namespace flinch::io {

enum class FileFormat : std::uint8_t { png, jpeg, webp, tiff, gif };

/// By the extension, in any case.
std::optional<FileFormat> format_of(const Path& path);

inline bool can_animate(FileFormat format) { return format == FileFormat::gif || format == FileFormat::webp; }

/// Upright pixels with the values that the file stores, and what is needed to save them faithfully.
struct Picture {
    struct Storage;

    std::vector<ConstImageView> frames;      // Never empty. Alpha is straight.
    std::vector<int> delays_ms;              // One for each frame of an animation; empty for a still.
    int pages = 1;                           // Of a still. Only the first is read.
    std::shared_ptr<const Storage> storage;  // Null for pixels that came from no file.

    [[nodiscard]] Size size() const { return frames[0].size; }
    [[nodiscard]] PixelFormat format() const { return frames[0].format; }
};

/// Reads PNG, JPEG, WebP, TIFF or GIF, by content. CMYK becomes sRGB unless `keeps_inks`, when its
/// four inks stand in for premultiplied RGBA.
Picture read_picture(const Path& path, bool keeps_inks = false, int most_side = limits::image_side);

/// The same for a file in memory. `path` is for errors.
Picture decode_picture(const Path& path, const std::string& bytes, bool keeps_inks = false,
                       int most_side = limits::image_side);

/// The picture with only the changes that `format` forces: fewer bits, no alpha, or no profile.
Picture fitted_to(FileFormat format, const Picture& picture);

/// The picture as sRGB, or in its wide colour, with 8 bits unless it `keeps_depth`. Where it
/// `may_drop_alpha`, an alpha that is opaque everywhere goes.
Picture for_video(const Picture& picture, bool keeps_depth, bool may_drop_alpha);

/// Primaries and transfer function, as ITU-T H.273 numbers them and a PNG's cICP chunk holds them.
using WideColor = std::array<std::uint8_t, 2>;

std::optional<WideColor> wide_color_of(const Picture& picture);

/// A black picture, to stand as the model for frames that come from no picture file.
Picture blank_picture(Size size, PixelFormat format, std::optional<WideColor> color);

/// The first frame as a screen shows it, in 8-bit sRGB with straight alpha.
ImageBuffer for_display(const Picture& picture);

/// The first frame of a picture file in memory, as a model's texture: 8-bit RGBA with straight alpha. `path` is
/// for errors. With `as_stored`, its colour profile and orientation tag are ignored, as glTF asks.
ImageBuffer decode_texture(const Path& path, const std::string& bytes, bool as_stored);

struct Encoder {
    FileFormat format = FileFormat::png;
    std::optional<int> quality{};               // 1 to 100, for JPEG and WebP.
    std::vector<int> delays_ms{};               // One for each frame; empty for a still.
    std::function<void(double)> on_progress{};  // From 0 to 1.
};

/// Fills one frame. It may be called on any thread and out of order, but one call at a time.
using FramePainter = std::function<void(int frame, const ImageView& target)>;

/// The file for frames that have the size, pixel format, colour profile and other metadata of `model`.
/// Only a couple of frames are in memory at a time. `path` is for errors.
std::string encode_picture(const Path& path, const Picture& model, const Encoder& encoder,
                           const FramePainter& paint);

inline void write_picture(const Path& path, const Picture& model, const Encoder& encoder,
                          const FramePainter& paint) {
    write_file(path, encode_picture(path, model, encoder, paint));
}

std::string encode_png(const ConstImageView& pixels);

/// Saves packed grey, RGB or RGBA pixels as a still.
void write_picture(const Path& path, FileFormat format, const ConstImageView& pixels);

}  // namespace flinch::io
