#include <regex>
#include <sstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

using Usage = Program;

TEST_F(Usage, TheExamplesInTheHelpRun) {
    flinch("backdrop -o photo.jpg --size 160x90");
    std::filesystem::create_directory_symlink(FLINCH_SOURCE_DIR "/scenes", "scenes");
    const std::string render_help = flinch("render --help");
    write("blast.json", render_help.substr(render_help.find("{\"effects\"")));

    std::istringstream help(flinch("--help") + render_help + flinch("bench --help"));
    int examples = 0;
    for (std::string line; std::getline(help, line);) {
        const std::size_t start = line.find("  flinch ");
        if (start == std::string::npos || line.contains("flinch view")) continue;
        const std::string arguments = line.substr(start + 9, line.find("  ", start + 2) - start - 9);
        flinch(arguments + (arguments.starts_with("backdrop") ? " --size 160x90" : ""));
        ++examples;
    }
    EXPECT_GE(examples, 8);
}

TEST_F(Usage, TheParameterPageIsUpToDate) {
    EXPECT_EQ(read(FLINCH_SOURCE_DIR "/docs/parameters.md"), flinch("effects --markdown"))
        << "run: build/bin/flinch effects --markdown > docs/parameters.md";
}

TEST_F(Usage, TheGuideQuotesTheExamples) {
    // Without comments or white space.
    const auto bare = [](const std::string& code) {
        return std::regex_replace(code, std::regex(R"(//.*|/\* Flinch \*/|\s)"), "");
    };
    const std::string examples =
        bare(read(FLINCH_SOURCE_DIR "/examples/game.cpp") + read(FLINCH_SOURCE_DIR "/examples/software.c"));
    const std::string guide = read(FLINCH_SOURCE_DIR "/docs/games.md");
    const std::regex block("```(?:cpp|c)\n([^`]*)```");
    int quotes = 0;
    for (std::sregex_iterator match(guide.begin(), guide.end(), block); match != std::sregex_iterator();
         ++match, ++quotes) {
        EXPECT_NE(examples.find(bare(match->str(1))), std::string::npos) << match->str(1);
    }
    EXPECT_GT(quotes, 0);
}

TEST_F(Usage, EffectsListsEachParameterWithItsDefault) {
    const std::string text = flinch("effects");
    for (const SchemaText& schema : describe_parameters()) {
        for (const ParameterText& parameter : schema.parameters) {
            EXPECT_THAT(text, HasSubstr("  " + parameter.name + " "));
            EXPECT_THAT(text, HasSubstr("Default " + parameter.default_value));
        }
    }
}

TEST_F(Usage, BenchPrintsOneJsonObject) {
    write("scene.json", R"({"effects": [{"type": "shockwave"}]})");
    for (const auto& [format, backend] : {std::pair<std::string, std::string>{"rgba8", "cpu"},
                                          {"yuv420p", "cpu"},
                                          {"rgba8", "gl"},
                                          {"yuv420p", "gl"}}) {
        const auto result = nlohmann::json::parse(flinch(fmt::format(
            "bench --scene scene.json --size 321x181 --time 0.1 --threads 2 --json --format {} --backend {}",
            format, backend)));
        EXPECT_GT(result.at("median_ms"), 0);
        EXPECT_GE(result.at("p99_ms"), result.at("median_ms"));
        EXPECT_EQ(result.at("format"), format);
        EXPECT_EQ(result.at("backend"), backend);
        EXPECT_EQ(result.at("threads"), backend == "cpu" ? 2 : 1);
    }
}

TEST_F(Usage, EachShippedSceneBendsThePicture) {
    flinch("backdrop -o city.png --size 320x180");
    int scenes = 0;
    for (const auto& entry : std::filesystem::directory_iterator(FLINCH_SOURCE_DIR "/scenes")) {
        if (entry.path().extension() != ".json") continue;
        flinch("render city.png -o out.png --scene '" + entry.path().string() + "'");
        EXPECT_GT(mean_difference(open("city.png"), open("out.png")), 0.2) << entry;
        ++scenes;
    }
    EXPECT_GT(scenes, 0);
}

}  // namespace
}  // namespace flinch::test
