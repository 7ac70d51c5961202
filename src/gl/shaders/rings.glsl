// The ring table, which binning and drawing share. frame_data.cpp writes it.

uniform highp sampler2D table;
uniform vec4 grid;  // The frame position of sample (0, 0), then the step between samples.

// Long arrays are folded into rows of a texture.
ivec2 folded(int index) { return ivec2(index & ((1 << ROW_SHIFT) - 1), index >> ROW_SHIFT); }

vec4 table_at(int index) { return texelFetch(table, folded(index), 0); }

float ease(float x) { return smoothstep(0.0, 1.0, x); }

struct Ring {
    vec2 origin;      // The centre or, if that is outside the frame, a point in the frame.
    float per_pixel;  // 1 / half_width. The lengths below are in half widths, where the ring is round.
    float radius;
    vec2 from_center; // To the origin.
    float excess;     // |from_center|² - radius².
    float amplitude;
    vec3 tint;
    int profile;      // A named shape, a twist, or else where its knots or crests are in the table.

    // Most rings leave these as they are, and those that do not keep them further on in the table.
    vec4 oval;        // x from x, x from y, y from y, and the most that those stretch anything.
    vec3 arc;         // The weight is ease(dot(arc, vec3(outward, -1))).
    int mask;
    float relief;
    float glow;
};

const int twist = -1;

Ring ring_at(int index) {
    vec4 place = table_at(3 * index);
    vec4 look = table_at(3 * index + 1);
#if HAS_DETAIL
    vec4 detail = table_at(3 * index + 2);
#else
    vec4 detail = vec4(0.0);
#endif
    Ring ring = Ring(place.xy, place.z, place.w, detail.xy, detail.z, look.x, look.yzw, int(detail.w),
                     vec4(1.0, 0.0, 1.0, 1.0), vec3(0.0, 0.0, -1.0), -1, place.z, 0.0);
#if HAS_EXTRAS
    if (ring.profile < 0) {
        vec4 extras = table_at(-ring.profile);
#if HAS_OUTLINES
        ring.oval = table_at(1 - ring.profile);
        ring.arc = table_at(2 - ring.profile).xyz;
#endif
        ring.profile = int(extras.x);
        ring.mask = int(extras.y);
        ring.relief = extras.z;
        ring.glow = extras.w;
    }
#endif
    return ring;
}

// Gives u, which is -1 at the ring's inner edge and 1 at its outer.
float across_ring(Ring ring, vec2 position, out vec2 radial, out vec2 outward) {
    vec2 local = (position - ring.origin) * ring.per_pixel;
#if HAS_OUTLINES
    local = vec2(dot(ring.oval.xy, local), ring.oval.z * local.y);
#endif
#if HAS_DETAIL
    radial = local + ring.from_center;
#else
    radial = local;
#endif
    float squared = dot(radial, radial) + 1e-20;  // Keeps the centre finite.
    float inverse_distance = inversesqrt(squared);
    outward = radial * inverse_distance;
#if HAS_DETAIL
    // d - radius = (d² - radius²) / (d + radius), whose large terms were cancelled in doubles.
    return (dot(local, radial + ring.from_center) + ring.excess) / (squared * inverse_distance + ring.radius);
#else
    return squared * inverse_distance - ring.radius;
#endif
}

// A tile's list is a run of ring numbers, of which all but the last have this bit.
const uint has_more = 0x80000000u;
