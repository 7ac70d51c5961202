// <flinch-picture> and <flinch-springy>, with the browser's own mouse, finger, pen and keys.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import {
  activity,
  app,
  assertAlike,
  assertUnlike,
  checkout,
  errorOf,
  file,
  flinch,
  line,
  pageTest,
  paint,
  readPng,
  rendered,
  shareOver,
  swipe,
} from "./support.js";

const script =
  '<script type="module" src="/lib/flinch-fx/elements.js"></script><style>flinch-picture, flinch-springy { display: block; width: 320px }</style>';
const tall = '<div style="height: 3000px"></div>';
const city = readPng("city.png");
const phone = { hasTouch: true, isMobile: true, viewport: { width: 400, height: 400 } };

const ready = (page, paused = true) =>
  page.evaluate(async (isPaused) => {
    await import("flinch-fx/elements");
    window.element = document.querySelector("flinch-picture, flinch-springy");
    window.fx = await element.ready;
    fx.paused = isPaused;
  }, paused);

const change = (page, properties) =>
  page.evaluate((given) => Object.assign(element, given).ready.then(() => 0), properties);

async function lookAfter(page, seconds) {
  await page.evaluate((given) => fx.advance(given), seconds);
  return page.look("flinch-picture, flinch-springy");
}

async function pen(page, x, y) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["mousePressed", "mouseReleased"]) {
    await session.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1, pointerType: "pen" });
  }
}

const picture = (attributes = "") =>
  `${script}<flinch-picture src="city.png" alt="A city" ${attributes}></flinch-picture>${tall}`;
const ripple = (center) => rendered("city.png", { effects: [{ type: "ripple", center }] }, 0.5);

pageTest("a picture ripples once for a click, a tap or a pen", picture(), phone, async (page) => {
  await ready(page);
  for (const press of [
    () => page.mouse.click(90, 120),
    () => page.touchscreen.tap(90, 120),
    () => pen(page, 90, 120),
  ]) {
    await press();
    await page.waitForFunction(() => !fx.isIdle, null, { polling: 10 });
    assertAlike(await lookAfter(page, 0.5), ripple([90, 120]), 3);
    assertAlike(await lookAfter(page, 5), city);
  }
  assert.deepEqual(
    page.requests.filter((url) => /full|glb|png-/.test(url)),
    [],
  );
});

pageTest("a finger that scrolls the page leaves a picture alone", picture(), phone, async (page) => {
  await ready(page);
  await swipe(page, line([100, 170], [100, 20]));
  assert.deepEqual(await page.evaluate(() => [scrollY > 50, fx.isIdle]), [true, true]);
});

pageTest("a picture is focusable, labelled and works from the keys", picture('style="outline: 0"'), async (page) => {
  await ready(page);
  await page.keyboard.press("Tab");
  assert.equal(
    await page.getByRole("button", { name: "A city" }).evaluate((found) => found === document.activeElement),
    true,
  );
  for (const key of ["Enter", "Space"]) {
    await page.keyboard.press(key);
    assertAlike(await lookAfter(page, 0.5), ripple(["50%", "50%"]), 3);
    await page.evaluate(() => fx.clear());
  }
});

pageTest(
  "effect is a type, a preset or JSON, and trigger can be the pointer's way",
  picture('effect="sonar" trigger="hover"'),
  { expectsConsole: /did you mean/ },
  async (page) => {
    const set = (effect) =>
      page.evaluate((given) => (fx.clear(), (element.effect = given), element.ready.then(() => 0)), effect);
    await ready(page);
    await page.mouse.move(100, 100);
    await page.mouse.move(102, 100);
    assertAlike(
      await lookAfter(page, 0.5),
      rendered(
        "city.png",
        { effects: [{ type: "shockwave", preset: "sonar", center: [100, 100], strength: 0.4 }] },
        0.5,
      ),
      3,
    );

    await set({ type: "bulge", radius: 50 });
    await page.mouse.move(60, 60);
    await page.mouse.move(200, 120);
    assertAlike(
      await lookAfter(page, 5),
      rendered("city.png", { effects: [{ type: "bulge", radius: 50, center: [200, 120] }] }, 0),
      3,
    );
    await page.mouse.move(400, 300);
    assertAlike(await lookAfter(page, 5), city);

    await set("haze");
    assertAlike(await lookAfter(page, 0.5), rendered("city.png", { effects: [{ type: "haze" }] }, 0.5), 3);
    assert.match(await errorOf(page, () => ((element.effect = "riple"), element.ready)), /did you mean "ripple"/);
    assertAlike(await lookAfter(page, 0), city);
  },
);

pageTest(
  "a picture may be a child, plays a scene, and frees itself when removed",
  `${script}<flinch-picture scene="/scenes/haze.json"><img src="city.png" style="display: block"></flinch-picture>`,
  async (page) => {
    await ready(page);
    await page.evaluate(() => (fx.time = 0.5));
    assertAlike(await lookAfter(page, 0), rendered("city.png", path.join(checkout, "scenes/haze.json"), 0.5), 3);
    await page.evaluate(() => ((fx.paused = false), element.remove()));
    assert.equal(await activity(page), 0);
    assert.deepEqual(
      await page.evaluate(() => [element.children.length, seen.contexts.map((gl) => gl.isContextLost())]),
      [1, [true]],
    );
    await page.evaluate(() => void document.body.append(element));
    assert.ok((await ready(page, false), await activity(page)) > 0);
  },
);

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

const samples = path.join(process.env.FLINCH_SAMPLES ?? path.join(checkout, "../shared/samples"));
const models = fs.existsSync(samples)
  ? fs.readdirSync(samples, { recursive: true }).filter((name) => /\.glb$/.test(name))
  : [];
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
    await page.mouse.up();
    await page.waitForFunction((draws) => seen.draws > draws + 4, await page.evaluate(() => seen.draws), {
      polling: 20,
    });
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

pageTest(
  "a picture is sized as an img is",
  `<script type="module" src="/lib/flinch-fx/elements.js"></script>${["", 'width="160"', 'height="45"', 'width="160" height="90" loading="lazy"', 'style="width: 80px"', 'style="width: 50px; height: 50px"'].map((size) => `<flinch-picture src="city.png" ${size}></flinch-picture>`).join("")}`,
  async (page) => {
    await page.evaluate(() =>
      Promise.all([...document.querySelectorAll("flinch-picture")].map((each) => each.ready)).then(() => 0),
    );
    const sizes = await page
      .locator("flinch-picture img")
      .evaluateAll((images) => images.map(({ width, height }) => `${width}x${height}`));
    assert.deepEqual(sizes, ["320x180", "160x90", "80x45", "160x90", "80x45", "50x50"]);
  },
);

pageTest(
  "a child picture's map is fetched once",
  `${script}<flinch-picture effect='{"type": "map", "image": "city.png?map"}'><img src="city.png"></flinch-picture>`,
  async (page) => {
    await ready(page);
    await page.waitForSelector("canvas");
    assert.equal(await activity(page), 0);
    assert.equal(page.requests.filter((url) => url.endsWith("?map")).length, 1);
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

/** Sets `properties`, which name `url`. Gives what answers its request with a file, as nothing does until then. */
async function stall(page, url, properties) {
  const route = await new Promise((resolve, reject) => {
    page
      .route(`**/${url}`, resolve)
      .then(() => page.evaluate((given) => void (window.outdated = Object.assign(element, given).ready), properties))
      .catch(reject);
  });
  return async (name) => {
    await route.fulfill({ path: path.resolve(app, name) });
    await (await route.request().response()).finished();
    await page.evaluate(() => settle(6)); // Time to decode it.
  };
}

const twist = { type: "twist" };
const hazeFile = path.join(checkout, "scenes/haze.json");

pageTest(
  "a stalled download blocks no change to a picture, and is ignored if it comes late",
  picture(),
  async (page) => {
    await ready(page);
    for (const [url, properties, answer] of [
      ["slow.json", { scene: "slow.json" }, hazeFile],
      ["slow-mask.png", { scene: { mask: "slow-mask.png", effects: [{ type: "bulge" }] } }, "city.png"],
      ["slow-map.png", { effect: { type: "map", image: "slow-map.png" } }, "city.png"],
    ]) {
      const arrive = await stall(page, url, properties);
      await change(page, { scene: null, effect: null });
      assert.equal(await page.evaluate(async () => (await window.outdated) === fx), true);
      await arrive(answer);
      assert.equal(await page.evaluate(() => fx.isIdle), true, url);
    }

    const arrive = await stall(page, "wanted.json", { scene: "wanted.json" });
    await page.evaluate(() => void (element.effect = "haze"));
    await page.waitForFunction(() => !fx.isIdle, null, { polling: 20 });
    await page.evaluate(() => void (element.effect = null));
    await arrive(file("json", JSON.stringify({ effects: [twist] })));
    await change(page, {});
    assertAlike(await lookAfter(page, 0), rendered("city.png", { effects: [twist] }, 0), 3);
    assert.equal(page.requests.filter((url) => url.endsWith("wanted.json")).length, 1);
  },
);

pageTest("a picture that stalls gives way to another, and is freed if it comes late", picture(), async (page) => {
  await ready(page);
  const arrive = await stall(page, "slow.png", { innerHTML: '<img src="slow.png">' });
  await page.evaluate(() => (element.replaceChildren(), settle(1)));
  await change(page, { effect: "haze" });
  await arrive("city.png");
  assertUnlike(await page.look("flinch-picture"), city, 0.001);
  await page.evaluate(() => (element.remove(), settle(1)));
  assert.equal(await page.evaluate(() => seen.contexts.every((gl) => gl.isContextLost())), true);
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

for (const [name, body] of [
  ["picture", picture()],
  ["shape", springy('shape="cube"')],
]) {
  pageTest(`a ${name} that is removed while its scene stalls frees itself`, body, async (page) => {
    await ready(page);
    await stall(page, "slow.json", { scene: "slow.json" });
    assert.match(await errorOf(page, () => (element.remove(), window.outdated)), /^stale_handle/);
    assert.equal(await page.evaluate(() => seen.contexts.every((gl) => gl.isContextLost())), true);
  });
}
