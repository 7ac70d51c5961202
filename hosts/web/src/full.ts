// The larger module, which also draws shapes, draws as a guest, and holds the built-in pictures.
import { Core, type Build, type Exports, type Imports, type Node, type Pointer } from "./core.js";
import type { Pixels } from "./values.js";

/** See ../wasm/guest.cpp and ../wasm/shapes.cpp. */
export interface FullExports extends Exports {
  draw_as_guest(
    timeline: Pointer,
    extentX: number,
    extentY: number,
    texture: Node | 0,
    width: number,
    height: number,
    isSourceTopDown: boolean,
    isTargetTopDown: boolean,
    ...view: [panX: number, panY: number, zoom: number, rotation: number, anchorX: number, anchorY: number]
  ): void;
  shut_down(): void;
  draw_builtin(name: Node): void;
  create_for_model(): Pointer;
  create_model(): Pointer;
  destroy_model(model: Pointer): void;
  add_builtin(model: Pointer, name: Node, texture: Pointer): number;
  add_mesh(
    model: Pointer,
    positions: Node,
    normals: Node,
    uvs: Node,
    colors: Node,
    alphas: Node,
    indices: Node,
    texture: Pointer,
    ...material: [
      red: number,
      green: number,
      blue: number,
      uEdge: number,
      vEdge: number,
      alphaMode: number,
      alpha: number,
      alphaCutoff: number,
      isDoubleSided: boolean,
      isUnlit: boolean,
      isPixelated: boolean,
    ]
  ): void;
  prepare(model: Pointer, timeline: Pointer, addsSprings: boolean, map: Pointer): void;
  draw_model(model: Pointer, timeline: Pointer, width: number, height: number): void;
  point(
    model: Pointer,
    timeline: Pointer,
    width: number,
    height: number,
    phase: number,
    delay: number,
    x: number,
    y: number,
    pointer: number,
  ): number;
  nudge(model: Pointer, timeline: Pointer, width: number, height: number, nudge: number): void;
  skip_to_rest(timeline: Pointer): void;
}

let received: Pixels | undefined;

function fullImports(core: Core): Imports {
  // GL objects are compared by their numbers, so each of the host's gets only one.
  const nameOf = (object: unknown): number => {
    const own = core.objects.indexOf(object);
    return own >= 0 ? own : ~core.nodes.indexOf(object) || core.numberOf(object);
  };
  const answer = (out: Pointer, value: unknown): void =>
    core
      .view(Int32Array, out)
      .set(
        ArrayBuffer.isView(value) ? (value as Int32Array) : [typeof value === "object" ? nameOf(value) : Number(value)],
      );
  return {
    glGetIntegerv: (name, out) => answer(out, core.gl.getParameter(name)),
    receive_pixels: (pixels, width, height, channels, sampleBytes) => {
      const Type = sampleBytes === 1 ? Uint8Array : Uint16Array;
      received = {
        width,
        height,
        data: core.view<Uint8Array | Uint16Array>(Type, pixels, width * height * channels).slice(),
      };
    },
    glGetBooleanv: (name, out) => core.view(Uint8Array, out).set((core.gl.getParameter(name) as number[] | null) ?? []),
    glGetFramebufferAttachmentParameteriv: (target, attachment, name, out) =>
      answer(out, core.gl.getFramebufferAttachmentParameter(target, attachment, name)),
    glFramebufferTexture2D: (target, attachment, kind, texture, level) =>
      core.gl.framebufferTexture2D(target, attachment, kind, core.at(texture) as WebGLTexture, level),
    glFramebufferRenderbuffer: (target, attachment, kind, buffer) =>
      core.gl.framebufferRenderbuffer(target, attachment, kind, core.at(buffer) as WebGLRenderbuffer),
    glDrawBuffers: (count, buffers) => core.gl.drawBuffers(core.view(Int32Array, buffers, count)),
    glClearBufferfv: (buffer, index, values) =>
      core.gl.clearBufferfv(buffer, index, core.view(Float32Array, values, 4)),
    glBufferData: (target, size, data, usage) => core.gl.bufferData(target, core.view(Uint8Array, data, size), usage),
    glUniformMatrix4fv: (location, count, transposes, values) =>
      core.gl.uniformMatrix4fv(
        core.at(location) as WebGLUniformLocation,
        !!transposes,
        core.view(Float32Array, values, 16 * count),
      ),
  };
}

export const full: Build = { url: () => new URL("./full.wasm", import.meta.url), imports: fullImports };

/** Such as "builtin:city". */
export async function builtinPicture(name: string): Promise<Pixels | undefined> {
  const core = await Core.load<FullExports>(full, undefined as never); // It makes no GL call.
  core.api.draw_builtin([name]);
  const picture = received;
  received = undefined;
  return picture;
}
