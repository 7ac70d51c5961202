// Tests that each have a page, and what they do in it.
import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";

import { PNG } from "pngjs";

import { launch, serve } from "./browser.js";
import { app, checkout, file } from "./files.js";

const mounts = [
  ["/lib/flinch-fx/", path.join(app, "node_modules/flinch-fx/dist")],
  ["/", app],
  ["/", path.join(checkout, "build/web/site")],
];
export const origin = await serve(mounts);
export const otherOrigin = await serve(mounts);

const browser = await launch();
after(() => browser.close());

/** Runs in the page before its scripts, and counts what they ask of the browser. */
function watch() {
  const seen = (window.seen = { contexts: [], frames: 0, draws: 0, textures: 0 });
  const after = (owner, name, note) => {
    const own = owner[name];
    owner[name] = function (...values) {
      const result = own.apply(this, values);
      note(result, ...values);
      return result;
    };
  };
  window.frames_ = window.requestAnimationFrame.bind(window);
  window.settle = async (count = 3) => {
    while (count--) await new Promise(window.frames_);
  };
  after(window, "requestAnimationFrame", () => seen.frames++);
  after(
    HTMLCanvasElement.prototype,
    "getContext",
    (gl, kind) => gl && kind === "webgl2" && !seen.contexts.includes(gl) && seen.contexts.push(gl),
  );
  for (const name of ["drawArrays", "drawElements"]) after(WebGL2RenderingContext.prototype, name, () => seen.draws++);
  after(WebGL2RenderingContext.prototype, "createTexture", () => seen.textures++);
  after(WebGL2RenderingContext.prototype, "deleteTexture", (_, texture) => texture && seen.textures--);
}

const head = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<script type="importmap">{"imports": {"flinch-fx": "/lib/flinch-fx/index.js", "flinch-fx/": "/lib/flinch-fx/",
  "flinch-fx/elements": "/lib/flinch-fx/elements.js", "flinch-fx/webgl": "/lib/flinch-fx/webgl.js"}}</script>
<script type="module">import * as flinch from "flinch-fx"; Object.assign(window, flinch);</script>
<style>body { margin: 0; background: #fff }</style>`;

/**
 * A test with a page, which fails if anything reaches the console. `body` is HTML or the page's URL. The page has
 * `attach`, and the helpers above. Its `until` polls on a timer, since asking for frames would count in `seen`.
 */
export function pageTest(name, body, options, run) {
  const { before, expectsConsole, skip, ...contextOptions } = run ? options : {};
  test(name, { skip }, async () => {
    const context = await browser.newContext({ viewport: { width: 480, height: 360 }, ...contextOptions });
    try {
      const page = await context.newPage();
      const complaints = [];
      page.requests = [];
      page.on("request", (request) => page.requests.push(request.url()));
      page.on("pageerror", (error) => complaints.push(error.message));
      page.on("console", (message) => ["error", "warning"].includes(message.type()) && complaints.push(message.text()));
      await page.addInitScript(watch);
      if (before) await page.addInitScript(before);
      await page.goto(/^http/.test(body) ? body : `${origin}/${file("html", head + body)}`);
      page.look = async (selector) => {
        await page.evaluate(() => window.settle());
        const clip = selector && (await page.locator(selector).first().boundingBox());
        return PNG.sync.read(await page.screenshot({ clip, caret: "initial" }));
      };
      page.until = (check, value) => page.waitForFunction(check, value, { polling: 20 });
      await (run ?? options)(page);
      assert.deepEqual(
        [...new Set(complaints)].filter(
          (text) => !/GPU stall|CONTEXT_LOST_WEBGL/.test(text) && !expectsConsole?.test(text),
        ),
        [],
      );
    } finally {
      await context.close();
    }
  });
}

export const cityImg = '<img src="city.png" style="display: block">';

/** Attaches `window.fx` to the element, with its clock stopped. */
export const attachPaused = (page, selector = "img") =>
  page.evaluate(async (query) => {
    window.fx = await window.attach(document.querySelector(query));
    window.fx.paused = true;
  }, selector);

/** The code and the message of the error that `action` gives in the page. */
export const errorOf = (page, action) =>
  page.evaluate(`(async () => (${action})())().then(() => "no error", (error) => error.code + ": " + error.message)`);

/** How many frames are asked for, and how many draws made, in the next third of a second. */
export const activity = (page) =>
  page.evaluate(async () => {
    await window.settle(4);
    const { frames, draws } = window.seen;
    await Promise.all([window.settle(4), new Promise((resolve) => setTimeout(resolve, 300))]);
    return window.seen.frames - frames + window.seen.draws - draws;
  });

/** A finger, as the browser's own input. Each point is 16 ms after the last. */
export async function swipe(page, points, { lifts = true } = {}) {
  const session = await page.context().newCDPSession(page);
  for (const [i, [x, y]] of points.entries()) {
    await session.send("Input.dispatchTouchEvent", { type: i ? "touchMove" : "touchStart", touchPoints: [{ x, y }] });
    await page.waitForTimeout(16);
  }
  if (lifts) await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

export const line = ([x, y], [toX, toY], steps = 8) =>
  Array.from({ length: steps + 1 }, (_, i) => [x + ((toX - x) * i) / steps, y + ((toY - y) * i) / steps]);
