import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { app, assertUnlike, city, file, flinch, paint, rendered } from "./files.js";
import { origin, otherOrigin, pageTest } from "./pages.js";

const linkTo = (scene) => `${origin}/#${new URLSearchParams({ scene: JSON.stringify(scene) })}`;
const still = linkTo({ effects: [{ type: "bulge" }] });
const markup = `<img src=x onerror="window.ran=1">"</script>`;
const options = { viewport: { width: 360, height: 640 }, permissions: ["clipboard-read", "clipboard-write"] };

async function copied(page, section, what) {
  await page.click(`#${section} [name=copy-${what}]`);
  await page.waitForSelector(`#notice:has-text("Copied the ${what}")`);
  return page.evaluate(() => navigator.clipboard.readText());
}

const drop = (page, selector, name, source) =>
  page.evaluate(
    ([query, fileName, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], fileName));
      document.querySelector(query).dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [selector, name, [...fs.readFileSync(path.join(app, source))]],
  );

pageTest("sliders and files change the picture, and what is copied renders", still, options, async (page) => {
  await page.waitForSelector("#picture .stage canvas");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const before = await page.look("#shown");
  await page.getByRole("slider", { name: "amount" }).fill("-0.8");
  await page.evaluate(() => scrollTo(0, 0));
  assertUnlike(await page.look("#shown"), before);
  const scene = JSON.parse(await copied(page, "picture", "scene"));
  assert.deepEqual(scene, { effects: [{ type: "bulge", amount: -0.8 }] });
  assertUnlike(rendered("city.png", scene, 0), city);
  assert.equal(await copied(page, "picture", "link"), linkTo(scene));

  await drop(
    page,
    "#shown",
    `${markup}.png`,
    paint(16, 9, (x) => [16 * x, 0, 0, 255]),
  );
  await page.until(() => document.querySelector("#shown").naturalWidth === 16);
  await drop(
    page,
    "#picture label:has([name=map])",
    markup,
    paint(2, 2, () => [200, 128, 0, 255]),
  );
  await page.waitForSelector("#picture option[value=map]:checked", { state: "attached" });
  const snippet = await copied(page, "picture", "snippet");
  assert.deepEqual(snippet.match(/<\/?\w+/g), ["<img", "<script", "</script"]);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

const pair = { effects: [{ type: "bulge" }, { type: "twist" }] };
pageTest("the sliders edit whichever effect is picked", linkTo(pair), options, async (page) => {
  const picker = page.getByRole("combobox", { name: "editing" });
  await picker.focus();
  await page.keyboard.press("ArrowDown");
  assert.equal(await picker.evaluate((found) => found === document.activeElement && found.value), "2: twist");
  await page.getByRole("slider", { name: "angle" }).fill("200");
  await picker.selectOption("1: bulge");
  await page.getByRole("slider", { name: "amount" }).fill("-0.8");
  assert.deepEqual(JSON.parse(await copied(page, "picture", "scene")).effects, [
    { type: "bulge", amount: -0.8 },
    { type: "twist", angle: 200 },
  ]);
});

pageTest("the springy demo takes a model, and keeps it when a bad one follows", still, options, async (page) => {
  const model = file("glb");
  flinch("render", "builtin:cube", "-o", model);
  await page.waitForSelector("#springy pre:not(:empty)", { state: "attached" });
  await drop(page, "flinch-springy", "My cube.GLB", model);
  await page.waitForSelector('#springy pre:has-text("My%20cube.GLB")', { state: "attached" });
  await drop(page, "flinch-springy", "broken.glb", "city.png");
  await page.waitForSelector('#notice:has-text("broken.glb: not a GLB file")');
  assert.match(await copied(page, "springy", "snippet"), /^<flinch-springy model="My%20cube.GLB">/);
  rendered(model, JSON.parse(await copied(page, "springy", "scene")), 0.2, "--size", "32x32");
});

pageTest(
  "text from a link or a file stays text, and a link reaches no other host",
  linkTo({ [markup]: 1 }),
  { ...options, expectsConsole: /Content Security Policy/ },
  async (page) => {
    await page.waitForSelector('#notice:has-text("unknown key")');
    assert.ok((await page.textContent("#notice")).startsWith(markup));
    await drop(page, "#shown", `${markup}.json`, file("json", markup));
    await page.waitForSelector('#notice:has-text(".json: ")');
    await page.goto(linkTo({ mask: `${otherOrigin}/city.png?cors` }));
    await page.waitForSelector('#notice:has-text("unreachable")');
    assert.deepEqual(await page.evaluate(() => [window.ran, document.querySelectorAll("#notice *").length]), [
      undefined,
      0,
    ]);
  },
);
