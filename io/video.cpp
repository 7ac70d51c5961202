#include "io/video.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include <dlfcn.h>
#include <link.h>

#include "io/bytes.hpp"

namespace flinch::io {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool starts_like_a_picture(const Path& path) {
    const File file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::string head(2048, '\0');
    if (!file || std::fread(head.data(), 1, head.size(), file.get()) == 0) return false;
    // FFmpeg plays an animated AVIF, but without its alpha.
    if (slice(head, 4, 8) == "ftypavis") return head.contains("auxiliary:alpha");
    return is_picture(path, head) || slice(head, 4, 7) == "ftypcrx";  // Canon's raw files start as MP4 does.
}

/// The program is in bin/ and the plugins are in lib/frei0r-1/, under one prefix.
Path module_path() {
    Dl_info symbol{};
    link_map* owner = nullptr;
    dladdr1(reinterpret_cast<const void*>(&module_path), &symbol, reinterpret_cast<void**>(&owner),
            RTLD_DL_LINKMAP);
    const bool is_program = *owner->l_name == '\0';
    const Path folder =
        std::filesystem::canonical(is_program ? "/proc/self/exe" : owner->l_name).parent_path();
    return folder.parent_path() / (is_program ? "lib/flinch/video.so" : "flinch/video.so");
}

/// What one of the module's functions gives. Null if it cannot be loaded, and `dlerror` then says why.
template <class Pointer>
Pointer ask_module(const char* function) {
    void* const module = dlopen(module_path().c_str(), RTLD_LAZY);
    void* const entry = module != nullptr ? dlsym(module, function) : nullptr;
    return entry != nullptr ? reinterpret_cast<Pointer (*)()>(entry)() : nullptr;
}

const VideoLibrary* load_video_library() { return ask_module<const VideoLibrary*>("flinch_video_library"); }

auto required(auto* loaded, const Path& path) {
    if (loaded == nullptr) throw FileError(path, std::string("cannot load video support: ") + dlerror());
    return loaded;
}

}  // namespace

std::optional<Container> container_of(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".mp4" || extension == ".m4v") return Container::mp4;
    if (extension == ".mov") return Container::mov;
    if (extension == ".mkv") return Container::mkv;
    if (extension == ".webm") return Container::webm;
    if (extension == ".y4m" || path == "-") return Container::y4m;
    return {};
}

bool is_clip(const Path& path) {
    const std::string extension = extension_of(path);
    if (path == "-" || extension == ".mjpeg" || extension == ".mjpg")
        return true;             // These start as JPEG does.
    std::error_code unreadable;  // Its reader will say why.
    const bool is_file = is_regular_file(path, unreadable);
    if (is_file && starts_like_a_picture(path)) return false;

    constexpr std::array only_read{".3g2",  ".3gp", ".aac",  ".asf",  ".avi",  ".dv",  ".f4v",
                                   ".flac", ".flv", ".h264", ".hevc", ".m2ts", ".m2v", ".mp3",
                                   ".mpeg", ".mpg", ".mts",  ".mxf",  ".nut",  ".ogv", ".rm",
                                   ".rmvb", ".ts",  ".vob",  ".wmv"};
    if (container_of(path) || std::ranges::contains(only_read, extension)) return true;
    if (!is_file) return false;
    const VideoLibrary* const library = load_video_library();
    return library != nullptr && library->can_open(path);
}

StillDecoder still_decoder(const Path& path) {
    return required(ask_module<StillDecoder>("flinch_still_decoder"), path);
}

const VideoLibrary& video_library(const Path& path) { return *required(load_video_library(), path); }

std::unique_ptr<Clip> open_clip(const Path& path, bool must_seek) {
    if (std::error_code missing; must_seek && is_fifo(path, missing))
        throw FileError(path,
                        "this needs to seek, which a pipe cannot; give a file, or Y4M on standard input");
    if (path != "-") return video_library(path).open(path, path);
    const Path name = "standard input";
    if (!must_seek) return video_library(name).open(path, name);

    static const File copy(std::tmpfile(), std::fclose);  // There is only one standard input.
    bool is_whole = copy != nullptr;
    std::array<char, 1 << 16> piece;
    while (is_whole && std::feof(stdin) == 0) {
        const std::size_t bytes = std::fread(piece.data(), 1, piece.size(), stdin);
        is_whole = std::ferror(stdin) == 0 && std::fwrite(piece.data(), 1, bytes, copy.get()) == bytes;
    }
    if (!is_whole || std::fflush(copy.get()) != 0) throw system_failure(name, "copy it to a temporary file");
    return video_library(name).open("/proc/self/fd/" + std::to_string(fileno(copy.get())), name);
}

}  // namespace flinch::io
