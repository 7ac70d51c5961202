#include "apps/cli/sources.hpp"

#include <fmt/core.h>

namespace flinch::cli {

void Sources::add(const io::Path& path, std::string_view role) {
    const std::lock_guard lock(mutex_);
    if (struct stat file{}; stat(path.c_str(), &file) == 0) roles_.try_emplace({file.st_dev, file.st_ino}, role);
}

void Sources::protect_from(const io::Path& output) const {
    struct stat file{};
    if (stat(output.c_str(), &file) != 0) return;
    const std::lock_guard lock(mutex_);
    if (const auto found = roles_.find({file.st_dev, file.st_ino}); found != roles_.end()) {
        throw io::FileError(output,
                            fmt::format("writing over it would lose {}; choose another name", found->second));
    }
}

}  // namespace flinch::cli
