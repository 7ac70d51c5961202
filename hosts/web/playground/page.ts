// What both demos share: notices, files and copying. All text goes into the page as text.

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

export function find<Kind extends Element>(within: ParentNode, query: string, kind: new () => Kind): Kind {
  const element = within.querySelector(query);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${query}`);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

let noticeTimer = 0;

export function say(text: string): void {
  const notice = find(document, "#notice", HTMLElement);
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => notice.replaceChildren(), 2000 + 60 * text.length);
}

export function complain(error: unknown): void {
  say(error instanceof Error ? error.message : String(error));
}

/** `take` gets each file that is chosen or dropped, with the name of its input. `sort` picks that for a drop. */
export function acceptFiles(
  section: HTMLElement,
  sort: (file: File) => string,
  take: (kind: string, file: File) => Promise<void>,
): void {
  const takeOne = (kind: string, file: File): Promise<void> =>
    take(kind, file).catch((error: unknown) =>
      say(`${file.name}: ${(error as Error).message.replace(/^blob:\S+ /, "").replace(`${file.name}: `, "")}`),
    );
  for (const input of section.querySelectorAll<HTMLInputElement>("input[type=file]")) {
    input.onchange = () => {
      if (input.files?.[0]) void takeOne(input.name, input.files[0]);
      input.value = "";
    };
  }
  section.ondragover = () => section.classList.add("is-target");
  section.ondragleave = () => section.classList.remove("is-target");
  section.ondrop = async (event) => {
    section.classList.remove("is-target");
    const chosen = (event.target as Element)
      .closest("label")
      ?.querySelector<HTMLInputElement>("input[type=file]")?.name;
    for (const file of [...(event.dataTransfer?.files ?? [])]) await takeOne(chosen ?? sort(file), file);
  };
}

/** Gives each "copy-…" button its text. Returns what brings the snippet on show up to date. */
export function offerCopies(
  section: HTMLElement,
  texts: { snippet: () => string } & Record<string, () => string>,
): () => void {
  const shown = find(section, "pre", HTMLElement);
  for (const [name, text] of Object.entries(texts)) {
    const copy = async (): Promise<void> => navigator.clipboard.writeText(text());
    find(section, `[name=copy-${name}]`, HTMLElement).onclick = () =>
      copy().then(() => say(`Copied the ${name}.`), complain);
  }
  return () => (shown.textContent = texts.snippet());
}

/** JSON with each short list on one line. It is safe inside a script element. */
export const jsonOf = (value: unknown): string =>
  JSON.stringify(value, null, 2)
    .replace(/\[\n[^[\]{}]*\]/g, (list) => list.replace(/,\n\s*/g, ", ").replace(/\n\s*/g, ""))
    .replaceAll("<", "\\u003c");

/** For an HTML attribute in double quotes. */
export const quoted = (text: string): string =>
  `"${text.replace(/[&"<>]/g, (letter) => `&#${letter.charCodeAt(0)};`)}"`;
