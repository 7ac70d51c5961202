// The colour of one pixel of the target. Both ways of drawing call shade().

uniform bvec2 is_bottom_up;  // The source, and the target.
uniform float dispersion;

// Between a row of the target and the same row counted from the top.
ivec2 flipped(ivec2 pixel) { return ivec2(pixel.x, is_bottom_up.y ? size.y - 1 - pixel.y : pixel.y); }

vec2 offset_of(Field field) { return clamp(field.offset / grid.zw, -2097152.0, 2097152.0); }

vec4 read(ivec2 texel, vec2 offset, vec4 rises) {
#if IS_SMOOTH
    vec4 color = read_smooth(texel, offset, rises);
#else
    vec4 color = read_bilinear(texel, offset);
#endif
    return IS_GRAY != 0 ? color.rrra : color;
}

// `rises` is for the smooth filter: the offset's change to the next sample across, and down.
vec4 shade(ivec2 index, Field field, vec4 rises) {
    vec2 offset = offset_of(field);
    if (is_bottom_up.x) {
        index.y = size.y - 1 - index.y;
        offset.y = -offset.y;
        rises.yz = -rises.yz;
    }
#if WRITES == 1
    return vec4(offset, 0.0, 0.0);
#elif WRITES == 2
    uvec2 packed_offset = uvec2(clamp(round(32768.0 + 32.0 * offset), 0.0, 65535.0));
    return vec4(uvec4(packed_offset >> 8, packed_offset & 255u).xzyw) / 255.0;
#else
    vec4 color = read(index, offset, rises);
#if DISPERSES
    vec2 scales = 1.0 + vec2(-dispersion, dispersion);
    color = disperse(read(index, offset * scales.x, rises * scales.x), color, read(index, offset * scales.y, rises * scales.y));
#endif
#if HAS_TINT
    color.rgb = tinted(color.rgb, as_stored(field.tint));
#endif
#if IS_LIT || HAS_GLOW
    // With no alpha, light stops where the picture does, whatever the filter and the dispersion.
    float alpha = IS_OPAQUE == 0 ? color.a : edge == 3 ? share_inside(vec2(index) + 0.5 + offset) : 1.0;
    color.rgb = lit(vec4(color.rgb, alpha), field.slope, field.glow);
#endif
#if DECODES_RESULT
    color.rgb = from_srgb(color.rgb);
#endif
    return color;
#endif
}
