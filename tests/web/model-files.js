// Model files for the tests, from writers that have nothing in common with Flinch. Each function gives a file's name.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { Document, NodeIO, Primitive, TextureInfo } from "@gltf-transform/core";
import * as extensions from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { PNG } from "pngjs";
import { Float32BufferAttribute, Mesh, TorusGeometry } from "three";
import { OBJExporter } from "three/addons/exporters/OBJExporter.js";
import { PLYExporter } from "three/addons/exporters/PLYExporter.js";
import { STLExporter } from "three/addons/exporters/STLExporter.js";

import { app, checkout, file, paint, readPng } from "./files.js";

const torus = new TorusGeometry(1, 0.4, 4, 5);
const { position, normal, uv } = torus.attributes;
const perVertex = (valuesAt) =>
  Array.from({ length: position.count }, (_, i) => valuesAt(uv.getX(i), uv.getY(i))).flat();
torus.setAttribute(
  "color",
  new Float32BufferAttribute(
    perVertex((u, v) => [u, v, 0.5]),
    3,
  ),
);

export const skin = paint(4, 2, (x, y) => [60 * x, 200 * y, 90, 255]);

/** The same, with a gamma that a reader of glTF must ignore. */
const taggedSkin = file("png", PNG.sync.write({ ...readPng(skin), gamma: 1 }));

/** Six tori, which between them use all of glTF that decides shape or base colour. */
export function showcase(texture = taggedSkin) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const floats = (type, numbers) => accessor(type, Float32Array.from(numbers));
  const scene = document.createScene();
  const add = (translation, material) => {
    const primitive = document
      .createPrimitive()
      .setAttribute("POSITION", floats("VEC3", position.array))
      .setAttribute("NORMAL", floats("VEC3", normal.array))
      .setIndices(accessor("SCALAR", torus.index.array.slice()))
      .setMaterial(material);
    const node = document
      .createNode()
      .setTranslation(translation)
      .setMesh(document.createMesh().addPrimitive(primitive));
    scene.addChild(node);
    return { primitive, node };
  };
  const material = (color) => document.createMaterial().setBaseColorFactor(color);

  const isWebp = texture.endsWith(".webp");
  if (isWebp) document.createExtension(extensions.EXTTextureWebP).setRequired(true);
  const image = document
    .createTexture()
    .setMimeType(isWebp ? "image/webp" : "image/png")
    .setImage(fs.readFileSync(path.join(app, texture)));
  const textured = material([1, 0.8, 1, 1]).setBaseColorTexture(image);
  const transform = document.createExtension(extensions.KHRTextureTransform).createTransform();
  textured
    .getBaseColorTextureInfo()
    .setWrapT(TextureInfo.WrapMode.MIRRORED_REPEAT)
    .setExtension("KHR_texture_transform", transform.setOffset([0.25, 0.5]).setScale([2, 2]).setRotation(0.5));
  add([0, 0, 0], textured).primitive.setAttribute("TEXCOORD_0", floats("VEC2", uv.array));

  const mirrored = add([3, 0, 0], material([1, 1, 1, 0.8]).setAlphaMode("BLEND").setDoubleSided(true));
  mirrored.primitive.setAttribute(
    "COLOR_0",
    floats(
      "VEC4",
      perVertex((u, v) => [u, v, 0.5, 0.9 - u / 2]),
    ),
  );
  const parent = document.createNode().setRotation([0, 0, 0.6, 0.8]).setScale([-1, 0.8, 1.2]);
  scene.addChild(parent.addChild(mirrored.node));

  const morphed = add([3, 0, 0], material([0, 0.5, 1, 0.6]).setAlphaMode("MASK").setAlphaCutoff(0.25));
  const offsets = floats(
    "VEC3",
    perVertex((u) => [0, 0, u > 0.5 ? 1 : 0]),
  ).setSparse(true);
  morphed.primitive.addTarget(document.createPrimitiveTarget().setAttribute("POSITION", offsets));
  morphed.node.getMesh().setWeights([0.75]);

  const unlit = document.createExtension(extensions.KHRMaterialsUnlit).createUnlit();
  const skinned = add([0, 0, 0], material([1, 0.5, 0, 1]).setExtension("KHR_materials_unlit", unlit));
  const joints = [document.createNode().setTranslation([0, 3, 0]), document.createNode().setRotation([0.6, 0, 0, 0.8])];
  scene.addChild(joints[0].addChild(joints[1]));
  const inverses = [0, -0.5].flatMap((y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1]);
  skinned.node.setSkin(
    document.createSkin().addJoint(joints[0]).addJoint(joints[1]).setInverseBindMatrices(floats("MAT4", inverses)),
  );
  skinned.primitive
    .setAttribute("JOINTS_0", accessor("VEC4", Uint8Array.from(perVertex(() => [0, 1, 0, 0]))))
    .setAttribute(
      "WEIGHTS_0",
      floats(
        "VEC4",
        perVertex((u) => [1 - u, u, 0, 0]),
      ),
    );

  const copies = document.createExtension(extensions.EXTMeshGPUInstancing).createInstancedMesh();
  copies
    .setAttribute("TRANSLATION", floats("VEC3", [0, 0, 0, 0, 3, 1]))
    .setAttribute("ROTATION", floats("VEC4", [0, 0, 0, 1, 0, 0.6, 0, 0.8]));
  add([-4.5, 0, 0], material([0, 1, 0, 1])).node.setExtension("EXT_mesh_gpu_instancing", copies);

  const light = document.createExtension(extensions.KHRLightsPunctual).setRequired(true).createLight();
  parent.setExtension("KHR_lights_punctual", light.setType("point"));
  return document;
}

/** Leaves three triangles of each mesh, as strips and fans in turn. */
export function asStripsAndFans(document) {
  const { TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
  for (const [i, mesh] of document.getRoot().listMeshes().entries()) {
    const [primitive] = mesh.listPrimitives();
    primitive
      .setMode(i % 2 ? TRIANGLE_FAN : TRIANGLE_STRIP)
      .getIndices()
      .setArray(Uint16Array.of(0, 6, 1, 7, 2));
  }
  return document;
}

const io = new NodeIO()
  .registerExtensions(extensions.ALL_EXTENSIONS)
  .registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });

export async function saved(document, extension) {
  const name = file(extension);
  await io.write(path.join(app, name), document);
  return name;
}

export function withDraco(document) {
  document.createExtension(extensions.KHRDracoMeshCompression).setRequired(true);
  return document;
}

export function gltfpack(input, extension, ...options) {
  const name = file(extension);
  execFileSync(path.join(checkout, "node_modules/.bin/gltfpack"), ["-i", input, "-o", name, ...options], { cwd: app });
  return name;
}

const exported = (extension, data) => file(extension, data instanceof ArrayBuffer ? new DataView(data) : data);

export const obj = () => exported("obj", new OBJExporter().parse(new Mesh(torus)));
export const ply = (options) => exported("ply", new PLYExporter().parse(new Mesh(torus), undefined, options));
export const stl = (options) => exported("stl", new STLExporter().parse(new Mesh(torus), options));
