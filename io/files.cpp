#include "io/files.hpp"

#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/core.h>
#include <glib.h>
#include <unistd.h>

namespace flinch::io {

namespace fs = std::filesystem;

FileError system_failure(const Path& path, std::string_view action, int code) {
    return {path, fmt::format("cannot {}: {}", action, std::generic_category().message(code))};
}

std::string extension_of(const Path& path) {
    std::string extension = path.extension();
    for (char& letter : extension) letter = g_ascii_tolower(letter);
    return extension;
}

std::string read_file(const Path& path, std::size_t most_bytes) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) throw system_failure(path, "read");
    std::error_code not_regular;
    const std::uintmax_t size = fs::file_size(path, not_regular);
    const auto check_size = [&](std::uintmax_t count) {
        if (count > most_bytes)
            throw FileError(path, fmt::format("over the limit of {} MiB", most_bytes >> 20U));
    };
    std::string bytes;
    if (!not_regular) {
        check_size(size);
        bytes.reserve(size);
    }
    std::array<char, 1 << 16> piece;
    while (std::feof(file.get()) == 0) {
        bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
        if (std::ferror(file.get()) != 0) throw system_failure(path, "read");
        check_size(bytes.size());
    }
    return bytes;
}

Path check_writable(const Path& path) {
    std::error_code error;
    Path destination = fs::weakly_canonical(fs::absolute(path), error);
    // That leaves a link to a file that does not exist yet. A loop of links is an error.
    while (!error && fs::is_symlink(fs::symlink_status(destination)))
        destination = fs::weakly_canonical(destination.parent_path() / fs::read_symlink(destination), error);
    if (error) throw system_failure(path, "write", error.value());
    if (access((destination.parent_path() / "").c_str(), W_OK) != 0)
        throw system_failure(path, "write to its folder");
    if (!fs::exists(destination)) return destination;
    if (!fs::is_regular_file(destination)) throw FileError(path, "cannot write: it is not a regular file");
    if (access(destination.c_str(), W_OK) != 0) throw system_failure(path, "write");
    return destination;
}

}  // namespace flinch::io
