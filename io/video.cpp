#include "io/video.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include <dlfcn.h>

namespace flinch::io {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool starts_like_a_picture(const Path& path) {
    using namespace std::string_view_literals;
    const File file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::string head(2048, '\0');
    if (!file || std::fread(head.data(), 1, head.size(), file.get()) == 0) return false;
    const auto has_at = [&](std::size_t offset, std::initializer_list<std::string_view> marks) {
        return std::ranges::any_of(marks,
                                   [&](auto mark) { return head.compare(offset, mark.size(), mark) == 0; });
    };
    // PNG, JPEG, GIF, TIFF and BigTIFF, JPEG XL, EXR, BMP and Radiance.
    return has_at(0, {"\x89PNG", "\xFF\xD8\xFF", "GIF8", "II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv,
                      "\xFF\x0A", "\x76\x2F\x31\x01", "BM", "#?"}) ||
           has_at(4, {"JXL "}) || has_at(8, {"WEBP"}) ||
           // FFmpeg would read an animated AVIF without its alpha.
           (has_at(4, {"ftypavis"}) && head.find("auxiliary:alpha") != std::string::npos) ||
           // HEIF and AVIF stills start as MP4 does, with other brands.
           has_at(4, {"ftypavif", "ftypavio", "ftyphei", "ftyphev", "ftypmif", "ftypmsf1", "ftypcrx"}) ||
           (head[0] == 'P' && has_at(1, {"1", "2", "3", "4", "5", "6", "7", "F", "f"}) &&
            has_at(2, {" ", "\t", "\r", "\n", "#"}));
}

/// Null if it cannot be loaded, and `dlerror` then says why.
const VideoLibrary* load_video_library() {
    const Path prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
    void* const module = dlopen((prefix / "lib/flinch/video.so").c_str(), RTLD_LAZY);
    void* const entry = module != nullptr ? dlsym(module, "flinch_video_library") : nullptr;
    return entry != nullptr ? reinterpret_cast<const VideoLibrary* (*)()>(entry)() : nullptr;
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
    if (container_of(path) || std::ranges::count(only_read, extension) > 0) return true;
    if (!is_file || extension == ".tga") return false;  // TGA starts with no signature.
    const VideoLibrary* const library = load_video_library();
    return library != nullptr && library->can_open(path);
}

const VideoLibrary& video_library(const Path& path) {
    const VideoLibrary* const library = load_video_library();
    if (library == nullptr) throw FileError(path, std::string("cannot load video support: ") + dlerror());
    return *library;
}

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
