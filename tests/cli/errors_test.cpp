#include <future>

#include "demo/backdrop.hpp"
#include "demo/workloads.hpp"
#include "io/picture.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

class Errors : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        save("in.png", demo::noise({96, 64}, rgb8));
        write("out.png", "an earlier result");
    }
};

TEST_F(Errors, ACutOffPictureIsRefused) {
    for (const std::string name : {"a.png", "a.jpg", "a.webp", "a.tif", "a.gif"}) {
        flinch("render in.png -o " + name);
        const std::string whole = read(name);
        for (const std::size_t percent : {1, 50, 97}) {
            write(name, whole.substr(0, whole.size() * percent / 100));
            expect_failure("flinch render " + name + " -o out.png", 1,
                           name + ": the picture is damaged or cut off");
        }
    }
}

TEST_F(Errors, DamageInTheLastRowsIsRefusedEveryTime) {
    for (const std::string name : {"a.png", "a.jpg"}) {
        flinch("render in.png -o " + name);
        const std::string cut = read(name).substr(0, read(name).size() * 97 / 100);
        for (int attempt = 0; attempt < 200; ++attempt)
            ASSERT_THROW(io::PictureFile(name, cut), io::FileError);
    }
}

TEST_F(Errors, ACutOffAnimationIsRefused) {
    for (const std::string name : {"a.webp", "a.gif"}) {
        flinch("render in.png --wave 9,9 --fps 5 -o " + name);
        write(name, read(name).substr(0, read(name).size() * 3 / 4));
        expect_failure("flinch render " + name + " -o out.gif", 1,
                       name + ": the picture is damaged or cut off");
    }
}

TEST_F(Errors, AJpegWithAHoleIsRefused) {
    flinch("render in.png -o a.jpg");
    write("a.jpg", read("a.jpg").erase(3000, 4000));
    expect_failure("flinch render a.jpg -o out.png", 1,
                   "a.jpg: the picture is damaged or cut off: Corrupt JPEG data");
}

// As in an editor, where each thread has a plugin of its own that reads the scene's maps.
TEST_F(Errors, DamageIsNotConfusedBetweenThreads) {
    flinch("render in.png -o a.jpg");
    constexpr int attempts = 300;
    const auto refusals = [](const std::string& bytes) {
        int count = 0;
        for (int attempt = 0; attempt < attempts; ++attempt) {
            try {
                const io::PictureFile file("a.jpg", bytes);
            } catch (const io::FileError&) {
                ++count;
            }
        }
        return count;
    };
    auto holed = std::async(std::launch::async, refusals, read("a.jpg").erase(3000, 4000));
    EXPECT_EQ(refusals(read("a.jpg")), 0);
    EXPECT_EQ(holed.get(), attempts);
}

TEST_F(Errors, WhatIsNotAPictureIsNamed) {
    write("text.png", "not a picture at all, but long enough to be sniffed");
    write("empty.png", "");
    expect_failure("flinch render text.png -o out.png", 1, "text.png: not a picture");
    expect_failure("flinch render empty.png -o out.png", 1, "empty.png: the file is empty");
    expect_failure("flinch render gone.png -o out.png", 1, "gone.png: cannot read: No such file");
    expect_failure("flinch render . -o out.png", 1, ".: cannot read: Is a directory");
}

TEST_F(Errors, ABadSceneNamesTheFileThePlaceAndTheCause) {
    const auto expect_refused = [](const std::string& effect, const std::string& message) {
        write("blast.json", R"({"effects": [{"type": "shockwave"}, )" + effect + "]}");
        expect_failure("flinch render in.png -o out.png --scene blast.json", 1, message);
    };
    expect_refused(R"({"type": "shockwave", "widht": 4})",
                   R"(blast.json: effects[1].widht: unknown key "widht"; did you mean "width"?)");
    expect_refused(R"({"type": "shockwave", "width": -4})",
                   "blast.json: effects[1].width: got -4, expected a number above 0");
    expect_refused(R"({"type": "shockwave", "width": NaN})",
                   "blast.json: line 1, column 68: effects[1].width: got NaN");
    expect_refused(R"({"type": "shockwave", "a\nb": 1})", "unknown key");
    expect_refused(R"({"type": "map", "image": "gone.png"})",
                   "blast.json: effects[1].image: gone.png: cannot read");
}

TEST_F(Errors, InputPastALimitIsRefused) {
    save("wide.png", filled({70'000, 1}, gray8, {}));
    expect_failure("flinch render wide.png -o out.png", 1, "wide.png: 70000x1 is over the limit");
    save("wide.png", filled({20'000, 1}, gray8, {}));
    expect_failure("flinch render wide.png -o out.webp", 1, "out.webp: 20000x1 is over this format's limit");
    expect_failure("flinch render in.png -o out.gif --wave 1,1@1e6", 1, "over the limit of 10000 frames");
}

TEST_F(Errors, AnOutputThatCannotBeWrittenHarmsNothing) {
    std::filesystem::create_directory("folder.png");
    expect_failure("flinch render in.png -o nowhere/out.png", 1,
                   "nowhere/out.png: cannot write to its folder");
    expect_failure("flinch render in.png -o folder.png", 1, "folder.png: cannot write");
    expect_failure("ulimit -f 4; flinch render in.png -o out.png", 1,
                   "out.png: cannot write: File too large");
}

TEST_F(Errors, AnInterruptedRunLeavesNothing) {
    save("large.png", demo::backdrop({640, 360}));
    const std::string before = shell("ls -A").out;
    const Outcome outcome = shell(
        "timeout --preserve-status -s INT 0.5 flinch render large.png -o long.gif --wave 9,9 --duration 300");
    EXPECT_EQ(outcome.status, 130);
    EXPECT_EQ(shell("ls -A").out, before);
}

TEST_F(Errors, BadUsageHasStatusTwo) {
    const auto expect_usage = [](const std::string& arguments, const std::string& message) {
        expect_failure("flinch render in.png " + arguments, 2, message);
    };
    expect_usage("", "--output is required");
    expect_usage("-o out.xyz", "out.xyz: the extension picks the format");
    expect_usage("-o out.png --wav 1,2", "--wav");
    expect_usage("-o out.png --wave 700", R"(--wave: got "700", expected X,Y)");
    expect_usage("-o out.png --wave nan,4", R"(--wave: got "nan,4")");
    expect_usage("-o out.png --time 0,3", R"(--time: got "0,3")");
    expect_usage("-o out.png --threads -1", "--threads");
    expect_usage("-o out.png --duration 2", "needs .gif or .webp");
    expect_usage("-o out.gif --duration 0", "--duration: got 0");
    expect_usage("-o out.gif --fps nan", R"(--fps: got "nan")");
    expect_failure("flinch bench --scene s.json --size 0x9", 2, R"(--size: got "0x9")");
    expect_failure("flinch rendre in.png", 2, "rendre");
}

}  // namespace
}  // namespace flinch::test
