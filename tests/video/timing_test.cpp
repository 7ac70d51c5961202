#include <numeric>
#include <sstream>

#include "tests/video/clips.hpp"

namespace flinch::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

/// Every tenth of a second from `first` to `last` tenths.
std::vector<double> tenths(std::initializer_list<std::pair<int, int>> runs) {
    std::vector<double> times;
    for (const auto& [first, last] : runs) {
        for (int tenth = first; tenth <= last; ++tenth) times.push_back(tenth / 10.0);
    }
    return times;
}

class VideoGaps : public Clips {
protected:
    void SetUp() override {
        Clips::SetUp();
        write("wave.json",
              R"({"effects": [{"type": "shockwave", "start": 1, "duration": 0.45, "speed": 60}]})");
    }

    /// Four seconds at ten frames a second, of which only those that `kept` picks are stored.
    static void record(const std::string& kept, const std::string& options) {
        ffmpeg(pattern("96x64", 4) +
               fmt::format("-vf \"select='{}'\" -fps_mode passthrough -pix_fmt yuv420p ", kept) + options);
    }

    /// When each frame starts, and last when the clip ends.
    static std::vector<double> times(const std::string& file) {
        std::istringstream lines(frame_times(file) + probe(file, "format=duration"));
        return {std::istream_iterator<double>(lines), {}};
    }

    static auto are(const std::vector<double>& wanted) { return Pointwise(DoubleNear(0.002), wanted); }
};

TEST_F(VideoGaps, FramesAreAddedOnlyWhileAnEffectMoves) {
    record("not(between(n,3,34))", "in.mp4");
    for (const std::string name : {"out.mp4", "out.webm", "out.gif"}) {
        flinch("render in.mp4 --scene wave.json -o " + name);
        EXPECT_THAT(times(name), are(tenths({{0, 2}, {10, 15}, {35, 40}}))) << name;
    }
    // A lens that holds still needs a frame where it comes, and one where it goes.
    write("lens.json", R"({"effects": [{"type": "bulge", "start": 1, "duration": 1, "fade": "none"}]})");
    flinch("render in.mp4 --scene lens.json -o out.mkv");
    EXPECT_THAT(times("out.mkv"), are(tenths({{0, 2}, {10, 10}, {20, 20}, {35, 40}})));

    // It all looks as if the recorder had stored every frame.
    flinch("render in.mp4 -o steady.y4m");
    flinch("render steady.y4m --scene wave.json -o wanted.y4m");
    flinch("render in.mp4 --scene wave.json -o out.y4m");
    EXPECT_TRUE(read("out.y4m") == read("wanted.y4m"));
    EXPECT_FALSE(read("out.y4m") == read("steady.y4m"));
    flinch("render in.mp4 --time 0.2 -o stale.png");
    flinch("render stale.png --scene wave.json --time 1.23 -o wanted.png");
    flinch("render in.mp4 --scene wave.json --time 1.23 -o out.png");
    EXPECT_EQ(mean_difference(open("out.png"), open("wanted.png")), 0);
}

TEST_F(VideoGaps, PartsMayStartAndEndInAGap) {
    record("not(between(n,3,34))", "in.mkv");
    const std::string render = "render in.mkv --scene wave.json -o ";
    for (const std::string name : {"out.mp4", "out.gif"}) {
        flinch(render + name + " --time 0.7 --duration 2");
        EXPECT_THAT(times(name), are(tenths({{0, 0}, {3, 8}, {20, 20}}))) << name;
    }
    flinch(render + "whole.y4m");
    const auto frames = [&](const std::string& part) {
        flinch(render + "part.y4m " + part);
        return read("part.y4m").substr(read("part.y4m").find('\n') + 1);
    };
    const std::string whole = frames("");
    EXPECT_TRUE(frames("--duration 1.25") + frames("--time 1.25") == whole);
    EXPECT_TRUE(frames("--frames :3") + frames("--frames 3:") == whole);

    flinch(render + "whole%02d.png");
    flinch(render + "part%02d.png --frames :3");
    flinch(render + "part%02d.png --frames 3:");
    EXPECT_EQ(shell("ls whole*.png | wc -l").out, "14\n");
    succeed("cmp <(cat whole*.png) <(cat part*.png)");
}

TEST_F(VideoGaps, ALastFrameLastsAsLongAsItSaysOrAsTheSound) {
    record("lt(n,3)", "-bf 0 short.mp4");
    ffmpeg("-i short.mp4 -c copy -bsf:v \"setts=duration='if(eq(N,2),2.8/TB,DURATION)'\" long.mp4");
    ffmpeg("-i long.mp4 -c copy long.mkv");
    ffmpeg("-i short.mp4 -f lavfi -i sine=d=3 -c:v copy -c:a flac sound.mkv");
    for (const std::string input : {"long.mp4", "long.mkv", "sound.mkv"}) {
        for (const std::string name : {"out.mkv", "out.gif"}) {
            flinch(fmt::format("render {} --scene wave.json -o {}", input, name));
            EXPECT_THAT(times(name), are(tenths({{0, 2}, {10, 15}, {30, 30}}))) << input << " " << name;
        }
        EXPECT_EQ(io::open_clip(input)->picture_at(2.5, rgba8, false).scene_time, 2.5);
    }
    flinch("render long.mp4 -o out.y4m");
    EXPECT_EQ(levels("out.y4m").size(), 30);
}

TEST_F(VideoGaps, ARecordingThatIsCutInAGapStartsWithTheFrameOnShow) {
    record("lt(n,5)+gte(n,35)", "whole.mp4");
    ffmpeg("-ss 1 -i whole.mp4 -c copy cut.mp4");
    flinch("render cut.mp4 -o out.mp4");
    EXPECT_THAT(times("out.mp4"), Pointwise(DoubleNear(0.002), tenths({{0, 0}, {25, 30}})));
}

TEST_F(VideoGaps, TheUsualRateIsThatOfMotionAndNotTheAverage) {
    // A second at thirty frames a second with a phone's jitter, and then a blinking caret.
    ffmpeg(
        "-f lavfi -i testsrc=32x32:r=30:d=9 -vf "
        "\"select='lt(n,30)+not(mod(n,15))',settb=1/90000,setpts='PTS+mod(N*N*37,290)'\" "
        "-fps_mode passthrough -enc_time_base 1/90000 -pix_fmt yuv420p in.mp4");
    EXPECT_EQ(io::open_clip("in.mp4")->info().fps, 30);
}

TEST_F(VideoGaps, SlowAndUnevenClipsKeepTheirFramesButASlideShowGetsMore) {
    write("haze.json", R"({"effects": [{"type": "haze"}]})");
    record("not(between(mod(n,7),3,4))", "uneven.mkv");
    ffmpeg("-f lavfi -i testsrc=96x64:r=1:d=3 slow.mkv -r 0.5 -frames 2 -pix_fmt yuv420p slides.avi");
    for (const std::string input : {"uneven.mkv", "slow.mkv"}) {
        flinch("render --scene haze.json -o out.mp4 " + input);
        EXPECT_EQ(frame_times("out.mp4"), frame_times(input));
    }
    flinch("render slides.avi --scene wave.json -o out.mp4");
    EXPECT_EQ(levels("out.mp4").size(), 2 + 15);
    flinch("render slides.avi --scene wave.json -o out.y4m");
    EXPECT_EQ(levels("out.y4m").size(), 4 * 30);
    flinch("render slides.avi -o out.y4m");
    EXPECT_EQ(levels("out.y4m").size(), 2);
}

using VideoJoins = Clips;

TEST_F(VideoJoins, RecordingsThatWereJoinedPlayOnWithTheirSound) {
    for (const std::string format : {"-c:v libx264 -qp 1 -c:a aac -f mpegts", "-bf 2 -q 2 -c:a ac3 -f vob"}) {
        SCOPED_TRACE(format);
        // Each lasts 1.2 s and beeps after 0.6. The clock jumps back twice, and then far ahead.
        std::string joined;
        for (int part = 0; const int clock : {30, 0, 0, 5000}) {
            ffmpeg(fmt::format(
                "-f lavfi -i color=s=32x32:r=25:d=1.2,geq=16+{}+N:128:128,noise=c1s=90:c2s=90:allf=t -f "
                "lavfi -i "
                "\"aevalsrc='0.8*sin(2*PI*440*t)*between(t,0.6,0.7)':d=1.2:s=48000\" -g 10 -output_ts_offset "
                "{} "
                "{} part",
                30 * part++, clock, format));
            joined += read("part");
        }
        write("joined", joined);
        flinch("render joined -o out.mkv --crf 0 --preset ultrafast");
        std::vector<int> wanted(120);
        std::iota(wanted.begin(), wanted.end(), 16);
        EXPECT_THAT(levels("out.mkv"), Pointwise(DoubleNear(1), wanted));
        const std::vector<double> times = io::open_clip("out.mkv")->frame_times(io::most_clip_frames);
        EXPECT_NEAR(times.back(), 4.8, 0.002);
        EXPECT_THAT(beeps_in("out.mkv"), Pointwise(DoubleNear(0.05), {0.6, 1.8, 3.0, 4.2}));

        flinch("render joined -o part.mkv --crf 0 --preset ultrafast --time 3.4 --duration 1");
        EXPECT_THAT(levels("part.mkv"), Pointwise(DoubleNear(1), std::span(wanted).subspan(85, 25)));
        EXPECT_THAT(beeps_in("part.mkv"), Pointwise(DoubleNear(0.05), {0.8}));
        const auto clip = io::open_clip("joined");
        for (const double time : {4.0, 1.2, 2.36})
            EXPECT_NEAR(clip->picture_at(time, rgba8, false).time, time, 1e-3);
    }
}

TEST_F(VideoJoins, SegmentsThatShareAClockAreNotCalledDamaged) {
    ffmpeg(pattern("96x64", 3) +
           "-f lavfi -i sine=d=3 -c:v libx264 -g 10 -f segment -segment_time 1 part%d.ts");
    write("in.ts", read("part0.ts") + read("part1.ts") + read("part2.ts"));
    flinch("render in.ts -o out.mkv --crf 0 --preset ultrafast");
    EXPECT_TRUE(samples("out.mkv") == samples("in.ts"));
    const auto sound = [](const std::string& file) {
        return probe(file, "packet=data_hash", "-show_data_hash crc32 -select_streams a");
    };
    ffmpeg("-i in.ts -c copy copy.mkv");
    EXPECT_EQ(sound("out.mkv"), sound("copy.mkv"));
}

class VideoEdits : public Clips {
protected:
    /// Each frame's level is 16 more than its number, and a beep marks each second.
    void SetUp() override {
        Clips::SetUp();
        ffmpeg(
            "-f lavfi -i color=s=32x32:r=10:d=5,geq=16+N:128:128 -f lavfi -i "
            "\"aevalsrc='0.8*sin(2*PI*440*t)*lt(mod(t,1),0.1)':d=5:s=48000\" -g 20 -crf 1 whole.mp4");
    }

    /// Gives each track of whole.mp4 these edits, in milliseconds. One that starts at -1 is empty.
    static void edit(const std::vector<std::pair<int, int>>& starts_and_lengths) {
        std::string file = read("whole.mp4");
        const auto number = [&](std::size_t at) {
            return std::accumulate(&file[at], &file[at + 4], 0U,
                                   [](unsigned sum, unsigned char byte) { return sum << 8U | byte; });
        };
        const auto bytes = [](std::size_t value) {
            return std::string{static_cast<char>(value >> 24U), static_cast<char>(value >> 16U),
                               static_cast<char>(value >> 8U), static_cast<char>(value)};
        };
        const std::size_t movie = file.rfind("moov");  // It comes last, so no sample moves.
        for (std::size_t list = movie; (list = file.find("elst", list + 1)) != std::string::npos;) {
            const unsigned time_scale = number(file.find("mdhd", list) + 16);
            std::string entries = bytes(starts_and_lengths.size());
            for (const auto& [start, length] : starts_and_lengths)
                entries += bytes(length) +
                           bytes(start < 0 ? start : number(list + 16) + start * time_scale / 1000) +
                           bytes(1 << 16);
            file.replace(list + 8, 16, entries);
            for (const std::size_t box : {movie, file.rfind("trak", list), list - 8, list})
                file.replace(box - 4, 4, bytes(number(box - 4) + entries.size() - 16));
        }
        write("in.mp4", file);
    }

    static void expect_shown(const std::vector<double>& frames, const std::vector<double>& beeps,
                             double length) {
        for (const std::string name : {"out.mp4", "out.mov", "out.mkv", "out.webm"}) {
            SCOPED_TRACE(name);
            io::VideoOutput output = output_to(name);
            output.crf = 0;
            transcode("in.mp4", output);
            std::vector<double> found;
            for (const int level : levels(name)) found.push_back((level - 16) / 10.0);
            EXPECT_EQ(found, frames);

            constexpr double packet = 0.022;
            EXPECT_THAT(beeps_in(name), Pointwise(DoubleNear(1.5 * packet), beeps));
            EXPECT_NEAR(static_cast<double>(read("sound.raw").size()) / 8000, length, 2 * packet);
            EXPECT_NEAR(std::stod(frame_times(name)), 0, packet);
        }
    }
};

TEST_F(VideoEdits, AHiddenStartStaysHidden) {
    for (const std::string flags : {"", "-movflags frag_keyframe+delay_moov"}) {
        ffmpeg("-ss 1.3 -i whole.mp4 -c copy " + flags + " in.mp4");
        expect_shown(tenths({{13, 49}}), {0.7, 1.7, 2.7}, 3.7);
    }
}

TEST_F(VideoEdits, AChangeOfSpeedIsRefused) {
    ffmpeg(pattern("32x32") + "in.mp4");
    std::string clip = read("in.mp4");
    write("in.mp4", clip.replace(clip.rfind("elst") + 20, 4, std::string("\0\0\x80\0", 4)));
    expect_failure("flinch render in.mp4 -o out.mkv", 1, "its edit list changes the speed");
}

TEST_F(VideoEdits, AHiddenEndMiddleOrPauseStaysHidden) {
    edit({{0, 1500}});
    expect_shown(tenths({{0, 14}}), {0, 1}, 1.5);
    edit({{600, 800}, {3700, 800}});
    expect_shown(tenths({{6, 13}, {37, 44}}), {0.4, 1.1}, 1.6);
    // Twenty joins, each within a packet of sound.
    std::vector<std::pair<int, int>> edits(20, {2300, 100});
    edits.emplace_back(3700, 800);
    edit(edits);
    std::vector<double> frames = tenths({{37, 44}});
    frames.insert(frames.begin(), 20, 2.3);
    expect_shown(frames, {2.3}, 2.8);
    edit({{600, 800}, {-1, 1000}, {3700, 800}});
    expect_shown(tenths({{6, 13}, {37, 44}}), {0.4, 2.1}, 2.6);
}

}  // namespace
}  // namespace flinch::test
