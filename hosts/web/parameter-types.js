// Writes the parameter table, as describe.cpp prints it, as TypeScript.

const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

function interfaceOf(name, { help, parameters }, head = []) {
  const members = Object.entries(parameters).flatMap(([key, row]) => {
    const isNeeded = row.default === "";
    const fallback = isNeeded ? "" : ` @default ${JSON.stringify(row.default)}`;
    return [
      `/** ${row.help} Takes ${row.accepts}.${fallback} */`,
      `${key}${isNeeded ? "" : "?"}: ${row.type}${isNeeded ? "" : " | undefined"};`,
    ];
  });
  return `/** ${help} */\nexport interface ${name} {\n${[...head, ...members].map((line) => `  ${line}\n`).join("")}}\n`;
}

export function parameterTypes({ effects, parts: { scene, ...parts }, presets }) {
  const types = Object.keys(effects);
  const presetsOf = (type) =>
    Object.keys(presets)
      .filter((name) => presets[name] === type)
      .map((name) => `"${name}"`)
      .join(" | ") || "never";
  // The first is what an effect with no type is. A preset names its type too.
  const [first, ...others] = types;
  const untyped = [
    `(Omit<${capitalised(first)}, "type"> & { type?: undefined })`,
    ...others
      .filter((type) => presetsOf(type) !== "never")
      .map((type) => `(Omit<${capitalised(type)}, "type"> & { type?: undefined; preset: ${presetsOf(type)} })`),
  ];
  const traits = Object.entries(effects).map(([type, { parameters }]) => [
    type,
    { hasCenter: "center" in parameters, ends: parameters.duration?.default !== null },
  ]);
  return [
    "// Made by the build from the core's parameter table.",
    'import type { Color, Length, Motion, Pair, Point, Route, Spring, Vector } from "../values.js";\n',
    ...types.map((type) =>
      interfaceOf(capitalised(type), effects[type], [`type: "${type}";`, `preset?: ${presetsOf(type)};`]),
    ),
    ...Object.entries(parts).map(([name, schema]) => interfaceOf(capitalised(name), schema)),
    interfaceOf("Settings", scene),
    `export type SceneEffect = ${types.map(capitalised).join(" | ")};`,
    `export type Effect = SceneEffect | ${untyped.join(" | ")};`,
    "export interface Scene extends Settings {\n  version?: 1;\n  effects?: readonly SceneEffect[];\n}",
    `/** @internal */\nexport const effectTraits = ${JSON.stringify(Object.fromEntries(traits))} as const;`,
    `/** @internal */\nexport const presetTypes = ${JSON.stringify(presets)} as const;\n`,
  ].join("\n");
}
