// Runs in a page. It reads a model with three.js's loaders or with the package's reader, and gives a list of triangles:
// for each, its material as text, and the position, normal, texture coordinates and colour of its corners.
import * as three from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { MTLLoader } from "three/addons/loaders/MTLLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { PLYLoader } from "three/addons/loaders/PLYLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";

const gltf = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .setDRACOLoader(new DRACOLoader().setDecoderPath("/draco/").setWorkerLimit(1));

const wraps = {
  [three.RepeatWrapping]: "wrap",
  [three.ClampToEdgeWrapping]: "clamp",
  [three.MirroredRepeatWrapping]: "mirror",
};

const digestOf = ({ width, height, data }) => [width, height, data.reduce((sum, byte) => (31 * sum + byte) | 0, 0)];

function pixelsOf(image) {
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

async function loadObj(url) {
  const text = await (await fetch(url)).text();
  const library = /^mtllib (.*)/m.exec(text)?.[1];
  if (!library) return new OBJLoader().parse(text);
  const manager = new three.LoadingManager();
  const materials = await new MTLLoader(manager).setMaterialOptions({ side: three.DoubleSide }).loadAsync(library);
  await new Promise((resolve) => ((manager.onLoad = resolve), materials.preload()));
  return new OBJLoader().setMaterials(materials).parse(text);
}

async function load(url) {
  if (/\.gl(b|tf)$/.test(url)) return (await gltf.loadAsync(url)).scene;
  if (url.endsWith(".obj")) return loadObj(url);
  const geometry = await new (url.endsWith(".ply") ? PLYLoader : STLLoader)().loadAsync(url);
  if (url.endsWith(".stl")) geometry.deleteAttribute("normal");
  return new three.Mesh(geometry, new three.MeshStandardMaterial({ side: three.DoubleSide }));
}

function lookOf({ map, transparent, alphaTest, side, isMeshBasicMaterial }) {
  const texture = map && [digestOf(pixelsOf(map.image)), wraps[map.wrapS], wraps[map.wrapT]];
  return JSON.stringify([transparent, alphaTest, side === three.DoubleSide, !!isMeshBasicMaterial, texture]);
}

function cornerOf(mesh, { map, color, opacity }, toWorld, vertex) {
  const { attributes } = mesh.geometry;
  const tint = attributes.color
    ? [0, 1, 2, 3].map((i) => (i < attributes.color.itemSize ? attributes.color.getComponent(vertex, i) : 1))
    : [];
  const corner = {
    position: mesh.getVertexPosition(vertex, new three.Vector3()).applyMatrix4(toWorld).toArray(),
    color: [...color, opacity].map((part, i) => part * (tint[i] ?? 1)),
  };
  // three.js skins normals only in its shaders.
  if (attributes.normal && !mesh.isSkinnedMesh) {
    const normal = new three.Vector3().fromBufferAttribute(attributes.normal, vertex);
    corner.normal = normal.applyNormalMatrix(new three.Matrix3().getNormalMatrix(toWorld)).toArray();
  }
  if (map) {
    if (map.matrixAutoUpdate) map.updateMatrix();
    const [u, v] = new three.Vector2()
      .fromBufferAttribute(attributes[`uv${map.channel || ""}`], vertex)
      .applyMatrix3(map.matrix);
    corner.uv = [u, map.flipY ? 1 - v : v];
  }
  return corner;
}

function trianglesOf(mesh, toWorld) {
  const { index, attributes, groups } = mesh.geometry;
  const materials = [mesh.material].flat();
  const looks = materials.map(lookOf);
  const order = toWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  return Array.from({ length: (index ?? attributes.position).count / 3 }, (_, i) => {
    const which = materials.length > 1 ? groups.findLast(({ start }) => start <= 3 * i).materialIndex : 0;
    const vertices = order.map((k) => index?.getX(3 * i + k) ?? 3 * i + k);
    return { look: looks[which], corners: vertices.map((vertex) => cornerOf(mesh, materials[which], toWorld, vertex)) };
  });
}

export async function readWithThree(url) {
  const root = await load(url);
  root.updateMatrixWorld();
  return root.getObjectsByProperty("isMesh", true).flatMap((mesh) =>
    Array.from({ length: mesh.isInstancedMesh ? mesh.count : 1 }, (_, copy) => {
      const toNode = new three.Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(copy, toNode);
      return trianglesOf(mesh, toNode.premultiply(mesh.matrixWorld));
    }).flat(),
  );
}

/** `chunk` is the URL of the package's script that holds its reader. */
export async function readWithPackage(url, chunk) {
  const meshes = await (await import(chunk)).readGlb(url);
  return meshes.flatMap((mesh) => {
    const { alphaMode, alphaCutoff, doubleSided, unlit, texture, wrap } = mesh;
    const look = JSON.stringify([
      alphaMode === "blend",
      alphaMode === "mask" ? alphaCutoff : 0,
      doubleSided,
      unlit,
      texture && [digestOf(texture), ...wrap],
    ]);
    const corner = (vertex) => {
      const at = (numbers, size) => (numbers.length ? numbers.slice(size * vertex, size * (vertex + 1)) : undefined);
      const tint = [...(at(mesh.colors, 3) ?? [1, 1, 1]), mesh.alphas[vertex] ?? 1];
      const color = [...mesh.color, mesh.alpha].map((part, i) => part * tint[i]);
      return { position: at(mesh.positions, 3), normal: at(mesh.normals, 3), uv: texture && at(mesh.uvs, 2), color };
    };
    return Array.from({ length: mesh.indices.length / 3 }, (_, i) => ({
      look,
      corners: mesh.indices.slice(3 * i, 3 * i + 3).map(corner),
    }));
  });
}
