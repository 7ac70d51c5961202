// The moving picture stands exactly where the still one did, and nothing else on the page changes.
import assert from "node:assert/strict";

import { assertAlike, assertUnlike, file, paint, readPng, rendered } from "./files.js";
import { attachPaused, pageTest } from "./pages.js";

// Smooth, so that the browser's two ways of scaling it agree.
const soft = (alphaAt) =>
  paint(120, 80, (x, y) => [128 + 100 * Math.sin(x / 9), 128 + 100 * Math.sin(y / 7), 2 * x, alphaAt(x, y)]);
const opaque = soft(() => 255);
const clear = soft((x, y) => Math.max(255 - 6 * Math.hypot(x - 60, y - 40), 0));
const drawing = file(
  "svg",
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v3H3v6H0" fill="teal"/></svg>`,
);
const img = (style = "", src = opaque) => `<img src="${src}" style="${style}">`;
const badge = '<b style="position: absolute; top: 20px; left: 20px; background: red">new</b>';

const pages = {
  "in a line of text": `<p>Some text ${img("vertical-align: middle")} and more of it</p>`,
  "with padding, a border, corners and a shadow": img(
    "margin: 9px; padding: 7px 11px; border: 5px dashed navy; border-radius: 40px; box-shadow: 3px 3px 6px; background: gold; box-sizing: border-box; width: 152px",
  ),
  "transparent, over a pattern": `<div style="background: repeating-linear-gradient(45deg, #000 0 5px, #fff 0 10px)">${img("opacity: 0.8", clear)}</div>`,
  "covering its box": img("width: 200px; height: 60px; object-fit: cover; object-position: 0 calc(100% - 10px)"),
  "contained in its box": img(
    "width: 300px; height: 160px; object-fit: contain; object-position: right 20px top; background: teal",
  ),
  "at its own size in a box": img("width: 200px; height: 50px; object-fit: none"),
  "scaled down to its box": img("width: 200px; height: 200px; object-fit: scale-down; transition: all 9s"),
  "filtered and turned, in a turned parent": `<div style="transform: rotate(20deg) scale(1.3); margin: 90px; width: 150px">${img("rotate: -9deg; filter: sepia(1); margin-left: 20px")}</div>`,
  "in a rounded card with gaps": `<div style="display: flex; flex-direction: column; gap: 9px; width: 120px; overflow: hidden; border-radius: 30px; margin: 9px">${img()}<p>Caption</p></div>`,
  "in a grid that counts its children": `<style>div > :nth-child(2) { margin: 9px }</style><div style="display: grid; grid: auto / 1fr 1fr">${img()}${img()}<i>a</i></div>`,
  "among selectors of siblings": `<style>div > * + * { margin-top: 20px } div > :first-child { margin-left: 30px }</style><div>${img("display: block")}<p>After</p></div>`,
  "under text in the same grid cell": `<div style="display: grid">${img("grid-area: 1 / 1")}<h1 style="grid-area: 1 / 1">Over</h1></div>`,
  "under a badge and a caption": `<div style="position: relative">${badge}${img("display: block")}<p style="margin-top: -30px">Caption</p></div>`,
  "positioned between two layers": `${badge}${img("position: absolute; top: 30px; left: 30px")}<b style="position: absolute; top: 60px; left: 50px; background: lime">top</b>`,
  "in a picture in a scrolled box": `<div id="box" style="height: 60px; overflow: auto; margin: 30px"><picture>${img("display: block")}</picture><p>More</p></div><script>onload = () => box.scrollTop = 25</script>`,
  "in columns": `<div style="columns: 2">${'<p style="height: 80px">Text</p>'.repeat(2)}${img("display: block")}<p>More</p></div>`,
  "that is zoomed": `<div style="zoom: 1.5">${img("zoom: 0.8")}</div>`,
  "that is a drawing": img("width: 300px; height: 120px", drawing),
  "right to left, at the full width": `<div dir="rtl" style="width: 240px">${img("width: 100%")}</div>`,
};

for (const [name, body] of Object.entries(pages)) {
  pageTest(`a picture ${name}`, `${body}<p>The end</p>`, { viewport: { width: 360, height: 260 } }, async (page) => {
    const state = () => page.evaluate(() => [document.body.innerHTML, document.getAnimations().length]);
    const boxes = () =>
      page.evaluate(() =>
        [...document.querySelectorAll("html, body :not(canvas)")].map((each) =>
          Object.values(each.getBoundingClientRect().toJSON()).map(Math.round),
        ),
      );
    const [plain, stateBefore, boxesBefore] = [await page.look(), await state(), await boxes()];
    await attachPaused(page);
    assert.deepEqual(await state(), stateBefore);

    await page.evaluate(() => void (window.lens = fx.emit({ type: "twist", angle: 1e-4 })));
    assertAlike(await page.look(), plain, 12, 0.003);
    assert.equal(await page.locator("canvas").count(), 1);
    assert.deepEqual(await boxes(), boxesBefore);

    await page.evaluate(() => lens.update({ angle: 200 }));
    assertUnlike(await page.look(), plain, 0.002);
    await page.evaluate(() => fx.detach());
    assertAlike(await page.look(), plain);
    assert.deepEqual(await state(), stateBefore);
  });
}

const wave = { center: [60, 45], speed: 75, width: 25, amplitude: 3.5 };
const doubled = { effects: [{ type: "shockwave", center: [120, 90], speed: 150, width: 50, amplitude: 7 }] };
const emitWave = (page) => page.evaluate((given) => (fx.emit(given), fx.advance(0.4)), wave);

pageTest(
  "a wave stays on its part of the picture through a resize and a move",
  '<div><img src="city.png" style="width: 100%; display: block"></div><style>div { width: 160px }</style>',
  async (page) => {
    await attachPaused(page);
    await emitWave(page);
    await page.look();
    await page.evaluate(() => (document.querySelector("div").style = "width: 320px; margin: 40px"));
    assertAlike(await page.look("img"), rendered("city.png", doubled, 0.4), 2);
  },
);

pageTest("it follows a change of pixel ratio", '<img src="city.png" width="160">', async (page) => {
  await attachPaused(page);
  await emitWave(page);
  await page.look();
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setDeviceMetricsOverride", {
    width: 240,
    height: 180,
    deviceScaleFactor: 2,
    mobile: false,
  });
  await page.until(() => document.querySelector("canvas").width === 320);
});

pageTest(
  "it follows a changed src, and a broken one shows as the browser has it",
  `<img src="${opaque}" width="320" height="180">`,
  { expectsConsole: /404/ },
  async (page) => {
    const load = (src) =>
      page.evaluate(
        (given) =>
          new Promise((done) =>
            Object.assign(document.querySelector("img"), { onload: done, onerror: done, src: given }),
          ).then(() => 0),
        src,
      );
    await attachPaused(page);
    await page.evaluate((scene) => fx.play(scene).then(() => (fx.time = 0.4)), doubled);
    await page.look();
    await load("city.png");
    assertAlike(await page.look("img"), rendered("city.png", doubled, 0.4), 2);
    await load("none.png");
    await page.look();
    assert.equal(await page.locator("canvas").count(), 0);
  },
);

pageTest("the moving picture goes with an element that is hidden or removed", '<img src="city.png">', async (page) => {
  const blank = readPng(paint(480, 360, () => [255, 255, 255, 255]));
  await attachPaused(page);
  await emitWave(page);
  const bent = await page.look();
  await page.evaluate(() => (fx.element.hidden = true));
  assertAlike(await page.look(), blank);
  await page.evaluate(() => (fx.element.hidden = false));
  assertAlike(await page.look(), bent);
  await page.evaluate(() => fx.element.remove());
  assertAlike(await page.look(), blank);
});

pageTest(
  "the element still gets clicks, and no frame shows neither picture",
  '<img src="city.png" onclick="window.clicked = true">',
  { expectsConsole: /willReadFrequently/ },
  async (page) => {
    const frames = await page.evaluate(async () => {
      window.fx = await attach(document.querySelector("img"));
      fx.emit({ duration: 0.2 });
      const seen = new Set();
      while (!fx.isIdle || document.querySelector("canvas")) {
        await settle(1);
        const isHidden = getComputedStyle(fx.element).objectPosition !== "50% 50%";
        const alpha = document.querySelector("canvas")?.getContext("2d").getImageData(5, 5, 1, 1).data[3];
        seen.add(`${isHidden} ${alpha}`);
      }
      fx.emit({ type: "bulge" });
      return [...seen].sort();
    });
    assert.deepEqual(frames, ["false undefined", "true 255"]);
    await page.look();
    await page.mouse.click(50, 50);
    assert.equal(await page.evaluate(() => window.clicked), true);
  },
);

pageTest(
  "a still effect follows its element to another parent, into hiding, and under the pointer",
  '<style>img { display: block; transition: 0.1s } img:hover { scale: 0.5 }</style><div><img src="city.png"></div><div id="other" style="margin: 50px"></div>',
  async (page) => {
    const lens = { effects: [{ type: "twist" }] };
    await page.mouse.move(470, 350);
    await attachPaused(page);
    await page.evaluate((scene) => fx.play(scene), lens);
    await page.look();
    await page.evaluate(() => document.querySelector("#other").append(fx.element));
    assertAlike(await page.look("img"), rendered("city.png", lens, 0), 2);
    await page.evaluate(() => (fx.element.parentNode.style.visibility = "hidden"));
    // The element's own transition keeps it visible for a moment.
    await page.waitForSelector("img", { state: "hidden" });
    await page.look();
    assert.equal(await page.locator("canvas").isVisible(), false);
    await page.evaluate(() => (fx.element.parentNode.style.visibility = ""));
    await page.mouse.move(200, 140);
    await page.until(() => document.querySelector("canvas").getBoundingClientRect().width === 160);
  },
);
