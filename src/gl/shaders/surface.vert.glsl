// Bends a vertex as surface/deform.cpp does. surface_painter.cpp writes the table.

layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in mat3 lift;  // The shared normal, and its change along each tangent.
layout(location = 5) in vec2 map_uv;
layout(location = 6) in vec4 uv_slopes;
layout(location = 7) in vec2 texture_uv;
layout(location = 8) in vec4 vertex_color;
layout(location = 9) in vec3 weights_0;
layout(location = 10) in vec3 weights_1;
layout(location = 11) in vec3 weights_2;
layout(location = 12) in vec3 weights_3;

uniform mat4 view;
uniform mat4 projection;
uniform ivec3 counts;  // Pulls, rings and height maps.
uniform vec4 measures; // The model's middle y, its height scale, and the step for a profile's slope.

out vec3 normal;
out vec3 toward_eye;
out vec2 uv;
out vec4 color;

float ring_profile(int profile, float u) { return abs(u) < 1.0 ? profile_at(profile, u, 1.0 - u * u) : 0.0; }

// Below, a vec3 named as a scalar is that scalar and its rise along each tangent.
void main() {
    float side = rest_normal.z < 0.0 ? -1.0 : 1.0;
    vec3 a = rest_normal * (-1.0 / (side + rest_normal.z));
    vec3 u = vec3(1.0 + side * rest_normal.x * a.x, side * rest_normal.x * a.y, -side * rest_normal.x);
    vec3 v = vec3(rest_normal.x * a.y, side + rest_normal.y * a.y, -rest_normal.y);
    mat3 moved = mat3(rest_position, u, v);
    vec3 height = vec3(0.0);

    int next = 0;
    for (int i = 0; i < counts.x; ++i, next += 3) {
        vec4 bump = table_at(next);
        vec4 pull = table_at(next + 1);
        ivec2 kinds = ivec2(table_at(next + 2).xy);
        vec3 away = rest_position - bump.xyz;
        float window = max(1.0 - dot(away, away) * bump.w, 0.0);
        vec3 weight = vec3(window * window, -4.0 * window * bump.w * vec2(dot(away, u), dot(away, v)));
        if (kinds.y >= 0) weight = kinds.y == 0 ? weights_0 : kinds.y == 1 ? weights_1 : kinds.y == 2 ? weights_2 : weights_3;
        weight *= pull.w;
        if (kinds.x == 1) weight = (weight * (rest_position.y - measures.x) + weight.x * vec3(0.0, u.y, v.y)) * measures.y;
        if (kinds.x == 0) {
            height += weight;
        } else {
            moved += outerProduct(pull.xyz, weight);
        }
    }
    for (int i = 0; i < counts.y; ++i, next += 2) {
        vec4 place = table_at(next);
        vec4 look = table_at(next + 1);  // 1 / half_width, amplitude and profile.
        vec3 away = rest_position - place.xyz;
        float across = (length(away) - place.w) * look.x;
        if (abs(across) >= 1.0) continue;
        int profile = int(look.z);
        float rise = ring_profile(profile, across + measures.z) - ring_profile(profile, across - measures.z);
        float slope = rise / (2.0 * measures.z) * look.x / max(length(away), 1e-3 / look.x);
        height += look.y * vec3(ring_profile(profile, across), slope * vec2(dot(away, u), dot(away, v)));
    }
    for (int i = 0; i < counts.z; ++i, next += 3) {
        vec4 place = table_at(next);  // Size and shift.
        ivec4 starts = ivec4(table_at(next + 1));
        vec4 look = table_at(next + 2);  // Gain, neutral, and whether it repeats.
        vec2 at = (map_uv - place.zw) * place.xy - 0.5;
        float level = texels_at(floor(at), fract(at), place.xy, starts.xy, look.z != 0.0).x;
        vec2 slope = texels_at(floor(at), fract(at), place.xy, starts.zw, look.z != 0.0);
        height += look.x * vec3(level - look.y, dot(slope, uv_slopes.xy), dot(slope, uv_slopes.zw));
    }
    moved += outerProduct(lift[0], height) + mat3(vec3(0.0), lift[1], lift[2]) * height.x;

    // Crossing the tangents after the view keeps normals right under any scale.
    vec4 seen = view * vec4(moved[0], 1.0);
    normal = normalize(cross(normalize(mat3(view) * moved[1]), normalize(mat3(view) * moved[2])) + 1e-9);
    toward_eye = projection[2][3] != 0.0 ? -seen.xyz : vec3(0.0, 0.0, 1.0);
    uv = texture_uv;
    color = vertex_color;
    gl_Position = projection * seen;
}
