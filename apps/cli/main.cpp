// Turns a failure into one message and an exit status.
#include <algorithm>
#include <cctype>
#include <cstdio>

#include "apps/cli/commands.hpp"

namespace flinch::cli {
namespace {

int fail(int status, const char* message) {
    say(message);
    return status;
}

}  // namespace

void say(std::string message) {
    // Messages quote names from files, which must not add lines or steer the terminal.
    std::ranges::replace_if(message, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
    static_cast<void>(std::fprintf(stderr, "flinch: %s\n", message.c_str()));
}

}  // namespace flinch::cli

int main(int argc, char** argv) {
    using namespace flinch::cli;
    try {
        return run_command_line(argc, argv);
    } catch (const UsageError& error) {
        return fail(2, error.what());
    } catch (const std::bad_alloc&) {
        return fail(1, "out of memory");
    } catch (const std::exception& error) {
        return fail(1, error.what());
    }
}
