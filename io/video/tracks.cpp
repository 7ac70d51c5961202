#include "io/video/tracks.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/core.h>

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/timecode.h>
#include <libswresample/swresample.h>
}

namespace flinch::io::video {

class Tracks::Track {
public:
    virtual ~Track() = default;
    virtual void write(Packet packet) = 0;
    virtual void finish() {}
};

namespace {

std::int64_t ticks(double seconds, AVRational time_base) { return std::llround(seconds / av_q2d(time_base)); }

class CopiedTrack final : public Tracks::Track {
public:
    CopiedTrack(const AVStream& from, Writer& writer)
        : time_base_(from.time_base),
          writer_(writer),
          to_(writer.add_stream(*from.codecpar, time_base_, &from)) {}

    void write(Packet packet) override { writer_.write(std::move(packet), time_base_, to_); }

private:
    AVRational time_base_;
    Writer& writer_;
    const AVStream& to_;
};

/// Matroska keeps a cover as an attached file, which FFmpeg reads as a stream of one picture.
class AttachedCover final : public Tracks::Track {
public:
    AttachedCover(const AVStream& from, Writer& writer) {
        const Parameters parameters(allocated(avcodec_parameters_alloc()));
        const AVPacket& picture = from.attached_pic;
        parameters->codec_type = AVMEDIA_TYPE_ATTACHMENT;
        parameters->extradata =
            static_cast<std::uint8_t*>(allocated(av_mallocz(picture.size + AV_INPUT_BUFFER_PADDING_SIZE)));
        parameters->extradata_size = picture.size;
        std::copy_n(picture.data, picture.size, parameters->extradata);
        writer.add_stream(*parameters, from.time_base, &from).disposition = 0;
    }

    void write(Packet) override {}
};

/// A stream that is decoded and encoded again.
class ConvertedTrack : public Tracks::Track {
protected:
    ConvertedTrack(const Reader& reader, const AVStream& from, Writer& writer, const char* encoder_name)
        : reader_(reader), from_(from), writer_(writer) {
        check_decoded(
            open_decoder(decoder_, from, avcodec_find_decoder(from.codecpar->codec_id), complaints_));
        const AVCodec* const codec = avcodec_find_encoder_by_name(encoder_name);
        check_encoded(codec != nullptr ? 0 : AVERROR_ENCODER_NOT_FOUND);
        encoder_.reset(allocated(avcodec_alloc_context3(codec)));
        encoder_->opaque = &complaints_;
        encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    }

    void open_encoder() {
        check_encoded(avcodec_open2(encoder_.get(), encoder_->codec, nullptr));
        to_ = &writer_.add_stream(*parameters_of(*encoder_), encoder_->time_base, &from_);
    }

    void check_decoded(int code) {
        if (code < 0)
            throw reader_.damage(
                fmt::format("stream {} cannot be decoded: {}", from_.index, complaints_.take(code)));
    }

    void check_encoded(int code) {
        if (code >= 0) return;
        throw FileError(writer_.output().name,
                        fmt::format("cannot convert stream {} for this container: {}; use .mkv", from_.index,
                                    complaints_.take(code)));
    }

    const Reader& reader_;
    const AVStream& from_;
    Writer& writer_;
    Complaints complaints_;
    Codec decoder_;
    Codec encoder_;
    const AVStream* to_ = nullptr;
};

class SoundTrack final : public ConvertedTrack {
public:
    SoundTrack(const Reader& reader, const AVStream& from, Writer& writer)
        : ConvertedTrack(reader, from, writer,
                         writer.output().container == Container::webm ? "libopus" : "aac") {
        const Abilities takes = abilities_of(*encoder_->codec);
        encoder_->sample_rate = std::ranges::count(takes.sample_rates, decoder_->sample_rate) > 0
                                    ? decoder_->sample_rate
                                    : 48'000;
        encoder_->time_base = {1, encoder_->sample_rate};
        encoder_->sample_fmt = takes.sample_formats.front();
        const int channels = decoder_->ch_layout.nb_channels;
        av_channel_layout_default(&encoder_->ch_layout, channels);
        if (encoder_->codec_id == AV_CODEC_ID_OPUS && (channels == 3 || channels == 4))  // Its own layouts.
            av_channel_layout_from_mask(&encoder_->ch_layout,
                                        channels == 3 ? AV_CH_LAYOUT_SURROUND : AV_CH_LAYOUT_QUAD);
        encoder_->bit_rate = std::int64_t{96'000} * channels;
        open_encoder();
        writer.output().on_loss(
            fmt::format("{}: it has no place for {} sound, so stream {} is converted to {}",
                        writer.output().name.string(), avcodec_get_name(decoder_->codec_id), from.index,
                        avcodec_get_name(encoder_->codec_id)));
    }

    void write(Packet packet) override {
        check_decoded(avcodec_send_packet(decoder_.get(), packet.get()));
        for (const Frame frame = new_frame();;) {
            const int code = avcodec_receive_frame(decoder_.get(), frame.get());
            if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) return;
            check_decoded(code);
            resample(*frame);
        }
    }

    void finish() override {
        write(nullptr);
        while (resampler_ && encode_buffered(nullptr)) {
        }
        encode(nullptr);
    }

private:
    /// The resampler also gathers samples into the encoder's frames, and fills gaps with silence.
    void resample(AVFrame& frame) {
        if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
        // Broadcasts change their channels between programmes.
        const auto kind = std::tuple(frame.format, frame.sample_rate, frame.ch_layout.nb_channels);
        if (std::exchange(input_kind_, kind) != kind) {
            resampler_.reset(allocated(swr_alloc()));
            av_opt_set(resampler_.get(), "async", "1", 0);
            check_encoded(swr_config_frame(resampler_.get(), new_output_frame().get(), &frame));
            check_encoded(swr_init(resampler_.get()));
            input_rate_ = frame.sample_rate;
        }
        if (frame.best_effort_timestamp != AV_NOPTS_VALUE) {
            const AVRational unit = from_.time_base;
            const std::int64_t both_rates = std::int64_t{input_rate_} * encoder_->sample_rate;
            swr_next_pts(resampler_.get(),
                         av_rescale(frame.best_effort_timestamp, unit.num * both_rates, unit.den));
        }
        check_encoded(swr_convert(resampler_.get(), nullptr, 0,
                                  const_cast<const std::uint8_t**>(frame.extended_data), frame.nb_samples));
        constexpr int filter_reach = 256;
        std::array<const std::uint8_t*, AV_NUM_DATA_POINTERS * 8> no_input{};  // Null would mean the end.
        while (swr_get_delay(resampler_.get(), encoder_->sample_rate) >= encoder_->frame_size + filter_reach)
            encode_buffered(no_input.data());
    }

    [[nodiscard]] Frame new_output_frame() const {
        Frame frame = new_frame();
        frame->format = encoder_->sample_fmt;
        frame->sample_rate = encoder_->sample_rate;
        frame->nb_samples = encoder_->frame_size;
        if (av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout) < 0 ||
            av_frame_get_buffer(frame.get(), 0) < 0)
            throw std::bad_alloc();
        return frame;
    }

    /// False if no sample was left.
    bool encode_buffered(const std::uint8_t** input) {
        const Frame frame = new_output_frame();
        frame->pts = av_rescale(swr_next_pts(resampler_.get(), INT64_MIN), 1, input_rate_);
        frame->nb_samples = swr_convert(resampler_.get(), frame->extended_data, frame->nb_samples, input, 0);
        check_encoded(frame->nb_samples);
        if (frame->nb_samples > 0) encode(frame.get());
        return frame->nb_samples == encoder_->frame_size;
    }

    void encode(const AVFrame* frame) {
        check_encoded(avcodec_send_frame(encoder_.get(), frame));
        while (true) {
            Packet packet = new_packet();
            const int code = avcodec_receive_packet(encoder_.get(), packet.get());
            if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) return;
            check_encoded(code);
            writer_.write(std::move(packet), encoder_->time_base, *to_);
        }
    }

    std::unique_ptr<SwrContext, Freer<swr_free>> resampler_;
    std::tuple<int, int, int> input_kind_;
    int input_rate_ = 0;
};

class TextTrack final : public ConvertedTrack {
public:
    TextTrack(const Reader& reader, const AVStream& from, Writer& writer)
        : ConvertedTrack(reader, from, writer, encoder_for(writer.output().container)) {
        const int size = decoder_->subtitle_header_size;
        encoder_->subtitle_header = static_cast<std::uint8_t*>(allocated(av_mallocz(size + 1)));
        encoder_->subtitle_header_size = size;
        std::copy_n(decoder_->subtitle_header, size, encoder_->subtitle_header);
        encoder_->time_base = {1, AV_TIME_BASE};  // In a coarser one, MP4 shifts cues that overlap.
        open_encoder();
    }

    void write(Packet packet) override {
        AVSubtitle subtitle{};
        int is_decoded = 0;
        check_decoded(avcodec_decode_subtitle2(decoder_.get(), &subtitle, &is_decoded, packet.get()));
        const std::unique_ptr<AVSubtitle, void (*)(AVSubtitle*)> owner(&subtitle, avsubtitle_free);
        if (is_decoded == 0 || subtitle.num_rects == 0) return;  // MP4 fills the gaps with empty ones.

        Packet converted = new_packet();
        check_encoded(av_new_packet(converted.get(), 8 * packet->size + 4096));
        const int size = avcodec_encode_subtitle(encoder_.get(), converted->data, converted->size, &subtitle);
        check_encoded(size);
        av_shrink_packet(converted.get(), size);
        converted->pts = converted->dts = packet->pts;
        converted->duration = packet->duration;
        writer_.write(std::move(converted), from_.time_base, *to_);
    }

private:
    static const char* encoder_for(Container container) {
        return container == Container::webm ? "webvtt" : container == Container::mkv ? "subrip" : "mov_text";
    }
};

/// Null if the output has no place for the stream.
std::unique_ptr<Tracks::Track> carry(const Reader& reader, const AVStream& stream, Writer& writer,
                                     bool is_from_start) {
    const AVCodecParameters& parameters = *stream.codecpar;
    const Container container = writer.output().container;
    const auto copy = [&] { return std::make_unique<CopiedTrack>(stream, writer); };
    if (container == Container::y4m) return nullptr;
    switch (parameters.codec_type) {
        case AVMEDIA_TYPE_AUDIO: {
            // FFmpeg will put Vorbis in MP4 and MOV, and PCM in MP4, where few players look for them.
            const bool is_out_of_place =
                (parameters.codec_id == AV_CODEC_ID_VORBIS && container <= Container::mov) ||
                (av_get_exact_bits_per_sample(parameters.codec_id) > 0 && container == Container::mp4);
            if (!is_out_of_place && writer.takes(parameters)) return copy();
            return std::make_unique<SoundTrack>(reader, stream, writer);
        }
        case AVMEDIA_TYPE_SUBTITLE: {
            if (writer.takes(parameters)) return copy();
            const AVCodecDescriptor* const codec = avcodec_descriptor_get(parameters.codec_id);
            if (codec == nullptr || (codec->props & AV_CODEC_PROP_TEXT_SUB) == 0) return nullptr;
            return std::make_unique<TextTrack>(reader, stream, writer);
        }
        case AVMEDIA_TYPE_ATTACHMENT: return container == Container::mkv ? copy() : nullptr;
        case AVMEDIA_TYPE_VIDEO:
            // A later part of a second picture would start between its key frames.
            if ((stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
                return is_from_start && writer.takes(parameters) ? copy() : nullptr;
            if (container == Container::mkv &&
                av_dict_get(stream.metadata, "mimetype", nullptr, 0) != nullptr)
                return std::make_unique<AttachedCover>(stream, writer);
            return container == Container::mp4 ? copy() : nullptr;
        default: return nullptr;
    }
}

/// MP4 and MOV keep timecode and chapters in tracks, which are made anew from the tags and the chapters.
bool is_remade(const AVStream& stream) {
    const std::uint32_t tag = stream.codecpar->codec_tag;
    return stream.codecpar->codec_type == AVMEDIA_TYPE_DATA &&
           (tag == MKTAG('t', 'm', 'c', 'd') || tag == MKTAG('t', 'e', 'x', 't'));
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

Tracks::Tracks(const Reader& reader, Writer& writer, TimeRange part, double advance)
    : reader_(reader), writer_(writer), part_(part), advance_(advance) {
    const bool is_from_start = std::isinf(part.start);
    std::string left_out;
    for (const AVStream* stream : streams_of(reader.file())) {
        if (stream == &reader.stream()) {
            writer.add_video_stream();
            tracks_.emplace_back();
        } else if (!tracks_.emplace_back(carry(reader, *stream, writer, is_from_start)) &&
                   !is_remade(*stream)) {
            const char* const kind = av_get_media_type_string(stream->codecpar->codec_type);
            left_out += fmt::format(", {} ({})", stream->index, kind != nullptr ? kind : "unknown");
        }
    }
    if (!left_out.empty()) {
        writer.output().on_loss(fmt::format("{}: it has no place for these streams, which are left out: {}",
                                            writer.output().name.string(), left_out.substr(2)));
    }
    av_dict_copy(&writer.file().metadata, reader.file().metadata, 0);
    copy_chapters();
    if (is_from_start) return;
    const auto frames = static_cast<int>(std::lround((advance + reader.seconds(0)) * av_q2d(reader.rate())));
    advance_timecode(writer.file().metadata, reader.rate(), frames);
    for (AVStream* stream : streams_of(writer.file()))
        advance_timecode(stream->metadata, reader.rate(), frames);
}

Tracks::~Tracks() = default;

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
        av_dict_copy(&copy->metadata, chapter->metadata, 0);
        auto count = static_cast<int>(file.nb_chapters);
        av_dynarray_add(static_cast<void*>(&file.chapters), &count, copy);
        file.nb_chapters = count;
    }
}

void Tracks::write(Packet packet) {
    const auto index = static_cast<std::size_t>(packet->stream_index);
    // A broadcast may add streams as it goes, but the output's header is written by now.
    for (; tracks_.size() <= index; tracks_.emplace_back()) {
        writer_.output().on_loss(fmt::format("{}: stream {} starts late in the clip, and is left out",
                                             writer_.output().name.string(), tracks_.size()));
    }
    if (!tracks_[index]) return;
    const AVStream& stream = *reader_.file().streams[index];
    if (packet->pts != AV_NOPTS_VALUE && (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0) {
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
