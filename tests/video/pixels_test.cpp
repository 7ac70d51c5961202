#include <cstring>

#include <flinch/cpu_renderer.hpp>

#include "io/scene_file.hpp"
#include "tests/video/clips.hpp"

namespace flinch::test {
namespace {

class VideoPixels : public Clips {
protected:
    void SetUp() override {
        Clips::SetUp();
        write_scene("", "");
    }

    /// A small ring, off the middle, that leaves the bottom of the frame alone.
    static void write_scene(const std::string& settings, const std::string& look) {
        write("ring.json",
              "{" + settings + R"("effects": [{)" + look + R"("type": "shockwave", "center": [34, 24],
            "start": 0.05, "speed": 50, "width": 16, "amplitude": 2.3, "fade": "none"}]})");
    }

    /// What the library makes of raw frames at ten a second.
    static std::string bent(std::string raw, Size size, const YuvFormat& format, int planes = 3) {
        Scene scene = io::read_scene("ring.json");
        const std::string source = raw;
        const PixelFormat sample{Channels::gray, format.bits > 8 ? Sample::u16 : Sample::u8};
        const Size chroma{static_cast<int>(std::ceil(size.width / format.chroma_step.x)),
                          static_cast<int>(std::ceil(size.height / format.chroma_step.y))};
        for (std::size_t at = 0, frame = 0; at < raw.size(); ++frame) {
            ConstYuvView from;
            YuvView to;
            for (int i = 0; i < planes; ++i) {
                to.planes[i] = {&raw[at], i % 3 == 0 ? size : chroma, sample};
                from.planes[i] = {&source[at], to.planes[i].size, sample};
                at += to.planes[i].row_bytes() * to.planes[i].size.height;
            }
            scene.seek(static_cast<double>(frame) / 10).value();
            CpuRenderer().render_yuv(scene, from, to, format).value();
        }
        EXPECT_FALSE(raw == source);
        return raw;
    }
};

constexpr double red_601 = 0.299;
constexpr double blue_601 = 0.114;

TEST_F(VideoPixels, PlanesAreBentAsTheyAreWithTheirSiting) {
    struct Case {
        const char* options;
        YuvFormat format;
        int planes;
    };
    write_scene(R"("edge": "transparent", "light": 1, "dispersion": 0.3, )", R"("tint": [1.5, 1, 0.5], )");
    for (auto [options, format, planes] : std::initializer_list<Case>{
             {"yuv420p -chroma_sample_location left", {}, 3},
             {"yuv420p -chroma_sample_location center -color_range pc",
              {.chroma_origin = {}, .is_full_range = true},
              3},
             {"yuv420p10le -chroma_sample_location topleft -colorspace bt2020nc",
              {{}, {2, 2}, {-0.5, -0.5}, 10, false, 0.2627, 0.0593},
              3},
             {"yuv422p12le", {{}, {2, 1}, {-0.5, 0}, 12}, 3},
             {"yuva444p16le -vf \"format=yuva444p,geq=lum='p(X,Y)':a=2*X\"", {{}, {1, 1}, {}, 16}, 4},
             {"gray", {.is_full_range = true}, 1}}) {
        SCOPED_TRACE(options);
        if (format.red_weight == YuvFormat{}.red_weight)
            std::tie(format.red_weight, format.blue_weight) = std::pair(red_601, blue_601);
        ffmpeg(pattern("97x65") + "-c:v ffv1 -pix_fmt " + options + " in.mkv");
        flinch("render in.mkv -o out.mkv --scene ring.json");
        EXPECT_TRUE(samples("out.mkv") == bent(samples("in.mkv"), {97, 65}, format, planes));
    }
}

TEST_F(VideoPixels, Y4mGoesThroughPipesAndKeepsDepthAndOddSizes) {
    ffmpeg(pattern("97x65") + "-pix_fmt yuv420p10le -c:v ffv1 in.mkv");
    succeed("flinch render in.mkv -o - | flinch render - -o - --scene ring.json | cat > out.y4m");
    EXPECT_TRUE(samples("out.y4m") == bent(samples("in.mkv"), {97, 65}, {.bits = 10}));
    succeed(
        "cat out.y4m | flinch render - -o out.gif && cat out.y4m | flinch render - -o piped.png --time 0.3");
    flinch("render out.y4m -o file.png --time 0.3");
    EXPECT_EQ(read("piped.png"), read("file.png"));
    EXPECT_EQ(vips_image_get_n_pages(open("out.gif").get_image()), 5);
}

TEST_F(VideoPixels, RgbVideoStaysRgb) {
    ffmpeg(pattern() + "-c:v ffv1 -pix_fmt bgr0 in.mkv");
    flinch("render in.mkv -o out.mkv --scene ring.json");
    flinch("render in.mkv -o frame.png --time 0.4");
    flinch("render frame.png -o bent.png --scene ring.json --time 0.4");
    EXPECT_TRUE(samples("out.mkv", "-ss 0.4 -pix_fmt rgb24") == samples("bent.png"));
    EXPECT_FALSE(read("bent.png") == read("frame.png"));
}

TEST_F(VideoPixels, RingsAreRoundOnAnamorphicVideo) {
    ffmpeg(pattern("48x64") + "-vf setsar=2 -pix_fmt yuv420p -qp 0 in.mp4");
    flinch("render in.mp4 -o out.mp4 --scene ring.json --crf 0");
    EXPECT_TRUE(samples("out.mp4") == bent(samples("in.mp4"), {48, 64}, {.frame = {96, 64}}));
    EXPECT_EQ(probe("out.mp4", "stream=sample_aspect_ratio"), "2:1\n");
    flinch("render in.mp4 -o out.png");
    EXPECT_EQ(load("out.png").size(), (Size{96, 64}));
}

TEST_F(VideoPixels, ARotatedClipIsBentAsItIsShown) {
    ffmpeg(pattern("90x70") + "-pix_fmt yuv420p -qp 0 flat.mp4");
    // Chroma that lay on the left of its pixels now lies below, on the right or above.
    for (const auto& [degrees, origin] :
         {std::pair<int, Vec2>{90, {0, 0.5}}, {180, {0.5, 0}}, {270, {0, -0.5}}}) {
        SCOPED_TRACE(degrees);
        const Size shown = degrees == 180 ? Size{90, 70} : Size{70, 90};
        ffmpeg(fmt::format("-i flat.mp4 -c copy -metadata:s:v rotate={} in.mp4", degrees));
        flinch("render in.mp4 -o out.mp4 --scene ring.json --crf 0");
        const std::string upright = samples("in.mp4");
        EXPECT_TRUE(samples("out.mp4") == bent(upright, shown, {.chroma_origin = origin}));
        EXPECT_EQ(probe("out.mp4", "stream=width,height"), "90,70,\n");

        flinch("render in.mp4 -o out.y4m");  // It has no tag for rotation.
        EXPECT_TRUE(samples("out.y4m", "-vf extractplanes=y") == samples("in.mp4", "-vf extractplanes=y"));
    }
    flinch("render in.mp4 -o turned.png");
    flinch("render flat.mp4 -o flat.png");
    EXPECT_EQ(mean_difference(open("turned.png"), open("flat.png").rot90()), 0);
}

TEST_F(VideoPixels, ChromaLiesWhereItsTagSaysOnceAClipIsTurnedUpright) {
    // Chroma rises by 6 for each pixel, along x in one plane and y in the other. It is sampled on the left.
    ffmpeg(
        "-f lavfi -i \"color=s=32x32:r=10:d=0.1,format=yuv420p,geq=lum=128:cb='32+12*X':cr='35+12*Y'\" "
        "-chroma_sample_location left -qp 0 flat.mp4");
    for (const int degrees : {90, 180, 270}) {
        ffmpeg(fmt::format("-i flat.mp4 -c copy -metadata:s:v rotate={} in.mp4", degrees));
        flinch("render in.mp4 -o out.y4m");
        ASSERT_THAT(read("out.y4m"), HasSubstr("C420mpeg2"));
        const std::string planes = samples("out.y4m");
        // Chroma sample (6, 9) lies at pixel (12, 18.5) of what is shown.
        const Vec2 stored = degrees == 90 ? Vec2{12.5, 12} : degrees == 180 ? Vec2{19, 12.5} : Vec2{18.5, 19};
        const std::size_t at = 32 * 32 + 9 * 16 + 6;
        EXPECT_NEAR(static_cast<std::uint8_t>(planes.at(at)), 32 + 6 * stored.x, 1) << degrees;
        EXPECT_NEAR(static_cast<std::uint8_t>(planes.at(at + 16 * 16)), 32 + 6 * stored.y, 1) << degrees;
    }
}

TEST_F(VideoPixels, AnUntaggedClipKeepsItsColoursAtASizeThatImpliesAnotherMatrix) {
    const auto color_of = [](const std::string& clip) {
        flinch("render " + clip + " -o frame.png");
        return open("frame.png").getpoint(4, 4);
    };
    ffmpeg("-f lavfi -i color=0xD03020:640x16:10:0.1 -qp 0 flat.mp4");
    ffmpeg("-i flat.mp4 -c copy -metadata:s:v rotate=90 turned.mp4");
    const std::vector<double> color = color_of("flat.mp4");
    flinch("render turned.mp4 -o out.mkv --crf 0");
    EXPECT_EQ(color_of("out.mkv"), color);
    EXPECT_THAT(
        shell("flinch render turned.mp4 -o out.y4m").error,
        HasSubstr("Y4M has no tag for the colour matrix, so its reader must be told that it is smpte170m"));

    ffmpeg("-i flat.mp4 -s 1279x16 odd.y4m");
    succeed("flinch render odd.y4m -o padded.mp4 --crf 0");
    EXPECT_EQ(color_of("padded.mp4"), color);
}

TEST_F(VideoPixels, EachFieldOfInterlacedVideoIsBentAloneAtItsOwnTime) {
    // Ramps down the frame, far apart in the two fields.
    ffmpeg(
        "-f lavfi -i \"color=s=96x64:r=10:d=0.5,format=gray,geq=lum='Y*1.5+150*mod(Y,2)',setfield=tff\" "
        "-field_order tt in.y4m");
    ffmpeg("-f lavfi -i \"color=s=96x64:r=20:d=0.5,format=gray,geq=lum='Y*1.5+150*mod(N,2)'\" fields.y4m");
    flinch("render in.y4m -o out.y4m --scene ring.json");
    flinch("render fields.y4m -o bent.y4m --scene ring.json");
    const std::string woven = samples("bent.y4m", "-vf interlace=lowpass=0");
    const std::string result = samples("out.y4m");
    EXPECT_LT(mean_error(result, woven), mean_error(samples("in.y4m"), woven) / 3);
    EXPECT_THAT(read("out.y4m").substr(0, 40), HasSubstr(" It "));
}

TEST_F(VideoPixels, OpenGlAgreesAndLeavesUnreachedSamplesAlone) {
    for (const auto& [settings, look] :
         {std::pair<std::string, std::string>{R"("filter": "smooth", )", ""},
          {R"("light": 1, "dispersion": 0.3, )", R"("tint": [1.5, 1, 0.5], )"}}) {
        for (const std::string options :
             {"-vf setsar=4/3 -pix_fmt yuv420p", "-pix_fmt yuv422p10le", "-pix_fmt yuva420p"}) {
            SCOPED_TRACE(settings + options);
            write_scene(settings, look);
            ffmpeg(pattern("97x65") + "-c:v ffv1 " + options + " in.mkv");
            flinch("render in.mkv -o cpu.mkv --scene ring.json");
            flinch("render in.mkv -o gl.mkv --scene ring.json --backend gl");
            ffmpeg(
                "-i in.mkv -i cpu.mkv -i gl.mkv -filter_complex "
                "'concat=3,split[all][low];[low]crop=96:10:0:54[low]' -map [all] -pix_fmt yuv444p -f "
                "rawvideo all.raw -map [low] -f rawvideo low.raw");
            const auto third = [](const std::string& bytes, int index) {
                return bytes.substr(index * bytes.size() / 3, bytes.size() / 3);
            };
            const std::string all = read("all.raw");
            EXPECT_LT(mean_error(third(all, 2), third(all, 1)), mean_error(third(all, 0), third(all, 1)) / 8);
            EXPECT_TRUE(third(read("low.raw"), 2) == third(read("low.raw"), 0));
        }
    }
}

TEST_F(VideoPixels, PartsAndPreviewsMatchTheWholeRun) {
    write("ring.json", R"({"effects": [{"type": "shockwave", "speed": 8, "duration": 6}]})");
    for (const std::string clip :
         {"-x264-params open-gop=1:keyint=8:bframes=3:b-adapt=0 in.mp4",
          "-g 8 -bf 2 -output_ts_offset 3 in.mkv", "-g 8 -bf 2 -c:v mpeg2video -vf fps=25 in.ts",
          "-g 8 -bf 2 -c:v libx264 in.avi", "in.y4m"}) {
        SCOPED_TRACE(clip);
        const std::string input = clip.substr(clip.rfind("in."));
        ffmpeg(pattern("96x64", 4) + "-pix_fmt yuv420p " + clip);
        const std::string render = "render " + input + " --scene ring.json -o ";
        flinch(render + "whole.y4m");
        std::string joined;
        for (const std::string range : {":13", "13:31", "31:"}) {
            flinch(fmt::format("{}part.y4m --frames {}", render, range));
            joined += read("part.y4m").substr(joined.empty() ? 0 : read("part.y4m").find('\n') + 1);
        }
        EXPECT_TRUE(joined == read("whole.y4m"));

        const int frame = input == "in.ts" ? 77 : 31;
        flinch(render + "all%03d.png");
        flinch(render + "one.png --time 3.11");
        EXPECT_TRUE(read("one.png") == read(fmt::format("all{:03}.png", frame)));
        EXPECT_EQ(shell("ls all* | wc -l; rm all*").out, input == "in.ts" ? "100\n" : "40\n");
    }
}

TEST_F(VideoPixels, PicturesAndClipsShowTheSameColours) {
    ffmpeg("-f lavfi -i color=0xC86432:s=64x48:d=0.2,format=rgb24 -frames 1 in.png");
    for (const std::string clip : {"out.mp4", "out.webm", "out.y4m"}) {
        flinch("render in.png --duration 0.1 -o " + clip);
        flinch("render " + clip + " -o back.png");
        EXPECT_LT(mean_error(samples(clip, "-frames 1 -pix_fmt rgb24"), samples("in.png")), 2) << clip;
        EXPECT_LT(mean_difference(open("back.png"), open("in.png")), 1.5) << clip;
    }
}

TEST_F(VideoPixels, AnHdrPreviewIsForOrdinaryScreensAndASequenceKeepsItsValues) {
    // In PQ, 441 is 41 nits: a fifth of white paper, which is 124 in sRGB.
    ffmpeg(
        "-f lavfi -i color=s=64x48:d=0.08,format=yuv420p10le,geq=441:512:512 -c:v ffv1 -color_primaries "
        "bt2020 -color_trc smpte2084 -colorspace bt2020nc in.mkv");
    flinch("render in.mkv -o still.jpg");
    EXPECT_NEAR(open("still.jpg").avg(), 130, 12);
    flinch("render in.mkv -o deep%d.png");
    EXPECT_NEAR(open("deep0.png").avg() / 65535, (441 - 64) / 876.0, 0.003);
    flinch("render deep%d.png -o out.mp4");
    EXPECT_EQ(probe("out.mp4", "stream=codec_name,pix_fmt,color_space,color_transfer,color_primaries"),
              "hevc,yuv420p10le,bt2020nc,smpte2084,bt2020\n");
}

TEST_F(VideoPixels, AlphaIsKeptOrLaidOverBlack) {
    ffmpeg("-f lavfi -i color=white@0.5:s=64x48:d=0.08,format=rgba -c:v png in.mov");
    for (const std::string clip : {"out.mov", "out.mkv", "out.webm"}) {
        flinch("render in.mov -o " + clip);
        flinch("render " + clip + " -o back.tif");
        const VImage alpha = open("back.tif")[3];
        EXPECT_NEAR(alpha.avg() / (alpha.format() == VIPS_FORMAT_UCHAR ? 1 : 257), 127, 1.5) << clip;
    }
    EXPECT_THAT(shell("flinch render in.mov -o out.mp4").error, HasSubstr("holds no alpha"));
    flinch("render out.mp4 -o back.png");
    EXPECT_NEAR(open("back.png").avg(), 127, 2);
}

TEST_F(VideoPixels, AlphaIsLaidOverTheBackgroundThatWasChosen) {
    const auto color_of = [](const std::string& clip) {
        flinch("render " + clip + " -o back.jpg --quality 100");
        return open("back.jpg").getpoint(4, 4);
    };
    const auto is_near = [](const std::vector<double>& color) {
        return testing::Pointwise(testing::DoubleNear(4), color);
    };
    const auto over_blue = [] {
        io::VideoOutput output = output_to("out.mp4");
        output.background = {0, 0.4, 0.6};
        return output;
    };
    ffmpeg("-f lavfi -i color=red@0.5:s=64x48:d=0.08,format=rgba -c:v png in.mov");
    transcode("in.mov", over_blue());
    EXPECT_THAT(color_of("out.mp4"), is_near({127, 51, 77}));
    flinch("render in.mov -o could-hold-alpha.mkv --background 006699");
    EXPECT_THAT(color_of("could-hold-alpha.mkv"), is_near({127, 51, 77}));

    // In BT.2020 and PQ or HLG, the same colour has other values.
    const std::array times{0.0, 0.04};
    const auto paint_clear = [](std::size_t, const ImageView& target) {
        std::memset(target.at(0, 0), 0, target.row_bytes() * target.size.height);
    };
    for (const std::optional<io::WideColor> color : {std::optional<io::WideColor>{}, {{9, 16}}, {{9, 18}}}) {
        const PixelFormat format{Channels::rgba, color ? Sample::u16 : Sample::u8};
        io::video_library("out.mp4").save(over_blue(),
                                          {{64, 48}, format, color, times, 25, true, paint_clear});
        const std::vector<double> found = color_of("out.mp4");
        EXPECT_LT(found[0], 16);  // sRGB is steep near black.
        EXPECT_THAT(found, is_near({found[0], 102, 153}));
    }
}

TEST_F(VideoPixels, AClipThatChangesShapeKeepsItsProportions) {
    // Each piece shows a white square, half as high as itself.
    const auto piece = [](const std::string& name, Size size, int aspect) {
        ffmpeg(fmt::format(
            "-f lavfi -i color=s={}x{}:r=10:d=0.1,drawbox={}:{}:{}:{}:white:fill,setsar={} -qp 0 {}",
            size.width, size.height, size.width / 2 - size.height / 4 / aspect, size.height / 4,
            size.height / 2 / aspect, size.height / 2, aspect, name));
        return read(name);
    };
    write("in.h264", piece("a.h264", {96, 64}, 1) + piece("b.h264", {48, 96}, 1) +
                         piece("c.h264", {96, 64}, 2) + piece("d.h264", {192, 128}, 1));
    ffmpeg("-r 10 -i in.h264 -c copy in.mp4");
    const auto square_in = [](const std::string& gray, int frame) {
        const std::string_view pixels = std::string_view(gray).substr(frame * 96 * 64, 96 * 64);
        Size square{};
        for (int x = 0; x < 96; ++x) square.width += static_cast<std::uint8_t>(pixels[32 * 96 + x]) / 128;
        for (int y = 0; y < 64; ++y) square.height += static_cast<std::uint8_t>(pixels[y * 96 + 48]) / 128;
        return square;
    };
    for (const std::string name : {"out.mp4", "out.y4m", "out.gif"}) {
        flinch("render in.mp4 -o " + name);
        const std::string gray = samples(name, "-pix_fmt gray");
        for (int frame = 0; const int side : {32, 32, 16, 32})
            EXPECT_EQ(square_in(gray, frame++), (Size{side, side})) << name << " " << frame;
    }
}

TEST_F(VideoPixels, FilterAndEdgeOverrideTheScene) {
    ffmpeg(pattern() + "-pix_fmt yuv444p in.y4m");
    write("ring.json",
          R"({"edge": "wrap", "effects": [{"type": "shockwave", "center": [9, 9], "amplitude": 9}]})");
    write(
        "plain.json",
        R"({"edge": "mirror", "filter": "smooth", "effects": [{"type": "shockwave", "center": [9, 9], "amplitude": 9}]})");
    for (const std::string output : {" -o out.y4m", " -o out.png --time 0.4"}) {
        const auto rendered = [&](const std::string& options) {
            flinch(fmt::format("render in.y4m --scene {}{}", options, output));
            return read(output.substr(4, 7));
        };
        EXPECT_TRUE(rendered("ring.json --edge mirror --filter smooth") == rendered("plain.json"));
        EXPECT_FALSE(rendered("ring.json") == rendered("plain.json"));
    }
    expect_failure("flinch bench --scene ring.json --size 9x9 --edge smear", 2,
                   "--edge: smear not in {clamp,mirror");
}

}  // namespace
}  // namespace flinch::test
