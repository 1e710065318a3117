import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "leapgrid";
import { examples, leapgrid, root, scratch } from "./support.js";

const names = readdirSync(examples, { recursive: true }).filter(
  (name) => !name.startsWith("out") && statSync(join(examples, name)).isFile(),
);
const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(examples, name))]));

/** WebAssembly's logarithms and powers may differ from the system's in their last digit. */
function rounded(value) {
  const round = (_, part) => (typeof part === "number" ? Number(part.toPrecision(11)) : part);
  return JSON.parse(JSON.stringify(value, round));
}

for (const name of ["levels.toml", "habitat.toml"]) {
  test(`${name} gives the command's answers and files`, async () => {
    const job = String(files[name]).replaceAll(".gpkg", ".geojson");
    const cwd = scratch();
    cpSync(examples, cwd, { recursive: true, filter: (path) => path !== join(examples, "out") });
    writeFileSync(join(cwd, name), job);
    const lines = leapgrid(["run", name, "--json"], { cwd }).stdout.trim().split("\n");
    const results = await run(job, files);
    assert.deepEqual(rounded(results), rounded(lines.map((line) => JSON.parse(line))));
    const written = readdirSync(join(cwd, "out")).map((file) => `out/${file}`);
    assert.deepEqual(Object.keys(results.files).sort(), written.sort());
  });
}

test("an object's keys are in camel case, and so are those of messages", async () => {
  const job = {
    map: "a.txt",
    question: "route",
    from: "S",
    to: "G",
    gapWidth: 1,
    picture: "a.svg",
  };
  const given = { "a.txt": "S.~.GX" };
  const activities = new Set();
  const results = await run(job, given, { onProgress: (activity) => activities.add(activity) });
  assert.equal(results[0].answer.moves, 3);
  assert.match(new TextDecoder().decode(results.files["a.svg"]), /3 moves/);
  assert.match(results.warnings.join(), /X/);
  assert.ok(activities.has("reading"));
  await assert.rejects(run({ ...job, gapWidth: "30m" }, given), /`cellSize/);
});

test("a file that is missing, cut short or of a format that this build lacks is an error", async () => {
  const regions = { map: "habitat.tif", question: "regions", ground: 1 };
  await assert.rejects(
    run({ map: "crypt.tmx", question: "info" }, { "crypt.tmx": files["crypt.tmx"] }),
    {
      missingFile: "crypt.tsx",
    },
  );
  await assert.rejects(
    run(regions, { "habitat.tif": files["habitat.tif"].subarray(0, 900) }),
    /habitat.tif: /,
  );
  const reserves = { "a.gpkg": readFileSync(join(root, "tests/gdal/systems/nad27.gpkg")) };
  await assert.rejects(
    run({ ...regions, wall: "file:a.gpkg" }, { ...files, ...reserves }),
    /ogr2ogr/,
  );
  await assert.rejects(run({ ...regions, rnage: 2 }, files), /the nearest is `range`/);
  await assert.rejects(run({ ...regions, minCor: 2 }, files), /`minCor`; the nearest is `minCore`/);
  await assert.rejects(run({ ...regions, minCore: "x" }, files), { option: "minCore" });
  await assert.rejects(run(regions, new Map()), /`files` must be an object/);
  await assert.rejects(run(regions, files, { onprogress() {} }), /no option `onprogress`/);
  assert.equal((await run({ ...regions, range: 1.5 }, files))[0].answer.regions, 48);
});
