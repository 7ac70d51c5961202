// What pictures say about themselves, as ExifTool reads it.
#include <fmt/core.h>

#include "demo/workloads.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

using testing::AllOf;
using testing::Not;

class PictureMetadata : public Program {
protected:
    static constexpr std::array formats{"jpg", "png", "webp", "tif", "avif", "gif", "exr"};
    static constexpr const char* credits =
        "-Artist='Zoë Ames' -Copyright='(c) Ames' -ImageDescription='A quay' -DateTimeOriginal='2024:05:17 "
        "09:30:00' ";
    static constexpr const char* secrets =
        "-GPSLatitude=48.125 -GPSLatitudeRef=S -GPSLongitude=11.5 -GPSLongitudeRef=W -SerialNumber=SN4711 "
        "-LensSerialNumber=SN4712 -XMP-aux:SerialNumber=SN4713 -XMP:GPSLatitude=48.125S -XMP:City=Hometown ";

    void SetUp() override {
        Program::SetUp();
        save("plain.png", demo::noise({32, 24}, rgb8));
        save("thumb.jpg", filled({8, 8}, rgb8, {1, 2, 3}));
    }

    static void tag(const std::string& files, const std::string& tags) {
        const Outcome outcome = shell("exiftool -q -overwrite_original " + tags + " " + files);
        ASSERT_EQ(outcome.status, 0) << outcome.error;
    }

    static void make_photo(const std::string& name) {
        flinch("render plain.png -o " + name);
        tag(name, std::string(credits) + secrets + "'-ThumbnailImage<=thumb.jpg'");
    }

    /// One text for each file, since ExifTool is slow to start.
    static std::vector<std::string> tags_of(const std::string& files) {
        const std::string all = shell("exiftool -a -u -n -s --System:all plain.png " + files).out;
        const std::unique_ptr<char*, void (*)(char**)> parts(g_strsplit(all.c_str(), "======== ", -1),
                                                             g_strfreev);
        return {parts.get() + 2, parts.get() + g_strv_length(parts.get())};
    }

    static auto has_credits() {
        return AllOf(HasSubstr("Zoë Ames"), HasSubstr("(c) Ames"), HasSubstr("A quay"),
                     HasSubstr("2024:05:17 09:30:00"));
    }

    static auto has_no_secret() {
        return AllOf(Not(HasSubstr("48.12")), Not(HasSubstr("SN471")), Not(HasSubstr("Hometown")),
                     Not(HasSubstr("Thumbnail")));
    }
};

TEST_F(PictureMetadata, EveryFormatKeepsTheCreditsAndNoSecret) {
    make_photo("in.jpg");
    for (const std::string format : formats) {
        flinch("render in.jpg --wave 9,9 --time 0.1 -o out." + format);
        EXPECT_THAT(read("out." + format), Not(HasSubstr("SN471"))) << format;
        flinch(fmt::format("render out.{0} -o back-{0}.jpg", format));
    }
    EXPECT_THAT(tags_of("out.* back-*"), AllOf(testing::SizeIs(2 * formats.size()),
                                               testing::Each(AllOf(has_credits(), has_no_secret()))));
}

TEST_F(PictureMetadata, SecretsGoWhateverFormatHeldThem) {
    for (const std::string format : {"png", "webp", "tif", "avif"})
        flinch("render plain.png -o in." + format);
    ASSERT_EQ(shell("ffmpeg -v error -i plain.png in.jp2").status, 0);
    tag("in.*", std::string(credits) + secrets);
    ASSERT_THAT(tags_of("in.*"), testing::Each(HasSubstr("SN4711")));
    flinch("render in.* -o out/");
    EXPECT_THAT(tags_of("out/*"),
                AllOf(testing::SizeIs(5), testing::Each(AllOf(has_credits(), has_no_secret()))));
}

TEST_F(PictureMetadata, CreditsInXmpOrIptcAloneReachExif) {
    flinch("render plain.png -o xmp.jpg");
    flinch("render plain.png -o iptc.jpg");
    tag("xmp.jpg", "-XMP:Creator=Ames -XMP:Rights=Mine -XMP:DateCreated='2024:05:17 09:30:00'");
    tag("iptc.jpg",
        "-IPTC:By-line=Ames -IPTC:CopyrightNotice=Mine -IPTC:DateCreated=2024:05:17 -IPTC:City=Hometown");
    flinch("render xmp.jpg iptc.jpg -o out/ --format tif");
    EXPECT_EQ(shell("exiftool -q -T -EXIF:Artist -EXIF:Copyright -EXIF:DateTimeOriginal -City out/xmp.tif "
                    "out/iptc.tif")
                  .out,
              "Ames\tMine\t2024:05:17 09:30:00\t-\nAmes\tMine\t2024:05:17 00:00:00\t-\n");
}

TEST_F(PictureMetadata, TheLocationStaysOnRequestAndOverItselfButTheOldThumbnailNever) {
    make_photo("in.jpg");
    for (const std::string format : formats)
        flinch("render in.jpg --keep-metadata --time 0 -o out." + format);
    flinch("render in.jpg --wave 9,9 -o in.jpg");
    EXPECT_THAT(
        tags_of("in.jpg out.*"),
        AllOf(testing::SizeIs(formats.size() + 1),
              testing::Each(AllOf(has_credits(), HasSubstr("-48.125"), Not(HasSubstr("Thumbnail"))))));
    EXPECT_THAT(read("in.jpg"), HasSubstr("SN4711"));
}

TEST_F(PictureMetadata, TheZoneAndTheAltitudePassThroughExr) {
    make_photo("in.jpg");
    tag("in.jpg", "-OffsetTimeOriginal=-03:30 -GPSAltitude=9");
    flinch("render in.jpg -o out.exr --keep-metadata");
    flinch("render out.exr -o back.jpg --keep-metadata");
    EXPECT_EQ(shell("exiftool -T -n -OffsetTimeOriginal -GPSAltitude back.jpg").out, "-03:30\t9\n");
}

TEST_F(PictureMetadata, ItPassesThroughAClip) {
    make_photo("in.jpg");
    flinch("render in.jpg --duration 0.1 -o public.mp4");
    flinch("render in.jpg --duration 0.1 -o private.mp4 --keep-metadata");
    flinch("render private.mp4 --time 0 -o public.jpg");
    flinch("render private.mp4 --time 0 -o private.jpg --keep-metadata");
    EXPECT_THAT(tags_of("public.*"),
                AllOf(testing::SizeIs(2), testing::Each(AllOf(has_credits(), has_no_secret()))));
    EXPECT_THAT(tags_of("private.*"), AllOf(testing::SizeIs(2), testing::Each(HasSubstr("-48.125"))));
}

TEST_F(PictureMetadata, NumberedPicturesEachKeepTheirOwnTagsAndProfile) {
    make_photo("in1.jpg");
    save("red.png", filled({32, 24}, rgb8, {220, 60, 30}));
    open("red.png")
        .icc_transform("p3", VImage::option()->set("input_profile", "srgb"))
        .write_to_file("in2.jpg[Q=100]");
    tag("in2.jpg", "-Artist=Brandt");
    flinch("render in%d.jpg -o out%d.jpg --keep-metadata");
    EXPECT_THAT(tags_of("out1.jpg out2.jpg"),
                testing::ElementsAre(AllOf(has_credits(), Not(HasSubstr("Brandt"))),
                                     AllOf(HasSubstr("Brandt"), Not(HasSubstr("Ames")), has_no_secret())));
    EXPECT_EQ(profile_of(open("out1.jpg")), "");
    EXPECT_EQ(profile_of(open("out2.jpg")), profile_of(open("in2.jpg")));

    flinch("render in%d.jpg -o both.webp");
    EXPECT_LT(mean_difference(open("both.webp[page=1]").extract_band(0, VImage::option()->set("n", 3)),
                              open("red.png")),
              2.5);
}

}  // namespace
}  // namespace flinch::test
