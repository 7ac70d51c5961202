// Scenes as text or as files, and the images that they name. This is fetched only when one of those is played.
import type { Core, Images } from "./core.js";
import { download, FlinchError } from "./errors.js";
import { createImage, readImage } from "./images.js";

/** Blanks keep the places that JSON.parse reports. */
function withoutComments(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .replace(/"(?:[^"\\]|\\.)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, (match) =>
      match.startsWith('"') ? match : match.replace(/./g, " "),
    );
}

/** JSON.parse keeps the last of two, but either might be the one meant. `text` is valid JSON. */
function repeatedKey(text: string): string | undefined {
  const open: Set<string>[] = [];
  for (const [token, key, colon] of text.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === "{") open.push(new Set());
    if (token === "}") open.pop();
    if (!key || !colon) continue;
    if (open.at(-1)?.has(key)) return key;
    open.at(-1)?.add(key);
  }
  return undefined;
}

/** `place` goes before a message. */
export function parseJson(text: string, place = ""): unknown {
  const bare = withoutComments(text);
  let value: unknown;
  try {
    value = JSON.parse(bare);
  } catch (error) {
    const cause = text.includes("\0") ? "this is not UTF-8 text; save the scene as UTF-8" : (error as Error).message;
    throw new FlinchError("bad_syntax", place + cause);
  }
  const key = repeatedKey(bare);
  if (key) throw new FlinchError("bad_syntax", `${place}${key}: the key is given twice`);
  return value;
}

/** Gives the scene, and the URL that its images are relative to. */
async function readScene(source: unknown): Promise<[scene: unknown, base?: string]> {
  if (typeof source !== "string" && !(source instanceof URL)) return [source];
  if (typeof source === "string" && /^\s*[{[]/.test(withoutComments(source))) return [parseJson(source)];
  const response = await download(source);
  return [parseJson(await response.text(), `${String(source)}: `), response.url];
}

/** Plays the scene on a spare timeline, with a stand-in for each image, so that all are found at once. */
function imagesNamedIn(core: Core, scene: unknown): string[] {
  const names = new Set<string>();
  const standIn = createImage(core, { width: 1, height: 1, data: new Uint8Array(1) });
  const spare = core.api.create();
  core.images = { get: (name) => (names.add(name), standIn) };
  try {
    core.api.play(spare, [scene]);
  } finally {
    core.api.destroy(spare);
    core.api.destroy_image(standIn);
  }
  return [...names];
}

/** Fetches a scene and those of its images that are not `held`, and calls `start` if it is still wanted. */
export async function playWithFiles(
  core: Core,
  source: unknown,
  held: Images,
  isWanted: () => boolean,
  start: (scene: unknown, images: Images) => void,
): Promise<void> {
  const [scene, base] = await readScene(source);
  if (!isWanted()) return;
  // A name is a path, in which # and ? are plain letters.
  const urlOf = (name: string): string | URL =>
    base && !/^\w+:/.test(name) ? new URL(name.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent), base) : name;
  const missing = imagesNamedIn(core, scene).filter((name) => !held.has(name));
  const fetched = await Promise.all(missing.map(async (name) => [name, await readImage(urlOf(name))] as const));
  if (!isWanted()) return;
  const lent: Images = new Map();
  try {
    for (const [name, pixels] of fetched) lent.set(name, createImage(core, pixels));
    start(scene, new Map([...lent, ...held]));
  } finally {
    lent.forEach((image) => core.api.destroy_image(image));
  }
}
