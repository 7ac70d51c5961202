// Fetches a glTF file, and has glTF Transform parse and decompress it.
import { Logger, WebIO, type Document, type GLTF } from "@gltf-transform/core";
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRDracoMeshCompression,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsUnlit,
  KHRMeshQuantization,
  KHRTextureTransform,
} from "@gltf-transform/extensions";

import { download } from "../../errors.js";
import { checkStructure } from "./checks.js";

export interface Asset {
  json: GLTF.IGLTF;
  document: Document;
}

// io/model/gltf/asset.cpp has the same lists.
const honoured = [
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRDracoMeshCompression,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsUnlit,
  KHRMeshQuantization,
  KHRTextureTransform,
];

/** These decide neither shape nor base colour. */
const harmless = [
  "EXT_lights_ies",
  "EXT_lights_image_based",
  "KHR_animation_pointer",
  "KHR_lights_punctual",
  "KHR_materials_anisotropy",
  "KHR_materials_clearcoat",
  "KHR_materials_diffuse_transmission",
  "KHR_materials_dispersion",
  "KHR_materials_emissive_strength",
  "KHR_materials_ior",
  "KHR_materials_iridescence",
  "KHR_materials_sheen",
  "KHR_materials_specular",
  "KHR_materials_transmission",
  "KHR_materials_variants",
  "KHR_materials_volume",
  "KHR_xmp",
  "KHR_xmp_json_ld",
];

class DownloadingIO extends WebIO {
  protected override readURI(uri: string, type: "view"): Promise<Uint8Array<ArrayBuffer>>;
  protected override readURI(uri: string, type: "text"): Promise<string>;
  protected override async readURI(uri: string, type: "view" | "text"): Promise<Uint8Array | string> {
    const response = await download(uri);
    return type === "text" ? response.text() : new Uint8Array(await response.arrayBuffer());
  }
}

/** Each is fetched only for a file that uses it. */
async function decodersFor(used: readonly string[]): Promise<Record<string, unknown>> {
  const [draco, meshopt] = await Promise.all([
    used.includes(KHRDracoMeshCompression.EXTENSION_NAME) && import("./draco.js").then(({ start }) => start()),
    used.includes(EXTMeshoptCompression.EXTENSION_NAME) &&
      import("meshoptimizer/decoder").then(({ MeshoptDecoder }) => MeshoptDecoder.ready.then(() => MeshoptDecoder)),
  ]);
  return { "draco3d.decoder": draco, "meshopt.decoder": meshopt };
}

/**
 * Names each picture for warnings. glTF Transform fails on a texture with no picture, such as one that is only in
 * KTX2, so that gets an empty one. A WebP or AVIF picture later takes its place.
 */
function nameImages(json: GLTF.IGLTF): void {
  const images = (json.images ??= []);
  images.forEach((image, index) => (image.name = `images[${index}]`));
  json.textures?.forEach((texture, index) => {
    texture.source ??= images.push({ name: `textures[${index}].source`, uri: "" }) - 1;
  });
}

export async function readAsset(url: string): Promise<Asset> {
  const io = new DownloadingIO()
    .registerExtensions(honoured)
    .setStrictResources(false) // A missing picture gets only a warning.
    .setLogger(new Logger(Logger.Verbosity.SILENT));
  const file = await io.readAsJSON(url);
  const { json } = file;
  const required = (json.extensionsRequired ?? []).filter((name) => !harmless.includes(name));
  const unknown = required.find((name) => !honoured.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name));
  if (unknown !== undefined) throw new Error(`it needs the glTF extension "${unknown}"; export it without that`);
  json.extensionsRequired = required;
  json.animations = [];
  // Without these, glTF Transform takes the accessor's own offset for them.
  for (const { sparse } of json.accessors ?? []) {
    for (const part of sparse ? [sparse.indices, sparse.values] : []) part.byteOffset ??= 0;
  }
  checkStructure(file);
  nameImages(json);
  io.registerDependencies(await decodersFor(json.extensionsUsed ?? []));
  return { json, document: await io.readJSON(file) };
}
