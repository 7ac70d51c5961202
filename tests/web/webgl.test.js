// The lower level, in a context of the caller's.
import assert from "node:assert/strict";

import { assertAlike, assertUnlike, city, rendered } from "./files.js";
import { errorOf, origin, pageTest } from "./pages.js";

const wave = { center: [120, 60], speed: 150, width: 50, amplitude: 7 };
const bent = rendered("city.png", { effects: [{ type: "shockwave", ...wave }] }, 0.4);
const body = '<canvas width="320" height="180" style="display: block"></canvas><img src="city.png" hidden>';

/** Gives the page `gl`, a paused wave in `fx`, and `upload()`, which makes a texture of the picture. */
const setUp = (page, attributes = {}) =>
  page.evaluate(
    async ([given, options]) => {
      window.gl = document.querySelector("canvas").getContext("webgl2", { preserveDrawingBuffer: true, ...options });
      window.fx = await (await import("flinch-fx/webgl")).createRenderer(gl);
      fx.emit(given);
      fx.advance(0.4);
      window.upload = () => {
        const texture = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, document.querySelector("img"));
        return { texture, origin: "top-left" };
      };
    },
    [wave, attributes],
  );

for (const attributes of [{ antialias: true, alpha: false }, { antialias: true }, { antialias: false, alpha: false }]) {
  pageTest(
    `it bends a texture, or what is already on a canvas with ${JSON.stringify(attributes)}`,
    body,
    async (page) => {
      await setUp(page, attributes);
      await page.evaluate(() => fx.render({ source: (window.source = upload()) }));
      assertAlike(await page.look("canvas"), bent, 2);
      await page.evaluate(() => (fx.configure({ intensity: 0 }), fx.render({ source })));
      assertAlike(await page.look("canvas"), city);
      await page.evaluate(() => (fx.configure({ intensity: 1 }), fx.render()));
      assertAlike(await page.look("canvas"), bent, 2);
    },
  );
}

pageTest("a view and a size place the world", body, async (page) => {
  await setUp(page);
  await page.evaluate(() => {
    fx.clear();
    fx.size = [160, 90];
    fx.emit({ center: [1030, 15], speed: 37.5, width: 12.5, amplitude: 1.75 });
    fx.advance(0.4);
    fx.render({ source: upload(), view: { pan: [1000, 0], zoom: 2 } });
  });
  assertAlike(await page.look("canvas"), bent, 2);
});

pageTest("odd state changes nothing, and is put back", body, async (page) => {
  await setUp(page);
  const changed = await page.evaluate(() => {
    const source = upload();
    for (const capability of [
      gl.BLEND,
      gl.SCISSOR_TEST,
      gl.CULL_FACE,
      gl.DEPTH_TEST,
      gl.STENCIL_TEST,
      gl.RASTERIZER_DISCARD,
    ])
      gl.enable(capability);
    gl.scissor(0, 0, 5, 5);
    gl.colorMask(false, true, false, true);
    for (const name of [
      gl.UNPACK_FLIP_Y_WEBGL,
      gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
      gl.UNPACK_SKIP_ROWS,
      gl.UNPACK_ALIGNMENT,
    ])
      gl.pixelStorei(name, 1);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
    gl.bindVertexArray(gl.createVertexArray());
    const units = [0, 1, 2, 3, 4];
    for (const unit of units) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.bindSampler(unit, gl.createSampler());
    }
    const names = Object.keys(WebGL2RenderingContext.prototype).filter(
      (name) =>
        /^(UNPACK_(FLIP|PRE|SKIP|AL|ROW)|.*_BINDING(_2D)?$|BLEND$|.*_TEST$|CULL_FACE$|RASTERIZER|COLOR_WRITEMASK|VIEWPORT$|CURRENT_PROGRAM|DITHER)/.test(
          name,
        ) && !/^(VERTEX_ATTRIB|UNIFORM_BLOCK)/.test(name),
    );
    const state = () => [
      gl.getParameter(gl.ACTIVE_TEXTURE),
      ...units.flatMap(
        (unit) => (gl.activeTexture(gl.TEXTURE0 + unit), names.map((name) => gl.getParameter(gl[name]))),
      ),
    ];
    const before = state();
    fx.render({ source });
    return (
      state().filter((value, i) => (value?.length ? String(value) !== String(before[i]) : value !== before[i])).length +
      gl.getError()
    );
  });
  assert.equal(changed, 0);
  assertAlike(await page.look("canvas"), bent, 2);
});

pageTest("it waits out a lost context, rebuilds itself, and frees its objects", body, async (page) => {
  await setUp(page);
  await page.evaluate(async () => {
    const once = (type) =>
      new Promise((resolve) =>
        gl.canvas.addEventListener(type, (event) => (event.preventDefault(), setTimeout(resolve))),
      );
    const source = upload();
    fx.render({ source });
    const loss = gl.getExtension("WEBGL_lose_context");
    loss.loseContext();
    fx.render({ source });
    await once("webglcontextlost");
    loss.restoreContext();
    await once("webglcontextrestored");
    const again = upload();
    seen.textures = 0;
    fx.render({ source: again });
  });
  assertAlike(await page.look("canvas"), bent, 2);
  assert.deepEqual(await page.evaluate(() => [seen.textures > 0, (fx.dispose(), seen.textures)]), [true, 0]);
  assert.match(await errorOf(page, () => fx.render()), /^stale_handle/);
  assert.match(
    await errorOf(page, async () =>
      (await import("flinch-fx/webgl")).createRenderer(document.createElement("canvas").getContext("webgl")),
    ),
    /^no_webgl: .*WebGL 2/,
  );
});

for (const name of ["three", "pixi"]) {
  pageTest(
    `the ${name} example bends its frame where it is clicked`,
    `${origin}/examples/${name}.html`,
    { viewport: { width: 320, height: 240 } },
    async (page) => {
      await page.addStyleTag({ content: "p { display: none }" });
      await page.evaluate(async (script) => {
        window.fx = (await import(script)).fx;
        window.advance = fx.advance.bind(fx);
        fx.advance = () => undefined;
      }, `./${name}.js`);
      const plain = await page.look();
      await page.mouse.click(120, 150);
      await page.evaluate(() => advance(0.25));
      const frame = await page.look();
      assertAlike(
        frame,
        rendered(plain, { effects: [{ type: "shockwave", preset: "blast", center: [120, 150] }] }, 0.25),
        4,
        0.001,
      );
      assertUnlike(frame, plain);
      await page.evaluate(() => advance(5));
      assertAlike(await page.look(), plain);
    },
  );
}
