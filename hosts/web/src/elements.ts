// Importing this defines <flinch-picture> and <flinch-springy>. On a server it does nothing.
import { FlinchPicture } from "./elements/picture.js";
import { FlinchSpringy } from "./elements/springy.js";

export { FlinchPicture, FlinchSpringy };
export type { Mesh } from "./elements/shape.js";

declare global {
  interface HTMLElementTagNameMap {
    "flinch-picture": FlinchPicture;
    "flinch-springy": FlinchSpringy;
  }
}

if ("customElements" in globalThis && !customElements.get("flinch-picture")) {
  customElements.define("flinch-picture", FlinchPicture);
  customElements.define("flinch-springy", FlinchSpringy);
}
