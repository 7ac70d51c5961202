// Draws an element's picture as the page lays it out.
import type { Pair } from "./values.js";

export type Source = HTMLImageElement | HTMLVideoElement | HTMLCanvasElement;

/** In CSS pixels. It is zero until there is a picture to read, and a video's poster is not one. */
export function naturalSize(source: Source): Pair<number> {
  if ("naturalWidth" in source) return [source.naturalWidth, source.naturalHeight];
  if (!("videoWidth" in source)) return [source.width, source.height];
  const showsPoster = source.poster && source.paused && !source.played.length && !source.currentTime;
  return showsPoster ? [0, 0] : [source.videoWidth, source.videoHeight];
}

/** Of a computed `object-position`, whose two parts are each a percentage, pixels, or a calc() of both. */
function offsetOf(position: string, axis: number, room: number): number {
  let offset = 0;
  const part = position.match(/calc\(.*?\)|\S+/g)?.[axis] ?? "";
  for (const [, number, unit] of part.replace("- ", "-").matchAll(/(-?\d[\d.e+-]*)(%|px)/g)) {
    offset += Number(number) * (unit === "%" ? room / 100 : 1);
  }
  return offset;
}

/** Fills `target`, which stands for a content box of `extent` CSS pixels. */
export function drawFitted(
  target: CanvasRenderingContext2D,
  source: Source,
  [across, down]: Pair<number>,
  position: string,
): void {
  const { objectFit, imageRendering } = getComputedStyle(source);
  const [width, height] = naturalSize(source);
  const scales = [across / width, down / height];
  const scale = {
    // A drawing keeps its own shape in any box.
    fill: "currentSrc" in source && /\.svg|svg\+/i.test(source.currentSrc) && Math.min(...scales),
    contain: Math.min(...scales),
    cover: Math.max(...scales),
    none: 1,
    "scale-down": Math.min(1, ...scales),
  }[objectFit];
  // Browsers put the picture's edges on whole device pixels.
  const span = (axis: number, box: number, natural: number, pixels: number): Pair<number> => {
    const length = scale ? natural * scale : box;
    const start = offsetOf(position, axis, box - length);
    const first = Math.round((start * pixels) / box);
    return [first, Math.round(((start + length) * pixels) / box) - first];
  };
  const [x, drawnWidth] = span(0, across, width, target.canvas.width);
  const [y, drawnHeight] = span(1, down, height, target.canvas.height);
  target.globalCompositeOperation = "copy";
  target.imageSmoothingEnabled = !/pixelated|crisp/.test(imageRendering);
  target.imageSmoothingQuality = "medium";
  target.drawImage(source, x, y, drawnWidth, drawnHeight);
}
