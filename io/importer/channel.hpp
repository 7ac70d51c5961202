#pragma once

#include <cstdio>
#include <memory>

#include "io/model/assimp_import.hpp"

namespace flinch::io {

/// One end of a pipe between a program and its importer. The same code sends and receives.
class Channel {
public:
    Channel(std::FILE* file, bool is_sending) : file_(file, std::fclose), is_sending_(is_sending) {}

    void pass(Import& import, std::string& error) {
        pass_array(error);
        pass_size(import.missing_files);
        for (std::string& name : import.missing_files) pass_array(name);
        pass_size(import.meshes);
        for (auto& [mesh, texture_name, texture_bytes] : import.meshes) {
            [&](auto&... arrays) {
                (pass_array(arrays), ...);
            }(mesh.positions, mesh.normals, mesh.uvs, mesh.colors, mesh.indices, texture_name, texture_bytes);
            pass_bytes(&mesh.material.color, sizeof(Color));
            pass_bytes(mesh.material.edges.data(), sizeof mesh.material.edges);
        }
    }

    [[nodiscard]] bool is_whole() const { return is_whole_; }

private:
    void pass_bytes(void* bytes, std::size_t count) {
        is_whole_ =
            is_whole_ && (count == 0 || (is_sending_ ? std::fwrite(bytes, count, 1, file_.get())
                                                     : std::fread(bytes, count, 1, file_.get())) == 1);
    }
    void pass_size(auto& items) {
        std::size_t count = items.size();
        pass_bytes(&count, sizeof count);
        items.resize(is_whole_ ? count : 0);
    }
    void pass_array(auto& items) {
        pass_size(items);
        pass_bytes(items.data(), items.size() * sizeof(items[0]));
    }

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    bool is_sending_;
    bool is_whole_ = true;
};

}  // namespace flinch::io
