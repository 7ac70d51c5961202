#include "io/tags/xmp.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

#include <fmt/core.h>
#include <glib.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>

#include "io/tags/text.hpp"

namespace flinch::io {
namespace {

using Property = Xmp::Property;

struct Space {
    std::string_view prefix;
    std::string_view uri;
};

constexpr Space rdf{"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"};
constexpr Space dublin_core{"dc", "http://purl.org/dc/elements/1.1/"};
constexpr Space basic{"xmp", "http://ns.adobe.com/xap/1.0/"};
constexpr Space photoshop{"photoshop", "http://ns.adobe.com/photoshop/1.0/"};
constexpr Space exif{"exif", "http://ns.adobe.com/exif/1.0/"};
constexpr Space tiff{"tiff", "http://ns.adobe.com/tiff/1.0/"};

/// Properties of one namespace, with a space on each side of each name. No names stand for all.
struct Names {
    std::string_view uri;
    std::string_view names{};
};

constexpr auto embedded_picture_names = std::to_array<Names>({
    {"http://ns.google.com/photos/1.0/image/", " Mime "},
    {"http://ns.google.com/photos/1.0/depthmap/", " Mime "},
});

constexpr auto storage_names = std::to_array<Names>({
    {basic.uri, " Thumbnails PageInfo "},
    {tiff.uri,
     " Orientation ImageWidth ImageLength BitsPerSample Compression PhotometricInterpretation "
     "SamplesPerPixel "},
    {exif.uri, " PixelXDimension PixelYDimension "},
    {"http://ns.adobe.com/xmp/note/"},
    {"http://ns.adobe.com/hdr-gain-map/1.0/"},
    {"http://ns.google.com/photos/1.0/camera/"},
    {"http://ns.google.com/photos/1.0/container/"},
    {"http://ns.google.com/photos/1.0/depthmap/"},
    {"http://ns.google.com/photos/1.0/image/"},
});

constexpr auto public_names = std::to_array<Names>({
    {dublin_core.uri, " contributor creator date description language publisher rights subject title "},
    {basic.uri, " CreateDate CreatorTool Label ModifyDate Rating "},
    {photoshop.uri, " AuthorsPosition CaptionWriter Credit DateCreated Headline Source "},
    {tiff.uri, " Artist Copyright ImageDescription Make Model "},
    {exif.uri,
     " DateTimeOriginal DateTimeDigitized ExposureBiasValue ExposureTime FNumber FocalLength "
     "ISOSpeedRatings "},
    {"http://ns.adobe.com/exif/1.0/aux/", " Lens LensInfo "},
    {"http://cipa.jp/exif/1.0/", " LensMake LensModel PhotographicSensitivity "},
    {"http://ns.adobe.com/lightroom/1.0/", " hierarchicalSubject "},
    {"http://ns.useplus.org/ldf/xmp/1.0/", " CopyrightOwner ImageCreator "},
    {"http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/", " AltTextAccessibility ExtDescrAccessibility "},
    {"http://iptc.org/std/Iptc4xmpExt/2008-02-29/", " DigitalSourceType "},
    {"http://ns.adobe.com/xap/1.0/rights/"},
    {"http://creativecommons.org/ns#"},
    {"http://ns.google.com/photos/1.0/panorama/"},
});

bool is_among(std::span<const Names> lists, const Property& property) {
    return std::ranges::any_of(lists, [&](const Names& list) {
        return list.uri == property.space &&
               (list.names.empty() || list.names.contains(" " + property.name + " "));
    });
}

std::string text_of(const xmlChar* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

std::string content_of(const xmlNode* node) {
    const std::unique_ptr<xmlChar, xmlFreeFunc> content(xmlNodeGetContent(node), xmlFree);
    return field_text(text_of(content.get()));
}

bool is_rdf(const xmlNode* node, std::string_view name) {
    return node != nullptr && node->type == XML_ELEMENT_NODE && node->ns != nullptr &&
           text_of(node->ns->href) == rdf.uri && text_of(node->name) == name;
}

/// A list gives all its items, and alternatives give the first, which is in the default language.
std::string value_of(xmlNode* element) {
    xmlNode* const list = xmlFirstElementChild(element);
    if (list == nullptr) return content_of(element);
    std::string items;
    for (xmlNode* item = xmlFirstElementChild(list); is_rdf(item, "li"); item = xmlNextElementSibling(item)) {
        items += (items.empty() ? "" : "; ") + content_of(item);
        if (is_rdf(list, "Alt")) break;
    }
    return items;
}

/// `list` is "Seq" or "Alt" for a list of one item.
Property property_of(Space space, const std::string& name, const std::string& text,
                     std::string_view list = {}) {
    g_autofree char* escaped = g_markup_escape_text(field_text(text).c_str(), -1);
    g_autofree char* uri = g_markup_escape_text(std::string(space.uri).c_str(), -1);
    const std::string value = list.empty()
                                  ? escaped
                                  : fmt::format("<rdf:{0}><rdf:li{1}>{2}</rdf:li></rdf:{0}>", list,
                                                list == "Alt" ? " xml:lang='x-default'" : "", escaped);
    return {std::string(space.uri), name,
            fmt::format("<{0}:{1} xmlns:{0}='{2}'>{3}</{0}:{1}>", space.prefix, name, uri, value), text};
}

Property property_of(xmlNode* element) {
    // A copy that has no parent declares the namespaces that it uses.
    const std::unique_ptr<xmlNode, void (*)(xmlNode*)> copy(xmlDocCopyNode(element, element->doc, 1),
                                                            xmlFreeNode);
    const std::unique_ptr<xmlBuffer, void (*)(xmlBuffer*)> xml(xmlBufferCreate(), xmlBufferFree);
    xmlNodeDump(xml.get(), element->doc, copy.get(), 0, 0);
    return {text_of(element->ns->href), text_of(element->name), text_of(xmlBufferContent(xml.get())),
            value_of(element)};
}

/// A property is a child or an attribute of a description.
void collect(xmlNode* parent, std::vector<Property>& properties) {
    for (xmlNode* node = xmlFirstElementChild(parent); node != nullptr; node = xmlNextElementSibling(node)) {
        if (!is_rdf(parent, "RDF")) {
            collect(node, properties);
            continue;
        }
        for (const xmlAttr* attribute = node->properties; attribute != nullptr; attribute = attribute->next) {
            if (attribute->ns == nullptr || text_of(attribute->ns->href) == rdf.uri) continue;
            properties.push_back(property_of({text_of(attribute->ns->prefix), text_of(attribute->ns->href)},
                                             text_of(attribute->name), content_of(attribute->children)));
        }
        for (xmlNode* child = xmlFirstElementChild(node); child != nullptr;
             child = xmlNextElementSibling(child)) {
            if (child->ns != nullptr) properties.push_back(property_of(child));
        }
    }
}

std::string find(const std::vector<Property>& properties, Space space, std::string_view name) {
    const auto found = std::ranges::find_if(properties, [&](const Property& property) {
        return property.space == space.uri && property.name == name;
    });
    return found != properties.end() ? found->text : "";
}

/// From "51,30.5N" or "51,30,30N".
std::optional<double> degrees_of(const std::string& text) {
    if (text.empty()) return {};
    double degrees = 0;
    char* rest = nullptr;
    const char* part = text.c_str();
    for (const double parts_of_a_degree : {1, 60, 3600}) {
        degrees += g_ascii_strtod(part, &rest) / parts_of_a_degree;
        part = *rest == ',' ? rest + 1 : rest;
    }
    if (!(std::abs(degrees) <= 180)) return {};
    return *rest == 'S' || *rest == 'W' ? -degrees : degrees;
}

std::string angle_text(double degrees, std::string_view signs) {
    return fmt::format("{:.0f},{:.6f}{}", std::floor(std::abs(degrees)), std::fmod(std::abs(degrees), 1) * 60,
                       signs[degrees < 0 ? 1 : 0]);
}

}  // namespace

Xmp Xmp::read(std::string_view packet) {
    if (packet.empty() || packet.size() > XML_MAX_TEXT_LENGTH) return {};
    [[maybe_unused]] static const bool is_started = (xmlInitParser(), true);
    packet = packet.substr(0, packet.rfind('>') + 1);  // Padding may follow.
    const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document(
        xmlReadMemory(packet.data(), static_cast<int>(packet.size()), nullptr, "UTF-8",
                      XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING),
        xmlFreeDoc);
    Xmp xmp;
    // XMP allows no document type, whose entities could grow without bound.
    if (document && document->intSubset == nullptr)
        collect(reinterpret_cast<xmlNode*>(document.get()), xmp.properties);
    for (const Property& property : xmp.properties)
        xmp.embedded_pictures += is_among(embedded_picture_names, property) ? 1 : 0;
    std::erase_if(xmp.properties, [](const Property& property) { return is_among(storage_names, property); });
    return xmp;
}

std::string Xmp::write(std::size_t most_bytes) const {
    if (properties.empty()) return {};
    std::string elements;
    std::size_t longest = 0;
    for (const Property& property : properties) {
        elements += property.xml + "\n";
        longest = std::max(longest, property.xml.size());
    }
    std::string packet = fmt::format(
        "<?xpacket begin='\uFEFF' id='W5M0MpCehiHzreSzNTczkc9d'?>\n<x:xmpmeta xmlns:x='adobe:ns:meta/'>\n"
        "<rdf:RDF xmlns:rdf='{}'>\n<rdf:Description rdf:about=''>\n{}</rdf:Description>\n</rdf:RDF>\n"
        "</x:xmpmeta>\n<?xpacket end='w'?>",
        rdf.uri, elements);
    if (packet.size() <= most_bytes) return packet;
    Xmp shorter = *this;
    std::erase_if(shorter.properties,
                  [&](const Property& property) { return property.xml.size() > longest / 2; });
    return shorter.write(most_bytes);
}

void Xmp::remove_private() {
    std::erase_if(properties, [](const Property& property) { return !is_among(public_names, property); });
}

Metadata Xmp::summary() const {
    const auto text = [&](Space space, std::string_view name) { return find(properties, space, name); };
    Metadata metadata{text(dublin_core, "creator"), text(dublin_core, "rights"),
                      text(dublin_core, "description"), iso_date(text(photoshop, "DateCreated"))};
    metadata.complete({text(tiff, "Artist"), text(tiff, "Copyright"), text(tiff, "ImageDescription"),
                       iso_date(text(exif, "DateTimeOriginal"))});
    metadata.complete({.date = iso_date(text(basic, "CreateDate"))});
    metadata.complete({.date = iso_date(text(dublin_core, "date"))});
    const auto latitude = degrees_of(text(exif, "GPSLatitude"));
    const auto longitude = degrees_of(text(exif, "GPSLongitude"));
    if (latitude && longitude) metadata.location = {*latitude, *longitude, {}};
    return metadata;
}

void Xmp::complete(const Metadata& metadata) {
    const auto add = [&](Space space, const std::string& name, const std::string& text,
                         std::string_view list = {}) {
        if (text.empty() || !find(properties, space, name).empty()) return;
        std::erase_if(properties,
                      [&](const Property& blank) { return blank.space == space.uri && blank.name == name; });
        properties.push_back(property_of(space, name, text, list));
    };
    add(dublin_core, "creator", metadata.author, "Seq");
    add(dublin_core, "rights", metadata.copyright, "Alt");
    add(dublin_core, "description", metadata.description, "Alt");
    add(photoshop, "DateCreated", metadata.date);
    if (!metadata.location) return;
    add(exif, "GPSLatitude", angle_text(metadata.location->latitude, "NS"));
    add(exif, "GPSLongitude", angle_text(metadata.location->longitude, "EW"));
}

}  // namespace flinch::io
