// The picture demo.
import { attach, parseScene, type Attachment, type Effect, type Scene, type SceneEffect } from "flinch-fx";

import { controlsFor, menu, slider, table, type Keys } from "./controls.js";
import { galleryButtons } from "./gallery.js";
import { acceptFiles, complain, find, jsonOf, make, offerCopies, quoted } from "./page.js";

type Draft = Omit<Scene, "effects"> & Keys & { effects?: (SceneEffect & Keys)[] };

const draftOf = async (text: string): Promise<Draft> => (await parseScene(text)) as Draft;

export async function startPicture(section: HTMLElement, onPlayer: (fx: Attachment) => void): Promise<void> {
  const image = find(section, "#shown", HTMLImageElement);
  const fx = await attach(image);
  onPlayer(fx);
  let draft: Draft = {};
  let picked = 0; // The effect that the sliders edit, and that a click repeats.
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
    pick(0);
    for (const button of buttons) button.ariaPressed = "false";
    showSnippet();
  }

  function pick(index: number): void {
    picked = index;
    const names = (draft.effects ?? []).map(({ type }, i) => `${i + 1}: ${type}`);
    const effect = draft.effects?.[picked];
    const type = effect?.type ?? "";
    const side = Math.min(...(draft.size ?? [image.width, image.height]));
    const light = typeof draft.light === "number" ? { strength: draft.light } : ((draft.light ?? {}) as Keys);
    const types = Object.keys(table.effects).filter((name) => name !== "turn");
    const { dispersion, edge, filter } = table.parts.scene.parameters;
    const schema = table.effects[type];
    const controls = find(section, ".controls", HTMLElement);
    const focused = [...controls.children].findIndex((label) => label.contains(document.activeElement));
    controls.replaceChildren(
      menu("effect", types, type, (chosen) => void open(sceneOf(chosen)).catch(complain)),
      ...(names.length > 1 ? [menu("editing", names, names[picked] ?? "", (name) => pick(names.indexOf(name)))] : []),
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
    controls.children[focused]?.querySelector<HTMLElement>("select, input")?.focus();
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

  const buttons = galleryButtons((scene, picture) => {
    if (!ownPicture) image.src = picture;
    return open(scene as Draft);
  });
  find(section, "#gallery", HTMLElement).append(...buttons);

  // Only an effect that ends is repeated.
  function strike(center?: [number, number]): void {
    const effect = draft.effects?.[picked];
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
