// Morphs, skins and places the triangles of a primitive.
import { Primitive, type Accessor, type mat4, type PrimitiveTarget, type vec4 } from "@gltf-transform/core";

import { limits } from "./checks.js";
import { clamp, type MappedMaterial } from "./material.js";
import { identity, placementOf } from "./matrices.js";
import type { Pose } from "./nodes.js";

export type Arrays = Record<"positions" | "normals" | "uvs" | "colors" | "alphas" | "indices", number[]>;

/** The attributes of a primitive or of a morph target. */
type Attributes = Record<"positions" | "normals" | "uvs" | "colors", Accessor | null>;

/** Triangles before they are morphed, skinned or placed. */
export interface Geometry {
  material: MappedMaterial;
  attributes: Attributes;
  /** Equal for those that have the same attributes. */
  layout: string;
  targets: Attributes[];
  influences: { joints: Accessor; weights: Accessor }[];
  /** The accessors' elements that the triangles use, in order. */
  vertices: Uint32Array;
  /** Into `vertices`, three for each triangle. */
  corners: Uint32Array;
}

/** Points and lines give none. */
function cornersOf(primitive: Primitive, count: number): Uint32Array {
  const mode = primitive.getMode();
  if (!count || mode < (Primitive.Mode.TRIANGLES ?? 0)) return new Uint32Array();
  const indices = primitive.getIndices()?.getArray() as ArrayLike<number> | null | undefined;
  const length = indices?.length ?? count;
  const isList = mode === Primitive.Mode.TRIANGLES;
  const triangles = Math.max(isList ? Math.floor(length / 3) : length - 2, 0);
  return Uint32Array.from({ length: 3 * triangles }, (_, i) => {
    const [triangle, corner] = [Math.floor(i / 3), i % 3];
    const inFan = corner && triangle + corner;
    const inStrip = triangle + (corner && triangle % 2 ? 3 - corner : corner);
    const place = isList ? i : mode === Primitive.Mode.TRIANGLE_FAN ? inFan : inStrip;
    const index = indices?.[place] ?? place;
    if (!(index >= 0 && index < count)) throw new Error(`it has the index ${index}, but there are ${count} vertices`);
    return index;
  });
}

export function geometryOf(primitive: Primitive, material: MappedMaterial): Geometry {
  const count = primitive.getAttribute("POSITION")?.getCount() ?? 0;
  const attributeOf = (owner: Primitive | PrimitiveTarget, name: string): Accessor | null => {
    const accessor = owner.getAttribute(name);
    if (accessor && accessor.getCount() < count) throw new Error(`${name} has fewer elements than POSITION`);
    return accessor;
  };
  const attributesOf = (owner: Primitive | PrimitiveTarget): Attributes => ({
    positions: attributeOf(owner, "POSITION"),
    normals: attributeOf(owner, "NORMAL"),
    uvs: attributeOf(owner, `TEXCOORD_${material.uvSet}`),
    colors: attributeOf(owner, "COLOR_0"),
  });
  const influences: Geometry["influences"] = [];
  for (let set = 0; ; set++) {
    const [joints, weights] = [attributeOf(primitive, `JOINTS_${set}`), attributeOf(primitive, `WEIGHTS_${set}`)];
    if (!joints || !weights) break;
    influences.push({ joints, weights });
  }
  const stored = cornersOf(primitive, count);
  const vertices = Uint32Array.from(new Set(stored)).sort();
  const places = new Map(Array.from(vertices, (vertex, place) => [vertex, place]));
  const attributes = attributesOf(primitive);
  return {
    material,
    attributes,
    layout: Object.values(attributes)
      .map((accessor) => accessor?.getType())
      .join(),
    targets: primitive.listTargets().map(attributesOf),
    influences,
    vertices,
    corners: stored.map((vertex) => places.get(vertex) ?? 0),
  };
}

/** A small file can show one mesh many times over, so all is counted before any is copied. */
export function checkLimits(posed: readonly { pose: Pose; geometries: readonly Geometry[] }[]): void {
  let [vertices, triangles] = [0, 0];
  for (const { pose, geometries } of posed) {
    for (const geometry of geometries) {
      vertices += pose.copies * geometry.vertices.length;
      triangles += (pose.copies * geometry.corners.length) / 3;
    }
    if (vertices > limits.vertices || triangles > limits.triangles)
      throw new Error(`it is over the limit of ${limits.vertices} vertices or ${limits.triangles} triangles`);
  }
}

const elementOf = (accessor: Accessor, index: number): vec4 => accessor.getElement<vec4>(index, [0, 0, 0, 0]);

/**
 * The mean of the vertex's joints by their weights, whose sum may be off after quantization. A vertex with no
 * weight follows its first joint.
 */
function skinningMatrix({ influences }: Geometry, joints: readonly mat4[], vertex: number): mat4 {
  const indices = influences.flatMap((set) => elementOf(set.joints, vertex));
  const weights = influences.flatMap((set) => elementOf(set.weights, vertex));
  if (!weights.some(Boolean)) weights[0] = 1;
  const total = weights.reduce((sum, weight) => sum + weight);
  let mean = identity.map(() => 0);
  weights.forEach((weight, i) => {
    if (!weight) return;
    const joint = joints[indices[i] ?? 0];
    if (!joint) throw new Error(`a vertex has the joint ${indices[i]}, but its skin has ${joints.length}`);
    mean = joint.map((entry, k) => (mean[k] ?? 0) + (entry * weight) / total);
  });
  return mean as mat4;
}

/** A mirror keeps the front of each triangle outside. */
export function appendPosed(out: Arrays, geometry: Geometry, { morphs, joints }: Pose, toWorld: mat4): void {
  const { attributes, targets, corners } = geometry;
  const morphed = (name: keyof Attributes, vertex: number): vec4 | undefined => {
    if (!attributes[name]) return undefined;
    const value = elementOf(attributes[name], vertex);
    for (const { target, weight } of morphs) {
      const offsets = targets[target]?.[name];
      if (offsets) elementOf(offsets, vertex).forEach((offset, i) => (value[i] = (value[i] ?? 0) + weight * offset));
    }
    return value;
  };
  const base = out.positions.length / 3;
  const rigid = joints.length && geometry.influences.length ? undefined : placementOf(toWorld);
  const isMirrored: boolean[] = [];
  for (const vertex of geometry.vertices) {
    const placement = rigid ?? placementOf(skinningMatrix(geometry, joints, vertex));
    const [position, normal, uv, color] = (["positions", "normals", "uvs", "colors"] as const).map((name) =>
      morphed(name, vertex),
    );
    if (position) out.positions.push(...placement.position(position));
    if (normal) out.normals.push(...placement.normal(normal));
    if (uv) out.uvs.push(...geometry.material.transformUv(uv[0] || 0, uv[1] || 0));
    if (color) out.colors.push(...color.slice(0, 3).map(clamp));
    if (color && attributes.colors?.getType() === "VEC4") out.alphas.push(clamp(color[3]));
    isMirrored.push(placement.isMirrored);
  }
  for (let first = 0; first < corners.length; first += 3) {
    const [a = 0, b = 0, c = 0] = corners.subarray(first, first + 3);
    out.indices.push(base + a, base + (isMirrored[a] ? c : b), base + (isMirrored[a] ? b : c));
  }
}
