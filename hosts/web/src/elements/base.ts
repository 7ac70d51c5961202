import { announce, FlinchError } from "../errors.js";
import type { Player } from "../player.js";

const Base = "HTMLElement" in globalThis ? HTMLElement : (Object as unknown as typeof HTMLElement);

/** An element that has a player while it is in the page, and sets that up again when its attributes change. */
export abstract class FlinchElement<Fx extends Player> extends Base {
  /** @internal */ readonly root = this.attachShadow({ mode: "open" });
  /** @internal */ fx: Fx | undefined;
  #latest: Promise<Fx | undefined> = Promise.resolve(undefined);
  #isQueued = false;
  #isStale = true;
  #outdate: (() => void) | undefined;

  /** @internal */
  constructor(style: string) {
    super();
    // A constructed sheet needs no leave from the page's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`:host([hidden]) { display: none } ${style}`);
    this.root.adoptedStyleSheets = [sheet];
  }

  /** Gives the element's effects once its attributes have taken effect, or the error that prevented that. */
  get ready(): Promise<Fx> {
    return this.#latest.then(
      (fx) => fx ?? Promise.reject(new FlinchError("stale_handle", "the element is not in a page")),
    );
  }

  /** @internal */
  connectedCallback(): void {
    // A framework may have set these before the element was defined.
    for (const name of Object.keys(this).filter((key) => key in (Object.getPrototypeOf(this) as object))) {
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    if (!this.hasAttribute("tabindex")) this.tabIndex = 0;
    this.#queue();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#queue();
  }

  /** @internal */
  attributeChangedCallback(name: string, _before: string | null, value: string | null): void {
    if (name === "alt") this.ariaLabel = value;
    else this.update();
  }

  /** @internal */
  update(): void {
    this.#isStale = true;
    this.#queue();
  }

  /** Gives nothing if the element changes or leaves the page first, so that a stalled download blocks no one. @internal */
  unlessOutdated<Value>(work: Promise<Value>): Promise<Value | undefined> {
    const outdated = new Promise<undefined>((resolve) => {
      this.#outdate = () => {
        this.#isStale = true;
        resolve(undefined);
      };
    });
    return Promise.race([work, outdated]).finally(() => (this.#outdate = undefined));
  }

  /** Changes that come together take one turn, and turns do not overlap. A mere move in the page changes nothing. */
  #queue(): void {
    if (this.#isQueued) return;
    this.#outdate?.();
    this.#isQueued = true;
    const turn = async (): Promise<Fx | undefined> => {
      this.#isQueued = false;
      if (!this.isConnected) {
        this.fx?.free();
        this.fx = undefined;
      } else if (this.#isStale || !this.fx) {
        this.#isStale = false;
        await this.setUp();
      }
      return this.fx;
    };
    this.#latest = this.#latest.then(turn, turn);
    this.#latest.catch((error: unknown) => announce(this, error));
  }

  /** Makes `fx` if there is none, and has it follow the attributes. @internal */
  abstract setUp(): Promise<void>;
}

/** Gives each attribute a property of the same name, which is how React and Vue set them. */
export function reflect(element: { prototype: HTMLElement }, names: readonly string[]): void {
  for (const name of names) {
    Object.defineProperty(element.prototype, name, {
      get(this: HTMLElement) {
        return this.getAttribute(name);
      },
      set(this: HTMLElement, value: unknown) {
        if (value == null) this.removeAttribute(name);
        else
          this.setAttribute(
            name,
            typeof value === "string" || value instanceof URL ? String(value) : JSON.stringify(value),
          );
      },
    });
  }
}
