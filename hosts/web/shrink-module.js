// Makes a linked module as small as it can be after gzip, in place.
// Usage: node shrink-module.js WASM_OPT MODULE
import { execFileSync } from "node:child_process";
import fs from "node:fs";

const [wasmOpt, module] = process.argv.slice(2);
const listing = `${module}.wat`;

const features = "--enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext";

/** These, in this order, gave the fewest bytes. */
const passes = `--strip-debug --strip-producers --low-memory-unused --zero-filled-memory --traps-never-happen
  --one-caller-inline-max-function-size=40 -Os --flatten --rereloop -Os -Os --flatten --rereloop -Os -Os
  --coalesce-locals-learning --reorder-locals`;

/** Emscripten adds these for its own JavaScript, which is not used. */
const spareExports = /^ \(export "(malloc|stack[A-Z]\w+|__\w+)".*\n/gm;

const functions = /^ \(func [^]*?^ \)\n/gm;

/** Each run of three instructions in a function's text. */
function phrasesOf(text) {
  const lines = text.replace(/\$label\S*/g, "").match(/\(.*/g);
  return new Set(lines.map((_, i) => lines.slice(i, i + 3).join()));
}

/** gzip finds only repeats that are near, and codes nearer ones in fewer bits. So like follows like. */
function inOrderOfLikeness(texts) {
  const phrases = new Map();
  const shared = (phrase) => phrases.getOrInsert(phrase, { usedAt: -Infinity });
  const left = texts.map((text) => ({ text, own: [...phrasesOf(text)].map(shared) }));
  return texts.map((_, place) => {
    const likeness = left.map(({ own }) => own.reduce((sum, { usedAt }) => sum + 1 / (place - usedAt), 0) / own.length);
    const [{ text, own }] = left.splice(likeness.indexOf(Math.max(...likeness)), 1);
    for (const phrase of own) phrase.usedAt = place;
    return text;
  });
}

const optimise = (from, to, options) =>
  execFileSync(wasmOpt, [from, "-o", to, ...`${features} ${options}`.split(/\s+/)], { stdio: "inherit" });

optimise(module, listing, `${passes} --emit-text`);
const text = fs.readFileSync(listing, "utf8").replace(spareExports, "");
const ordered = inOrderOfLikeness(text.match(functions));
fs.writeFileSync(
  listing,
  text.replace(functions, () => ordered.shift()),
);
optimise(listing, module, "--remove-unused-module-elements --shrink-level 1 --generate-stack-ir --optimize-stack-ir");
fs.rmSync(listing);
