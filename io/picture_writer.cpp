#include <array>
#include <cstring>
#include <exception>
#include <mutex>
#include <utility>

#include <fmt/core.h>

#include <flinch/image_buffer.hpp>

#include "io/png_chunks.hpp"
#include "io/vips.hpp"

namespace flinch::io {
namespace {

/// Serves frames to libvips as one tall image, painting each when it is first asked for.
class FrameStream {
public:
    FrameStream(const Picture& model, const FramePainter& paint)
        : size_(model.size()), format_(model.format()), paint_(paint) {}

    /// The image must not outlive this stream, nor `model`, whose metadata it takes.
    VImage image(const VImage& model, int frames) {
        const std::lock_guard lock(
            mutex_);  // Hands the stream to libvips' threads in ThreadSanitizer's sight.
        const VImage stream(vips_image_new());
        VipsImage* const raw = stream.get_image();
        if (vips_image_pipelinev(raw, VIPS_DEMAND_STYLE_THINSTRIP, model.get_image(), nullptr) != 0)
            throw vips::VError();
        raw->Ysize = size_.height * frames;
        if (vips_image_generate(raw, nullptr, generate, nullptr, this, nullptr) != 0) throw vips::VError();
        return stream.copy();
    }

    /// A painter's exception cannot pass through libvips, so it waits here.
    void rethrow() {
        const std::lock_guard lock(mutex_);
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    struct Slot {
        int frame = -1;
        ImageBuffer pixels;
    };

    static int generate(VipsRegion* region, void*, void* self, void*, gboolean*) {
        auto& stream = *static_cast<FrameStream*>(self);
        const std::lock_guard lock(stream.mutex_);
        if (stream.failure_) return -1;
        try {
            stream.fill(region);
            return 0;
        } catch (...) {
            stream.failure_ = std::current_exception();
            return -1;
        }
    }

    void fill(VipsRegion* region) {
        const VipsRect& area = region->valid;
        for (int y = area.top; y < area.top + area.height; ++y) {
            const int frame = y / size_.height;
            Slot& slot = slots_[frame % slots_.size()];
            if (slot.frame < 0) slot.pixels = {size_, format_};
            if (std::exchange(slot.frame, frame) != frame) paint_(frame, slot.pixels.view());
            std::memcpy(VIPS_REGION_ADDR(region, area.left, y),
                        slot.pixels.view().at(area.left, y % size_.height), VIPS_REGION_SIZEOF_LINE(region));
        }
    }

    Size size_;
    PixelFormat format_;
    const FramePainter& paint_;
    std::array<Slot, 2> slots_;  // libvips' threads straddle the boundary between two frames.
    std::mutex mutex_;
    std::exception_ptr failure_;
};

VipsBlob* encode(const VImage& image, const Encoder& encoder) {
    const bool is_animated = !encoder.delays_ms.empty();
    vips::VOption* const options = VImage::option();
    switch (encoder.format) {
        case FileFormat::jpeg:
            return image.jpegsave_buffer(
                options->set("Q", encoder.quality.value_or(95))->set("optimize_coding", true));
        case FileFormat::webp:  // For lossless, Q is the effort spent.
            return image.webpsave_buffer(options->set("lossless", !is_animated && !encoder.quality)
                                             ->set("Q", encoder.quality.value_or(is_animated ? 90 : 25))
                                             ->set("smart_subsample", true)
                                             ->set("effort", 2));
        case FileFormat::tiff:
            return image.tiffsave_buffer(
                options->set("compression", VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE)
                    ->set("predictor", image.format() == VIPS_FORMAT_FLOAT
                                           ? VIPS_FOREIGN_TIFF_PREDICTOR_FLOAT
                                           : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL)
                    ->set("bigtiff", VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()) > 3U << 30U));
        case FileFormat::gif: return image.gifsave_buffer(options->set("effort", is_animated ? 4 : 7));
        case FileFormat::png: break;
    }
    return image.pngsave_buffer(
        options->set("compression", 3)
            ->set("filter", VIPS_FOREIGN_PNG_FILTER_SUB | VIPS_FOREIGN_PNG_FILTER_UP));
}

std::string take_bytes(VipsBlob* blob) {
    const std::unique_ptr<VipsArea, void (*)(VipsArea*)> area(VIPS_AREA(blob), vips_area_unref);
    return {static_cast<const char*>(area->data), area->length};
}

void check_capacity(const Path& path, Size size, const Encoder& encoder) {
    const int most_side = encoder.format == FileFormat::webp ? 16'383
                          : encoder.format == FileFormat::png || encoder.format == FileFormat::tiff
                              ? VIPS_MAX_COORD
                              : 65'500;
    if (std::max(size.width, size.height) > most_side) {
        throw FileError(path,
                        fmt::format("{}x{} is over this format's limit of {} pixels a side; use PNG or TIFF",
                                    size.width, size.height, most_side));
    }
    const std::size_t most_frames = (VIPS_MAX_COORD - 1) / size.height;
    if (encoder.delays_ms.size() > most_frames) {
        throw FileError(path, fmt::format("{} frames are over the limit of {} at this size",
                                          encoder.delays_ms.size(), most_frames));
    }
}

void report_progress(const VImage& image, std::function<void(double)>& on_progress) {
    const auto report = [](VipsImage*, VipsProgress* progress, std::function<void(double)>* callback) {
        (*callback)(static_cast<double>(progress->npels) / static_cast<double>(progress->tpels));
    };
    vips_image_set_progress(image.get_image(), TRUE);
    g_signal_connect(image.get_image(), "eval", G_CALLBACK(+report), &on_progress);
}

}  // namespace

std::optional<FileFormat> format_of(const Path& path) {
    constexpr std::array<std::pair<const char*, FileFormat>, 7> extensions{{{".png", FileFormat::png},
                                                                            {".jpg", FileFormat::jpeg},
                                                                            {".jpeg", FileFormat::jpeg},
                                                                            {".webp", FileFormat::webp},
                                                                            {".tif", FileFormat::tiff},
                                                                            {".tiff", FileFormat::tiff},
                                                                            {".gif", FileFormat::gif}}};
    for (const auto& [extension, format] : extensions) {
        if (extension_of(path) == extension) return format;
    }
    return {};
}

std::string encode_picture(const Path& path, const Picture& model, const Encoder& encoder,
                           const FramePainter& paint) {
    check_capacity(path, model.size(), encoder);
    FrameStream stream(model, paint);
    auto on_progress = encoder.on_progress;
    std::string bytes;
    std::string png_chunks = model.storage ? model.storage->png_color_chunks : "";
    try {
        const int frames = std::max(1, static_cast<int>(encoder.delays_ms.size()));
        const VImage metadata = image_of(model);
        VImage image = fitted_to(encoder.format, stream.image(metadata, frames)).copy();
        // An input's palette would not hold the colours that resampling makes.
        for (const char* field :
             {"delay", "gif-delay", "gif-palette", "palette-bit-depth", VIPS_META_N_PAGES})
            image.remove(field);
        image.set(VIPS_META_PAGE_HEIGHT, model.size().height);
        if (frames > 1) image.set("delay", encoder.delays_ms);
        if (model.frames.size() == 1) image.set("loop", 0);
        if (encoder.format == FileFormat::png && has(image, VIPS_META_ICC_NAME)) {
            png_chunks.insert(0, png_profile_chunk(profile_of(image)));
            image.remove(VIPS_META_ICC_NAME);
        }
        if (on_progress) report_progress(image, on_progress);

        bytes = take_bytes(encode(image, encoder));
        stream.rethrow();  // libvips can lose an error in the last rows.
    } catch (const vips::VError& error) {
        stream.rethrow();
        const std::string cause = cause_of(error);
        if (cause.ends_with("save_buffer\" not found"))
            throw FileError(path, "this libvips was built without a writer for the format; choose another");
        throw FileError(path, "cannot encode: " + cause);
    }
    if (encoder.format == FileFormat::png) insert_png_chunks(bytes, png_chunks);
    return bytes;
}

std::string encode_png(const ConstImageView& pixels) {
    Picture picture;
    picture.frames = {pixels};
    return take_bytes(encode(image_of(picture), {}));
}

void write_picture(const Path& path, FileFormat format, const ConstImageView& pixels) {
    Picture picture;
    picture.frames = {pixels};
    const auto copy = [&](int, const ImageView& target) {
        std::memcpy(target.pixels, pixels.pixels,
                    static_cast<std::size_t>(target.row_bytes() * target.size.height));
    };
    write_picture(path, picture, {format}, copy);
}

}  // namespace flinch::io
