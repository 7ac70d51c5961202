#include <algorithm>
#include <cmath>
#include <cstring>

#include <flinch/distortion.hpp>

#include "base/checks.hpp"
#include "cpu/point_finder.hpp"
#include "cpu/ring_bins.hpp"
#include "field/map_source.hpp"

namespace flinch {
namespace {

bool is_placeable(Vec2 point) {
    return ranges::position.contains(point.x) && ranges::position.contains(point.y);
}

/// Adds a rectangle to others that do not touch, joining it with those that it does.
void join(std::vector<Rectangle>& rectangles, Rectangle added) {
    const auto right = [](const Rectangle& r) { return r.x + r.size.width; };
    const auto bottom = [](const Rectangle& r) { return r.y + r.size.height; };
    const auto touches = [&](const Rectangle& r) {
        return r.x <= right(added) && added.x <= right(r) && r.y <= bottom(added) && added.y <= bottom(r);
    };
    for (auto other = rectangles.begin();
         (other = std::find_if(rectangles.begin(), rectangles.end(), touches)) != rectangles.end();) {
        const int x = std::min(added.x, other->x);
        const int y = std::min(added.y, other->y);
        added = {
            x, y, {std::max(right(added), right(*other)) - x, std::max(bottom(added), bottom(*other)) - y}};
        rectangles.erase(other);
    }
    rectangles.push_back(added);
}

/// Stores red, green, blue and alpha, which are given as they are stored.
template <class Stored>
void store(std::array<double, 4> values, PixelFormat format, std::byte* out) {
    if (format.is_blue_first()) std::swap(values[0], values[2]);
    for (int c = 0; c < format.channel_count(); ++c) {
        const auto stored = static_cast<Stored>(
            std::is_integral_v<Stored> ? std::clamp(values[c], 0.0, format.white()) + 0.5 : values[c]);
        std::memcpy(out + c * sizeof stored, &stored, sizeof stored);
    }
}

}  // namespace

class Distortion::Impl {
public:
    cpu::Strip strip;
    Scene scene;  // The field borrows from it.
    Field field{};
    View view{};
    Vec2 axis_scale{1, 1};  // Frame pixels for each of the scene's.
    cpu::PointFinder points{field, strip};

    bool is_measured = false;
    double largest_offset = 0;
    std::vector<Rectangle> changed;

    /// Calls `visit(area, offsets, is_reached)` for each block of the frame, along each row of them in turn.
    void for_each_block(auto visit) {
        constexpr Grid grid{.has_color = false};
        const auto [width, height] = field.frame;
        bins_.fill(field.rings, grid, field.frame);
        for (strip.top = 0; strip.top < height; strip.top += cpu::block_height) {
            for (strip.left = 0; strip.left < width; strip.left += cpu::Strip::max_width) {
                strip.blocks =
                    std::min(cpu::Strip::max_blocks, (width - strip.left - 1) / cpu::block_width + 1);
                cpu::sum_field(field, bins_.near(strip.left, strip.top), grid, strip);
                for (int block = 0; block < strip.blocks; ++block) {
                    const int left = strip.left + block * cpu::block_width;
                    const Size size{std::min(cpu::block_width, width - left),
                                    std::min(cpu::block_height, height - strip.top)};
                    visit(Rectangle{left, strip.top, size}, strip.offsets[block], strip.is_moved[block]);
                }
            }
        }
    }

    Impl& measured() {
        if (std::exchange(is_measured, true)) return *this;
        changed.clear();
        std::array<float, cpu::block_width> longest{};  // Squared, for each column of a block.
        Rectangle run;
        const auto end_run = [&] {
            if (run.size.width > 0) join(changed, std::exchange(run, {}));
        };
        const auto measure = [&](Rectangle area, const cpu::OffsetBlock& offsets, bool is_reached) {
            if (area.x == 0 || !is_reached) end_run();
            if (!is_reached) return;
            std::array<float, cpu::block_width> squares{};
            for (int start = 0; start < area.size.height * cpu::block_width; start += cpu::block_width) {
                for (int i = 0; i < cpu::block_width; ++i)
                    squares[i] = std::max(squares[i], offsets.x[start + i] * offsets.x[start + i] +
                                                          offsets.y[start + i] * offsets.y[start + i]);
            }
            for (int i = 0; i < area.size.width; ++i) longest[i] = std::max(longest[i], squares[i]);
            // A map reaches every block, even where it is neutral. A ring may tint where it moves nothing.
            if (squares == decltype(squares){} && !field.has_tint && !field.has_glow && !field.is_lit())
                return end_run();
            run = run.size.width == 0
                      ? area
                      : Rectangle{run.x, run.y, {run.size.width + area.size.width, run.size.height}};
        };
        if (!field.empty()) for_each_block(measure);
        end_run();
        largest_offset = std::sqrt(*std::max_element(longest.begin(), longest.end()));
        return *this;
    }

private:
    cpu::RingBins bins_;
};

Distortion::Distortion() : impl_(std::make_unique<Impl>()) {}
Distortion::Distortion(Distortion&&) noexcept = default;
Distortion& Distortion::operator=(Distortion&&) noexcept = default;
Distortion::~Distortion() = default;

Status Distortion::update(const Scene& scene, Size frame, const View& view) {
    if (auto status = check_size(frame); !status) return status.error().within("frame");
    if (auto status = check_view(view); !status) return status;
    impl_->field.reset(frame, {});  // So that nothing dangles if the copy runs out of memory.
    impl_->is_measured = false;
    impl_->scene = scene;
    impl_->view = view;
    const Vec2 pixels{static_cast<double>(frame.width), static_cast<double>(frame.height)};
    impl_->axis_scale = pixels / scene.settings().size.value_or(pixels);
    evaluate(impl_->scene, frame, view, impl_->field);
    impl_->field.filter = Filter::bilinear;  // Which leaves no trace in the offsets.
    return {};
}

Vec2 Distortion::screen_to_world(Vec2 screen) {
    return impl_->view.to_world(source_of(screen) / impl_->axis_scale);
}

Vec2 Distortion::world_to_screen(Vec2 world) {
    return shown_at(impl_->view.to_frame(world) * impl_->axis_scale);
}

Vec2 Distortion::source_of(Vec2 shown) {
    return is_placeable(shown) ? shown + impl_->points.offset_at(shown) : shown;
}

Vec2 Distortion::shown_at(Vec2 source) {
    return is_placeable(source) ? impl_->points.nearest_reader(source) : source;
}

double Distortion::largest_offset() { return impl_->measured().largest_offset; }

std::span<const Rectangle> Distortion::changed_rectangles() { return impl_->measured().changed; }

Status Distortion::write_map(ImageView target, Encoding encoding, double amplitude) {
    const PixelFormat format = target.format;
    if (auto status = check_image(target); !status) return status.error().within("target");
    if (target.size != impl_->field.frame || format.channel_count() < 3)
        return Error{ErrorCode::bad_image,
                     "target: expected a colour image of " + to_text(impl_->field.frame)};
    if (encoding != Encoding::offset && encoding != Encoding::stmap)
        return Error{ErrorCode::bad_value, "encoding: expected offset or stmap"};
    if (encoding == Encoding::stmap && format.sample != Sample::f32)
        return Error{ErrorCode::bad_image, "target: an ST map needs floats"};
    if (auto status = check_numbers({{"amplitude", amplitude, {1e-6, ranges::amplitude.max}}}); !status)
        return status;

    const auto [neutral, unit] = offset_scale(format.sample);
    const Vec2 frame{static_cast<double>(target.size.width), static_cast<double>(target.size.height)};
    const auto put = format.sample == Sample::u8    ? store<std::uint8_t>
                     : format.sample == Sample::u16 ? store<std::uint16_t>
                                                    : store<float>;
    impl_->for_each_block([&, zero = neutral, gain = unit / amplitude](
                              Rectangle area, const cpu::OffsetBlock& offsets, bool) {
        for (int row = 0; row < area.size.height; ++row) {
            for (int column = 0; column < area.size.width; ++column) {
                const int pixel = row * cpu::block_width + column;
                const Vec2 offset{offsets.x[pixel], offsets.y[pixel]};
                const Vec2 read = (Grid{}.position(area.x + column, area.y + row) + offset) / frame;
                put(encoding == Encoding::stmap
                        ? std::array{read.x, 1 - read.y, 0.0, 1.0}
                        : std::array{zero + offset.x * gain, zero + offset.y * gain, zero, format.white()},
                    format, target.at(area.x + column, area.y + row));
            }
        }
    });
    return {};
}

}  // namespace flinch
