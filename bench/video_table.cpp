#include <cmath>
#include <fstream>

#include <fmt/core.h>

#include <flinch/cpu_renderer.hpp>
#include <flinch/json.hpp>

#include "bench/commands.hpp"
#include "bench/frames.hpp"
#include "bench/markdown.hpp"
#include "bench/race.hpp"
#include "bench/tables.hpp"

namespace flinch::bench {
namespace {

constexpr int frames = 120;
constexpr std::string_view ffmpeg = "ffmpeg -v error -nostdin -y";

/// Each run writes a new file, in the page cache.
Entrant job(const std::string& command) {
    return {[command](double) { run(command + " && rm out.*"); }};
}

Scene write_few(unsigned seed) {
    Scene scene = demo::workload("few", seed);
    std::ofstream("few.json") << to_json(scene);
    return scene;
}

/// The scene's offsets along one axis, as FFmpeg's displace takes them: whole samples, around 128.
void write_map(const Scene& scene, bool is_down, const char* name) {
    std::ofstream file(name, std::ios::binary);
    file << fmt::format("YUV4MPEG2 W{} H{} F30:1 Ip A1:1 C420mpeg2\nFRAME\n", full_hd.width, full_hd.height);
    for (const int step : {1, 2, 2}) {
        const Size size{full_hd.width / step, full_hd.height / step};
        const auto place = [&](std::size_t i) {
            return static_cast<float>(is_down ? i / size.width : i % size.width);
        };
        std::vector<float> places(static_cast<std::size_t>(size.width) * size.height);
        for (std::size_t i = 0; i < places.size(); ++i) places[i] = place(i);
        const ImageView view{places.data(), size, {Channels::gray, Sample::f32}};
        CpuRenderer().render_plane(scene, view, view, {full_hd, Vec2{1, 1} * step}).value();
        for (std::size_t i = 0; i < places.size(); ++i)
            file.put(static_cast<char>(128 + std::lround(places[i] - place(i))));
    }
}

/// A pan over the built-in picture, with grain.
void make_clips() {
    run("../bin/flinch backdrop -o city.png --size 2400x1350");
    run(fmt::format(
        "{} -i city.png -vf loop=-1:1,setpts=N/30/TB,crop=1920:1080:3*n:n,format=yuv420p,noise=c0s=4:c0f=t "
        "-r 30 -frames:v {} -preset veryfast -crf 18 in.mp4",
        ffmpeg, frames));
    run(fmt::format("{} -i in.mp4 in.y4m -c copy -metadata:s:v rotate=90 turned.mp4", ffmpeg));
}

/// `most` is the target for Flinch's time over the peer's.
void print_race(const std::string& task, const std::string& peer, const Race& race, double most) {
    print_row({task, peer, figure(race.ms(0) / frames), figure(race.ms(1) / frames),
               at_most(race.ratio(1, 0), most)});
}

void race_encoding(const std::string& task, std::string_view input, std::string_view preset) {
    const Race race(
        [&](unsigned seed) {
            write_few(seed);
            return std::vector{
                job(fmt::format(
                    "{} -noautorotate -i {} -c:v libx264 -crf 18 -preset {} -movflags +faststart out.mp4",
                    ffmpeg, input, preset)),
                job(fmt::format("../bin/flinch render {} --scene few.json --crf 18 --preset {} -o out.mp4",
                                input, preset))};
        },
        3);
    print_race(task, "ffmpeg, with no effect", race, 1.2);
}

void race_displace() {
    const Race race([](unsigned seed) {
        const Scene scene = write_few(seed);
        write_map(scene, false, "x.y4m");
        write_map(scene, true, "y.y4m");
        return std::vector{job(fmt::format("{} -i in.y4m -i x.y4m -i y.y4m -lavfi displace out.y4m", ffmpeg)),
                           job("../bin/flinch render in.y4m --scene few.json -o out.y4m")};
    });
    print_race("Y4M to Y4M", "ffmpeg's displace, maps ready", race, 0.5);
}

}  // namespace

void print_video_peers() {
    const ScratchFolder folder;
    make_clips();
    print_header({"job", "peer", "peer ms", "Flinch ms", "times as long (at most)"});
    race_encoding("H.264 to H.264", "in.mp4", "medium");
    race_encoding("the same, preset veryfast", "in.mp4", "veryfast");
    race_encoding("the same, veryfast and rotated", "turned.mp4", "veryfast");
    race_displace();
}

}  // namespace flinch::bench
