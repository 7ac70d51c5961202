#pragma once

#include "io/vips.hpp"

// What the decoders of single formats share.
namespace flinch::io {

/// A picture file in memory, whose format is known.
struct Source {
    Path path;
    std::string_view bytes;
    std::string_view format;  // Its name, for messages.
    int most_side;

    [[nodiscard]] FileError damaged(std::string_view cause) const;

    /// For a file that may well be valid. It lists the formats that can be read.
    [[nodiscard]] FileError unsupported(std::string_view cause) const;

    /// Refuses an outsize picture. Call it before decoding any pixel.
    void check_size(double width, double height) const;
};

/// What a decoder gives. See PictureFile.
struct Decoded {
    Picture picture{};  // The first frame, before its Exif orientation is applied.
    int pages = 1;
    bool is_read_whole = true;
    bool may_hide_hdr = false;  // Only the video codec's own header says what its colours are.
    Timing timing{};
    std::function<Picture(std::size_t)>
        frame{};  // Of an animation: the pixels alone. The source must outlive it.
};

/// Runs calls that report through libvips, and turns its errors into FileError. `work` may run twice.
void run_with_vips(const Source& source, const std::function<void()>& work);

/// Reads the header with one of libvips' loaders, such as "pngload", and checks its size. For run_with_vips.
VImage open_with_vips(const Source& source, const std::string& loader,
                      vips::VOption* options = VImage::option());

/// Decodes an opened image into grey, RGB or CMYK, of 8 or 16 unsigned bits or float. For run_with_vips.
Decoded decode_opened(const VImage& file);

/// Those three together.
Decoded decode_with_vips(const Source& source, const std::string& loader);

/// The same for a loader whose pages are the frames of an animation. It takes the Exif and XMP that libvips
/// finds.
Decoded decode_animation_with_vips(const Source& source, const std::string& loader);

/// With one of FFmpeg's decoders, such as "bmp".
Decoded decode_with_ffmpeg(const Source& source, const char* decoder);

}  // namespace flinch::io
