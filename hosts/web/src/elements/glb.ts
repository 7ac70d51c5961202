// Reads a GLB file. This is fetched only when an element has a `model`.
import { Logger, Primitive, TextureInfo, WebIO, type Accessor, type mat4, type Texture } from "@gltf-transform/core";
import { KHRMeshQuantization, KHRTextureTransform, type Transform } from "@gltf-transform/extensions";

import { download, FlinchError } from "../errors.js";
import { readImage } from "../images.js";
import type { Pixels, Vector } from "../values.js";
import type { Mesh, Wrap } from "./shape.js";

/** `width` numbers for each element, as `change` leaves them. */
function numbersOf(
  accessor: Accessor | null,
  width: number,
  change: (element: Vector) => readonly number[] = (same) => same,
): Float32Array | undefined {
  if (!accessor) return undefined;
  const numbers = new Float32Array(width * accessor.getCount());
  for (let i = 0; i < accessor.getCount(); i++) {
    numbers.set(change(accessor.getElement<[number, number, number]>(i, [0, 0, 0])).slice(0, width), i * width);
  }
  return numbers;
}

function trianglesOf(primitive: Primitive, count: number, isMirrored: boolean): Uint32Array {
  const order =
    (primitive.getIndices()?.getArray() as ArrayLike<number> | null | undefined) ??
    Uint32Array.from({ length: count }, (_, i) => i);
  const mode = primitive.getMode();
  const isList = mode === Primitive.Mode.TRIANGLES;
  const indices = new Uint32Array(3 * Math.max(isList ? Math.floor(order.length / 3) : order.length - 2, 0));
  for (let i = 0; 3 * i < indices.length; i++) {
    const odd = i % 2;
    const corners = isList
      ? [3 * i, 3 * i + 1, 3 * i + 2]
      : mode === Primitive.Mode.TRIANGLE_FAN
        ? [0, i + 1, i + 2]
        : [i, i + 1 + odd, i + 2 - odd];
    if (isMirrored) corners.reverse();
    indices.set(
      corners.map((corner) => order[corner] ?? 0),
      3 * i,
    );
  }
  return indices;
}

const cross = ([a, b, c]: Vector, [x, y, z]: Vector): Vector => [b * z - c * y, c * x - a * z, a * y - b * x];

/** The sum of three axes, each times its share of `v`. */
const along = ([x, y, z]: readonly [Vector, Vector, Vector], v: Vector, origin: Vector = [0, 0, 0]): number[] =>
  ([0, 1, 2] as const).map((i) => origin[i] + x[i] * v[0] + y[i] * v[1] + z[i] * v[2]);

const wrapOf = (mode: number | undefined): Wrap =>
  mode === TextureInfo.WrapMode.CLAMP_TO_EDGE
    ? "clamp"
    : mode === TextureInfo.WrapMode.MIRRORED_REPEAT
      ? "mirror"
      : "wrap";

function meshOf(primitive: Primitive, m: mat4, textures: Map<Texture, Pixels>): Mesh | undefined {
  const positions = primitive.getAttribute("POSITION");
  if (!positions || primitive.getMode() < (Primitive.Mode.TRIANGLES ?? 0)) return undefined;
  const [x, y, z]: [Vector, Vector, Vector] = [
    [m[0], m[1], m[2]],
    [m[4], m[5], m[6]],
    [m[8], m[9], m[10]],
  ];
  const [across, up, ahead] = cross(y, z);
  const sign = Math.sign(x[0] * across + x[1] * up + x[2] * ahead);

  const material = primitive.getMaterial();
  const texture = material?.getBaseColorTexture();
  const sampling = material?.getBaseColorTextureInfo();
  const transform = sampling?.getExtension<Transform>("KHR_texture_transform");
  const [cos, sin] = [Math.cos(transform?.getRotation() ?? 0), Math.sin(transform?.getRotation() ?? 0)];
  const [scaleU, scaleV] = transform?.getScale() ?? [1, 1];
  const [offsetU, offsetV] = transform?.getOffset() ?? [0, 0];
  const [red, green, blue] = material?.getBaseColorFactor() ?? [1, 1, 1];
  return {
    positions: numbersOf(positions, 3, (point) => along([x, y, z], point, [m[12], m[13], m[14]])) ?? [],
    normals: numbersOf(primitive.getAttribute("NORMAL"), 3, (normal) => {
      const turned = along([cross(y, z), cross(z, x), cross(x, y)], normal);
      return turned.map((part) => (sign * part) / Math.hypot(...turned) || 0);
    }),
    uvs: numbersOf(
      primitive.getAttribute(`TEXCOORD_${transform?.getTexCoord() ?? sampling?.getTexCoord() ?? 0}`),
      2,
      ([u, v]) => [cos * scaleU * u + sin * scaleV * v + offsetU, cos * scaleV * v - sin * scaleU * u + offsetV],
    ),
    colors: numbersOf(primitive.getAttribute("COLOR_0"), 3),
    indices: trianglesOf(primitive, positions.getCount(), sign < 0),
    color: [red, green, blue],
    texture: texture ? textures.get(texture) : undefined,
    wrap: [wrapOf(sampling?.getWrapS()), wrapOf(sampling?.getWrapT())],
  };
}

export async function readGlb(url: string): Promise<Mesh[]> {
  const bytes = new Uint8Array(await (await download(url)).arrayBuffer());
  try {
    const io = new WebIO()
      .registerExtensions([KHRMeshQuantization, KHRTextureTransform])
      .setLogger(new Logger(Logger.Verbosity.SILENT));
    const root = (await io.readBinary(bytes)).getRoot();
    const textures = new Map<Texture, Pixels>();
    for (const material of root.listMaterials()) {
      const texture = material.getBaseColorTexture();
      const image = texture?.getImage();
      if (texture && image && !textures.has(texture)) textures.set(texture, await readImage(new Blob([image]), true));
    }
    const meshes: Mesh[] = [];
    (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
      for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
        const mesh = meshOf(primitive, node.getWorldMatrix(), textures);
        if (mesh?.indices?.length) meshes.push(mesh);
      }
    });
    return meshes;
  } catch (error) {
    throw new FlinchError(
      "bad_mesh",
      `${url}: not a GLB file that Flinch reads, which is one with no compression: ${(error as Error).message}`,
    );
  }
}
