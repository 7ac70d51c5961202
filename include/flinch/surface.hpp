#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <flinch/image_buffer.hpp>
#include <flinch/scene.hpp>

// Effects on meshes. Lengths are the model's own units, with y up. A percentage is of the diameter of
// the model's bounding sphere, which is centred on its bounding box.
namespace flinch {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;

/// What alpha does, as in glTF. Alpha is the product of the material's, the texture's and the vertices'.
enum class AlphaMode : std::uint8_t {
    opaque,  // Nothing.
    mask,    // The surface is solid where alpha reaches the cutoff, and absent elsewhere.
    blend,   // The surface is laid over what is behind it.
};

struct Material {
    Color color{};                                 // Linear light.
    std::shared_ptr<const ImageBuffer> texture{};  // RGBA8 in sRGB, with straight alpha.

    /// For u and for v outside 0 to 1. Maps follow them too.
    std::array<Edge, 2> edges{Edge::wrap, Edge::wrap};

    AlphaMode alpha_mode = AlphaMode::opaque;
    double alpha = 1;             // 0 to 1.
    double alpha_cutoff = 0.5;    // For AlphaMode::mask.
    bool is_double_sided = true;  // If not, a triangle shows only where its corners run anticlockwise.
    bool is_unlit = false;        // Shows its colour as it is, with no light or shade.
    bool is_pixelated = false;    // An enlarged texture takes the nearest texel.
};

/// Triangles with one material. Each array but `positions` may be empty.
struct Mesh {
    std::vector<Float3> positions;
    std::vector<Float3> normals{};  // If empty: smooth, and hard where faces meet at over 35°.
    std::vector<Float2> uvs{};      // (0, 0) is a picture's top left. If empty: projected from the front.
    std::vector<Float3> colors{};   // Linear light.
    std::vector<std::uint32_t> indices{};  // If empty, each three positions are a triangle.
    Material material{};
    std::vector<float> alphas{};  // Of the vertices, from 0 to 1.
};

enum class Shape : std::uint8_t { plane, disc, sphere, cube };

/// From -1 to 1. The flat ones face +z, and each face of the cube has the whole texture.
[[nodiscard]] Mesh make_mesh(Shape shape);

struct Bounds {
    Vec3 least;
    Vec3 most;
};

struct Ray {
    Vec3 origin;
    Vec3 direction;
};

struct Hit {
    double distance;  // In lengths of the ray's direction.
    Vec3 position;    // On the displaced surface.
    Vec3 normal;
    Vec3 rest_position;  // The same point before it moved, which is how effects are placed.
    std::uint32_t triangle;
};

/// Column-major matrices in OpenGL's conventions.
struct Camera {
    std::array<float, 16> view{};  // From the model's space, so it includes the model's own transform.
    std::array<float, 16> projection{};
    Size frame{};

    /// Through a point of the frame, in the model's space.
    [[nodiscard]] Ray ray(Vec2 point) const;
};

/// The caller's own vertex memory: three floats for each vertex, at any stride in bytes.
struct VertexBuffers {
    void* positions = nullptr;
    void* normals = nullptr;  // May be null.
    std::size_t count = 0;    // The vertices that they have room for.
    std::size_t position_stride = sizeof(Float3);
    std::size_t normal_stride = sizeof(Float3);
};

struct SurfaceOptions {
    bool subdivide = true;  // Splits long edges, so that effects show on a coarse mesh.

    /// Subdivides unless a `springy` says not to, or nothing in the scene bends.
    [[nodiscard]] static SurfaceOptions suited_to(const Scene& scene);
};

/// A model, prepared once so that each frame is a few multiply-adds a vertex.
///
/// Vertices that share a position move as one, so seams stay closed, and each keeps its own normal, so
/// hard edges stay hard. The meshes' vertices keep their order, and any that preparing adds follow
/// their mesh's own. It serves one call at a time.
class Surface {
public:
    [[nodiscard]] static Result<Surface> prepare(std::vector<Mesh> meshes, SurfaceOptions options = {});
    Surface(Surface&&) noexcept;
    Surface& operator=(Surface&&) noexcept;
    ~Surface();

    /// The meshes at rest, with every array but `colors` and `alphas` filled in. Draw these triangles.
    [[nodiscard]] std::span<const Mesh> meshes() const;

    /// Of the bounding sphere at rest.
    [[nodiscard]] double diameter() const;

    /// In all meshes, which `deform` writes one after another.
    [[nodiscard]] std::size_t vertex_count() const;

    /// Writes the vertices as the scene has them at its current time, and gives their exact bounds.
    /// It allocates only the first time that it meets a map, or more effects than before.
    Result<Bounds> deform(const Scene& scene, const VertexBuffers& out);

    /// Bounds that hold the displaced shape, a little loosely, at no cost for each vertex.
    [[nodiscard]] Bounds bounds(const Scene& scene);

    /// The nearest point of the displaced shape on the ray, from either side. Triangles are numbered
    /// through all meshes.
    [[nodiscard]] std::optional<Hit> pick(const Scene& scene, const Ray& ray);

    /// Frames the model from its front, with room for it to stretch, and turned as the scene turns it.
    [[nodiscard]] Camera camera(const Scene& scene, Size frame) const;

    /// A time at which the effects show well.
    [[nodiscard]] double poster_time(const Scene& scene);

    /// What renderers read.
    class Impl;
    [[nodiscard]] Impl& impl() { return *impl_; }

private:
    explicit Surface(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace flinch
