// Writes the core's shaders into a header, as cmake/embed_shaders.cmake does, with short names and no spaces.
// Usage: node minify-shaders.js HEADER NEVER SHADER..., where NEVER lists the conditions that cannot hold.
import fs from "node:fs";
import path from "node:path";

const [header, never, ...files] = process.argv.slice(2);

/** Leaves out each branch of an #if whose condition is in `never`. */
function withoutDeadBranches(source) {
  const isDead = (condition) => never.split(",").includes(condition.replaceAll(" ", ""));
  const open = [];
  return source
    .split("\n")
    .filter((line) => {
      const [, directive, condition] = /^#(if|elif|else|endif)(.*)/.exec(line) ?? [];
      if (directive === "if") open.push({ isResolved: isDead(condition), isKept: !isDead(condition) });
      const branch = directive === "endif" ? open.pop() : open.at(-1);
      if (branch?.isResolved && directive === "elif" && !isDead(condition)) throw new Error(`cannot resolve ${line}`);
      if (branch?.isResolved && directive === "else") branch.isKept = true;
      return !(directive && branch.isResolved) && open.every(({ isKept }) => isKept);
    })
    .join("\n");
}

const live = files.map((file) => withoutDeadBranches(fs.readFileSync(file, "utf8").replace(/\/\/.*/g, "")));
const isCalled = (name) => name === "main" || live.join("\n").split(new RegExp(`\\b${name}\\(`)).length > 2;
const sources = live.map((source) =>
  source.replace(/^\w+ (\w+)\(.*\{\n[^]*?^\}/gm, (definition, name) => (isCalled(name) ? definition : "")),
);
const all = sources.join("\n");
const found = (pattern) => [...all.matchAll(pattern)].map((match) => match[1]);

// The core sets uniforms by name. A variable may also share its name with a swizzle or one of GLSL's functions.
const type = String.raw`\b(?:float|u?int|bool|void|[iub]?vec\d|mat\d|Ring|Field)`;
const functions = new Set(found(new RegExp(String.raw`${type} (\w+)\(`, "g")));
const kept = new Set([
  "main",
  ...found(/uniform [\w ]* (\w+)/g),
  ...found(/(\w+)\(/g).filter((name) => !functions.has(name)),
]);
const declared = new Set(
  found(new RegExp(String.raw`${type} (\w+)`, "g")).filter(
    (name) => !kept.has(name) && !/^([xyzw]+|[rgba]+|[stpq]+)$/.test(name),
  ),
);

// The commonest get one letter.
const uses = found(/(\w+)/g);
const count = (name) => uses.filter((use) => use === name).length;
const letters = [..."cdefhijklmnouvABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const spare = [...letters, ...letters.slice(14).flatMap((first) => letters.map((second) => first + second))].filter(
  (name) => declared.has(name) || !uses.includes(name),
);
const short = new Map([...declared].sort((a, b) => count(b) - count(a)).map((name, i) => [name, spare[i]]));

const minify = (source) =>
  source
    .replace(/\w+/g, (name) => short.get(name) ?? name)
    .replace(/(\d\.)0\b|\b0(\.\d)/g, "$1$2")
    .split("\n")
    .map((line) =>
      line
        .trim()
        .replace(/ *([^\w ]) */g, "$1")
        .replace(/^#.*/, "\n$&\n"),
    )
    .join("")
    .replace(/\n+/g, "\n");

const constants = files.map(
  (file, i) =>
    `inline constexpr const char* ${path.basename(file, ".glsl").replace(".", "_")} = R"glsl(${minify(sources[i])})glsl";\n`,
);
fs.mkdirSync(path.dirname(header), { recursive: true });
fs.writeFileSync(header, `#pragma once\nnamespace flinch::gl::shaders {\n${constants.join("")}}\n`);
