#include "io/video/reader.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include <fmt/core.h>

extern "C" {
#include <libavutil/dovi_meta.h>
#include <libavutil/parseutils.h>
}

#include <flinch/limits.hpp>

#include "io/video/pixels.hpp"
#include "io/video/tags.hpp"

namespace flinch::io::video {
namespace {

const AVCodec* decoder_for(const AVStream& stream) {
    const AVCodecID id = stream.codecpar->codec_id;
    // FFmpeg's own VP8 and VP9 decoders leave out alpha.
    if (tag_of(stream.metadata, "alpha_mode") == "1" && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9))
        return avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    return avcodec_find_decoder(id);
}

/// Sound has no channels if none of its packets was found.
bool can_decode(const AVStream& stream) {
    const AVCodecParameters& parameters = *stream.codecpar;
    return avcodec_find_decoder(parameters.codec_id) != nullptr &&
           (parameters.codec_type == AVMEDIA_TYPE_AUDIO ? parameters.ch_layout.nb_channels
                                                        : parameters.width) > 0;
}

/// The first that can be decoded, moves, and is marked as the default, in that order of need. Null if none.
const AVStream* main_video_stream(const AVFormatContext& file) {
    const auto rank = [](const AVStream& stream) {
        return std::tuple(can_decode(stream), stream.nb_frames != 1,
                          (stream.disposition & AV_DISPOSITION_DEFAULT) != 0);
    };
    const AVStream* found = nullptr;
    for (const AVStream* stream : streams_of(file)) {
        const bool is_video = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover(*stream);
        if (is_video && (found == nullptr || rank(*stream) > rank(*found))) found = stream;
    }
    return found;
}

bool is_sound(const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

/// How many packets show what a stream holds.
std::size_t opening_length(const AVStream& stream) {
    if (!is_played(stream)) return 0;
    return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO ? 2 : 8;
}

std::int64_t time_of(const AVPacket& packet) {
    return packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
}

}  // namespace

Reader::Reader(Path file, Path name) : path_(std::move(file)), name_(std::move(name)) {
    rewind();
    rate_ = is_y4m(*file_) ? stream().avg_frame_rate
                           : av_guess_frame_rate(file_.get(), file_->streams[index_], nullptr);
    if (rate_.num <= 0 || rate_.den <= 0) rate_ = {25, 1};
    if (peek() == nullptr) throw damage("it holds no frame");
    first_ = clone(*next_);
    if (has_variable_rate()) measure_rate();
    describe();
}

bool Reader::has_variable_rate() const {
    const auto [average, grid] = std::pair(av_q2d(stream().avg_frame_rate), av_q2d(stream().r_frame_rate));
    const bool is_stated = std::abs(average - grid) < 0.02 * grid && grid < 1000;
    return !is_stated && can_seek() && (is_mp4(*file_) || is_matroska(*file_));
}

/// For a screen recording, FFmpeg's guess is the average rate, or else the clock's.
void Reader::measure_rate() {
    constexpr std::size_t sampled_frames = 300;
    std::vector<double> times;
    try {
        times = frame_times(sampled_frames);
    } catch (const FileError&) {  // It is reported if decoding gets that far.
        return rewind();
    }
    if (times.size() < 8) return;
    auto intervals = times | std::views::pairwise_transform([](double a, double b) { return b - a; }) |
                     std::ranges::to<std::vector>();
    std::ranges::sort(intervals);
    // Most frames may follow a pause, so a short interval is the usual one. Its neighbours even out the
    // jitter.
    const double usual = intervals[intervals.size() / 4];
    std::erase_if(intervals,
                  [&](double interval) { return interval < usual / 1.5 || interval > usual * 1.5; });
    const double rate =
        static_cast<double>(intervals.size()) / std::ranges::fold_left(intervals, 0.0, std::plus());
    if (std::abs(rate / av_q2d(rate_) - 1) > 0.3) rate_ = av_d2q(rate < 1 ? rate : std::round(rate), 1000);
}

void Reader::rewind() {
    const bool is_first = !file_;
    file_ = open_input(path_, name_, complaints_);
    read_user_data(*file_, path_);
    if (is_first) edits_ = {*file_, path_};
    const AVStream* const found = main_video_stream(*file_);
    if (found == nullptr) {
        const bool has_sound = std::ranges::any_of(streams_of(*file_), is_sound);
        throw FileError(name_, has_sound ? "it holds no video, only sound" : "it holds no video");
    }
    index_ = found->index;
    if (is_first && Joins::are_possible_in(*file_)) joins_.emplace(path_, name_, index_);
    const AVCodecParameters& video = *stream().codecpar;
    if (std::max(video.width, video.height) > limits::image_side ||
        1.0 * video.width * video.height > limits::image_pixels) {
        throw FileError(name_,
                        fmt::format("{}x{} is over the limit of {} pixels a side, or {} in all", video.width,
                                    video.height, limits::image_side, limits::image_pixels));
    }
    if (const int code = open_decoder(decoder_, stream(), decoder_for(stream()), complaints_); code < 0)
        throw undecodable(code);
    restart_decoder();
}

void Reader::restart_decoder() {
    avcodec_flush_buffers(decoder_.get());
    next_.reset();
    key_pts_.reset();
    last_pts_.reset();
    others_.clear();
    if (joins_) joins_->restart();
}

void Reader::describe() {
    turn_ = Turn::of_matrix(
        reinterpret_cast<const std::int32_t*>(side_data_of(stream(), AV_PKT_DATA_DISPLAYMATRIX).data()));
    const AVRational aspect = first_->sample_aspect_ratio;
    const double width = std::round(first_->width * (aspect.num > 0 ? av_q2d(aspect) : 1));
    if (width < 1 || width > limits::image_side || width * first_->height > limits::image_pixels)
        throw FileError(name_,
                        fmt::format("its pixel aspect of {}:{} is out of range", aspect.num, aspect.den));
    const Layout layout = layout_of(shape_of(*first_).format);
    info_ = {.size = turn_.of(Size{static_cast<int>(width), first_->height}),
             .fps = av_q2d(rate_),
             .has_alpha = layout.has_alpha,
             .is_deep = layout.bits > 8};
    // Matroska counts its length from time 0.
    const double file_end = file_->duration > 0 ? static_cast<double>(file_->duration) / AV_TIME_BASE : 0;
    info_.duration = std::max(0.0, stated_end().value_or(file_end > 0 ? file_end + seconds(0) : 0));
    info_.metadata = metadata_of(*file_, stream());
    for (const AVStream* other : streams_of(*file_)) {
        const bool is_media = is_sound(other) || other->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
        if (is_media && other != &stream() && !can_decode(*other))
            info_.undecodable.push_back(name_of(*other));
    }

    const auto* const dolby = reinterpret_cast<const AVDOVIDecoderConfigurationRecord*>(
        side_data_of(stream(), AV_PKT_DATA_DOVI_CONF).data());
    // Records of the other early profiles may be too short to say what they are compatible with.
    info_.needs_dolby_vision = dolby != nullptr && dolby->dv_bl_signal_compatibility_id == 0 &&
                               (dolby->dv_profile == 5 || dolby->dv_profile >= 10);
    info_.wide_color = wide_color_of(first_->color_primaries, first_->color_trc);
}

double Reader::seconds(std::int64_t pts) const {
    const auto [num, den] = stream().time_base;
    return (static_cast<double>(pts) - static_cast<double>(first_->pts)) * num / den;
}

std::int64_t Reader::usual_duration() const {
    return std::max<std::int64_t>(1, av_rescale_q(1, av_inv_q(rate_), stream().time_base));
}

/// When the video ends, if the file says.
std::optional<double> Reader::stated_end() const {
    if (stream().duration > 0)
        return seconds((stream().start_time != AV_NOPTS_VALUE ? stream().start_time : 0) + stream().duration);
    if (!is_matroska(*file_) || file_->duration <= 0) return {};
    std::int64_t end = file_->duration;
    if (file_->nb_streams > 1 && av_parse_time(&end, tag_of(stream().metadata, "duration").c_str(), 1) < 0)
        return {};
    return static_cast<double>(std::min(end, file_->duration)) / AV_TIME_BASE + seconds(0);
}

/// A last frame that lasts long may have a packet of the usual length, and only the header then tells.
double Reader::end_of_last(double start, double end) const {
    const double stated = is_mp4(*file_) || is_matroska(*file_) ? stated_end().value_or(end) : end;
    return stated > start && FrameGaps(info_.fps).is_gap({start, std::max(stated, end)}) ? stated : end;
}

Hold Reader::hold_of(const AVFrame& frame) {
    const double start = seconds(frame.pts);
    const double end = seconds(frame.pts + duration_of(frame));
    if (is_y4m(*file_)) return {start, end};  // So a pipe need not wait for the next.
    if (peek() != nullptr) return {start, seconds(next_->pts)};
    return {start, end_of_last(start, end), sound_end()};
}

FileError Reader::damage(const std::string& cause) const {
    const std::string place = first_ && last_pts_ ? fmt::format(" after {:.2f} s", seconds(*last_pts_)) : "";
    return {name_, fmt::format("the clip is damaged or cut off{}: {}", place, cause)};
}

FileError Reader::undecodable(int code) {
    return {name_, fmt::format("cannot decode its {} video: {}; expected H.264, HEVC, VP8, VP9, AV1, ProRes, "
                               "MPEG-2 or another that this FFmpeg decodes",
                               codec_name(*stream().codecpar), complaints_.take(code))};
}

Packet Reader::read_video_packet() {
    while (true) {
        Packet packet = new_packet();
        const std::int64_t bytes_before = avio_tell(file_->pb);
        const int code = av_read_frame(file_.get(), packet.get());
        const std::string complaint = complaints_.take(code == AVERROR_EOF ? file_->pb->error : code);
        if (!complaint.empty()) throw damage(complaint);
        if (code == AVERROR_EOF) {
            check_end(bytes_before);
            return nullptr;
        }
        const AVStream* const from = file_->streams[packet->stream_index];
        if (joins_) joins_->mend(*packet, *from);
        if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0) throw damage("a packet is incomplete");
        edits_.mark(*packet, *from);
        if (packet->stream_index == index_) return packet;
        if (is_sound(from) && packet->pts != AV_NOPTS_VALUE && !is_hidden(*packet)) {
            const double end = static_cast<double>(packet->pts) + static_cast<double>(packet->duration);
            sound_end_ = std::max(sound_end_, end * av_q2d(from->time_base));
        }
        take_other_ ? take_other_(std::move(packet)) : others_.push_back(std::move(packet));
    }
}

/// FFmpeg takes some files that were cut off for shorter ones.
void Reader::check_end(std::int64_t bytes_before) const {
    if (is_y4m(*file_)) {
        if (avio_tell(file_->pb) > bytes_before) throw damage("it ends in the middle of a frame");
        return;
    }
    const std::int64_t bytes = avio_size(file_->pb);
    for (AVStream* each : streams_of(*file_)) {
        const AVIndexEntry* last = avformat_index_get_entry(each, avformat_index_get_entries_count(each) - 1);
        if (last != nullptr && bytes > 0 && last->pos + last->size > bytes)
            throw damage("it ends before the last frame in its index");
    }
}

Frame Reader::decode() {
    Frame frame = new_frame();
    while (true) {
        int code = avcodec_receive_frame(decoder_.get(), frame.get());
        if (code == AVERROR(EAGAIN)) {
            const Packet packet = read_video_packet();
            if (packet && !key_pts_ && is_key(*packet)) key_pts_ = time_of(*packet);
            // What comes before the first key frame, in either order, rests on frames that were not read.
            if (packet && !key_pts_) continue;
            if (packet && packet->pts != AV_NOPTS_VALUE && packet->pts < *key_pts_ && last_pts_ <= key_pts_)
                continue;
            code = avcodec_send_packet(decoder_.get(), packet.get());
            if (code >= 0) continue;
        }
        if (code == AVERROR_PATCHWELCOME || code == AVERROR(ENOSYS)) throw undecodable(code);
        const std::string complaint = complaints_.take(code == AVERROR_EOF ? 0 : code);
        if (!complaint.empty()) throw damage("a frame cannot be decoded: " + complaint);
        if (code == AVERROR_EOF) return nullptr;
        if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0)
            throw damage("a frame cannot be decoded");
        complete(*frame);
        return frame;
    }
}

void Reader::complete(AVFrame& frame) {
    frame.pts = has_timestamps() ? frame.best_effort_timestamp : AV_NOPTS_VALUE;
    if (frame.pts == AV_NOPTS_VALUE) frame.pts = last_pts_ ? *last_pts_ + last_duration_ : 0;
    if (first_ && last_pts_ && seconds(frame.pts) < seconds(*last_pts_) - 1)
        throw damage("its timestamps jump back, as where recordings were joined");
    constexpr double longest_gap = 60;  // Seconds.
    if (first_ && last_pts_ && has_loose_clock() && !joins_ &&
        seconds(frame.pts) > seconds(*last_pts_) + longest_gap)
        throw damage("its timestamps jump ahead, as where recordings were joined");
    if (last_pts_) frame.pts = std::max(frame.pts, *last_pts_ + 1);
    last_pts_ = frame.pts;
    if (!has_timestamps()) {  // A film on a DVD shows every other frame for a third field.
        const AVRational rate = decoder_->framerate.num > 0 ? decoder_->framerate : rate_;
        duration_of(frame) = av_rescale_q(2 + frame.repeat_pict, av_inv_q(rate), stream().time_base) / 2;
    }
    if (duration_of(frame) <= 0) duration_of(frame) = usual_duration();
    last_duration_ = duration_of(frame);

    // The container's pixel aspect overrides the codec's, but only the codec can tell of a change.
    const AVRational coded = frame.sample_aspect_ratio;
    if (!first_coded_aspect_) first_coded_aspect_ = coded;
    if (coded.num <= 0 || av_cmp_q(coded, *first_coded_aspect_) == 0)
        frame.sample_aspect_ratio = av_guess_sample_aspect_ratio(file_.get(), file_->streams[index_], &frame);

    // Some decoders drop what the container says.
    const AVCodecParameters& tags = *stream().codecpar;
    if (frame.colorspace == AVCOL_SPC_UNSPECIFIED) frame.colorspace = tags.color_space;
    if (frame.color_range == AVCOL_RANGE_UNSPECIFIED) frame.color_range = tags.color_range;
    if (frame.color_primaries == AVCOL_PRI_UNSPECIFIED) frame.color_primaries = tags.color_primaries;
    if (frame.color_trc == AVCOL_TRC_UNSPECIFIED) frame.color_trc = tags.color_trc;
    if (frame.chroma_location == AVCHROMA_LOC_UNSPECIFIED) frame.chroma_location = tags.chroma_location;

    // yuvj420p and its like are the plain formats at full range, which is how encoders take them.
    std::string format = av_get_pix_fmt_name(shape_of(frame).format);
    if (format.starts_with("yuvj")) {
        frame.format = av_get_pix_fmt(format.erase(3, 1).c_str());
        frame.color_range = AVCOL_RANGE_JPEG;
    }
}

const AVFrame* Reader::peek() {
    if (!next_) next_ = decode();
    return next_.get();
}

Frame Reader::take() {
    peek();
    return std::move(next_);
}

bool Reader::seek_key_frame(std::int64_t pts) {
    if (!joins_) return av_seek_frame(file_.get(), index_, pts, AVSEEK_FLAG_BACKWARD) >= 0;
    const std::optional<std::int64_t> position = joins_->key_frame_position(pts);
    return position && av_seek_frame(file_.get(), index_, *position, AVSEEK_FLAG_BYTE) >= 0;
}

void Reader::seek(double time) {
    if (!can_seek()) return;
    // A bare stream's times are known only by counting its frames.
    if (!has_timestamps()) {
        if (!next_ || seconds(next_->pts) > std::max(time, 0.0)) rewind();
        return;
    }
    // Containers seek by decoding times, or only roughly, so they may land late.
    for (std::int64_t lead = 0; static_cast<double>(lead) < time;
         lead = std::max<std::int64_t>(1, lead * 4)) {
        const double ticks = (time - static_cast<double>(lead)) / av_q2d(stream().time_base) +
                             static_cast<double>(first_->pts);
        if (!seek_key_frame(std::llround(std::min(ticks, 1e17)))) continue;
        restart_decoder();
        complaints_.take();
        if (peek() != nullptr && seconds(next_->pts) <= time) return;
    }
    if (!next_ || next_->pts != first_->pts) rewind();
}

void Reader::pass_others(std::function<void(Packet)> take) {
    take_other_ = take ? std::move(take) : [](Packet) {};
    for (Packet& packet : std::exchange(others_, {})) take_other_(std::move(packet));
}

void Reader::read_others_until(double time) {
    auto take = std::exchange(take_other_, {});
    try {
        while (file_->nb_streams > 1) {
            const Packet packet = read_video_packet();
            if (!packet || seconds(time_of(*packet)) > time) break;
        }
    } catch (const FileError&) {  // NOLINT(bugprone-empty-catch)
        // The damage is past the frames that were wanted.
    }
    pass_others(std::move(take));
}

std::vector<Opening> Reader::openings(double time) {
    std::vector<Opening> found(file_->nb_streams);
    std::vector<std::size_t> missing;
    for (const AVStream* each : streams_of(*file_))
        missing.push_back(each != &stream() ? opening_length(*each) : 0);
    const auto wants_more = [&] { return std::ranges::max(missing) > 0; };
    if (!can_seek() || !wants_more()) return found;

    rewind();
    auto take = std::exchange(take_other_, [&](Packet packet) {
        const auto index = static_cast<std::size_t>(packet->stream_index);
        if (index >= found.size() || missing[index] == 0 || is_hidden(*packet)) return;
        --missing[index];
        found[index].packets.push_back(std::move(packet));
    });
    try {
        Packet packet = read_video_packet();
        while (packet && wants_more() && seconds(time_of(*packet)) <= time) packet = read_video_packet();
        for (std::size_t i = 0; i < found.size(); ++i) found[i].is_whole = !packet && missing[i] > 0;
    } catch (const FileError&) {  // NOLINT(bugprone-empty-catch)
        // It is reported if decoding gets that far.
    }
    take_other_ = std::move(take);
    rewind();
    return found;
}

std::vector<double> Reader::frame_times(std::size_t most) {
    std::vector<double> times;
    if (is_y4m(*file_)) {
        const auto frames = stream().duration > 0 ? std::min<std::size_t>(stream().duration, most) : most;
        for (std::size_t frame = 0; frame <= frames; ++frame)
            times.push_back(seconds(static_cast<std::int64_t>(frame)));
        return times;
    }

    if (!can_seek()) throw FileError(name_, "frames cannot be counted ahead in a pipe; give a file, or Y4M");
    double end = 0;
    const auto add = [&](std::int64_t pts, std::int64_t duration) {
        times.push_back(seconds(pts));
        end = std::max(end, seconds(pts + (duration > 0 ? duration : usual_duration())));
        others_.clear();
    };
    constexpr std::size_t reordered = 64;  // More frames than any codec holds back.
    // Elsewhere a packet may lack its time, or hold half a frame.
    const bool has_packet_per_frame = is_mp4(*file_) || is_matroska(*file_);
    rewind();
    while (times.size() < most + reordered) {
        if (has_packet_per_frame) {
            const Packet packet = read_video_packet();
            if (!packet) break;
            if (time_of(*packet) >= first_->pts && !is_hidden(*packet))
                add(time_of(*packet), packet->duration);
        } else {
            const Frame frame = take();
            if (!frame) break;
            add(frame->pts, duration_of(*frame));
        }
    }
    rewind();
    times.push_back(times.empty() ? end : end_of_last(std::ranges::max(times), end));
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    times.resize(std::min(times.size(), most + 1));
    return times;
}

}  // namespace flinch::io::video
