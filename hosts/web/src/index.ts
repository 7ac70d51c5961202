import type { Scene } from "./generated/parameters.js";

export { attach, type Attachment } from "./attach.js";
export { FlinchError, type ErrorCode } from "./errors.js";
export type * from "./generated/parameters.js";
export type { Handle } from "./timeline.js";
export type * from "./values.js";

/** Reads the text of a scene file, which may have comments. `play` is what checks its keys. */
export const parseScene = async (text: string): Promise<Scene> =>
  (await import("./scene-files.js")).parseJson(text) as Scene;
