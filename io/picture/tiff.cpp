// libvips does most of TIFF's pixels. This adds the kinds that it misreads, and the metadata.
#include <algorithm>
#include <cstring>

#include <tiffio.h>

#include "io/picture/conversion.hpp"
#include "io/picture/formats.hpp"

namespace flinch::io {
namespace {

constexpr std::uint16_t photoshop_layers_tag = 37'724;

struct MemoryFile {
    std::string_view bytes;
    toff_t at = 0;
};

TIFF* open_with_libtiff(MemoryFile& file) {
    const auto read = [](thandle_t handle, void* target, tmsize_t size) {
        auto& [bytes, at] = *static_cast<MemoryFile*>(handle);
        const std::size_t count = slice(bytes, at).copy(static_cast<char*>(target), size);
        at += count;
        return static_cast<tmsize_t>(count);
    };
    const auto seek = [](thandle_t handle, toff_t offset, int from) {
        auto& [bytes, at] = *static_cast<MemoryFile*>(handle);
        return at = offset + (from == SEEK_CUR ? at : from == SEEK_END ? bytes.size() : 0);
    };
    const auto size = [](thandle_t handle) -> toff_t {
        return static_cast<MemoryFile*>(handle)->bytes.size();
    };
    const auto tell_vips = [](TIFF*, void*, const char*, const char* format, va_list arguments) {
        vips_verror("libtiff", format, arguments);
        return 1;
    };
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), tell_vips, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    return TIFFClientOpenExt(
        "", "rm", &file, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
        options.get());
}

/// libvips takes Y'CbCr for RGB, unless it is inside JPEG data. libtiff converts it.
Decoded decode_ycbcr(const Source& source, const TiffDirectory& directory) {
    const double width = field_of(directory, TIFFTAG_IMAGEWIDTH).number();
    const double height = field_of(directory, TIFFTAG_IMAGELENGTH).number();
    source.check_size(width, height);
    ImageBuffer pixels({static_cast<int>(width), static_cast<int>(height)}, rgba8);
    Decoded decoded;
    run_with_vips(source, [&] {
        MemoryFile file{source.bytes};
        const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(open_with_libtiff(file), TIFFClose);
        if (!tiff) throw vips::VError();
        // Asking for the file's own orientation leaves the rows as they are stored.
        std::uint16_t orientation = ORIENTATION_TOPLEFT;
        TIFFGetField(tiff.get(), TIFFTAG_ORIENTATION, &orientation);
        if (TIFFReadRGBAImageOriented(tiff.get(), pixels.size().width, pixels.size().height,
                                      static_cast<std::uint32_t*>(pixels.view().pixels), orientation,
                                      1) == 0) {
            throw vips::VError();
        }
        set_pixels(decoded.picture, colors_of(image_of({pixels.view()})));
    });
    decoded.picture.color.profile = field_of(directory, TIFFTAG_ICCPROFILE).bytes;
    if (directory.contains(TIFFTAG_XRESOLUTION) && directory.contains(TIFFTAG_YRESOLUTION)) {
        const double unit_mm =
            field_of(directory, TIFFTAG_RESOLUTIONUNIT).number() == RESUNIT_CENTIMETER ? 10 : 25.4;
        decoded.picture.pixels_per_mm = {directory.at(TIFFTAG_XRESOLUTION).number() / unit_mm,
                                         directory.at(TIFFTAG_YRESOLUTION).number() / unit_mm};
    }
    return decoded;
}

/// libvips has divided associated floats by an alpha that it takes to run to some other number than 1.
void correct_float_alpha(Picture& picture, VipsInterpretation space) {
    const VImage image = image_of(picture);
    const VImage ones = image.crop(0, 0, 1, 1).new_from_image(std::vector<double>(image.bands(), 1));
    const double opaque = ones.copy(VImage::option()->set("interpretation", space)).unpremultiply()[0].avg();
    set_pixels(picture, with_alpha_of(image, colors_of(image) / opaque));
}

/// The colours, and the first extra channel that is alpha. The others are selections, spot colours or
/// measurements.
VImage without_other_channels(const VImage& file, const TiffField& extra_kinds) {
    const auto extras = static_cast<int>(extra_kinds.bytes.size() / sizeof(std::uint16_t));
    const int colors = file.bands() - extras;
    if (extras == 0 || colors < 1) return file;
    VImage image = file.extract_band(0, VImage::option()->set("n", colors));
    for (int extra = 0; extra < extras; ++extra) {
        if (extra_kinds.number(extra) != EXTRASAMPLE_UNSPECIFIED)
            return extras == 1 ? file : image.bandjoin(file[colors + extra]);
    }
    return image;
}

Decoded decode_pixels(const Source& source, const TiffDirectory& directory) {
    const auto number = [&](std::uint16_t tag) { return field_of(directory, tag).number(); };
    if (number(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR && number(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
        return decode_ycbcr(source, directory);
    Decoded decoded;
    run_with_vips(source, [&] {
        const VImage file = open_with_vips(source, "tiffload");
        const VImage image = without_other_channels(file, field_of(directory, TIFFTAG_EXTRASAMPLES));
        decoded = decode_opened(image);
        if (image.bands() != file.bands()) decoded.is_read_whole = false;
        if (file.format() == VIPS_FORMAT_FLOAT && number(TIFFTAG_EXTRASAMPLES) == EXTRASAMPLE_ASSOCALPHA)
            correct_float_alpha(decoded.picture, file.interpretation());
    });
    return decoded;
}

bool is_thumbnail(const TiffDirectory& directory) {
    return (static_cast<unsigned>(field_of(directory, TIFFTAG_SUBFILETYPE).number()) &
            FILETYPE_REDUCEDIMAGE) != 0;
}

}  // namespace

Decoded decode_tiff(const Source& source) {
    const TiffLayout layout(source.bytes);
    const TiffDirectory first = layout.read_first(source.bytes);
    // Cameras' raw files are TIFF too, and their first picture is only a preview.
    if (first.contains(TIFFTAG_DNGVERSION) || slice(source.bytes, 8, 3) == "CR\2" ||
        (is_thumbnail(first) && first.contains(TIFFTAG_SUBIFD)) ||
        field_of(first, TIFFTAG_PHOTOMETRIC).number() == PHOTOMETRIC_CFA) {
        throw source.unsupported("it is a camera's raw file, which must be developed first");
    }
    if (!first.contains(TIFFTAG_IMAGELENGTH)) throw source.damaged("its header cannot be read");

    Decoded decoded = decode_pixels(source, first);
    Tags& tags = decoded.picture.tags;
    tags.exif = Exif::read(source.bytes);
    tags.xmp = Xmp::read(field_of(first, TIFFTAG_XMLPACKET).bytes);
    tags.iptc.read(field_of(first, TIFFTAG_PHOTOSHOP).bytes);
    // Often these bytes are declared as longs, so they are taken as they stand in the file.
    const TiffField& records = field_of(first, TIFFTAG_RICHTIFFIPTC);
    tags.iptc.read(slice(source.bytes, records.offset, records.bytes.size()));
    decoded.pages = static_cast<int>(layout.chain(source.bytes).size());
    if (first.contains(photoshop_layers_tag) || first.contains(TIFFTAG_SUBIFD)) decoded.is_read_whole = false;
    return decoded;
}

std::string encode_tiff(const Target& target) {
    const VImage& image = target.image;
    std::string file = take_bytes(image.tiffsave_buffer(
        VImage::option()
            ->set("compression", VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE)
            ->set("predictor", image.format() == VIPS_FORMAT_FLOAT ? VIPS_FOREIGN_TIFF_PREDICTOR_FLOAT
                                                                   : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL)
            ->set("resunit", VIPS_FOREIGN_TIFF_RESUNIT_INCH)
            ->set("bigtiff", VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()) > 3U << 30U)));
    const Tags& tags = target.picture.tags;
    TiffDirectory blocks{{TIFFTAG_XMLPACKET, {TiffField::byte, tags.xmp.write()}},
                         {TIFFTAG_RICHTIFFIPTC, {TiffField::undefined, tags.iptc.write_records()}},
                         {TIFFTAG_PHOTOSHOP, {TiffField::byte, tags.iptc.other_resources}}};
    std::erase_if(blocks, [](const auto& block) { return block.second.bytes.empty(); });
    tags.exif.add_to(file, std::move(blocks));
    return file;
}

}  // namespace flinch::io
