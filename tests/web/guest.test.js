// What the package asks of a page, and what it does when the browser fails it.
import assert from "node:assert/strict";

import { assertAlike, assertUnlike, city } from "./files.js";
import { activity, attachPaused, cityImg, errorOf, otherOrigin, pageTest } from "./pages.js";

const loseContext = (page) =>
  page.evaluate(() => void (window.loss = seen.contexts.at(-1).getExtension("WEBGL_lose_context")).loseContext());

pageTest(
  "one context serves 100 elements and a shape",
  `${'<img src="city.png" width="48" height="27" style="float: left">'.repeat(100)}<flinch-springy style="width: 80px"></flinch-springy>`,
  async (page) => {
    const plain = await page.look();
    await page.evaluate(async () => {
      await import("flinch-fx/elements");
      await document.querySelector("flinch-springy").ready;
      for (const fx of await Promise.all([...document.images].map(attach))) fx.emit({ type: "twist", angle: 300 });
    });
    const bent = await page.look();
    const tile = ({ data }, i) => {
      const rows = Array.from({ length: 27 }, (_, y) => 4 * (480 * (27 * Math.floor(i / 10) + y) + 48 * (i % 10)));
      return { width: 48, height: 27, data: Buffer.concat(rows.map((start) => data.subarray(start, start + 4 * 48))) };
    };
    assertUnlike(tile(bent, 0), tile(plain, 0), 0.1);
    for (let i = 1; i < 100; i++) assertAlike(tile(bent, i), tile(bent, 0));
    assert.equal(await page.evaluate(() => seen.contexts.length), 1);
    assert.equal(await activity(page), 0);
  },
);

pageTest("it recovers from a lost context, again and again", cityImg, async (page) => {
  await attachPaused(page);
  await page.evaluate(() => fx.play("/scenes/haze.json"));
  const bent = await page.look("img");
  for (let turn = 1; turn <= 2; turn++) {
    await page.evaluate(() => (fx.time = 0.5));
    assertUnlike(await page.look("img"), bent, 0.001);
    await loseContext(page);
    await page.evaluate(() => (fx.time = 0));
    assertAlike(await page.look("img"), bent);
    assert.equal(await page.evaluate(() => seen.contexts.filter((gl) => !gl.isContextLost()).length), 1);
  }
});

function refusesContexts() {
  const own = HTMLCanvasElement.prototype.getContext;
  window.refuses = true;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" && window.refuses ? null : own.call(this, kind, ...rest);
  };
}

pageTest(
  "while no new context can be had, the plain picture shows",
  cityImg,
  { before: refusesContexts },
  async (page) => {
    await page.evaluate(() => (window.refuses = false));
    await attachPaused(page);
    await page.evaluate(() => void fx.emit({ type: "twist" }));
    const bent = await page.look("img");
    await page.evaluate(() => (window.refuses = true));
    await loseContext(page);
    assertAlike(await page.look("img"), city);
    await page.evaluate(() => (window.refuses = false));
    await page.waitForSelector("canvas");
    assertAlike(await page.look("img"), bent);
  },
);

const elements = `${cityImg}<flinch-picture src="city.png"></flinch-picture><flinch-springy texture="city.png" style="width: 320px; height: 180px"></flinch-springy>`;
pageTest(
  "without WebGL 2 the plain pictures stay, and the error says why",
  elements,
  { before: refusesContexts, viewport: { width: 320, height: 600 } },
  async (page) => {
    assert.match(await errorOf(page, () => attach(document.querySelector("img"))), /^no_webgl: .*no WebGL 2/);
    await page.evaluate(async () => {
      window.errors = [];
      addEventListener("flincherror", (event) => (event.preventDefault(), errors.push(event.detail.message)));
      await import("flinch-fx/elements");
      await Promise.allSettled(
        [...document.querySelectorAll("flinch-picture, flinch-springy")].map((each) => each.ready),
      );
    });
    await page.click("flinch-picture");
    for (const selector of ["img", "flinch-picture", "flinch-springy"]) assertAlike(await page.look(selector), city);
    assert.deepEqual(await page.evaluate(() => errors.map((message) => /no WebGL 2/.test(message))), [true, true]);
  },
);

pageTest(
  "a picture from another origin stays plain unless it may be read",
  `<img src="${otherOrigin}/city.png"><img id="open" crossorigin src="${otherOrigin}/city.png?cors">`,
  { expectsConsole: /another origin/, viewport: { width: 700, height: 200 } },
  async (page) => {
    assert.match(
      await errorOf(page, () => attach(document.querySelector("img"))),
      /^cross_origin: http.*city.png: .*CORS header.*crossorigin attribute/,
    );
    assertAlike(await page.look("img"), city);

    await attachPaused(page, "#open");
    await page.evaluate(() => void fx.emit({ type: "twist" }));
    assertUnlike(await page.look("#open"), city);
    const code = await page.evaluate(
      () =>
        new Promise((resolve) => {
          addEventListener("flincherror", (event) => resolve(event.detail.code));
          Object.assign(fx.element, { crossOrigin: null, src: document.querySelector("img").src });
        }),
    );
    assert.equal(code, "cross_origin");
    assertAlike(await page.look("#open"), city);
  },
);

pageTest("any other element is refused, with what works", "<div></div>", async (page) => {
  assert.equal(
    await errorOf(page, () => attach(document.querySelector("div"))),
    "bad_element: attach() takes an <img>, a <video> or a <canvas>, but got <div>",
  );
  assert.match(await errorOf(page, () => attach(null)), /but got null$/);
  assert.equal(await page.evaluate(() => seen.contexts.length), 0);
});

pageTest(
  "nothing is drawn or scheduled while nothing moves, or off screen",
  `${cityImg}<div style="height: 2000px"></div>`,
  async (page) => {
    await page.evaluate(async () => void (window.fx = await attach(document.querySelector("img"))));
    assert.equal(await activity(page), 0);

    await page.evaluate(() => void fx.emit({ start: 1.2, duration: 2 }));
    assert.equal(await activity(page), 0);
    // waitForSelector looks only twice a second, and could miss it.
    await page.until(() => document.querySelector("canvas")?.checkVisibility());
    await page.waitForSelector("canvas", { state: "detached" });
    assert.equal(await activity(page), 0);
    assertAlike(await page.look("img"), city);

    await page.evaluate(() => void fx.emit({ type: "bulge" }));
    assert.equal(await activity(page), 0);
    assertUnlike(await page.look("img"), city);

    await page.evaluate(() => void fx.emit({ type: "haze" }));
    assert.ok((await activity(page)) > 0);
    await page.evaluate(() => scrollTo(0, 1000));
    assert.equal(await activity(page), 0);
    await page.evaluate(() => scrollTo(0, 0));
    assert.ok((await activity(page)) > 0);
  },
);

pageTest("a still lens with a duration is not drawn again, and goes at its end", cityImg, async (page) => {
  await page.evaluate(async () => {
    window.fx = await attach(document.querySelector("img"));
    fx.emit({ type: "bulge", duration: 100 });
  });
  assertUnlike(await page.look("img"), city);
  assert.equal(await activity(page), 0);
  await page.evaluate(() => fx.advance(99.5 - fx.time));
  await page.waitForSelector("canvas", { state: "detached" });
});

pageTest(
  "reduced motion leaves the picture still, unless the page says otherwise",
  cityImg,
  { reducedMotion: "reduce" },
  async (page) => {
    await page.evaluate(
      async () => void (window.fx = await attach(document.querySelector("img"))).emit({ type: "haze", amplitude: 9 }),
    );
    assert.equal(await activity(page), 0);
    assertAlike(await page.look("img"), city);
    await page.emulateMedia({ reducedMotion: "no-preference" });
    assertUnlike(await page.look("img"), city);
    await page.emulateMedia({ reducedMotion: "reduce" });
    assertAlike(await page.look("img"), city);
    await page.evaluate(() => (fx.ignoresReducedMotion = true));
    assertUnlike(await page.look("img"), city);
  },
);

pageTest("detach frees all that was made, and the last one frees the context", cityImg + cityImg, async (page) => {
  const counts = await page.evaluate(async () => {
    window.keeper = await attach(document.images[1]);
    const found = [];
    for (let turn = 0; turn < 12; turn++) {
      window.fx = await attach(document.images[0]);
      await fx.loadImage("large", { width: 512, height: 512, data: new Uint8Array(4 << 18).fill(140) });
      fx.emit({ type: "map", image: "large" });
      await settle(2);
      fx.detach();
      found.push([seen.textures, fx.core.view(Uint8Array, 0).length]);
    }
    return found;
  });
  assert.deepEqual(counts.at(-1), counts[2]);
  assert.match(await errorOf(page, () => (fx.detach(), fx.emit())), /^stale_handle: it has been detached/);
  await page.evaluate(() => (fx.element.alt = "Changed, and no longer watched"));
  assert.deepEqual(await page.evaluate(() => (keeper.detach(), seen.contexts.map((gl) => gl.isContextLost()))), [true]);
  assert.equal(await activity(page), 0);

  await attachPaused(page);
  await page.evaluate(() => void fx.emit({ type: "twist" }));
  assertUnlike(await page.look("img"), city);
});

pageTest("a second attach takes over from the first", cityImg, async (page) => {
  await page.evaluate(async () => {
    const [first, second] = await Promise.all([attach(document.images[0]), attach(document.images[0])]);
    first.detach();
    second.emit({ type: "twist" });
  });
  assertUnlike(await page.look("img"), city);
});
