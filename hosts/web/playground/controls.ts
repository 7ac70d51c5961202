// Sliders, menus and colour wells, made from the parameter table.
import { make } from "./page.js";

export interface Row {
  type: string;
  default: unknown;
  usual: [least: number, most: number];
  help: string;
}

export interface Schema {
  parameters: Record<string, Row>;
}

export interface Table {
  effects: Record<string, Schema>;
  parts: Record<"scene" | "light", Schema>;
}

export type Keys = Record<string, unknown>;

export const table = (await (await fetch("parameters.json")).json()) as Table;

export function slider(
  name: string,
  [least, most]: Row["usual"],
  value: number,
  unit: string,
  change: (value: number) => void,
): HTMLLabelElement {
  const step = 10 ** Math.floor(Math.log10((most - least) / 100));
  const input = make("input", {
    type: "range",
    min: String(Math.min(least, value)),
    max: String(Math.max(most, value)),
    step: String(step),
    value: String(value),
  });
  const text = (number: number): string => `${Number(number.toPrecision(3))}${unit}`;
  const output = make("output", { ariaHidden: "true" }, text(value));
  input.oninput = () => {
    output.textContent = text(input.valueAsNumber);
    change(input.valueAsNumber);
  };
  return make("label", {}, name, input, output);
}

export function menu(
  name: string,
  choices: readonly string[],
  value: string,
  change: (value: string) => void,
): HTMLLabelElement {
  const select = make(
    "select",
    { ariaLabel: name },
    ...choices.map((choice) => new Option(choice, choice, false, choice === value)),
  );
  select.onchange = () => change(select.value);
  return make("label", {}, name, select);
}

/** Mid grey is no tint, so that the well can brighten too. */
function tintWell(name: string, value: unknown, change: (value: number[]) => void): HTMLLabelElement {
  const hex = (factor: number): string =>
    Math.min(Math.round(factor * 128), 255)
      .toString(16)
      .padStart(2, "0");
  const input = make("input", {
    type: "color",
    value: `#${(Array.isArray(value) ? (value as number[]) : [1, 1, 1]).map(hex).join("")}`,
  });
  input.oninput = () =>
    change([1, 3, 5].map((at) => Math.round(parseInt(input.value.slice(at, at + 2), 16) / 1.28) / 100));
  return make("label", {}, name, input);
}

/** One for each of the schema's keys that has a simple control. Pixels show as percentages of `side`. */
export function controlsFor({ parameters }: Schema, keys: Keys, side: number, changed: () => void): HTMLLabelElement[] {
  return Object.entries(parameters).flatMap(([name, row]) => {
    const value = keys[name] ?? row.default;
    const change = (given: unknown): void => {
      keys[name] = given;
      changed();
    };
    const choices = [...row.type.matchAll(/"(\w+)"/g)].map(([, choice]) => String(choice));
    let control: HTMLLabelElement | undefined;
    if (row.type === "Length") {
      const percent = typeof value === "number" ? (100 * value) / side : parseFloat(String(value));
      control = slider(name, row.usual, percent, "%", (number) => change(`${number}%`));
    } else if (row.type === "number") {
      control = slider(name, row.usual, Number(value), "", change);
    } else if (row.type === "Color") {
      control = tintWell(name, value, change);
    } else if (typeof value === "string" && choices.includes(value)) {
      control = menu(name, choices, value, change);
    }
    return control ? [Object.assign(control, { title: row.help })] : [];
  });
}
