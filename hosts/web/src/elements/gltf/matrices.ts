// 4x4 matrices, by columns.
import { MathUtils, type mat4, type vec3, type vec4 } from "@gltf-transform/core";

export const identity: mat4 = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function multiply(a: mat4, b: mat4): mat4 {
  const entry = (row: number, column: number): number =>
    [0, 1, 2, 3].reduce((sum, k) => sum + (a[4 * k + row] ?? 0) * (b[4 * column + k] ?? 0), 0);
  return identity.map((_, i) => entry(i % 4, i >> 2)) as mat4;
}

/** Quantized rotations are not quite of unit length. */
export function compose(translation: vec3, rotation: vec4, scale: vec3): mat4 {
  const unit = rotation.map((part) => part / Math.hypot(...rotation) || 0) as vec4;
  return MathUtils.compose(translation, unit, scale, [...identity]);
}

const cross = ([a, b, c]: vec3, [x, y, z]: vec3): vec3 => [b * z - c * y, c * x - a * z, a * y - b * x];

/** The sum of three axes, each times its share of `v`. */
const along = ([x, y, z]: readonly [vec3, vec3, vec3], v: vec4, origin: vec3 = [0, 0, 0]): number[] =>
  ([0, 1, 2] as const).map((i) => origin[i] + x[i] * v[0] + y[i] * v[1] + z[i] * v[2]);

/** Where a vertex goes, with what follows for its normal and its triangles. */
export interface Placement {
  position(stored: vec4): number[];
  /** Zero, which asks for a normal to be made, if there is no direction. */
  normal(stored: vec4): number[];
  isMirrored: boolean;
}

export function placementOf(m: mat4): Placement {
  const [x, y, z]: [vec3, vec3, vec3] = [
    [m[0], m[1], m[2]],
    [m[4], m[5], m[6]],
    [m[8], m[9], m[10]],
  ];
  const cofactors = [cross(y, z), cross(z, x), cross(x, y)] as const;
  const isMirrored = x[0] * cofactors[0][0] + x[1] * cofactors[0][1] + x[2] * cofactors[0][2] < 0;
  return {
    position: (stored) => along([x, y, z], stored, [m[12], m[13], m[14]]),
    normal(stored) {
      const turned = along(cofactors, stored);
      const length = (isMirrored ? -1 : 1) * Math.hypot(...turned);
      return turned.map((part) => part / length || 0);
    },
    isMirrored,
  };
}
