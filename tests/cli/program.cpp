#include "tests/cli/program.hpp"

#include <cstring>
#include <fstream>
#include <map>

#include <sys/wait.h>

namespace flinch::test {

namespace fs = std::filesystem;

void Program::SetUp() {
    io::start_vips();
    std::string name = fs::temp_directory_path() / "flinch-test-XXXXXX";
    folder_ = g_mkdtemp(name.data());
    fs::current_path(folder_);
}

void Program::TearDown() {
    fs::current_path(folder_.parent_path());
    fs::remove_all(folder_);
}

Outcome Program::shell(const std::string& command) {
    const std::string path =
        "PATH=" + fs::path(FLINCH_PROGRAM).parent_path().string() + ":" + g_getenv("PATH");
    // A command that hangs fails its own test, with status 137.
    std::array<std::string, 8> words{"timeout", "-s", "KILL", "120", "env", path, "bash", "-c"};
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 2);
    for (std::string& word : words) arguments.push_back(word.data());
    std::string script = command;
    arguments.insert(arguments.end(), {script.data(), nullptr});
    g_autofree char* out = nullptr;
    g_autofree char* error = nullptr;
    int status = 0;
    if (g_spawn_sync(nullptr, arguments.data(), nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr, &out, &error,
                     &status, nullptr) == FALSE) {
        throw std::runtime_error("cannot start bash");
    }
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out, error};
}

std::string Program::flinch(const std::string& arguments) {
    const Outcome outcome = shell("flinch " + arguments);
    EXPECT_EQ(outcome.status, 0) << arguments;
    EXPECT_EQ(outcome.error, "") << arguments;
    return outcome.out;
}

void Program::expect_failure(const std::string& command, int status, const std::string& message) {
    const auto files = [] {
        std::map<fs::path, std::string> contents;
        for (const auto& entry : fs::recursive_directory_iterator("."))
            contents[entry] = entry.is_regular_file() ? read(entry) : "";
        return contents;
    };
    const auto before = files();
    const Outcome outcome = shell(command);
    SCOPED_TRACE(command);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.error, HasSubstr(message));
    EXPECT_THAT(outcome.error, testing::MatchesRegex("flinch: [^\n]+\n"));
    EXPECT_TRUE(files() == before);
}

void Program::write(const fs::path& path, std::string_view bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
}

std::string Program::read(const fs::path& path) { return io::read_file(path, 1U << 30U); }

void Program::save(const std::string& name, const ImageBuffer& pixels) {
    io::image_of({pixels.view()}).write_to_file(name.c_str());
}

VImage Program::open(const std::string& name) { return VImage::new_from_file(name.c_str()).copy_memory(); }

ImageBuffer Program::load(const std::string& name) {
    const io::Picture picture = io::picture_of(open(name));
    ImageBuffer pixels(picture.size(), picture.format());
    std::memcpy(pixels.view().pixels, picture.pixels.pixels, pixels.bytes());
    return pixels;
}

}  // namespace flinch::test
