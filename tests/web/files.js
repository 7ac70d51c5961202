// Files in the app's folder, what the command line makes of them, and how pictures compare.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { PNG } from "pngjs";

export const checkout = path.join(import.meta.dirname, "../..");

/** The folder in which the package is installed. It is served at /, over the playground's. */
export const app = process.env.FLINCH_APP;

/** Public pictures and models. Tests that read them are skipped if the folder is absent. */
export const samples = path.resolve(process.env.FLINCH_SAMPLES ?? path.join(checkout, "../shared/samples"));

let files = 0;

/** Puts a new file in the app's folder, and gives its name. */
export function file(extension, content) {
  const name = `${process.pid}-${files++}.${extension}`;
  if (content !== undefined) fs.writeFileSync(path.join(app, name), content);
  return name;
}

export const flinch = (...words) =>
  execFileSync(path.join(checkout, "build/bin/flinch"), words.map(String), { cwd: app });

export const ffmpeg = (options) => execFileSync("ffmpeg", ["-v", "error", ...options.split(" ")], { cwd: app });

export const readPng = (name) => PNG.sync.read(fs.readFileSync(path.join(app, name)));

export const city = readPng("city.png");

/** A PNG file of `colorAt(x, y)`, which gives red, green, blue and alpha. */
export function paint(width, height, colorAt, bitDepth = 8) {
  const data = new (bitDepth === 8 ? Uint8Array : Uint16Array)(4 * width * height);
  for (let i = 0; i < width * height; i++) data.set(colorAt(i % width, Math.floor(i / width)), 4 * i);
  return file("png", PNG.sync.write({ width, height, data: Buffer.from(data.buffer) }, { bitDepth }));
}

/** What `flinch render` makes of a file or of a screenshot. */
export function rendered(input, scene, time, ...options) {
  const output = file("png");
  const source = typeof input === "string" ? input : file("png", PNG.sync.write(input));
  flinch(
    "render",
    source,
    "-o",
    output,
    "--scene",
    typeof scene === "string" ? scene : file("json", JSON.stringify(scene)),
    "--time",
    time,
    ...options,
  );
  return readPng(output);
}

/** The share of pixels with a channel that differs by more than `levels`. */
export function shareOver(a, b, levels) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let count = 0;
  for (let i = 0; i < a.data.length; i += 4) {
    if ([0, 1, 2, 3].some((c) => Math.abs(a.data[i + c] - b.data[i + c]) > levels)) count++;
  }
  return count / (a.width * a.height);
}

export function assertAlike(actual, expected, levels = 0, share = 0) {
  const over = shareOver(actual, expected, levels);
  if (over <= share) return;
  const folder = fs.mkdtempSync(path.join(checkout, "build/web/failed-"));
  for (const [name, image] of Object.entries({ actual, expected }))
    fs.writeFileSync(path.join(folder, `${name}.png`), PNG.sync.write(image));
  assert.fail(`${(100 * over).toFixed(3)}% of pixels differ by over ${levels} levels; see ${folder}`);
}

export function assertUnlike(a, b, share = 0.01) {
  assert.ok(shareOver(a, b, 12) > share, "the pictures are alike");
}
