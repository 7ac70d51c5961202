#include "base/checks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>

#include <flinch/limits.hpp>

namespace flinch {
namespace {

bool is_same_letter(char a, char b) {
    const auto lower = [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    };
    return lower(a) == lower(b);
}

/// Whether `a` becomes `b` in at most that many edits, ignoring case. An edit inserts, deletes or replaces a
/// letter, or swaps two neighbours.
bool is_within_edits(std::string_view a, std::string_view b, int edits) {
    const auto shared = static_cast<std::size_t>(
        std::mismatch(a.begin(), a.end(), b.begin(), b.end(), is_same_letter).first - a.begin());
    a.remove_prefix(shared);
    b.remove_prefix(shared);
    if (a.empty() || b.empty() || edits == 0) return a.size() + b.size() <= static_cast<std::size_t>(edits);
    const auto skipping = [&](std::size_t of_a, std::size_t of_b) {
        return is_within_edits(a.substr(of_a), b.substr(of_b), edits - 1);
    };
    const bool is_swap =
        a.size() > 1 && b.size() > 1 && is_same_letter(a[0], b[1]) && is_same_letter(a[1], b[0]);
    return skipping(1, 0) || skipping(0, 1) || skipping(1, 1) || (is_swap && skipping(2, 2));
}

}  // namespace

std::string filled(const char* pattern, Words words) {
    std::string text;
    for (const Word* word = words.begin(); *pattern != 0; ++pattern) {
        if (*pattern != '{' || word == words.end()) {
            text += *pattern;
            continue;
        }
        if (const auto* const plain = std::get_if<std::string_view>(&word->value)) text += *plain;
        if (const auto* const number = std::get_if<double>(&word->value)) text += to_text(*number);
        if (const auto* const size = std::get_if<Size>(&word->value)) text += to_text(*size);
        ++word;
        ++pattern;
    }
    return text;
}

Error error(ErrorCode code, const char* pattern, Words words) { return {code, filled(pattern, words)}; }

std::string to_text(Size size) { return filled("{}x{}", {size.width, size.height}); }

std::string Range::describe() const {
    return filled(excludes_min ? "above {}, up to {}" : "from {} to {}", {min, max});
}

std::string list_choices(std::span<const std::string_view> names) {
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i) {
        text.append(i == 0 ? "" : i + 1 < names.size() ? ", " : " or ").append(names[i]);
    }
    return text;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), is_same_letter);
}

Error unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
    name = name.substr(0, 64);
    // Two edits turn a short word into an unrelated one.
    const int most_edits = name.size() < 6 ? 1 : 2;
    for (int edits = 0; edits <= most_edits; ++edits) {
        for (const std::string_view each : known) {
            if (is_within_edits(name, each, edits))
                return error(ErrorCode::unknown_name, R"(unknown {} "{}"; did you mean "{}"?)",
                             {kind, name, each});
        }
    }
    return error(ErrorCode::unknown_name, R"(unknown {} "{}"; expected {})",
                 {kind, name, list_choices(known)});
}

Result<std::size_t> find_choice(std::string_view kind, std::string_view name,
                                std::span<const std::string_view> names) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (equal_ignoring_case(name, names[i])) return i;
    }
    return unknown_name(kind, name, names);
}

Error stale_handle() {
    return error(ErrorCode::stale_handle, "the effect has retired, was removed, or is another scene's");
}

Status check_number(double value, Range range) {
    if (range.contains(value)) return {};
    return error(ErrorCode::bad_value, "got {}, expected a number {}", {value, range.describe()});
}

Status check_numbers(std::initializer_list<NamedNumber> numbers) {
    for (const auto& [name, value, range] : numbers) {
        if (auto status = check_number(value, range); !status) return status.error().within(name);
    }
    return {};
}

Status check_size(Size size) {
    if (size.width < 1 || size.height < 1) {
        return error(ErrorCode::bad_image, "the size is {}, expected at least 1x1", {size});
    }
    if (std::max(size.width, size.height) > limits::image_side ||
        static_cast<double>(size.width) * size.height > limits::image_pixels) {
        return error(ErrorCode::over_limit, "the size is {}, over the limit of {} pixels a side or {} in all",
                     {size, limits::image_side, limits::image_pixels});
    }
    return {};
}

Status check_image(const ConstImageView& image) {
    const PixelFormat& format = image.format;
    if (format.channels > Channels::bgra || format.sample > Sample::f32 ||
        format.alpha > Alpha::premultiplied) {
        return error(ErrorCode::bad_image, "the pixel format is not one that Flinch knows");
    }
    if (auto status = check_size(image.size); !status) return status;
    if (image.pixels == nullptr) return error(ErrorCode::bad_image, "the pixels are null");
    if (std::abs(image.row_step()) < image.row_bytes()) {
        return error(ErrorCode::bad_image, "the stride is {} bytes, but a row takes {}",
                     {image.stride, image.row_bytes()});
    }
    return {};
}

bool may_overlap(const ConstImageView& a, const ConstImageView& b) {
    const auto first = [](const ConstImageView& image) {
        return image.at(0, image.stride < 0 ? image.size.height - 1 : 0);
    };
    const auto last = [](const ConstImageView& image) {
        return image.at(image.size.width, image.stride < 0 ? 0 : image.size.height - 1);
    };
    return std::less{}(first(a), last(b)) && std::less{}(first(b), last(a));
}

Status check_pair(const ConstImageView& source, const ConstImageView& target) {
    if (auto status = check_image(source); !status) return status.error().within("source");
    if (auto status = check_image(target); !status) return status.error().within("target");
    if (source.size != target.size) {
        return error(ErrorCode::bad_image, "the source is {} but the target is {}",
                     {source.size, target.size});
    }
    if (source.format != target.format)
        return error(ErrorCode::bad_image, "the source and the target differ in format");
    return {};
}

Status check_plane(const Plane& plane, Range blank) {
    if (auto status = check_size(plane.frame); !status) return status.error().within("plane.frame");
    return check_numbers({{"plane.step.x", plane.step.x, {0.125, 16}},
                          {"plane.step.y", plane.step.y, {0.125, 16}},
                          {"plane.origin.x", plane.origin.x, {-8, 8}},
                          {"plane.origin.y", plane.origin.y, {-8, 8}},
                          {"plane.blank", plane.blank, blank}});
}

Status check_view(const View& view) {
    return check_numbers({{"view.pan.x", view.pan.x, ranges::position},
                          {"view.pan.y", view.pan.y, ranges::position},
                          {"view.zoom", view.zoom, ranges::scale},
                          {"view.rotation", view.rotation, ranges::position},
                          {"view.anchor.x", view.anchor.x, ranges::position},
                          {"view.anchor.y", view.anchor.y, ranges::position}});
}

}  // namespace flinch
