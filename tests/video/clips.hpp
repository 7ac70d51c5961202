#pragma once

#include <cmath>

#include <fmt/core.h>

#include "io/video.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {

/// Makes and reads clips with the ffmpeg and ffprobe programs.
class Clips : public Program {
protected:
    /// An input of ten frames a second, with detail in every plane.
    static std::string pattern(const std::string& size = "96x64", double seconds = 0.5) {
        return fmt::format("-f lavfi -i testsrc={}:r=10:d={},format=yuv444p,noise=alls=30:allf=t ", size,
                           seconds);
    }

    static void succeed(const std::string& command) {
        const Outcome outcome = shell("set -o pipefail; " + command);
        EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.error;
    }

    static void ffmpeg(const std::string& arguments) { succeed("ffmpeg -v error -nostdin -y " + arguments); }

    /// Each frame's samples, one after another. `before` and `after` are options around the input.
    static std::string samples(const std::string& file, const std::string& after = "",
                               const std::string& before = "") {
        ffmpeg(fmt::format("{} -i 'file:{}' {} -fps_mode passthrough -f rawvideo samples.raw", before, file,
                           after));
        return read("samples.raw");
    }

    /// A line of values for each stream, or whatever `entries` names.
    static std::string probe(const std::string& file, const std::string& entries,
                             const std::string& options = "") {
        const Outcome outcome = shell(fmt::format(
            "ffprobe -v error {} -show_entries {} -of csv=p=0 {} | grep .", options, entries, file));
        EXPECT_EQ(outcome.error, "") << file;
        return outcome.out;
    }

    /// A line for each packet, with its times and checksum.
    static std::string packets(const std::string& file, const std::string& streams) {
        return probe(file, "packet=pts_time,data_hash", "-show_data_hash crc32 -select_streams " + streams);
    }

    static std::string frame_times(const std::string& file) {
        return shell("ffprobe -v error -select_streams v -show_entries packet=pts_time -of csv=p=0 " + file +
                     " | grep -o '^[0-9.]\\+' | sort -n")
            .out;
    }

    /// The brightness of each frame's first pixel, as it is stored.
    static std::vector<int> levels(const std::string& file) {
        const std::string bytes = samples(file, "-map 0:v:0 -vf extractplanes=y,crop=1:1:0:0");
        return {reinterpret_cast<const std::uint8_t*>(bytes.data()),
                reinterpret_cast<const std::uint8_t*>(bytes.data()) + bytes.size()};
    }

    /// When each beep starts, for a player that runs the packets together with no regard to their times.
    /// Leaves the sound in sound.raw, at 8,000 bytes a second.
    static std::vector<double> beeps_in(const std::string& file) {
        ffmpeg("-i " + file + " -ar 8000 -f s8 sound.raw");
        const std::string sound = read("sound.raw");
        const double start = std::stod(probe(file, "stream=start_time", "-select_streams a"));
        std::vector<double> times;
        for (std::size_t at = 0; at < sound.size(); ++at) {
            if (static_cast<signed char>(sound[at]) <= 40) continue;
            times.push_back(start + static_cast<double>(at) / 8000);
            at += 1600;
        }
        return times;
    }

    /// For a call to the video module, which says nothing.
    static io::VideoOutput output_to(const std::string& name) {
        std::filesystem::remove(name);
        return {.name = name,
                .file = name,
                .container = io::container_of(name).value_or(io::Container::mp4),
                .on_loss = [](const std::string&) {},
                .on_progress = [](double) {}};
    }

    /// Saves the clip through the video module, with no effect.
    static void transcode(const std::string& input, const io::VideoOutput& output) {
        struct Idle final : io::FrameBender {
            bool seek(double) override { return false; }
            double time_to_change(double) override { return HUGE_VAL; }
            void bend(const ConstImageView&, const ImageView&) override { FAIL(); }
            void bend(const ConstYuvView&, const YuvView&, const YuvFormat&, double) override { FAIL(); }
        } idle;
        io::open_clip(input)->save(output, {}, idle);
    }

    /// Between 8-bit samples. Infinite if their counts differ, or are 0.
    static double mean_error(std::string_view a, std::string_view b) {
        if (a.size() != b.size() || a.empty()) return HUGE_VAL;
        double sum = 0;
        for (std::size_t i = 0; i < a.size(); ++i)
            sum += std::abs(static_cast<unsigned char>(a[i]) - static_cast<unsigned char>(b[i]));
        return sum / static_cast<double>(a.size());
    }
};

}  // namespace flinch::test
