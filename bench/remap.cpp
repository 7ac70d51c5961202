#include <opencv2/imgproc.hpp>

#include <flinch/cpu_renderer.hpp>

#include "bench/frames.hpp"

namespace flinch::bench {
namespace {

/// Where each pixel reads from, found by bending a picture of the pixels' own coordinates.
cv::Mat positions_of(const Scene& scene, Size size) {
    cv::Mat identity(size.height, size.width, CV_32FC2);
    identity.forEach<cv::Vec2f>([](cv::Vec2f& pixel, const int* at) { pixel = cv::Vec2i(at[1], at[0]); });
    const ImageView view{identity.data, size, {Channels::gray_alpha, Sample::f32, Alpha::premultiplied}};
    CpuRenderer().render_plane(scene, view, view, {size}).value();  // Which takes no colour.
    return identity;
}

cv::Mat matrix_of(const ConstImageView& image) {
    constexpr std::array depths{CV_8U, CV_16U, CV_32F};
    return {image.size.height, image.size.width,
            CV_MAKETYPE(depths[static_cast<int>(image.format.sample)], image.format.channel_count()),
            const_cast<void*>(image.pixels)};
}

struct Remap {
    cv::Mat source;
    cv::Mat target;

    Remap(Frames& frames, std::size_t plane, int threads)
        : source(matrix_of(frames.source(plane))), target(matrix_of(frames.target(plane))) {
        cv::setNumThreads(threads);
    }

    void operator()(const cv::Mat& first, const cv::Mat& second) const {
        cv::remap(source, target, first, second, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    }
};

/// The same positions in each form that cv::remap takes.
std::array<std::pair<cv::Mat, cv::Mat>, 3> map_types_of(const cv::Mat& packed) {
    std::vector<cv::Mat> planes;
    cv::split(packed, planes);
    cv::Mat whole;
    cv::Mat fraction;
    cv::convertMaps(packed, {}, whole, fraction, CV_16SC2);
    return {{{packed, {}}, {planes[0], planes[1]}, {whole, fraction}}};
}

}  // namespace

std::string opencv_version() { return cv::getVersionString(); }

std::vector<Draw> remap_ready(const Scene& scene, Frames& frames, int threads) {
    std::vector<Draw> variants(3, [](double) {});
    for (std::size_t plane = 0; plane < frames.planes(); ++plane) {
        const Remap remap(frames, plane, threads);
        const auto maps = map_types_of(positions_of(scene, frames.source(plane).size));
        for (std::size_t i = 0; i < maps.size(); ++i) {
            variants[i] = [remap, earlier_planes = variants[i], map = maps[i]](double time) {
                earlier_planes(time);
                remap(map.first, map.second);
            };
        }
    }
    return variants;
}

std::vector<Draw> remap_whole(const Scene& scene, Frames& frames, int threads) {
    const Remap remap(frames, 0, threads);
    const cv::Size frame = remap.target.size();
    cv::Mat small;
    cv::resize(positions_of(scene, frames.source().size), small, {256, 256});
    std::vector<cv::Mat> planes;
    cv::split(small, planes);
    return {[=, packed = cv::Mat()](double) mutable {
                cv::resize(small, packed, frame);
                remap(packed, {});
            },
            [=, x = cv::Mat(), y = cv::Mat()](double) mutable {
                cv::resize(planes[0], x, frame);
                cv::resize(planes[1], y, frame);
                remap(x, y);
            }};
}

}  // namespace flinch::bench
