// Maps, masks and textures. This is fetched only when one is read.
import type { Core, Pointer } from "./core.js";
import { download, FlinchError } from "./errors.js";
import { context, leave, sit } from "./stage.js";
import type { ImageSource, Pixels } from "./values.js";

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

async function rasterize(file: Blob, convertsToSrgb: boolean): Promise<Pixels> {
  const bitmap = await createImageBitmap(file, {
    premultiplyAlpha: "none",
    colorSpaceConversion: convertsToSrgb ? "default" : "none",
  });
  const seat = sit();
  try {
    return storedValues(bitmap, context());
  } finally {
    bitmap.close();
    leave(seat);
  }
}

async function decode(file: Blob, isColor: boolean): Promise<Pixels> {
  // Browsers give 8 bits of any picture, and a deep map must keep its precision.
  const header = new Uint8Array(await file.slice(0, 25).arrayBuffer());
  if (!isColor && String.fromCharCode(...header.subarray(1, 4)) === "PNG" && header[24] === 16) {
    return (await import("./deep-png.js")).decodeDeepPng(await file.arrayBuffer());
  }
  return rasterize(file, isColor);
}

/** A JPEG file in parts, less its Exif segments. Browsers have no option to ignore the orientation there. */
function withoutExif(file: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>[] {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const parts = [file.subarray(0, 2)];
  let start = 2;
  while (start + 4 <= file.length && view.getUint16(start) >> 4 === 0xffe) {
    const end = start + 2 + view.getUint16(start + 2);
    if (view.getUint16(start) !== 0xffe1) parts.push(file.subarray(start, end));
    start = end;
  }
  return [...parts, file.subarray(start)];
}

/** RGBA8 as the file stores it. glTF has readers ignore a texture's colour profile and orientation. */
export const readTexture = (file: Uint8Array<ArrayBuffer>): Promise<Pixels> =>
  rasterize(new Blob(file[0] === 0xff && file[1] === 0xd8 ? withoutExif(file) : [file]), false);

/** Gives a map's stored values, or with `isColor` RGBA8 in sRGB. */
export async function readImage(source: ImageSource, isColor = false): Promise<Pixels> {
  if (typeof source === "object" && "data" in source) return source;
  const name = source instanceof Blob ? (source instanceof File ? source.name : "the image") : String(source);
  const builtin = name.startsWith("builtin:") && (await (await import("./full.js")).builtinPicture(name));
  if (builtin) return builtin;
  const file = source instanceof Blob ? source : await (await download(name)).blob();
  try {
    return await decode(file, isColor);
  } catch (error) {
    throw new FlinchError("bad_image", `${name}: ${(error as Error).message}`);
  }
}

/** The caller destroys it. */
export function createImage(core: Core, { data, width, height }: Pixels): Pointer {
  // In the order of the core's Channels, less its blue-first ones.
  const channels = [1, 2, 3, NaN, 4].indexOf(data.length / (width | 0) / (height | 0));
  const sample = [Uint8Array, Uint16Array, Float32Array].findIndex((Type) => data instanceof Type);
  if (channels < 0 || (sample < 0 && !(data instanceof Uint8ClampedArray))) {
    throw new FlinchError(
      "bad_image",
      `expected a typed array of ${width}x${height} pixels, with 1 to 4 channels of bytes, 16-bit integers or floats`,
    );
  }
  return core.api.create_image([data], width, height, channels, Math.max(sample, 0));
}
