#include "bench/commands.hpp"

#include <array>
#include <cstdio>
#include <stdexcept>

namespace flinch::bench {

std::string run(const std::string& command) {
    std::FILE* const pipe = popen(command.c_str(), "r");
    if (pipe == nullptr) throw std::runtime_error("could not start: " + command);
    std::string output;
    for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), pipe) != nullptr;)
        output += line.data();
    if (pclose(pipe) != 0) throw std::runtime_error("failed: " + command);
    return output;
}

ScratchFolder::ScratchFolder() {
    std::filesystem::remove_all(path_);
    std::filesystem::create_directory(path_);
    std::filesystem::current_path(path_);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path(path_.parent_path(), ignored);
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace flinch::bench
