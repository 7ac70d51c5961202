// Draco's decoder. Its module is in this script, so that no bundler or server can part the two.
import wasmBinary from "draco3dgltf/draco_decoder_gltf.wasm";
import createDecoder from "draco3dgltf/draco_decoder_gltf_nodejs.js";

let decoder: Promise<unknown> | undefined;

export const start = (): Promise<unknown> => (decoder ??= createDecoder({ wasmBinary }));
