// Real tasks in the built page. Answers are held to the command's.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { split } from "shlex";
import { examples, leapgrid, root, scratch, seeded } from "../../js/test/support.js";
import { serve } from "./browser.js";

const site = await serve();
after(() => site.close());

const example = (name) => readFileSync(join(examples, name));
const CRYPT = [13, 30];
const LEVEL = [20, 40];
const HABITAT = [150, 240];

function task(name, steps, options) {
  test(name, async () => {
    const user = await site.visit(options);
    await steps(user);
    await user.leave();
  });
}

/** WebAssembly's logarithms and powers may differ from the system's in their last digit. */
function parsed(lines) {
  const round = (_, part) => (typeof part === "number" ? Number(part.toPrecision(11)) : part);
  return String(lines)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line, round));
}

async function answerOf(user) {
  return parsed(await user.download("Answer (JSON)"));
}

/** Holds the page's answer to the command's for `flags`, and gives its first line. */
async function agrees(user, flags, cwd) {
  const answer = await answerOf(user);
  assert.deepEqual(answer, parsed(leapgrid([...split(flags), "--json"], { cwd }).stdout));
  return answer[0];
}

/** The same, for the command and the job that the page offers. */
async function agreesWithItsCommand(user, cwd) {
  const { command, job } = await user.forCi();
  const first = await agrees(user, command.replace("leapgrid", "").replaceAll("\\\n", ""), cwd);
  const [{ answer }] = parsed(leapgrid(["run", "-", "--json"], { cwd, input: job }).stdout);
  assert.deepEqual([answer].flat()[0], first);
  return first;
}

/** Writes files, given as their paths and contents, and returns the folder that holds them. */
function folderWith(files) {
  const folder = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const mapOf = (user) => user.page.getByRole("combobox", { name: "Map file" }).inputValue();

/** The colour that the map has at a cell. */
async function colourAt(user, cell, size) {
  return user.page.evaluate(
    ([x, y]) => {
      const canvas = document.querySelector("canvas");
      const { left, top } = canvas.getBoundingClientRect();
      return canvas
        .getContext("2d")
        .getImageData(x - left, y - top, 1, 1)
        .data.join();
    },
    await user.pixel(cell, size),
  );
}

task("the first example passes, fails without the jump, and leads to the fault", async (user) => {
  assert.equal((await agreesWithItsCommand(user)).ok, true);
  const [beyondThePit, atTheStart] = [
    [1, 18],
    [7, 2],
  ];
  const reached = await colourAt(user, atTheStart, CRYPT);
  assert.equal(await colourAt(user, beyondThePit, CRYPT), reached);

  await user.page.getByRole("slider", { name: "Range" }).press("Home");
  await user.settled();
  assert.match(await user.text(".headline"), /2 of 4 items/);
  assert.notEqual(await colourAt(user, beyondThePit, CRYPT), reached);
  assert.equal((await agreesWithItsCommand(user)).ok, false);
  await user.press("2,19");
  await user.page.locator(".status", { hasText: /^2,19.*read as ground/ }).waitFor();
  assert.equal(await user.page.locator(".marker.spot").count(), 1);
  await user.press("Undo");
  assert.match(await user.text(".headline"), /4 of 4 items/);
});

task("the other examples give the command's answers", async (user) => {
  await user.choose("Example", "A platformer");
  assert.equal((await agreesWithItsCommand(user)).stuck_cells, 2);
  await user.choose("Example", "A world of three maps");
  assert.equal((await agreesWithItsCommand(user)).stuck_cells, 35);

  await user.choose("Example", "A habitat study");
  const cwd = scratch();
  cpSync(examples, cwd, { recursive: true });
  const lines = parsed(leapgrid(["run", "habitat.toml", "--json"], { cwd }).stdout);
  for (const [index, { answer }] of lines.entries()) {
    await user.page.selectOption("#entries", String(index));
    await user.settled();
    assert.deepEqual(await answerOf(user), [answer].flat());
  }

  for (const problem of ["maze", "swamp"]) {
    await user.choose("Example", `The ${problem} problem`);
    const verdicts = leapgrid(["judge", problem, `${problem}.txt`])
      .stdout.trim()
      .split("\n");
    for (const [index, verdict] of verdicts.entries()) {
      await user.page.selectOption("#entries", String(index));
      await user.settled();
      const [{ reachable, moves }] = await answerOf(user);
      assert.ok((await user.text("#entries :checked")).includes(verdict));
      if (problem === "maze") assert.equal(reachable, !verdict.includes("cannot"));
      else assert.equal(String(moves ?? "THERE IS NO TRY"), verdict);
    }
  }
});

task(
  "a designer drops a level, is asked for its tileset, and chooses from its lists",
  async (user) => {
    await user.drop({
      "crypt.tmx": String(example("crypt.tmx")).replace("crypt.tsx", "../sets/crypt.tsx"),
    });
    assert.match(await user.text(".answer"), /This needs crypt\.tsx too/);
    await user.drop({ "crypt.tsx": example("crypt.tsx") });
    assert.match(await user.text(".notice"), /solid is wall/);
    await user.press("pit is gap");
    await user.choose("Question", "check");
    await user.use("Gem", "Items");
    await user.use("Grate", "Wall");
    const flags = `check crypt.tmx --wall tile:solid --gap tile:pit --wall object:Grate
    --from object:Start --to object:Exit --all object:Gem`;
    assert.equal((await agrees(user, flags)).ok, false);

    await user.page.reload();
    await user.settled();
    await agrees(user, flags);
    await user.choose("Example", "A platformer");
    await user.choose("Example", "Your files");
    await agrees(user, flags);
  },
);

task(
  "clicks set the start, the goal and a guard, and every question can be asked",
  async (user) => {
    await user.open(join(examples, "level.txt"));
    for (const [tool, cells] of [
      [
        "Start",
        [
          [1, 1],
          [2, 3],
        ],
      ],
      ["Goal", [[17, 37]]],
      ["Guard", [[12, 12]]],
    ]) {
      await user.press(tool);
      await user.stroke(cells, LEVEL);
    }
    await user.type("range", "3");
    assert.ok(
      (await agrees(user, "route level.txt --from 2,3 --to 17,37 --guard 12,12 --range 3")).moves,
    );

    const questions = await user.page
      .locator('[aria-label="Question"] option')
      .evaluateAll((all) => all.map(({ value }) => value));
    const { definitions } = JSON.parse(leapgrid(["run", "--schema"]).stdout);
    assert.deepEqual(questions.toSorted(), definitions.question.enum.toSorted());
    const offered = new Set();
    for (const question of questions) {
      await user.choose("Question", question);
      if (question === "rank") await user.type("dispersal", "2");
      await agreesWithItsCommand(user);
      const ids = await user.page
        .locator('[id^="option-"]')
        .evaluateAll((all) => all.map(({ id }) => id));
      for (const id of ids) offered.add(id.slice("option-".length));
    }
    // The keys of the schema that have no field are those of the job itself, and those of outputs.
    const writes = /^(\S+: )?(Also )?(write|draw)/i;
    const lacking = Object.keys(definitions).filter(
      (key) => !offered.has(key) && !writes.test(definitions[key].description),
    );
    assert.deepEqual(lacking.sort(), ["expect", "json", "legend", "map", "question", "title"]);
  },
);

task("a text grid's own symbols get a first guess", async (user) => {
  const grid = "------\n--XX-?\nXXXXXX\n-,----\n-,----\n";
  const cwd = scratch();
  writeFileSync(join(cwd, "side.txt"), grid);
  await user.drop({ "side.txt": grid });
  assert.equal((await agreesWithItsCommand(user, cwd)).regions, 3);
  await user.press(", is ground");
  assert.equal((await agreesWithItsCommand(user, cwd)).regions, 2);
});

task("paint cuts a route, on a text grid and on a level", async (user) => {
  await user.press("Paint");
  await user.stroke(
    [
      [1, 12],
      [11, 13],
    ],
    CRYPT,
  );
  const walled = await agreesWithItsCommand(user);
  assert.equal(walled.items.filter(({ reachable }) => reachable).length, 2);
  await user.press("Clear 12 painted cells");
  assert.match(await user.text(".headline"), /4 of 4 items/);

  await user.choose("Example", "A platformer");
  await user.press("Paint");
  await user.stroke(
    [
      [11, 18],
      [11, 19],
    ],
    [16, 30],
  );
  assert.equal((await agreesWithItsCommand(user)).stuck_cells, 0);
});

task("an ecologist ranks forest with a road as a wall, and downloads the results", async (user) => {
  await user.drop({ "habitat.tif": example("habitat.tif") });
  await user.press("1 is ground");
  await user.drop({ "bypass.geojson": example("bypass.geojson") });
  await user.use("bypass.geojson", "Wall");
  await user.choose("Question", "rank");
  assert.match(await user.text(".answer"), /still needs:\s+Dispersal/);
  await user.type("dispersal", "300m");
  await user.type("min-core", "2ha");
  await user.type("probability", "0.4");
  await user.page.mouse.move(...(await user.pixel([64, 123], HABITAT)));
  await user.page
    .locator(".status", { hasText: /^64,123 value 1 .* core \d+ xy 503705,5498065/ })
    .waitFor();

  const out = scratch();
  const files = {
    "Table (CSV)": "--table a.csv",
    "For a GIS (GeoTIFF)": "-o a.tif",
    "Picture (SVG)": "--picture a.svg",
  };
  const flags = `rank habitat.tif --ground 1 --wall file:bypass.geojson --dispersal 300m --min-core 2ha --probability 0.4`;
  await agrees(user, flags);
  const rounded = (bytes) =>
    bytes.toString("latin1").replace(/\d+\.\d{9,}(e-\d+)?/g, (n) => Number(n).toFixed(8));
  for (const [label, output] of Object.entries(files)) {
    const [flag, name] = output.split(" ");
    leapgrid([...split(flags), flag, join(out, name)]);
    assert.equal(
      rounded(await user.download(label)),
      rounded(readFileSync(join(out, name))),
      label,
    );
  }
  assert.equal((await user.download("Picture (PNG)")).toString("latin1", 1, 4), "PNG");
  assert.ok(JSON.parse(await user.download("For a GIS (GeoJSON)")).features.length > 20);
});

task("a vector file is a map, and a scenario is an option like any other", async (user) => {
  await user.open(join(examples, "sites.geojson"));
  await user.choose("Question", "rank");
  await user.type("dispersal", "1km");
  assert.equal(
    (await agrees(user, "rank sites.geojson --cell-size 100m --dispersal 1km")).cores,
    4,
  );
  await user.choose("Example", "A habitat study");
  await user.choose("Question", "rank");
  await user.type("dispersal", "300m");
  await user.type("scenario", "file:bypass.geojson=4");
  assert.ok((await agreesWithItsCommand(user)).scenarios[0].eca_change < 0);
  assert.match(String(await user.download("Changes (CSV)")), /,split,/);
});

task("a folder opens its job, whose questions keep what they expect", async (user) => {
  const folder = join(scratch(), "game");
  for (const name of ["levels.toml", "crypt.tmx", "crypt.tsx"])
    cpSync(join(examples, name), join(folder, "levels", name));
  await user.open(folder, "Open a folder");
  await user.page.selectOption("#entries", "1");
  await user.settled();
  assert.equal((await agreesWithItsCommand(user)).ok, false);
  assert.equal(leapgrid(["run", "-"], { input: (await user.forCi()).job }).status, 0);
});

task("a loose file replaces its namesake in a folder, whose Cargo.toml is no job", async (user) => {
  const cwd = folderWith({
    "game/Cargo.toml": '[package]\nname = "game"\n',
    "game/levels/crypt.tmx": example("crypt.tmx"),
    "game/levels/crypt.tsx": example("crypt.tsx"),
  });
  await user.open(join(cwd, "game"), "Open a folder");
  assert.match(await user.text(".notice"), /^A first guess/);
  await user.press("pit is gap");
  await user.choose("Question", "regions");
  const before = await agreesWithItsCommand(user, cwd);
  await user.press("Command or job…");
  await user.page.waitForSelector("dialog[open]");
  assert.equal(await user.text(".where"), "Run them in the folder that holds game.");
  await user.press("Close");

  const edited = String(example("crypt.tsx")).replace(/("pit".*)"true"/, '$1"false"');
  writeFileSync(join(cwd, "game/levels/crypt.tsx"), edited);
  await user.drop({ "crypt.tsx": edited });
  assert.equal(await user.text(".notice p"), "Replaced game/levels/crypt.tsx.");
  const after = await agreesWithItsCommand(user, cwd);
  assert.notDeepEqual(after, before);
  await user.drop({ "crypt.tmx": example("crypt.tmx") });
  assert.equal(await user.text(".notice p"), "Replaced game/levels/crypt.tmx.");
  assert.equal(await user.page.locator("#entries").count(), 0);
  assert.deepEqual(await agreesWithItsCommand(user, cwd), after);
});

task("a folder brings a map's sidecars, and nothing else", async (user) => {
  const cwd = folderWith({
    "study/land.pbm": "P1 3 1\n0 1 0\n",
    "study/land.pbmw": "25\n0\n0\n-25\n1000\n2000\n",
    "study/theme.ogg": "",
  });
  await user.open(join(cwd, "study"), "Open a folder");
  await user.choose("Question", "route");
  await user.type("from", "xy:1000,2000");
  await user.type("to", "xy:1050,2000");
  await user.type("range", "2");
  await agreesWithItsCommand(user, cwd);
  assert.equal(await user.text(".map summary .badge"), "2");
});

task("a contest's command runs on the file that is offered with it", async (user) => {
  await user.choose("Example", "The swamp problem");
  await user.press("Command or job…");
  const started = user.page.waitForEvent("download");
  await user.page.waitForSelector("dialog[open]");
  await user.press("swamp-1.txt");
  const [file, cwd] = [await started, scratch()];
  await file.saveAs(join(cwd, file.suggestedFilename()));
  await user.press("Close");
  await agreesWithItsCommand(user, cwd);
});

task("a menu waits for Enter, and a removal keeps the focus", async (user) => {
  const { page } = user;
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
  const chips = page.getByRole("button", { name: /^Stop using Grate/ });
  await page.getByRole("button", { name: "Use Grate as" }).press("Enter");
  await page.getByRole("menu").waitFor();
  for (const key of ["ArrowDown", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  assert.equal(await chips.count(), 0);
  await page.keyboard.press("Enter");
  await user.settled();
  assert.deepEqual(await chips.allInnerTexts(), ["Wall"]);
  assert.equal(await focused(), "Use Grate as");

  await page.getByRole("button", { name: "Remove object:Gem from Items" }).press("Enter");
  await user.settled();
  assert.equal(await focused(), "Items");
});

task("the work that is saved is all from the tab that changed last", async (user) => {
  await user.open(join(examples, "level.txt"));
  const other = await user.anotherTab();
  await other.drop({ "level.txt": "..~..\n" });
  await user.page.bringToFront();
  await user.type("range", "2");
  await agrees(await user.anotherTab(), "regions level.txt --range 2");
});

task("what a dropped file holds decides whether it is opened", async (user) => {
  await user.drop({ "crypt.tsx": example("crypt.tsx") });
  await user.drop({ "crypt.tmx": example("crypt.tmx") });
  assert.match(await user.text(".notice"), /solid is wall/);

  const size = { width: 2, height: 1, tilewidth: 8, tileheight: 8 };
  const layers = [{ type: "tilelayer", name: "Walls", ...size, data: [0, 0] }];
  const level = { type: "map", orientation: "orthogonal", ...size, layers, tilesets: [] };
  await user.drop({ "hall.json": JSON.stringify(level) });
  assert.equal(await mapOf(user), "hall.json");

  await user.choose("Example", "A habitat study");
  await user.drop({ "road.geojson": example("bypass.geojson") });
  assert.match(await user.text(".notice"), /^Added road.geojson/);
  await user.drop({ "cut.geojson": example("bypass.geojson").subarray(0, 90) });
  assert.match(await user.text(".notice.error"), /cut.geojson: .*cut short/);
  assert.equal(await mapOf(user), "habitat.tif");
});

task("a job that is dropped again replaces its questions", async (user) => {
  await user.open(["levels.toml", "crypt.tmx", "crypt.tsx"].map((name) => join(examples, name)));
  const questions = () => user.page.locator("#entries option").allInnerTexts();
  const before = await questions();
  await user.drop({ "levels.toml": example("levels.toml") });
  assert.deepEqual(await questions(), before);
  assert.ok(before.length > 1);
});

task("a tool that changes the question says so, and drops what its job said", async (user) => {
  const job = `map = "level.txt"\n[[ask]]\nquestion = "info"
[[ask]] # Ranking\nquestion = "rank"\ndispersal = 2\nexpect = "fail"\n`;
  await user.drop({ "job.toml": job, "level.txt": example("level.txt") });
  await user.page.selectOption("#entries", "1");
  await user.press("Start");
  await user.stroke(
    [
      [1, 1],
      [2, 3],
    ],
    LEVEL,
  );
  assert.match(await user.text(".notice"), /now asks for the best route/);
  assert.equal(await user.text("#entries :checked"), "2. level.txt: route");
  await user.type("to", "H");
  assert.doesNotMatch((await user.forCi()).job, /expect/);
});

task("a long command gives way to the job, and a long table says so", async (user) => {
  await user.choose("Example", "A habitat study");
  await user.choose("Question", "gaps");
  assert.match(await user.text(".report"), /patch b\s+distance m\s.*Scroll the table to see/s);
  await user.press("Paint");
  await user.stroke(
    [
      [10, 10],
      [60, 90],
    ],
    HABITAT,
  );
  await user.press("Command or job…");
  await user.page.waitForSelector("dialog[open]");
  assert.match(await user.text("dialog summary"), /\d+ lines, so the job file/);
  assert.equal(await user.page.locator(".copyable:visible").count(), 1);
});

task("a bad file gives the library's message, and the page stays as it was", async (user) => {
  await user.open(join(examples, "habitat.tif"));
  await user.type("range", "90m");
  const before = await answerOf(user);
  const cwd = scratch();
  for (const [name, content] of Object.entries({
    "cut.tif": example("habitat.tif").subarray(0, 900),
    "cut.tmx": example("crypt.tmx").subarray(0, 900),
    "report.pdf": Buffer.from("%PDF-1.7\n\0\x01\x02"),
  })) {
    writeFileSync(join(cwd, name), content);
    await user.open(join(cwd, name));
    assert.equal(
      `error: ${await user.text(".notice.error p")}\n`,
      leapgrid(["info", name], { cwd }).stderr,
    );
  }
  await user.drop({ "vast.pbm": "P4 900000 900000\n" });
  assert.match(await user.text(".notice.error"), /vast.pbm: .*at most 2\^30 cells/);
  truncateSync(join(cwd, "cut.tif"), 5e9);
  await user.open(join(cwd, "cut.tif"));
  assert.match(await user.text(".notice.error"), /cut.tif: .*memory/);
  await user.drop({
    "zstd.tmx": String(example("crypt.tmx"))
      .replace(/<tileset.*/, "")
      .replace(/"csv">[^<]*/, '"base64" compression="zstd">AAAA'),
  });
  assert.match(await user.text(".notice.error"), /zstd.*zlib/);
  assert.deepEqual(await answerOf(user), before);

  await user.open(join(root, "tests/gdal/systems/nad27.gpkg"));
  assert.match(await user.text(".notice.error"), /nad27.gpkg: .*ogr2ogr/);
  await user.use("nad27.gpkg", "Wall");
  assert.match(await user.text(".message.error"), /nad27.gpkg: .*ogr2ogr/);
  await user.press("Stop using nad27.gpkg as Wall");
  await user.type("range", "far");
  assert.match(await user.text(".message.error"), /far/);
  assert.equal(await user.page.locator(".field.at-fault #option-range").count(), 1);
  await user.press("Undo");
  assert.deepEqual(await answerOf(user), before);
});

task("names from files stay text", async (user) => {
  const markup = "<b id=planted>&lt;";
  const level = String(example("crypt.tmx")).replaceAll('"Gem"', '"&lt;b id=planted&gt;&amp;lt;"');
  await user.drop({ [`${markup}.tmx`]: level, "crypt.tsx": example("crypt.tsx") });
  await user.choose("Question", "check");
  await user.use(markup, "Items");
  await user.press("pit is wall");
  await user.use("Gate", "Wall");
  assert.ok((await user.text(".report")).includes(`${markup} at 2,25`));
  assert.deepEqual(split((await user.forCi()).command).slice(1, 3), ["check", `${markup}.tmx`]);
  assert.match(String(await user.download("Picture (SVG)")), /&lt;b id=planted&gt;&amp;lt;/);
  assert.equal(await user.page.locator("#planted").count(), 0);
});

task("long work shows its progress, and can be stopped or overtaken", async (user) => {
  const random = seeded(1);
  const line = () => Array.from({ length: 700 }, () => (random() < 0.08 ? "." : "~")).join("");
  await user.drop({ "islands.txt": Array.from({ length: 700 }, line).join("\n") });
  await user.choose("Question", "rank");
  const start = async () => {
    await user.page.fill("#option-dispersal", "2");
    await user.page.keyboard.press("Enter");
    await user.page
      .locator(".progress", { hasText: "Ranking" })
      .locator("progress[value]")
      .waitFor();
  };
  await start();
  await user.press("Stop");
  assert.match(await user.text(".answer"), /You stopped this question/);
  await user.press("Undo");
  await start();
  await user.choose("Question", "regions");
  assert.match(await user.text(".headline"), /\d+ regions/);
});

task(
  "it works by keyboard, in a narrow window",
  async (user) => {
    const { keyboard } = user.page;
    const tabTo = async (selector) => {
      for (let presses = 0; !(await user.page.locator(`${selector}:focus`).count()); presses++) {
        assert.ok(presses < 120, `Tab never comes to ${selector}`);
        await keyboard.press("Tab");
      }
    };
    await tabTo("button:has(.icon-from)");
    await keyboard.press("Enter");
    await tabTo(".viewport");
    for (const key of ["ArrowUp", "ArrowLeft", "ArrowLeft", "Enter"]) await keyboard.press(key);
    await user.settled();
    assert.equal(await user.page.inputValue("#option-from"), "5,13");
    await keyboard.press("Control+z");
    await user.settled();
    assert.equal(await user.page.inputValue("#option-from"), "object:Start");
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360);
    await user.page.getByRole("link", { name: "Licences" }).focus();
    assert.equal((await user.page.locator(".viewport").boundingBox()).y, 0);
  },
  { viewport: { width: 360, height: 700 } },
);
