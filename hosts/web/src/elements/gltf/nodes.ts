// The node hierarchy, at rest.
import type { mat4, Mesh, Node, Skin, vec3, vec4 } from "@gltf-transform/core";
import type { InstancedMesh } from "@gltf-transform/extensions";

import type { Asset } from "./asset.js";
import { compose, identity, multiply } from "./matrices.js";

/** What a node does to the primitives of its mesh. */
export interface Pose {
  /** Those that are not zero. */
  morphs: { target: number; weight: number }[];
  /** For each joint, from the mesh's space to the world. They take the place of a placement. */
  joints: readonly mat4[];
  copies: number;
  /** For each copy, from the mesh's space to the world. */
  placements(): Iterable<mat4>;
}

/** Each node comes before its children, and comes once. */
function descendFrom(roots: readonly Node[]): Node[] {
  const order = new Set<Node>();
  const stack = [...roots].reverse();
  for (let node; (node = stack.pop());) {
    if (order.has(node)) continue;
    order.add(node);
    for (const child of node.listChildren().reverse()) stack.push(child);
  }
  return [...order];
}

function instancesOf(node: Node, toWorld: mat4): Pick<Pose, "copies" | "placements"> {
  const instances = node.getExtension<InstancedMesh>("EXT_mesh_gpu_instancing");
  const [translations, rotations, scales] = ["TRANSLATION", "ROTATION", "SCALE"].map((name) =>
    instances?.getAttribute(name),
  );
  const copies = (translations ?? rotations ?? scales)?.getCount() ?? 1;
  return {
    copies,
    *placements() {
      for (let i = 0; i < copies; i++) {
        const toNode = compose(
          translations?.getElement<vec3>(i, [0, 0, 0]) ?? [0, 0, 0],
          rotations?.getElement<vec4>(i, [0, 0, 0, 1]) ?? [0, 0, 0, 1],
          scales?.getElement<vec3>(i, [1, 1, 1]) ?? [1, 1, 1],
        );
        yield multiply(toWorld, toNode);
      }
    },
  };
}

/** The meshes of the default scene. A file with no scene shows all its nodes. */
export function posedMeshesOf({ json, document }: Asset): { mesh: Mesh; pose: Pose }[] {
  const root = document.getRoot();
  const nodes = root.listNodes();
  // glTF Transform splits a matrix into parts, which loses any shear, and fails on a scale of zero.
  const matrices = new Map(nodes.map((node, index) => [node, json.nodes?.[index]?.matrix as mat4 | undefined]));
  const roots = nodes.filter((node) => !node.getParentNode());
  const worlds = new Map<Node | null, mat4>();
  const toWorld = (node: Node | null): mat4 => worlds.get(node) ?? identity;
  for (const node of descendFrom(roots)) {
    const toParent = matrices.get(node) ?? compose(node.getTranslation(), node.getRotation(), node.getScale());
    worlds.set(node, multiply(toWorld(node.getParentNode()), toParent));
  }

  const jointsOf = (skin: Skin): mat4[] =>
    skin
      .listJoints()
      .map((joint, i) =>
        multiply(toWorld(joint), skin.getInverseBindMatrices()?.getElement<mat4>(i, [...identity]) ?? identity),
      );
  const skins = new Map<Skin | null, mat4[]>(root.listSkins().map((skin) => [skin, jointsOf(skin)]));

  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  return descendFrom(scene?.listChildren() ?? roots).flatMap((node) => {
    const mesh = node.getMesh();
    if (!mesh) return [];
    const weights = node.getWeights().length ? node.getWeights() : mesh.getWeights();
    const morphs = weights.map((weight, target) => ({ target, weight })).filter(({ weight }) => weight);
    return { mesh, pose: { morphs, joints: skins.get(node.getSkin()) ?? [], ...instancesOf(node, toWorld(node)) } };
  });
}
