#pragma once

#include <map>
#include <mutex>

#include <sys/stat.h>

#include "io/files.hpp"

namespace flinch::cli {

/// The files that a command reads, known under any name or link. Any thread may use it.
class Sources {
public:
    /// `role` is a noun, such as "the scene's map". A name that is no file's is ignored.
    void add(const io::Path& path, std::string_view role);

    /// Throws if writing `output` would replace one of them.
    void protect_from(const io::Path& output) const;

private:
    mutable std::mutex mutex_;
    std::map<std::pair<dev_t, ino_t>, std::string> roles_;
};

}  // namespace flinch::cli
