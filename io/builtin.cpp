#include "io/builtin.hpp"

#include "demo/builtin.hpp"

namespace flinch::io {

bool is_builtin(const Path& path) { return path.native().starts_with("builtin:"); }

bool is_builtin_model(const Path& path) { return demo::is_builtin_model(path.native()); }

std::optional<ImageBuffer> builtin_picture(const Path& path) { return demo::builtin_picture(path.native()); }

std::optional<Mesh> builtin_model(const Path& path) { return demo::builtin_model(path.native()); }

}  // namespace flinch::io
