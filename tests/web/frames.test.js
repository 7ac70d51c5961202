// A scene looks the same in a browser as from `flinch render`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { app, assertAlike, assertUnlike, checkout, city, ffmpeg, file, paint, rendered } from "./files.js";
import { activity, attachPaused, cityImg, errorOf, pageTest } from "./pages.js";

const wave = { center: [120, 80], speed: 150, width: 50, amplitude: 7 };
const waveScene = { effects: [{ type: "shockwave", ...wave }] };

const show = (page, scene, time) =>
  page.evaluate(
    async ([given, at]) => {
      await fx.play(given);
      fx.time = at;
    },
    [scene, time],
  );

/** Makes Flinch take the software renderer for a GPU, which gets other shaders. */
function poseAsGpu() {
  const own = WebGL2RenderingContext.prototype.getParameter;
  WebGL2RenderingContext.prototype.getParameter = function (name) {
    return name === 0x9246 ? "A graphics card" : own.call(this, name);
  };
}

/** More maps and masks than a shader's uniforms hold. */
const fires = {
  effects: Array.from({ length: 15 }, (_, i) => ({
    type: "haze",
    amplitude: 6,
    mask: { area: { center: [20 + 20 * i, 30 + 30 * (i % 5)], size: [40, 40] } },
  })),
};

const gallery = fs.readdirSync(path.join(checkout, "scenes"));
for (const [renderer, before, names] of [
  ["in software", undefined, gallery],
  ["with a GPU's shaders", poseAsGpu, ["blasts.json", "haze.json", "outlines.json"]],
]) {
  pageTest(
    `the gallery's scene files, and a crowd of maps, match the command line ${renderer}`,
    cityImg,
    { before },
    async (page) => {
      await attachPaused(page);
      for (const name of names) {
        await show(page, `/scenes/${name}`, 0.5);
        const frame = await page.look("img");
        assertAlike(frame, rendered("city.png", path.join(checkout, "scenes", name), 0.5), 3, 0.002);
        assertUnlike(frame, city, 0.001);
      }
      await show(page, fires, 0.5);
      assertAlike(await page.look("img"), rendered("city.png", fires, 0.5), 3, 0.002);
      assertUnlike(await page.look("img"), city, 0.01);
    },
  );
}

pageTest(
  "emit takes CSS pixels at any pixel ratio",
  '<img src="city.png" width="160" style="margin: 20px">',
  { deviceScaleFactor: 2 },
  async (page) => {
    await attachPaused(page);
    await page.evaluate(() => {
      fx.emit({ center: [60, 40], speed: 75, width: 25, amplitude: 3.5 });
      fx.advance(0.4);
    });
    assertAlike(await page.look("img"), rendered("city.png", waveScene, 0.4), 2);
  },
);

pageTest("a handle changes and removes its effect, and keeps its age", cityImg, async (page) => {
  await attachPaused(page);
  await page.evaluate((given) => {
    fx.advance(5);
    window.handle = fx.emit({ ...given, center: [0, 0], start: 0.1 });
    fx.advance(0.5);
    handle.update({ center: given.center });
  }, wave);
  assertAlike(await page.look("img"), rendered("city.png", waveScene, 0.4), 2);
  await page.evaluate(() => handle.remove());
  assertAlike(await page.look("img"), city);
});

pageTest("a handle's change keeps the keys beside it, at any depth", cityImg, async (page) => {
  const lens = { type: "bulge", center: [160, 90], radius: 80, amount: 0.9 };
  const shows = async (keys) =>
    assertAlike(await page.look("img"), rendered("city.png", { effects: [{ ...lens, ...keys }] }, 0.2), 2);
  await attachPaused(page);
  await page.evaluate((given) => {
    window.handle = fx.emit({ ...given, strength: 0.8 });
    handle.update({ strength: { from: 0 } });
    handle.update({ type: "bulge", strength: { spring: { stiffness: 40 } } });
    handle.update({ strength: { spring: { damping: 1 } } });
    fx.advance(0.2);
  }, lens);
  await shows({ strength: { value: 0.8, from: 0, spring: { stiffness: 40, damping: 1 } } });
  await page.evaluate(() => handle.update({ strength: undefined }));
  await shows({});
  await page.evaluate(() => handle.update({ type: "Twist", amount: undefined }));
  await shows({ type: "twist", amount: undefined });
});

pageTest("an emitted wave adds to a looping scene, in its own pixels, and does not loop", cityImg, async (page) => {
  const lens = { type: "bulge", center: [500, 200], radius: 100 };
  await attachPaused(page);
  await show(page, { size: [640, 360], loop: 0.3, light: 1, effects: [lens] }, 0);
  await page.evaluate((given) => (fx.emit(given), fx.advance(0.4)), wave);
  const halved = { ...lens, center: [250, 100], radius: 50 };
  assertAlike(
    await page.look("img"),
    rendered("city.png", { light: 1, effects: [halved, ...waveScene.effects] }, 0.4),
    3,
  );
  await page.evaluate(() => fx.advance(2));
  assertAlike(await page.look("img"), rendered("city.png", { light: 1, effects: [halved] }, 0), 3);
});

pageTest(
  "a map is data: its alpha and its colour profile change nothing, and 16 bits keep their precision",
  cityImg,
  async (page) => {
    await attachPaused(page);
    const faint = paint(32, 32, (x, y) => [100 + 2 * x, 160 - 2 * y, 0, (x * y) % 7]);
    const tagged = file("png");
    const opaque = paint(32, 32, (x, y) => [100 + 2 * x, 160 - 2 * y, 0, 255]);
    ffmpeg(`-i ${opaque} -color_trc linear -color_primaries bt2020 ${tagged}`);
    const deep = paint(32, 32, (x, y) => [32768 + 4 * x, 32768 - 4 * y, 0, 65535], 16);
    for (const [image, amplitude] of [
      [faint, 30],
      [tagged, 30],
      [deep, 3000],
    ]) {
      const scene = { effects: [{ type: "map", image, amplitude }] };
      await show(page, scene, 0);
      const frame = await page.look("img");
      assertAlike(frame, rendered("city.png", scene, 0), 2);
      assertUnlike(frame, city);
    }
  },
);

pageTest("emit uses loaded images and the caller's own pixels", cityImg, async (page) => {
  await attachPaused(page);
  assert.equal(
    await errorOf(page, () => fx.emit({ type: "map", image: "own" })),
    "bad_image: image: own: not loaded; await loadImage() first",
  );
  assert.equal(await page.evaluate(() => fx.isIdle), true);
  await page.evaluate(async () => {
    await fx.loadImage("own", { width: 1, height: 1, data: Float32Array.of(1, 0.5, 0) });
    fx.emit({ type: "map", image: "own", amplitude: 9 });
  });
  const scene = { effects: [{ type: "map", image: paint(1, 1, () => [255, 128, 0, 255]), amplitude: 9 }] };
  assertAlike(await page.look("img"), rendered("city.png", scene, 0));
});

pageTest("a scene file reads as people save it, with images beside it", cityImg, async (page) => {
  const folder = file("scènes à moi");
  fs.mkdirSync(path.join(app, folder));
  fs.copyFileSync(
    path.join(
      app,
      paint(2, 1, (x) => [255 * x, 128, 0, 255]),
    ),
    path.join(app, folder, "carte #1 100%.PNG"),
  );
  const text = '\uFEFF// Mine.\r\n{"effects": [ /* "a" */\r\n{"type": "map", "image": "carte #1 100%.PNG"}]}\r\n';
  fs.writeFileSync(path.join(app, folder, "scene.json"), text);
  await attachPaused(page);
  await show(page, `${folder}/scene.json`, 0);
  assertAlike(await page.look("img"), rendered("city.png", `${folder}/scene.json`, 0), 2);
});

pageTest(
  "bad input gets the core's own message, and changes nothing",
  cityImg,
  { expectsConsole: /404/ },
  async (page) => {
    await attachPaused(page);
    await show(page, waveScene, 0.4);
    for (const [action, message] of [
      [() => fx.emit({ widht: 3 }), /^unknown_name: widht: unknown key "widht"; did you mean "width"\?$/],
      [() => fx.emit({ width: -4 }), /^bad_value: width: got -4, expected a number above 0/],
      [() => fx.emit({ center: [NaN, 0] }), /^bad_value: center: got NaN/],
      [() => fx.emit({ center: window }), /^bad_value: center: got a value that is not JSON/],
      [() => fx.emit({ width: 5n }), /^bad_value: width: /],
      [() => fx.emit({ type: "riple" }), /did you mean "ripple"/],
      [() => fx.emit({ path: new Array(1e9) }), /^bad_value: path: key 0: /],
      [() => fx.emit(7), /^bad_value: got 7, expected an effect/],
      [() => fx.advance(-1), /^bad_value: seconds: got -1/],
      [() => fx.configure({ light: "on" }), /^bad_value: light: got "on"/],
      [
        () => fx.loadImage("a", { width: 2, height: 2, data: new Uint8Array(5) }),
        /^bad_image: expected a typed array of 2x2 pixels/,
      ],
      [() => fx.play({ effects: [{ type: "rain", rate: 1e6, life: 9 }] }), /^over_limit: effects\[0\]: /],
      [() => fx.play('{"effects": [],}'), /^bad_syntax: .*line 1 column 16/],
      [() => fx.play('{"loop": 1, "loop": 2}'), /^bad_syntax: "loop": the key is given twice/],
      [() => fx.play("none.json"), /^load_failure: none.json: HTTP 404/],
      [() => fx.play({ mask: "scenes/rain.json" }), /^bad_image: scenes\/rain.json: /],
    ]) {
      assert.match(await errorOf(page, action), message);
    }
    assertAlike(await page.look("img"), rendered("city.png", waveScene, 0.4), 2);
  },
);

pageTest("the last scene to be played wins", cityImg, async (page) => {
  await attachPaused(page);
  await page.evaluate(
    (scene) => Promise.all([fx.play("/scenes/glass.json"), fx.play(scene)]).then(() => (fx.time = 0.4)),
    waveScene,
  );
  assertAlike(await page.look("img"), rendered("city.png", waveScene, 0.4), 2);
});

pageTest(
  "a canvas is followed as it is drawn to",
  '<canvas id="own" width="320" height="180"></canvas><img src="city.png" hidden>',
  async (page) => {
    await attachPaused(page, "#own");
    await show(page, waveScene, 0.4);
    await page.look();
    await page.evaluate(() =>
      document.querySelector("#own").getContext("2d").drawImage(document.querySelector("img"), 0, 0),
    );
    assertAlike(await page.look("#own"), rendered("city.png", waveScene, 0.4), 2);
  },
);

pageTest(
  "a WebGL canvas is read after its own frame, whichever asked first",
  '<canvas id="own" width="100" height="100"></canvas>',
  async (page) => {
    await attachPaused(page, "#own");
    await show(page, { effects: [{ type: "twist" }] }, 0);
    await page.look();
    await page.evaluate(() => {
      const gl = document.querySelector("#own").getContext("webgl");
      gl.enable(gl.SCISSOR_TEST);
      const draw = () => {
        for (const [width, blue] of [
          [100, 0],
          [50, 1],
        ]) {
          gl.scissor(0, 0, width, 100);
          gl.clearColor(0, 0, blue, 1);
          gl.clear(gl.COLOR_BUFFER_BIT);
        }
        setTimeout(() => requestAnimationFrame(draw));
      };
      draw();
    });
    const halves = paint(100, 100, (x) => [0, 0, x < 50 ? 255 : 0, 255]);
    assertAlike(await page.look("#own"), rendered(halves, { effects: [{ type: "twist" }] }, 0), 8);
  },
);

const clip = file("webm");
ffmpeg(`-f lavfi -i testsrc2=s=320x180:r=10:d=2,gblur=sigma=2 -c:v libvpx -b:v 1M ${clip}`);

pageTest(
  "a scene on a video follows the video's own time",
  `<video src="${clip}" muted style="display: block"></video>`,
  async (page) => {
    const seek = (time) =>
      page.evaluate(
        (at) =>
          new Promise((onseeked) => Object.assign(document.querySelector("video"), { onseeked, currentTime: at })).then(
            () => 0,
          ),
        time,
      );
    await page.until(() => document.querySelector("video").readyState === 4);
    await seek(0.45);
    const plain = await page.look("video");
    await seek(0);
    await page.evaluate(async (scene) => {
      window.fx = await attach(document.querySelector("video"));
      await fx.play(scene);
    }, waveScene);
    await seek(0.45);
    assertAlike(await page.look("video"), rendered(plain, waveScene, 0.45), 6, 0.002);
    assert.equal(await activity(page), 0);
    await page.evaluate(() => document.querySelector("video").play());
    assert.ok((await activity(page)) > 0);
    await page.until(() => document.querySelector("video").ended);
    assert.equal(await page.locator("canvas").count(), 0);
  },
);

pageTest(
  "a video with a poster is bent once it plays, under its own controls",
  `<div style="display: flex"><video src="${clip}" poster="city.png" muted controls></video></div>`,
  async (page) => {
    await page.until(() => document.querySelector("video").readyState === 4);
    await page.evaluate(async () =>
      (await attach(document.querySelector("video"))).play({ effects: [{ type: "twist", angle: 1e-4 }] }),
    );
    assert.equal(await activity(page), 0);
    await page.evaluate(() => document.querySelector("video").play());
    await page.waitForSelector("canvas");
    const top = await page.evaluate(() => {
      document.querySelector("canvas").style.setProperty("pointer-events", "auto", "important");
      return document.elementFromPoint(100, 170).localName;
    });
    assert.equal(top, "video");
  },
);
