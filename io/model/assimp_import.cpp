#include "io/model/assimp_import.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/importer/channel.hpp"

namespace flinch::io {
namespace {

/// Starts the importer with `socket` as its input and output. Gives an error number, or 0.
int start(std::string importer, std::string model, int socket, pid_t& child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const std::array<char*, 3> arguments{importer.data(), model.data()};
    const int error = posix_spawn(&child, importer.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

// Not a bare fork: the copy would inherit locks that libvips's or the window's threads hold, and hang on
// them.
Import import_model(const Path& path, std::string_view bytes) {
    const Path importer = std::filesystem::read_symlink("/proc/self/exe").replace_filename("flinch-importer");
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw FileError(path, "cannot start a process to read it");
    Channel channel(fdopen(ends[0], "rb"), false);
    pid_t child = 0;
    const int failure = start(importer, path, ends[1], child);
    close(ends[1]);
    if (failure != 0)
        throw FileError(path,
                        "models need " + importer.string() + ": " + std::generic_category().message(failure));

    for (ssize_t sent = 0; !bytes.empty() && sent >= 0; bytes.remove_prefix(std::max<ssize_t>(sent, 0)))
        sent = send(ends[0], bytes.data(), bytes.size(), MSG_NOSIGNAL);
    shutdown(ends[0], SHUT_WR);

    Import import;
    std::string error;
    channel.pass(import, error);
    waitpid(child, nullptr, 0);
    if (!channel.is_whole()) throw FileError(path, "the model is damaged: its reader could not go on");
    if (!error.empty()) throw FileError(path, error.substr(0, std::min<std::size_t>(error.find('\n'), 300)));
    return import;
}

}  // namespace flinch::io
