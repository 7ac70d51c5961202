// OpenEXR: linear floats with premultiplied alpha.
#include <algorithm>
#include <cstring>
#include <set>
#include <span>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include "io/picture/formats.hpp"
#include "io/tags/text.hpp"

namespace flinch::io {
namespace {

/// These say how the file's own pixels were stored, or are read elsewhere.
constexpr std::array storage_attributes{"channels",
                                        "chromaticities",
                                        "chunkCount",
                                        "compression",
                                        "dataWindow",
                                        "displayWindow",
                                        "dwaCompressionLevel",
                                        "lineOrder",
                                        "multiView",
                                        "name",
                                        "preview",
                                        "tiles",
                                        "type",
                                        "version",
                                        "view"};

/// The channels that make the picture, in the order of its pixels.
struct Layer {
    std::vector<std::string> names;
    int others = 0;  // Layers and loose channels that are not read.
};

std::string prefix_of(const std::string& channel) { return channel.substr(0, channel.rfind('.') + 1); }

/// The channels of one layer that are colour, grey or alpha. Those that it lacks are read as 0.
std::vector<std::string> picture_channels(const Imf::ChannelList& channels, const std::string& prefix) {
    for (const std::string_view letters : {"RGBAY", "rgbay"}) {
        const auto name = [&](int index) { return prefix + letters[index]; };
        const auto has = [&](int index) { return channels.findChannel(name(index)) != nullptr; };
        std::vector<std::string> names{name(4)};
        if (has(0) || has(1) || has(2) || channels.findChannel(prefix + "RY") != nullptr) {
            names = {name(0), name(1), name(2)};
        } else if (!has(3) && (!has(4) || !prefix.empty())) {  // In a layer, Y is a vector's.
            continue;
        }
        if (has(3)) names.push_back(name(3));
        return names;
    }
    return {};
}

/// The layer with no name, or else the one that renderers give the finished picture, or else the first.
Layer choose_layer(const Source& source, const Imf::ChannelList& channels) {
    std::set<std::string> prefixes;
    std::vector<std::string> all;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel)
        prefixes.insert(prefix_of(all.emplace_back(channel.name())));
    Layer layer;
    for (const std::string& prefix : prefixes) {
        const bool is_finished = prefix.ends_with("Combined.") || prefix == "rgba." || prefix == "beauty.";
        const bool has_own = !layer.names.empty() && prefix_of(layer.names[0]).empty();
        if (layer.names.empty() || (is_finished && !has_own))
            layer.names = picture_channels(channels, prefix);
    }
    if (layer.names.empty() && all.size() == 1) layer.names = all;  // Such as depth alone.
    if (layer.names.empty())
        throw source.unsupported("it has none of the channels R, G, B, A and Y, so export one layer as RGB");

    std::set<std::string> unread;
    for (const std::string& name : all) {
        const bool is_luma_or_chroma = channels.findChannel("RY") != nullptr && name.ends_with('Y');
        if (!std::ranges::contains(layer.names, name) && !is_luma_or_chroma) unread.insert(prefix_of(name));
    }
    layer.others = static_cast<int>(unread.size());
    return layer;
}

Size size_of(const Source& source, const Imath::Box2i& window) {
    const double width = 1.0 + window.max.x - window.min.x;
    const double height = 1.0 + window.max.y - window.min.y;
    source.check_size(width, height);
    return {static_cast<int>(width), static_cast<int>(height)};
}

Imf::FrameBuffer slices_of(const std::vector<std::string>& names, const ConstImageView& pixels,
                           const Imath::Box2i& window) {
    Imf::FrameBuffer slices;
    for (std::size_t c = 0; c < names.size(); ++c) {
        slices.insert(names[c], Imf::Slice::Make(Imf::FLOAT, pixels.at(0, 0) + c * sizeof(float), window,
                                                 pixels.format.pixel_bytes(), pixels.row_step()));
    }
    return slices;
}

/// Only OpenEXR's interface for halves turns luma and subsampled chroma into RGB.
void read_luma_and_chroma(Imf::IStream& stream, const ImageView& pixels) {
    stream.seekg(0);
    Imf::RgbaInputFile file(stream, 0);
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> row(pixels.size.width);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    for (int y = 0; y < pixels.size.height; ++y) {
        file.readPixels(window.min.y + y);
        for (int x = 0; x < pixels.size.width; ++x) {
            const std::array<float, 4> pixel{row[x].r, row[x].g, row[x].b, row[x].a};
            std::memcpy(pixels.at(x, y), pixel.data(), pixels.format.pixel_bytes());
        }
    }
}

/// Outside its data window, a picture is zeros.
ImageBuffer cut_to_display(const Source& source, const ConstImageView& stored, const Imath::Box2i& data,
                           const Imath::Box2i& display) {
    ImageBuffer shown(size_of(source, display), stored.format);
    std::memset(shown.view().pixels, 0, shown.bytes());
    const int left = std::max(data.min.x, display.min.x);
    const int right = std::min(data.max.x, display.max.x);
    for (int y = std::max(data.min.y, display.min.y);
         left <= right && y <= std::min(data.max.y, display.max.y); ++y) {
        std::memcpy(shown.view().at(left - display.min.x, y - display.min.y),
                    stored.at(left - data.min.x, y - data.min.y),
                    static_cast<std::size_t>(right - left + 1) * stored.format.pixel_bytes());
    }
    return shown;
}

Tags tags_of(const Imf::Header& header) {
    Tags tags;
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        if (std::ranges::contains(storage_attributes, std::string_view(entry.name()))) continue;
        Imf::StdOSStream value;
        entry.attribute().writeValueTo(value, Imf::EXR_VERSION);
        tags.attributes.push_back({entry.name(), entry.attribute().typeName(), value.str()});
    }
    const auto text = [&](const char* name) {
        const auto* const attribute = header.findTypedAttribute<Imf::StringAttribute>(name);
        return attribute != nullptr ? field_text(attribute->value()) : "";
    };
    Metadata metadata{text("author"), text("owner"), text("comments"), iso_date(text("capDate"))};
    if (hasLatitude(header) && hasLongitude(header) &&
        std::abs(latitude(header)) + std::abs(longitude(header)) <= 270)
        metadata.location = {latitude(header), longitude(header),
                             hasAltitude(header) ? std::optional(altitude(header)) : std::nullopt};
    if (!metadata.date.empty() && hasUtcOffset(header) && std::abs(utcOffset(header)) < 86'400) {
        const long minutes = std::lround(std::abs(utcOffset(header)) / 60);  // To add to the local time.
        metadata.date +=
            fmt::format("{}{:02}:{:02}", utcOffset(header) > 0 ? '-' : '+', minutes / 60, minutes % 60);
    }
    tags.complete(metadata);
    return tags;
}

void add_tags(const Tags& tags, Imf::Header& header) {
    const Metadata metadata = tags.summary();
    for (const auto& [name, text] : {std::pair{"author", metadata.author},
                                     {"owner", metadata.copyright},
                                     {"comments", metadata.description},
                                     {"capDate", exif_date(metadata.date)}}) {
        if (!text.empty()) header.insert(name, Imf::StringAttribute(text));
    }
    if (metadata.location) {
        addLatitude(header, static_cast<float>(metadata.location->latitude));
        addLongitude(header, static_cast<float>(metadata.location->longitude));
        if (const auto height = metadata.location->altitude) addAltitude(header, static_cast<float>(*height));
    }
    if (const std::string zone = zone_of(metadata.date); !zone.empty()) {
        const int minutes = 60 * std::stoi(zone.substr(1)) + std::stoi(zone.substr(4));
        addUtcOffset(header, static_cast<float>(zone[0] == '-' ? 60 * minutes : -60 * minutes));
    }
    for (const auto& [name, type, bytes] : tags.attributes) {
        if (!Imf::Attribute::knownType(type.c_str())) continue;
        const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type.c_str()));
        Imf::StdISStream value;
        value.str(bytes);
        attribute->readValueFrom(value, static_cast<int>(bytes.size()), Imf::EXR_VERSION);
        header.erase(name);
        header.insert(name, *attribute);
    }
}

Decoded read_first_part(const Source& source, Imf::IStream& stream) {
    Imf::MultiPartInputFile file(stream, 0, false);
    const Imf::Header& header = file.header(0);
    if (header.hasType() && Imf::isDeepData(header.type()))
        throw source.unsupported("its pixels are deep, so flatten it first");
    const Imath::Box2i data = header.dataWindow();
    const Imath::Box2i display = header.displayWindow();
    const Layer layer = choose_layer(source, header.channels());

    constexpr std::array layouts{Channels::gray, Channels::gray_alpha, Channels::rgb, Channels::rgba};
    PixelFormat format{layouts.at(layer.names.size() - 1), Sample::f32};
    if (format.has_alpha()) format.alpha = Alpha::premultiplied;
    const auto pixels = std::make_shared<ImageBuffer>(size_of(source, data), format);
    if (header.channels().findChannel("RY") != nullptr) {
        read_luma_and_chroma(stream, pixels->view());
    } else {
        Imf::InputPart part(file, 0);
        part.setFrameBuffer(slices_of(layer.names, pixels->view(), data));
        part.readPixels(data.min.y, data.max.y);
    }
    if (data != display) *pixels = cut_to_display(source, pixels->view(), data, display);

    Picture picture{pixels->view(), pixels, {}, tags_of(header)};
    picture.fits_half = std::ranges::all_of(layer.names, [&](const std::string& name) {
        const Imf::Channel* const channel = header.channels().findChannel(name);
        return channel == nullptr || channel->type == Imf::HALF;
    });
    if (hasChromaticities(header)) {
        const auto& [red, green, blue, white] = chromaticities(header);
        picture.color.primaries = {{red.x, red.y}, {green.x, green.y}, {blue.x, blue.y}, {white.x, white.y}};
    }
    const bool is_all_shown = data.min.x >= display.min.x && data.min.y >= display.min.y &&
                              data.max.x <= display.max.x && data.max.y <= display.max.y;
    const bool has_mipmaps = header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL;
    return {picture, file.parts() + layer.others, is_all_shown && !has_mipmaps};
}

}  // namespace

Decoded decode_exr(const Source& source) {
    start_vips();
    Imf::StdISStream stream;
    stream.str(std::string(source.bytes));
    try {
        return read_first_part(source, stream);
    } catch (const Iex::BaseExc& error) {
        const std::string_view cause = error.what();
        if (cause.contains("ompression") || cause.contains("subsampling")) throw source.unsupported(cause);
        throw source.damaged("OpenEXR cannot decode it");
    }
}

std::string encode_exr(const Target& target) {
    const Picture& picture = target.picture;
    const auto [width, height] = picture.size();
    Imf::Header header(width, height);
    header.zipCompressionLevel() = 1;
    add_tags(picture.tags, header);
    if (picture.color.primaries) {
        const auto xy = [](Vec2 color) {
            return Imath::V2f(static_cast<float>(color.x), static_cast<float>(color.y));
        };
        const auto& [red, green, blue, white] = *picture.color.primaries;
        addChromaticities(header, {xy(red), xy(green), xy(blue), xy(white)});
    }

    // OpenEXR converts nothing as it writes.
    const int channels = picture.format().channel_count();
    const std::span floats(static_cast<const float*>(picture.pixels.pixels),
                           std::size_t{1} * width * height * channels);
    std::vector<Imath::half> halves;
    if (picture.fits_half) halves.assign(floats.begin(), floats.end());
    const Imf::PixelType type = picture.fits_half ? Imf::HALF : Imf::FLOAT;
    const std::size_t sample_bytes = picture.fits_half ? sizeof(Imath::half) : sizeof(float);
    const auto* const samples =
        picture.fits_half ? std::as_bytes(std::span(halves)).data() : std::as_bytes(floats).data();

    Imf::FrameBuffer slices;
    for (int c = 0; c < channels; ++c) {
        const std::string name(1, (channels < 3 ? "YA" : "RGBA")[c]);
        header.channels().insert(name, Imf::Channel(type));
        slices.insert(name, Imf::Slice::Make(type, samples + c * sample_bytes, header.dataWindow(),
                                             channels * sample_bytes));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header, 0);
        file.setFrameBuffer(slices);
        file.writePixels(height);
    }
    return stream.str();
}

}  // namespace flinch::io
