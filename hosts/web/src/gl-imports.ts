// The core's OpenGL ES calls, on WebGL 2. Unlike Emscripten's own, these can name the host's objects, which a
// guest must put back.
import type { Core, Imports, Pointer } from "./core.js";

type Methods = Record<string, (...values: unknown[]) => unknown>;

/** Gives a new object a number. One that was freed is used again, as in GL. */
function keep(core: Core, object: unknown): number {
  const free = core.objects.indexOf(undefined);
  const name = free < 0 ? core.objects.length : free;
  core.objects[name] = object;
  return name;
}

/** For the many functions that JavaScript has under much the same name, and that take no pointer to data. */
export function plainImport(core: Core, name: string): Imports[string] {
  if (name.startsWith("math_")) return Reflect.get(Math, name.slice(5)) as Imports[string];
  // glGenTextures and glDeleteTextures take lists, where WebGL has one call for each object.
  const [, verb, kind = "", isList] = /^gl(Gen(?=[A-Z])|Create|Delete)(.*?)(s?)$/.exec(name) ?? [];
  const method = verb ? (verb === "Delete" ? "delete" : "create") + kind : name.charAt(2).toLowerCase() + name.slice(3);
  const call = (...values: unknown[]): unknown => (core.gl as unknown as Methods)[method]?.(...values);
  const free = (object: number): number => {
    call(core.at(object));
    if (object) core.objects[object] = undefined;
    return object;
  };
  const each = verb === "Delete" ? free : (type: number) => keep(core, call(type));
  if (isList)
    return (count, names) => core.view(Int32Array, names).set(Array.from(core.view(Int32Array, names, count), each));
  if (verb) return each;

  const startsWithObject = /^gl(Uniform|Sampler|Is[^E])|Shader$|Program$/.test(name);
  const endsWithObject = /^gl(Bind|Attach)/.test(name);
  return (...numbers) =>
    call(
      ...numbers.map((number, i) =>
        (startsWithObject && !i) || (endsWithObject && i === numbers.length - 1) ? core.at(number) : number,
      ),
    );
}

/** The others that drawing a picture needs. */
export function pictureImports(core: Core): Imports {
  const at = (name: number): never => core.at(name) as never;
  const answer = (out: Pointer, value: unknown): unknown => (core.view(Int32Array, out)[0] = value as number);
  const writeText = (text: string | null, room: number, out: Pointer): unknown =>
    new TextEncoder().encodeInto(text ?? "", core.view(Uint8Array, out, room - 1).fill(0));
  return {
    gl_renderer: (room, out) =>
      writeText(
        core.gl.getExtension("WEBGL_debug_renderer_info") && (core.gl.getParameter(0x9246) as string),
        room,
        out,
      ),
    glGetIntegerv: (name, out) => answer(out, core.gl.getParameter(name)),
    glGetProgramiv: (program, name, out) => answer(out, core.gl.getProgramParameter(at(program), name)),
    glGetShaderInfoLog: (shader, room, _length, out) => writeText(core.gl.getShaderInfoLog(at(shader)), room, out),
    glGetProgramInfoLog: (program, room, _length, out) => writeText(core.gl.getProgramInfoLog(at(program)), room, out),
    glShaderSource: (shader, _count, sources) =>
      core.gl.shaderSource(at(shader), core.text(core.view(Int32Array, sources)[0] ?? 0)),
    // The core finds a location each time that it sets one, so it need last only for the call.
    glGetUniformLocation: (program, name) => core.numberOf(core.gl.getUniformLocation(at(program), core.text(name))),
    glUniform4fv: (location, count, values) =>
      core.gl.uniform4fv(at(location), core.view(Float32Array, values, 4 * count)),
    glTexSubImage2D: (target, level, x, y, width, height, format, type, pixels) => {
      const Type = type === core.gl.FLOAT ? Float32Array : type === core.gl.UNSIGNED_INT ? Uint32Array : Uint8Array;
      core.gl.texSubImage2D(target, level, x, y, width, height, format, type, core.view<ArrayBufferView>(Type, pixels));
    },
  };
}
