// The installed package: on a server, under Vite, under tsc, and as the manual shows it.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import * as vite from "vite";

import { serve } from "./browser.js";
import { app, assertUnlike, checkout, city, file } from "./files.js";
import { attachPaused, pageTest } from "./pages.js";

test("importing it on a server does no harm", () => {
  const script = `const before = Object.getOwnPropertyNames(globalThis).join();
    const [main, elements, webgl] = await Promise.all(["", "/elements", "/webgl"].map((entry) => import("flinch-fx" + entry)));
    console.log(typeof main.attach, typeof elements.FlinchPicture, typeof webgl.createRenderer, before === Object.getOwnPropertyNames(globalThis).join());`;
  assert.equal(
    execFileSync(process.execPath, [file("mjs", script)], { cwd: app, encoding: "utf8" }),
    "function function function true\n",
  );
});

pageTest("all that attach loads is at most 80 kB gzipped", '<img src="city.png">', async (page) => {
  await attachPaused(page);
  await page.evaluate(() => fx.play({ effects: [{ type: "haze" }] }).then(() => void fx.emit()));
  await page.look();
  const names = page.requests.filter((url) => url.includes("/lib/")).map((url) => path.basename(url));
  const bytes = names.reduce(
    (sum, name) =>
      sum + gzipSync(fs.readFileSync(path.join(app, "node_modules/flinch-fx/dist", name)), { level: 9 }).length,
    0,
  );
  assert.ok(names.includes("pictures.wasm") && bytes <= 80_000, `${bytes} bytes in ${names.join(", ")}`);
});

const manual = fs.readFileSync(path.join(checkout, "docs/web.md"), "utf8");
const blocksOf = (language) =>
  [...manual.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

test("the types take the manual's snippets, and refuse wrong keys and values", () => {
  const names = blocksOf("js").map((text) =>
    file(
      "mts",
      `${text.includes("const fx") ? "" : 'declare const fx: import("flinch-fx").Attachment;'}\n${text}\nexport {};`,
    ),
  );
  const host = file(
    "d.ts",
    `declare const image: HTMLImageElement, gl: WebGL2RenderingContext, texture: WebGLTexture, seconds: number;
    declare const positions: Float32Array, indices: Uint16Array; declare function drawMyScene(): void;`,
  );
  const wrong = file(
    "mts",
    `import { attach } from "flinch-fx";
    const fx = await attach(new Image());
    fx.emit({ preset: "swiftui", wavelength: "5%" });
    ${[
      "fx.emit({ widht: 3 })",
      'fx.emit({ type: "haze", center: [0, 0] })',
      'fx.emit({ fade: "slow" })',
      'fx.emit({ width: "5px" })',
      'fx.emit({ type: "map" })',
      "fx.play({ effects: [{ center: [0, 0] }] })",
      'attach(document.createElement("div"))',
      "fx.core",
    ]
      .map((line) => `// @ts-expect-error\n${line};`)
      .join("\n")}`,
  );
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "--skipDefaultLibCheck"];
  const { stdout, status } = spawnSync(
    path.join(checkout, "node_modules/.bin/tsc"),
    [...options, host, wrong, ...names],
    { cwd: app, encoding: "utf8" },
  );
  assert.deepEqual([stdout, status, names.length > 2], ["", 0, true]);
});

fs.copyFileSync(path.join(app, "city.png"), path.join(app, "photo.jpg"));
pageTest("the manual's one tag works as it stands", blocksOf("html")[0], async (page) => {
  await page.evaluate(() =>
    document.querySelector("flinch-picture").ready.then((fx) => void ((window.fx = fx).paused = true)),
  );
  await page.mouse.click(100, 100);
  await page.evaluate(() => fx.advance(0.5));
  assertUnlike(await page.look("flinch-picture img"), city);
});

const root = path.join(app, "vite");
fs.mkdirSync(path.join(root, "public"), { recursive: true });
fs.copyFileSync(path.join(app, "city.png"), path.join(root, "public/city.png"));
fs.writeFileSync(
  path.join(root, "index.html"),
  `<!doctype html><link rel="icon" href="data:,"><img src="/city.png"><flinch-springy shape="cube" style="width: 100px"></flinch-springy>
<script type="module">
import { attach } from "flinch-fx";
import "flinch-fx/elements";
window.started = Promise.all([attach(document.querySelector("img")), document.querySelector("flinch-springy").ready])
  .then(([fx]) => fx.play('{"effects": [{"type": "twist"}]}'));
</script>`,
);
await vite.build({ root, logLevel: "error" });
process.env.NODE_ENV = "development"; // The build has just set it.
const server = await (
  await vite.createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0 } })
).listen();
after(() => server.close());

for (const [mode, url] of [
  ["built", await serve([["/", path.join(root, "dist")]])],
  ["in development", server.resolvedUrls.local[0]],
]) {
  pageTest(`it works under Vite, ${mode}`, url, async (page) => {
    await page.until(() => window.started?.then(() => true));
    assertUnlike(await page.look("img"), city);
  });
}
