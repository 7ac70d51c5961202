// The one WebGL context that serves every element. It lives for as long as any of them does.
import { Core, type Build, type Exports } from "./core.js";
import { FlinchError } from "./errors.js";

/** Each keeps the stage alive. */
export interface Seat {
  onLoss?: () => void;
}

const seats = new Set<Seat>();
const cores = new Map<Build, Promise<Core>>();
let shared: WebGL2RenderingContext | undefined;

/** A lost context is replaced, since the browser may never restore it. */
export function context(): WebGL2RenderingContext {
  if (shared && !shared.isContextLost()) return shared;
  const canvas = document.createElement("canvas");
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
  if (!gl) throw new FlinchError("no_webgl", "this browser gives no WebGL 2 context, so the picture stays as it is");
  canvas.addEventListener("webglcontextlost", () => seats.forEach((seat) => seat.onLoss?.()));
  gl.disable(gl.DITHER);
  return (shared = gl);
}

export function sit(): Seat {
  const seat = {};
  seats.add(seat);
  return seat;
}

/** If it fails, it gives up the seat. */
export async function coreFor<Api extends Exports>(build: Build, seat: Seat): Promise<Core<Api>> {
  try {
    const gl = context();
    const core = cores.get(build) ?? Core.load(build, gl);
    cores.set(build, core);
    return (await core) as Core<Api>;
  } catch (error) {
    cores.delete(build);
    leave(seat);
    throw error;
  }
}

export function leave(seat: Seat): void {
  if (!seats.delete(seat) || seats.size) return;
  shared?.getExtension("WEBGL_lose_context")?.loseContext();
  shared = undefined;
  cores.clear();
}

let largestAt = 0;

/** Has `draw` fill the corner of the shared canvas, and copies that to `target`. */
export function present(
  core: Core,
  target: CanvasRenderingContext2D,
  space: PredefinedColorSpace,
  draw: (gl: WebGL2RenderingContext) => void,
): void {
  const gl = context();
  if (core.gl !== gl) Object.assign(core, { gl, objects: [null] });
  const { canvas } = gl;
  const { width, height } = target.canvas;
  // A copy costs as much as the whole canvas, so that shrinks once nothing has filled it for a second.
  const now = performance.now();
  const shrinks = now - largestAt > 1000;
  for (const [side, length] of [
    ["width", width],
    ["height", height],
  ] as const) {
    if (shrinks ? canvas[side] !== length : canvas[side] < length) canvas[side] = length;
  }
  if (2 * width * height > canvas.width * canvas.height) largestAt = now;
  if (gl.drawingBufferColorSpace !== space) gl.drawingBufferColorSpace = space;
  gl.unpackColorSpace = space;
  draw(gl);
  target.globalCompositeOperation = "copy";
  target.drawImage(canvas, 0, canvas.height - height, width, height, 0, 0, width, height);
}
