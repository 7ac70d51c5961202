#include "io/video/tracks.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/timecode.h>
}

#include "io/video/tags.hpp"

namespace flinch::io::video {
namespace {

constexpr std::uint32_t gopro_tag = MKTAG('g', 'p', 'm', 'd');

std::int64_t ticks(double seconds, AVRational time_base) { return std::llround(seconds / av_q2d(time_base)); }

bool is_text(const AVStream& stream) {
    const AVCodecDescriptor* const codec = avcodec_descriptor_get(stream.codecpar->codec_id);
    return codec != nullptr && (codec->props & AV_CODEC_PROP_TEXT_SUB) != 0;
}

bool is_font(const AVStream& stream) {
    const std::string type = tag_of(stream.metadata, "mimetype");
    return av_stristr(type.c_str(), "font") != nullptr || av_stristr(type.c_str(), "opentype") != nullptr ||
           av_match_ext(tag_of(stream.metadata, "filename").c_str(), "ttf,ttc,otf,otc") != 0;
}

/// As a track of thumbnails does, each of which may have metadata of its own.
bool holds_stills(const AVStream& stream) {
    const AVCodecID codec = stream.codecpar->codec_id;
    return stream.nb_frames == 1 || codec == AV_CODEC_ID_MJPEG || codec == AV_CODEC_ID_PNG;
}

bool is_position(const Packet& cue) {
    return tells_position({reinterpret_cast<const char*>(cue->data), static_cast<std::size_t>(cue->size)});
}

/// Why a stream goes only where metadata is kept. Null if it goes anyway.
const char* privacy_of(const AVStream& stream, const Opening& opening) {
    constexpr const char* telemetry = "may tell where it was shot";
    switch (stream.codecpar->codec_type) {
        case AVMEDIA_TYPE_VIDEO:
            return is_cover(stream) || holds_stills(stream) ||
                           (opening.is_whole && opening.packets.size() == 1)
                       ? "is a cover, which may show the unbent picture"
                       : nullptr;
        case AVMEDIA_TYPE_SUBTITLE: {
            const auto positions = std::ranges::count_if(opening.packets, is_position);
            const bool is_log = tag_of(stream.metadata, "handler_name").contains("DJI") ||
                                (positions > 0 && 3 * positions >= std::ssize(opening.packets));
            return is_text(stream) && is_log ? telemetry : nullptr;
        }
        case AVMEDIA_TYPE_ATTACHMENT: return is_font(stream) ? nullptr : telemetry;
        case AVMEDIA_TYPE_DATA: return stream.codecpar->codec_tag == gopro_tag ? telemetry : nullptr;
        default: return nullptr;
    }
}

std::string no_place_for(const AVCodecParameters& sound) {
    return fmt::format("it has no place for {} sound", codec_name(sound));
}

/// Why sound must be converted even if the muxer would take it. Empty if it need not.
std::string obstacle_to_copying(const AVStream& stream, const EditLists::List& edits, Container container) {
    const AVCodecParameters& sound = *stream.codecpar;
    // FFmpeg will put Vorbis in MP4 and MOV, and PCM in MP4, where few players look for them.
    if ((sound.codec_id == AV_CODEC_ID_VORBIS && is_mp4(container)) ||
        (av_get_exact_bits_per_sample(sound.codec_id) > 0 && container == Container::mp4))
        return no_place_for(sound);
    if (sound.ch_layout.nb_channels <= 0 || sound.sample_rate <= 0)
        return "the start of the clip does not describe its sound";
    return !edits.pauses.empty() ? "its edit list has a pause that must become silence" : "";
}

/// Null if the output has no place for a cover.
std::unique_ptr<Track> cover_track(const AVStream& stream, const Opening& opening, Writer& writer) {
    const Container container = writer.output().container;
    if (container == Container::mkv) return attached_cover(stream, writer);
    const bool has_place =
        container == Container::mp4 && !needs_named_keys(writer.file().metadata, container);
    return has_place ? copied_track(stream, opening, writer, {}) : nullptr;
}

/// Whether a copy of a second picture would show frames that its edit list hides.
bool would_show_hidden(const AVStream& stream, const EditLists::List& edits, Container container) {
    if (edits.shown_edits == 0) return false;
    if (!edits.pauses.empty()) return true;
    if (stream.start_time < 0 && stream.start_time != AV_NOPTS_VALUE && !is_mp4(container)) return true;
    for (int i = 0; i < avformat_index_get_entries_count(&stream); ++i) {
        const AVIndexEntry& entry = *avformat_index_get_entry(const_cast<AVStream*>(&stream), i);
        if ((entry.flags & AVINDEX_DISCARD_FRAME) != 0 && (entry.timestamp >= 0 || !is_mp4(container)))
            return true;
    }
    return false;
}

/// MP4 and MOV keep timecode and chapters in tracks, which are made anew from the tags and the chapters.
/// A DVD's navigation is an index, as the output's own is.
bool is_remade(const AVStream& stream) {
    const std::uint32_t tag = stream.codecpar->codec_tag;
    return stream.codecpar->codec_type == AVMEDIA_TYPE_DATA &&
           (tag == MKTAG('t', 'm', 'c', 'd') || tag == MKTAG('t', 'e', 'x', 't') ||
            stream.codecpar->codec_id == AV_CODEC_ID_DVD_NAV);
}

void advance_timecode(AVDictionary*& tags, AVRational rate, int frames) {
    const AVDictionaryEntry* const tag = av_dict_get(tags, "timecode", nullptr, 0);
    AVTimecode timecode{};
    std::array<char, AV_TIMECODE_STR_SIZE> text{};
    const bool is_read =
        tag != nullptr && av_timecode_init_from_string(&timecode, rate, tag->value, nullptr) == 0;
    av_dict_set(&tags, "timecode",
                is_read ? av_timecode_make_string(&timecode, text.data(), frames) : nullptr, 0);
}

}  // namespace

Tracks::Tracks(const Reader& reader, std::span<const Opening> openings, Writer& writer, TimeRange part,
               double advance)
    : reader_(reader), writer_(writer), part_(part), advance_(advance) {
    const bool keeps_metadata = writer.output().keeps_metadata;
    copy_tags(reader.file().metadata, writer.file().metadata, keeps_metadata);
    Metadata metadata = reader.info().metadata;
    if (!keeps_metadata) metadata.location.reset();
    add_metadata(metadata, writer.file().metadata);
    copy_chapters();

    const Opening unknown;
    std::string left_out;
    for (const AVStream* stream : streams_of(reader.file())) {
        const auto index = static_cast<std::size_t>(stream->index);
        if (stream == &reader.stream()) writer.add_video_stream();
        if (stream == &reader.stream() || is_remade(*stream)) {
            tracks_.emplace_back();
            continue;
        }
        auto [track, news] = carry(*stream, index < openings.size() ? openings[index] : unknown);
        if (!news.empty()) tell(news);
        if (!track && news.empty()) {
            const char* const kind = av_get_media_type_string(stream->codecpar->codec_type);
            left_out += fmt::format(", {} ({})", index, kind != nullptr ? kind : "unknown");
        }
        tracks_.push_back(std::move(track));
    }
    if (!left_out.empty())
        tell("it has no place for these streams, which are left out: " + left_out.substr(2));
    if (is_from_start()) return;
    const auto frames = static_cast<int>(std::lround((advance + reader.seconds(0)) * av_q2d(reader.rate())));
    advance_timecode(writer.file().metadata, reader.rate(), frames);
    for (AVStream* stream : streams_of(writer.file()))
        advance_timecode(stream->metadata, reader.rate(), frames);
}

Tracks::Carried Tracks::carry(const AVStream& stream, const Opening& opening) {
    const AVCodecParameters& parameters = *stream.codecpar;
    const VideoOutput& output = writer_.output();
    const Container container = output.container;
    const EditLists::List& edits = reader_.edits().of(stream);
    const auto left_out = [&](const char* reason, const char* remedy = "") -> Carried {
        return {nullptr, fmt::format("{} {}, so it is left out{}", name_of(stream), reason, remedy)};
    };
    const auto copy = [&]() -> Carried {
        return {copied_track(
            stream, opening, writer_,
            {.hides_start = edits.shown_edits > 0 && is_from_start(), .has_joins = edits.shown_edits > 1})};
    };
    constexpr const char* undecodable = "can be neither copied nor decoded";

    if (container == Container::y4m) return {};
    if (opening.is_whole && opening.packets.empty()) return left_out("is empty");
    if (const char* const reason = privacy_of(stream, opening); reason != nullptr && !output.keeps_metadata)
        return left_out(reason, "; --keep-metadata keeps it");
    switch (parameters.codec_type) {
        case AVMEDIA_TYPE_AUDIO: {
            std::string reason = obstacle_to_copying(stream, edits, container);
            if (reason.empty()) {
                if (Carried copied = copy(); copied.track) return copied;
                reason = no_place_for(parameters);
            }
            auto track = converted_sound(reader_, stream, opening, writer_);
            if (!track) return left_out(undecodable);
            return {std::move(track), fmt::format("{}, so stream {} is converted to {}", reason, stream.index,
                                                  codec_name(*streams_of(writer_.file()).back()->codecpar))};
        }
        case AVMEDIA_TYPE_SUBTITLE: {
            if (Carried copied = copy(); copied.track || !is_text(stream)) return copied;
            auto track = converted_text(reader_, stream, opening, writer_);
            return track ? Carried{std::move(track)} : left_out(undecodable);
        }
        case AVMEDIA_TYPE_VIDEO:
            if (is_cover(stream)) return {cover_track(stream, opening, writer_)};
            if (parameters.codec_id == AV_CODEC_ID_NONE || parameters.width <= 0)
                return left_out(undecodable);
            if (would_show_hidden(stream, edits, container))
                return left_out("would show what its edit list hides");
            // A later part of a second picture would start between its key frames.
            return is_from_start() ? copy() : Carried{};
        case AVMEDIA_TYPE_ATTACHMENT: return container == Container::mkv ? copy() : Carried{};
        default: return parameters.codec_tag == gopro_tag && is_mp4(container) ? copy() : Carried{};
    }
}

void Tracks::tell(const std::string& news) const {
    writer_.output().on_loss(writer_.output().name.string() + ": " + news);
}

void Tracks::copy_chapters() {
    AVFormatContext& file = writer_.file();
    for (const AVChapter* chapter : std::span(reader_.file().chapters, reader_.file().nb_chapters)) {
        const double unit = av_q2d(chapter->time_base);
        const double start = std::max(static_cast<double>(chapter->start) * unit, part_.start);
        const double end = std::min(static_cast<double>(chapter->end) * unit, part_.end);
        if (start > end || end < part_.start + 2 * time_slack) continue;
        auto* const copy = static_cast<AVChapter*>(allocated(av_mallocz(sizeof(AVChapter))));
        *copy = {chapter->id, chapter->time_base, ticks(std::max(start - advance_, 0.0), chapter->time_base),
                 ticks(std::max(end - advance_, 0.0), chapter->time_base), nullptr};
        copy_tags(chapter->metadata, copy->metadata, writer_.output().keeps_metadata);
        auto count = static_cast<int>(file.nb_chapters);
        av_dynarray_add(static_cast<void*>(&file.chapters), &count, copy);
        file.nb_chapters = count;
    }
}

void Tracks::write(Packet packet) {
    const auto index = static_cast<std::size_t>(packet->stream_index);
    // A broadcast may add streams as it goes, but the output's header is written by now.
    for (; tracks_.size() <= index; tracks_.emplace_back())
        tell(fmt::format("stream {} starts late in the clip, and is left out", tracks_.size()));
    if (!tracks_[index]) return;
    const AVStream& stream = *reader_.file().streams[index];
    // A log may name no position until the camera has found its satellites.
    if (!writer_.output().keeps_metadata && is_text(stream) && is_position(packet)) {
        if (!std::exchange(has_dropped_cue_, true))
            tell("subtitles that tell a position are left out; --keep-metadata keeps them");
        return;
    }
    if (packet->pts != AV_NOPTS_VALUE && !is_cover(stream)) {
        const double time = static_cast<double>(packet->pts) * av_q2d(stream.time_base);
        if (time < part_.start || time >= part_.end) return;
        packet->pts -= ticks(advance_, stream.time_base);
        if (packet->dts != AV_NOPTS_VALUE) packet->dts -= ticks(advance_, stream.time_base);
    }
    tracks_[index]->write(std::move(packet));
}

void Tracks::finish() {
    for (const auto& track : tracks_) {
        if (track) track->finish();
    }
}

}  // namespace flinch::io::video
