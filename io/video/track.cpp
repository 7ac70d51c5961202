#include "io/video/track.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/core.h>

extern "C" {
#include <libavutil/opt.h>
#include <libswresample/swresample.h>
}

namespace flinch::io::video {
namespace {

void set_extradata(AVCodecParameters& parameters, std::span<const std::uint8_t> bytes) {
    av_freep(static_cast<void*>(&parameters.extradata));
    parameters.extradata =
        static_cast<std::uint8_t*>(allocated(av_mallocz(bytes.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
    parameters.extradata_size = static_cast<int>(bytes.size());
    std::ranges::copy(bytes, parameters.extradata);
}

/// AAC with no configuration in its header or its packets plays in FFmpeg, which assumes the usual profile.
/// This writes that down for muxers and other players. Null for any other stream.
Parameters with_aac_config(const AVCodecParameters& sound, const Opening& opening) {
    constexpr std::array rates{96000, 88200, 64000, 48000, 44100, 32000,
                               24000, 22050, 16000, 12000, 11025, 8000};
    const auto* const rate = std::ranges::find(rates, sound.sample_rate);
    const auto has_adts_header = [](const Packet& packet) {
        return packet->size > 0 && packet->data[0] == 0xFF;
    };
    if (sound.codec_id != AV_CODEC_ID_AAC || sound.extradata_size > 0 || rate == rates.end() ||
        opening.packets.empty() || std::ranges::any_of(opening.packets, has_adts_header))
        return nullptr;
    Parameters mended(allocated(avcodec_parameters_alloc()));
    if (avcodec_parameters_copy(mended.get(), &sound) < 0) throw std::bad_alloc();
    // Five bits for the profile, which is Low Complexity, four for the rate and four for the channels.
    const auto config = 2 << 11 | (rate - rates.begin()) << 7 | std::min(sound.ch_layout.nb_channels, 7) << 3;
    set_extradata(*mended,
                  std::array{static_cast<std::uint8_t>(config >> 8), static_cast<std::uint8_t>(config)});
    return mended;
}

class CopiedTrack final : public Track {
public:
    CopiedTrack(const AVStream& from, const AVCodecParameters& parameters, Writer& writer, Cuts cuts)
        : time_base_(from.time_base),
          writer_(writer),
          to_(writer.add_stream(parameters, time_base_, &from)),
          cuts_(cuts) {
        // A data stream is known only by its tag.
        if (from.codecpar->codec_type == AVMEDIA_TYPE_DATA)
            to_.codecpar->codec_tag = from.codecpar->codec_tag;
    }

    void write(Packet packet) override {
        // MPEG program streams time only some of their packets.
        if (packet->pts == AV_NOPTS_VALUE) packet->pts = packet->dts != AV_NOPTS_VALUE ? packet->dts : end_;
        end_ = packet->pts + packet->duration;
        const AVMediaType type = to_.codecpar->codec_type;
        const bool is_joined = cuts_.has_joins && type == AVMEDIA_TYPE_AUDIO && has_begun_;
        if (type != AVMEDIA_TYPE_VIDEO && !(is_joined ? follows_on(*packet) : is_wanted(*packet))) return;
        written_end_ = packet->pts + packet->duration;
        writer_.write(std::move(packet), time_base_, to_);
    }

private:
    /// Players run packets of sound together, and a cut falls within a packet. So that errors do not add up,
    /// each place goes to the packet whose time is nearest.
    bool follows_on(AVPacket& packet) const {
        if (!written_end_) return !is_hidden(packet);
        const std::int64_t lead = packet.pts - *written_end_;
        if (2 * lead < -packet.duration || (is_hidden(packet) && lead > packet.duration)) return false;
        if (lead <= packet.duration) packet.pts = packet.dts = *written_end_;
        return true;
    }

    /// Hidden packets are left out, but for a few at the start that bring a decoder up to speed.
    bool is_wanted(const AVPacket& packet) {
        constexpr double longest_priming = 0.05;  // Seconds of silence that an encoder puts first.
        constexpr double pre_roll = 0.15;         // Opus needs the most: 0.08, in packets of up to 0.06.
        const double time = static_cast<double>(packet.pts) * av_q2d(time_base_);
        if (!first_time_) first_time_ = time;
        has_begun_ |= !is_hidden(packet);
        if (time >= 0 || !cuts_.hides_start) return !is_hidden(packet);
        // Only an edit list of the output's own can hide real sound.
        return is_mp4(writer_.output().container) ? time >= -pre_roll || !is_hidden(packet)
                                                  : *first_time_ >= -longest_priming;
    }

    AVRational time_base_;
    Writer& writer_;
    AVStream& to_;
    Cuts cuts_;
    bool has_begun_ = false;
    std::optional<double> first_time_;
    std::int64_t end_ = 0;  // Of the last packet.
    std::optional<std::int64_t> written_end_;
};

class AttachedCover final : public Track {
public:
    AttachedCover(const AVStream& from, Writer& writer) {
        const Parameters parameters(allocated(avcodec_parameters_alloc()));
        parameters->codec_type = AVMEDIA_TYPE_ATTACHMENT;
        set_extradata(*parameters,
                      {from.attached_pic.data, static_cast<std::size_t>(from.attached_pic.size)});
        AVStream& attachment = writer.add_stream(*parameters, from.time_base, &from);
        attachment.disposition = 0;
        const bool is_png = from.codecpar->codec_id == AV_CODEC_ID_PNG;  // Or else JPEG, in MP4.
        av_dict_set(&attachment.metadata, "mimetype", is_png ? "image/png" : "image/jpeg",
                    AV_DICT_DONT_OVERWRITE);
        av_dict_set(&attachment.metadata, "filename", is_png ? "cover.png" : "cover.jpg",
                    AV_DICT_DONT_OVERWRITE);
    }

    void write(Packet) override {}
};

/// A stream that is decoded and encoded again.
class ConvertedTrack : public Track {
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
    SoundTrack(const Reader& reader, const AVStream& from, const AVCodecParameters& sound, Writer& writer)
        : ConvertedTrack(reader, from, writer,
                         writer.output().container == Container::webm ? "libopus" : "aac") {
        const Abilities takes = abilities_of(*encoder_->codec);
        encoder_->sample_rate =
            std::ranges::contains(takes.sample_rates, sound.sample_rate) ? sound.sample_rate : 48'000;
        encoder_->time_base = {1, encoder_->sample_rate};
        encoder_->sample_fmt = takes.sample_formats.front();
        const int channels = sound.ch_layout.nb_channels;
        av_channel_layout_default(&encoder_->ch_layout, channels);
        if (encoder_->codec_id == AV_CODEC_ID_OPUS && (channels == 3 || channels == 4))  // Its own layouts.
            av_channel_layout_from_mask(&encoder_->ch_layout,
                                        channels == 3 ? AV_CH_LAYOUT_SURROUND : AV_CH_LAYOUT_QUAD);
        encoder_->bit_rate = std::int64_t{96'000} * channels;
        open_encoder();
    }

    void write(Packet packet) override {
        const int sent = avcodec_send_packet(decoder_.get(), packet.get());
        // A recording of a broadcast may start in the middle of a packet.
        if (sent < 0 && !resampler_) return;
        check_decoded(sent);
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
            // MP4's times are exact, so a small jump there is a cut, and not the jitter of a coarse clock.
            if (is_mp4(reader_.file())) av_opt_set(resampler_.get(), "min_hard_comp", "0.005", 0);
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
        if (is_hidden(*packet)) return;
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

/// The rate and channels that the first packets decode to. A header may lack them, or be wrong.
Parameters decoded_sound(const AVStream& stream, const Opening& opening) {
    Complaints complaints;
    Codec decoder;
    if (open_decoder(decoder, stream, avcodec_find_decoder(stream.codecpar->codec_id), complaints) < 0)
        return {};
    const Frame frame = new_frame();
    const auto decodes = [&](const Packet& packet) {
        return avcodec_send_packet(decoder.get(), packet.get()) >= 0 &&
               avcodec_receive_frame(decoder.get(), frame.get()) >= 0;
    };
    // A decoder with threads may hold all its frames back until it is told of the end.
    if (!opening.packets.empty() && std::ranges::none_of(opening.packets, decodes) && !decodes(nullptr))
        return {};
    return decoder->ch_layout.nb_channels > 0 ? parameters_of(*decoder) : nullptr;
}

bool decodes_text(const AVStream& stream, const Opening& opening) {
    Complaints complaints;
    Codec decoder;
    return open_decoder(decoder, stream, avcodec_find_decoder(stream.codecpar->codec_id), complaints) >= 0 &&
           std::ranges::all_of(opening.packets, [&](const Packet& packet) {
               AVSubtitle subtitle{};
               int is_decoded = 0;
               const int code = avcodec_decode_subtitle2(decoder.get(), &subtitle, &is_decoded, packet.get());
               avsubtitle_free(&subtitle);
               return code >= 0;
           });
}

}  // namespace

std::unique_ptr<Track> copied_track(const AVStream& from, const Opening& opening, Writer& writer, Cuts cuts) {
    const Parameters mended = with_aac_config(*from.codecpar, opening);
    const AVCodecParameters& parameters = mended ? *mended : *from.codecpar;
    // A muxer takes a cover, a file or data by its tags, which the trial lacks.
    if (is_played(from) &&
        (parameters.codec_id == AV_CODEC_ID_NONE || !writer.takes(parameters, opening.packets)))
        return nullptr;
    return std::make_unique<CopiedTrack>(from, parameters, writer, cuts);
}

std::unique_ptr<Track> attached_cover(const AVStream& from, Writer& writer) {
    return std::make_unique<AttachedCover>(from, writer);
}

std::unique_ptr<Track> converted_sound(const Reader& reader, const AVStream& from, const Opening& opening,
                                       Writer& writer) {
    const Parameters sound = decoded_sound(from, opening);
    return sound ? std::make_unique<SoundTrack>(reader, from, *sound, writer) : nullptr;
}

std::unique_ptr<Track> converted_text(const Reader& reader, const AVStream& from, const Opening& opening,
                                      Writer& writer) {
    return decodes_text(from, opening) ? std::make_unique<TextTrack>(reader, from, writer) : nullptr;
}

}  // namespace flinch::io::video
