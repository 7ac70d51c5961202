// The springy demo.
import type { Scene } from "flinch-fx";
import type { FlinchSpringy } from "flinch-fx/elements";

import { menu, slider } from "./controls.js";
import { acceptFiles, complain, find, jsonOf, offerCopies, quoted } from "./page.js";

type Shape = Awaited<FlinchSpringy["ready"]>;

export async function startSpringy(
  section: HTMLElement,
  element: FlinchSpringy,
  onPlayer: (fx: Shape) => void,
): Promise<void> {
  const tuning = { pull: 17, relief: 11, duration: 0.42, bounce: 0.8 };
  const fileNames: { texture?: string; model?: string } = {};
  let map = "builtin:disc-map";

  // With keys at rest the stretch waits for a hand. Without them it is pulled and let go.
  const sceneOf = (waits: boolean): Scene => ({
    effects: [
      {
        type: "springy",
        map,
        direction: "stretch",
        pull: `${tuning.pull}%`,
        spring: { duration: tuning.duration, bounce: tuning.bounce },
        ...(waits ? { motion: [[0, 0, 0]] } : { start: 0.2 }),
      },
      { type: "springy", map, pull: 0, rest: `${tuning.relief}%` },
    ],
  });

  const showSnippet = offerCopies(section, {
    scene: () => jsonOf(sceneOf(false)),
    snippet: () => {
      const attributes = Object.entries({ shape: element.shape, ...fileNames }).flatMap(([name, value]) =>
        value ? ` ${name}=${quoted(encodeURIComponent(value))}` : [],
      );
      return (
        `<flinch-springy${attributes.join("")}></flinch-springy>\n<script type="module">\nimport "flinch-fx/elements";\n` +
        `const fx = await document.querySelector("flinch-springy").ready;\nawait fx.play(${jsonOf(sceneOf(true))});\n</script>`
      );
    },
  });

  async function play(waits = false): Promise<void> {
    await (await element.ready).play(sceneOf(waits));
    showSnippet();
  }

  const tune = (name: keyof typeof tuning, range: [number, number], unit: string): HTMLElement =>
    slider(name, range, tuning[name], unit, (value) => {
      tuning[name] = value;
      play(name === "relief").catch(complain);
    });
  find(section, ".controls", HTMLElement).append(
    menu("shape", ["springy", "sphere", "cube", "disc", "plane"], "springy", (shape) => {
      delete fileNames.model;
      Object.assign(element, { shape, model: null });
      play().catch(complain);
    }),
    tune("pull", [0, 40], "%"),
    tune("relief", [-20, 30], "%"),
    tune("duration", [0.1, 1.5], " s"),
    tune("bounce", [0, 0.95], ""),
  );

  acceptFiles(
    section,
    (file) => (/\.glb$/i.test(file.name) ? "model" : "texture"),
    async (kind, file) => {
      if (kind === "texture" || kind === "model") {
        const before = element[kind];
        element[kind] = URL.createObjectURL(file);
        await element.ready.catch(async (error: unknown) => {
          element[kind] = before;
          await play();
          throw error;
        });
        URL.revokeObjectURL(before ?? "");
        fileNames[kind] = file.name;
      } else {
        await (await element.ready).loadImage(file.name, file);
        map = file.name;
      }
      await play();
    },
  );

  const fx = await element.ready;
  onPlayer(fx);
  await fx.loadImage(map);
  await play(true);
}
