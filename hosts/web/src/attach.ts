import type { Build, Core, Pointer } from "./core.js";
import { FlinchError } from "./errors.js";
import { drawFitted, naturalSize, type Source } from "./fit.js";
import { contentSize, Overlay } from "./overlay.js";
import { Player } from "./player.js";
import { coreFor, present, sit, type Seat } from "./stage.js";
import type { Pair } from "./values.js";

const pictures: Build = { url: () => new URL("./pictures.wasm", import.meta.url) };

const attachments = new WeakMap<Source, Attachment>();

/** Effects on one element. Lengths are CSS pixels, from the top left of its content box. */
export class Attachment extends Player {
  readonly #video: HTMLVideoElement | undefined;
  #overlay: Overlay | undefined;
  #texture: WebGLTexture | undefined;

  /** The sizes for which the overlay was placed. Empty if it must be placed again. */
  #placedFor = "";

  /** @internal */
  constructor(
    core: Core,
    readonly element: Source,
    seat: Seat,
  ) {
    super(core, element, seat);
    this.#video = "videoWidth" in element ? element : undefined;
    const refresh = (): void => this.refresh();
    this.listen(
      element,
      "load error loadeddata emptied playing seeked pointerenter pointerleave transitionrun animationstart",
      refresh,
    );
    // The overlay is among the parent's children, so a change to those must not place it again.
    const changes = new MutationObserver((records) =>
      records.some(({ target }) => target === element) ? refresh() : this.wake(),
    );
    changes.observe(element, { attributes: true });
    if (element.parentNode) changes.observe(element.parentNode, { childList: true });
    this.lifetime.signal.addEventListener("abort", () => changes.disconnect());
  }

  /** Puts the element back as it was, and frees all that was made for it. */
  detach(): void {
    this.free();
  }

  /** Draws once off the page, which finds a picture that cannot be read and builds the shaders. @internal */
  rehearse(): void {
    this.#paint(new Overlay(this.element), [1, 1], [1, 1], true);
    this.rest();
  }

  /** @internal */
  extent(): Pair<number> {
    return contentSize(this.element);
  }

  /** A video's own time is the scene's. @internal */
  override now(): Pointer {
    const timeline = super.now();
    if (this.#video) this.core.api.seek(timeline, this.#video.currentTime);
    return timeline;
  }

  /** @internal */
  override wait(): number {
    const video = this.#video;
    if (!this.#canShow()) return Infinity;
    // Nothing tells when a canvas is drawn to.
    const isLive = video ? !video.paused : "getContext" in this.element;
    const isRestyled = this.element.getAnimations().some(({ playState }) => playState === "running");
    if (this.shows() && (isLive || isRestyled)) return 0;
    return video?.paused ? super.wait(false) : super.wait() / Math.max(video?.playbackRate ?? 1, 1);
  }

  /** @internal */
  shows(): boolean {
    return this.#canShow() && !this.isIdle;
  }

  /** @internal */
  override refresh(): void {
    this.#placedFor = "";
    this.wake();
  }

  /** @internal */
  draw(extent: Pair<number>, size: Pair<number>): void {
    const overlay = (this.#overlay ??= new Overlay(this.element));
    const sizes = String([extent, size]);
    const isNew = sizes !== this.#placedFor || overlay.canvas.parentNode !== this.element.parentNode;
    if (isNew) overlay.place(extent);
    this.#placedFor = sizes;
    this.#paint(overlay, extent, size, isNew);
    overlay.align();
  }

  /** @internal */
  rest(): void {
    this.#overlay?.remove();
    if (this.#texture && this.core.gl.isTexture(this.#texture)) this.core.gl.deleteTexture(this.#texture);
    this.#overlay = this.#texture = undefined;
  }

  #canShow(): boolean {
    return !naturalSize(this.element).includes(0) && !this.isCalm && !this.element.matches(":fullscreen");
  }

  #paint({ canvas, position }: Overlay, extent: Pair<number>, [width, height]: Pair<number>, isNew: boolean): void {
    const { element } = this;
    if (isNew) Object.assign(canvas, { width, height });
    // Wide-gamut pictures would otherwise fade as they start to move.
    const colorSpace = matchMedia("(color-gamut: p3)").matches ? "display-p3" : "srgb";
    const target = canvas.getContext("2d", { colorSpace }) as CanvasRenderingContext2D;
    present(this.core, target, colorSpace, (gl) => {
      const kept = this.#texture && gl.isTexture(this.#texture) ? this.#texture : undefined;
      const texture = (this.#texture = kept ?? gl.createTexture());
      // A video that is seeking has no frame to give, so the last one stays.
      if (!kept || ((isNew || !("naturalWidth" in element)) && (this.#video?.readyState ?? 2) > 1)) {
        if (naturalSize(element)[0]) drawFitted(target, element, extent, position);
        upload(gl, texture, canvas, element);
      }
      this.core.api.draw_at_home(this.now(), ...extent, [texture], width, height);
    });
  }
}

function upload(gl: WebGL2RenderingContext, texture: WebGLTexture, canvas: HTMLCanvasElement, element: Source): void {
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  try {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
  } catch {
    throw new FlinchError(
      "cross_origin",
      `${"currentSrc" in element ? element.currentSrc : "the canvas"}: it is from another origin, and cannot be read; serve it with a CORS header and add the crossorigin attribute`,
    );
  } finally {
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
  }
}

/**
 * Readies an `<img>`, a `<video>` or a `<canvas>` for effects, in place of any earlier attachment. If it fails, the
 * element is as it was.
 */
export async function attach(element: Source): Promise<Attachment> {
  const given: unknown = element; // JavaScript may pass anything.
  const tag = (given as Source | null | undefined)?.localName;
  if (!/^(img|video|canvas)$/.test(String(tag))) {
    throw new FlinchError(
      "bad_element",
      `attach() takes an <img>, a <video> or a <canvas>, but got ${tag ? `<${tag}>` : String(given)}`,
    );
  }
  const seat = sit();
  // A lazy picture may not load until it is scrolled to.
  const loading =
    "decode" in element && element.loading !== "lazy" && !element.complete && element.decode().catch(() => undefined);
  const core = await coreFor(pictures, seat);
  await loading;
  const attachment = new Attachment(core, element, seat);
  try {
    attachment.rehearse();
  } catch (error) {
    attachment.detach();
    throw error;
  }
  attachments.get(element)?.detach();
  attachments.set(element, attachment);
  return attachment;
}
