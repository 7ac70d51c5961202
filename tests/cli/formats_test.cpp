// Kinds of picture file, made and read back by other programs.
#include <fmt/core.h>

#include "demo/backdrop.hpp"
#include "demo/workloads.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class Formats : public Program {
protected:
    static void run(const std::string& command) {
        const Outcome outcome = shell(command);
        ASSERT_EQ(outcome.status, 0) << command << "\n" << outcome.error;
    }

    static void ffmpeg(const std::string& arguments) { run("ffmpeg -v error -y " + arguments); }

    static std::vector<double> pixel(const std::string& name, int x = 4, int y = 4) {
        return open(name).getpoint(x, y);
    }

    static auto is_near(const std::vector<double>& values, double tolerance) {
        return Pointwise(DoubleNear(tolerance), values);
    }

    /// A TIFF of one strip, from bare values.
    template <class Value>
    static void write_tiff(const std::string& name, const std::vector<Value>& values,
                           const std::string& options) {
        write("raw", {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
        run(fmt::format("raw2tiff -M -c none {} raw {}", options, name));
    }
};

TEST_F(Formats, LosslessFormatsOfOtherProgramsAreReadExactly) {
    const ImageBuffer source = demo::noise({37, 21}, rgb8);
    save("in.png", source);
    ffmpeg("-i in.png a.bmp a.tga a.ppm a.pam a.qoi a.dpx a.sgi a.pcx -rle 0 plain.tga -pred dwt53 a.jp2");
    run("cjxl -d 0 in.png a.jxl && cp a.bmp misnamed.png && cp a.tga CAPITAL.TGA");
    flinch("render a.* plain.tga misnamed.png CAPITAL.TGA -o out/ --format png");
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator("out")) {
        EXPECT_TRUE(same_pixels(load(entry.path()).view(), source.view())) << entry;
        ++count;
    }
    EXPECT_EQ(count, 13);
}

TEST_F(Formats, TheyKeepTheirAlphaAndDepth) {
    const auto check = [](PixelFormat format, const std::string& command, const std::string& name) {
        const ImageBuffer source = demo::noise({37, 21}, format);
        save("in.png", source);
        run(command + " " + name);
        flinch("render -o out.png " + name);
        EXPECT_TRUE(same_pixels(load("out.png").view(), source.view())) << name;
    };
    const std::string convert = "ffmpeg -v error -y -i in.png";
    check(rgba8, convert, "a.tga");
    check(rgba8, convert, "a.bmp");
    check({Channels::rgb, Sample::u16}, convert, "a.ppm");
    check({Channels::gray, Sample::u16}, convert, "a.pgm");
    check(rgba8, "cjxl -d 0 in.png", "a.jxl");
    check({Channels::rgb, Sample::u16}, "cjxl -d 0 in.png", "a.jxl");
}

TEST_F(Formats, ADrawingHasItsOwnSize) {
    write("a.svg", R"(<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="20" height="10">)"
                   R"(<rect width="10" height="10" fill="red"/></svg>)");
    flinch("render a.svg -o out.png");
    EXPECT_EQ(load("out.png").size(), (Size{20, 10}));
    EXPECT_THAT(pixel("out.png"), is_near({255, 0, 0, 255}, 0));
    EXPECT_EQ(pixel("out.png", 15, 5)[3], 0);
}

TEST_F(Formats, FloatFormatsAreUprightLinearLight) {
    save("in.tif", demo::noise({9, 7}, {Channels::rgb, Sample::f32}));
    const VImage source = open("in.tif") * 4;
    // PFM's rows run upwards.
    const VImage stored = source.flipver().copy_memory();
    write("a.pfm", "PF\n9 7\n-1.0\n" +
                       std::string(static_cast<const char*>(stored.data()), sizeof(float) * 9 * 7 * 3));
    flinch("render a.pfm -o out.tif");
    EXPECT_EQ(mean_difference(open("out.tif"), source), 0);
    source.float2rad().write_to_file("a.hdr");
    flinch("render a.hdr -o out.tif");
    EXPECT_LT(mean_difference(open("out.tif"), source), 0.02);
}

TEST_F(Formats, AnHdrStillIsToneMappedAsItsClipIs) {
    for (const std::string transfer : {"smpte2084", "arib-std-b67"}) {
        SCOPED_TRACE(transfer);
        const std::string hdr = "-color_primaries bt2020 -colorspace bt2020nc -color_trc " + transfer;
        ffmpeg(fmt::format(
            "-f lavfi -i color=0x8a533a:s=64x64:d=0.04 -pix_fmt yuv420p10le {} -c:v ffv1 hdr.mkv", hdr));
        ffmpeg(fmt::format("-i hdr.mkv {} -cpu-used 8 -crf 0 hdr.avif", hdr));
        flinch("render hdr.mkv -o hdr%d.png");
        flinch("render hdr.mkv -o clip.jpg");
        EXPECT_THAT(pixel("clip.jpg"), testing::Not(is_near({0x8a, 0x53, 0x3a}, 12)));
        flinch("render hdr.avif -o again.avif");
        std::string bare = read("hdr.avif");  // Only its AV1 header says what it is.
        write("bare.avif", bare.replace(bare.find("colr"), 4, "free"));
        for (const std::string still : {"hdr.avif", "bare.avif", "hdr0.png", "again.avif"}) {
            flinch("render -o still.jpg " + still);
            EXPECT_THAT(pixel("still.jpg"), is_near(pixel("clip.jpg"), 4)) << still;
        }
        EXPECT_THAT(shell("ffprobe -v error -show_streams again.avif").out,
                    HasSubstr("color_transfer=" + transfer));
    }
}

TEST_F(Formats, AvifIsReadWithItsOwnRangeAndMatrix) {
    save("in.png", filled({64, 64}, rgb8, {230, 40, 90}));
    for (const char* options :
         {"-pix_fmt yuv420p -vf scale=out_color_matrix=bt709 -colorspace bt709 -color_range tv",
          "-pix_fmt yuv444p -vf scale=out_range=pc -colorspace smpte170m -color_range pc",
          "-pix_fmt yuv420p10le -vf scale=out_color_matrix=bt709 -colorspace bt709 -color_range tv",
          "-pix_fmt yuv420p", "-pix_fmt gbrp"}) {
        ffmpeg(fmt::format("-i in.png {} -cpu-used 8 -crf 0 a.avif", options));
        flinch("render a.avif -o out.webp");
        EXPECT_THAT(pixel("out.webp"), is_near({230, 40, 90}, 2)) << options;
    }
}

TEST_F(Formats, AvifIsWrittenWithAlphaAndCanBeLossless) {
    save("in.png", demo::backdrop({96, 54}));
    flinch("render in.png -o out.avif");
    ffmpeg("-i out.avif -pix_fmt rgba back.png");
    EXPECT_LT(mean_difference(open("back.png"), open("in.png")), 1.5);

    const ImageBuffer source = demo::noise({33, 17}, rgba8);
    save("in.png", source);
    flinch("render in.png -o out.avif --quality 100");
    EXPECT_TRUE(same_pixels(load("out.avif").view(), source.view()));
}

TEST_F(Formats, ExrKeepsItsAlphaAndItsHighlightsSingleOrNumbered) {
    const std::vector<float> planes{2.5F, 0.125F, 6, 0.5F};  // Green, blue, red and alpha.
    std::string raw;
    for (const float value : planes) {
        const std::vector<float> plane(256, value);
        raw.append(reinterpret_cast<const char*>(plane.data()), plane.size() * sizeof(float));
    }
    write("raw", raw + raw);
    ffmpeg("-f rawvideo -pix_fmt gbrapf32le -s 16x16 -i raw in%d.exr");
    flinch("render in%d.exr -o out%d.exr --wave 8,8@-0.1");
    flinch("render in1.exr -o out0.exr --wave 8,8");
    ffmpeg("-i out%d.exr -f rawvideo -pix_fmt gbrapf32le back");
    const std::string back = read("back");
    ASSERT_EQ(back.size(), 3 * raw.size());
    for (std::size_t i = 0; i < back.size() / sizeof(float); ++i)
        ASSERT_NEAR(reinterpret_cast<const float*>(back.data())[i], planes[i / 256 % 4], 1e-5) << i;

    flinch("render in1.exr -o straight.tif");
    EXPECT_THAT(pixel("straight.tif"), is_near({12, 5, 0.25, 0.5}, 1e-6));
}

TEST_F(Formats, APictureComesBackFromExrAsItWas) {
    const ImageBuffer source = demo::noise({37, 21}, rgb8);
    save("in.png", source);
    flinch("render in.png -o linear.exr");
    flinch("render linear.exr -o out.webp");
    EXPECT_TRUE(same_pixels(load("out.webp").view(), source.view()));
}

TEST_F(Formats, YCbCrTiffHasItsColours) {
    save("in.png", filled({16, 16}, rgb8, {253, 203, 110}));
    for (const std::string layout : {"yuv444p", "yuv422p", "yuv420p"}) {
        ffmpeg("-i in.png -pix_fmt " + layout + " a.tif");
        flinch("render a.tif -o out.png");
        EXPECT_THAT(pixel("out.png"), is_near({253, 203, 110}, 2)) << layout;
    }
}

TEST_F(Formats, ASavedSelectionIsNotAlpha) {
    save("in.tif", filled({8, 8}, rgba8, {200, 100, 50, 0}));
    // Turns the tag for extra samples from unassociated alpha to unspecified.
    std::string bytes = read("in.tif");
    bytes.at(bytes.find(std::string("\x52\x01\x03\0\x01\0\0\0\x02", 9)) + 8) = 0;
    write("in.tif", bytes);
    flinch("render in.tif -o out.png");
    EXPECT_THAT(pixel("out.png"), is_near({200, 100, 50}, 0));
    expect_failure("flinch render in.tif -o in.tif", 1, "would lose the parts of it that are not read");
}

TEST_F(Formats, SignedHeightsKeepTheirOrder) {
    write_tiff<std::int8_t>("8.tif", {-100, -1, 0, 100}, "-w 4 -l 1 -d sbyte");
    write_tiff<std::int16_t>("16.tif", {-400, -1, 0, 8000}, "-w 4 -l 1 -d sshort");
    write_tiff<std::int32_t>("32.tif", {-400, -1, 0, 8000}, "-w 4 -l 1 -d slong");
    write_tiff<std::int32_t>("no-data.tif", {INT32_MIN, -1, 0, 8000}, "-w 4 -l 1 -d slong");
    for (const std::string name : {"8.tif", "16.tif", "32.tif", "no-data.tif"}) {
        flinch("render -o out.png " + name);
        for (int x = 0; x < 3; ++x) EXPECT_LT(pixel("out.png", x, 0), pixel("out.png", x + 1, 0)) << name;
        flinch(fmt::format(
            R"(render builtin:cube -o out.stl --effect '{{"type": "map", "image": "{}", "encoding": "height"}}')",
            name));
    }
}

TEST_F(Formats, AValidFileThatCannotBeReadIsNotCalledDamaged) {
    write("page.pdf", "%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n");
    write("layers.psd", std::string("8BPS\0\1", 6) + std::string(40, '\0'));
    write_tiff<std::uint8_t>("raw.tif", {1, 2, 3, 4}, "-w 2 -l 2");
    run("exiftool -q -overwrite_original -DNGVersion=1.4.0.0 raw.tif && cp page.pdf page.png");
    write_tiff<double>("double.tif", {1, 2, 3, 4}, "-w 2 -l 2 -d double");
    write("linked.svg",
          R"(<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="a.png"/></svg>)");
    for (const auto& [name, kind] : {std::pair{"page.pdf", "PDF"},
                                     {"double.tif", "TIFF"},
                                     {"linked.svg", "links to"},
                                     {"page.png", "PDF"},
                                     {"layers.psd", "Photoshop"},
                                     {"raw.tif", "raw file"}}) {
        EXPECT_THAT(
            shell(fmt::format("LC_ALL=C flinch render {} -o out.png", name)).error,
            testing::AllOf(HasSubstr(kind), HasSubstr("PNG, JPEG"), testing::Not(HasSubstr("damaged"))));
    }
}

}  // namespace
}  // namespace flinch::test
