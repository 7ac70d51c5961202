#pragma once

#include <stdexcept>
#include <string_view>

#include <flinch/effects.hpp>

#include "io/video.hpp"

// The small languages of the command line's values. Each parser throws UsageError.
namespace flinch::cli {

/// Ends the program with status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// "0.2", "0.2s" or "200ms".
double parse_seconds(std::string_view text);

/// "1920x1080".
Size parse_size(std::string_view text);

/// "25", "29.97" or "30000/1001".
double parse_rate(std::string_view text);

/// "#ff8800", "f80" or a name such as "orange".
Color parse_color(std::string_view text);

/// An effect that the command line adds.
struct EffectArgument {
    std::string option;  // For messages.
    std::string json;    // As `effect_from_json` takes it.
    std::optional<Point> place{};
    std::optional<double> start{};
};

/// "700,500", "50%,50%" or "700,500@0.2s".
EffectArgument parse_wave(std::string_view text);

/// A type, a preset or a JSON object, and then perhaps ":700,500", "@0.2s" or both.
EffectArgument parse_effect(std::string_view text);

/// Counted from 0, and without `end`.
struct FrameRange {
    std::size_t first = 0;
    std::size_t end = io::most_clip_frames;
};

/// "100:200", "100:" or ":200".
FrameRange parse_frames(std::string_view text);

/// By the extension.
inline io::FileFormat output_format(const std::string& path) {
    if (const auto format = io::format_of(path)) return *format;
    throw UsageError(path + ": the extension picks the format; expected one of " + std::string(io::picture_extensions));
}

}  // namespace flinch::cli
