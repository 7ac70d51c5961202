import { FlinchSpringy } from "flinch-fx/elements";

import { calm, complain, find } from "./page.js";
import { startPicture } from "./picture.js";
import { startSpringy } from "./springy.js";

// A file that misses both demos must not take the place of the page.
window.ondragover = window.ondrop = (event) => event.preventDefault();
document.addEventListener("flincherror", (event) => {
  event.preventDefault();
  complain(event.detail);
});

const offer = find(document, "#calm", HTMLElement);
offer.hidden = !calm.matches;
const allowMotion = (fx: { ignoresReducedMotion: boolean }): void =>
  find(offer, "button", HTMLElement).addEventListener("click", () => {
    fx.ignoresReducedMotion = offer.hidden = true;
  });

startPicture(find(document, "#picture", HTMLElement), allowMotion).catch(complain);
startSpringy(
  find(document, "#springy", HTMLElement),
  find(document, "flinch-springy", FlinchSpringy),
  allowMotion,
).catch(complain);
