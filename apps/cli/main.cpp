// Turns a failure into one message and an exit status.
#include <algorithm>
#include <cctype>
#include <cstdio>

#include <unistd.h>

#include "apps/cli/commands.hpp"

namespace flinch::cli {

void say(std::string message) {
    // Messages quote names from files, which must not add lines or steer the terminal.
    std::ranges::replace_if(message, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
    const char* const erase_progress = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
    static_cast<void>(std::fprintf(stderr, "%sflinch: %s\n", erase_progress, message.c_str()));
}

std::string message_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace flinch::cli

int main(int argc, char** argv) {
    using namespace flinch::cli;
    try {
        return run_command_line(argc, argv);
    } catch (const std::exception& error) {
        say(message_of(error));
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}
