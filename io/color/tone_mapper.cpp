#include "io/color/tone_mapper.hpp"

#include <algorithm>
#include <cmath>

#include "io/color/primaries.hpp"
#include "io/srgb.hpp"

namespace flinch::io {
namespace {

constexpr int values = 1 << 16;
constexpr double paper_nits = 203;  // ITU-R BT.2408.

/// The transfer functions that are unlike sRGB's.
enum Transfer : std::uint8_t { linear = 8, pq = 16, hlg = 18 };

/// What to scale a colour by, given its brightest channel. Darker ones stay, and the rest approach 1.
float roll_off(float brightest) {
    constexpr float knee = 0.5F;
    const float excess = brightest - knee;
    return excess <= 0 ? 1 : (knee + (1 - knee) * excess / (excess + 1 - knee)) / brightest;
}

}  // namespace

std::optional<WideColor> wide_color_of(int primaries, int transfer) {
    constexpr int unspecified = 2;
    constexpr int bt709 = 1;
    constexpr int bt2020 = 9;
    const bool is_hdr = transfer == pq || transfer == hlg;
    const WideColor color{static_cast<std::uint8_t>(is_hdr && primaries == unspecified ? bt2020 : primaries),
                          static_cast<std::uint8_t>(transfer == unspecified ? bt709 : transfer)};
    if (is_hdr || transfer == linear || Primaries::numbered(color[0]) != Primaries{}) return color;
    return {};
}

// The curves of ITU-R BT.2100, with HLG on a screen of 1,000 nits.
double light_of(double signal, WideColor color) {
    if (color[1] == pq) {
        const double root = std::pow(signal, 1 / 78.84375);
        return std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root),
                        1 / 0.1593017578125) *
               10'000 / paper_nits;
    }
    if (color[1] == hlg) {
        const double scene = signal <= 0.5 ? signal * signal / 3
                                           : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
        return std::pow(scene, 1.2) * 1000 / paper_nits;
    }
    return color[1] == linear ? signal : decode_srgb(signal);
}

ToneMapper::ToneMapper(WideColor color) : is_hdr_(color[1] == pq || color[1] == hlg) {
    std::ranges::copy(Primaries::numbered(color[0]).to_srgb(), matrix_.begin());
    for (int i = 0; i < values; ++i) {
        const double share = i / (values - 1.0);
        light_.push_back(static_cast<float>(light_of(share, color)));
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

}  // namespace flinch::io
