#include "demo/backdrop.hpp"
#include "tests/video/clips.hpp"

namespace flinch::test {
namespace {

using VideoFormats = Clips;

TEST_F(VideoFormats, UsualClipsAreReadByTheirContentAndInParts) {
    ffmpeg(
        "-f lavfi -i testsrc2=128x96:r=25:d=0.6 -f lavfi -i sine=d=0.6:r=48000 -bf 2 -c:a ac3 in.vob -bf 2 "
        "in.m2v "
        "in.h264 -c:v h263 -c:a aac in.3gp -c:v libx264 -c:a ac3 in.mts in.asf in.rm in.f4v in.ogv "
        "-s 720x576 -pix_fmt yuv420p -ac 2 in.dv");
    for (const std::string extension :
         {"vob", "m2v", "h264", "3gp", "mts", "asf", "rm", "f4v", "ogv", "dv"}) {
        SCOPED_TRACE(extension);
        // A camcorder's extension, which FFmpeg takes for music.
        std::filesystem::rename("in." + extension, "clip.mod");
        ASSERT_TRUE(io::is_clip("clip.mod"));
        const auto clip = io::open_clip("clip.mod");
        const std::vector<double> times = clip->frame_times(io::most_clip_frames);
        ASSERT_EQ(times.size(), 16);
        EXPECT_NEAR(times.back(), 0.6, 0.002);

        const auto picture_at = [&](double time) {
            const ConstImageView pixels = clip->picture_at(time, rgba8, false).pixels;
            return std::string(reinterpret_cast<const char*>(pixels.at(0, 0)),
                               pixels.row_bytes() * pixels.size.height);
        };
        const std::string early = picture_at(0.2);
        EXPECT_FALSE(picture_at(0.56) == early);
        EXPECT_TRUE(picture_at(0.2) == early);

        transcode("clip.mod", [] {
            io::VideoOutput output = output_to("out.mp4");
            output.preset = "ultrafast";
            return output;
        }());
        EXPECT_EQ(io::open_clip("out.mp4")->frame_times(io::most_clip_frames).size(), 16);
        EXPECT_EQ(read("out.mp4").contains("soun"), extension != "m2v" && extension != "h264");
    }
}

TEST_F(VideoFormats, WhatCannotBeReadIsNamedAndNotCalledDamaged) {
    ffmpeg(pattern() +
           "-f lavfi -i sine=d=0.1 in.mov -f swf flash.avi song.mp3 song.voc -frames 1 still.dpx");
    expect_failure("flinch render flash.avi -o out.mp4", 1, "but SWF (ShockWave Flash); expected MP4, MOV");
    expect_failure("flinch render song.mp3 -o out.png", 1, "song.mp3: it holds no video, only sound");
    std::string clip = read("in.mov");
    write("raw.mov", clip.replace(clip.rfind("avc1"), 4, "brxq").replace(clip.rfind("avcC"), 4, "free"));
    expect_failure("flinch render raw.mov -o out.mp4", 1,
                   "cannot decode its brxq video: Decoder not found; expected H.264");
    write("words.mp4", "These words are no clip.");
    expect_failure("flinch render words.mp4 -o out.mp4", 1, "not a clip that Flinch can read; expected MP4");

    expect_failure("flinch render song.voc -o out.mp4", 1, "a clip may be MP4");
    EXPECT_FALSE(io::is_clip("still.dpx"));
}

TEST_F(VideoFormats, APictureDoesNotLoadFfmpeg) {
    const std::string av1 = "-c:v libaom-av1 -cpu-used 8 ";
    std::string outputs = pattern() + "in.mp4 " + av1 + "moving.avif -frames 1 " + av1 + "in.avif ";
    for (const char* extension :
         {"png", "jpg", "webp", "tif", "gif", "jxl", "exr", "ppm", "pfm", "bmp", "tga"})
        outputs += fmt::format("-frames 1 in.{} ", extension);
    ffmpeg(outputs);
    write("in.heic", read("in.avif").replace(8, 4, "heic"));
    succeed("cp in.gif gif.mp4");
    const auto logging = [](const std::string& topic, const std::string& word, const std::string& inputs) {
        return shell(fmt::format("for input in {}; do LD_DEBUG={} flinch render $input -o out.png 2>&1 | "
                                 "grep -q {} && echo $input; done",
                                 inputs, topic, word))
            .out;
    };
    EXPECT_EQ(logging("files", "libavcodec",
                      "builtin:disc-map in.{png,jpg,webp,tif,gif,jxl,exr,pfm,avif,heic} "
                      "gif.mp4 in.mp4 moving.avif"),
              "in.mp4\nmoving.avif\n");
    // FFmpeg decodes these pictures, but is not asked whether they are clips.
    EXPECT_EQ(logging("bindings", "flinch_video_library", "in.{ppm,bmp,tga,mp4}"), "in.mp4\n");
}

TEST_F(VideoFormats, ASceneThatLoopsMakesAStillIntoAnAnimatedWebp) {
    save("in.png", demo::backdrop({48, 32}));
    write("loop.json", R"({"loop": 0.4, "effects": [{"type": "shockwave", "speed": 40}]})");
    flinch("render in.png -o out.webp --scene loop.json");
    EXPECT_EQ(open("out.webp[n=-1]").get_array_int("delay"), std::vector<int>(10, 40));
    for (const std::string still : {"--scene loop.json --time 0.1", "--wave 9,9"}) {
        flinch("render in.png -o out.webp " + still);
        EXPECT_EQ(open("out.webp[n=-1]").height(), 32) << still;
    }
}

}  // namespace
}  // namespace flinch::test
