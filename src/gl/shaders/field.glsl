// The sum of the primitives at one sample.

uniform highp usampler2D lists;  // For each tile where its list starts, or 0 for none; then the lists.
uniform ivec2 tiling;            // Tiles across, and log2 of a tile's side.
uniform ivec2 decals;            // How many of the first rings stand for maps, and the last map, which is the first one's.

uniform ivec2 size;
uniform vec2 light;

struct Field {
    vec2 offset;  // In frame pixels.
    vec3 tint;
    float glow;
    float slope;  // Towards the light.

    vec2 index;
    int mask;     // The last one read, and its weight.
    float weight;
};

float weight_of(int mask, inout Field field) {
#if MASKS == 0
    return 1.0;
#else
#if MASKS != 1
    if (mask >= 0 && mask != field.mask) {
        field.mask = mask;
        field.weight = mask_weight(mask, field.index);
    }
#endif
    return mask < 0 ? 1.0 : field.weight;
#endif
}

void add_offset(vec2 offset, float relief, inout Field field) {
    field.offset += offset;
#if IS_LIT
    field.slope += dot(offset, light) * relief;
#endif
}

void add_ring(Ring ring, vec2 position, inout Field field) {
    vec2 radial, outward;
    float u = clamp(across_ring(ring, position, radial, outward), -1.0, 1.0);
    float window = 1.0 - u * u;
    float weight = weight_of(ring.mask, field);
#if HAS_OUTLINES
    weight *= ease(dot(ring.arc, vec3(outward, -1.0)));
#endif
    float height = window > 0.0 ? weight * profile_at(ring.profile, u, window) : 0.0;
    vec2 offset = outward * (ring.amplitude * height);
#if HAS_TWISTS
    if (ring.profile == twist) {
        float turns = ring.amplitude * window * window;
        float half_sine = sine_of(0.5 * turns);
        offset = (sine_of(turns) * vec2(-radial.y, radial.x) - 2.0 * half_sine * half_sine * radial) * (weight / ring.per_pixel);
    }
#endif
#if HAS_OUTLINES
    offset.y /= ring.oval.z;
    offset.x = (offset.x - ring.oval.y * offset.y) / ring.oval.x;
#endif
    add_offset(offset, ring.relief, field);
#if HAS_TINT
    field.tint = min(field.tint * (1.0 + ring.tint * (window * window * weight)), 65536.0);
#endif
#if HAS_GLOW
    field.glow += ring.glow * height;
#endif
}

void add_map(int map, inout Field field) {
    vec2 offset = map_offset(map, field.index, IS_SMOOTH != 0 ? TRACE_OFFSET : 0.0);
    vec2 look = map_entry(map, 5).zw;  // Relief, and where its mask and window are.
#if MASKS != 0
    if (look.y != 0.0) offset *= weight_of(int(table_at(int(look.y)).x), field);
#endif
    add_offset(offset, look.x, field);
}

// Adds the ring at `next` in the lists, and moves on: to 0 after the last.
void add_listed(inout int next, vec2 position, inout Field field) {
    uint entry = texelFetch(lists, folded(next), 0).x;
    add_ring(ring_at(int(entry & ~has_more)), position, field);
    next = entry >= has_more ? next + 1 : 0;
}

// For drivers that limit the turns of a loop.
void add_four(inout int next, vec2 position, inout Field field) {
    if (next != 0) add_listed(next, position, field);
    if (next != 0) add_listed(next, position, field);
    if (next != 0) add_listed(next, position, field);
    if (next != 0) add_listed(next, position, field);
}

Field field_at(ivec2 index) {
    Field field = Field(vec2(0.0), vec3(1.0), 0.0, 0.0, vec2(index), -1, 1.0);
#if MASKS == 1
    field.weight = mask_weight(0, field.index);
#endif
#if MAPS != 0
    for (int map = 0; map < (MAPS < 0 ? layers.y : MAPS); ++map) add_map((MASKS < 0 ? layers.x : MASKS) + map, field);
#endif
#if HAS_RINGS
    vec2 position = grid.xy + vec2(index) * grid.zw;
    ivec2 tile = clamp(index, ivec2(0), size - 1) >> tiling.y;  // A pixel's neighbour may be outside.
    int next = int(texelFetch(lists, folded(tile.y * tiling.x + tile.x), 0).x);
#if HAS_DECALS
    while (next != 0) {
        uint entry = texelFetch(lists, folded(next), 0).x;
        if (int(entry & ~has_more) >= decals.x) break;
        add_map(decals.y - int(entry & ~has_more), field);
        next = entry >= has_more ? next + 1 : 0;
    }
#endif
    if (next != 0) {
        do {
#if IS_DENSE
            add_four(next, position, field); add_four(next, position, field);
            add_four(next, position, field); add_four(next, position, field);
#else
            add_listed(next, position, field);
#endif
        } while (next != 0);
    }
#endif
#if MASKS != 0
    float weight = weight_of(layers.z, field);
    field.offset *= weight;
    field.tint = 1.0 + (field.tint - 1.0) * weight;
    field.glow *= weight;
    field.slope *= weight;
#endif
    return field;
}
