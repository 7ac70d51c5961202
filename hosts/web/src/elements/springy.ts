import type { FullExports } from "../full.js";
import { readImage } from "../images.js";
import { coreFor, sit } from "../stage.js";
import { onChange, reflect } from "./attributes.js";
import { FlinchElement } from "./base.js";
import { nudges, Shape, type Makings, type Mesh } from "./shape.js";

const style = `
  :host { display: inline-block; position: relative; width: 300px; max-width: 100%; aspect-ratio: 1; -webkit-tap-highlight-color: transparent }
  :host([touch-action="none" i]) { touch-action: none }
  :host([touch-action="pan-y" i]) { touch-action: pan-y pinch-zoom }
  canvas, img { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: contain; user-select: none; -webkit-user-select: none }
`;

/** Keeps the last that it read, so that changing one attribute does not fetch the others again. */
const readerOf = <Value>(read: (url: string) => Promise<Value>): ((url: string | null) => Promise<Value | undefined>) =>
  onChange(async (url: string | null) => (url ? read(url) : undefined));

/** A shape that a finger turns, stretches and pokes. */
export class FlinchSpringy extends FlinchElement<Shape> {
  static readonly observedAttributes = ["alt", "shape", "model", "texture", "map", "scene"];
  static {
    reflect(this, this.observedAttributes);
  }

  declare alt: string | null;
  declare shape: "springy" | "sphere" | "cube" | "disc" | "plane" | null;
  /** The URL of a GLB or glTF file. */
  declare model: string | null;
  declare texture: string | null;
  /** Its blue channel raises the shape, and weighs the stretch. */
  declare map: string | null;
  /** The URL or the text of a scene, in place of the default springs. */
  declare scene: string | null;

  readonly #canvas = document.createElement("canvas");
  readonly #fallback = document.createElement("slot");
  #meshes: readonly Mesh[] | Mesh | undefined;
  #held: PointerEvent | undefined;
  readonly #readModel = readerOf(async (url) => (await import("./glb.js")).readGlb(url));
  readonly #readTexture = readerOf((url) => readImage(url, true));
  readonly #readMap = readerOf((url) => readImage(url));

  constructor() {
    super(style);
    this.root.append(this.#fallback, this.#canvas);
    const canvas = this.#canvas;
    canvas.onpointerdown = (event) => {
      if (event.button || !this.fx?.point(event.type, event)) return;
      this.#held = event;
      if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
      canvas.style.cursor = "grabbing";
    };
    canvas.onpointermove = (event) => {
      if (event.pointerId !== this.#held?.pointerId) return;
      // Each sample counts towards the speed at which it is let go.
      const samples = "getCoalescedEvents" in event ? event.getCoalescedEvents() : [];
      for (const sample of samples.length ? samples : [event]) this.fx?.point(event.type, sample);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (event.pointerId === this.#held?.pointerId) this.#letGo(event.type, event);
    };
    // This follows pointerdown, by when it is known whether the finger is on the shape.
    const claim = (event: TouchEvent): void => {
      if (this.#held !== undefined && this.getAttribute("touch-action")?.toLowerCase() !== "pan-y" && event.cancelable)
        event.preventDefault();
    };
    canvas.addEventListener("touchstart", claim, { passive: false });
    this.addEventListener("keydown", (event) => {
      const index = nudges.indexOf(event.key === " " ? "Enter" : event.key);
      if (index < 0 || !this.fx || event.target !== this || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.fx.nudge(index);
    });
  }

  /** The caller's own vertex arrays, in place of `model` and `shape`. */
  get mesh(): readonly Mesh[] | Mesh | undefined {
    return this.#meshes;
  }
  set mesh(meshes: readonly Mesh[] | Mesh | undefined) {
    this.#meshes = meshes;
    this.update();
  }

  /** @internal */
  override connectedCallback(): void {
    // With the role of an image, screen readers would keep the arrow keys for themselves.
    this.role ??= "application";
    this.ariaLabel ??= "A springy shape";
    this.ariaDescription ??= "Arrow keys turn and stretch it, and Enter pokes it.";
    super.connectedCallback();
  }

  /** The pointer's later events would go elsewhere. @internal */
  override disconnectedCallback(): void {
    if (this.#held) this.#letGo("pointercancel", this.#held);
    super.disconnectedCallback();
  }

  /** @internal */
  async setUp(signal: AbortSignal): Promise<void> {
    try {
      const [fx, makings] = await Promise.all([this.playerOn(this.#canvas, () => this.#start()), this.#gather()]);
      signal.throwIfAborted();
      await fx.build(makings);
    } finally {
      if (!signal.aborted) this.#showFallback(!this.fx?.shows());
    }
  }

  #letGo(type: string, event: PointerEvent): void {
    this.#held = undefined;
    this.#canvas.style.cursor = "";
    this.fx?.point(type, event);
  }

  async #start(): Promise<Shape> {
    const { full } = await import("../full.js");
    const seat = sit();
    return new Shape(await coreFor<FullExports>(full, seat), this.#canvas, seat);
  }

  async #gather(): Promise<Makings> {
    const own = this.#meshes && [this.#meshes].flat();
    const isDefault = !own && !this.model && !this.shape && this.scene === null;
    const [model, texture, map] = await Promise.all([
      this.#readModel(own ? null : this.model),
      this.#readTexture(this.texture),
      this.#readMap(this.map ?? (isDefault ? "builtin:disc-map" : null)),
    ]);
    return { meshes: own ?? model ?? this.shape?.toLowerCase() ?? "springy", texture, map, scene: this.scene };
  }

  /** Where there is no shape to show, the element's children show, or else its texture. */
  #showFallback(isShown: boolean): void {
    this.#fallback.style.display = isShown ? "" : "none";
    this.#canvas.style.display = isShown ? "none" : "";
    const src = isShown && this.texture;
    this.#fallback.replaceChildren(...(src ? [Object.assign(new Image(), { src, alt: "" })] : []));
  }
}
