// What the tests of both elements share.
import assert from "node:assert/strict";
import path from "node:path";

import { app } from "./files.js";
import { errorOf } from "./pages.js";

export const script =
  '<script type="module" src="/lib/flinch-fx/elements.js"></script><style>flinch-picture, flinch-springy { display: block; width: 320px }</style>';
export const tall = '<div style="height: 3000px"></div>';
export const phone = { hasTouch: true, isMobile: true, viewport: { width: 400, height: 400 } };

export const ready = (page, paused = true) =>
  page.evaluate(async (isPaused) => {
    await import("flinch-fx/elements");
    window.element = document.querySelector("flinch-picture, flinch-springy");
    window.fx = await element.ready;
    fx.paused = isPaused;
  }, paused);

export const change = (page, properties) =>
  page.evaluate((given) => Object.assign(element, given).ready.then(() => 0), properties);

export async function lookAfter(page, seconds) {
  await page.evaluate((given) => fx.advance(given), seconds);
  return page.look("flinch-picture, flinch-springy");
}

export async function pen(page, x, y) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["mousePressed", "mouseReleased"]) {
    await session.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1, pointerType: "pen" });
  }
}

/** Sets `properties`, which name `url`. Gives what answers its request with a file, as nothing does until then. */
export async function stall(page, url, properties) {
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

export async function assertFreedDuringStall(page) {
  await ready(page);
  await stall(page, "slow.json", { scene: "slow.json" });
  assert.match(await errorOf(page, () => (element.remove(), window.outdated)), /^stale_handle/);
  assert.equal(await page.evaluate(() => seen.contexts.every((gl) => gl.isContextLost())), true);
}
