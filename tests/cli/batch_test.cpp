// Several inputs into one folder.
#include <fmt/core.h>

#include "demo/workloads.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

namespace fs = std::filesystem;

class Batch : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        save("a.png", demo::noise({64, 48}, rgba8));
        save("b.jpg", demo::noise({200, 90}, rgb8));
        save("c.tif", demo::noise({30, 70}, {Channels::gray, Sample::u16}));
    }

    static std::string files_in(const std::string& folder) {
        return shell("LC_ALL=C ls -A " + folder + " | xargs").out;
    }
};

TEST_F(Batch, EachOutputIsWhatItsOwnCommandGives) {
    for (const std::string backend : {" --backend cpu", " --backend gl"}) {
        const std::string effects = " --wave 30%,50% --effect ripple:20,20@0.1 --time 0.3" + backend;
        flinch("render a.png b.jpg c.tif ./a.png -o new/out" + effects);
        EXPECT_EQ(files_in("new/out"), "a.png b.jpg c.tif\n");
        for (const std::string name : {"a.png", "b.jpg", "c.tif"}) {
            flinch(fmt::format("render {0} -o alone-{0} {1}", name, effects));
            EXPECT_TRUE(read("new/out/" + name) == read("alone-" + name)) << name;
        }
    }
}

TEST_F(Batch, WithNoTimeAllShowTheMomentOfTheFirstThatCanBeRead) {
    const Shockwave wave{.center = {90, 20}};
    const double moment = scene_of({wave}, 0).poster_time({30, 70});
    ASSERT_NE(moment, scene_of({wave}, 0).poster_time({64, 48}));
    shell("flinch render gone.png c.tif a.png -o out/ --wave 90,20");
    EXPECT_TRUE(same_pixels(load("out/a.png").view(),
                            rendered(scene_of({wave}, moment), load("a.png").view()).view()));
}

TEST_F(Batch, OneBadFileDoesNotStopTheRest) {
    write("bad.jpg", read("b.jpg").substr(0, 900));
    const Outcome outcome =
        shell("flinch render a.png bad.jpg gone.png c.tif -o out/ --wave 9,9 --threads 1");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.error, testing::MatchesRegex("flinch: bad.jpg: the picture is damaged[^\n]*\n"
                                                     "flinch: gone.png: cannot read[^\n]*\n"
                                                     "flinch: 2 of 4 inputs failed\n"));
    EXPECT_EQ(files_in("out"), "a.png c.tif\n");
}

TEST_F(Batch, FormatsThatAreOnlyReadAndNamesThatMeetGetOutputsOfTheirOwn) {
    ASSERT_EQ(shell("ffmpeg -v error -i a.png a.bmp d.tga e.avi").status, 0);
    flinch("render a.png a.bmp b.jpg d.tga e.avi builtin:cube -o out/ --quality 50 --crf 30 --size 32x32");
    EXPECT_EQ(files_in("out"), "a.bmp.png a.png b.jpg builtin:cube.png d.png e.mp4\n");
    flinch("render a.png a.bmp b.jpg -o webp/ --format .WebP");
    EXPECT_EQ(files_in("webp"), "a.bmp.webp a.png.webp b.webp\n");
    fs::copy("a.png", "caf%8d.png");
    flinch("render caf%8d.png -o literal/");
    EXPECT_EQ(files_in("literal"), "caf%8d.png\n");
    flinch("render b.jpg -o webp");
    EXPECT_TRUE(fs::exists("webp/b.jpg"));
}

TEST_F(Batch, ItDoesNotStartIfItWouldLoseAFile) {
    fs::create_directory("more");
    fs::copy("a.png", "more/a.png");
    expect_failure("flinch render b.jpg a.png more/a.png -o out/", 2,
                   "a.png and more/a.png would both become out/a.png");
    expect_failure("flinch render more/a.png b.jpg -o more/", 1, "would lose a file that the batch reads");
    write("more/a.mtl", "newmtl wood\nmap_Kd first.png\n");
    write("more/first.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write("more/second.obj", "mtllib a.mtl\n" + read("more/first.obj"));
    fs::copy("a.png", "more/first.png");
    expect_failure("flinch render more/*.obj -o more/", 1, "first.png: writing over it would lose a file");
    fs::copy("a.png", "shot1.png");
    fs::copy("a.png", "more/shot1.png");
    expect_failure("flinch render shot1.png more/shot%d.png -o more/", 1,
                   "shot1.png: writing over it would lose a file");
    expect_failure("flinch render a.png b.jpg -o c.tif", 2, "several inputs need a folder");
    expect_failure("flinch render a.png -o out.png --format jpg", 2, "--format is for an output folder");
    expect_failure("flinch render a.png -o out/ --format ../jpg", 2, "--format: got");
}

TEST_F(Batch, ATerminalShowsItsProgress) {
    // The pipe holds the first picture back until the work has proved long.
    const std::string shown = shell(
                                  "mkfifo slow.png; (sleep 1; cat a.png > slow.png) & "
                                  "script -qec 'flinch render slow.png b.jpg -o out/ --threads 1' /dev/null")
                                  .out;
    EXPECT_THAT(shown, HasSubstr("50%"));
}

}  // namespace
}  // namespace flinch::test
