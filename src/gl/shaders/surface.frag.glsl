// Lights that move with the camera: a warm key from the upper left, a cool fill, and a rim.

uniform highp sampler2D source;  // sRGB, so it reads as linear light.
uniform vec4 base_color;
uniform bool has_texture;
uniform bool is_unlit;
uniform bool is_blended;
uniform vec2 alpha_range;  // What this pass draws: from x, up to but not including y.
uniform int culled_side;   // 1 where gl_FrontFacing is true, -1 where it is false, or 0 for neither.

// The layer that this pass draws. See surface_layers.hpp.
uniform highp sampler2D nearer_depths;
uniform highp sampler2D farther_depths;
uniform ivec2 has_depths;
uniform ivec2 viewport_corner;
uniform float depth_sign;  // -1 if the host's depths fall with distance.

in vec3 normal;
in vec3 toward_eye;
in vec2 uv;
in vec4 color;
layout(location = 0) out vec4 result;

bool is_in_layer() {
    // A triangle that covers only some samples of a pixel has its depth extrapolated to the centre. The
    // margin keeps it in one layer with its neighbour, which covers the centre.
    float own_depth = depth_sign * gl_FragCoord.z - 0.5 * fwidth(gl_FragCoord.z) - 1e-6;
    ivec2 pixel = ivec2(gl_FragCoord.xy) - viewport_corner;
    return (has_depths.x == 0 || own_depth > depth_sign * texelFetch(nearer_depths, pixel, 0).r) &&
           (has_depths.y == 0 || own_depth <= depth_sign * texelFetch(farther_depths, pixel, 0).r);
}

void main() {
    vec3 eye = normalize(toward_eye);
    // Both sides are lit, whichever way the triangles wind.
    vec3 face = cross(dFdx(toward_eye), dFdy(toward_eye));
    if (dot(face, face) == 0.0) face = eye;
    vec3 n = normalize(normal);
    if (dot(face, n) * dot(face, eye) < 0.0) n = -n;

    vec4 texel = texture(source, uv);
    vec4 albedo = color * base_color * (has_texture ? texel : vec4(1.0));
    if (!is_in_layer() || albedo.a < alpha_range.x || albedo.a >= alpha_range.y ||
        culled_side == (gl_FrontFacing ? 1 : -1)) discard;

    vec3 key = normalize(vec3(-0.45, 0.65, 0.6));
    vec3 light = vec3(0.86, 0.83, 0.78) * max(dot(n, key), 0.0) +
                 vec3(0.14, 0.16, 0.21) * max(dot(n, normalize(vec3(0.8, -0.1, 0.5))), 0.0) +
                 mix(vec3(0.1), vec3(0.26), 0.5 + 0.5 * n.y);
    float gloss = 0.3 * pow(max(dot(n, normalize(key + eye)), 0.0), 70.0);
    float rim = 0.1 * pow(1.0 - clamp(dot(n, eye), 0.0, 1.0), 4.0);
    result = vec4(min(is_unlit ? albedo.rgb : albedo.rgb * light + gloss + rim, 1.0), 1.0);
#if !DECODES_RESULT
    result.rgb = to_srgb(result.rgb);
#endif
    if (is_blended) result *= albedo.a;
}
