#include <draco/compression/decode.h>

#include "io/model/gltf/compression.hpp"

namespace flinch::io::gltf {
namespace {

std::optional<Scalar> scalar_of(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8: return Scalar::i8;
        case draco::DT_UINT8: return Scalar::u8;
        case draco::DT_INT16: return Scalar::i16;
        case draco::DT_UINT16: return Scalar::u16;
        case draco::DT_INT32: return Scalar::i32;
        case draco::DT_UINT32: return Scalar::u32;
        case draco::DT_FLOAT32: return Scalar::f32;
        default: return {};
    }
}

std::unique_ptr<draco::Mesh> decode(const Value& extension, std::string_view bytes) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    try {
        auto mesh = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (mesh.ok()) return std::move(mesh).value();
    } catch (const std::length_error&) {
        throw extension.error("its data has a count that is out of range");
    }
    throw extension.error("its data cannot be decoded");
}

/// One value for each point, since Draco shares values between points.
Accessor unpack(Asset& asset, const draco::Mesh& mesh, const Value& id) {
    const draco::PointAttribute* const attribute = mesh.GetAttributeByUniqueId(id.integer());
    const auto type = attribute != nullptr ? scalar_of(attribute->data_type()) : std::nullopt;
    if (!type) throw id.expected("an attribute of the compressed data");
    const std::size_t size = attribute->num_components() * size_of(*type);
    const std::span<char> values = asset.allocate(size * mesh.num_points());
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size()) throw id.error("a point has no value");
        std::memcpy(&values[size * point.value()], attribute->GetAddress(value), size);
    }
    return {.count = mesh.num_points(),
            .components = attribute->num_components(),
            .type = *type,
            .data = values.data(),
            .stride = size};
}

}  // namespace

std::vector<std::uint32_t> decode_draco(Asset& asset, Accessors& accessors, const Value& primitive) {
    const Value extension = primitive.extension("KHR_draco_mesh_compression");
    const auto mesh = decode(extension, asset.view(extension["bufferView"]));
    for (const std::string& name : extension["attributes"].keys()) {
        if (const Value index = primitive["attributes"][name])
            accessors.replace(index, unpack(asset, *mesh, extension["attributes"][name]));
    }
    std::vector<std::uint32_t> corners;
    corners.reserve(std::size_t{3} * mesh->num_faces());
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh->face(face)) corners.push_back(corner.value());
    }
    return corners;
}

}  // namespace flinch::io::gltf
