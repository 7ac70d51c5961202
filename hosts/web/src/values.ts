// The kinds of value that parameters take. generated/parameters.ts is made from the core's own table.

export type Pair<T> = readonly [T, T];

/** Pixels, or a percentage: of the shorter side or, in a point, along that axis. */
export type Length = number | `${number}%`;

/** A model's may have z. */
export type Point = Pair<Length> | Vector;

export type Vector = readonly [x: number, y: number, z: number];

export type Color = `#${string}` | readonly [red: number, green: number, blue: number];

export type Spring = { duration?: number; bounce?: number } | { stiffness?: number; damping?: number };

export type Motion = readonly (readonly [time: number, value: number, velocity?: number])[];

export type Route = readonly (readonly [time: number, x: Length, y: Length, z?: number])[];

/** Rows from the top, packed, with 1 to 4 channels and straight alpha. An `ImageData` is one. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray | Uint16Array | Float32Array;
}

/** A text is a URL, or the name of a built-in picture. */
export type ImageSource = string | URL | Blob | Pixels;
