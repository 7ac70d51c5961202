// One instance of a WebAssembly module, and the way that values pass to it. ../wasm/host.hpp is the other side.
import { download, errorCodes, FlinchError } from "./errors.js";
import { pictureImports, plainImport } from "./gl-imports.js";

/** An address in the module's memory. */
export type Pointer = number;

/** Maps and masks in the module's memory, by name. */
export type Images = Map<string, Pointer>;

/** Any value in a list of one passes as a node, which the module can ask about until the call returns. */
export type Node = readonly [unknown];

/** See ../wasm/pictures.cpp. A boolean comes back as 0 or 1. */
export interface Exports {
  _initialize(): void;
  create(): Pointer;
  destroy(timeline: Pointer): void;
  play(timeline: Pointer, scene: Node): void;
  configure(timeline: Pointer, changes: Node): void;
  emit(timeline: Pointer, effect: Node, width: number, height: number): number;
  replace(timeline: Pointer, id: number, effect: Node): void;
  update(timeline: Pointer, id: number, changes: Node): void;
  remove_effect(timeline: Pointer, id: number): void;
  clear(timeline: Pointer): void;
  create_image(data: Node, width: number, height: number, channels: number, sample: number): Pointer;
  destroy_image(image: Pointer): void;
  advance(timeline: Pointer, seconds: number): void;
  seek(timeline: Pointer, time: number): void;
  time_of(timeline: Pointer): number;
  time_to_change(timeline: Pointer, countsPlayed: boolean): number;
  is_idle(timeline: Pointer): number;
  draw_at_home(timeline: Pointer, extentX: number, extentY: number, texture: Node, width: number, height: number): void;
}

export type Imports = Record<string, (...numbers: number[]) => unknown>;

/** A module, and what it imports beyond that which all of them do. */
export interface Build {
  url: () => URL;
  imports?: (core: Core) => Imports;
  compiled?: Promise<WebAssembly.Module> | undefined;
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

/** As in JSON, a member that is undefined is not there. */
const keysOf = (value: unknown): string[] =>
  Object.entries(value as object).flatMap(([key, member]) => (member === undefined ? [] : key));

/** In the order of json::Value::Kind. */
const kindOf = (value: unknown): number =>
  value == null ? 0 : isList(value) ? 4 : ["boolean", "number", "string"].indexOf(typeof value) + 1 || 5;

export class Core<Api extends Exports = Exports> {
  /** Each throws the error that the module reports. */
  readonly api = {} as Api;

  /** GL objects that the module made, by their numbers. */
  objects: unknown[] = [null];

  /** The images that the next call may name. */
  images?: Pick<Images, "get">;

  /** What has a negative number, until the call returns. */
  nodes: unknown[] = [];

  #memory!: WebAssembly.Memory;
  #error: FlinchError | undefined;

  constructor(public gl: WebGL2RenderingContext) {}

  static async load<Api extends Exports>(build: Build, gl: WebGL2RenderingContext): Promise<Core<Api>> {
    // Streaming would save little at this size, and would need the server to name the right type.
    build.compiled ??= download(build.url())
      .then(async (response) => WebAssembly.compile(await response.arrayBuffer()))
      .catch((error: unknown) => {
        build.compiled = undefined;
        throw error instanceof FlinchError
          ? error
          : new FlinchError("load_failure", `${String(build.url())}: ${String(error)}`);
      });
    const core = new Core<Api>(gl);
    const named = { ...core.#imports(), ...pictureImports(core), ...build.imports?.(core) };
    const env = new Proxy(named, { get: (_, name: string) => named[name] ?? plainImport(core, name) });
    const { exports } = await WebAssembly.instantiate(await build.compiled, { env, wasi_snapshot_preview1: env });
    core.#memory = exports.memory as WebAssembly.Memory;
    for (const [name, exported] of Object.entries(exports)) {
      (core.api as Record<string, unknown>)[name] = (...values: unknown[]): unknown => {
        core.nodes = [];
        core.#error = undefined;
        const result = (exported as (...values: unknown[]) => unknown)(
          ...values.map((value) => (Array.isArray(value) ? core.numberOf(value[0]) : value)),
        );
        core.nodes = [];
        if (core.#error as FlinchError | undefined) throw core.#error as unknown as FlinchError;
        return result;
      };
    }
    core.api._initialize();
    return core;
  }

  /** Nodes count down from -1, so that one can stand for a GL object of the host's. */
  numberOf(value: unknown): number {
    return -this.nodes.push(value);
  }

  at(number: number): unknown {
    return number < 0 ? this.nodes[~number] : (this.objects[number] ?? null);
  }

  /** The memory from `pointer` on, until it next grows. */
  view<View>(
    Type: new (buffer: ArrayBuffer, offset: number, length?: number) => View,
    pointer: Pointer,
    length?: number,
  ): View {
    return new Type(this.#memory.buffer, pointer, length);
  }

  /** With no length, up to the next zero. */
  text(pointer: Pointer, length = this.view(Uint8Array, pointer).indexOf(0)): string {
    return new TextDecoder().decode(this.view(Uint8Array, pointer, length));
  }

  #imports(): Imports {
    const list = (node: number): ArrayLike<unknown> => {
      const value = this.at(node);
      return isList(value) ? value : kindOf(value) > 4 ? keysOf(value) : [];
    };
    const member = (node: number, key: unknown): unknown => (this.at(node) as Record<string, unknown>)[key as string];
    return {
      node_kind: (node) => kindOf(this.at(node)),
      node_number: (node) => this.at(node),
      node_size: (node) => list(node).length,
      node_item: (node, index) => this.numberOf(member(node, isList(this.at(node)) ? index : list(node)[index])),
      node_key: (node, index) => this.numberOf(list(node)[index]),
      node_find: (node, name) => {
        const found = member(node, this.at(name));
        return found === undefined ? 0 : this.numberOf(found);
      },
      node_json: (node) => {
        try {
          return this.numberOf(JSON.stringify(this.at(node)) || typeof this.at(node));
        } catch {
          return this.numberOf("a value that is not JSON");
        }
      },
      node_bytes: (node, out) => {
        const value = this.at(node) as string | ArrayBufferView;
        const { buffer, byteOffset, byteLength } = typeof value === "string" ? new TextEncoder().encode(value) : value;
        if (out) this.view(Uint8Array, out).set(new Uint8Array(buffer, byteOffset, byteLength));
        return byteLength;
      },
      node_of_text: (text, length) => this.numberOf(this.text(text, length)),
      node_of_number: (number) => this.numberOf(String(+number.toPrecision(10))),
      node_parse: (text) => (/^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(this.at(text) as string) ? this.at(text) : NaN),
      report_error: (code, message) => {
        this.#error = new FlinchError(errorCodes[code - 1] ?? "bad_value", this.at(message) as string);
      },
      image_named: (name) => this.images?.get(this.at(name) as string),
      math_fmod: (x, y) => x % y,
      proc_exit: () => {
        throw new FlinchError("over_limit", "Flinch is out of memory");
      },
    };
  }
}
