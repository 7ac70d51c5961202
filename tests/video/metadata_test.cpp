#include <cstring>

#include "tests/video/clips.hpp"

namespace flinch::test {
namespace {

using testing::Not;

class VideoMetadata : public Clips {
protected:
    static io::Metadata metadata_of(const std::string& file) { return io::open_clip(file)->info().metadata; }

    static void save_with_metadata(const std::string& input, const std::string& name) {
        io::VideoOutput output = output_to(name);
        output.keeps_metadata = true;
        transcode(input, output);
    }

    static void expect_same(io::Metadata found, const io::Metadata& wanted) {
        // MP4 holds degrees in 65,536ths.
        if (found.location && wanted.location) {
            EXPECT_NEAR(found.location->latitude, wanted.location->latitude, 1e-4);
            EXPECT_NEAR(found.location->longitude, wanted.location->longitude, 1e-4);
            EXPECT_EQ(found.location->altitude, wanted.location->altitude);
        }
        const auto rest = [](const io::Metadata& each) {
            return std::tuple(each.author, each.copyright, each.description, each.date,
                              each.location.has_value());
        };
        EXPECT_EQ(rest(found), rest(wanted));
    }
};

constexpr std::array containers{"out.mp4", "out.mov", "out.mkv", "out.webm"};

io::Metadata credits() { return {"Zoë", "© Zoë & Co", "A pond", "2024-05-17T09:30:00+02:00", {}}; }

io::Metadata with_location() {
    io::Metadata metadata = credits();
    metadata.location = {48.8577, -2.295, 35};
    return metadata;
}

TEST_F(VideoMetadata, CreditsCrossContainersAndTheLocationOnlyWhenAskedFor) {
    const std::string phone = "-metadata com.apple.quicktime.";
    const std::string plain =
        "-metadata artist=Zoë -metadata 'copyright=© Zoë & Co' -metadata 'description=A pond' "
        "-metadata date=2024-05-17T09:30:00+02:00 -metadata location=+48.8577-002.2950+35/ ";
    write("chapters.txt", ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=2\ntitle=One\ngps=SECRET\n");
    ffmpeg(pattern("32x32", 0.2) + "-i chapters.txt " + plain + "in.mp4 " + plain +
           "-metadata serial_number=SECRET -metadata:s:v LOCATION-eng=SECRET in.mkv " + phone +
           "author=Zoë " + phone + "'copyright=© Zoë & Co' " + phone + "'description=A pond' " + phone +
           "creationdate=2024-05-17T09:30:00+0200 " + phone + "location.ISO6709=+48.8577-002.2950+035.000/ " +
           phone + "location.name=SECRET " + phone +
           "camera.identifier=SECRET -movflags use_metadata_tags in.mov");
    for (const std::string input : {"in.mp4", "in.mkv", "in.mov"}) {
        for (const std::string name : containers) {
            SCOPED_TRACE(fmt::format("{} to {}", input, name));
            transcode(input, output_to(name));
            expect_same(metadata_of(name), credits());
            for (const char* leak : {"SECRET", "48.85", "loci"})
                EXPECT_THAT(read(name), Not(HasSubstr(leak)));

            save_with_metadata(input, name);
            expect_same(metadata_of(name), with_location());
            EXPECT_EQ(read(name).contains("SECRET"), input != "in.mp4");
        }
    }
    flinch("render in.mkv -o out.mkv");
    EXPECT_EQ(probe("out.mkv", "chapter_tags:format_tags=artist,location"), "One\nZoë\n");
}

TEST_F(VideoMetadata, XmpGivesItsCreditsAndNoMore) {
    ffmpeg(pattern("32x32", 0.2) + "in.mp4");
    using namespace std::string_literals;
    std::string xmp =
        "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' "
        "xmlns:dc='http://purl.org/dc/elements/1.1/' xmlns:xmp='http://ns.adobe.com/xap/1.0/' "
        "xmlns:exif='http://ns.adobe.com/exif/1.0/'>"
        "<rdf:Description exif:GPSLatitude='48,51.462N' xmp:CreateDate=\"2024-05-17T09:30:00.25+02:00\">"
        "<dc:creator><rdf:Seq>\n<rdf:li>Zoë</rdf:li></rdf:Seq></dc:creator>"
        "<dc:rights><rdf:Alt><rdf:li xml:lang='x-default'>© Zoë &amp; Co</rdf:li></rdf:Alt></dc:rights>"
        "<dc:description>A pond</dc:description>"
        "<exif:GPSLongitude>2,17,42W</exif:GPSLongitude></rdf:Description></rdf:RDF>";
    xmp.resize(1024 - 24, ' ');
    write("in.mp4", read("in.mp4") +
                        "\0\0\4\0uuid\xBE\x7A\xCF\xCB\x97\xA9\x42\xE8\x9C\x71\x99\x94\x91\xE3\xAF\xAC"s +
                        xmp);
    io::Metadata wanted = credits();
    wanted.location = {48.8577, -2.295, {}};
    expect_same(metadata_of("in.mp4"), wanted);
    flinch("render in.mp4 -o out.mkv");
    expect_same(metadata_of("out.mkv"), credits());
    EXPECT_THAT(read("out.mkv"), Not(HasSubstr("GPS")));
}

TEST_F(VideoMetadata, CreditsInOlderBoxesAreKept) {
    ffmpeg(
        pattern("32x32", 0.2) +
        "-c:v mpeg4 -metadata author=Zoë -metadata 'copyright=© Zoë & Co' -metadata 'comment=A pond' in.3gp");
    flinch("render in.3gp -o out.mkv");
    EXPECT_EQ(metadata_of("out.mkv"), (io::Metadata{"Zoë", "© Zoë & Co", "A pond", {}, {}}));
    EXPECT_THAT(read("out.mkv"), Not(HasSubstr("COPYRIGHT-")));

    using namespace std::string_literals;
    std::string clip = read("in.3gp");
    write("utf16.3gp", clip.replace(clip.rfind("A pond"), 6, "\xFE\xFF\x6C\x60\0\0"s));
    EXPECT_EQ(metadata_of("utf16.3gp").description, "池");

    // ExifTool gives UTF-8 the language 0, which by the specification is in Mac OS Roman.
    ffmpeg(pattern("32x32", 0.2) + "-metadata artist=Zoë in.mov");
    clip = read("in.mov");
    write("in.mov", clip.replace(clip.rfind("Zoë") - 2, 2, 2, '\0'));
    EXPECT_EQ(metadata_of("in.mov").author, "Zoë");
    write("in.mov", clip.replace(clip.rfind("Zoë"), 4, "Zo\x91y"));
    EXPECT_EQ(metadata_of("in.mov").author, "Zoëy");
}

TEST_F(VideoMetadata, ACommentGoesUnlessACameraPutItsNumberOrPlaceThere) {
    for (const auto& [comment, is_kept] : {std::pair{"DE=None,SN=0K1DF5G2, Type=Normal", false},
                                           {"Lat: 48.85770 Lon: 2.29500", false},
                                           {"CameraSerialNumber=C3441324", false},
                                           {"Serial Number 12345678", false},
                                           {"SN=ABCDEFGHJK", false},
                                           {"N48°51′27.7 E002°17′42.0", false},
                                           {"48,85770 2,29500", false},
                                           {"GPS(W: 122.313, N: 47.612, 35)", false},
                                           {"A serial killer at 30° in the shade", true},
                                           {"Part 2 of a serial, version 1.25", true}}) {
        ffmpeg(pattern("32x32", 0.1) + fmt::format("-metadata 'comment={}' in.mp4", comment));
        transcode("in.mp4", output_to("out.mp4"));
        EXPECT_EQ(read("out.mp4").contains(comment), is_kept) << comment;
        EXPECT_EQ(metadata_of("in.mp4").description, is_kept ? comment : "");
        save_with_metadata("in.mp4", "out.mp4");
        EXPECT_THAT(read("out.mp4"), HasSubstr(comment));
    }
}

TEST_F(VideoMetadata, PicturesBringAllOfTheirsToAClip) {
    const std::array times{0.0, 0.04};
    const auto paint = [](std::size_t, const ImageView& target) {
        std::memset(target.at(0, 0), 255, target.row_bytes() * target.size.height);
    };
    io::Metadata metadata = with_location();
    for (const std::string name : containers) {
        SCOPED_TRACE(name);
        io::video_library(name).save(output_to(name),
                                     {{32, 32}, {Channels::rgb}, {}, times, 25, true, paint, metadata});
        expect_same(metadata_of(name), metadata);
        metadata.date = "2024-05-17T07:30:00";
        EXPECT_THAT(probe(name, "format_tags=creation_time"), testing::StartsWith("2024-05-17T07:30:00"));
    }
}

TEST_F(VideoMetadata, CoversAndTelemetryGoOnlyWhenAskedFor) {
    const auto cues = [](std::string_view text, int first, int end) {
        std::string all;
        for (int i = first; i < end; ++i)
            all += fmt::format("{0}\n00:00:00,{0:02}0 --> 00:00:00,{0:02}9\n{1}\n\n", i, text);
        return all;
    };
    write("drone.srt", cues("F/2.8, ISO 100 [latitude: 48.85770] [longitude: 2.29500]", 1, 3));
    write("late.srt", cues("Searching", 1, 12) + cues("GPS (2.2950, 48.8577, 19)", 12, 14));
    write("words.srt", cues("Turn the GPS off, 3.14159 times", 1, 3));
    write("route.gpx", "<trkpt lat='48.8577'/>");
    ffmpeg(pattern() + "-frames 1 cover.jpg");
    ffmpeg(
        pattern() +
        "-i drone.srt -i late.srt -i words.srt -i cover.jpg -map 0 -map 1 -map 2 -map 3 -map 4 -c:s copy "
        "-c:v:1 copy -attach route.gpx -attach words.srt -attach cover.jpg -metadata:s:t:0 mimetype=text/xml "
        "-metadata:s:t:1 mimetype=application/x-truetype-font -metadata:s:t:2 mimetype=image/jpeg in.mkv");
    const std::string cover = read("cover.jpg").substr(1000, 100);
    for (const std::string name : {"out.mp4", "out.mkv"}) {
        const Outcome outcome = shell("flinch render in.mkv -o " + name);
        EXPECT_THAT(outcome.error,
                    HasSubstr("stream 1 (subrip subtitle) may tell where it was shot, so it is left out"));
        EXPECT_THAT(outcome.error, HasSubstr("stream 7 (mjpeg video) is a cover"));
        EXPECT_THAT(read(name), HasSubstr("Turn the GPS off"));
        EXPECT_THAT(read(name), Not(HasSubstr("48.85")));
        EXPECT_THAT(read(name), Not(HasSubstr(cover)));
        save_with_metadata("in.mkv", "all-" + name);
        EXPECT_THAT(read("all-" + name), HasSubstr("[latitude: 48.85770]"));
        EXPECT_THAT(read("all-" + name), HasSubstr(cover));
    }
    EXPECT_EQ(probe("out.mkv", "stream=codec_name"), "h264\nsubrip\nsubrip\nttf\n");
    EXPECT_EQ(probe("all-out.mkv", "stream=codec_name"), probe("in.mkv", "stream=codec_name"));
    EXPECT_EQ(packets("all-out.mkv", "v:2"), packets("in.mkv", "v:2"));
}

TEST_F(VideoMetadata, ATrackOfThumbnailsIsLeftOutOfAPartToo) {
    ffmpeg(pattern("32x32", 1) + "-map 0 -map 0 -c:v:1 mjpeg -r:v:1 2 in.mov");
    EXPECT_THAT(shell("flinch render in.mov -o out.mov --frames :2").error, HasSubstr("is a cover"));
    EXPECT_EQ(probe("out.mov", "stream=codec_name"), "h264\n");
}

TEST_F(VideoMetadata, AGoProsDataGoesOnlyWhenAskedFor) {
    write("log.bin", "DEVC STRM GPS5 SECRET");
    ffmpeg(pattern() + "-f data -i log.bin -map 0 -map 1 -c:v libx264 log.ts");
    ffmpeg("-i log.ts -map 0 -c copy -tag:d gpmd -bsf:d setts=duration=0.5/TB in.mp4");
    EXPECT_THAT(shell("flinch render in.mp4 -o out.mp4").error, HasSubstr("may tell where it was shot"));
    EXPECT_THAT(read("out.mp4"), Not(HasSubstr("SECRET")));
    save_with_metadata("in.mp4", "out.mp4");
    EXPECT_THAT(read("out.mp4"), HasSubstr("SECRET"));
    EXPECT_EQ(probe("out.mp4", "stream=codec_tag_string"), "avc1\ngpmd\n");
}

}  // namespace
}  // namespace flinch::test
