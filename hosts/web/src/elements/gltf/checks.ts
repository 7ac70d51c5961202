// What glTF Transform takes on trust. It would hang on a cycle, and read past the end of a buffer view.
import { Accessor, GLB_BUFFER, type GLTF, type JSONDocument } from "@gltf-transform/core";

/** As in include/flinch/limits.hpp. */
export const limits = { vertices: 2 ** 24, triangles: 2 ** 25 };

function itemOf<Item>(list: readonly Item[] | undefined, index: number, name: string): Item {
  const item = list?.[index];
  if (item === undefined) throw new Error(`it names ${name} ${index}, but there are ${list?.length ?? 0}`);
  return item;
}

function checkHierarchy({ nodes = [] }: GLTF.IGLTF): void {
  const hasParent = new Set<number>();
  for (const child of nodes.flatMap(({ children = [] }) => children)) {
    itemOf(nodes, child, "node");
    if (hasParent.has(child)) throw new Error(`node ${child} has two parents`);
    hasParent.add(child);
  }
  // With one parent each, the nodes that no root reaches hang from a cycle.
  const reached = nodes.filter((_, index) => !hasParent.has(index));
  for (const { children = [] } of reached) for (const child of children) reached.push(itemOf(nodes, child, "node"));
  if (reached.length < nodes.length) throw new Error("a node is its own ancestor");
}

function checkReferences(json: GLTF.IGLTF): void {
  const check = (list: readonly unknown[] | undefined, index: number | undefined, name: string): unknown =>
    index === undefined || itemOf(list, index, name);
  check(json.scenes, json.scene, "scene");
  for (const { mesh, skin } of json.nodes ?? []) {
    check(json.meshes, mesh, "mesh");
    check(json.skins, skin, "skin");
  }
  for (const { attributes, targets = [], indices, material } of (json.meshes ?? []).flatMap((m) => m.primitives)) {
    check(json.materials, material, "material");
    for (const index of [indices, ...[attributes, ...targets].flatMap((set) => Object.values(set))])
      check(json.accessors, index, "accessor");
  }
}

function checkBounds({ json, resources }: JSONDocument): void {
  json.bufferViews?.forEach((view, index) => {
    const range = (view.extensions?.["EXT_meshopt_compression"] ?? view) as GLTF.IBufferView;
    const buffer = resources[itemOf(json.buffers, range.buffer, "buffer").uri ?? GLB_BUFFER];
    if (!((range.byteOffset ?? 0) + range.byteLength <= (buffer?.length ?? 0)))
      throw new Error(`buffer view ${index} runs past the end of its buffer`);
  });
  json.accessors?.forEach(({ bufferView, byteOffset = 0, count, type, componentType }, index) => {
    if (!(count <= 3 * limits.triangles)) throw new Error(`accessor ${index} is over the limit of elements`);
    if (bufferView === undefined) return;
    const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    const { byteStride = size, byteLength } = itemOf(json.bufferViews, bufferView, "buffer view");
    if (!(byteStride >= size && byteOffset >= 0 && byteOffset + (count - 1) * byteStride + size <= byteLength))
      throw new Error(`accessor ${index} runs past the end of its buffer view`);
  });
}

export function checkStructure(file: JSONDocument): void {
  checkHierarchy(file.json);
  checkReferences(file.json);
  checkBounds(file);
}
