import { attach, type Attachment } from "../attach.js";
import { announce, FlinchError } from "../errors.js";
import type { Source } from "../fit.js";
import { effectTraits, presetTypes, type Effect } from "../generated/parameters.js";
import type { Handle } from "../timeline.js";
import type { Pair } from "../values.js";
import { onChange, reflect } from "./attributes.js";
import { FlinchElement } from "./base.js";

const style = `
  :host { display: inline-block; max-width: 100%; -webkit-tap-highlight-color: transparent }
  img { display: block; min-width: 100%; max-width: 100%; min-height: 100%; max-height: 100% }
  img { object-fit: inherit; object-position: inherit; border-radius: inherit }
  img[width] { height: auto }
`;

const forImage = ["crossorigin", "loading", "sizes", "srcset", "src", "alt", "width", "height"];
const ofOwn = ["effect", "scene", "trigger"];

/** A trail of waves is weaker than a click, and spaced by this share of the shorter side. */
const trail = { strength: 0.4, spacing: 0.08 };

async function effectFrom(text: string): Promise<Effect> {
  if (text.startsWith("{")) return (await import("../scene-files.js")).parseJson(text, "effect: ") as Effect;
  return (Object.hasOwn(presetTypes, text.toLowerCase()) ? { preset: text } : { type: text }) as Effect;
}

/** Of an effect that the core has accepted, whose names may be in any letter case. */
function typeOf({ type, preset }: Effect): keyof typeof effectTraits {
  if (type) return type.toLowerCase() as typeof type;
  return preset ? presetTypes[preset.toLowerCase() as typeof preset] : "shockwave";
}

/** A picture that ripples where it is clicked. A child `<img>`, `<video>` or `<canvas>` may take the place of `src`. */
export class FlinchPicture extends FlinchElement<Attachment> {
  static readonly observedAttributes = [...forImage, ...ofOwn];
  static {
    reflect(this, this.observedAttributes);
  }

  declare src: string | null;
  declare alt: string | null;
  /** A type, a preset, or an effect as JSON. */
  declare effect: string | null;
  /** The URL or the text of a scene to play. */
  declare scene: string | null;
  declare trigger: "click" | "hover" | null;

  readonly #image = document.createElement("img");
  readonly #play = onChange((fx: Attachment, scene: string | null) => fx.play(scene ?? {}));
  #effect: Effect | undefined;
  #isEndless = false;
  #steady: Handle | undefined;
  #lens: Handle | undefined;
  #lastWave: Pair<number> | undefined;

  constructor() {
    super(style);
    const slot = document.createElement("slot");
    slot.onslotchange = () => {
      if (this.#source() !== this.fx?.element) this.update();
    };
    this.#image.part.add("image");
    this.root.append(this.#image, slot);

    // A finger that comes down may be about to scroll, so it counts once it has tapped.
    let hasPressed = false;
    this.addEventListener("pointerdown", (event) => {
      hasPressed = event.pointerType !== "touch";
      if (hasPressed && !event.button) this.#strike(this.#pointOf(event));
    });
    this.addEventListener("click", (event) => {
      if (!event.detail) this.#strike();
      else if (!hasPressed) this.#strike(this.#pointOf(event));
    });
    this.addEventListener("keydown", (event) => {
      if (event.target !== this || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      this.click();
    });
    this.addEventListener("pointermove", (event) => this.#hover(this.#pointOf(event)));
    this.addEventListener("pointerleave", () => this.#leave());
  }

  /** @internal */
  override connectedCallback(): void {
    this.role ??= "button";
    super.connectedCallback();
    this.#showImage();
  }

  /** @internal */
  override attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    // The first attributes wait for the rest, since `crossorigin` and `loading` must come before `src`.
    if (this.isConnected) this.#showImage();
    super.attributeChangedCallback(name, before, value);
  }

  /** @internal */
  async setUp(signal: AbortSignal): Promise<void> {
    const source = this.#source();
    this.#image.style.display = source === this.#image ? "" : "none";
    this.#effect = undefined;
    const fx = await this.playerOn(source, () => attach(source));
    signal.throwIfAborted();
    await Promise.all([this.#play(fx, this.scene), this.#takeEffect(fx, signal)]);
  }

  async #takeEffect(fx: Attachment, signal: AbortSignal): Promise<void> {
    if (!/^(click|hover)$/i.test(this.trigger ?? "click"))
      throw new FlinchError("unknown_name", `trigger: got "${this.trigger ?? ""}", expected click or hover`);

    this.#steady?.remove();
    const effect = await effectFrom(this.effect?.trim() || "ripple");
    const { image, map, mask } = effect as Record<string, unknown>;
    for (const name of [image, map, (mask as { image?: unknown } | null | undefined)?.image ?? mask]) {
      if (typeof name === "string") await fx.loadImage(name);
    }
    signal.throwIfAborted();
    // This checks it. One with no centre, such as haze, stays on.
    this.#steady = fx.emit(effect);
    const { hasCenter, ends } = effectTraits[typeOf(effect)];
    if (!hasCenter) return;
    this.#steady.remove();
    this.#effect = effect;
    this.#isEndless = !ends && !("duration" in effect);
  }

  /** The canvas that stands in for a moving picture is a child too, and is hidden from readers. */
  #source(): Source {
    return this.querySelector<Source>("img, video, canvas:not([aria-hidden])") ?? this.#image;
  }

  #showImage(): void {
    for (const name of forImage) {
      const value = this.getAttribute(name);
      if (value === null) this.#image.removeAttribute(name);
      else if (value !== this.#image.getAttribute(name)) this.#image.setAttribute(name, value);
    }
  }

  /** The event's target is the picture or this element, which need not start where the picture does. */
  #pointOf(event: MouseEvent): Pair<number> {
    const source = this.fx?.element ?? this.#image;
    const box = source.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(source);
    return [
      ((event.clientX - box.x) * source.offsetWidth) / box.width - source.clientLeft - parseFloat(paddingLeft) || 0,
      ((event.clientY - box.y) * source.offsetHeight) / box.height - source.clientTop - parseFloat(paddingTop) || 0,
    ];
  }

  #emit(changes: object): Handle | undefined {
    try {
      return this.#effect && this.fx?.emit({ ...this.#effect, ...changes });
    } catch (error) {
      announce(this, error);
      return undefined;
    }
  }

  /** A lens or a twist would stay for ever, so it springs back. */
  #strike(center?: Pair<number>): void {
    const kick = { value: 0, from: 0, velocity: 16, spring: { duration: 0.6, bounce: 0.5 } };
    this.#emit({ ...(center && { center }), ...(this.#isEndless && { strength: kick }) });
  }

  #hover(center: Pair<number>): void {
    if (this.trigger?.toLowerCase() !== "hover" || !this.fx) return;
    if (this.#isEndless) {
      this.#lens?.update({ center });
      this.#lens ??= this.#emit({ center, strength: { value: 1, from: 0, spring: { duration: 0.3, bounce: 0.2 } } });
      return;
    }
    const [x, y] = this.#lastWave ?? [Infinity, 0];
    if (Math.hypot(center[0] - x, center[1] - y) < trail.spacing * Math.min(...this.fx.extent())) return;
    this.#lastWave = center;
    this.#emit({ strength: trail.strength, center });
  }

  #leave(): void {
    this.#lens?.update({ start: 0, strength: { value: 0, from: 1, spring: { duration: 0.3, bounce: 0 } } });
    this.#lens = this.#lastWave = undefined;
  }
}
