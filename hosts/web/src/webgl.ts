// Flinch in a WebGL 2 context of the caller's, such as that of three.js or PixiJS.
import { Core } from "./core.js";
import { FlinchError } from "./errors.js";
import { full, type FullExports } from "./full.js";
import { Timeline } from "./timeline.js";
import type { Pair } from "./values.js";

export { FlinchError } from "./errors.js";

/** Which corner of the picture is at GL's (0, 0). A canvas has the bottom left there. */
export type Origin = "bottom-left" | "top-left";

/** A game's camera. Effects live in the world, which the default view shows pixel for pixel. */
export interface View {
  /** The world point that appears at `anchor`. */
  pan?: Pair<number>;
  zoom?: number;
  /** Radians by which the world turns clockwise on screen. */
  rotation?: number;
  /** The world zooms and turns about this point of the frame. */
  anchor?: Pair<number>;
}

export interface RenderOptions {
  /** Level 0 of a 2D texture that has the viewport's size. Without one, it bends what is already drawn. */
  source?: { texture: WebGLTexture; origin?: Origin };
  origin?: Origin;
  view?: View;
}

const corner: Pair<number> = [0, 0];

/** The caller owns the clock, through `advance`, and the frame loop. */
export class Renderer extends Timeline<FullExports> {
  /** The frame that effects' pixels refer to, such as the canvas's CSS size. Without one, the viewport. */
  size: Pair<number> | undefined;

  /**
   * Fills the viewport of the bound draw framebuffer, and puts back all the state that it changes. With no
   * `source`, it costs nothing while no effect is live. It does nothing while the context is lost.
   */
  render({ source, origin, view = {} }: RenderOptions = {}): void {
    const { pan = corner, zoom = 1, rotation = 0, anchor = corner } = view;
    const { api, gl } = this.core;
    const timeline = this.now();
    if (source && !((source.texture as unknown) instanceof WebGLTexture))
      throw new FlinchError("bad_image", "source.texture: expected a WebGLTexture");
    try {
      if (gl.isContextLost()) return;
      const isTopDown = (given?: Origin): boolean => given?.toLowerCase() === "top-left";
      api.draw_as_guest(
        timeline,
        ...this.extent(),
        source ? [source.texture] : 0,
        ...this.#viewport(),
        isTopDown(source?.origin),
        isTopDown(origin),
        ...pan,
        zoom,
        rotation,
        ...anchor,
      );
    } catch (error) {
      if (!gl.isContextLost()) throw error;
    }
  }

  /** Frees its GL objects and its memory. */
  dispose(): void {
    if (this.free()) this.core.api.shut_down();
  }

  /** @internal */
  extent(): Pair<number> {
    return this.size ?? this.#viewport();
  }

  #viewport(): Pair<number> {
    const { gl } = this.core;
    const [, , width = 0, height = 0] = (gl.getParameter(gl.VIEWPORT) as Int32Array | null) ?? [];
    return [width, height];
  }
}

export async function createRenderer(gl: WebGL2RenderingContext | WebGLRenderingContext | null): Promise<Renderer> {
  if (!gl || !("createSampler" in gl)) throw new FlinchError("no_webgl", "createRenderer() takes a WebGL 2 context");
  return new Renderer(await Core.load<FullExports>(full, gl));
}
