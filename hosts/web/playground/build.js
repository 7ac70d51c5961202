// Makes the playground and the examples into a static site, beside the built package.
// Usage: node build.js FLINCH_PROGRAM OUT_DIR
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import * as esbuild from "esbuild";

const here = import.meta.dirname;
const root = path.join(here, "../../..");
const [flinch, out] = process.argv.slice(2).map((argument) => path.resolve(argument));
const site = path.join(out, "site");

for (const [from, to = path.basename(from)] of [
  [path.join(here, "index.html")],
  [path.join(here, "style.css")],
  [path.join(here, "../examples")],
  [path.join(root, "scenes")],
  [path.join(out, "package/parameters.json")],
  [path.join(out, "package/dist"), "lib/flinch-fx"],
  ...["three/build/three.module.js", "three/build/three.core.js", "pixi.js/dist/pixi.min.mjs"].map((file) => [
    path.join(root, "node_modules", file),
    `lib/${path.basename(file)}`,
  ]),
]) {
  fs.cpSync(from, path.join(site, to), { recursive: true });
}
for (const name of ["city", "pool"])
  execFileSync(flinch, ["render", `builtin:${name}`, "-o", path.join(site, `${name}.webp`), "--quality", "88"]);

await esbuild.build({
  entryPoints: [path.join(here, "main.ts")],
  outdir: site,
  bundle: true,
  format: "esm",
  plugins: [
    {
      name: "the-built-package",
      setup: (build) =>
        build.onResolve({ filter: /^flinch-fx/ }, ({ path: name }) => ({
          path: `./lib/flinch-fx/${name.split("/")[1] ?? "index"}.js`,
          external: true,
        })),
    },
  ],
});
