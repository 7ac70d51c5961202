// A model on a canvas of its own, with the core's gestures.
import type { Core, Node, Pointer } from "../core.js";
import { FlinchError } from "../errors.js";
import type { FullExports } from "../full.js";
import type { Scene } from "../generated/parameters.js";
import { createImage } from "../images.js";
import { contentSize } from "../overlay.js";
import { Player } from "../player.js";
import { present, type Seat } from "../stage.js";
import type { Pair, Pixels, Vector } from "../values.js";

/** In the order of the core's own enumerations. */
const edges = ["clamp", "mirror", "wrap"] as const;
const alphaModes = ["opaque", "mask", "blend"] as const;
const phases = ["pointerdown", "pointermove", "pointerup", "pointercancel"];
export const nudges = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter"];

export type Wrap = (typeof edges)[number];
export type AlphaMode = (typeof alphaModes)[number];

/** A material, less its texture. */
export interface Look {
  /** In linear light. */
  color?: Vector | undefined;
  wrap?: Pair<Wrap> | undefined;
  /** What alpha does, as in glTF. The default is "opaque". */
  alphaMode?: AlphaMode | undefined;
  /** From 0 to 1. It multiplies the texture's and the vertices'. */
  alpha?: number | undefined;
  /** For "mask". The default is 0.5. */
  alphaCutoff?: number | undefined;
  /** If false, a triangle shows only where its corners run anticlockwise. */
  doubleSided?: boolean | undefined;
  /** Shows its colour as it is, with no light or shade. */
  unlit?: boolean | undefined;
  /** An enlarged texture takes the nearest texel. */
  pixelated?: boolean | undefined;
}

/** Triangles with one material, in any units with y up. Each array is flat, as in a three.js attribute. */
export interface Mesh extends Look {
  positions: ArrayLike<number>;
  /** Without them it is smooth, and hard where faces meet at over 35°. */
  normals?: ArrayLike<number> | undefined;
  /** (0, 0) is a picture's top left. Without them, pictures are projected from the front. */
  uvs?: ArrayLike<number> | undefined;
  /** Red, green and blue, in linear light. */
  colors?: ArrayLike<number> | undefined;
  /** One for each vertex, from 0 to 1. */
  alphas?: ArrayLike<number> | undefined;
  /** Without them, each three positions are a triangle. */
  indices?: ArrayLike<number> | undefined;
  /** RGBA8 in sRGB, with straight alpha. */
  texture?: Pixels | undefined;
}

/** What a shape is made of. A text names a built-in one. */
export interface Makings {
  meshes: readonly Mesh[] | string;
  texture: Pixels | undefined;
  map: Pixels | undefined;
  scene: string | null;
}

/** Effects on a model. Lengths are its own units, and a percentage is of its diameter. */
export class Shape extends Player<FullExports> {
  readonly #canvas: HTMLCanvasElement;
  #model: Pointer = 0;
  #builds = 0;

  /** @internal */
  constructor(core: Core<FullExports>, canvas: HTMLCanvasElement, seat: Seat) {
    super(core, canvas, seat, core.api.create_for_model());
    this.#canvas = canvas;
  }

  /** Plays a scene, whose first `turn` and stretching `springy` the gestures then drive. */
  override async play(scene: Scene | string | URL): Promise<void> {
    await super.play(scene);
    if (this.#model) this.core.api.prepare(this.#model, this.now(), false, 0);
  }

  /** If the meshes are refused, the last ones stay. It gives way to a later call that plays its scene first. @internal */
  async build({ meshes, texture, map, scene }: Makings): Promise<void> {
    const { api } = this.core;
    const images = new Map<Pixels, Pointer>();
    const imageOf = (pixels?: Pixels): Pointer => {
      if (pixels && !images.has(pixels)) images.set(pixels, createImage(this.core, pixels));
      return (pixels && images.get(pixels)) ?? 0;
    };
    let model = api.create_model();
    try {
      if (typeof meshes !== "string") {
        for (const mesh of meshes) this.#add(model, mesh, imageOf(texture ?? mesh.texture));
      } else if (!api.add_builtin(model, [`builtin:${meshes}`], imageOf(texture))) {
        throw new FlinchError("unknown_name", `shape: got "${meshes}", expected springy, sphere, cube, disc or plane`);
      }
      const turn = ++this.#builds;
      await super.play(scene ?? {});
      if (turn !== this.#builds) return;
      api.prepare(model, this.now(), scene === null || !!map, imageOf(map));
      [model, this.#model] = [this.#model, model];
      this.wake();
    } finally {
      api.destroy_model(model);
      images.forEach((image) => api.destroy_image(image));
    }
  }

  /** Gives whether the shape took the event. @internal */
  point(type: string, event: PointerEvent): boolean {
    if (!this.#model) return false;
    const timeline = this.now();
    const box = this.#canvas.getBoundingClientRect();
    const [width, height] = this.extent();
    const delay = this.paused ? 0 : (event.timeStamp - this.tickedAt) / 1000;
    const [x, y] = [
      ((event.clientX - box.x) * width) / box.width || 0,
      ((event.clientY - box.y) * height) / box.height || 0,
    ];
    const phase = phases.indexOf(type);
    const isTaken = !!this.core.api.point(this.#model, timeline, width, height, phase, delay, x, y, event.pointerId);
    if (isTaken) this.#settle();
    return isTaken;
  }

  /** @internal */
  nudge(index: number): void {
    if (!this.#model) return;
    this.core.api.nudge(this.#model, this.now(), ...this.extent(), index);
    this.#settle();
  }

  /** @internal */
  extent(): Pair<number> {
    return contentSize(this.#canvas);
  }

  /** @internal */
  shows(): boolean {
    return !!this.#model;
  }

  /** The canvas keeps its last frame. @internal */
  rest(): void {
    return undefined;
  }

  /** @internal */
  draw(_extent: Pair<number>, [width, height]: Pair<number>): void {
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    present(this.core, canvas.getContext("2d") as CanvasRenderingContext2D, "srgb", (gl) => {
      gl.viewport(0, 0, width, height);
      gl.clear(gl.COLOR_BUFFER_BIT);
      this.core.api.draw_model(this.#model, this.now(), width, height);
    });
  }

  /** @internal */
  override free(): boolean {
    this.core.api.destroy_model(this.#model);
    this.#model = 0;
    return super.free();
  }

  /** With reduced motion the shape still follows a hand, and then is at rest at once. */
  #settle(): void {
    if (this.isCalm) this.core.api.skip_to_rest(this.now());
    this.wake();
  }

  #add(model: Pointer, mesh: Mesh, texture: Pointer): void {
    const floats = (numbers: ArrayLike<number> = []): Node => [
      numbers instanceof Float32Array ? numbers : Float32Array.from(numbers),
    ];
    const indices = Uint32Array.from(mesh.indices ?? []);
    const wrong = indices.findIndex((index, i) => index !== mesh.indices?.[i]);
    if (wrong >= 0) throw new FlinchError("bad_mesh", `indices[${wrong}]: expected a whole number from 0`);
    const [red, green, blue] = mesh.color ?? [1, 1, 1];
    const [u, v] = (mesh.wrap ?? ["wrap", "wrap"]).map((wrap) => edges.indexOf(wrap));
    if (u === undefined || v === undefined || u < 0 || v < 0)
      throw new FlinchError("unknown_name", "wrap: expected two of clamp, mirror or wrap");
    const alphaMode = alphaModes.indexOf(mesh.alphaMode ?? "opaque");
    if (alphaMode < 0) throw new FlinchError("unknown_name", "alphaMode: expected opaque, mask or blend");
    this.core.api.add_mesh(
      model,
      floats(mesh.positions),
      floats(mesh.normals),
      floats(mesh.uvs),
      floats(mesh.colors),
      floats(mesh.alphas),
      [indices],
      texture,
      red,
      green,
      blue,
      u,
      v,
      alphaMode,
      mesh.alpha ?? 1,
      mesh.alphaCutoff ?? 0.5,
      mesh.doubleSided ?? true,
      mesh.unlit ?? false,
      mesh.pixelated ?? false,
    );
  }
}
