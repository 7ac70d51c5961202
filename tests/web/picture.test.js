// <flinch-picture>, with the browser's own mouse, finger, pen and keys.
import assert from "node:assert/strict";
import path from "node:path";

import { assertFreedDuringStall, change, lookAfter, pen, phone, ready, script, stall, tall } from "./elements.js";
import { assertAlike, assertUnlike, checkout, city, file, rendered } from "./files.js";
import { activity, errorOf, line, pageTest, swipe } from "./pages.js";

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
    await page.until(() => !fx.isIdle);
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
  picture('effect="Sonar" trigger="Hover"'),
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

    await set({ type: "BULGE", radius: 50 });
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
    await page.until(() => !fx.isIdle);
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

pageTest("a picture that is removed while its scene stalls frees itself", picture(), assertFreedDuringStall);
