// Files as people name and save them, and outputs that cannot be written.

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include "demo/workloads.hpp"
#include "io/scene_file.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

namespace fs = std::filesystem;

class Files : public Program {
protected:
    /// Each makes one kind of output, whose name comes last.
    static constexpr std::array commands{"render in.png -o out.png",
                                         "render in.png -o in.png",
                                         "render in.png --wave 9,9 --fps 2 -o out.gif",
                                         "render in.png --wave 9,9 --fps 2 -o out%d.png",
                                         "render in.png --wave 9,9 --fps 2 -o out.mov",
                                         "render builtin:sphere -o out.glb",
                                         "field --scene wave.json --size 96x64 --time 0.4 -o out.exr"};

    void SetUp() override {
        Program::SetUp();
        save("in.png", demo::noise({96, 64}, rgb8));
        write("wave.json", R"({"effects": [{"type": "shockwave"}]})");
    }

    static void write_earlier_results() {
        for (const char* name : {"out.png", "out.gif", "out0.png", "out.mov", "out.glb", "out.exr"})
            write(name, "an earlier result");
    }

    static std::string error_of_saving(const Scene& scene) {
        try {
            io::write_scene("wave.json", scene, ".");
        } catch (const io::FileError& failure) {
            return failure.what();
        }
        return {};
    }
};

TEST_F(Files, ASceneFromWindowsWithAccentsSpacesAndCapitalsDrawsTheSame) {
    save("map.png", demo::noise({8, 8}, rgb8));
    write("plain.json", R"({"effects": [{"type": "map", "image": "map.png"}]})");
    flinch("render in.png --scene plain.json -o plain.png");

    fs::create_directories("Mes scènes [1]/cartes à part");
    fs::copy("map.png", "Mes scènes [1]/cartes à part/Brûlée 100%.PNG");
    fs::copy("in.png", "Mes scènes [1]/Été.PNG");
    for (const std::string name :
         {"cartes à part/Brûlée 100%.PNG", R"(cartes \u00e0 part\\Brûlée 100%.PNG)"}) {
        write("Mes scènes [1]/Scène.JSON",
              "\xEF\xBB\xBF// Chaleur d'été\r\n{\r\n\t\"effects\": [ /* une */\r\n"
              R"({"type": "map", "image": ")" +
                  name + "\"}\r\n]}\r\n// fin");
        EXPECT_EQ(
            shell("cd Mes* && LC_ALL=C flinch render Été.PNG --scene Scène.JSON -o 'Ça y est.PNG'").error,
            "");
        EXPECT_TRUE(read("Mes scènes [1]/Ça y est.PNG") == read("plain.png")) << name;
        fs::remove("Mes scènes [1]/Ça y est.PNG");
    }
}

TEST_F(Files, CapitalExtensionsPickTheSameFormats) {
    for (const auto& [input, name, start] :
         std::initializer_list<std::array<std::string, 3>>{{"in.png", "É A.JPG", "\xFF\xD8"},
                                                           {"in.png", "É A.Y4M", "YUV4"},
                                                           {"builtin:cube", "É A.GLB", "glTF"},
                                                           {"builtin:cube", "É A.OBJ", "o mesh"}}) {
        flinch(fmt::format("render {} -o '{}'", input, name));
        EXPECT_THAT(read(name), testing::StartsWith(start));
        flinch(fmt::format("render '{}' -o back.{}", name, input == "in.png" ? "png" : "stl"));
    }
}

TEST_F(Files, ASceneInAnotherEncodingIsToldToBeUtf8) {
    using namespace std::string_literals;
    for (const std::string& text : {"\xFF\xFE{\0}\0"s, "{\"mask\": \"\xE9t\xE9.png\"}"s}) {
        write("scene.json", text);
        expect_failure("flinch render in.png -o out.png --scene scene.json", 1, "save the scene as UTF-8");
    }
}

TEST_F(Files, AFullDiskHarmsNoOutput) {
    write_earlier_results();
    for (const std::string command : commands)
        expect_failure("ulimit -f 1; flinch " + command, 1, ": cannot write: File too large");
}

TEST_F(Files, AReadOnlyFolderHarmsNoOutput) {
    write_earlier_results();
    // Root may write anywhere, until it gives up that power.
    const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set -dac_override " : "";
    fs::permissions(".", fs::perms::owner_read | fs::perms::owner_exec);
    for (const char* command : commands)
        expect_failure(as_user + "flinch " + command, 1, ": cannot write to its folder: Permission denied");
    fs::permissions(".", fs::perms::owner_all);
    fs::permissions("out.png", fs::perms::owner_read);
    expect_failure(as_user + "flinch " + commands[0], 1, "out.png: cannot write: Permission denied");
}

TEST_F(Files, WritingOverTheInputIsRefusedWhereItWouldLosePartOfIt) {
    flinch("render in.png --wave 9,9 --fps 2 -o in.gif");
    flinch("render in.gif -o in.y4m");
    flinch("render builtin:cube -o in.glb");
    fs::create_symlink("in.y4m", "link.y4m");
    expect_failure("flinch render in.gif -o ./in.gif --time 0.2", 1, "would lose some of its 3 pictures");
    expect_failure("flinch render in.y4m -o link.y4m", 1, "would lose the original");
    expect_failure("flinch render - -o in.y4m --duration 0.1 < in.y4m", 1, "would lose the original");
    expect_failure("flinch render in.glb -o in.glb", 1, "would lose the model's nodes");
}

TEST_F(Files, ASceneInAReadOnlyFolderKeepsItsOldText) {
    const Scene scene = io::read_scene("wave.json");
    const std::string before = shell("ls -A; cat wave.json").out;
    fs::permissions("wave.json", fs::perms::all);
    fs::permissions(".", fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec);
    constexpr uid_t nobody = 65'534;
    const uid_t user = geteuid();
    const uid_t writer = user == 0 ? nobody : user;  // Root may write anywhere.
    ASSERT_EQ(setresuid(writer, writer, user), 0);
    const std::string error = error_of_saving(scene);
    ASSERT_EQ(setresuid(user, user, user), 0);
    fs::permissions(".", fs::perms::owner_all);
    EXPECT_EQ(error, "wave.json: cannot write to its folder: Permission denied");
    EXPECT_EQ(shell("ls -A; cat wave.json").out, before);
}

TEST_F(Files, ASceneOnAFullDiskKeepsItsOldText) {
    const std::string before = shell("ls -A; cat wave.json").out;
    const Scene scene = io::read_scene("wave.json");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{100, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &full);
    const std::string error = error_of_saving(scene);
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_EQ(error, "wave.json: cannot write: File too large");
    EXPECT_EQ(shell("ls -A; cat wave.json").out, before);
}

}  // namespace
}  // namespace flinch::test
