// The tarball of `npm pack`, installed in an empty folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { build, createServer, preview } from "vite";
import { launch, root, scratch } from "./support.js";

const app = scratch();
const execute = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: "utf8" });

const PROGRAM = `
import { Terrain, run } from "leapgrid";
const level = Terrain.fromCells(Uint8Array.of(1, 0, 1, 1), 1, 4);
console.log("moves " + level.route([0, 0], [0, 3], { range: 2 })?.moves);
export async function later() {
  const [first] = await run({ map: "a.txt", question: "regions" }, { "a.txt": ".~.~." });
  console.log("regions " + first?.answer.regions);
}
Object.assign(globalThis, { later });
`;

before(() => {
  writeFileSync(join(app, "package.json"), '{"type": "module"}');
  const tarball = execute("npm", "pack", "--silent", join(root, "js")).trim();
  execute("npm", "install", "--offline", "--no-audit", `./${tarball}`);
  writeFileSync(join(app, "main.js"), PROGRAM);
  writeFileSync(join(app, "index.html"), '<script type="module" src="./main.js"></script>');
});

test("it works under Node", () => {
  const output = execute("node", "--eval", 'import("./main.js").then(({ later }) => later())');
  assert.equal(output, "moves 2\nregions 3\n");
});

test("its types take the program, and refuse a mistake", () => {
  const mistake = "// @ts-expect-error\nlevel.route([0], [0, 3]);";
  writeFileSync(join(app, "typed.ts"), PROGRAM + mistake);
  execute(
    join(root, "node_modules/.bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "typed.ts",
  );
});

test("the examples in the docs print what they say", () => {
  const page = readFileSync(join(root, "docs/javascript.md"), "utf8");
  const code = [...page.matchAll(/```js\n(.*?)```/gs)].map((found) => found[1]).join("");
  const said = [...code.matchAll(/^console\.log\(.*\); \/\/ (.*)$/gm)].map((found) => found[1]);
  assert.ok(said.length > 5);
  writeFileSync(join(app, "docs.js"), code);
  const output = execFileSync("node", [join(app, "docs.js")], { cwd: root, encoding: "utf8" });
  assert.deepEqual(output.trim().split("\n"), said);
});

const local = { host: "127.0.0.1", port: 0 };
const config = { root: app, logLevel: "error", server: local, preview: local };
const SERVERS = {
  "Vite's development server": async () => (await createServer(config)).listen(),
  "an app that Vite built": () => build(config).then(() => preview(config)),
};

for (const [name, start] of Object.entries(SERVERS)) {
  test(`it works in ${name}, and loads the large module only for a job`, async (t) => {
    const [server, browser] = await Promise.all([start(), launch()]);
    t.after(() => browser.close().then(() => server.close()));
    const page = await browser.newPage();
    const modules = [];
    page.on("request", (request) => modules.push(...(request.url().match(/[a-z]+(?=_bg)/) ?? [])));
    const printed = (text) => page.waitForEvent("console", (line) => line.text() === text);
    await Promise.all([printed("moves 2"), page.goto(server.resolvedUrls.local[0])]);
    assert.deepEqual(modules, ["engine"]);
    await Promise.all([printed("regions 3"), page.evaluate("later()")]);
    assert.deepEqual(modules, ["engine", "jobs"]);
  });
}
