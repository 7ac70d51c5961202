#include <algorithm>
#include <cmath>
#include <cstring>

#include <flinch/limits.hpp>

#include "base/checks.hpp"
#include "field/map_source.hpp"

namespace flinch {
namespace {

/// One channel of an image, as stored.
class ChannelReader {
public:
    ChannelReader(const ConstImageView& image, Channel channel) : image_(image) {
        const PixelFormat format = image.format;
        auto index = static_cast<int>(channel);
        if (format.is_blue_first() && index < 3) index = 2 - index;
        if (format.channel_count() < 3) index = channel == Channel::alpha ? 1 : 0;
        offset_ = index < format.channel_count() ? index * format.sample_bytes() : -1;
    }

    [[nodiscard]] double white() const { return image_.format.white(); }

    [[nodiscard]] double at(int x, int y) const {
        if (offset_ < 0) return white();  // An image with no alpha is opaque.
        const auto read = [&](auto value) -> double {
            std::memcpy(&value, image_.at(x, y) + offset_, sizeof value);
            return value;
        };
        return image_.format.sample == Sample::u8    ? read(std::uint8_t{})
               : image_.format.sample == Sample::u16 ? read(std::uint16_t{})
                                                     : read(0.0F);
    }

    [[nodiscard]] double level(int x, int y) const { return at(x, y) / white(); }

    /// The level less `neutral`, or exactly 0 if the image's depth can come no closer to that.
    [[nodiscard]] double beyond(double neutral, int x, int y) const {
        const double rounding = image_.format.sample == Sample::f32 ? 0x1p-24 : 0.5001 / white();
        const double difference = level(x, y) - neutral;
        return std::abs(difference) <= rounding ? 0 : difference;
    }

private:
    ConstImageView image_;
    int offset_;
};

std::shared_ptr<Texels> blank_texels(Size size) {
    auto texels = std::make_shared<Texels>();
    texels->size = size;
    texels->values = std::vector<float>(2 * texels->plane_length() * static_cast<std::size_t>(size.height));
    return texels;
}

/// Pads a row whose values are written, and takes them into the bounds. Gives the next row.
float* finish_row(Texels& texels, float* row) {
    const std::size_t length = texels.plane_length();
    const auto width = static_cast<std::size_t>(texels.size.width);
    for (std::size_t x = 0; x < width; ++x) {
        texels.least = std::min(texels.least, row[x]);
        texels.most = std::max(texels.most, row[x]);
    }
    for (std::size_t x = width; x < length; ++x) {
        row[x] = row[x - width];
        row[length + x] = row[length + x - width];
    }
    return row + 2 * length;
}

/// Fills texels with `value(x, y)`, a Vec2.
std::shared_ptr<const Texels> tabulate(Size size, auto value) {
    auto texels = blank_texels(size);
    float* row = texels->values.data();
    for (int y = 0; y < size.height; ++y, row = finish_row(*texels, row)) {
        for (int x = 0; x < size.width; ++x) {
            const Vec2 pair = value(x, y);
            row[x] = static_cast<float>(pair.x);
            row[texels->plane_length() + x] = static_cast<float>(pair.y);
        }
    }
    return texels;
}

/// Pairs of values that can be blurred.
class SoftGrid {
public:
    SoftGrid(Size size, auto value)
        : size_(size),
          cells_(index(0, size.height)),
          sums_(2 * static_cast<std::size_t>(std::max(size.width, size.height))) {
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const Vec2 pair = value(x, y);
                cells_[index(x, y)] = {static_cast<float>(pair.x), static_cast<float>(pair.y)};
            }
        }
    }

    /// By a tent, as two boxes of this radius along each axis. That is under half a side.
    void blur(int radius, bool repeats) {
        for (int pass = 0; pass < 2; ++pass) {
            for (int y = 0; y < size_.height; ++y) box(&cells_[index(0, y)], 1, size_.width, radius, repeats);
            for (int x = 0; x < size_.width; ++x) box(&cells_[x], size_.width, size_.height, radius, repeats);
        }
    }

    [[nodiscard]] Vec2 at(int x, int y) const { return {cells_[index(x, y)][0], cells_[index(x, y)][1]}; }

private:
    using Cell = std::array<float, 2>;

    [[nodiscard]] std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * size_.width + x;
    }

    // Differences of running sums, so that flat ground stays exactly flat.
    void box(Cell* line, std::ptrdiff_t step, int length, int radius, bool repeats) {
        for (int i = -radius; i < length + radius; ++i) {
            const Cell& cell = line[step * (repeats ? (i + length) % length : std::clamp(i, 0, length - 1))];
            sums_[i + radius + 1] = sums_[i + radius] + Vec2{cell[0], cell[1]};
        }
        for (int i = 0; i < length; ++i) {
            const Vec2 mean = (sums_[i + 2 * radius + 1] - sums_[i]) * (1.0 / (2 * radius + 1));
            line[step * i] = {static_cast<float>(mean.x), static_cast<float>(mean.y)};
        }
    }

    Size size_;
    std::vector<Cell> cells_;
    std::vector<Vec2> sums_;
};

std::shared_ptr<const Texels> coverage_of(const ConstImageView& image) {
    const ChannelReader red(image, Channel::red);
    const ChannelReader green(image, Channel::green);
    const ChannelReader blue(image, Channel::blue);
    const ChannelReader alpha(image, Channel::alpha);
    return tabulate(image.size, [&](int x, int y) {
        const double brightness =
            luma[0] * red.level(x, y) + luma[1] * green.level(x, y) + luma[2] * blue.level(x, y);
        return Vec2{brightness * (image.format.alpha == Alpha::straight ? alpha.level(x, y) : 1), 0};
    });
}

}  // namespace

double MapImage::Source::offset_of(double stored) const {
    const auto [neutral, unit] = offset_scale(pixels.format().sample);
    return (stored - neutral) / unit;
}

double MapImage::Source::level_of(double stored) const { return stored / pixels.format().white(); }

const std::shared_ptr<const Texels>& MapImage::Source::texels(Reading reading, Channel channel,
                                                              Channel y_channel) const {
    const Request request{reading, channel, y_channel};
    const std::lock_guard lock(mutex_);
    for (const auto& made : made_) {
        if (made.first == request) return made.second;
    }
    return made_.emplace_front(request, make_texels(reading, channel, y_channel)).second;
}

std::shared_ptr<const Texels> MapImage::Source::make_texels(Reading reading, Channel channel,
                                                            Channel y_channel) const {
    const Size size = pixels.size();
    const ChannelReader first(pixels.view(), channel);
    const ChannelReader second(pixels.view(), y_channel);
    const auto level = [&](int x, int y) { return first.level(x, y); };
    switch (reading) {
        case Reading::offsets:
            return tabulate(size, [&](int x, int y) {
                return Vec2{offset_of(first.at(x, y)), offset_of(second.at(x, y))};
            });
        case Reading::positions:
            return tabulate(size, [&](int x, int y) {
                return Vec2{first.beyond((x + 0.5) / size.width, x, y),
                            -second.beyond(1 - (y + 0.5) / size.height, x, y)};
            });
        case Reading::normals:
            return tabulate(size, [&, blue = ChannelReader(pixels.view(), Channel::blue)](int x, int y) {
                const Vec2 tilt{first.beyond(0.5, x, y), second.beyond(0.5, x, y)};
                const double up = blue.level(x, y) - 0.5;
                return tilt * (1 / std::sqrt(dot(tilt, tilt) + up * up + 1e-30));
            });
        case Reading::coverage: return coverage_of(pixels.view());
        case Reading::level: return tabulate(size, [&](int x, int y) { return Vec2{level(x, y), 0}; });
        case Reading::stretched_level: {
            // A product is not linear between texels, so a small map gets more rows.
            const int rows = size.height * (511 / size.height + 1);
            return tabulate({size.width, rows}, [&](int x, int y) {
                const double down = (y + 0.5) / rows;
                const double row = std::clamp(down * size.height - 0.5, 0.0, size.height - 1.0);
                const auto above = static_cast<int>(row);
                return Vec2{
                    std::lerp(level(x, above), level(x, std::min(above + 1, size.height - 1)), row - above) *
                        (1 - 2 * down),
                    0};
            });
        }
        case Reading::slope:
        case Reading::repeating_slope: break;
    }
    const auto slope = [&](int at, int length, auto read) {
        if (reading == Reading::repeating_slope)
            return (read((at + 1) % length) - read((at + length - 1) % length)) * length / 2;
        const int before = std::max(at - 1, 0);
        const int after = std::min(at + 1, length - 1);
        return (read(after) - read(before)) * length / std::max(after - before, 1);
    };
    const auto slopes = [&](int x, int y) {
        return Vec2{slope(x, size.width, [&](int i) { return level(i, y); }),
                    slope(y, size.height, [&](int j) { return level(x, j); })};
    };
    const int radius = std::min(size.width, size.height) / 128;
    if (pixels.format().sample != Sample::u8 || radius == 0) return tabulate(size, slopes);

    // A gentle hill in 8 bits is a flight of steps, each of which would be a spike of slope. So the part of
    // the slope that rounding could have made is spread out, and cliffs stay sharp.
    const Vec2 gentle = Vec2{1.0 * size.width, 1.0 * size.height} * (2.0 / 255);
    const auto gentle_part = [&](Vec2 v) {
        return Vec2{std::clamp(v.x, -gentle.x, gentle.x), std::clamp(v.y, -gentle.y, gentle.y)};
    };
    SoftGrid spread(size, [&](int x, int y) { return gentle_part(slopes(x, y)); });
    spread.blur(radius, reading == Reading::repeating_slope);
    return tabulate(size, [&](int x, int y) {
        const Vec2 own = slopes(x, y);
        return own - gentle_part(own) + spread.at(x, y);
    });
}

Result<MapImage> MapImage::from(ConstImageView image, std::string name) {
    if (auto status = check_image(image); !status) return status.error();
    if (std::max(image.size.width, image.size.height) > limits::map_side) {
        return error(ErrorCode::over_limit, "the size is {}, over a map's limit of {} pixels a side",
                     {image.size, limits::map_side});
    }

    auto source = std::make_shared<Source>();
    source->name = std::move(name);
    source->pixels = {image.size, image.format};
    for (int y = 0; y < image.size.height; ++y)
        std::memcpy(source->pixels.view().at(0, y), image.at(0, y),
                    static_cast<std::size_t>(image.row_bytes()));
    if (image.format.sample == Sample::f32) {
        const std::span values(static_cast<const float*>(source->pixels.view().pixels),
                               source->pixels.bytes() / sizeof(float));
        const auto bad = std::find_if_not(values.begin(), values.end(),
                                          [](float value) { return ranges::amplitude.contains(value); });
        if (bad != values.end()) {
            const auto pixel = (bad - values.begin()) / image.format.channel_count();
            return check_number(*bad, ranges::amplitude)
                .error()
                .within(filled("pixel ({}, {})", {pixel % image.size.width, pixel / image.size.width}));
        }
    }

    MapImage result;
    result.source_ = std::move(source);
    return result;
}

std::string_view MapImage::name() const { return source_ ? source_->name : std::string_view{}; }

}  // namespace flinch
