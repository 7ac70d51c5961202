#include <numeric>

#include "demo/backdrop.hpp"
#include "tests/video/clips.hpp"

namespace flinch::test {
namespace {

class VideoFiles : public Clips {
protected:
    /// Two seconds with two sound tracks, subtitles, chapters and a title.
    static void make_film(const std::string& options) {
        write("words.srt",
              "1\n00:00:00,200 --> 00:00:00,800\nBang\n\n2\n00:00:01,200 --> 00:00:01,500\nBoom\n");
        write("tags.txt",
              ";FFMETADATA1\ntitle=Film\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=8\ntitle=One\n"
              "[CHAPTER]\nTIMEBASE=1/10\nSTART=8\nEND=20\ntitle=Two\n");
        ffmpeg(pattern("96x64", 2) +
               "-f lavfi -i sine=d=2 -f lavfi -i sine=880:d=2 -i words.srt -i tags.txt -map 0 -map 1 "
               "-map 2 -map 3 -map_metadata 4 -metadata:s:a:1 language=fra -pix_fmt yuv420p -g 5 " +
               options);
    }
};

TEST_F(VideoFiles, SoundSubtitlesAndChaptersAreCopied) {
    for (const std::string name :
         {"-c:s mov_text in.mp4", "-c:a flac -attach tags.txt -metadata:s:t mimetype=font/ttf in.mkv"}) {
        const std::string extension = name.substr(name.size() - 4);
        make_film(name);
        flinch(fmt::format("render in{0} --wave 9,9 -o out{0}", extension));
        const std::string entries =
            "stream=codec_name,start_time:stream_tags=language,filename:stream_disposition=default:chapter="
            "start_time,end_time:chapter_tags=title:format_tags=title";
        EXPECT_EQ(probe("out" + extension, entries), probe("in" + extension, entries));
        for (const char* streams : {"a:0", "a:1", "s"})
            EXPECT_EQ(packets("out" + extension, streams), packets("in" + extension, streams));
    }
}

TEST_F(VideoFiles, WhatAContainerCannotHoldIsConverted) {
    make_film("-c:a:0 pcm_s16le -c:a:1 libvorbis -ac:a:0 6 in.mkv");
    for (const auto& [name, streams] :
         {std::pair<std::string, std::string>{"out.mp4", "h264\naac,6\naac,1\nmov_text\nbin_data\n"},
          {"out.webm", "vp9\nopus,6\nvorbis,1\nwebvtt\n"}}) {
        const Outcome outcome = shell("flinch render in.mkv -o " + name);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.error,
                    HasSubstr(name + ": it has no place for pcm_s16le sound, so stream 1 is converted to"));
        EXPECT_EQ(probe(name, "stream=codec_name,channels"), streams);
        ffmpeg("-i " + name + " -map 0:s back.srt -map 0:a:0 -ac 1 -ar 8000 -f s8 sound.raw");
        EXPECT_THAT(read("back.srt"), testing::ContainsRegex("00:00:01,2.. --> 00:00:01,5..\nBoom"));
        const std::string sound = read("sound.raw");
        EXPECT_NEAR(sound.size(), 16'000, 300);
        const auto rises =
            std::inner_product(sound.begin(), sound.end() - 1, sound.begin() + 1, 0, std::plus{},
                               [](signed char a, signed char b) { return a < 0 && b >= 0; });
        EXPECT_NEAR(rises, 880, 30) << name;
    }
    EXPECT_THAT(shell("flinch render in.mkv -o out.y4m").error,
                HasSubstr("which are left out: 1 (audio), 2 (audio), 3 (subtitle)"));
}

TEST_F(VideoFiles, PartsShareOutTheSoundAndStartAtZero) {
    make_film("-c:a flac in.mkv");
    flinch("render in.mkv -o a.mkv --frames :11");
    flinch("render in.mkv -o b.mkv --frames 11:20");
    flinch("render in.mkv -o timed.mkv --time 1.1 --duration 0.3");
    const auto sound = [](const std::string& file) {
        return probe(file, "packet=data_hash", "-show_data_hash crc32 -select_streams a:0");
    };
    EXPECT_EQ(sound("a.mkv") + sound("b.mkv"), sound("in.mkv"));
    EXPECT_EQ(frame_times("timed.mkv"), "0.000000\n0.100000\n0.200000\n");
    EXPECT_EQ(probe("b.mkv", "packet=pts_time", "-select_streams s"), "0.100000\n");
    EXPECT_EQ(probe("b.mkv", "chapter=start_time:chapter_tags=title"), "0.000000,Two\n");
}

TEST_F(VideoFiles, VariableRatesAndLateStartsAreKept) {
    ffmpeg(pattern("96x64", 1) +
           "-vf \"select='not(between(n,2,4))',setpts=PTS+5/TB\" -fps_mode passthrough -pix_fmt yuv420p -qp "
           "0 in.mkv");
    ASSERT_EQ(frame_times("in.mkv").substr(0, 27), "5.000000\n5.100000\n5.500000\n");
    for (const std::string name : {"out.mp4", "out.mkv", "out.webm"}) {
        flinch("render in.mkv -o " + name);
        EXPECT_EQ(frame_times(name), frame_times("in.mkv")) << name;
    }
    flinch("render in.mkv -o out.webp");
    EXPECT_EQ(open("out.webp[n=-1]").get_array_int("delay"),
              (std::vector<int>{100, 400, 100, 100, 100, 100, 100}));

    // The scene's clock starts with the first frame, and follows the timestamps. Y4M fills the gap.
    flinch("render in.mkv -o plain.y4m");
    flinch("render in.mkv -o bent.y4m --wave 40,30@0.45");
    const std::string plain = samples("plain.y4m");
    const std::string bent = samples("bent.y4m");
    ASSERT_EQ(bent.size(), 10 * 96 * 64 * 3 / 2);
    EXPECT_EQ((std::ranges::mismatch(plain, bent).in1 - plain.begin()) * 10 / bent.size(), 5);
}

TEST_F(VideoFiles, CodecDepthAndColourTagsAreKept) {
    const std::string entries =
        "stream=codec_name,profile,codec_tag_string,pix_fmt,color_range,color_space,color_transfer,color_"
        "primaries,chroma_location,field_order,duration";
    for (const std::string clip :
         {"-pix_fmt yuvj420p -colorspace bt470bg -color_primaries bt470bg -color_trc gamma28 in.mp4",
          "-pix_fmt yuv422p -vf setfield=bff -flags +ildct in.mov",
          "-pix_fmt yuv422p10le -c:v prores_ks -profile:v lt "
          "-vf setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709 in.mov",
          "-pix_fmt yuv420p10le -cpu-used 8 -colorspace bt2020nc -color_primaries bt2020 -color_trc "
          "arib-std-b67 in.webm",
          "-pix_fmt yuv420p -c:v libaom-av1 -cpu-used 8 in.mp4"}) {
        const std::string extension = clip.substr(clip.rfind('.'));
        ffmpeg(pattern("96x64", 0.2) + clip);
        flinch(fmt::format("render in{0} --wave 9,9 -o out{0}", extension));
        EXPECT_EQ(probe("out" + extension, entries), probe("in" + extension, entries)) << clip;
    }
}

TEST_F(VideoFiles, HevcOfOneOrTwoFramesHasItsTimes) {
    ffmpeg(pattern() + "in.y4m");
    for (const auto& [frames, times] : {std::pair{"1", "0,0\n"}, {"2", "0,0\n1024,1024\n"}}) {
        // This has the C library fill new memory, which the encoder then reads.
        succeed(fmt::format("MALLOC_PERTURB_=200 flinch render in.y4m -o out.mp4 --codec hevc --frames :{}",
                            frames));
        EXPECT_EQ(probe("out.mp4", "packet=pts,dts"), times);
    }
}

TEST_F(VideoFiles, HdrMetadataIsKept) {
    ffmpeg(
        pattern("96x64", 0.2) +
        "-pix_fmt yuv420p10le -c:v libx265 -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084 "
        "-x265-params "
        "'log-level=none:max-cll=900,300:master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,"
        "16450)L(10000000,50)' in.mp4");
    const std::string entries =
        "frame=pix_fmt,color_transfer:side_data=red_x,green_y,white_point_x,max_luminance,min_luminance,max_"
        "content,max_average";
    const std::string wanted = probe("in.mp4", entries, "-read_intervals %+#1");
    ASSERT_THAT(wanted, HasSubstr("900,300"));
    for (const std::string options : {"", " --codec h264"}) {
        flinch("render in.mp4 --wave 9,9 -o out.mp4" + options);
        for (const char* part : {"yuv420p10le,smpte2084",
                                 "34000/50000,34500/50000,15635/50000,50/10000,10000000/10000", "900,300"})
            EXPECT_THAT(probe("out.mp4", entries, "-read_intervals %+#1"), HasSubstr(part)) << options;
    }
    flinch("render in.mp4 -o out.webm");
    EXPECT_THAT(probe("out.webm", "stream_side_data=max_content,max_average"), HasSubstr("900,300"));
}

TEST_F(VideoFiles, DynamicHdrMetadataIsNamedWhenItIsLeftOut) {
    using namespace std::string_literals;
    ffmpeg(pattern("96x64", 0.1) + "-pix_fmt yuv420p10le -x265-params log-level=none plain.hevc");
    // An SEI message of HDR10+ with one window, before the first slice.
    const std::string message = "\0\0\1\x4E\1\4\x17\xB5\0\x3C\0\1\4\1\x40"s + std::string(15, '\1') + "\x80";
    std::string stream = read("plain.hevc");
    write("plus.hevc", stream.insert(stream.find("\0\0\1\x28\1"s), message));
    ffmpeg("-i plus.hevc -c copy plus.mp4");
    EXPECT_EQ(shell("flinch render plus.mp4 -o out.mkv --codec ffv1").error,
              "flinch: out.mkv: the clip's HDR10+ metadata is left out\n");

    // Dolby's record takes the place of the box for the pixel aspect: profile 8 over HLG, and then 5.
    std::string clip = read("plus.mp4");
    write("phone.mp4", std::string(clip).replace(clip.rfind("pasp"), 9, "dvvC\1\0\x10\x0D\x40"s));
    write("stream.mp4", clip.replace(clip.rfind("pasp"), 9, "dvcC\1\0\x0A\x0D\0"s));
    EXPECT_EQ(shell("flinch render phone.mp4 -o out.mkv --codec ffv1").error,
              "flinch: out.mkv: the clip's Dolby Vision and HDR10+ metadata is left out\n");
    EXPECT_THAT(shell("flinch render stream.mp4 -o out.png").error,
                HasSubstr("stream.mp4: only Dolby Vision can decode its colours"));
}

TEST_F(VideoFiles, AStreamThatJoinsABroadcastLateIsNamed) {
    ffmpeg(
        "-f lavfi -i testsrc=32x32:r=2:d=130 -itsoffset 129 -f lavfi -i sine=d=1 -max_interleave_delta 0 "
        "in.flv");
    EXPECT_EQ(shell("flinch render in.flv -o out.y4m").error,
              "flinch: out.y4m: stream 1 starts late in the clip, and is left out\n");
}

TEST_F(VideoFiles, AnOddSizeIsKeptOrPaddedByOnePixel) {
    ffmpeg(pattern("97x65") + "-pix_fmt yuv420p in.y4m");
    flinch("render in.y4m -o out.webm --crf 0");
    EXPECT_TRUE(samples("out.webm") == samples("in.y4m"));
    EXPECT_THAT(shell("flinch render in.y4m -o out.mp4 --crf 0").error, HasSubstr("to make 98x66"));
    EXPECT_TRUE(samples("out.mp4", "-vf crop=97:65:0:0:exact=1") == samples("in.y4m"));
}

TEST_F(VideoFiles, StillsModelsAndAnimationsBecomeClipsThatPlayEverywhere) {
    save("in.png", demo::backdrop({96, 64}));
    const std::string entries = "stream=codec_name,width,pix_fmt,r_frame_rate,nb_frames";
    flinch("render in.png -o out.mp4 --wave 9,9@0.5");
    EXPECT_EQ(probe("out.mp4", entries), "h264,96,yuv420p,25/1,50\n");
    EXPECT_LT(read("out.mp4").find("moov"), read("out.mp4").find("mdat"));
    flinch("render builtin:cube -o out.mov --size 64x64 --wave 50%,50% --duration 0.2 --fps 29.97");
    EXPECT_EQ(probe("out.mov", entries), "h264,64,yuv420p,30000/1001,6\n");
    flinch("render in.png -o out.gif --wave 9,9 --fps 4");
    flinch("render out.gif -o out.mkv");
    EXPECT_EQ(frame_times("out.mkv"), "0.000000\n0.250000\n0.500000\n0.750000\n1.000000\n1.250000\n");
}

TEST_F(VideoFiles, AModelNamesTheEffectsThatDoNothingToIt) {
    write("flat.json",
          R"({"effects": [{"type": "haze"}, {"type": "shockwave"}, {"type": "twist"}, {"type": "haze"}]})");
    EXPECT_EQ(
        shell("flinch render builtin:cube -o out.y4m --size 16x16 --duration 0.1 --scene flat.json").error,
        "flinch: flat.json: these effects bend only pictures, and do nothing to a model: haze, twist\n");
}

TEST_F(VideoFiles, AFastClipIsThinnedForGif) {
    ffmpeg("-f lavfi -i testsrc=32x32:r=60:d=0.2 in.mkv");
    flinch("render in.mkv -o out.gif");
    EXPECT_EQ(open("out.gif[n=-1]").get_array_int("delay"), (std::vector<int>{30, 40, 30, 30, 40, 30}));
}

TEST_F(VideoFiles, NumberedPicturesGoInAndOut) {
    ffmpeg(pattern() + "-start_number 1001 in%04d.png");
    flinch("render in%04d.png -o out_%d.tif --wave 40,30 --fps 10 --frames 2:4");
    flinch("render in1004.png -o one.tif --wave 40,30 --time 0.3");
    EXPECT_EQ(shell("ls *.tif").out, "one.tif\nout_1003.tif\nout_1004.tif\n");
    EXPECT_EQ(mean_difference(open("one.tif"), open("out_1004.tif")), 0);
    flinch("render in%04d.png -o out.mkv --codec ffv1");
    EXPECT_TRUE(samples("out.mkv", "-pix_fmt rgb24") == samples("in%04d.png", "", "-start_number 1001"));

    write("in1004.png", "damaged");
    expect_failure("flinch render in%04d.png -o out_%d.tif", 1, "in1004.png: not a picture");
    std::filesystem::remove("in1004.png");
    expect_failure("flinch render in%04d.png -o out.mkv", 1, "in1004.png: missing from the sequence");
    expect_failure("flinch render gone%d.png -o out.mkv", 1, "no file has a name like gone1.png");
}

TEST_F(VideoFiles, NamesAreOnlyNames) {
    ffmpeg(pattern() + "in.mp4");
    std::filesystem::copy_file("in.mp4", "concat:a%d.mp4");
    std::filesystem::copy_file("in.mp4", "bare");
    flinch("render concat:a%d.mp4 -o pipe:1%d.mp4");
    flinch("render bare -o 50%done.png");
    EXPECT_TRUE(std::filesystem::exists("pipe:1%d.mp4") && std::filesystem::exists("50%done.png"));

    write("list.mp4", "ffconcat version 1.0\nfile in.mp4\n");
    write("live.mp4", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nin.mp4\n#EXT-X-ENDLIST\n");
    expect_failure("flinch render list.mp4 -o out.mp4", 1, "list.mp4: not a clip that Flinch can read");
    expect_failure("flinch render live.mp4 -o out.mp4", 1, "live.mp4: ");
}

TEST_F(VideoFiles, ADamagedClipIsRefused) {
    write("out.mkv", "an earlier result");
    ffmpeg(pattern("96x64", 2) +
           "-pix_fmt yuv420p in.mp4 -movflags +faststart fast.mp4 in.mkv -cpu-used 8 in.webm in.y4m -c:v "
           "ffv1 -level 3 ffv1.mkv");
    for (const std::string name : {"in.mp4", "fast.mp4", "in.mkv", "in.webm", "in.y4m"}) {
        write("cut-" + name, read(name).substr(0, read(name).size() * 71 / 100));
        expect_failure("flinch render cut-" + name + " -o out.mkv", 1,
                       "cut-" + name + ": the clip is damaged or cut off");
    }
    for (const std::string name : {"in.mp4", "ffv1.mkv"}) {
        write("holed-" + name, read(name).replace(read(name).size() / 2, 200, 200, 'x'));
        expect_failure("flinch render holed-" + name + " -o out.mkv", 1,
                       "holed-" + name + ": the clip is damaged or cut off");
    }
    expect_failure("flinch render - -o out.mkv < cut-in.y4m", 1,
                   "standard input: the clip is damaged or cut off after 1.30 s");
    ffmpeg("-i in.mp4 -c copy in.ts");
    constexpr std::size_t piece = 188;
    write("holed.ts", read("in.ts").erase(read("in.ts").size() / piece / 2 * piece, 5 * piece));
    expect_failure("flinch render holed.ts -o out.mkv", 1, "holed.ts: the clip is damaged or cut off");
    expect_failure("flinch render - -o out.mkv < in.mp4", 1, "standard input: expected Y4M");
    expect_failure("flinch render gone.mp4 -o out.mkv", 1, "gone.mp4: cannot read: No such file");
}

TEST_F(VideoFiles, ABroadcastsClockStartsAgain) {
    ffmpeg(pattern("96x64", 2) + "-r 25 -c:v mpeg2video early.ts");
    ffmpeg("-i early.ts -c copy -output_ts_offset 50000 late.ts");
    flinch("render late.ts -o out.mkv");
    EXPECT_EQ(frame_times("out.mkv").substr(0, 9), "0.000000\n");
}

TEST_F(VideoFiles, ThePartBeforeDamageCanBeSaved) {
    ffmpeg(pattern("96x64", 16) +
           "-f lavfi -i sine=d=16 -pix_fmt yuv420p -preset ultrafast -movflags +faststart whole.mp4");
    write("cut.mp4", read("whole.mp4").substr(0, read("whole.mp4").size() * 3 / 4));
    flinch("render cut.mp4 -o part.mp4 --duration 10.5 --preset ultrafast");
    EXPECT_EQ(probe("part.mp4", "stream=nb_frames", "-select_streams v"), "105\n");
    flinch("render cut.mp4 -o part%4d.png --duration 0.2");
    EXPECT_EQ(shell("echo part*.png").out, "part0000.png part0001.png\n");
}

TEST_F(VideoFiles, AVariableRateKeepsItsLengthAtASteadyOne) {
    // Six seconds at 10 frames a second, and then one at 40.
    ffmpeg(pattern("96x64", 10) +
           "-vf \"settb=1/1000,setpts='if(lt(N,60),N/10,4.5+N/40)/TB'\" -fps_mode passthrough -enc_time_base "
           "1/1000 -pix_fmt yuv420p -c:v ffv1 in.mkv");
    EXPECT_THAT(shell("flinch render in.mkv -o out.y4m").error,
                HasSubstr("frames that come faster than 10 a second are left out"));
    EXPECT_NEAR(std::stod(probe("out.y4m", "format=duration")), 7, 0.11);
    flinch("render in.mkv -o %d.png --fps 10 --time 5 --duration 1.5");
    EXPECT_EQ(shell("ls *.png | wc -l").out, "15\n");
}

TEST_F(VideoFiles, OverlappingSubtitlesAndAPhonesTagsAreKept) {
    write("words.srt", "1\n00:00:00,500 --> 00:00:05,500\nLong\n\n2\n00:00:01,000 --> 00:00:02,000\nShort\n");
    ffmpeg(pattern("96x64", 6) + "-i words.srt -pix_fmt yuv420p -preset ultrafast -bf 0 in.mkv");
    flinch("render in.mkv -o out.mp4 --preset ultrafast");
    EXPECT_THAT(probe("out.mp4", "packet=pts_time", "-select_streams s"), HasSubstr("0.500000\n1.000000\n"));

    ffmpeg(pattern("96x64", 2) +
           "-r 25 -timecode 01:00:00:00 -metadata com.apple.quicktime.make=Maker -movflags use_metadata_tags "
           "in.mov");
    flinch("render in.mov -o out.mov --frames 12:");
    EXPECT_EQ(
        probe("out.mov", "stream_tags=timecode:format_tags=com.apple.quicktime.make", "-select_streams v"),
        "01:00:00:12\nMaker\n");
}

TEST_F(VideoFiles, OtherEncodersAndNtscFieldsWork) {
    ffmpeg(pattern("96x54") + "-r 25 -pix_fmt yuv420p -flags +ildct+ilme -c:v mpeg2video in.mov");
    EXPECT_THAT(shell("flinch render in.mov -o out.mp4").error, HasSubstr("to make 96x56"));
    for (const char* codec : {"png", "mpeg2video"}) {
        flinch(fmt::format("render in.mov -o out.mov --codec {}", codec));
        EXPECT_EQ(frame_times("out.mov"), frame_times("in.mov")) << codec;
    }
}

TEST_F(VideoFiles, AFullDiskOrAnInterruptionLeavesNothing) {
    ffmpeg(pattern("96x64", 2) + "in.y4m");
    write("out.mp4", "an earlier result");
    for (const std::string name : {"out.mp4", "out.mkv", "out.y4m", "out%d.png"})
        expect_failure("ulimit -f 2; flinch render in.y4m -o " + name, 1, ": cannot write: File too large");
    expect_failure("flinch render in.y4m -o - > /dev/full", 1,
                   "standard output: cannot write: No space left");
    expect_failure("flinch render in.y4m -o in.y4m", 1, "would lose the original");

    // The pipe stays open, so the run is still going when its hidden file appears.
    for (const auto& [signal, status] : {std::pair{"INT", 130}, {"TERM", 143}}) {
        expect_failure(fmt::format("set -m; mkfifo pipe; flinch render - -o out.mp4 < pipe & exec 3> pipe; "
                                   "set +m; rm pipe; cat in.y4m >&3; "
                                   "until compgen -G '.flinch-*' > /dev/null; do sleep 0.01; done; kill -{} "
                                   "$!; wait $! 2> /dev/null",
                                   signal),
                       status, "out.mp4: interrupted, so nothing was written");
    }
}

TEST_F(VideoFiles, ATerminalShowsTheTimeLeft) {
    // The frames do not fit in the pipe, so the run lasts until they are read.
    ffmpeg(pattern("96x64", 2) + "in.y4m");
    const Outcome outcome = shell(
        "script -qec 'flinch render in.y4m -o - | { head -c 1 && sleep 0.4 && cat; } > out.y4m' /dev/null");
    EXPECT_THAT(outcome.out, testing::ContainsRegex(R"(\[#*\.*\] +[0-9]+%  [0-9]+ s left)"));
}

TEST_F(VideoFiles, BadRequestsAreRefused) {
    ffmpeg(pattern() + "in.mp4 -f lavfi -i sine=d=0.1 -map 1 sound.mkv");
    const auto expect_refused = [](const std::string& arguments, int status, const std::string& message) {
        expect_failure("flinch render in.mp4 -o " + arguments, status, message);
    };
    expect_refused("out.mp4 --codec h246", 2, R"(--codec: got "h246")");
    expect_refused("out.webm --codec h264", 2, "out.webm: this container cannot hold h264");
    expect_refused("out.mp4 --crf 70", 2, "--crf: got 70, expected 0 to 51");
    expect_refused("out.mp4 --preset quick", 2, R"(--preset: got "quick")");
    expect_refused("out.mov --codec prores --crf 9", 2, "--crf: prores_ks has no such setting");
    expect_refused("out.png --crf 9", 2, "are for .mp4");
    expect_refused("out.mp4 --fps 9", 2, "keeps its own timing");
    expect_refused("out.mp4 --frames 3:3", 2, R"(--frames: got "3:3")");
    expect_refused("out.mp4 --frames 5:", 1, "after the last frame, which is number 4");
    expect_refused("out.png --time 0.5", 1, "--time is after its last frame, which is at 0.4 s");
    expect_failure("flinch render sound.mkv -o out.mp4", 1, "sound.mkv: it holds no video");
    expect_failure("flinch render builtin:disc-map -o out.mp4 --wave 1,1@1e6", 1,
                   "over the limit of 1000000 frames");
}

TEST_F(VideoFiles, MemoryDoesNotGrowWithTheClip) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer holds on to freed memory";
#endif
    const auto peak_kib = [](int seconds) {
        // Its own peak is read once it has taken in all the frames, while the pipe is still open.
        return std::stoi(
            shell(fmt::format("mkfifo pipe{0}; flinch render - -o out.mkv --preset ultrafast --wave 9,9 < "
                              "pipe{0} & exec 3> pipe{0}; "
                              "ffmpeg -v error -f lavfi -i testsrc2=160x90:d={0} -f yuv4mpegpipe - >&3; "
                              "awk '/VmHWM/ {{print $2}}' /proc/$!/status; exec 3>&-; wait",
                              seconds))
                .out);
    };
    EXPECT_LT(peak_kib(80), peak_kib(4) + 4096);  // The frames come to 42,000.
}

}  // namespace
}  // namespace flinch::test
