// PixiJS draws the frame, and Flinch then bends it where it is: any number of waves, in one pass.
import { createRenderer } from "flinch-fx/webgl";
import { Application, Graphics, UPDATE_PRIORITY } from "pixi.js";

const app = new Application();
await app.init({
  preference: "webgl",
  background: "#0a090f",
  resizeTo: window,
  resolution: devicePixelRatio,
  autoDensity: true,
});
document.body.append(app.canvas);

const tiles = app.stage.addChild(new Graphics());
for (let y = 0; y < screen.height; y += 40) {
  for (let x = 0; x < screen.width; x += 40) {
    tiles.roundRect(x + 4, y + 4, 32, 32, 6).fill({ h: (x + y) / 4, s: 80, l: 55 });
  }
}

export const fx = await createRenderer(app.renderer.gl);
app.canvas.onpointerdown = (event) => fx.emit({ preset: "blast", center: [event.offsetX, event.offsetY] });

// This priority runs after PixiJS's own drawing.
app.ticker.add(
  (ticker) => {
    fx.size = [app.screen.width, app.screen.height]; // So that effects are placed in CSS pixels.
    fx.advance(ticker.deltaMS / 1000);
    fx.render();
  },
  null,
  UPDATE_PRIORITY.UTILITY,
);
