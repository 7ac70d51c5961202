import { TextureInfo, type Material, type Texture } from "@gltf-transform/core";
import type { PBRSpecularGlossiness, Transform } from "@gltf-transform/extensions";

import type { AlphaMode, Look, Wrap } from "../shape.js";

/** A material, and the texture coordinates that its base colour reads. */
export interface MappedMaterial {
  look: Look;
  texture: Texture | null;
  uvSet: number;
  transformUv: (u: number, v: number) => [number, number];
}

export const clamp = (value: number): number => Math.min(Math.max(value, 0), 1);

const wrapOf = (mode: number | undefined): Wrap =>
  mode === TextureInfo.WrapMode.CLAMP_TO_EDGE
    ? "clamp"
    : mode === TextureInfo.WrapMode.MIRRORED_REPEAT
      ? "mirror"
      : "wrap";

/** Null gives glTF's default material. */
export function mappedMaterialOf(material: Material | null): MappedMaterial {
  const glossy = material?.getExtension<PBRSpecularGlossiness>("KHR_materials_pbrSpecularGlossiness");
  const [factor, texture, sampling] = glossy
    ? [glossy.getDiffuseFactor(), glossy.getDiffuseTexture(), glossy.getDiffuseTextureInfo()]
    : [material?.getBaseColorFactor(), material?.getBaseColorTexture(), material?.getBaseColorTextureInfo()];
  const [red, green, blue, alpha] = factor ?? [1, 1, 1, 1];
  const transform = sampling?.getExtension<Transform>("KHR_texture_transform");
  const [cos, sin] = [Math.cos(transform?.getRotation() ?? 0), Math.sin(transform?.getRotation() ?? 0)];
  const [scaleU, scaleV] = transform?.getScale() ?? [1, 1];
  const [offsetU, offsetV] = transform?.getOffset() ?? [0, 0];
  return {
    look: {
      color: [clamp(red), clamp(green), clamp(blue)],
      wrap: [wrapOf(sampling?.getWrapS()), wrapOf(sampling?.getWrapT())],
      alphaMode: (material?.getAlphaMode().toLowerCase() ?? "opaque") as AlphaMode,
      alpha: clamp(alpha),
      alphaCutoff: material?.getAlphaCutoff() ?? 0.5,
      doubleSided: material?.getDoubleSided() ?? false,
      unlit: !!material?.getExtension("KHR_materials_unlit"),
      pixelated: sampling?.getMagFilter() === TextureInfo.MagFilter.NEAREST,
    },
    texture: texture ?? null,
    uvSet: transform?.getTexCoord() ?? sampling?.getTexCoord() ?? 0,
    transformUv: (u, v) => [
      cos * scaleU * u + sin * scaleV * v + offsetU,
      cos * scaleV * v - sin * scaleU * u + offsetV,
    ],
  };
}
