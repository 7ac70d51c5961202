// The picture demo, and the gallery.
import { attach, parseScene, type Attachment, type Effect, type Scene, type SceneEffect } from "flinch-fx";

import { controlsFor, make, menu, slider, table, type Keys } from "./controls.js";
import { acceptFiles, calm, complain, find, jsonOf, offerCopies, quoted } from "./page.js";

type Draft = Omit<Scene, "effects"> & Keys & { effects?: (SceneEffect & Keys)[] };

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

const draftOf = async (text: string): Promise<Draft> => (await parseScene(text)) as Draft;

const fetchDraft = async (name: string): Promise<Draft> => ({
  loop: 3,
  ...(await draftOf(await (await fetch(`scenes/${name}.json`)).text())),
});

export async function startPicture(section: HTMLElement, onPlayer: (fx: Attachment) => void): Promise<void> {
  const image = find(section, "#shown", HTMLImageElement);
  const fx = await attach(image);
  onPlayer(fx);
  let draft: Draft = {};
  let ownPicture = "";
  let mapName = "builtin:disc-map";
  await fx.loadImage(mapName);

  const showSnippet = offerCopies(section, {
    scene: () => jsonOf(draft),
    snippet: () =>
      `<img id="picture" src=${quoted(encodeURIComponent(ownPicture) || String(image.getAttribute("src")))} alt="">\n<script type="module">\n` +
      `import { attach } from "flinch-fx";\nconst fx = await attach(document.querySelector("#picture"));\nawait fx.play(${jsonOf(draft)});\n</script>`,
    link: () => new URL(`#${new URLSearchParams({ scene: JSON.stringify(draft) }).toString()}`, location.href).href,
  });

  function edited(): void {
    const { time } = fx;
    fx.play(draft).then(() => (fx.time = time), complain);
    showSnippet();
  }

  /** A scene that is refused leaves the last one as it was. */
  async function open(next: Draft): Promise<void> {
    await fx.play(next);
    draft = next;
    const effect = draft.effects?.[0];
    const type = effect?.type ?? "";
    const side = Math.min(...(draft.size ?? [image.width, image.height]));
    const light = typeof draft.light === "number" ? { strength: draft.light } : ((draft.light ?? {}) as Keys);
    const types = Object.keys(table.effects).filter((name) => name !== "turn");
    const { dispersion, edge, filter } = table.parts.scene.parameters;
    const schema = table.effects[type];
    const controls = find(section, ".controls", HTMLElement);
    const hadFocus = controls.contains(document.activeElement);
    controls.replaceChildren(
      menu("effect", types, type, (chosen) => void open(sceneOf(chosen)).catch(complain)),
      ...(effect && schema ? controlsFor(schema, effect, side, edited) : []),
      slider(
        "light",
        [0, 2],
        Number(light.strength ?? 0),
        "",
        (strength) => ((draft.light = { ...light, strength }), edited()),
      ),
      ...(dispersion && edge && filter
        ? controlsFor({ parameters: { dispersion, edge, filter } }, draft, side, edited)
        : []),
    );
    if (hadFocus) controls.querySelector("select")?.focus();
    for (const button of buttons) button.ariaPressed = "false";
    showSnippet();
  }

  function sceneOf(type: string): Draft {
    const isBuiltin = mapName.startsWith("builtin:");
    return {
      loop: 3,
      effects: [
        type === "map" ? { type, image: mapName, ...(isBuiltin && { encoding: "height", channel: "blue" }) } : { type },
      ],
    } as Draft;
  }

  const buttons = Object.entries(gallery).map(([name, backdrop]) => {
    const thumbnail = make("img", { src: `${backdrop}.webp`, alt: "", width: 160, height: 90, draggable: false });
    const button = make("button", {}, thumbnail, name);
    button.onclick = async () => {
      if (!ownPicture) image.src = thumbnail.getAttribute("src") ?? "";
      await open(await fetchDraft(name)).then(() => (button.ariaPressed = "true"), complain);
    };
    // Each is a still until it is pointed at. At this size the plain filter looks the same.
    void Promise.all([attach(thumbnail), fetchDraft(name)])
      .then(async ([small, scene]) => {
        small.paused = small.ignoresReducedMotion = true;
        await small.play({ ...scene, filter: "bilinear" });
        small.time = 0.45;
        button.onpointerenter = button.onpointerleave = (event) =>
          (small.paused = event.type === "pointerleave" || calm.matches);
      })
      .catch(complain);
    return button;
  });
  find(section, "#gallery", HTMLElement).append(...buttons);

  // A click repeats the scene's first effect there, if that is one that ends.
  function strike(center?: [number, number]): void {
    const effect = draft.effects?.[0];
    const repeats = effect && /^(shockwave|ripple)$/.test(effect.type) && !draft.size;
    fx.emit({ ...(repeats ? effect : { preset: "blast" }), start: 0, path: [], center } as Effect);
  }
  image.onclick = (event) => strike([event.offsetX, event.offsetY]);
  image.onkeydown = (event) => {
    if (event.key === "Enter") strike();
  };

  acceptFiles(
    section,
    (file) => (/\.json$/i.test(file.name) ? "scene" : "picture"),
    async (kind, file) => {
      if (kind === "scene") return open(await draftOf(await file.text()));
      if (kind === "map") {
        await fx.loadImage(file.name, file);
        mapName = file.name;
        return open(sceneOf("map"));
      }
      const url = URL.createObjectURL(file);
      await make("img", { src: url }).decode();
      URL.revokeObjectURL(image.src);
      image.src = url;
      ownPicture = file.name;
    },
  );

  const followLink = async (): Promise<boolean> => {
    const text = new URLSearchParams(location.hash.slice(1)).get("scene");
    return (
      text !== null &&
      draftOf(text)
        .then(open)
        .then(
          () => true,
          (error: unknown) => (complain(error), false),
        )
    );
  };
  window.onhashchange = followLink;
  if (!(await followLink())) buttons[0]?.click();
}
