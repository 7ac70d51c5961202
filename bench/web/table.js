// Prints the web package's sizes and frame times, beside PixiJS's in the same Chromium.
// Usage: node table.js [sizes]
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import * as esbuild from "esbuild";

import { launch, serve } from "../../tests/web/browser.js";

const here = import.meta.dirname;
const site = path.join(here, "../../build/web/site");
const scratch = path.join(here, "../../build/web/bench");
const library = (name) => `/lib/flinch-fx/${name}.js`;

await esbuild.build({
  entryPoints: [path.join(here, "page.js")],
  outdir: scratch,
  bundle: true,
  format: "esm",
  external: ["/lib/*"],
  alias: { "flinch-fx": library("index"), "flinch-fx/webgl": library("webgl") },
});
fs.writeFileSync(
  path.join(scratch, "index.html"),
  '<!doctype html><body style="margin: 0; line-height: 0"><script type="module" src="page.js"></script>',
);
fs.writeFileSync(path.join(scratch, "empty.html"), '<!doctype html><img src="/city.webp">');
const origin = await serve([
  ["/", scratch],
  ["/", site],
]);
const browser = await launch();

async function inPage(url, viewport, action) {
  const page = await browser.newPage({ viewport });
  await page.goto(origin + url);
  const result = await action(page);
  await page.close();
  return result;
}

const kilobytes = (files) =>
  (files.reduce((sum, bytes) => sum + gzipSync(bytes, { level: 9 }).length, 0) / 1000).toFixed(1);
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const header = (...cells) => (row(...cells), console.log(`|${"---|".repeat(cells.length)}`));

const loadedBy = (script) =>
  inPage("/empty.html", { width: 200, height: 200 }, async (page) => {
    const files = [];
    page.on(
      "request",
      (request) =>
        request.url().includes("/lib/") &&
        files.push(fs.readFileSync(path.join(site, new URL(request.url()).pathname))),
    );
    await page.evaluate(`(async () => { ${script} })()`);
    return kilobytes(files);
  });
const attached = `const fx = await (await import("${library("index")}")).attach(document.images[0]);`;
const springy = (model) => `await import("${library("elements")}");
  const element = Object.assign(document.createElement("flinch-springy"), ${JSON.stringify({ model })});
  await document.body.appendChild(element).ready;`;

/** The URL of a glTF file. Naming an extension is enough to fetch its decoder. */
function triangle(...extensionsUsed) {
  const bytes = new Uint8Array(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer);
  const name = `${extensionsUsed[0] ?? "plain"}.gltf`;
  const json = {
    asset: { version: "2.0" },
    extensionsUsed,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toBase64()}` }],
  };
  fs.writeFileSync(path.join(scratch, name), JSON.stringify(json));
  return `/${name}`;
}

const { outputFiles } = await esbuild.build({
  stdin: {
    contents:
      'export { Application, Sprite } from "pixi.js"; export { ShockwaveFilter } from "pixi-filters/shockwave";',
    resolveDir: here,
  },
  bundle: true,
  minify: true,
  format: "esm",
  write: false,
});

header("all that is loaded by", "kB gzipped (limit)");
row("`attach`, with any effect", `${await loadedBy(`${attached} fx.emit();`)} (80)`);
row("the same, and a scene file with a map", await loadedBy(`${attached} await fx.play('{"mask": "/city.webp"}');`));
row(
  "`createRenderer`",
  await loadedBy(
    `await (await import("${library("webgl")}")).createRenderer(document.createElement("canvas").getContext("webgl2"));`,
  ),
);
row("`<flinch-springy>`", await loadedBy(springy(null)));
row("the same, and a glTF `model`", await loadedBy(springy(triangle())));
row("the same, with meshopt compression", await loadedBy(springy(triangle("EXT_meshopt_compression"))));
row("the same, with Draco compression", await loadedBy(springy(triangle("KHR_draco_mesh_compression"))));
row("PixiJS's `Application`, `Sprite` and `ShockwaveFilter`, in one bundle", kilobytes([outputFiles[0].contents]));
if (process.argv[2] === "sizes") {
  await browser.close();
  process.exit();
}

const full = { width: 1920, height: 1080 };
const time = (racer, job) =>
  inPage("/", job.elements ? full : { width: job.width, height: job.height }, (page) =>
    page.evaluate((given) => window.race(...given), [racer, job]),
  );
const short = (number) => Number(number.toPrecision(3));

console.log();
header(
  "waves at 1920x1080",
  "PixiJS's filters ms",
  "`attach` ms",
  "times as fast (target)",
  "in PixiJS's context ms",
  "times as fast",
);
for (const [count, target] of [[1], [16, 6], [64, 15]]) {
  const [peer, own, guest] = [
    await time("filters", { ...full, count }),
    await time("attached", { ...full, count }),
    await time("guest", { ...full, count }),
  ];
  const verdict = target ? ` (${target})${peer / own < target ? " missed" : ""}` : "";
  row(count, short(peer), short(own), short(peer / own) + verdict, short(guest), short(peer / guest));
}

console.log();
header("other jobs", "PixiJS with no filter ms", "`attach` ms", "times as long");
for (const [name, job] of Object.entries({
  "1,000 waves": { ...full, count: 1000 },
  "`haze`": { ...full, count: 0, effect: { type: "haze" } },
  "`rain`": { ...full, count: 0, effect: { type: "rain" } },
  "16 waves, 721x1283": { width: 721, height: 1283, count: 16 },
  "16 waves, 3840x2160": { width: 3840, height: 2160, count: 16 },
  "100 elements of 192x108, a wave in each": { width: 192, height: 108, count: 1, elements: 100 },
})) {
  const [floor, own] = [
    await time("filters", { ...(job.elements ? full : job), count: 0 }),
    await time("attached", job),
  ];
  row(name, short(floor), short(own), short(own / floor));
}
await browser.close();
