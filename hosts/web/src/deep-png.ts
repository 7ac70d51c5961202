// Fetched only for a map that is a 16-bit PNG.
import { decode } from "fast-png";

import type { Pixels } from "./values.js";

export function decodeDeepPng(file: ArrayBuffer): Pixels {
  const { width, height, data } = decode(file);
  return { width, height, data };
}
