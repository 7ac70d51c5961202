#include <meshoptimizer.h>

#include "io/model/gltf/compression.hpp"

// The library checks the bytes, but only asserts on its other arguments, so those are checked here.
namespace flinch::io::gltf {
namespace {

using Decoder = decltype(&meshopt_decodeVertexBuffer);

Decoder decoder_for(const Value& mode, std::size_t count, std::size_t stride) {
    const std::string_view name = mode.text();
    const bool fits_indices = stride == 2 || stride == 4;
    if (name == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0)
        return meshopt_decodeVertexBuffer;
    if (name == "TRIANGLES" && fits_indices && count % 3 == 0) return meshopt_decodeIndexBuffer;
    if (name == "INDICES" && fits_indices) return meshopt_decodeIndexSequence;
    throw mode.expected(fmt::format("a mode for {} items of {} bytes", count, stride));
}

void apply_filter(const Value& filter, void* items, std::size_t count, std::size_t stride) {
    const std::string_view name = filter.text("NONE");
    if (name == "NONE") return;
    if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8))
        return meshopt_decodeFilterOct(items, count, stride);
    if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat(items, count, stride);
    if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp(items, count, stride);
    throw filter.expected(fmt::format("a filter for items of {} bytes", stride));
}

}  // namespace

std::string_view decode_meshopt(Asset& asset, const Value& extension, std::string_view source) {
    constexpr std::size_t best_ratio = 64;  // Two bits for sixteen bytes that do not change.
    const std::size_t count = extension["count"].integer();
    const std::size_t stride = extension["byteStride"].integer();
    const Decoder decode = decoder_for(extension["mode"], count, stride);
    if (count * stride > best_ratio * source.size())
        throw extension.error("its data is too short for its count");
    const std::span<char> items = asset.allocate(count * stride);
    if (decode(items.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()),
               source.size()) != 0)
        throw extension.error("its data cannot be decoded");
    apply_filter(extension["filter"], items.data(), count, stride);
    return {items.data(), items.size()};
}

}  // namespace flinch::io::gltf
