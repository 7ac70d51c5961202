// A canvas that stands in for an element's picture while that moves.
//
// The element keeps its place, shadow, events and controls. An animation moves its picture out of its box,
// which touches no attribute and starts no transition. The canvas has no size in the layout, and is in the flow
// where it can be, so that it scrolls, clips and stacks as the element does.
import type { Pair } from "./values.js";

/** What makes the canvas look like the element. These may change from frame to frame. */
const followed =
  "padding border-style border-width border-radius opacity zoom filter clip-path mask mix-blend-mode transform transform-origin translate rotate scale";

/** What padding and borders add to a content box. */
function frameOf(style: CSSStyleDeclaration): Pair<number> {
  const at = (side: string): number =>
    parseFloat(style.getPropertyValue(`padding-${side}`)) + parseFloat(style.getPropertyValue(`border-${side}-width`));
  return [at("left") + at("right"), at("top") + at("bottom")];
}

/** In CSS pixels, before any transform. It is zero if the element is not laid out. */
export function contentSize(element: HTMLElement): Pair<number> {
  const style = getComputedStyle(element);
  const [across, down] = style.boxSizing === "border-box" ? frameOf(style) : [0, 0];
  return element.offsetWidth ? [parseFloat(style.width) - across, parseFloat(style.height) - down] : [0, 0];
}

export class Overlay {
  readonly canvas = document.createElement("canvas");

  /** The element's own `object-position`. */
  position = "";

  readonly #element: HTMLElement;
  #animations: Animation[] = [];
  #offset: Pair<number> = [0, 0];
  #box: Pair<number> = [0, 0];

  constructor(element: HTMLElement) {
    this.#element = element;
    this.canvas.ariaHidden = "true";
  }

  /** Puts the canvas where it moves nothing else: the page's selectors and gaps may count it as a sibling. */
  place([width, height]: Pair<number>): void {
    this.remove();
    const { canvas } = this;
    const element = this.#element;
    const parent = element.parentNode as ParentNode;
    const style = getComputedStyle(element);
    const { position, gridArea, zIndex, background, borderColor, objectPosition } = style;
    const holder = element.parentElement ?? element;
    const neighbours = [
      holder,
      element,
      element.previousElementSibling,
      element.nextElementSibling,
      parent.firstElementChild,
      parent.lastElementChild,
    ];
    const layout = (): number[] =>
      neighbours.flatMap((each) => {
        const { x, y, right, bottom } = (each ?? element).getBoundingClientRect();
        return [x, y, right, bottom];
      });
    const before = layout();

    this.position = objectPosition;
    canvas.slot = element.slot;
    canvas.style.cssText = "all:revert!important";
    this.#set({
      "pointer-events": "none",
      float: "left",
      flex: "none",
      "border-color": borderColor,
      "z-index": zIndex,
    });
    this.#set({ width: `${width}px`, height: `${height}px`, background });
    this.#follow();

    // A flex or grid container would give it a cell of its own.
    const takesCell = /flex|grid/.test(getComputedStyle(holder).display) && gridArea === "auto";
    const inFlow = position === "sticky" ? "relative" : position;
    search: for (const mode of takesCell && inFlow !== "fixed" ? ["absolute"] : [inFlow, "absolute"]) {
      this.#set({ position: mode, "grid-area": gridArea });
      for (const insert of [
        () => element.before(canvas),
        () => element.after(canvas),
        () => parent.prepend(canvas),
        () => parent.append(canvas),
      ]) {
        insert();
        if (layout().every((value, i) => Math.abs(value - (before[i] ?? 0)) < 0.25)) break search;
      }
    }

    this.#override(element, { objectPosition: "-9999999px", background: "none", borderColor: "#0000" });
    if (canvas.style.position === inFlow) return;
    if (position === "static") this.#override(element, { position: "relative", inset: "auto" }); // Keeps its controls on top.
    // Out of the flow, it is clipped and scrolled only by ancestors that are positioned.
    let clipper = element.parentElement;
    while (clipper && clipper !== element.offsetParent && getComputedStyle(clipper).overflow === "visible")
      clipper = clipper.parentElement;
    if (clipper && clipper !== document.body && /static|relative/.test(getComputedStyle(clipper).position))
      this.#override(clipper, { position: "relative" });
  }

  /** Takes on the element's look, and moves onto it. */
  align(): void {
    this.#follow();
    const corner = (element: Element): DOMRect => element.getBoundingClientRect();
    const goal = corner(this.#element);
    const from = corner(this.canvas);
    const [x, y] = [goal.x - from.x, goal.y - from.y];
    if (Math.hypot(x, y) < 0.02) return;
    // Ancestors may be scaled or turned, so this finds how far a margin moves it on screen.
    const [left, top] = this.#offset;
    const reach = -1024; // Going the other way could cross into the next column of text.
    const probe = (across: number, down: number): Pair<number> => {
      this.#move(left + across * reach, top + down * reach);
      const to = corner(this.canvas);
      return [(to.x - from.x) / reach, (to.y - from.y) / reach];
    };
    const [a, b] = probe(1, 0);
    const [c, d] = probe(0, 1);
    const area = a * d - b * c;
    this.#move(left + ((x * d - y * c) / area || 0), top + ((y * a - x * b) / area || 0));
  }

  remove(): void {
    this.canvas.remove();
    for (const animation of this.#animations.splice(0)) animation.cancel();
  }

  #override(element: Element, style: Keyframe): void {
    const animation = element.animate([style, style], { fill: "forwards" });
    animation.persist();
    this.#animations.push(animation);
  }

  #set(style: Record<string, string>): void {
    for (const [name, value] of Object.entries(style)) this.canvas.style.setProperty(name, value, "important");
  }

  #follow(): void {
    const style = getComputedStyle(this.#element);
    for (const name of followed.split(" ")) this.#set({ [name]: style.getPropertyValue(name) });
    const inherits = style.visibility === getComputedStyle(this.#element.parentElement ?? this.#element).visibility;
    this.#set({ visibility: inherits ? "inherit" : style.visibility });
    const [across, down] = frameOf(style);
    this.#box = [parseFloat(this.canvas.style.width) + across, parseFloat(this.canvas.style.height) + down];
    this.#move(...this.#offset);
  }

  /** The far margins take back all its room, and a little more against rounding. */
  #move(left: number, top: number): void {
    const [width, height] = this.#box;
    this.#offset = [left, top];
    this.#set({ margin: `${top}px ${-width - left - 0.05}px ${-height - top - 0.05}px ${left}px` });
  }
}
