#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <flinch/image_buffer.hpp>

#include "io/metadata.hpp"
#include "io/picture.hpp"

// Clips, through FFmpeg's libraries. Those take longer to load than a picture takes to render, so all that
// uses them is in io/video/, a module that is loaded on first use. Times are seconds from a clip's first
// frame. The path "-" is Y4M on standard input or output.
namespace flinch::io {

/// A time this close before a frame's start counts as that frame, since Matroska rounds to milliseconds.
inline constexpr double time_slack = 0.0006;

/// Stands for all of them: nearly four days at 30 a second.
inline constexpr std::size_t most_clip_frames = 10'000'000;

enum class Container : std::uint8_t { mp4, mov, mkv, webm, y4m };

/// By the extension, in any case.
std::optional<Container> container_of(const Path& path);

/// By the content or, failing that, the extension. True also of sound, so that opening it can say so. It
/// loads FFmpeg only for a file that does not look like a picture.
bool is_clip(const Path& path);

/// A choice here that the encoder or the container cannot honour throws std::invalid_argument.
struct VideoOutput {
    Path name;  // For messages.
    Path file;  // What is really written. It is empty.
    Container container = Container::mp4;
    std::optional<std::string> codec{};  // h264, hevc, vp9, av1, prores, ffv1, or any FFmpeg encoder.
    std::optional<double> crf{};
    std::optional<std::string> preset{};
    std::function<void(const std::string&)> on_loss{};  // Told of what the output cannot keep.
    std::function<void(double)> on_progress{};          // From 0 to 1. Never called for a pipe's frames.
    bool keeps_metadata = false;  // Or else a clip's location, serial numbers and covers are left out.
    std::optional<std::array<double, 3>> background{};  // To lay alpha over: sRGB, from 0 to 1.
};

/// The frames that start in it.
struct TimeRange {
    double start = -HUGE_VAL;
    double end = HUGE_VAL;
};

/// Draws on a clip's frames, which come upright.
class FrameBender {
public:
    /// Moves to a frame's time. False if nothing would change, and the frame is then passed on as it is.
    virtual bool seek(double time) = 0;

    /// Moves to `time`, and gives the seconds until the drawing next differs: 0 while anything moves.
    virtual double time_to_change(double time) = 0;

    virtual void bend(const ConstImageView& source, const ImageView& target) = 0;

    /// The planes lie `drop` shown pixels below their usual place, as a field of interlaced video does.
    virtual void bend(const ConstYuvView& source, const YuvView& target, const YuvFormat& format,
                      double drop) = 0;

protected:
    ~FrameBender() = default;
};

struct ClipInfo {
    Size size;            // As a player shows it: upright, with square pixels.
    double duration = 0;  // As the file claims; 0 if unknown.
    double fps = 25;      // The usual rate, if it varies.
    bool has_alpha = false;
    bool is_deep = false;                    // Over 8 bits.
    std::optional<WideColor> wide_color{};   // Unless its colours are much like sRGB's.
    bool needs_dolby_vision = false;         // Its colours are wrong without it, as in profile 5.
    Metadata metadata{};                     // With its location.
    std::vector<std::string> undecodable{};  // A name for each such track, as "stream 2 (apac audio)".
};

struct ClipPicture {
    ConstImageView pixels;  // Packed, with ClipInfo's size. They last until the next call.
    double time;            // When the frame starts.
    double scene_time;      // The same, or the time asked for if that is in a gap between frames.
    bool is_past_end;       // The time asked for was, so this is the last frame.
};

class Clip {
public:
    virtual ~Clip() = default;

    [[nodiscard]] virtual const ClipInfo& info() const = 0;

    /// When each of the first `most` frames starts, and last when the final one of them ends. In the usual
    /// containers it decodes nothing.
    virtual std::vector<double> frame_times(std::size_t most) = 0;

    /// When the sound ends, or 0. It is known once `frame_times` has reached the last frame.
    [[nodiscard]] virtual double sound_end() const = 0;

    /// The frame on show at `time`, as RGB or straight RGBA of 8 or 16 bits. It seeks if that is quicker.
    /// Wide colour becomes sRGB, with its highlights rolled off, unless `keeps_wide_color`.
    virtual ClipPicture picture_at(double time, PixelFormat format, bool keeps_wide_color) = 0;

    /// Saves the bent frames with all else that the clip holds. A part that leaves out the first frame
    /// starts at time 0. Gaps are filled as FrameGaps says.
    virtual void save(const VideoOutput& output, TimeRange part, FrameBender& bender) = 0;
};

/// Pictures to be made into a clip.
struct PaintedFrames {
    Size size;
    PixelFormat format;  // RGB or straight RGBA of 8 or 16 bits, or premultiplied RGBA8 whose alpha is to go.
    std::optional<WideColor> wide_color;  // Or else sRGB.
    std::span<const double> times;        // As Clip::frame_times.
    double fps;
    bool is_steady;  // Or else `fps` is only the usual rate.
    std::function<void(std::size_t frame, const ImageView& target)> paint;  // Packed, and in order.
    Metadata metadata{};                                                    // All of it is written.
};

class VideoLibrary {
public:
    /// A pipe can only be read forwards.
    [[nodiscard]] virtual std::unique_ptr<Clip> open(const Path& file, const Path& name) const = 0;

    virtual void save(const VideoOutput& output, const PaintedFrames& frames) const = 0;

    /// Whether its content is in a format that `open` takes.
    [[nodiscard]] virtual bool can_open(const Path& file) const = 0;

protected:
    ~VideoLibrary() = default;
};

/// Decodes a picture file in memory with one of FFmpeg's decoders. Empty if that fails. `check_size` may
/// throw.
using StillDecoder = std::optional<ImageBuffer> (*)(std::string_view bytes, const char* decoder,
                                                    const std::function<void(Size)>& check_size);

/// Loads the module but, unlike `video_library`, leaves FFmpeg's log alone, which an editor's plugin must.
StillDecoder still_decoder(const Path& path);

/// Loads the module, which is lib/flinch/video.so beside the program's bin/. `path` is for errors.
const VideoLibrary& video_library(const Path& path);

/// With `must_seek`, standard input is first copied to a temporary file.
std::unique_ptr<Clip> open_clip(const Path& path, bool must_seek = false);

}  // namespace flinch::io
