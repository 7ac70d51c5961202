#include "cpu/video_planes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <flinch/yuv.hpp>

#include "base/checks.hpp"

namespace flinch::cpu {
namespace {

Sample sample_for(const YuvFormat& format) { return format.bits == 8 ? Sample::u8 : Sample::u16; }

Size chroma_size(Size luma_size, const YuvFormat& format) {
    return {static_cast<int>(std::ceil(luma_size.width / format.chroma_step.x)),
            static_cast<int>(std::ceil(luma_size.height / format.chroma_step.y))};
}

template <class Stored>
Stored load(const std::byte* row, int index) {
    Stored value;
    std::memcpy(&value, row + index * sizeof value, sizeof value);
    return value;
}

/// Each sample of a subsampled plane takes the mean alpha of the pixels that share it.
template <class Stored>
void interleave(const ConstImageView& plane, const ConstImageView& alpha, Size step, const ImageView& both) {
    for (int y = 0; y < plane.size.height; ++y) {
        const std::byte* const values = plane.at(0, y);
        const std::byte* const top = alpha.at(0, y * step.height);
        const std::byte* const bottom = alpha.at(0, std::min((y + 1) * step.height, alpha.size.height) - 1);
        auto* const out = reinterpret_cast<std::array<Stored, 2>*>(both.at(0, y));
        const int width = plane.size.width;
        if (step == Size{1, 1}) {
            for (int x = 0; x < width; ++x) out[x] = {load<Stored>(values, x), load<Stored>(top, x)};
            continue;
        }
        for (int x = 0; x < width; ++x) {
            const int left = x * step.width;
            const int right = std::min(left + step.width, alpha.size.width) - 1;
            const int sum = load<Stored>(top, left) + load<Stored>(top, right) + load<Stored>(bottom, left) +
                            load<Stored>(bottom, right);
            out[x] = {load<Stored>(values, x), static_cast<Stored>((sum + 3) / 4)};
        }
    }
}

template <class Stored>
void extract(const ConstImageView& both, int channel, const ImageView plane) {
    for (int y = 0; y < plane.size.height; ++y) {
        const std::byte* const in = both.at(0, y) + channel * sizeof(Stored);
        std::byte* const out = plane.at(0, y);
        for (int x = 0; x < plane.size.width; ++x)
            std::memcpy(out + x * sizeof(Stored), in + 2 * x * sizeof(Stored), sizeof(Stored));
    }
}

void set_matrices(Video& video, const YuvFormat& format, bool has_chroma) {
    const auto [to_rgb, from_rgb] = matrices_of(format);
    for (std::size_t plane = 0; plane < (has_chroma ? 3 : 1); ++plane) {
        const YuvLevels levels = levels_of(plane, format);
        const double range = levels.span / levels.most;
        for (std::size_t color = 0; color < 3; ++color) {
            const double gain = to_rgb[color][plane] / range;
            video.to_rgb[color][plane] = static_cast<float>(gain);
            video.to_rgb[color][3] -= static_cast<float>(gain * levels.zero);
            video.from_rgb[plane][color] = static_cast<float>(from_rgb[plane][color] * range);
        }
    }
}

}  // namespace

ImageView reuse(ImageBuffer& memory, Size size, PixelFormat format) {
    if (memory.bytes() < static_cast<std::size_t>(size.width) * size.height * format.pixel_bytes()) {
        memory = {};
        memory = {size, format};
    }
    return {memory.view().pixels, size, format};
}

Status check_planes(const ConstYuvView& source, const ConstYuvView& target, const YuvFormat& format) {
    static constexpr std::array<std::string_view, 4> names{"luma", "blue chroma", "red chroma", "alpha"};
    const Size size = source.planes[0].size;
    if (auto status = check_size(size); !status) return status.error().within(names[0]);
    if (auto status = check_numbers({{"format.bits", static_cast<double>(format.bits), {8, 16}}}); !status)
        return status;
    const Size frame = place_of(0, size, format).frame;
    if (auto status = check_size(frame); !status) return status.error().within("format.frame");
    if (auto status = check_numbers(
            {{"format.chroma_step.x", format.chroma_step.x, {1, 4}},
             {"format.chroma_step.y", format.chroma_step.y, {1, 4}},
             {"format.chroma_origin.x", format.chroma_origin.x, {-2, 2}},
             {"format.chroma_origin.y", format.chroma_origin.y, {-2, 2}},
             {"format.red_weight", format.red_weight, {0, 0.45}},
             {"format.blue_weight", format.blue_weight, {0, 0.45}},
             {"format.frame's width over luma's", 1.0 * frame.width / size.width, {0.125, 8}},
             {"format.frame's height over luma's", 1.0 * frame.height / size.height, {0.125, 8}}});
        !status)
        return status;

    const bool has_chroma = source.planes[1].pixels != nullptr || source.planes[2].pixels != nullptr;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const ConstImageView& plane = source.planes[i];
        const bool is_chroma = i == 1 || i == 2;
        if (i > 0 && !(is_chroma && has_chroma) && plane.pixels == nullptr &&
            target.planes[i].pixels == nullptr)
            continue;
        Status status = check_pair(plane, target.planes[i]);
        const Size wanted = is_chroma ? chroma_size(size, format) : size;
        if (status && (plane.size != wanted || plane.format.channels != Channels::gray ||
                       plane.format.sample != sample_for(format))) {
            status = Error{ErrorCode::bad_image, "expected a grey image of " + to_text(wanted) + ", with " +
                                                     (format.bits == 8 ? "8" : "16") + "-bit samples"};
        }
        for (const ConstImageView& read : source.planes) {
            if (status && read.pixels != nullptr && may_overlap(read, target.planes[i]))
                status = Error{ErrorCode::bad_image, "the target overlaps the source"};
        }
        if (!status) return status.error().within(names[i]);
    }
    return {};
}

Video VideoPlanes::prepare(const ConstYuvView& source, const YuvFormat& format, const Field& field) {
    const auto pair_up = format.bits == 8 ? interleave<std::uint8_t> : interleave<std::uint16_t>;
    Video video{};
    for (std::size_t i = 0; i < video.planes.size(); ++i) {
        const Vec2 shared = i == 0 ? Vec2{1, 1} : format.chroma_step;
        const Plane place = place_of(i, source.planes[0].size, format);
        video.grids[i] = {place.origin, place.step};
        Source& plane = video.planes[i];
        plane = {source.planes[i], field.edge, levels_of(i, format).most, place.blank};
        if (source.planes[alpha_plane].pixels == nullptr || plane.image.pixels == nullptr) continue;
        const ImageView both =
            reuse(paired_[i], plane.image.size, {Channels::gray_alpha, sample_for(format)});
        pair_up(plane.image, source.planes[alpha_plane],
                {static_cast<int>(shared.x), static_cast<int>(shared.y)}, both);
        plane.image = both;
    }
    const bool has_chroma = source.planes[1].pixels != nullptr;
    video.joins_chroma = has_chroma && !video.has_alpha() && field.has_color();
    if (video.joins_chroma) {
        Source& chroma = video.planes[1];
        const ImageView both = reuse(paired_[1], chroma.image.size,
                                     {Channels::gray_alpha, sample_for(format), Alpha::premultiplied});
        pair_up(source.planes[1], source.planes[2], {1, 1}, both);
        chroma.image = both;
        chroma.blank_alpha = chroma.blank;
        video.planes[2] = {};
    }
    set_matrices(video, format, has_chroma);
    return video;
}

ImageView VideoPlanes::target_for(const Video& video, std::size_t plane, const YuvView& target) {
    const ConstImageView& read = video.planes[plane].image;
    return read.format.channels == Channels::gray ? target.planes[plane]
                                                  : reuse(drawn_, read.size, read.format);
}

void VideoPlanes::finish(const Video& video, std::size_t plane, const YuvView& target) {
    const ImageView both = target_for(video, plane, target);
    if (both.format.channels == Channels::gray) return;
    const auto take = both.format.sample == Sample::u8 ? extract<std::uint8_t> : extract<std::uint16_t>;
    take(both, 0, target.planes[plane]);
    if (plane == 0) take(both, 1, target.planes[alpha_plane]);
    if (video.joins_chroma) take(both, 1, target.planes[2]);
}

}  // namespace flinch::cpu
