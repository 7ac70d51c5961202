// Model files: the command line's readers and the package's, against three.js's loaders and each other.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import * as esbuild from "esbuild";

import { app, checkout, ffmpeg, file, flinch, samples } from "./files.js";
import { asStripsAndFans, gltfpack, obj, ply, saved, showcase, skin, stl, withDraco } from "./model-files.js";
import { errorOf, pageTest } from "./pages.js";

await esbuild.build({
  entryPoints: [path.join(checkout, "tests/web/triangles.js")],
  outdir: app,
  bundle: true,
  format: "esm",
});
fs.cpSync(path.join(checkout, "node_modules/three/examples/jsm/libs/draco/gltf"), path.join(app, "draco"), {
  recursive: true,
});
const chunk = `/lib/flinch-fx/${fs.globSync("glb-*", { cwd: path.join(app, "node_modules/flinch-fx/dist") })[0]}`;

/** Gives `page` the three ways to read a model. What the command line reads comes back as a plain GLB. */
async function readersIn(page) {
  await page.evaluate(async (url) => {
    const { readWithThree, readWithPackage } = await import("/triangles.js");
    window.source = { three: readWithThree, web: (name) => readWithPackage(name, url) };
  }, chunk);
  const read = (reader) => async (name) =>
    JSON.parse(await page.evaluate(([key, url]) => source[key](url).then(JSON.stringify), [reader, name]));
  const native = (name) => {
    const plain = file("glb");
    flinch("render", name, "-o", plain);
    return read("three")(plain);
  };
  return { three: read("three"), web: read("web"), native };
}

/** The same triangles in any order, each from any corner. What `expected` leaves open, such as normals, may be anything. */
function assertSameTriangles(actual, expected, name) {
  const isNear = (corner, wanted) =>
    Object.entries(wanted).every(([key, numbers]) =>
      numbers.every((number, i) => Math.abs(corner[key]?.[i] - number) <= 1e-4 * Math.max(1, Math.abs(number))),
    );
  assert.ok(expected.length > 0, name);
  assert.equal(actual.length, expected.length, name);
  const left = [...actual];
  for (const wanted of expected) {
    const found = left.findIndex(
      ({ look, corners }) =>
        look === wanted.look &&
        [0, 1, 2].some((first) => wanted.corners.every((corner, i) => isNear(corners[(first + i) % 3], corner))),
    );
    if (found < 0) assert.fail(`${name} lacks ${JSON.stringify(wanted)}`);
    left.splice(found, 1);
  }
}

async function assertAllReadAlike(page, models) {
  const { three, web, native } = await readersIn(page);
  for (const [kind, name] of Object.entries(models)) {
    const [expected, fromProgram] = [await three(name), await native(name)];
    assertSameTriangles(fromProgram, expected, `${kind} on the command line`);
    if (!/\.gl(b|tf)$/.test(name)) continue;
    const fromPackage = await web(name);
    assertSameTriangles(fromPackage, expected, `${kind} on the web`);
    assertSameTriangles(fromProgram, fromPackage, `${kind} on the command line, against the web,`);
  }
}

pageTest("glTF reads as it does in three.js, however it is packed", "", async (page) => {
  const glb = await saved(showcase(), "glb");
  const webp = file("webp");
  ffmpeg(`-i ${skin} -lossless 1 ${webp}`);
  await assertAllReadAlike(page, {
    GLB: glb,
    "glTF with WebP": await saved(showcase(webp), "gltf"),
    "strips and fans": await saved(asStripsAndFans(showcase()), "glb"),
    Draco: await saved(withDraco(showcase()), "glb"),
    gltfpack: gltfpack(glb, "gltf"),
    "gltfpack -cc": gltfpack(glb, "glb", "-cc"),
    "gltfpack -cc with floats": gltfpack(glb, "glb", "-cc", "-vpf", "-vtf", "-vnf", "-mi"),
  });
});

const publicModels = path.join(samples, "gltf");
pageTest(
  "the public glTF samples read as they do in three.js",
  "",
  { skip: !fs.existsSync(publicModels) && "no samples" },
  async (page) => {
    fs.symlinkSync(publicModels, path.join(app, "samples"));
    const names = fs.globSync("**/*.{glb,gltf}", { cwd: publicModels });
    await assertAllReadAlike(page, Object.fromEntries(names.map((name) => [name, `samples/${name}`])));
  },
);

pageTest("OBJ, PLY and STL read as they do in three.js", "", async (page) => {
  const library = file("mtl", `newmtl glass\nKd 1 0.5 0\nd 0.5\nnewmtl wood\nmap_Kd -s 2 3 1 -o 0.25 0 0 ${skin}\n`);
  const plain = file("mtl", `newmtl white\nKd 1 1 1\nnewmtl unused\nmap_Kd ${skin}\n`);
  const corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 2\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 .5\nvn 0 0 1\n";
  const torus = fs.readFileSync(path.join(app, obj()), "utf8");
  await assertAllReadAlike(page, {
    OBJ: file("obj", `mtllib ${plain}\nusemtl white\n${torus}`),
    "OBJ with materials": file(
      "obj",
      `mtllib ${library}\n${corners}usemtl wood\nf 1/1/1 2/2/1 3/3/1 4/4/1\nusemtl glass\nf -1/1/1 1/1/1 2/1/1\n`,
    ),
    "PLY as text": ply({}),
    "little-endian PLY": ply({ binary: true, littleEndian: true }),
    "big-endian PLY": ply({ binary: true, littleEndian: false }),
    "STL as text": stl({}),
    "binary STL": stl({ binary: true }),
  });
});

pageTest(
  "the web fetches only the decoder that a file needs, and refuses other extensions by name",
  "",
  async (page) => {
    const { web } = await readersIn(page);
    const glb = await saved(showcase(), "glb");
    const decoders = () => page.requests.flatMap((url) => /flinch-fx\/(draco|meshopt)/.exec(url)?.[1] ?? []);
    await web(glb);
    assert.deepEqual(decoders(), []);
    await web(gltfpack(glb, "glb", "-cc"));
    assert.deepEqual(decoders(), ["meshopt"]);

    for (const [json, message] of [
      [{ extensionsRequired: ["KHR_texture_basisu"] }, /^bad_mesh: .*needs the glTF extension "KHR_texture_basisu"/],
      [{ nodes: [{ children: [0] }] }, /^bad_mesh: .*its own ancestor/],
    ]) {
      const name = file("gltf", JSON.stringify({ asset: { version: "2.0" }, ...json }));
      assert.match(await errorOf(page, `() => source.web("${name}")`), message);
    }
  },
);

pageTest(
  "a texture that cannot be read gets a warning and is left out, as on the command line",
  "",
  { expectsConsole: /drawing without this texture|404/ },
  async (page) => {
    const { web, native } = await readersIn(page);
    const whole = fs.readFileSync(path.join(app, await saved(showcase(), "gltf")), "utf8");
    const ktx2 = file("ktx2", Buffer.from("\xabKTX 20\xbb\r\n\x1a\n", "latin1"));
    const warnings = [];
    page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
    const addKtx2 = (json) => {
      json.extensionsUsed.push("KHR_texture_basisu");
      json.textures[0].extensions = { KHR_texture_basisu: { source: json.images.push({ uri: ktx2 }) - 1 } };
    };
    const leaveOnlyKtx2 = (json) => {
      addKtx2(json);
      delete json.textures[0].source;
    };

    for (const [edit, cause] of [
      [addKtx2],
      [leaveOnlyKtx2, "textures[0].source names no PNG, JPEG, WebP or AVIF picture"],
      [(json) => (json.images[0].uri = "gone.png"), "gone.png could not be fetched"],
      [(json) => (json.images[0].uri = ktx2), `${ktx2} is not a picture that this browser reads`],
      [
        (json) => (json.images[0].uri = "data:image/png;base64,AAAA"),
        "images[0] is not a picture that this browser reads",
      ],
    ]) {
      const json = JSON.parse(whole);
      edit(json);
      const name = file("gltf", JSON.stringify(json));
      assertSameTriangles(await web(name), await native(name), cause ?? "KTX2 with a fallback");
      assert.deepEqual(
        warnings.splice(0).filter((text) => text.startsWith(name)),
        cause ? [`${name}: ${cause}; drawing without this texture`] : [],
      );
    }
  },
);
