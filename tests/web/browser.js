// Chromium, and a server of files on this machine. The benchmark uses them too.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

import { chromium } from "playwright-core";

/** Each new window would load the address bar's pop-ups, which take more work than most tests do. */
const unwanted = "WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess";

/** Chromium heeds only the last list of features to turn off, so ours repeats Playwright's. */
const unwantedByPlaywright = `AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
  DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
  NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView
  ThirdPartyStoragePartitioning`;

export function launch() {
  const features = `${unwanted} ${unwantedByPlaywright}`.split(/\s+/);
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-quic", `--disable-features=${features.join()}`],
  });
}

const types = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** `mounts` lists pairs of a URL's start and a folder. A URL with ?cors may be read from any origin. */
export async function serve(mounts) {
  const server = http.createServer((request, response) => {
    const url = new URL(request.url, "http://localhost");
    const name = decodeURIComponent(url.pathname).replace(/\/$/, "/index.html");
    const file = mounts
      .filter(([start]) => name.startsWith(start))
      .map(([start, folder]) => path.join(folder, path.normalize(`/${name.slice(start.length)}`)))
      .find((found) => fs.existsSync(found));
    if (!file) return void response.writeHead(name === "/favicon.ico" ? 204 : 404).end();
    const bytes = fs.readFileSync(file);
    const start = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1] ?? NaN); // A video seeks by these.
    response.writeHead(start >= 0 ? 206 : 200, {
      "content-type": types[path.extname(file)] ?? "application/octet-stream",
      ...(start >= 0 && { "content-range": `bytes ${start}-${bytes.length - 1}/${bytes.length}` }),
      ...(url.searchParams.has("cors") && { "access-control-allow-origin": "*" }),
    });
    response.end(bytes.subarray(start || 0));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}
