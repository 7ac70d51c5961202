// <flinch-springy>, with the browser's own mouse, finger, pen and keys.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { assertFreedDuringStall, change, lookAfter, pen, phone, ready, script, stall, tall } from "./elements.js";
import { assertAlike, assertUnlike, file, flinch, paint, rendered, samples, shareOver } from "./files.js";
import { saved, showcase, withDraco } from "./model-files.js";
import { activity, errorOf, line, pageTest, swipe } from "./pages.js";

const springy = (attributes = "") => `${script}<flinch-springy ${attributes}></flinch-springy>${tall}`;

/** What the command line draws, on the page's white. */
function modelOnWhite(model, scene, time, ...options) {
  const image = rendered(model, scene, time, "--size", "320x320", ...options);
  image.data.forEach((value, i, data) => {
    const alpha = data[i | 3];
    data[i] = i % 4 === 3 ? 255 : Math.round((value * alpha) / 255 + 255 - alpha);
  });
  return image;
}

/** The rows and the columns that are not white, counted from the first to the last. */
function extentOf({ width, data }) {
  const shown = Array.from({ length: data.length / 4 }, (_, i) => i).filter(
    (i) => data[4 * i] + data[4 * i + 1] + data[4 * i + 2] < 700,
  );
  const span = (places) => places.reduce((a, b) => Math.max(a, b)) - places.reduce((a, b) => Math.min(a, b));
  return { width: span(shown.map((i) => i % width)), height: span(shown.map((i) => Math.floor(i / width))) };
}

const pulled = {
  effects: [
    { type: "springy", direction: [1, 1, 0], pull: "20%" },
    { type: "turn", angle: 25 },
  ],
};
const withScene = `scene='${JSON.stringify(pulled)}'`;

pageTest(
  "a built-in shape, vertex arrays and a GLB match the command line",
  springy(`shape="sphere" texture="city.png" ${withScene}`),
  async (page) => {
    await ready(page);
    assertAlike(
      await lookAfter(page, 0.02),
      modelOnWhite("builtin:sphere", pulled, 0.02, "--texture", "city.png"),
      16,
      0.01,
    );
    assert.deepEqual(
      page.requests.filter((url) => /glb/.test(url)),
      [],
    );

    const model = file("glb");
    flinch("render", "builtin:cube", "-o", model);
    await change(page, { model, texture: null });
    assertAlike(await lookAfter(page, 0.02), modelOnWhite(model, pulled, 0.02), 16, 0.01);

    const pyramid = file("obj", "v -1 0 1\nv 1 0 1\nv 0 0 -1\nv 0 1.5 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 1 3 2\n");
    await change(page, {
      texture: "city.png",
      mesh: { positions: [-1, 0, 1, 1, 0, 1, 0, 0, -1, 0, 1.5, 0], indices: [0, 1, 3, 1, 2, 3, 2, 0, 3, 0, 2, 1] },
    });
    assertAlike(await lookAfter(page, 0.02), modelOnWhite(pyramid, pulled, 0.02, "--texture", "city.png"), 16, 0.01);
  },
);

pageTest("a compressed GLB with every alpha mode matches the command line", springy("scene='{}'"), async (page) => {
  await ready(page);
  const model = await saved(withDraco(showcase()), "glb");
  await change(page, { model });
  assertAlike(await lookAfter(page, 0), modelOnWhite(model, {}, 0), 16, 0.01);
});

const models = fs.globSync("**/*.glb", { cwd: samples });
pageTest(
  "the public GLB samples match the command line",
  springy(`scene='{}'`),
  { skip: !models.length && "no samples" },
  async (page) => {
    await ready(page);
    for (const name of models) {
      const model = file("glb", fs.readFileSync(path.join(samples, name)));
      await change(page, { model });
      assert.ok(shareOver(await lookAfter(page, 0), modelOnWhite(model, {}, 0), 24) < 0.02, name);
    }
  },
);

pageTest(
  "a bad mesh, model or shape gets a clear error, and the last shape stays",
  springy('shape="cube"'),
  { expectsConsole: /FlinchError/ },
  async (page) => {
    await ready(page);
    const cube = await lookAfter(page, 0);
    for (const [action, message] of [
      [() => Object.assign(element, { shape: "torus" }).ready, /^unknown_name: shape: got "torus", expected springy/],
      [() => Object.assign(element, { model: "city.png" }).ready, /^bad_mesh: city.png: not a GLB file/],
      [
        () => Object.assign(element, { mesh: { positions: [0, 0, 0, 1] } }).ready,
        /^bad_mesh: positions: got 4 numbers, expected 3 for each vertex/,
      ],
      [
        () => Object.assign(element, { mesh: { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 3] } }).ready,
        /^bad_mesh: mesh 0: the index 3 is past/,
      ],
      [
        () => Object.assign(element, { mesh: { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, -1] } }).ready,
        /^bad_mesh: indices\[2\]/,
      ],
    ]) {
      assert.match(await errorOf(page, action), message);
    }
    assertAlike(await lookAfter(page, 0), cube);
  },
);

pageTest("an effect that is removed from a looping shape stays away", springy(`scene='{"loop": 2}'`), async (page) => {
  await ready(page);
  await page.evaluate(() => ((fx.time = 0), fx.emit({ type: "bulge" }).remove()));
  const idle = await page.evaluate(() => Array.from({ length: 8 }, () => (fx.advance(0.25), fx.isIdle)));
  assert.deepEqual(idle, Array(8).fill(true));
});

pageTest("a map raises the shape where its texture is", springy('shape="plane"'), async (page) => {
  await ready(page);
  const flat = await lookAfter(page, 0);
  const map = paint(16, 16, (x) => [0, 0, x > 7 ? 255 : 0, 255]);
  await change(page, { map });
  assertUnlike(await lookAfter(page, 0), flat);
});

pageTest(
  "a mouse stretches the shape, which springs back and then costs nothing",
  springy('shape="sphere"'),
  async (page) => {
    await ready(page, false);
    const rest = await lookAfter(page, 0);
    await page.mouse.move(160, 140);
    await page.mouse.down();
    await page.mouse.move(160, 20, { steps: 4 });
    assert.ok(extentOf(await lookAfter(page, 0)).height > 1.2 * extentOf(rest).height);
    assert.equal(await activity(page), 0);
    const whileHeld = await page.evaluate(() => seen.draws);
    await page.mouse.up();
    await page.until((draws) => seen.draws > draws + 4, whileHeld);
    assertAlike(await lookAfter(page, 10), rest);
    assert.equal(await activity(page), 0);
  },
);

for (const [choice, start, scrolls] of [
  ["", [160, 200], false],
  ["", [15, 200], true],
  ["none", [15, 200], false],
  ["pan-y", [160, 200], true],
]) {
  const place = start[0] === 160 ? "on" : "beside";
  pageTest(
    `with touch-action "${choice}", a drag ${place} the shape ${scrolls ? "scrolls" : "does not scroll"}`,
    springy(`shape="sphere" touch-action="${choice}"`),
    phone,
    async (page) => {
      await ready(page, false);
      const rest = extentOf(await lookAfter(page, 0));
      await swipe(page, line(start, [start[0], 80], 6), { lifts: false });
      await page.evaluate(() => settle());
      assert.equal(await page.evaluate(() => scrollY > 0), scrolls);
      if (!scrolls) assert.equal(extentOf(await lookAfter(page, 0)).height > 1.2 * rest.height, place === "on");
    },
  );
}

pageTest("a swipe turns the shape, and a tap or a pen pokes it", springy('shape="cube"'), phone, async (page) => {
  await ready(page);
  const rest = await lookAfter(page, 0);
  for (const poke of [() => page.touchscreen.tap(150, 170), () => pen(page, 150, 170)]) {
    await poke();
    assertUnlike(await lookAfter(page, 0.06), rest, 0.002);
    assertAlike(await lookAfter(page, 10), rest);
  }
  await swipe(page, line([140, 160], [190, 160], 4));
  assertUnlike(await lookAfter(page, 10), rest, 0.05);
});

pageTest(
  "the shape is focusable, labelled and works from the keys",
  springy('shape="cube" alt="A cube" style="outline: 0"'),
  async (page) => {
    await ready(page);
    await page.keyboard.press("Tab");
    assert.equal(
      await page
        .getByRole("application", { name: "A cube" })
        .evaluate((found) => found === document.activeElement && /Arrow keys/.test(found.ariaDescription)),
      true,
    );
    const rest = await lookAfter(page, 0);
    for (const [key, check] of [
      ["ArrowUp", (now) => now > 1.1],
      ["ArrowDown", (now) => now < 0.9],
    ]) {
      await page.keyboard.press(key);
      assert.ok(check(extentOf(await lookAfter(page, 0.08)).height / extentOf(rest).height), key);
      await page.evaluate(() => fx.advance(10));
    }
    await page.keyboard.press("Space");
    assertUnlike(await lookAfter(page, 0.06), rest, 0.002);
    await page.keyboard.press("ArrowRight");
    assertUnlike(await lookAfter(page, 0.2), rest, 0.05);
    assert.equal(await page.evaluate(() => scrollY), 0);
  },
);

pageTest(
  "with reduced motion the shape follows a hand, and does not swing",
  springy('shape="sphere"'),
  { reducedMotion: "reduce" },
  async (page) => {
    await ready(page, false);
    const rest = await lookAfter(page, 0);
    await page.mouse.move(160, 140);
    await page.mouse.down();
    await page.mouse.move(160, 20, { steps: 4 });
    assert.ok(extentOf(await lookAfter(page, 0)).height > 1.2 * extentOf(rest).height);
    await page.mouse.up();
    assertAlike(await lookAfter(page, 0), rest);
    assert.equal(await activity(page), 0);
  },
);

pageTest("a shape keeps its scene when it is moved, even in a drag", springy('shape="sphere"'), async (page) => {
  await ready(page);
  await page.evaluate((scene) => fx.play(scene), pulled);
  const before = await lookAfter(page, 0);
  await page.mouse.move(160, 160);
  await page.mouse.down();
  await page.evaluate(() => (document.body.prepend(element), element.ready.then(() => 0)));
  assertAlike(await lookAfter(page, 0), before);
  assert.equal(await page.locator("flinch-springy canvas").evaluate((canvas) => canvas.style.cursor), "");
});

pageTest("a stalled download blocks no change to a shape, and is ignored if it comes late", springy(), async (page) => {
  const model = file("glb");
  flinch("render", "builtin:sphere", "-o", model);
  const plain = { shape: "cube", scene: pulled, model: null, texture: null };
  await ready(page);
  await change(page, plain);
  const cube = await lookAfter(page, 0);
  for (const [name, url, answer] of [
    ["texture", "slow.png", "city.png"],
    ["model", "slow.glb", model],
    ["scene", "slow.json", file("json", "{}")],
  ]) {
    const arrive = await stall(page, url, { shape: "sphere", [name]: url });
    await change(page, plain);
    await arrive(answer);
    assertAlike(await lookAfter(page, 0), cube);
  }
});

pageTest(
  "a shape that is removed while its scene stalls frees itself",
  springy('shape="cube"'),
  assertFreedDuringStall,
);
