#include "gl/surface_buffers.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace flinch::gl {
namespace {

/// The floats of each attribute of surface.vert.glsl, up to the weights.
constexpr std::array attribute_sizes{3, 3, 3, 3, 3, 2, 4, 2, 4};
constexpr std::size_t vertex_floats = 27;

std::vector<float> interleave(const Surface::Impl& surface) {
    std::vector<float> floats;
    floats.reserve(surface.vertices.count * vertex_floats);
    std::size_t vertex = 0;
    for (const Mesh& mesh : surface.meshes) {
        for (std::size_t i = 0; i < mesh.positions.size(); ++i, ++vertex) {
            const auto append = [&](const auto& batches) {
                for (std::size_t row = 0; row < batches.width; ++row)
                    floats.push_back(batches.at(vertex, row));
            };
            append(surface.vertices.rest);
            append(surface.vertices.lift);
            append(surface.vertices.mapping);
            const Float3 color = mesh.colors.empty() ? Float3{1, 1, 1} : mesh.colors[i];
            const float alpha = mesh.alphas.empty() ? 1 : mesh.alphas[i];
            floats.insert(floats.end(),
                          {mesh.uvs[i][0], mesh.uvs[i][1], color[0], color[1], color[2], alpha});
        }
    }
    return floats;
}

bool is_opaque(const ImageBuffer& texture) {
    const auto* const bytes = static_cast<const std::uint8_t*>(texture.view().pixels);
    for (std::size_t i = 3; i < texture.bytes(); i += 4) {
        if (bytes[i] != 255) return false;
    }
    return true;
}

void point_attribute(const Api& gl, GLuint location, int size, std::size_t stride, std::size_t offset) {
    gl.EnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto* const start = reinterpret_cast<const void*>(offset * sizeof(float));
    gl.VertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride * sizeof(float)),
                           start);
}

}  // namespace

SurfaceBuffers::SurfaceBuffers(const Context& context, const Surface::Impl& surface)
    : context_(context),
      identity_(surface.identity),
      vertex_count_(surface.vertices.count),
      vertices_(context, GL_ARRAY_BUFFER, std::span<const float>(interleave(surface))),
      triangles_(context, GL_ELEMENT_ARRAY_BUFFER, std::span(surface.topology.triangles)) {
    const Api& gl = context.gl;
    struct Uploaded {
        GLuint id = 0;
        bool is_opaque = true;
    };
    std::map<const ImageBuffer*, Uploaded> uploaded{{nullptr, {}}};
    std::size_t first_index = 0;
    for (const Mesh& mesh : surface.meshes) {
        const ImageBuffer* const image = mesh.material.texture.get();
        if (!uploaded.contains(image)) {
            const auto [width, height] = image->size();
            Texture& texture = textures_.emplace_back(context, source_unit);
            texture.ensure(image->size(), {GL_SRGB8_ALPHA8},
                           1 + static_cast<int>(std::log2(std::max(width, height))));
            gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                             image->view().pixels);
            gl.GenerateMipmap(GL_TEXTURE_2D);
            gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
            uploaded[image] = {texture.id(), is_opaque(*image)};
        }
        // Exporters mark many solid materials as blended, and those can skip the layers.
        const bool has_alpha =
            mesh.material.alpha < 1 || !uploaded[image].is_opaque ||
            std::any_of(mesh.alphas.begin(), mesh.alphas.end(), [](float alpha) { return alpha < 1; });
        parts_.push_back({&mesh, first_index, uploaded[image].id,
                          has_alpha && mesh.material.alpha_mode == AlphaMode::blend});
        first_index += mesh.indices.size();
    }
}

void SurfaceBuffers::attach() const {
    const Api& gl = context_.gl;
    gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles_.id());
    gl.BindBuffer(GL_ARRAY_BUFFER, vertices_.id());
    std::size_t offset = 0;
    for (GLuint location = 0; location < attribute_sizes.size(); ++location) {
        point_attribute(gl, location, attribute_sizes[location], vertex_floats, offset);
        offset += attribute_sizes[location];
    }
}

void SurfaceBuffers::attach_weights(int slot, const std::shared_ptr<const Texels>& levels,
                                    const surface::Weights& weights) {
    weights_.remove_if([](const MapWeights& known) { return known.levels.expired(); });
    auto found = std::find_if(weights_.begin(), weights_.end(),
                              [&](const MapWeights& known) { return known.levels.lock() == levels; });
    if (found == weights_.end()) {
        std::vector<Float3> values(vertex_count_);
        for (std::size_t vertex = 0; vertex < vertex_count_; ++vertex)
            values[vertex] = surface::floats(weights.vector_at(vertex, 0));
        found = weights_.emplace(found, context_, levels, values);
    }
    context_.gl.BindBuffer(GL_ARRAY_BUFFER, found->buffer.id());
    point_attribute(context_.gl, attribute_sizes.size() + slot, 3, 3, 0);
}

void SurfaceBuffers::draw(const Part& part) const {
    const Api& gl = context_.gl;
    context_.bind(source_unit, part.texture);
    if (part.texture != 0) {
        const Material& material = part.mesh->material;
        gl.BindSampler(source_unit, 0);
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_mode(material.edges[0]));
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_mode(material.edges[1]));
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                         material.is_pixelated ? GL_NEAREST : GL_LINEAR);
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto* const start = reinterpret_cast<const void*>(part.first_index * sizeof(std::uint32_t));
    gl.DrawElements(GL_TRIANGLES, static_cast<GLsizei>(part.mesh->indices.size()), GL_UNSIGNED_INT, start);
}

}  // namespace flinch::gl
