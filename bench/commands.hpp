#pragma once

#include <filesystem>
#include <string>

// Whole programs as entrants.
namespace flinch::bench {

/// Runs a shell command, and gives what it printed. Throws if it fails.
std::string run(const std::string& command);

/// Makes an empty folder inside the build's the working one, and later removes it.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

private:
    std::filesystem::path path_ = std::filesystem::absolute("scratch");
};

}  // namespace flinch::bench
