import type { Core, Exports, Images, Pointer } from "./core.js";
import { FlinchError } from "./errors.js";
import type { Effect, Scene, Settings } from "./generated/parameters.js";
import type { ImageSource, Pair } from "./values.js";

/** An effect that was emitted. Once that has finished, these do nothing. */
export interface Handle {
  /** Changes some keys, at any depth, and keeps its age unless `start` is one of them. */
  update(changes: Partial<Effect>): void;
  remove(): void;
}

/** A scene that plays, the effects that are emitted over it, and their clock. */
export abstract class Timeline<Api extends Exports = Exports> {
  /** @internal */ readonly core: Core<Api>;
  #pointer: Pointer;
  #images: Images = new Map();
  #plays = 0;

  /** @internal */
  constructor(core: Core<Api>, pointer = core.api.create()) {
    this.core = core;
    this.#pointer = pointer;
  }

  /** Adds an effect, whose `start` counts from now. It is a shock wave unless it has a `type` or a `preset`. */
  emit(effect: Effect = {}): Handle {
    const { api } = this.core;
    const id = this.#edit((timeline) => api.emit(timeline, [effect], ...this.extent()));
    let given: Record<string, unknown> = { ...effect };
    return {
      update: (changes) => {
        if (!this.#pointer) return;
        const next: typeof given = { ...given, start: undefined, ...changes };
        // Another type or preset, or a key that is taken back, needs the defaults again.
        const needsDefaults =
          next.type !== given.type ||
          next.preset !== given.preset ||
          Object.keys(changes).some((key) => next[key] === undefined && given[key] !== undefined);
        this.#edit((timeline) =>
          needsDefaults
            ? api.replace(timeline, id, [next])
            : api.update(timeline, id, [{ ...changes, type: undefined, preset: undefined }]),
        );
        given = next;
      },
      remove: () => {
        if (this.#pointer) this.#edit((timeline) => api.remove_effect(timeline, id));
      },
    };
  }

  /**
   * Plays a scene from its time 0, in place of the last. It is an object, the text of a scene file, or that
   * file's URL. Its images are found beside that file, or else beside the page.
   */
  async play(scene: Scene | string | URL): Promise<void> {
    const turn = ++this.#plays;
    const isLatest = (): boolean => turn === this.#plays;
    const start = (value: unknown, images?: Images): void =>
      this.#edit((timeline) => this.core.api.play(timeline, [value]), images);
    try {
      if (typeof scene !== "string" && !(scene instanceof URL)) return start(scene);
    } catch (error) {
      if ((error as FlinchError).code !== "bad_image") throw error;
    }
    await (await import("./scene-files.js")).playWithFiles(this.core, scene, this.#images, isLatest, start);
  }

  /** Changes some of the scene's own keys, such as `light` or `intensity`, until the next scene plays. */
  configure(settings: Settings): void {
    this.#edit((timeline) => this.core.api.configure(timeline, [settings]));
  }

  /** Keeps an image for effects to name as a map or a mask. */
  async loadImage(name: string, source: ImageSource = name): Promise<void> {
    const { createImage, readImage } = await import("./images.js");
    const pixels = await readImage(source);
    if (!this.#pointer) return;
    const image = createImage(this.core, pixels);
    this.core.api.destroy_image(this.#images.get(name) ?? 0);
    this.#images.set(name, image);
  }

  /** Removes every effect. */
  clear(): void {
    this.#plays++;
    this.#edit((timeline) => this.core.api.clear(timeline));
  }

  /** Moves all effects on. Those that were emitted retire once they finish. */
  advance(seconds: number): void {
    this.#edit((timeline) => this.core.api.advance(timeline, seconds));
  }

  /** Seconds into the scene that plays. Setting it leaves emitted effects as they are. */
  get time(): number {
    return this.core.api.time_of(this.now());
  }
  set time(seconds: number) {
    this.#edit((timeline) => this.core.api.seek(timeline, seconds));
  }

  /** True while no effect is live. */
  get isIdle(): boolean {
    return !!this.core.api.is_idle(this.now());
  }

  /** The size that emitted effects' pixels refer to. @internal */
  abstract extent(): Pair<number>;

  /** Called after each change. @internal */
  wake?(): void;

  /** The core's timeline, brought up to date. @internal */
  now(): Pointer {
    if (!this.#pointer) throw new FlinchError("stale_handle", "it has been detached");
    return this.#pointer;
  }

  /** False if it was freed already. @internal */
  free(): boolean {
    if (!this.#pointer) return false;
    this.#plays++;
    this.#images.forEach((image) => this.core.api.destroy_image(image));
    this.core.api.destroy(this.#pointer);
    this.#pointer = 0;
    return true;
  }

  #edit<Value>(change: (timeline: Pointer) => Value, images = this.#images): Value {
    this.core.images = images;
    const value = change(this.now());
    this.wake?.();
    return value;
  }
}
