#include "io/picture/decoding.hpp"

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include <fmt/core.h>

#include "io/picture/conversion.hpp"
#include "io/picture/formats.hpp"
#include "io/video.hpp"

namespace flinch::io {
namespace {

/// Decodes on this thread. libvips's thread pool can lose an error in the last rows, and give a broken
/// picture.
VImage copy_on_this_thread(const VImage& file) {
    VipsImage* const from = file.get_image();
    VImage pixels = VImage::new_memory();
    const std::unique_ptr<VipsRegion, void (*)(void*)> region(vips_region_new(from), g_object_unref);
    if (vips_image_pipelinev(pixels.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, from, nullptr) != 0)
        throw vips::VError();
    constexpr int strip_rows = 16;
    for (int y = 0; y < file.height(); ++y) {
        const VipsRect strip{0, y, file.width(), strip_rows};
        if ((y % strip_rows == 0 && vips_region_prepare(region.get(), &strip) != 0) ||
            vips_image_write_line(pixels.get_image(), y, VIPS_REGION_ADDR(region.get(), 0, y)) != 0)
            throw vips::VError();
    }
    return pixels;
}

/// Signed values are raised by half their range, which keeps their order and puts 0 in the middle.
VImage to_unsigned(const VImage& image) {
    if (image.format() == VIPS_FORMAT_CHAR) return (image + 128).cast(VIPS_FORMAT_UCHAR);
    if (image.format() == VIPS_FORMAT_SHORT) return (image + 32'768).cast(VIPS_FORMAT_USHORT);
    // Most files of 32-bit integers hold heights or 16-bit values, which scaling would flatten. So would the
    // lowest numbers, which mark where there is no data.
    const double least = (image <= -INT32_MAX).ifthenelse(0, image).min();
    const double most = image.max();
    if (least >= 0 && most <= 65'535) return image.cast(VIPS_FORMAT_USHORT);
    const double reach = std::max({-least, most + 1, 32'768.0});
    const VImage scaled = least < 0 ? image.linear(32'768 / reach, 32'768) : image.linear(65'536 / reach, 0);
    return scaled.cast(VIPS_FORMAT_USHORT);
}

/// libvips shows the frames one above the other. This reads them in order, and opens the file again to go
/// back.
class FrameReader {
public:
    FrameReader(Source source, std::string loader, int frames, int height)
        : source_(std::move(source)), loader_(std::move(loader)), frames_(frames), height_(height) {}

    Picture operator()(std::size_t index) {
        const auto frame = static_cast<int>(index);
        Picture picture;
        run_with_vips(source_, [&] {
            // If this throws, the next call starts afresh.
            if (frame < std::exchange(next_, frames_) || frame >= first_ + count_) open_at(frame);
            picture =
                decode_opened(file_.crop(0, (frame - first_) * height_, file_.width(), height_)).picture;
            next_ = frame + 1;
        });
        return picture;
    }

private:
    void open_at(int frame) {
        // One frame is all that a still needs. Doubling keeps the time for a whole animation linear.
        const bool goes_on = frame == first_ + count_;
        count_ = std::min(
            {goes_on ? std::max(2 * count_, 1) : 1, frames_ - frame, (VIPS_MAX_COORD - 1) / height_});
        first_ = frame;
        file_ = open_with_vips(source_, loader_, VImage::option()->set("page", first_)->set("n", count_));
    }

    Source source_;
    std::string loader_;
    int frames_;
    int height_;
    VImage file_;
    int first_ = 0;  // These two say which frames `file_` shows.
    int count_ = 0;
    int next_ = 0;
};

}  // namespace

FileError Source::damaged(std::string_view cause) const {
    return {path, fmt::format("the picture is damaged or cut off: {}", cause)};
}

FileError Source::unsupported(std::string_view cause) const {
    return {path, fmt::format("this kind of {} cannot be read: {}; {}", format, cause, readable_formats())};
}

void Source::check_size(double width, double height) const {
    if (std::max(width, height) > most_side || width * height > limits::image_pixels) {
        throw FileError(path, fmt::format("{}x{} is over the limit of {} pixels a side, or {} in all", width,
                                          height, most_side, limits::image_pixels));
    }
}

void run_with_vips(const Source& source, const std::function<void()>& work) {
    start_vips();
    // libvips has one buffer for the messages of all threads. So work runs beside other work, and only if it
    // has something to tell does it run again, alone.
    static std::shared_mutex messages;
    const auto libjpeg_warned = [](const std::string& warnings) { return warnings.contains("read gave"); };
    try {
        const std::shared_lock lock(messages);
        take_vips_warnings();
        work();
        if (!libjpeg_warned(take_vips_warnings())) return;
    } catch (const vips::VError&) {  // NOLINT(bugprone-empty-catch): the second run reports it.
    }

    const std::lock_guard lock(messages);
    vips_error_clear();
    try {
        work();
    } catch (const vips::VError& error) {
        const std::string cause = cause_of(error);
        for (const char* words :
             {"support", "not configured", "not implemented", "can not handle", "samples out of range"}) {
            if (cause.contains(words)) throw source.unsupported(cause);
        }
        if (cause.ends_with("_source\" not found"))
            throw source.unsupported("this libvips was built without it");
        throw source.damaged(cause);
    }
    // libjpeg paints over most damage, and only warns of it. Stray bytes do no harm.
    const std::string warnings = take_vips_warnings();
    if (const std::size_t at = warnings.find("Corrupt JPEG data"); at != std::string::npos) {
        const std::string line = warnings.substr(at, warnings.find('\n', at) - at);
        if (!line.contains("extraneous")) throw source.damaged(line);
    }
}

VImage open_with_vips(const Source& source, const std::string& loader, vips::VOption* options) {
    VImage image;
    VImage::call(
        (loader + "_source").c_str(),
        options->set("source", vips::VSource::new_from_memory(source.bytes.data(), source.bytes.size()))
            ->set("access", VIPS_ACCESS_SEQUENTIAL)
            ->set("fail_on", VIPS_FAIL_ON_ERROR)
            ->set("out", &image));
    source.check_size(image.width(), vips_image_get_page_height(image.get_image()));
    return image;
}

Decoded decode_opened(const VImage& file) {
    VImage image = copy_on_this_thread(file);
    Decoded decoded;
    if (image.coding() == VIPS_CODING_RAD) image = image.rad2float();
    const VipsInterpretation space = image.interpretation();
    if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABQ ||
        space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_XYZ) {
        image = image.colourspace(VIPS_INTERPRETATION_RGB16).copy();
        image.remove(VIPS_META_ICC_NAME);
    }
    const VipsBandFormat depth = image.format();
    if (vips_band_format_iscomplex(depth) != FALSE) throw vips::VError("complex numbers are not supported");
    if (depth == VIPS_FORMAT_DOUBLE) {
        image = image.cast(VIPS_FORMAT_FLOAT);
    } else if (depth != VIPS_FORMAT_UCHAR && depth != VIPS_FORMAT_USHORT && depth != VIPS_FORMAT_FLOAT) {
        image = to_unsigned(image);
    }
    const bool has_spare_bands = image.bands() > 4;
    if (has_spare_bands && space == VIPS_INTERPRETATION_CMYK) {
        image = icc_to_srgb(image).copy();
        image.remove(VIPS_META_ICC_NAME);
    }
    decoded.is_read_whole = image.format() == depth && !has_spare_bands;
    decoded.picture =
        picture_of(image.bands() > 4 ? image.extract_band(0, VImage::option()->set("n", 4)) : image);
    return decoded;
}

Decoded decode_with_vips(const Source& source, const std::string& loader) {
    Decoded decoded;
    run_with_vips(source, [&] { decoded = decode_opened(open_with_vips(source, loader)); });
    return decoded;
}

Decoded decode_animation_with_vips(const Source& source, const std::string& loader) {
    Decoded decoded;
    run_with_vips(source, [&] {
        const VImage file = open_with_vips(source, loader);
        decoded = decode_opened(file);
        decoded.picture.tags.exif = Exif::read(blob_of(file, VIPS_META_EXIF_NAME));
        decoded.picture.tags.xmp = Xmp::read(blob_of(file, VIPS_META_XMP_NAME));
        const int frames = vips_image_get_n_pages(file.get_image());
        if (frames < 2) return;

        auto& [delays_ms, plays] = decoded.timing;
        if (has(file, "delay")) delays_ms = file.get_array_int("delay");
        if (has(file, "loop")) plays = file.get_int("loop");
        delays_ms.resize(frames);
        // Players show frames that claim next to no time for a tenth of a second.
        std::ranges::replace_if(delays_ms, [](int delay) { return delay <= 10; }, 100);
        decoded.frame = FrameReader(source, loader, frames, file.height());
    });
    return decoded;
}

Decoded decode_with_ffmpeg(const Source& source, const char* decoder) {
    const auto check_size = [&](Size size) { source.check_size(size.width, size.height); };
    std::optional<ImageBuffer> pixels = still_decoder(source.path)(source.bytes, decoder, check_size);
    // FFmpeg gives one error for both.
    if (!pixels) throw source.unsupported("it is cut off, or in a rare variant of the format");
    const auto owner = std::make_shared<ImageBuffer>(std::move(*pixels));
    return {without_unused_alpha({owner->view(), owner})};
}

}  // namespace flinch::io
