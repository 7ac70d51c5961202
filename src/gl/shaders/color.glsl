// Dispersion, tint and light, as in cpu/paint.cpp.

// Grey takes the luma of a colour. Equal channels give their value exactly.
vec3 as_stored(vec3 color) {
#if IS_GRAY
    if (color != color.ggg) color = vec3(color.g + dot(color.rb - color.g, vec2(LUMA_RED, LUMA_BLUE)));
#endif
    return color;
}

vec4 disperse(vec4 for_red, vec4 color, vec4 for_blue) {
    vec3 alphas = vec3(for_red.a, color.a, for_blue.a);
    vec4 joined = vec4(for_red.r, color.g, for_blue.b, color.a);
    vec2 shown = min(IS_STRAIGHT != 0 ? joined.rb * alphas.rb : joined.rb, alphas.rb);
    joined.a = max(color.a, max(shown.x, shown.y));
#if IS_STRAIGHT
    if (joined.a > 1e-30) joined.rgb *= mix(vec3(1.0), alphas / joined.a, notEqual(alphas, joined.aaa));
#endif
    return vec4(as_stored(joined.rgb), joined.a);
}

vec3 tinted(vec3 color, vec3 tint) { return HAS_WHITE != 0 ? min(color * tint, max(color, 1.0)) : color * tint; }

vec3 lit(vec4 color, float slope, float glow) {
    float held = clamp(slope, -1e3, 1e3);
    float facing = held * inversesqrt(1.0 + held * held);
    float squared = max(facing, 0.0) * facing;
    float white = SPECULAR_LIGHT * squared * squared + glow;
    float cover = max(max(IS_STRAIGHT != 0 ? 1.0 : color.a, color.r), max(color.g, color.b));
    vec3 after = clamp(color.rgb * (1.0 + DIFFUSE_LIGHT * facing) + cover * white, min(color.rgb, 0.0), vec3(cover));
    return slope == 0.0 && white == 0.0 ? color.rgb : after;
}
