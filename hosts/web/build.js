// Makes the npm package from the two modules and the parameter table.
// Usage: node build.js MODULES_DIR DESCRIBE_PROGRAM OUT_DIR
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import * as esbuild from "esbuild";

import { parameterTypes } from "./parameter-types.js";

const here = import.meta.dirname;
const root = path.join(here, "../..");
const [modules, describe, out] = process.argv.slice(2).map((argument) => path.resolve(argument));
const folder = path.join(out, "package");
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
const write = (file, content) => {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
};

/** A development server moves a package's scripts and leaves its other files behind, so it gets these. */
const inlineModules = {
  name: "inline-modules",
  setup(build) {
    build.onLoad({ filter: /(attach|full)\.ts$/ }, ({ path: file }) => ({
      loader: "ts",
      contents: read(file).replace(
        /new URL\("\.\/(\w+\.wasm)", import\.meta\.url\)/,
        (_, name) => `new URL("data:application/wasm;base64,${fs.readFileSync(path.join(modules, name), "base64")}")`,
      ),
    }));
  },
};

const bundle = (to, plugins) =>
  esbuild.build({
    entryPoints: ["index", "elements", "webgl"].map((name) => path.join(here, "src", `${name}.ts`)),
    outdir: path.join(folder, to),
    bundle: true,
    external: ["node:*"], // Named only by code that is then left out.
    loader: { ".wasm": "binary" }, // Draco's decoder.
    splitting: true,
    inject: [path.join(here, "src/attach.ts")], // Keeps all that attach() needs in one chunk.
    format: "esm",
    target: "es2022",
    minify: true,
    legalComments: "none",
    metafile: true,
    absWorkingDir: root,
    plugins,
  });

function licenceOf(library) {
  // Draco's package names the Apache licence but has no copy of it. TypeScript's is the plain text.
  if (library.endsWith("draco3dgltf")) return `Copyright The Draco Authors\n\n${licenceOf("node_modules/typescript")}`;
  const name = fs.readdirSync(path.join(root, library)).find((file) => /^licen[cs]e/i.test(file));
  return read(root, library, name);
}

/** The licences of the libraries that went into the bundles. */
function notices({ inputs }) {
  const libraries = new Set(
    Object.keys(inputs)
      .map((file) => /node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0])
      .filter(Boolean),
  );
  return [...libraries]
    .map((library) => `${path.relative("node_modules", library)}\n\n${licenceOf(library)}`)
    .join("\n\n");
}

fs.rmSync(out, { recursive: true, force: true });
const table = execFileSync(describe, { encoding: "utf8" });
write(path.join(here, "src/generated/parameters.ts"), parameterTypes(JSON.parse(table)));
write(path.join(folder, "parameters.json"), table);

const [{ metafile }] = await Promise.all([bundle("dist", []), bundle("inline", [inlineModules])]);
for (const name of ["pictures.wasm", "full.wasm"])
  fs.copyFileSync(path.join(modules, name), path.join(folder, "dist", name));
execFileSync("npx", ["tsc", "--project", here, "--outDir", path.join(folder, "types")], {
  cwd: root,
  stdio: "inherit",
});

const version = /project\(flinch VERSION (\S+)/.exec(read(root, "CMakeLists.txt"))[1];
write(
  path.join(folder, "package.json"),
  JSON.stringify({ ...JSON.parse(read(here, "package.json")), version }, null, 2),
);
write(path.join(folder, "NOTICES"), notices(metafile));
write(path.join(folder, "LICENSE"), read(root, "LICENSE"));
write(path.join(folder, "README.md"), read(root, "docs/web.md"));
execFileSync("npm", ["pack", "--silent", "--pack-destination", out], { cwd: folder, stdio: "inherit" });
