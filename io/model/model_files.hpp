#pragma once

#include <map>
#include <optional>
#include <set>

#include "io/model.hpp"

namespace flinch::io {

using Texture = std::shared_ptr<const ImageBuffer>;

/// For a model's own file, and for each that it names.
inline constexpr std::size_t most_model_bytes = std::size_t{2} << 30U;

/// Finds the files that a model names and decodes its textures. It lists what it finds in the model's
/// `files`, and what it misses in its `warnings`.
class ModelFiles {
public:
    ModelFiles(Path path, Model& model, bool wants_textures);

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] Model& model() const { return model_; }
    [[nodiscard]] bool wants_textures() const { return wants_textures_; }

    /// The regular file that `name` means, when it stands in the file `named_in`. Names come from other
    /// systems, so this allows for backslashes, letter case, URI escapes and folders that were left behind.
    std::optional<Path> find(std::string_view name, const Path& named_in);

    /// Where `name` should have been, for messages.
    static Path expected_place(std::string_view name, const Path& named_in);

    /// Null if textures are not wanted, or with a warning if it cannot be read. Each file is decoded once.
    /// `as_stored` is as for decode_texture.
    Texture texture(std::string_view name, const Path& named_in, bool as_stored);

    /// The same for a picture inside the model's file.
    Texture embedded_texture(const std::string& name, std::string_view bytes);

    /// Says each thing once.
    void warn(const std::string& warning);

private:
    std::optional<Path> search(const std::string& name, const Path& folder);
    std::optional<Path> find_in_any_case(Path folder, const Path& name);
    Texture decode_once(const Path& name, auto decode);

    Path path_;
    Model& model_;
    bool wants_textures_;
    std::set<Path> found_;
    std::set<std::string> warnings_;
    std::map<Path, Texture> textures_;
    std::map<Path, std::map<std::string, Path>>
        folders_;  // Each one's entries, by their names in lower case.
};

}  // namespace flinch::io
