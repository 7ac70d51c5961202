import type { Core, Exports, Pointer } from "./core.js";
import { announce, FlinchError } from "./errors.js";
import { context, leave, type Seat } from "./stage.js";
import { Timeline } from "./timeline.js";
import type { Pair } from "./values.js";

const frameTime = (): number => document.timeline.currentTime as number;

/** A timeline that runs by itself in an element. It asks for frames only while something in view moves. */
export abstract class Player<Api extends Exports = Exports> extends Timeline<Api> {
  /** Aborted when it is freed. @internal */ readonly lifetime = new AbortController();
  /** The clock's last tick, in the milliseconds of events. @internal */ tickedAt = frameTime();
  readonly #element: Element;
  readonly #sizes: ResizeObserver;
  readonly #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #ignoresReducedMotion = false;
  #isPaused = false;
  #isInView = true;
  #frame = 0;
  #timer = 0;

  /** It gives up `seat` when it is freed. @internal */
  constructor(core: Core<Api>, element: Element, seat: Seat, pointer?: Pointer) {
    super(core, pointer);
    this.#element = element;
    const refresh = (seat.onLoss = (): void => this.refresh());
    this.#sizes = new ResizeObserver(([entry]) => this.#step(entry));
    const view = new IntersectionObserver((entries) => {
      this.#isInView = !!entries.at(-1)?.isIntersecting;
      if (this.#isInView) this.wake();
      else this.rest();
    });
    view.observe(element);
    this.listen(this.#reducedMotion, "change", refresh);
    this.listen(window, "resize", refresh);
    const watchRatio = (): void => {
      const ratio = matchMedia(`(resolution: ${devicePixelRatio}x)`);
      ratio.addEventListener("change", () => (watchRatio(), refresh()), { once: true, signal: this.lifetime.signal });
    };
    watchRatio();
    this.lifetime.signal.onabort = () => {
      cancelAnimationFrame(this.#frame);
      clearTimeout(this.#timer);
      this.#sizes.disconnect();
      view.disconnect();
      this.rest();
      leave(seat);
    };
  }

  /** While this is true, only `advance` and `time` move the clock. */
  get paused(): boolean {
    return this.#isPaused;
  }
  set paused(isPaused: boolean) {
    this.now();
    this.#isPaused = isPaused;
    this.wake();
  }

  /** Set this where the reader has asked for the motion. */
  get ignoresReducedMotion(): boolean {
    return this.#ignoresReducedMotion;
  }
  set ignoresReducedMotion(ignores: boolean) {
    this.#ignoresReducedMotion = ignores;
    this.wake();
  }

  /** Shows this moment at `size` device pixels, over `extent` CSS pixels. @internal */
  abstract draw(extent: Pair<number>, size: Pair<number>): void;

  /** Whether there is anything to draw now. @internal */
  abstract shows(): boolean;

  /** Called when there is not, or it cannot be drawn. @internal */
  abstract rest(): void;

  /** Seconds until the next frame would differ. @internal */
  wait(countsPlayed = true): number {
    return this.#isPaused || this.isCalm ? Infinity : this.core.api.time_to_change(this.now(), countsPlayed);
  }

  /** @internal */
  get isCalm(): boolean {
    return this.#reducedMotion.matches && !this.#ignoresReducedMotion;
  }

  /** Draws again, after a change from outside. @internal */
  refresh(): void {
    this.wake();
  }

  /** @internal */
  override now(): Pointer {
    const timeline = super.now();
    const seconds = (frameTime() - this.tickedAt) / 1000;
    this.tickedAt = frameTime();
    if (seconds > 0 && !this.#isPaused) this.core.api.advance(timeline, seconds);
    return timeline;
  }

  /** @internal */
  override wake(): void {
    if (this.#frame || !this.#isInView) return;
    if (this.shows()) {
      // A new observation reports after every animation callback of this frame and before it is painted. So the
      // size is final, and a canvas holds what its own script has just drawn.
      this.#frame = requestAnimationFrame(() => {
        this.#frame = 0;
        this.#sizes.disconnect();
        this.#sizes.observe(this.#element);
      });
    } else {
      this.#sizes.disconnect();
      this.rest();
      this.#sleep(this.wait());
    }
  }

  /** @internal */
  override free(): boolean {
    this.lifetime.abort();
    return super.free();
  }

  /** @internal */
  listen(target: EventTarget, types: string, listener: (event: never) => void): void {
    for (const type of types.split(" ")) {
      target.addEventListener(type, listener as EventListener, { signal: this.lifetime.signal });
    }
  }

  #sleep(seconds: number): void {
    clearTimeout(this.#timer);
    if (seconds < Infinity) this.#timer = window.setTimeout(() => this.wake(), Math.min(seconds * 1000, 1e9));
  }

  #step(entry?: ResizeObserverEntry): void {
    const { width = 0, height = 0 } = entry?.contentRect ?? {};
    try {
      if (!(width * height) || !this.#isInView) return this.rest();
      if (!this.shows()) return this.wake();
      const gl = context();
      // Browsers give a drawing buffer no more pixels than a square of 5760 has.
      const ratio = Math.min(
        devicePixelRatio * (this.#element.currentCSSZoom || 1),
        (gl.getParameter(gl.MAX_TEXTURE_SIZE) as number) / Math.max(width, height),
        5760 / Math.sqrt(width * height),
      );
      // The browser's own count has its rounding, but not every browser gives one.
      const snapped = entry?.devicePixelContentBoxSize?.[0];
      const pixels = (length: number, counted = 0): number =>
        (Math.abs(counted - length * ratio) < 1 ? counted : Math.round(length * ratio)) || 1;
      this.draw([width, height], [pixels(width, snapped?.inlineSize), pixels(height, snapped?.blockSize)]);
      const seconds = this.wait();
      if (seconds) this.#sleep(seconds);
      else this.wake();
    } catch (error) {
      this.rest();
      // The context may be back soon. All else stays as it is until something changes.
      if ((error instanceof FlinchError && error.code === "no_webgl") || this.core.gl.isContextLost()) this.#sleep(1);
      else announce(this.#element, error);
    }
  }
}
