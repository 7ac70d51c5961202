// Each racer sets up a scene in an empty page. A frame's time is from one animation frame to the next, with all
// drawing waited for.
import { attach } from "flinch-fx";
import { createRenderer } from "flinch-fx/webgl";
import { ShockwaveFilter } from "pixi-filters";
import { Application, Assets, Sprite } from "pixi.js";

/** The workloads' waves, so slow that their radii hold. */
function waves({ count, width, height }) {
  let seed = 1;
  const roll = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const scale = height / 1080;
  const [least, most, side, amplitude] = (count < 1000 ? [50, 400, 54, 8] : [20, 120, 16, 2.5]).map(
    (length) => length * scale,
  );
  return Array.from({ length: count }, () => ({
    center: [roll() * width, roll() * height],
    radius: least + roll() * (most - least),
    side,
    amplitude,
  }));
}

function emitAll(fx, job) {
  for (const { center, radius, side, amplitude } of waves(job)) {
    fx.emit({ center, width: side, amplitude, start: -1e5, speed: radius / 1e5, duration: 2e5, fade: "none" });
  }
}

async function pixi({ width, height }) {
  const app = new Application();
  await app.init({ width, height, preference: "webgl", autoStart: false });
  document.body.append(app.canvas);
  const sprite = app.stage.addChild(new Sprite({ texture: await Assets.load("/city.webp"), width, height }));
  const { gl } = app.renderer;
  const finish = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return { app, sprite, finish };
}

/** Each gives what to do on a frame. */
const racers = {
  async filters(job) {
    const { app, sprite, finish } = await pixi(job);
    sprite.filters = waves(job).map(
      ({ center: [x, y], radius, side, amplitude }) =>
        new ShockwaveFilter({ center: { x, y }, speed: radius, time: 1, wavelength: side, amplitude }),
    );
    return () => (app.render(), finish());
  },

  async guest(job) {
    const { app, finish } = await pixi(job);
    const fx = await createRenderer(app.renderer.gl);
    fx.size = [job.width, job.height];
    emitAll(fx, job);
    return () => (app.render(), fx.advance(1 / 60), fx.render(), finish());
  },

  async attached(job) {
    for (let i = 0; i < (job.elements ?? 1); i++) {
      const image = Object.assign(new Image(job.width, job.height), { src: "/city.webp" });
      document.body.append(image);
      const fx = await attach(image);
      emitAll(fx, job);
      if (job.effect) fx.emit(job.effect);
    }
    return () => [...document.querySelectorAll("canvas")].at(-1)?.getContext("2d").getImageData(0, 0, 1, 1);
  },
};

/** The median frame, in milliseconds. */
window.race = async (name, job) => {
  const onFrame = await racers[name](job);
  const times = [];
  for (let last = performance.now(), total = 0, frame = 0; times.length < 3 || total < 2000; frame++) {
    await new Promise(requestAnimationFrame);
    onFrame();
    const now = performance.now();
    if (frame > 2) total += times[times.push(now - last) - 1];
    last = now;
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
};
