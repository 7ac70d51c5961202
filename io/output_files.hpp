#pragma once

#include <string_view>
#include <vector>

#include "io/files.hpp"

namespace flinch::io {

/// Files that appear together or not at all. Each is written under a hidden name beside its place, and
/// `commit` renames them. An exception, or a signal that ends the program, removes them instead.
///
/// An existing file keeps its owner and permissions, and a symbolic link is followed, even to no file yet.
class OutputFiles {
public:
    /// `name` stands for them all in the message that an interruption prints.
    explicit OutputFiles(Path name);
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles();

    /// Makes the empty file that will become `path`, and gives its absolute name.
    Path add(const Path& path);

    void write(const Path& path, std::string_view bytes);
    void commit();

private:
    class Janitor;
    struct File {
        std::string temporary;
        std::string destination;
        bool must_copy = false;  // A renamed file could not have the owner of the one that it replaces.
    };

    void discard();

    Path name_;
    std::vector<File> files_;
};

}  // namespace flinch::io
