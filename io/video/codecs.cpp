#include "io/video/codecs.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include <fmt/core.h>

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

namespace flinch::io::video {
namespace {

struct KnownCodec {
    std::string_view name;
    std::string_view encoder;
    double crf = 0;       // The default, at which little loss shows.
    double most_crf = 0;  // 0 if it has no such setting.
};

constexpr std::array<KnownCodec, 7> known_codecs{{{"h264", "libx264", 18, 51},
                                                  {"hevc", "libx265", 20, 51},
                                                  {"h265", "libx265", 20, 51},
                                                  {"vp9", "libvpx-vp9", 24, 63},
                                                  {"av1", "libaom-av1", 24, 63},
                                                  {"prores", "prores_ks"},
                                                  {"ffv1", "ffv1"}}};

/// x264's names, fastest first. They serve every known codec that has a CRF.
constexpr std::array<std::string_view, 9> presets{"ultrafast", "superfast", "veryfast", "faster",  "fast",
                                                  "medium",    "slow",      "slower",   "veryslow"};

/// The most widely played first.
std::vector<std::string_view> usual_codecs(Container container) {
    switch (container) {
        case Container::mp4: return {"h264", "hevc", "av1"};
        case Container::mov: return {"h264", "hevc", "prores"};
        case Container::mkv: return {"h264", "hevc", "ffv1", "vp9", "av1", "prores"};
        case Container::webm: return {"vp9", "av1"};
        case Container::y4m: break;
    }
    return {"wrapped_avframe"};
}

const AVCodec* find_encoder(std::string_view name) {
    const auto* known = std::ranges::find(known_codecs, name, &KnownCodec::name);
    const AVCodec* const encoder = avcodec_find_encoder_by_name(
        std::string(known != known_codecs.end() ? known->encoder : name).c_str());
    return encoder != nullptr && encoder->type == AVMEDIA_TYPE_VIDEO ? encoder : nullptr;
}

std::vector<AVPixelFormat> formats_of(const AVCodec& encoder, Container container) {
    std::vector<AVPixelFormat> formats;
    if (container == Container::y4m) {
        for (const char* family : {"gray", "yuv420p", "yuv422p", "yuv444p"}) {
            for (const char* bits : {"", "9le", "10le", "12le", "14le", "16le"})
                formats.push_back(av_get_pix_fmt((std::string(family) + bits).c_str()));
        }
        formats.insert(formats.end(), {AV_PIX_FMT_YUV411P, AV_PIX_FMT_YUVA444P});
        std::erase_if(formats, [](AVPixelFormat format) {
            return format == AV_PIX_FMT_NONE || format == AV_PIX_FMT_GRAY14LE;
        });
        return formats;
    }
    // Only Matroska has a place for VP8's and VP9's alpha.
    const bool drops_alpha = (encoder.id == AV_CODEC_ID_VP8 || encoder.id == AV_CODEC_ID_VP9) &&
                             (container == Container::mp4 || container == Container::mov);
    for (const AVPixelFormat format : abilities_of(encoder).pixel_formats) {
        const bool is_plain =
            (av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_PAL)) == 0;
        if (is_plain && !(drops_alpha && layout_of(format).has_alpha)) formats.push_back(format);
    }
    return formats;
}

/// Players take RGB only as 4:2:0, so that is what it becomes unless the codec is one for editing.
AVPixelFormat wanted_format(AVPixelFormat source, const AVCodec& encoder, const VideoOutput& output) {
    const Layout layout = layout_of(source);
    const int traits = avcodec_descriptor_get(encoder.id)->props;
    const bool is_for_editing =
        (traits & AV_CODEC_PROP_INTRA_ONLY) != 0 || (traits & AV_CODEC_PROP_LOSSY) == 0;
    if (!layout.is_rgb || (is_for_editing && output.container != Container::y4m)) return source;
    if (layout.has_alpha && output.container != Container::y4m)
        return layout.bits > 8 ? AV_PIX_FMT_YUVA420P10 : AV_PIX_FMT_YUVA420P;
    return layout.bits > 8 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
}

/// Orders formats by what they lose of `wanted`, gravest first, and then by what they waste.
auto cost(AVPixelFormat format, AVPixelFormat wanted) {
    const Layout has = layout_of(format);
    const Layout needs = layout_of(wanted);
    const bool loses_chroma = !needs.is_gray && (has.chroma_step.width > needs.chroma_step.width ||
                                                 has.chroma_step.height > needs.chroma_step.height);
    return std::tuple(has.is_gray && !needs.is_gray, needs.has_alpha && !has.has_alpha,
                      std::max(needs.bits - has.bits, 0), loses_chroma, has.is_rgb != needs.is_rgb,
                      format != wanted, av_get_bits_per_pixel(av_pix_fmt_desc_get(format)));
}

AVPixelFormat best_format(const AVCodec& encoder, const VideoOutput& output, AVPixelFormat source) {
    const AVPixelFormat wanted = wanted_format(source, encoder, output);
    std::vector<AVPixelFormat> formats = formats_of(encoder, output.container);
    if (output.background)
        std::erase_if(formats, [](AVPixelFormat format) { return layout_of(format).has_alpha; });
    if (formats.empty()) return wanted;
    return std::ranges::min(formats, {}, [&](AVPixelFormat format) { return cost(format, wanted); });
}

const AVCodec& default_encoder(const VideoOutput& output, const Source& source) {
    std::vector<const AVCodec*> encoders;
    for (const std::string_view name : usual_codecs(output.container)) {
        const AVCodec* const encoder = find_encoder(name);
        if (encoder == nullptr) continue;
        if (source.stream != nullptr && source.stream->codecpar->codec_id == encoder->id) return *encoder;
        encoders.push_back(encoder);
    }
    if (encoders.empty())
        throw FileError(output.name, "this FFmpeg has no usual encoder for it; give --codec");
    const AVPixelFormat format = shape_of(source.first).format;
    return *std::ranges::min(encoders, {}, [&](const AVCodec* encoder) {
        const Layout has = layout_of(best_format(*encoder, output, format));
        const Layout needs = layout_of(wanted_format(format, *encoder, output));
        // Few players take H.264 of over 8 bits.
        const int bits = encoder->id == AV_CODEC_ID_H264 ? 8 : has.bits;
        return std::pair(needs.has_alpha && !has.has_alpha, std::max(needs.bits - bits, 0));
    });
}

template <class Data>
const Data* hdr_data_as(const Source& source, AVPacketSideDataType kind) {
    const auto bytes = hdr_data(source, kind);
    return bytes.size() >= sizeof(Data) ? reinterpret_cast<const Data*>(bytes.data()) : nullptr;
}

/// x264 and x265 write HDR metadata into the stream only when it is among their own parameters.
std::string hdr_parameters(const Source& source, const char* display_key, const char* light_key) {
    std::string text;
    const auto* display =
        hdr_data_as<AVMasteringDisplayMetadata>(source, AV_PKT_DATA_MASTERING_DISPLAY_METADATA);
    if (display != nullptr && display->has_primaries != 0 && display->has_luminance != 0) {
        const auto pair = [](AVRational a, AVRational b, int unit) {
            return fmt::format("({:.0f},{:.0f})", av_q2d(a) * unit, av_q2d(b) * unit);
        };
        const auto point = [&](const AVRational* xy) { return pair(xy[0], xy[1], 50'000); };
        text += fmt::format(":{}=G{}B{}R{}WP{}L{}", display_key, point(display->display_primaries[1]),
                            point(display->display_primaries[2]), point(display->display_primaries[0]),
                            point(display->white_point),
                            pair(display->max_luminance, display->min_luminance, 10'000));
    }
    if (const auto* light = hdr_data_as<AVContentLightMetadata>(source, AV_PKT_DATA_CONTENT_LIGHT_LEVEL))
        text += fmt::format(":{}={},{}", light_key, light->MaxCLL, light->MaxFALL);
    return text;
}

/// The names of the kinds of HDR metadata that change from frame to frame, which no encoder here writes.
std::string dynamic_hdr_of(const Source& source) {
    const auto has = [&](AVFrameSideDataType kind) {
        return av_frame_get_side_data(&source.first, kind) != nullptr;
    };
    std::string names;
    if (has(AV_FRAME_DATA_DOVI_RPU_BUFFER) ||
        (source.stream != nullptr && !side_data_of(*source.stream, AV_PKT_DATA_DOVI_CONF).empty()))
        names += " and Dolby Vision";
    if (has(AV_FRAME_DATA_DYNAMIC_HDR_PLUS)) names += " and HDR10+";
    if (has(AV_FRAME_DATA_DYNAMIC_HDR_VIVID)) names += " and HDR Vivid";
    return names.erase(0, std::string_view(" and ").size());
}

std::string prores_profile(const Source& source, const Shape& shape) {
    const AVCodecParameters* const was = source.stream != nullptr ? source.stream->codecpar : nullptr;
    if (was != nullptr && was->codec_id == AV_CODEC_ID_PRORES && was->profile >= 0)
        return std::to_string(was->profile);
    return layout_of(shape.format).chroma_step.width == 1 ? "4444" : "hq";
}

/// `effort` is the preset's place among x264's.
void set_vp9_or_av1(Options& options, bool is_vp9, std::size_t effort, bool is_lossless) {
    constexpr std::array vp9_speeds{8, 7, 6, 5, 4, 3, 2, 1, 0};
    constexpr std::array av1_speeds{8, 8, 8, 7, 6, 6, 4, 3, 2};
    options.set("cpu-used", std::to_string((is_vp9 ? vp9_speeds : av1_speeds).at(effort)));
    if (is_vp9 && effort < 3) options.set("deadline", "realtime");
    if (is_lossless) is_vp9 ? options.set("lossless", "1") : options.set("aom-params", "lossless=1");
    options.set("row-mt", "1");
    options.set("b", "0");
    options.set("g", "240");  // Or there might be nowhere to seek to.
}

void set_quality(Options& options, const VideoOutput& output, const Source& source,
                 const Encoding& encoding) {
    const std::string_view name = encoding.encoder->name;
    const auto* known = std::ranges::find(known_codecs, name, &KnownCodec::encoder);
    if (known == known_codecs.end() || known->most_crf == 0) {
        if (output.crf) options.set("crf", fmt::format("{}", *output.crf));
        if (output.preset) options.set("preset", *output.preset);
        if (name == "ffv1") options.set("level", "3");  // Has slices for threads, and checksums.
        if (name == "prores_ks") options.set("profile", prores_profile(source, encoding.shape));
        return;
    }

    const double crf = output.crf.value_or(known->crf);
    if (!(crf >= 0 && crf <= known->most_crf))
        throw std::invalid_argument(
            fmt::format("--crf: got {}, expected 0 to {} for {}", crf, known->most_crf, known->name));
    const std::string preset = output.preset.value_or("medium");
    const std::size_t effort = std::ranges::find(presets, preset) - presets.begin();
    if (effort == presets.size()) {
        std::string message = fmt::format(R"(--preset: got "{}", expected one of)", preset);
        for (const std::string_view each : presets) message.append(" ").append(each);
        throw std::invalid_argument(message);
    }
    // Past 8 bits, x264's CRF 0 is not lossless.
    options.set(crf == 0 && name == "libx264" ? "qp" : "crf", fmt::format("{}", crf));
    if (name != "libx264" && name != "libx265")
        return set_vp9_or_av1(options, known->name == "vp9", effort, crf == 0);
    options.set("preset", preset);
    if (name == "libx265") {
        options.set("x265-params", fmt::format("log-level=none:lossless={:d}{}", crf == 0,
                                               hdr_parameters(source, "master-display", "max-cll")));
    } else if (const std::string hdr = hdr_parameters(source, "mastering-display", "cll"); !hdr.empty()) {
        options.set("x264-params", hdr.substr(1));
    }
}

}  // namespace

Encoding choose_encoding(const VideoOutput& output, const Source& source) {
    const AVCodec* const encoder =
        output.codec ? find_encoder(*output.codec) : &default_encoder(output, source);
    if (encoder == nullptr) {
        throw std::invalid_argument(
            fmt::format("--codec: got \"{}\", expected h264, hevc, vp9, av1, prores, ffv1 or another of "
                        "FFmpeg's video encoders",
                        output.codec.value_or("")));
    }
    Shape shape = shape_of(source.first);
    const Layout was = layout_of(shape.format);
    shape.format = best_format(*encoder, output, shape.format);
    const Layout layout = layout_of(shape.format);
    if (layout.is_rgb) {
        shape = {shape.size, shape.format, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG, AVCHROMA_LOC_UNSPECIFIED};
    } else if (was.is_rgb) {  // Y4M has no tag for the matrix, so it gets the one that readers assume.
        shape.matrix = output.container == Container::y4m                 ? AVCOL_SPC_UNSPECIFIED
                       : source.first.color_primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL
                                                                          : AVCOL_SPC_BT709;
        shape.range = AVCOL_RANGE_MPEG;
        shape.siting = AVCHROMA_LOC_LEFT;
    }
    if (encoder->id == AV_CODEC_ID_PRORES) shape.range = AVCOL_RANGE_MPEG;  // It has no other.
    if (std::string_view(av_get_pix_fmt_name(shape.format)).starts_with("yuvj"))
        shape.range = AVCOL_RANGE_JPEG;

    const auto lose = [&](const std::string& what) {
        output.on_loss(fmt::format("{}: {} {}", output.name.string(),
                                   output.container == Container::y4m ? "Y4M" : avcodec_get_name(encoder->id),
                                   what));
    };
    if (was.has_alpha && !layout.has_alpha && !output.background)
        lose("holds no alpha, so the picture is laid over black");
    if (!was.is_rgb && was.bits > layout.bits)
        lose(fmt::format("holds {} of the {} bits", layout.bits, was.bits));
    if (const std::string kinds = dynamic_hdr_of(source); !kinds.empty())
        output.on_loss(fmt::format("{}: the clip's {} metadata is left out", output.name.string(), kinds));
    if (encoder->id == AV_CODEC_ID_H264 || encoder->id == AV_CODEC_ID_HEVC) {
        const auto [across, down] = layout.chroma_step;
        const Size even{FFALIGN(shape.size.width, across),
                        FFALIGN(shape.size.height, is_interlaced(source.first) ? 2 * down : down)};
        if (shape.size != even)
            lose(fmt::format("needs a size that divides evenly, so the edge is repeated to make {}x{}",
                             even.width, even.height));
        shape = resized(shape, even);
    }
    Shape untagged = shape;
    untagged.matrix = AVCOL_SPC_UNSPECIFIED;
    if (output.container == Container::y4m && !layout.is_gray &&
        yuv_format_of(shape).red_weight != yuv_format_of(untagged).red_weight) {
        lose(fmt::format("has no tag for the colour matrix, so its reader must be told that it is {}",
                         av_color_space_name(shape.matrix)));
    }
    return {encoder, shape};
}

std::span<const std::uint8_t> hdr_data(const Source& source, AVPacketSideDataType kind) {
    if (source.stream != nullptr) {
        if (const auto bytes = side_data_of(*source.stream, kind); !bytes.empty()) return bytes;
    }
    const AVFrameSideData* const data = av_frame_get_side_data(
        &source.first, kind == AV_PKT_DATA_CONTENT_LIGHT_LEVEL ? AV_FRAME_DATA_CONTENT_LIGHT_LEVEL
                                                               : AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    if (data == nullptr) return {};
    return {data->data, data->size};
}

Codec open_encoder(const VideoOutput& output, const Source& source, const Encoding& encoding,
                   bool has_global_header, Complaints& complaints) {
    const AVFrame& first = source.first;
    const auto& [codec, shape] = encoding;
    Codec encoder(allocated(avcodec_alloc_context3(codec)));
    encoder->opaque = &complaints;
    encoder->width = shape.size.width;
    encoder->height = shape.size.height;
    encoder->pix_fmt = shape.format;
    encoder->colorspace = shape.matrix;
    encoder->color_range = shape.range;
    encoder->chroma_sample_location = shape.siting;
    encoder->color_primaries = first.color_primaries;
    encoder->color_trc = first.color_trc;
    encoder->sample_aspect_ratio = first.sample_aspect_ratio;
    encoder->time_base = source.time_base;
    encoder->framerate = source.rate;
    encoder->thread_count = 0;
    encoder->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // For Motion JPEG at video range.
    encoder->field_order = !is_interlaced(first) ? AV_FIELD_PROGRESSIVE
                           : is_top_first(first) ? AV_FIELD_TB
                                                 : AV_FIELD_BT;
    if (is_interlaced(first)) encoder->flags |= AV_CODEC_FLAG_INTERLACED_DCT;
    if (has_global_header) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    setenv("SVT_LOG", "1", 0);  // That encoder prints a banner by itself.

    Options options;
    set_quality(options, output, source, encoding);
    if (const int code = avcodec_open2(encoder.get(), codec, options.take()); code < 0) {
        throw FileError(output.name,
                        fmt::format("cannot encode {}x{} {} with {}: {}", encoder->width, encoder->height,
                                    av_get_pix_fmt_name(shape.format), codec->name, complaints.take(code)));
    }
    for (const char* unknown : {"crf", "preset"}) {
        if (options.has(unknown))
            throw std::invalid_argument(
                fmt::format("--{}: {} has no such setting; choose another --codec", unknown, codec->name));
    }
    return encoder;
}

}  // namespace flinch::io::video
