#include "io/video/tone_mapper.hpp"

#include <algorithm>
#include <cmath>

extern "C" {
#include <libavutil/pixfmt.h>
}

#include "io/srgb.hpp"

namespace flinch::io::video {
namespace {

constexpr int values = 1 << 16;
constexpr double paper_nits = 203;  // ITU-R BT.2408.

/// Linear light to BT.709's primaries, a row at a time.
constexpr std::array from_bt2020{1.6605F,  -0.5876F, -0.0728F, -0.1246F, 1.1329F,
                                 -0.0083F, -0.0182F, -0.1006F, 1.1187F};
constexpr std::array from_p3{1.2249F, -0.2249F, 0.0F, -0.0421F, 1.0421F, 0.0F, -0.0196F, -0.0786F, 1.0983F};
constexpr std::array unchanged{1.0F, 0.0F, 0.0F, 0.0F, 1.0F, 0.0F, 0.0F, 0.0F, 1.0F};

/// The curves of ITU-R BT.2100, with HLG on a screen of 1,000 nits. Any other counts as sRGB's.
double light_of(double signal, int transfer) {
    if (transfer == AVCOL_TRC_SMPTE2084) {
        const double root = std::pow(signal, 1 / 78.84375);
        return std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root),
                        1 / 0.1593017578125) *
               10'000 / paper_nits;
    }
    if (transfer == AVCOL_TRC_ARIB_STD_B67) {
        const double scene = signal <= 0.5 ? signal * signal / 3
                                           : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
        return std::pow(scene, 1.2) * 1000 / paper_nits;
    }
    return decode_srgb(signal);
}

/// What to scale a colour by, given its brightest channel. Darker ones stay, and the rest approach 1.
float roll_off(float brightest) {
    constexpr float knee = 0.5F;
    const float excess = brightest - knee;
    return excess <= 0 ? 1 : (knee + (1 - knee) * excess / (excess + 1 - knee)) / brightest;
}

}  // namespace

ToneMapper::ToneMapper(std::array<std::uint8_t, 2> code_points)
    : matrix_(code_points[0] == AVCOL_PRI_BT2020     ? from_bt2020
              : code_points[0] == AVCOL_PRI_SMPTE432 ? from_p3
                                                     : unchanged),
      is_hdr_(code_points[1] == AVCOL_TRC_SMPTE2084 || code_points[1] == AVCOL_TRC_ARIB_STD_B67) {
    for (int i = 0; i < values; ++i) {
        const double share = i / (values - 1.0);
        light_.push_back(static_cast<float>(light_of(share, code_points[1])));
        encoded_.push_back(static_cast<std::uint16_t>(std::lround(encode_srgb(share) * (values - 1))));
    }
}

void ToneMapper::to_srgb(const ImageView& pixels) const {
    const int channels = pixels.format.channel_count();
    for (int y = 0; y < pixels.size.height; ++y) {
        auto* pixel = reinterpret_cast<std::uint16_t*>(pixels.at(0, y));
        for (int x = 0; x < pixels.size.width; ++x, pixel += channels) {
            std::array<float, 3> color{};
            for (int i = 0; i < 9; ++i) color[i / 3] += matrix_[i] * light_[pixel[i % 3]];
            const float scale = is_hdr_ ? roll_off(std::ranges::max(color)) : 1;
            for (int c = 0; c < 3; ++c)
                pixel[c] = encoded_[static_cast<std::size_t>(std::clamp(color[c] * scale, 0.0F, 1.0F) *
                                                             (values - 1))];
        }
    }
}

}  // namespace flinch::io::video
