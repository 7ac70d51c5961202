#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <mutex>

#include <fmt/core.h>

#include "io/picture/formats.hpp"

namespace flinch::io {
namespace {

struct Writer {
    FileFormat format;
    std::array<std::string_view, 3> extensions;
    int most_side;
    std::string (*encode)(const Target&);
};

constexpr auto writers = std::to_array<Writer>({
    {FileFormat::png, {".png"}, VIPS_MAX_COORD, encode_png},
    {FileFormat::jpeg, {".jpg", ".jpeg", ".jfif"}, 65'500, encode_jpeg},
    {FileFormat::webp, {".webp"}, 16'383, encode_webp},
    {FileFormat::tiff, {".tif", ".tiff"}, VIPS_MAX_COORD, encode_tiff},
    {FileFormat::gif, {".gif"}, 65'500, encode_gif},
    {FileFormat::avif, {".avif"}, 16'384, encode_avif},
    {FileFormat::exr, {".exr"}, VIPS_MAX_COORD, encode_exr},
});

const Writer& writer_of(FileFormat format) { return *std::ranges::find(writers, format, &Writer::format); }

/// Serves frames to libvips as one tall image, drawing each when it is first asked for.
class FrameStream {
public:
    FrameStream(Picture first, const FrameSource& draw, FileFormat format)
        : shown_(std::move(first)), draw_(draw), format_(format) {}

    /// The image must not outlive this stream.
    VImage image(const Timing& timing) {
        const std::lock_guard lock(
            mutex_);  // Hands the stream to libvips' threads in ThreadSanitizer's sight.
        const VImage stream(vips_image_new());
        VipsImage* const raw = stream.get_image();
        if (vips_image_pipelinev(raw, VIPS_DEMAND_STYLE_THINSTRIP, image_of(shown_).get_image(), nullptr) !=
            0)
            throw vips::VError();
        raw->Ysize = shown_.size().height * static_cast<int>(timing.delays_ms.size());
        if (vips_image_generate(raw, nullptr, generate, nullptr, this, nullptr) != 0) throw vips::VError();
        // Its threads ask for rows out of order, and going back would make the input decode again.
        VImage in_order = stream.sequential().copy();
        in_order.set(VIPS_META_PAGE_HEIGHT, shown_.size().height);
        in_order.set("delay", timing.delays_ms);
        in_order.set("loop", timing.plays);
        return in_order;
    }

    /// An exception cannot pass through libvips, so it waits here.
    void rethrow() {
        const std::lock_guard lock(mutex_);
        if (failure_) std::rethrow_exception(failure_);
    }

private:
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
        const int height = shown_.size().height;
        for (int y = area.top; y < area.top + area.height; ++y) {
            if (std::exchange(frame_, y / height) != frame_) shown_ = fitted_to(format_, draw_(frame_));
            std::memcpy(VIPS_REGION_ADDR(region, area.left, y), shown_.pixels.at(area.left, y % height),
                        VIPS_REGION_SIZEOF_LINE(region));
        }
    }

    Picture shown_;
    int frame_ = 0;
    const FrameSource& draw_;
    FileFormat format_;
    std::mutex mutex_;
    std::exception_ptr failure_;
};

Target target_for(const Path& path, Picture picture, const Encoder& encoder) {
    const auto [width, height] = picture.size();
    if (const int most = writer_of(encoder.format).most_side; std::max(width, height) > most) {
        throw FileError(
            path, fmt::format("{}x{} is over this format's limit of {} pixels a side; use PNG or TIFF", width,
                              height, most));
    }
    if (encoder.format == FileFormat::jpeg) picture = flattened(std::move(picture), {1, 1, 1});
    picture = fitted_to(encoder.format, std::move(picture));
    if (!encoder.keeps_metadata) picture.tags.remove_private();
    picture.tags.complete(picture.tags.summary());
    return {path, picture, image_of(picture), encoder.quality};
}

FileError cannot_encode(const Path& path, const vips::VError& error) {
    const std::string cause = cause_of(error);
    if (cause.ends_with("save_buffer\" not found"))
        return {path, "this libvips was built without a writer for the format; choose another"};
    return {path, "cannot encode: " + cause};
}

}  // namespace

std::optional<FileFormat> format_of(const Path& path) {
    const std::string extension = extension_of(path);
    for (const Writer& writer : writers) {
        if (!extension.empty() && std::ranges::contains(writer.extensions, extension)) return writer.format;
    }
    return {};
}

std::string take_bytes(VipsBlob* blob) {
    const std::unique_ptr<VipsArea, void (*)(VipsArea*)> area(VIPS_AREA(blob), vips_area_unref);
    return {static_cast<const char*>(area->data), area->length};
}

std::string encode_picture(const Path& path, Picture picture, const Encoder& encoder) {
    try {
        return writer_of(encoder.format).encode(target_for(path, std::move(picture), encoder));
    } catch (const vips::VError& error) {
        throw cannot_encode(path, error);
    }
}

std::string encode_animation(const Path& path, const FrameSource& draw, const Timing& timing,
                             const Encoder& encoder) {
    Target target = target_for(path, draw(0), encoder);
    const std::size_t most_frames = (VIPS_MAX_COORD - 1) / target.picture.size().height;
    if (timing.delays_ms.size() > most_frames) {
        throw FileError(path, fmt::format("{} frames are over the limit of {} at this size",
                                          timing.delays_ms.size(), most_frames));
    }
    FrameStream stream(target.picture, draw, encoder.format);
    try {
        target.image = stream.image(timing);
        target.is_animated = true;
        std::string bytes = writer_of(encoder.format).encode(target);
        stream.rethrow();  // libvips can lose an error in the last rows.
        return bytes;
    } catch (const vips::VError& error) {
        stream.rethrow();
        throw cannot_encode(path, error);
    }
}

}  // namespace flinch::io
