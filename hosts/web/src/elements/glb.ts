// Reads a GLB or glTF file, as io/model/gltf/ does. This is fetched only when an element has a `model`.
import type { Material, Primitive, Texture } from "@gltf-transform/core";

import { FlinchError } from "../errors.js";
import { readTexture } from "../images.js";
import type { Pixels } from "../values.js";
import { readAsset } from "./gltf/asset.js";
import { mappedMaterialOf, type MappedMaterial } from "./gltf/material.js";
import { posedMeshesOf } from "./gltf/nodes.js";
import { appendPosed, checkLimits, geometryOf, type Arrays } from "./gltf/pose.js";
import type { Mesh } from "./shape.js";

/** Calls `make` once for each key. */
function cached<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Value;
  };
}

/** One that is missing or cannot be decoded gets a warning. */
async function pixelsIn(url: string, texture: Texture): Promise<Pixels | undefined> {
  const [image, uri] = [texture.getImage(), texture.getURI()];
  let cause = uri ? "could not be fetched" : "names no PNG, JPEG, WebP or AVIF picture";
  try {
    if (image) return await readTexture(image);
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "InvalidStateError")) throw error;
    cause = "is not a picture that this browser reads";
  }
  console.warn(`${url}: ${uri || texture.getName()} ${cause}; drawing without this texture`);
  return undefined;
}

async function readMeshes(url: string): Promise<Mesh[]> {
  const materialOf = cached((material: Material | null) => mappedMaterialOf(material));
  const geometryFor = cached((primitive: Primitive) => geometryOf(primitive, materialOf(primitive.getMaterial())));
  const posed = posedMeshesOf(await readAsset(url)).map(({ mesh, pose }) => ({
    pose,
    geometries: mesh
      .listPrimitives()
      .map(geometryFor)
      .filter(({ corners }) => corners.length),
  }));
  checkLimits(posed);

  // One mesh for each material and set of attributes.
  const meshes: [MappedMaterial, Arrays][] = [];
  const arraysFor = cached((material: MappedMaterial) =>
    cached<string, Arrays>(() => {
      const arrays = { positions: [], normals: [], uvs: [], colors: [], alphas: [], indices: [] };
      meshes.push([material, arrays]);
      return arrays;
    }),
  );
  for (const { pose, geometries } of posed) {
    for (const toWorld of pose.placements()) {
      for (const geometry of geometries)
        appendPosed(arraysFor(geometry.material)(geometry.layout), geometry, pose, toWorld);
    }
  }

  const pixelsOf = cached((texture: Texture | null) => (texture ? pixelsIn(url, texture) : undefined));
  return Promise.all(
    meshes.map(async ([{ look, texture }, arrays]) => ({ ...arrays, ...look, texture: await pixelsOf(texture) })),
  );
}

export async function readGlb(url: string): Promise<Mesh[]> {
  try {
    return await readMeshes(url);
  } catch (error) {
    if (error instanceof FlinchError && error.code === "load_failure") throw error;
    throw new FlinchError("bad_mesh", `${url}: not a GLB file that Flinch reads: ${(error as Error).message}`);
  }
}
