// Reads the source between its pixels.

uniform highp sampler2D source;
uniform int edge;  // Clamp, mirror, wrap or transparent.
uniform float blank;

vec4 stored_at(ivec2 texel) {
    vec4 color = texelFetch(source, texel, 0);
#if ENCODES_SOURCE
    color.rgb = round(to_srgb(color.rgb) * 255.0) / 255.0;  // Undoes GL's decoding.
#endif
    return color;
}

// Where the edge mode puts four places along an axis.
vec4 resolved(vec4 places, float length) {
    float period = edge == 1 ? 2.0 * length : length;
    vec4 wrapped = places - floor((places + 0.5) / period) * period;
    return clamp(edge == 1 ? min(wrapped, period - 1.0 - wrapped) : edge == 2 ? wrapped : places, 0.0, length - 1.0);
}

// `at` is `place`, resolved.
vec4 tap(vec2 place, vec2 at) { return edge == 3 && at != place ? vec4(blank) : stored_at(ivec2(at)); }

// How much of a bilinear read falls on the source.
float share_inside(vec2 position) {
    vec2 inside = clamp(min(position, vec2(size) - position) + 0.5, 0.0, 1.0);
    return inside.x * inside.y;
}

#if FILTERS_BY_HAND

vec4 read_bilinear(ivec2 texel, vec2 offset) {
    vec2 corner = vec2(texel) + floor(offset);
    vec4 places = vec4(corner, corner + 1.0);
    vec4 at = vec4(resolved(places.xzxz, float(size.x)).xy, resolved(places.ywyw, float(size.y)).xy).xzyw;
    vec2 far = offset - floor(offset);
    vec4 weights = vec4(1.0 - far.x, far.x, 1.0 - far.x, far.x) * vec4(1.0 - far.yy, far.yy);
    mat4 taps = mat4(tap(places.xy, at.xy), tap(places.zy, at.zy), tap(places.xw, at.xw), tap(places.zw, at.zw));
    vec4 color = taps * weights;
#if IS_STRAIGHT
    if (color.a > 0.0) color.rgb = (taps * (weights * vec4(taps[0].a, taps[1].a, taps[2].a, taps[3].a))).rgb / color.a;
#endif
    return far == vec2(0.0) ? taps[0] : color;
}

#else

// The sampler's own filter and wrap mode, which are exact enough for 8 bits.
vec4 read_bilinear(ivec2 texel, vec2 offset) {
    if (offset == vec2(0.0)) return stored_at(texel);
    vec2 position = vec2(texel) + 0.5 + offset;
    vec4 color = textureLod(source, position / vec2(size), 0.0);
    return edge == 3 ? mix(vec4(blank), color, share_inside(position)) : color;
}

#endif

