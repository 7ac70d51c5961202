/** In the order of the core's own ErrorCode. */
export const errorCodes = [
  "bad_value",
  "unknown_name",
  "bad_syntax",
  "bad_image",
  "over_limit",
  "stale_handle",
  "gl_failure",
  "bad_mesh",
] as const;

export type ErrorCode = (typeof errorCodes)[number] | "bad_element" | "no_webgl" | "cross_origin" | "load_failure";

/** All that Flinch throws. The message gives the place, the cause and the remedy. */
export class FlinchError extends Error {
  override name = "FlinchError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** For an error with no caller to catch it. It reaches the console unless a listener prevents that. */
export function announce(element: Element, error: unknown): void {
  const event = new CustomEvent("flincherror", { detail: error, bubbles: true, cancelable: true, composed: true });
  if (element.dispatchEvent(event)) console.error(error);
}

export async function download(url: URL | string): Promise<Response> {
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response;
  const cause = response ? `HTTP ${response.status}` : "it is unreachable, or from another origin with no CORS header";
  throw new FlinchError("load_failure", `${String(url)}: ${cause}`);
}

declare global {
  interface GlobalEventHandlersEventMap {
    flincherror: CustomEvent<FlinchError>;
  }
}
