#include "tests/video/clips.hpp"

namespace flinch::test {
namespace {

class VideoTracks : public Clips {
protected:
    /// Expects `line` on standard error, and a clip that plays. Gives its kinds of stream.
    static std::string kinds_in(const std::string& input, const std::string& output,
                                const std::string& line) {
        const Outcome outcome =
            shell(fmt::format("flinch render {} -o {} --preset ultrafast", input, output));
        EXPECT_EQ(outcome.status, 0) << outcome.error;
        EXPECT_THAT(outcome.error, HasSubstr(line));
        return probe(output, "stream=codec_type", "-count_frames");
    }
};

TEST_F(VideoTracks, OneThatCanBeNeitherCopiedNorDecodedIsLeftOut) {
    ffmpeg(pattern() +
           "-f lavfi -i sine=d=0.5 -map 0 -map 1 -map 1 -map 0 -c:v:0 qtrle -c:a:1 alac whole.mov");
    std::string clip = read("whole.mov");
    // The first picture and the second sound get unknown codecs, and the AAC loses its configuration.
    for (const auto& [known, unknown] : {std::pair{"rle ", "zzzz"}, {"alac", "apac"}, {"wave", "free"}}) {
        for (std::size_t at = clip.rfind("moov"); (at = clip.find(known, at)) != std::string::npos;)
            clip.replace(at, 4, unknown);
    }
    write("in.mov", clip);
    for (const std::string name : {"out.mp4", "out.mov", "out.mkv", "out.webm"}) {
        EXPECT_EQ(kinds_in("in.mov", name,
                           "stream 2 (apac audio) can be neither copied nor decoded, so it is left out"),
                  "audio\nvideo\n")
            << name;
    }
    EXPECT_EQ(probe("out.mkv", "stream=profile", "-select_streams a"), "LC\n");
    EXPECT_EQ(packets("out.mp4", "a"), packets("whole.mov", "a:0"));

    const Outcome still = shell("flinch render in.mov -o out.png");
    EXPECT_EQ(still.status, 0);
    EXPECT_EQ(still.error,
              "flinch: in.mov: stream 0 (zzzz video) cannot be decoded, so it is left out\n"
              "flinch: in.mov: stream 2 (apac audio) cannot be decoded, so it is left out\n");
}

TEST_F(VideoTracks, AnEmptyOneIsLeftOut) {
    write("words.srt", "1\n00:00:00,100 --> 00:00:00,200\nBang\n");
    const std::string inputs =
        pattern() + "-f lavfi -i sine=d=0.5 -i words.srt -map 0 -map 1 -map 1 -bsf:a:1 noise=drop=1 ";
    ffmpeg(inputs + "-c:v libx264 in.ts");
    ffmpeg(inputs + "-map 2 -bsf:s noise=drop=1 -c:a flac in.mkv");
    for (const std::string name : {"out.mp4", "out.mkv", "out.webm"})
        EXPECT_EQ(kinds_in("in.ts", name, "stream 2 (mp3 audio) is empty, so it is left out"),
                  "video\naudio\n");
    EXPECT_EQ(kinds_in("in.mkv", "out.mkv", "stream 3 (ass subtitle) is empty"), "video\naudio\n");
}

TEST_F(VideoTracks, SoundThatABroadcastDescribesOnlyLateIsKept) {
    ffmpeg(
        "-f lavfi -i testsrc=32x32:r=10:d=12 -itsoffset 11 -f lavfi -i sine=d=1 -c:v libx264 "
        "-max_interleave_delta 0 in.ts");
    EXPECT_EQ(kinds_in("in.ts", "out.mkv", "stream 1 is converted to aac"), "video\naudio\n");
    EXPECT_NEAR(std::stod(packets("out.mkv", "a")), 11, 0.05);
}

TEST_F(VideoTracks, SoundWhoseDecoderHoldsItsFramesBackIsKept) {
    ffmpeg(pattern() + "-f lavfi -i sine=d=0.5 -c:a wavpack in.mkv");  // It is one packet.
    EXPECT_EQ(kinds_in("in.mkv", "out.mp4", "stream 1 is converted to aac"), "video\naudio\n");
}

TEST_F(VideoTracks, SubtitlesThatCannotBeDecodedAreLeftOut) {
    write("words.srt", "1\n00:00:00,100 --> 00:00:00,200\nCaf\xE9\n");  // Not UTF-8.
    ffmpeg(pattern() + "-i words.srt -c:s copy in.mkv");
    EXPECT_EQ(kinds_in("in.mkv", "out.mp4", "stream 1 (subrip subtitle) can be neither copied nor decoded"),
              "video\n");
}

TEST_F(VideoTracks, SoundStaysBesideTheFramesThatFillALongGap) {
    ffmpeg(
        "-f lavfi -i testsrc=32x32:r=10:d=30 -f lavfi -i sine=d=30:r=8000 -vf "
        "\"select='not(between(n,3,295))'\" "
        "-fps_mode passthrough -c:v ffv1 -c:a flac in.mkv");
    flinch("render in.mkv -o out.mkv --wave 9,9@1");
    succeed(
        "ffprobe -v error -show_entries packet=pts_time -of csv=p=0 out.mkv | grep -o '^[0-9.]\\+' | sort "
        "-cn");
}

}  // namespace
}  // namespace flinch::test
