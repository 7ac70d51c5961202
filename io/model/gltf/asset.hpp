#pragma once

#include <deque>

#include "io/model/gltf/value.hpp"
#include "io/model/model_files.hpp"

namespace flinch::io::gltf {

/// A glTF or GLB file: its JSON, and the bytes that it names. Those are read when first asked for, and last
/// as long as the asset.
class Asset {
public:
    /// Refuses other versions, and required extensions that are not read. `bytes` must outlast it.
    Asset(std::string_view bytes, ModelFiles& files);
    Asset(const Asset&) = delete;
    Asset& operator=(const Asset&) = delete;
    ~Asset();

    /// A member of the top object.
    Value operator[](const std::string& key) const { return root_[key]; }

    /// The bytes of the buffer view with this index, decompressed.
    std::string_view view(const Value& index);

    /// The picture with this index, or null, as ModelFiles has it. An absent index gets a warning.
    Texture image(const Value& index);

    /// Counts memory for data that is unpacked. All of it together is held to the limit for a file.
    void reserve(std::size_t bytes);

    /// Reserves memory, and gives it.
    std::span<char> allocate(std::size_t bytes);

private:
    std::string_view buffer(const Value& index);
    std::string_view data_of(const Value& uri);

    /// What `range`'s buffer, byteOffset and byteLength name.
    std::string_view slice(const Value& range);

    ModelFiles& files_;
    std::unique_ptr<nlohmann::json> json_;
    Value root_;
    std::string_view binary_chunk_;
    std::map<std::size_t, std::string_view> buffers_;
    std::map<std::size_t, std::string_view> decompressed_views_;
    std::map<std::size_t, Texture> images_;
    std::map<Path, std::string> buffer_files_;
    std::deque<std::string> memory_;
    std::size_t allocated_ = 0;
};

}  // namespace flinch::io::gltf
