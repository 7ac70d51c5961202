// A button for each scene, which shows it small.
import { attach, parseScene, type Scene } from "flinch-fx";

import { calm, complain, make } from "./page.js";

/** Each scene, and the picture that suits it. */
const gallery = {
  blasts: "city",
  ripple: "pool",
  rain: "pool",
  haze: "city",
  sweep: "city",
  prism: "city",
  bulge: "city",
  twist: "city",
  outlines: "city",
  lake: "city",
  glass: "pool",
  jelly: "city",
};

const fetchScene = async (name: string): Promise<Scene> => ({
  loop: 3,
  ...(await parseScene(await (await fetch(`scenes/${name}.json`)).text())),
});

/** Each is a still until it is pointed at. At this size the plain filter looks the same. */
async function preview(name: string, thumbnail: HTMLImageElement, button: HTMLButtonElement): Promise<void> {
  const [fx, scene] = await Promise.all([attach(thumbnail), fetchScene(name)]);
  fx.paused = fx.ignoresReducedMotion = true;
  await fx.play({ ...scene, filter: "bilinear" });
  fx.time = 0.45;
  button.onpointerenter = button.onpointerleave = (event) =>
    (fx.paused = event.type === "pointerleave" || calm.matches);
}

/** A button is marked as pressed once `open` has taken its scene and its picture's URL. */
export function galleryButtons(open: (scene: Scene, picture: string) => Promise<void>): HTMLButtonElement[] {
  return Object.entries(gallery).map(([name, backdrop]) => {
    const src = `${backdrop}.webp`;
    const thumbnail = make("img", { src, alt: "", width: 160, height: 90, draggable: false });
    const button = make("button", {}, thumbnail, name);
    button.onclick = () =>
      fetchScene(name)
        .then((scene) => open(scene, src))
        .then(() => (button.ariaPressed = "true"), complain);
    preview(name, thumbnail, button).catch(complain);
    return button;
  });
}
