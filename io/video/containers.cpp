#include "io/video/containers.hpp"

#include <fmt/core.h>

extern "C" {
#include <libavutil/avstring.h>
}

namespace flinch::io::video {
namespace {

/// Each holds its own frames. A playlist or a script would name other files, or the network.
constexpr const char* demuxers =
    "mov,matroska,yuv4mpegpipe,avi,mpegts,mpeg,mxf,flv,live_flv,ogg,asf,nut,rm,dv,wtv,"
    "gxf,lxf,ivf,nsv,nuv,dhav,"
    // Bare streams.
    "h261,h263,h264,hevc,vvc,mpegvideo,m4v,vc1,vc1test,av1,obu,dirac,dnxhd,mjpeg,mpjpeg,"
    // Sound, which is opened only to say that it is.
    "mp3,aac,ac3,eac3,dts,flac,wav,w64,aiff,caf,au,amr,ape,wv";

constexpr const char* expected =
    "expected MP4, MOV, MKV, WebM, Y4M, AVI, MPEG-TS, VOB, MXF, DV, FLV, Ogg, WMV, "
    "RealMedia or a bare stream";

}  // namespace

const AVInputFormat* format_by_content(const Path& path) {
    const Bytes bytes = open_bytes(path);
    if (!bytes) return nullptr;
    const AVInputFormat* format = nullptr;
    const int score = av_probe_input_buffer2(bytes.get(), &format, "", nullptr, 0, 0);
    return score > AVPROBE_SCORE_RETRY ? format : nullptr;
}

std::string name_of(const AVInputFormat& format) {
    std::string name = format.long_name != nullptr ? format.long_name : format.name;
    // FFmpeg calls each picture format a "piped xyz sequence".
    if (!std::string_view(format.name).ends_with("_pipe")) return name;
    name = std::string(format.name, std::string_view(format.name).rfind('_'));
    for (char& letter : name) letter = static_cast<char>(av_toupper(letter));
    return name;
}

bool is_readable(const AVInputFormat& format) { return av_match_list(format.name, demuxers, ',') > 0; }

InputFile open_input(const Path& path, const Path& name, Complaints& complaints) {
    // The content outranks the name: a camcorder's .mod is no tracker music.
    const AVInputFormat* format =
        path == "-" ? av_find_input_format("yuv4mpegpipe") : format_by_content(path);
    // Motion JPEG starts as a still does.
    if (format != nullptr && av_match_name(format->name, "jpeg_pipe") != 0)
        format = av_find_input_format("mjpeg");
    if (format != nullptr && !is_readable(*format)) {
        throw FileError(
            name, fmt::format("not a clip that Flinch can read, but {}; {}", name_of(*format), expected));
    }

    AVFormatContext* opened = allocated(avformat_alloc_context());
    opened->opaque = &complaints;
    Options options;
    options.set("format_whitelist", demuxers);
    options.set("protocol_whitelist", path == "-" ? "pipe" : "file");
    options.set("export_xmp", "1");
    int code = avformat_open_input(&opened, url_of(path, 0).c_str(), format, options.take());
    InputFile file(opened);
    if (code >= 0) complaints.take();  // Of parts of the header that playing does not need.
    // Y4M's header says all there is to know, and reading ahead would hide where the file ends.
    if (code >= 0 && !is_y4m(*file)) code = avformat_find_stream_info(opened, nullptr);
    if (code >= 0) return file;

    const std::string cause = complaints.take(code);
    if (code == AVERROR(ENOENT) || code == AVERROR(EACCES) || code == AVERROR(EISDIR))
        throw FileError(name, "cannot read: " + cause);
    if (path == "-") throw FileError(name, "expected Y4M, as from ffmpeg -f yuv4mpegpipe: " + cause);
    if (std::error_code unknown; file_size(path, unknown) == 0) throw FileError(name, "the file is empty");
    if (format == nullptr)
        throw FileError(name, fmt::format("not a clip that Flinch can read; {}", expected));
    if (code == AVERROR_PATCHWELCOME) {
        throw FileError(name,
                        fmt::format("FFmpeg cannot read this kind of {}; {}", name_of(*format), expected));
    }
    throw FileError(name, "the clip is damaged or cut off: its header cannot be read: " + cause);
}

}  // namespace flinch::io::video
