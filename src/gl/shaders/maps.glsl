// Maps and masks at one sample. frame_data.cpp writes them.

uniform vec4 maps[6 * UNIFORM_MAPS];  // The masks come first, and the decals last.
uniform int maps_start;               // In the table, which has them all.
uniform ivec3 layers;                 // How many masks and maps there are, and the mask over all effects.

vec4 map_entry(int map, int entry) {
#if HAS_DECALS
    if (map >= UNIFORM_MAPS) return table_at(maps_start + 6 * map + entry);
#endif
    return maps[6 * map + entry];
}

float coverage(vec4 slab, vec2 index) {
    float depth = dot(slab.xy, index);
    return clamp(min(slab.z + depth, slab.w - depth), 0.0, 1.0);
}

vec2 map_offset(int map, vec2 index, float trace) {
    vec4 coarse = map_entry(map, 0);
    vec4 fine = map_entry(map, 1);
    vec4 origin = map_entry(map, 2);
    vec4 gain = map_entry(map, 3);
    vec4 image = map_entry(map, 4);  // Its size, and where it starts.
    vec4 look = map_entry(map, 5);   // The neutral value, whether it repeats, its relief, and where its extras are.

    // The coarse steps have so few bits that these products are exact, even far into a large map.
    vec4 along = coarse * index.xxyy;
    vec2 rest = origin.zw + fract(along.xy) + fract(along.zw) + fine.xy * index.x + fine.zw * index.y;
    vec2 whole = origin.xy + floor(along.xy) + floor(along.zw) + floor(rest);
    vec2 fraction = fract(rest);
    vec2 offset = mat2(gain) * (texels_at(whole, fraction, image.xy, ivec2(image.zw), look.y != 0.0) - look.x) + vec2(trace, 0.0);
#if HAS_WINDOWS
    int extras = int(look.w);
    if (extras != 0) offset *= coverage(table_at(extras + 1), index) * coverage(table_at(extras + 2), index);
#endif
    return offset;
}

float mask_weight(int mask, vec2 index) {
    float level = clamp(map_offset(mask, index, 0.0).x, 0.0, 1.0);
    return map_entry(mask, 5).z != 0.0 ? 1.0 - level : level;
}
