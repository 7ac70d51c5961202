// Scene files and images. This is fetched only when one of those is read.
import { download, FlinchError } from "./errors.js";
import { context, leave, sit } from "./stage.js";
import type { ImageSource, Pixels } from "./values.js";

/** Blanks keep the places that JSON.parse reports. */
function withoutComments(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .replace(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g, (match) => (match.startsWith('"') ? match : match.replace(/./g, " ")));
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
export async function readScene(source: string | URL): Promise<[scene: unknown, base?: string]> {
  if (typeof source === "string" && /^\s*[{[]/.test(withoutComments(source))) return [parseJson(source)];
  const response = await download(source);
  return [parseJson(await response.text(), `${String(source)}: `), response.url];
}

/** A 2D canvas would multiply by alpha and convert colours, and a map is data. */
function storedValues(bitmap: ImageBitmap, gl: WebGL2RenderingContext): Pixels {
  const { width, height } = bitmap;
  const most = gl.getParameter(gl.MAX_TEXTURE_SIZE) as number;
  if (Math.max(width, height) > most) throw new Error(`it is over this GPU's limit of ${most} pixels a side`);
  const data = new Uint8Array(4 * width * height);
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.unpackColorSpace = "srgb";
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  if (gl.isContextLost()) throw new Error("the WebGL context was lost");
  return { width, height, data };
}

async function decode(file: Blob, isColor: boolean): Promise<Pixels> {
  // Browsers give 8 bits of any picture, and a deep map must keep its precision.
  const header = new Uint8Array(await file.slice(0, 25).arrayBuffer());
  if (!isColor && String.fromCharCode(...header.subarray(1, 4)) === "PNG" && header[24] === 16) {
    return (await import("./deep-png.js")).decodeDeepPng(await file.arrayBuffer());
  }
  const bitmap = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: isColor ? "default" : "none" });
  const seat = sit();
  try {
    return storedValues(bitmap, context());
  } finally {
    bitmap.close();
    leave(seat);
  }
}

/** Gives a map's stored values, or with `isColor` RGBA8 in sRGB. */
export async function readImage(source: ImageSource, base?: string, isColor = false): Promise<Pixels> {
  if (typeof source === "object" && "data" in source) return source;
  const name = source instanceof Blob ? (source instanceof File ? source.name : "the image") : String(source);
  const builtin = name.startsWith("builtin:") && (await (await import("./full.js")).builtinPicture(name));
  if (builtin) return builtin;
  // In a scene file it is a path, where # and ? are parts of a name.
  const file = source instanceof Blob ? source : await (await download(base && !/^\w+:/.test(name) ? new URL(name.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent), base) : name)).blob();
  try {
    return await decode(file, isColor);
  } catch (error) {
    throw new FlinchError("bad_image", `${name}: ${(error as Error).message}`);
  }
}
