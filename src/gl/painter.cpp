#include "gl/painter.hpp"

namespace flinch::gl {
namespace {

/// Mesa's llvmpipe ends a shader's loops after 65,535 turns in all. Binning may take four for a ring.
constexpr std::size_t most_rings_in_software_loop = 15'000;

/// llvmpipe draws a little faster with a compute shader, and bins more slowly.
constexpr std::size_t most_rings_for_software_compute = 100;

/// Below this, binning on the CPU is cheaper than two more passes.
constexpr std::size_t fewest_rings_for_gpu_binning = 8;

}  // namespace

Status Painter::paint(const Field& field, const Grid& grid, const Source* source, const Target& target) {
    if (auto status = upload(field, grid); !status) return status;
    auto tiling = bin(field, grid, target.area.size);
    if (!tiling) return tiling.error();

    const Variant variant = variant_for(field, grid, source, target);
    if (!context_.gl.is_software) {  // A GPU's two shaders are built together, so that neither stalls a game.
        Variant other = variant;
        other.content = variant.content == Content{} ? Content::basic() : Content{};
        if (auto built = shared_.programs.use(other); !built) return built.error();
    }
    auto program = shared_.programs.use(variant);
    if (!program) return program.error();
    const auto is_bottom_up = [](Origin origin) { return origin == Origin::bottom_left ? 1 : 0; };
    program->set("grid", {&shared_.data.grid, 1});
    program->set("tiling", tiling->tiles.width, tiling->shift);
    const auto layers = static_cast<int>(field.masks.size() + field.maps.size());
    program->set("maps", {shared_.data.table.data() + shared_.data.maps_start,
                          std::size_t{6} * std::min(layers, uniform_maps)});
    program->set("decals", static_cast<int>(field.decals), layers - 1);
    program->set("maps_start", static_cast<int>(shared_.data.maps_start));
    program->set("layers", static_cast<int>(field.masks.size()), static_cast<int>(field.wide_maps().size()),
                 field.overall_mask);
    program->set("light", static_cast<float>(field.light.x), static_cast<float>(field.light.y));
    program->set("dispersion", static_cast<float>(field.dispersion));
    program->set("size", target.area.size.width, target.area.size.height);
    program->set("viewport_corner", target.area.x, target.area.y);
    program->set("is_bottom_up", is_bottom_up(source != nullptr ? source->texture.origin : target.origin),
                 is_bottom_up(target.origin));
    program->set("edge", static_cast<int>(field.edge));
    program->set("blank", source != nullptr ? static_cast<float>(source->blank) : 0.0F);

    if (source == nullptr || variant.filters_by_hand) {
        context_.bind(source_unit, source != nullptr ? source->texture.id : 0);
    } else {
        context_.bind_filtered(source_unit, source->texture.id, field.edge);
    }
    launch(variant, target);
    return {};
}

Status Painter::upload(const Field& field, const Grid& grid) {
    const std::size_t count = field.masks.size() + field.maps.size();
    if (count > most_maps) {
        return error(ErrorCode::over_limit, "{} maps and masks are live, over OpenGL's limit of {}",
                     {count, most_maps});
    }
    std::array<const std::shared_ptr<const Texels>*, most_maps> texels;
    std::size_t next = 0;
    for (const Stencil& mask : field.masks) texels[next++] = mask.levels.texels;
    for (const MapLayer& map : field.maps) texels[next++] = map.texels;
    if (auto status = shared_.maps.hold(std::span(texels).first(count)); !status) return status;
    shared_.data.pack(field, grid, shared_.maps);
    return shared_.upload_table();
}

Result<Tiling> Painter::bin(const Field& field, const Grid& grid, Size size) {
    const std::size_t rings = field.rings.size();
    const bool is_on_gpu = prefers_compute(field) &&
                           rings >= (path_ == GlPath::compute ? 1 : fewest_rings_for_gpu_binning) &&
                           (!context_.gl.is_software || rings <= most_rings_in_software_loop);
    if (is_on_gpu) return binner_.bin_on_gpu(field, grid, size, shared_.data, shared_.programs);
    return binner_.bin_on_cpu(field, grid, size);
}

Variant Painter::variant_for(const Field& field, const Grid& grid, const Source* source,
                             const Target& target) const {
    const Api& gl = context_.gl;
    Variant variant;
    if (prefers_compute(field) && target.image != 0) {
        variant.pass = &passes::draw_compute;
        variant.image_format = target.format.image_qualifier();
    }
    if (source == nullptr) {
        variant.writes = target.format.is_float ? Writes::float_field : Writes::packed_field;
    } else {
        const ColorFormat& format = source->format;
        variant.is_straight = source->texture.alpha == Alpha::straight;
        variant.is_float = format.is_float || target.format.is_float;
        variant.has_white = !variant.is_float || source->texture.has_white;
        variant.is_gray =
            source->texture.is_gray || (format.channel_count() == 1 && target.format.channel_count() == 1);
        variant.is_opaque = source->texture.is_opaque || format.channel_count() < 4;
        variant.is_smooth = field.filter == Filter::smooth;
        variant.is_lit = grid.has_color && field.is_lit();
        variant.disperses = grid.has_color && field.dispersion != 0;
        variant.encodes_source = format.is_srgb;
        variant.filters_by_hand = variant.is_smooth || variant.is_straight || format.is_srgb ||
                                  format.is_float || format.bits[0] > 8;
        // ES always encodes what is written to an sRGB target.
        variant.decodes_result =
            target.format.is_float ? format.is_srgb : target.format.is_srgb && gl.is_es && !format.is_float;
    }
    const Content& needed = shared_.data.content;
    if (gl.is_software) {
        variant.content = needed;
        variant.content.is_dense = field.rings.size() > 4 * most_rings_in_software_loop;
    } else if (!needed.has_extras && !needed.has_windows && !needed.has_decals && needed.masks == 0) {
        variant.content = Content::basic();
    }
    return variant;
}

bool Painter::prefers_compute(const Field& field) const {
    if (!context_.gl.has_compute() || path_ == GlPath::fragment) return false;
    return path_ == GlPath::compute || !context_.gl.is_software ||
           field.rings.size() <= most_rings_for_software_compute;
}

void Painter::launch(const Variant& variant, const Target& target) const {
    const Api& gl = context_.gl;
    const auto [x, y, size] = target.area;
    if (gl.has_compute() && variant.pass == &passes::draw_compute) {
        const ComputeGuard guard(gl);
        gl.BindImageTexture(0, target.image, 0, GL_FALSE, 0, GL_WRITE_ONLY,
                            target.format.texture_format().internal);
        gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // Earlier draws may still be reading it.
        gl.DispatchCompute((size.width + 15) / 16, (size.height + 7) / 8, 1);
        gl.MemoryBarrier(GL_ALL_BARRIER_BITS);  // The host may use the target in any way.
        return;
    }
    const VertexArray no_vertices(gl);
    gl.Viewport(x, y, size.width, size.height);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace flinch::gl
