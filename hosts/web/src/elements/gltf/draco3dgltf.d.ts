// The package has no types. Its script runs in browsers too, in spite of its name.
declare module "draco3dgltf/draco_decoder_gltf_nodejs.js" {
  export default function createDecoder(options: { wasmBinary: Uint8Array }): Promise<unknown>;
}

declare module "draco3dgltf/draco_decoder_gltf.wasm" {
  const bytes: Uint8Array;
  export default bytes;
}
