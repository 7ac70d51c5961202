#include "io/video/writer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "io/video/tags.hpp"

namespace flinch::io::video {
namespace {

AVFormatContext* new_file(Container container) {
    constexpr std::array muxers{"mp4", "mov", "matroska", "webm", "yuv4mpegpipe"};
    AVFormatContext* file = nullptr;
    avformat_alloc_output_context2(&file, nullptr, muxers.at(static_cast<std::size_t>(container)), nullptr);
    // For Y4M of over 8 bits, and MP4's tags for stereo and spherical video.
    allocated(file)->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    return file;
}

AVStream& new_stream(AVFormatContext& file, const AVCodecParameters& parameters, AVRational time_base) {
    AVStream& stream = *allocated(avformat_new_stream(&file, nullptr));
    if (avcodec_parameters_copy(stream.codecpar, &parameters) < 0) throw std::bad_alloc();
    drop_side_data(*stream.codecpar);
    stream.codecpar->codec_tag = 0;  // It was the other container's.
    stream.time_base = time_base;
    stream.sample_aspect_ratio = parameters.sample_aspect_ratio;
    return stream;
}

void add_side_data(AVStream& stream, AVPacketSideDataType kind, std::span<const std::uint8_t> bytes) {
    if (!bytes.empty())
        std::memcpy(allocated(new_side_data(stream, kind, bytes.size())), bytes.data(), bytes.size());
}

}  // namespace

Parameters parameters_of(const AVCodecContext& encoder) {
    Parameters parameters(allocated(avcodec_parameters_alloc()));
    if (avcodec_parameters_from_context(parameters.get(), &encoder) < 0) throw std::bad_alloc();
    return parameters;
}

void Writer::Close::operator()(AVFormatContext* file) const {
    avio_closep(&file->pb);
    avformat_free_context(file);
}

Writer::Writer(const VideoOutput& output, const Source& source)
    : output_(output),
      source_(source),
      file_(new_file(output.container)),
      encoding_(choose_encoding(output, source)),
      working_(encoding_.shape),
      to_working_(output.background) {
    file_->opaque = &complaints_;
    const AVRational aspect = source.first.sample_aspect_ratio;
    working_.size = shape_of(source.first).size;
    // Only planes can be bent with pixels that are not square.
    working_.format = bendable(working_.format, aspect.num == 0 || aspect.num == aspect.den);

    Source timed = source;
    if (output.container == Container::y4m || abilities_of(*encoding_.encoder).has_fixed_frame_rates)
        timed.time_base = av_inv_q(source.rate);
    encoder_ = open_encoder(output, timed, encoding_, (file_->oformat->flags & AVFMT_GLOBALHEADER) != 0,
                            complaints_);
    if (!takes(*parameters_of(*encoder_))) {
        throw std::invalid_argument(
            fmt::format("{}: this container cannot hold {}; use .mkv, or another --codec",
                        output.name.string(), avcodec_get_name(encoder_->codec_id)));
    }
}

// Each muxer has rules of its own, which show only when it writes.
bool Writer::takes(const AVCodecParameters& stream, std::span<const Packet> packets) const {
    const std::unique_ptr<AVFormatContext, Close> trial(new_file(output_.container));
    new_stream(*trial, stream, {1, 1000});
    if (avio_open_dyn_buf(&trial->pb) < 0) throw std::bad_alloc();
    bool is_taken = avformat_write_header(trial.get(), nullptr) >= 0;
    for (std::int64_t time = 0; const Packet& packet : packets) {
        const Packet copy(allocated(av_packet_clone(packet.get())));
        copy->stream_index = 0;
        copy->pts = copy->dts = time++;
        copy->duration = 1;
        is_taken = is_taken && av_write_frame(trial.get(), copy.get()) >= 0;
    }
    std::uint8_t* header = nullptr;
    avio_close_dyn_buf(std::exchange(trial->pb, nullptr), &header);
    av_free(header);
    return is_taken;
}

AVStream& Writer::add_stream(const AVCodecParameters& parameters, AVRational time_base,
                             const AVStream* like) {
    AVStream& stream = new_stream(*file_, parameters, time_base);
    if (like == nullptr) return stream;
    stream.disposition = like->disposition;
    copy_tags(like->metadata, stream.metadata, output_.keeps_metadata);
    if (like->codecpar != &parameters) {
        for (const char* stale : {"encoder", "vendor_id"}) av_dict_set(&stream.metadata, stale, nullptr, 0);
    }
    for (const AVPacketSideData& data : side_data_of(*like)) {
        // The first two describe the old bit stream.
        const bool is_stale = data.type == AV_PKT_DATA_DOVI_CONF || data.type == AV_PKT_DATA_CPB_PROPERTIES ||
                              (data.type == AV_PKT_DATA_DISPLAYMATRIX && !is_mp4(output_.container));
        if (!is_stale) add_side_data(stream, data.type, {data.data, data.size});
    }
    return stream;
}

void Writer::add_video_stream() {
    video_ = &add_stream(*parameters_of(*encoder_), encoder_->time_base, source_.stream);
    video_->avg_frame_rate = source_.rate;
    // Apple's players take HEVC only under this tag, and ProRes names its profile there.
    if (encoder_->codec_id == AV_CODEC_ID_HEVC && output_.container != Container::mkv)
        video_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    if (encoder_->codec_id == AV_CODEC_ID_PRORES) video_->codecpar->codec_tag = encoder_->codec_tag;
    for (const auto kind : {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_CONTENT_LIGHT_LEVEL})
        add_side_data(*video_, kind, hdr_data(source_, kind));
}

void Writer::start() {
    file_->url = allocated(av_strdup(url_of(output_.file, 1).c_str()));
    Options options;
    options.set("truncate", "0");  // It is empty, and ext4 flushes a truncated file when it is closed.
    check(avio_open2(&file_->pb, file_->url, AVIO_FLAG_WRITE, nullptr, options.take()), "write");
    // The index goes first, so that a browser can start at once.
    options.set("movflags", needs_named_keys(file_->metadata, output_.container)
                                ? "+faststart+use_metadata_tags"
                                : "+faststart");
    check(avformat_write_header(file_.get(), options.take()), "write");
}

void Writer::write(Frame frame) {
    if (in_hand_.valid()) in_hand_.get();
    in_hand_ = std::async(std::launch::async, &Writer::convert_and_write, this, std::move(frame));
}

void Writer::convert_and_write(Frame frame) {
    frame = padded(to_working_.convert(std::move(frame), working_), encoding_.shape.size, padding_);
    frame = to_encoded_.convert(std::move(frame), encoding_.shape);
    if (output_.container != Container::y4m) {
        frame->pict_type = AV_PICTURE_TYPE_NONE;  // Or the encoder would copy the old one's choices.
        frame->pts = av_rescale_q(frame->pts, source_.time_base, encoder_->time_base);
        durations_[frame->pts] = av_rescale_q(duration_of(*frame), source_.time_base, encoder_->time_base);
        return encode(frame.get());
    }

    if (y4m_.count == 0) y4m_.first_pts = frame->pts;
    const auto count_at = [&](std::int64_t pts) {
        return av_rescale_q(pts - y4m_.first_pts, source_.time_base, encoder_->time_base);
    };
    const std::int64_t due = count_at(frame->pts);
    y4m_.end = count_at(frame->pts + duration_of(*frame));
    while (y4m_.count < due) write_y4m();
    y4m_.frame = std::move(frame);
    if (y4m_.count == due) return write_y4m();
    if (!std::exchange(y4m_.has_dropped, true))
        output_.on_loss(
            fmt::format("{}: Y4M has one rate, so frames that come faster than {:.4g} a second are left out",
                        output_.name.string(), av_q2d(source_.rate)));
}

// FFmpeg's muxer writes only the header. It would copy every row, and cut deep chroma of an odd width short.
void Writer::write_y4m() {
    AVIOContext& out = *file_->pb;
    constexpr std::string_view mark = "FRAME\n";
    avio_write(&out, reinterpret_cast<const std::uint8_t*>(mark.data()), mark.size());
    for (const ImageView& plane : planes_of(*y4m_.frame).planes) {
        // Packed rows go round the buffer, as many at once as the file takes.
        out.direct =
            plane.stride == plane.row_bytes() && out.max_packet_size >= plane.stride && plane.stride > 0 ? 1
                                                                                                         : 0;
        const auto rows = static_cast<int>(out.direct != 0 ? out.max_packet_size / plane.stride : 1);
        for (int y = 0; y < plane.size.height; y += rows) {
            avio_write(&out, reinterpret_cast<const std::uint8_t*>(plane.at(0, y)),
                       std::min(rows, plane.size.height - y) * static_cast<int>(plane.row_bytes()));
        }
    }
    avio_flush(&out);
    check(out.error, "write");
    ++y4m_.count;
}

void Writer::encode(const AVFrame* frame) {
    check(avcodec_send_frame(encoder_.get(), frame), "encode");
    if (frame != nullptr) ++frames_encoded_;
    while (true) {
        Packet packet = new_packet();
        const int code = avcodec_receive_packet(encoder_.get(), packet.get());
        if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) return;
        check(code, "encode");
        // x265 leaves its decoding times unset in a clip that is too short to be reordered.
        if (frame == nullptr && frames_encoded_ <= 2) packet->dts = packet->pts;
        if (const auto duration = durations_.extract(packet->pts)) packet->duration = duration.mapped();
        write(std::move(packet), encoder_->time_base, *video_);
    }
}

void Writer::write(Packet packet, AVRational time_base, const AVStream& stream) {
    const std::lock_guard lock(muxing_);
    packet->stream_index = stream.index;
    packet->pos = -1;
    av_packet_rescale_ts(packet.get(), time_base, stream.time_base);
    // Muxers refuse times that go back, as they may in a copied stream or after rounding.
    last_dts_.resize(file_->nb_streams, AV_NOPTS_VALUE);
    std::int64_t& last = last_dts_[stream.index];
    if (packet->dts != AV_NOPTS_VALUE) {
        const int least_step = (file_->oformat->flags & AVFMT_TS_NONSTRICT) != 0 ? 0 : 1;
        last = packet->dts = std::max(packet->dts, last + least_step);
        packet->pts = std::max(packet->pts, packet->dts);
    }
    const double time = static_cast<double>(last) * av_q2d(stream.time_base);
    waiting_.emplace(time, std::move(packet));
    if (&stream == video_) write_waiting(time);
}

void Writer::write_waiting(double until) {
    for (; !waiting_.empty() && waiting_.begin()->first <= until; waiting_.erase(waiting_.begin()))
        check(av_interleaved_write_frame(file_.get(), waiting_.begin()->second.get()), "write");
}

void Writer::finish() {
    in_hand_.get();
    while (y4m_.count < y4m_.end) write_y4m();
    encode(nullptr);
    write_waiting(HUGE_VAL);
    check(av_write_trailer(file_.get()), "write");
    check(avio_closep(&file_->pb), "write");
}

void Writer::check(int code, const char* action) {
    if (code >= 0) return;
    // The disk's own error is clearer than what a muxer makes of it.
    if (file_->pb != nullptr && file_->pb->error < 0) {
        code = file_->pb->error;
        complaints_.take();
    }
    throw FileError(output_.name, fmt::format("cannot {}: {}", action, complaints_.take(code)));
}

}  // namespace flinch::io::video
