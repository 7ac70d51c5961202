export { attach, type Attachment } from "./attach.js";
export { FlinchError, type ErrorCode } from "./errors.js";
export type * from "./generated/parameters.js";
export type { Handle } from "./timeline.js";
export type * from "./values.js";
