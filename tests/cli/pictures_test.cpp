// Stills: what comes out of the program for each kind of file that goes in.
#include "demo/backdrop.hpp"
#include "demo/workloads.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

namespace fs = std::filesystem;
using Pictures = Program;

VImage as_p3(const VImage& srgb) {
    return srgb.icc_transform("p3", VImage::option()->set("input_profile", "srgb"));
}

TEST_F(Pictures, LosslessFormatsHoldExactlyWhatTheLibraryDraws) {
    const Scene scene = scene_of({Shockwave{.center = {30, 20}, .start = 0.1}}, 0.4);
    const auto check = [&](const std::string& extension, PixelFormat format) {
        SCOPED_TRACE(extension + std::to_string(format.pixel_bytes()));
        const ImageBuffer source = demo::noise({67, 45}, format);
        save("in.tif", source);
        flinch("render in.tif -o same" + extension);
        EXPECT_TRUE(same_pixels(load("same" + extension).view(), source.view()));
        flinch("render same" + extension + " -o out" + extension + " --wave 30,20@100ms --time 0.4s");
        EXPECT_TRUE(same_pixels(load("out" + extension).view(), rendered(scene, source.view()).view()));
    };
    for (const Channels channels : {Channels::gray, Channels::gray_alpha, Channels::rgb, Channels::rgba}) {
        check(".png", {channels, Sample::u8});
        check(".PNG", {channels, Sample::u16});
    }
    check(".tiff", {Channels::rgba, Sample::u16});
    check(".tif", {Channels::rgba, Sample::f32});
    check(".tif", {Channels::gray, Sample::f32});
    check(".webp", rgb8);
}

TEST_F(Pictures, TheGlBackEndDrawsTheSamePicture) {
    write(
        "scene.json",
        R"({"edge": "transparent", "effects": [{"type": "shockwave", "center": [9, 20], "tint": [1.5, 1, 0.5]}]})");
    const Case test{scene_of({Shockwave{.center = {9, 20}, .tint = {1.5, 1, 0.5}}}, 0.3, Edge::transparent)};
    for (const PixelFormat format :
         {rgb8, rgba8, gray8, {Channels::gray_alpha, Sample::u16}, {Channels::rgb, Sample::f32}}) {
        const ImageBuffer source = demo::noise({67, 45}, format);
        save("in.tif", source);
        flinch("render in.tif -o out.tif --scene scene.json --time 0.3 --backend gl");
        EXPECT_TRUE(matches_reference(test, source.view(), load("out.tif").view(), {1.0 / 128, 0}));
    }
    flinch("render in.tif -o out.gif --scene scene.json --backend gl");
    EXPECT_GT(mean_difference(open("out.gif[page=8]"), open("out.gif[page=0]")), 1);
    expect_failure("__EGL_VENDOR_LIBRARY_DIRS=/nonexistent flinch render in.tif -o out.tif --backend gl", 1,
                   "use --backend cpu");
}

TEST_F(Pictures, LossyFormatsStayClose) {
    save("sharp.png", demo::backdrop({320, 180}));
    open("sharp.png").gaussblur(2).write_to_file("in.png");  // Lossy WebP halves the resolution of colour.
    for (const std::string name : {"out.jpg", "out.gif", "out.webp --quality 90"}) {
        flinch("render in.png -o " + name);
        const VImage result = open(name.substr(0, name.find(' ')));
        for (int band = 0; band < 3; ++band)
            EXPECT_LT(mean_difference(result[band], open("in.png")[band]), 3) << name;
    }
}

TEST_F(Pictures, DeepValuesAreScaledForEightBitFormats) {
    save("deep.png", filled({16, 16}, {Channels::rgba, Sample::u16}, {200 * 257, 100 * 257 + 140, 0, 65535}));
    flinch("render deep.png -o deep.webp");
    EXPECT_EQ(read_pixel(load("deep.webp").view(), 3, 3), (Values{200, 101, 0}));
    flinch("render deep.png -o deep.jpg");
    EXPECT_NEAR(open("deep.jpg")[0].avg(), 200, 2);

    save("light.tif", filled({16, 16}, {Channels::rgba, Sample::f32}, {0.2140411, 4, -1, 0.25}));
    flinch("render light.tif -o light.png");
    const Values encoded = read_pixel(load("light.png").view(), 3, 3);
    EXPECT_THAT(encoded, testing::ElementsAre(testing::DoubleNear(32767.5, 1), 65535, 0, 16384));
}

TEST_F(Pictures, JpegLaysAlphaOverWhite) {
    for (const Sample sample : {Sample::u8, Sample::u16}) {
        save("in.png",
             filled({16, 16}, {Channels::gray_alpha, sample}, {0, white_of(sample) / 5}));
        flinch("render in.png -o out.jpg");
        EXPECT_NEAR(open("out.jpg").avg(), 204, 1);
    }
}

TEST_F(Pictures, AProfileIsKeptWhereItCanBeAndAppliedWhereItCannot) {
    save("srgb.png", filled({16, 16}, rgba8, {220, 60, 30, 255}));
    as_p3(open("srgb.png")).write_to_file("p3.png");
    const VImage source = open("p3.png");
    ASSERT_LT(source[0].avg(), 210);
    for (const std::string name : {"out.png", "out.jpg", "out.webp", "out.tif"}) {
        flinch("render p3.png --wave 8,8 -o " + name);
        EXPECT_EQ(profile_of(open(name)), profile_of(source)) << name;
        EXPECT_NEAR(open(name)[0].avg(), source[0].avg(), 1) << name;
    }
    flinch("render p3.png --wave 8,8 -o out.gif");
    EXPECT_NEAR(open("out.gif")[0].avg(), 220, 2);
}

TEST_F(Pictures, AColourProfileOnAGreyPictureIsIgnored) {
    save("rgb.png", filled({16, 16}, rgb8, {90, 90, 90}));
    as_p3(open("rgb.png"))[0]
        .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_B_W))
        .write_to_file("grey.tif");
    for (const std::string name : {"out.gif", "out.png"}) {
        flinch("render grey.tif -o " + name);
        EXPECT_EQ(open(name)[0].avg(), open("grey.tif").avg());
        EXPECT_EQ(profile_of(open(name)), "");
    }
}

TEST_F(Pictures, APremultipliedFloatTiffKeepsItsColour) {
    save("in.tif", filled({8, 8}, {Channels::rgba, Sample::f32}, {0.25, 0.125, 0, 0.5}));
    // Turns the tag for extra samples from unassociated alpha to associated.
    std::string bytes = read("in.tif");
    bytes.at(bytes.find(std::string("\x52\x01\x03\0\x01\0\0\0\x02", 9)) + 8) = 1;
    write("in.tif", bytes);
    flinch("render in.tif -o out.tif");
    EXPECT_THAT(read_pixel(load("out.tif").view(), 3, 3),
                testing::Pointwise(testing::DoubleNear(1e-6), Values{0.5, 0.25, 0, 0.5}));
}

TEST_F(Pictures, CmykStaysCmykWhereItCan) {
    save("srgb.png", filled({16, 16}, rgb8, {180, 90, 60}));
    open("srgb.png")
        .icc_transform("cmyk", VImage::option()->set("input_profile", "srgb"))
        .write_to_file("inks.tif");
    flinch("render inks.tif -o out.tif --wave 8,8");
    EXPECT_EQ(open("out.tif").interpretation(), VIPS_INTERPRETATION_CMYK);
    EXPECT_EQ(mean_difference(open("out.tif"), open("inks.tif")), 0);
    flinch("render inks.tif -o out.jpg --wave 8,8");
    EXPECT_LT(mean_difference(open("out.jpg"), open("inks.tif")), 1.5);
    flinch("render inks.tif -o out.png --wave 8,8");
    EXPECT_LT(mean_difference(open("out.png"), open("srgb.png")), 8);
}

TEST_F(Pictures, WavesArePlacedOnTheUprightPicture) {
    const ImageBuffer upright = demo::noise({60, 40}, rgb8);
    save("upright.png", upright);
    VImage stored = open("upright.png").rot270().copy();
    stored.set("orientation", 6);
    stored.write_to_file("turned.tif");
    flinch("render turned.tif -o out.tif --wave 15,25% --time 0.3");
    EXPECT_EQ(vips_image_get_orientation(open("out.tif").get_image()), 1);
    EXPECT_TRUE(same_pixels(load("out.tif").view(),
                            rendered(scene_of({Shockwave{.center = {15, 10}}}, 0.3), upright.view()).view()));
}

TEST_F(Pictures, AMapIsDataFoundBesideItsScene) {
    const ImageBuffer source = demo::noise({40, 30}, rgb8);
    save("in.png", source);
    fs::create_directory("scène [1]");
    save("map.png", filled({4, 4}, {Channels::rgba, Sample::u16}, {65280, 32768, 0, 0}));
    VImage map = open("map.png").copy();
    const std::string p3 = profile_of(as_p3(open("in.png")));
    vips_image_set_blob_copy(map.get_image(), VIPS_META_ICC_NAME, p3.data(), p3.size());
    map.write_to_file("tagged.png");
    fs::rename("tagged.png", "scène [1]/a map[2].png");
    write("scène [1]/s.json", R"({"effects": [{"type": "map", "image": "a map[2].png", "amplitude": 3}]})");
    flinch("render in.png -o 'out[Q=1].png' --scene 'scène [1]/s.json'");
    fs::rename("out[Q=1].png", "out.png");
    EXPECT_EQ(read_pixel(load("out.png").view(), 10, 10), read_pixel(source.view(), 13, 10));
}

TEST_F(Pictures, AWaveOptionIgnoresTheScenesSize) {
    save("in.png", demo::noise({64, 48}, rgb8));
    write("sized.json", R"({"size": [128, 192]})");
    flinch("render in.png -o plain.png --wave 20,30 --time 0.3");
    flinch("render in.png -o sized.png --wave 20,30 --time 0.3 --scene sized.json");
    EXPECT_EQ(mean_difference(open("plain.png"), open("sized.png")), 0);
}

TEST_F(Pictures, AStillWithNoTimeShowsItsWave) {
    save("in.png", demo::noise({64, 48}, rgb8));
    flinch("render --wave 50%,50%@7 in.png -o out.png");
    EXPECT_GT(mean_difference(open("in.png"), open("out.png")), 5);
}

TEST_F(Pictures, TheOutputMayBeTheInputOrALink) {
    save("in.png", demo::noise({64, 48}, rgb8));
    flinch("render in.png -o expected.png --wave 9,9");
    fs::permissions("in.png", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("in.png", "link.png");
    flinch("render in.png -o link.png --wave 9,9");
    EXPECT_TRUE(fs::is_symlink("link.png"));
    EXPECT_EQ(read("in.png"), read("expected.png"));
    EXPECT_EQ(fs::status("in.png").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace
}  // namespace flinch::test
