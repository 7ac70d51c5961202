import { announce, FlinchError } from "../errors.js";
import type { Player } from "../player.js";

const Base = "HTMLElement" in globalThis ? HTMLElement : (Object as unknown as typeof HTMLElement);

/** An element that has a player while it is in the page, and sets that up again when its attributes change. */
export abstract class FlinchElement<Fx extends Player> extends Base {
  /** @internal */ readonly root = this.attachShadow({ mode: "open" });
  /** @internal */ fx: Fx | undefined;
  #latest: Promise<Fx | undefined> = Promise.resolve(undefined);
  #turn: AbortController | undefined;
  #isQueued = false;
  #isStale = true;

  /** What `fx` draws on, or will once it is made. */
  #subject: Element | undefined;
  readonly #making = new Map<Element, Promise<Fx>>();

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

  /**
   * Has `fx` follow the attributes. A later change aborts `signal` and does not wait, so that a stalled download
   * blocks nothing. After that, this call must leave the element alone. @internal
   */
  abstract setUp(signal: AbortSignal): Promise<void>;

  /** Gives `fx`, in place of any that is on another subject. `make` runs if it is neither there nor on its way. @internal */
  async playerOn(subject: Element, make: () => Promise<Fx>): Promise<Fx> {
    this.#turnTo(subject);
    if (this.fx) return this.fx;
    const making = this.#making.get(subject) ?? this.#adopt(subject, make());
    this.#making.set(subject, making);
    return making;
  }

  async #adopt(subject: Element, making: Promise<Fx>): Promise<Fx> {
    try {
      const fx = await making;
      if (subject === this.#subject) this.fx = fx;
      else fx.free();
      return fx;
    } finally {
      this.#making.delete(subject);
    }
  }

  #turnTo(subject: Element | undefined): void {
    if (subject === this.#subject) return;
    this.fx?.free();
    this.fx = undefined;
    this.#subject = subject;
  }

  /** Changes that come together take one turn. One that is cut short has the outcome of the next. */
  #queue(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    const last = this.#turn;
    const { signal } = (this.#turn = new AbortController());
    this.#latest = new Promise((resolve, reject) => {
      signal.onabort = () => resolve(this.#latest);
      queueMicrotask(() => void this.#takeTurn(signal).then(resolve, reject));
    });
    this.#latest.catch((error: unknown) => signal.aborted || announce(this, error));
    last?.abort();
  }

  /** A mere move in the page changes nothing. */
  async #takeTurn(signal: AbortSignal): Promise<Fx | undefined> {
    this.#isQueued = false;
    if (!this.isConnected) {
      this.#turnTo(undefined);
    } else if (this.#isStale || !this.fx) {
      this.#isStale = true;
      await this.setUp(signal).finally(() => (this.#isStale &&= signal.aborted));
    }
    return this.fx;
  }
}
