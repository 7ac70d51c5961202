// The OpenGL ES calls that drawing a picture makes, on WebGL 2. Unlike Emscripten's own, these can name the
// host's objects, which a guest must put back.
import type { Core, Imports, Pointer } from "./core.js";

/** For any kind of GL object. */
export const objectIn = (core: Core) => (name: number) => core.at(name) as never;

/** A freed number is used again, as in GL. */
export function keep(core: Core, object: unknown): number {
  const free = core.objects.indexOf(undefined);
  const name = free < 0 ? core.objects.length : free;
  core.objects[name] = object;
  return name;
}

/** glGen… and glDelete… for one kind of object. */
export function lifeOf(core: Core, kind: "Buffer" | "Framebuffer" | "Renderbuffer" | "Sampler" | "Texture" | "VertexArray"): Imports {
  return {
    [`glGen${kind}s`]: (count, names) => {
      core.view(Int32Array, names).set(Array.from({ length: count }, () => keep(core, core.gl[`create${kind}`]())));
    },
    [`glDelete${kind}s`]: (count, names) => {
      for (const name of core.view(Int32Array, names, count)) core.gl[`delete${kind}`](forget(core, name));
    },
  };
}

function forget(core: Core, name: number): never {
  const object = core.at(name);
  if (name) core.objects[name] = undefined;
  return object as never;
}

/** Writes what WebGL gave as the integers that GL would. */
export function answer(core: Core, out: Pointer, value: unknown): void {
  const values = ArrayBuffer.isView(value) ? (value as Int32Array) : [typeof value === "object" ? core.nameOf(value) : Number(value)];
  core.view(Int32Array, out).set(values);
}

export function pictureImports(core: Core): Imports {
  const at = objectIn(core);
  const writeLog = (log: string | null, room: number, out: Pointer): void => {
    new TextEncoder().encodeInto(log ?? "", core.view(Uint8Array, out, room - 1).fill(0));
  };
  return {
    ...lifeOf(core, "Sampler"),
    ...lifeOf(core, "Texture"),
    ...lifeOf(core, "VertexArray"),
    gl_renderer: () => core.numberOf(core.gl.getExtension("WEBGL_debug_renderer_info") && core.gl.getParameter(0x9246)),
    glGetIntegerv: (name, out) => answer(core, out, core.gl.getParameter(name)),

    glCreateShader: (type) => keep(core, core.gl.createShader(type)),
    glShaderSource: (shader, _count, sources) => core.gl.shaderSource(at(shader), core.text(core.view(Int32Array, sources)[0] ?? 0)),
    glCompileShader: (shader) => core.gl.compileShader(at(shader)),
    glGetShaderInfoLog: (shader, room, _length, out) => writeLog(core.gl.getShaderInfoLog(at(shader)), room, out),
    glDeleteShader: (shader) => core.gl.deleteShader(forget(core, shader)),
    glCreateProgram: () => keep(core, core.gl.createProgram()),
    glAttachShader: (program, shader) => core.gl.attachShader(at(program), at(shader)),
    glLinkProgram: (program) => core.gl.linkProgram(at(program)),
    glGetProgramiv: (program, name, out) => answer(core, out, core.gl.getProgramParameter(at(program), name)),
    glGetProgramInfoLog: (program, room, _length, out) => writeLog(core.gl.getProgramInfoLog(at(program)), room, out),
    glUseProgram: (program) => core.gl.useProgram(at(program)),
    glDeleteProgram: (program) => core.gl.deleteProgram(forget(core, program)),

    // The core finds a location each time that it sets one, so it need last only for the call.
    glGetUniformLocation: (program, name) => core.numberOf(core.gl.getUniformLocation(at(program), core.text(name))),
    glUniform1i: (location, x) => core.gl.uniform1i(at(location), x),
    glUniform2i: (location, x, y) => core.gl.uniform2i(at(location), x, y),
    glUniform3i: (location, x, y, z) => core.gl.uniform3i(at(location), x, y, z),
    glUniform1f: (location, x) => core.gl.uniform1f(at(location), x),
    glUniform2f: (location, x, y) => core.gl.uniform2f(at(location), x, y),
    glUniform4fv: (location, count, values) => core.gl.uniform4fv(at(location), core.view(Float32Array, values, 4 * count)),

    glActiveTexture: (unit) => core.gl.activeTexture(unit),
    glBindTexture: (target, texture) => core.gl.bindTexture(target, at(texture)),
    glTexParameteri: (target, name, value) => core.gl.texParameteri(target, name, value),
    glTexStorage2D: (target, levels, format, width, height) => core.gl.texStorage2D(target, levels, format, width, height),
    glTexSubImage2D: (target, level, x, y, width, height, format, type, pixels) => {
      const Type = type === core.gl.FLOAT ? Float32Array : type === core.gl.UNSIGNED_INT ? Uint32Array : Uint8Array;
      core.gl.texSubImage2D(target, level, x, y, width, height, format, type, core.view<ArrayBufferView>(Type, pixels));
    },
    glIsSampler: (sampler) => core.gl.isSampler(at(sampler)),
    glBindSampler: (unit, sampler) => core.gl.bindSampler(unit, at(sampler)),
    glSamplerParameteri: (sampler, name, value) => core.gl.samplerParameteri(at(sampler), name, value),
    glSamplerParameterf: (sampler, name, value) => core.gl.samplerParameterf(at(sampler), name, value),

    glBindVertexArray: (array) => core.gl.bindVertexArray(at(array)),
    glViewport: (x, y, width, height) => core.gl.viewport(x, y, width, height),
    glDrawBuffers: (count, buffers) => core.gl.drawBuffers(core.view(Int32Array, buffers, count)),
    glDrawArrays: (mode, first, count) => core.gl.drawArrays(mode, first, count),
  };
}
