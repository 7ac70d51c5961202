#include "io/model/gltf/asset.hpp"

#include <algorithm>

#include <glib.h>
#include <nlohmann/json.hpp>

#include "io/model/binary.hpp"
#include "io/model/gltf/compression.hpp"
#include "io/model/text.hpp"

namespace flinch::io::gltf {
namespace {

// hosts/web/src/elements/gltf/asset.ts has the same lists.
constexpr std::array honoured_extensions{
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression",    "EXT_texture_avif",
    "EXT_texture_webp",        "KHR_draco_mesh_compression", "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",     "KHR_mesh_quantization",      "KHR_texture_transform"};

/// These decide neither shape nor base colour.
constexpr std::array harmless_extensions{"EXT_lights_ies",
                                         "EXT_lights_image_based",
                                         "KHR_animation_pointer",
                                         "KHR_lights_punctual",
                                         "KHR_materials_anisotropy",
                                         "KHR_materials_clearcoat",
                                         "KHR_materials_diffuse_transmission",
                                         "KHR_materials_dispersion",
                                         "KHR_materials_emissive_strength",
                                         "KHR_materials_ior",
                                         "KHR_materials_iridescence",
                                         "KHR_materials_sheen",
                                         "KHR_materials_specular",
                                         "KHR_materials_transmission",
                                         "KHR_materials_variants",
                                         "KHR_materials_volume",
                                         "KHR_xmp",
                                         "KHR_xmp_json_ld"};

BadModel other_version(std::string_view version) {
    return BadModel{fmt::format("it is glTF version {}, and Flinch reads version 2", version)};
}

void check_supported(const Value& root) {
    if (const std::string_view version = root["asset"]["version"].text(); !version.starts_with('2'))
        throw other_version(excerpt(version));
    for (const Value& required : root["extensionsRequired"].items()) {
        const std::string_view name = required.text();
        if (std::ranges::count(honoured_extensions, name) + std::ranges::count(harmless_extensions, name) ==
            0)
            throw BadModel(fmt::format(
                "it needs the glTF extension {}, which Flinch does not read; export it without that",
                excerpt(name)));
    }
}

struct Chunks {
    std::string_view json;
    std::string_view binary{};
};

Chunks split_glb(std::string_view bytes) {
    constexpr std::size_t header_bytes = 12;
    constexpr std::size_t chunk_header_bytes = 8;
    if (bytes.size() < header_bytes) throw damaged("it has only {} bytes", bytes.size());
    if (const auto version = load<std::uint32_t>(&bytes[4]); version != 2)
        throw other_version(std::to_string(version));
    const std::size_t length = load<std::uint32_t>(&bytes[8]);
    if (length > bytes.size() || length < header_bytes)
        throw damaged("its header promises {} bytes, but it has {}", length, bytes.size());
    Chunks chunks;
    for (bytes = bytes.substr(header_bytes, length - header_bytes); bytes.size() >= chunk_header_bytes;) {
        const std::size_t size = load<std::uint32_t>(bytes.begin());
        const std::string_view type = bytes.substr(4, 4);
        const std::string_view data = bytes.substr(chunk_header_bytes, size);
        if (data.size() < size) throw damaged("a chunk runs past the end of the file");
        if (type == "JSON" && chunks.json.empty()) chunks.json = data;
        if (type == std::string_view("BIN\0", 4) && chunks.binary.empty()) chunks.binary = data;
        bytes.remove_prefix(chunk_header_bytes + size);
    }
    return chunks;
}

nlohmann::json parse(std::string_view text) {
    while (text.ends_with('\0')) text.remove_suffix(1);
    if (text.empty()) throw damaged("it has no JSON");
    // Some exporters write names in their system's own encoding, which the parser would refuse.
    const GlibText valid(g_utf8_make_valid(text.begin(), std::ssize(text)));
    try {
        return nlohmann::json::parse(std::string_view(valid.get()));
    } catch (const nlohmann::json::parse_error& error) {
        throw damaged("its JSON goes wrong at byte {}", error.byte);
    } catch (const nlohmann::json::out_of_range&) {
        throw damaged("its JSON has a number that is out of range");
    }
}

bool is_data(std::string_view uri) { return uri.starts_with("data:"); }

}  // namespace

Asset::Asset(std::string_view bytes, ModelFiles& files) : files_(files) {
    const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes};
    binary_chunk_ = chunks.binary;
    json_ = std::make_unique<nlohmann::json>(parse(chunks.json));
    if (!json_->is_object()) throw damaged("its JSON is not an object");
    root_ = Value(json_.get());
    check_supported(root_);
    // Files that are never read are still the model's.
    for (const char* const list : {"buffers", "images"}) {
        for (const Value& item : root_[list].items()) {
            if (const Value uri = item["uri"]; uri && !is_data(uri.text()))
                files_.find(uri.text(), files_.path());
        }
    }
}

Asset::~Asset() = default;

std::string_view Asset::data_of(const Value& uri) {
    const std::string_view text = uri.text();
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64"))
        throw uri.expected("data in base64");
    const std::string_view digits = text.substr(comma + 1);
    std::string& bytes = memory_.emplace_back(digits);
    bytes.append("==");  // Completes the last group, if its padding was left out.
    gsize size = 0;
    g_base64_decode_inplace(bytes.data(), &size);
    bytes.resize(size);
    return bytes;
}

std::string_view Asset::buffer(const Value& index) {
    const auto [known, is_new] = buffers_.try_emplace(index.index_in(root_["buffers"]));
    if (!is_new) return known->second;
    const Value uri = index.item_of(root_["buffers"])["uri"];
    if (!uri) return known->second = known->first == 0 ? binary_chunk_ : "";
    if (is_data(uri.text())) return known->second = data_of(uri);
    const std::optional<Path> path = files_.find(uri.text(), files_.path());
    if (!path) throw BadModel(fmt::format("its buffer {} is missing", excerpt(uri.text())));
    const auto [file, is_unread] = buffer_files_.try_emplace(canonical(*path));
    if (is_unread) file->second = read_file(*path, most_model_bytes);
    return known->second = file->second;
}

std::string_view Asset::slice(const Value& range) {
    const std::string_view whole = buffer(range["buffer"]);
    const std::size_t offset = range["byteOffset"].integer(0);
    const std::size_t length = range["byteLength"].integer();
    if (offset + length > whole.size())
        throw range.error(
            fmt::format("it ends at byte {}, but its buffer has {}", offset + length, whole.size()));
    return whole.substr(offset, length);
}

std::string_view Asset::view(const Value& index) {
    const Value view = index.item_of(root_["bufferViews"]);
    const Value meshopt = view.extension("EXT_meshopt_compression");
    if (!meshopt) return slice(view);
    const auto [known, is_new] = decompressed_views_.try_emplace(index.integer());
    if (is_new) known->second = decode_meshopt(*this, meshopt, slice(meshopt));
    return known->second;
}

Texture Asset::image(const Value& index) {
    if (!files_.wants_textures()) return {};
    const Value image = index ? index.item_of(root_["images"]) : Value();
    // gltfpack leaves an image empty if it cannot find its file.
    if (!image || (!image["uri"] && !image["bufferView"])) {
        files_.warn(
            fmt::format("{}: {} names no PNG, JPEG, WebP or AVIF picture; drawing without this texture",
                        files_.path().string(), index.place()));
        return {};
    }
    const auto [known, is_new] = images_.try_emplace(index.integer());
    if (!is_new) return known->second;
    const Value uri = image["uri"];
    if (!uri) {
        const Value source = image["bufferView"];
        return known->second =
                   files_.embedded_texture(source.item_of(root_["bufferViews"]).place(), view(source));
    }
    if (is_data(uri.text())) return known->second = files_.embedded_texture(image.place(), data_of(uri));
    return known->second = files_.texture(uri.text(), files_.path(), true);
}

void Asset::reserve(std::size_t bytes) {
    check_limit(allocated_ + std::min(bytes, most_model_bytes + 1), most_model_bytes,
                "bytes of decompressed data");
    allocated_ += bytes;
}

std::span<char> Asset::allocate(std::size_t bytes) {
    reserve(bytes);
    return memory_.emplace_back(bytes, '\0');
}

}  // namespace flinch::io::gltf
