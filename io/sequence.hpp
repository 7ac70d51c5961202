#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/files.hpp"

namespace flinch::io {

/// Numbered files, named by a pattern such as "shot/out%04d.png".
class Sequence {
public:
    /// Empty unless the file's own name holds %d, %Nd or %0Nd with no letter or digit after it, so
    /// "50%done.png" is one file. So is any file that exists under that very name.
    static std::optional<Sequence> named(const Path& pattern);

    [[nodiscard]] Path file(int number) const;

    /// The numbers of the files that exist, in order.
    [[nodiscard]] std::vector<int> existing() const;

    struct Numbers {
        int first;
        int count;
    };

    /// The same as a range. Throws if there are none, or if one is missing between them.
    [[nodiscard]] Numbers find() const;

private:
    Path pattern_;
    std::string before_;
    std::string after_;
    int digits_ = 0;
};

}  // namespace flinch::io
