/** Gives each attribute a property of the same name, which is how React and Vue set them. */
export function reflect(element: { prototype: HTMLElement }, names: readonly string[]): void {
  for (const name of names) {
    Object.defineProperty(element.prototype, name, {
      get(this: HTMLElement) {
        return this.getAttribute(name);
      },
      set(this: HTMLElement, value: unknown) {
        if (value == null) this.removeAttribute(name);
        else
          this.setAttribute(
            name,
            typeof value === "string" || value instanceof URL ? String(value) : JSON.stringify(value),
          );
      },
    });
  }
}

/** Has `work` run again only when its arguments change, or after it has failed. */
export function onChange<Values extends unknown[], Result>(
  work: (...values: Values) => Promise<Result>,
): (...values: Values) => Promise<Result> {
  let last: { values: Values; result: Promise<Result> } | undefined;
  return (...values) => {
    if (last?.values.every((value, i) => value === values[i])) return last.result;
    const result = work(...values);
    last = { values, result };
    result.catch(() => {
      if (last?.result === result) last = undefined;
    });
    return result;
  };
}
