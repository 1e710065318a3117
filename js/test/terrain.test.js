import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { GAP, GROUND, Terrain, WALL } from "leapgrid";
import { leapgrid, root, scratch, seeded } from "./support.js";

const SYMBOLS = "~.#";

function terrainOf(...lines) {
  const cells = [...lines.join("")].map((symbol) => SYMBOLS.indexOf(symbol));
  return Terrain.fromCells(cells, lines.length, lines[0].length);
}

/** A map with a clear top left and bottom right, as a terrain and as the command reads it. */
function randomMap(seed, gaps) {
  const random = seeded(seed);
  const rows = 30 + Math.floor(random() * 50);
  const cols = 30 + Math.floor(random() * 50);
  const symbol = () => (random() < 0.06 ? "#" : random() < gaps ? "~" : ".");
  const grid = Array.from({ length: rows }, () => Array.from({ length: cols }, symbol));
  grid[0][0] = grid[rows - 1][cols - 1] = ".";
  const lines = grid.map((row) => row.join(""));
  const ask = (...args) =>
    JSON.parse(
      leapgrid([args[0], "-", ...args.slice(1).map(String), "--json"], { input: lines.join("\n") })
        .stdout,
    );
  const raster = (...args) => {
    const file = join(scratch(), "out.asc");
    ask(...args, "-o", file);
    return readFileSync(file, "utf8")
      .trim()
      .split(/\s+/)
      .slice(-rows * cols)
      .map(Number);
  };
  return { terrain: terrainOf(...lines), far: [rows - 1, cols - 1], ask, raster };
}

// Each range takes another of the engine's vector kernels.
for (const [range, gaps] of [
  [1, 0.1],
  [1.5, 0.3],
  [3, 0.5],
  [9, 0.9],
  [30, 0.97],
]) {
  test(`answers at range ${range} are the command's`, () => {
    const { terrain, far, ask, raster } = randomMap(range * 2, gaps);
    const ends = ["--from", "0,0", "--to", far];
    const { reachable, moves, length, path, reason, nearest } = ask(
      "route",
      ...ends,
      "--range",
      range,
    );
    assert.deepEqual(
      terrain.route([0, 0], far, { range }),
      reachable ? { moves, length, path } : null,
    );
    assert.deepEqual(
      terrain.noRoute([0, 0], far, { range }),
      reachable ? null : { reason, nearest },
    );
    assert.equal(terrain.minRange([0, 0], far)?.range ?? null, ask("min-range", ...ends).range);

    const field = raster("field", "--from", "0,0", "--range", range).map((n) => Math.max(n, -1));
    assert.ok(field.filter((moves) => moves > 1).length > 10);
    assert.deepEqual([...terrain.field([0, 0], { range })], field);
    const labels = raster("regions", "--range", range).map((n) => Math.max(n, 0));
    const regions = terrain.regions({ range });
    assert.deepEqual([[...regions.labels], regions.count], [labels, Math.max(...labels)]);
  });
}

test("costs, guards and a body give the command's routes", () => {
  const { terrain, far, ask } = randomMap(3, 0.05);
  const ends = ["--from", "0,0", "--to", far];
  const same = (route, ...flags) => {
    const { reachable, ...expected } = ask("route", ...ends, ...flags);
    assert.ok(reachable);
    assert.deepEqual(route, expected);
  };
  same(terrain.withCosts(2.5).route([0, 0], far), "--cost", 2.5);
  const guard = { cell: [15, 15], radius: 9, facing: 90, fov: 200 };
  same(
    terrain.guarded([guard], { sight: true }).route([0, 0], far, { range: 2 }),
    ...[
      "--guard",
      "15,15@9",
      "--guard-facing",
      90,
      "--guard-fov",
      200,
      "--guard-sight",
      "--range",
      2,
    ],
  );
  const walls = terrain
    .withBody({ radius: 1 })
    .cells()
    .filter((kind) => kind === WALL);
  assert.equal(walls.length, ask("info", "--body-radius", 1).cells.wall);
});

test("a prepared terrain gives routes as short, until a cell is set", () => {
  const cells = new Uint8Array(100 * 100).fill(GROUND);
  for (let row = 0; row < 99; row++) cells[row * 100 + 50] = WALL;
  const yard = Terrain.fromCells(cells, 100, 100);
  assert.equal(yard.prepare({ range: 5 }), false);
  assert.equal(yard.prepare(), true);
  assert.equal(yard.route([0, 0], [0, 99]).moves, 297);
  yard.set([0, 50], GROUND);
  assert.equal(yard.route([0, 0], [0, 99]).moves, 99);
  assert.deepEqual(
    [yard.get([0, 50]), yard.get([1, 50]), yard.get([100, 0])],
    [GROUND, WALL, undefined],
  );
});

test("a turn of a game: a crowd, sight and a field to walk down", () => {
  const dungeon = terrainOf(".......", "##...#.", "##.###.");
  const monsters = [
    [0, 0],
    [0, 3],
    [1, 0],
  ];
  const routes = dungeon.routes(monsters, [0, 6], { avoid: monsters });
  assert.deepEqual(
    routes.map((route) => route?.moves),
    [8, 3, undefined],
  );
  assert.equal(dungeon.route([0, 0], [0, 6], { avoid: [0, 3] }).moves, 8);
  assert.equal(dungeon.visible([0, 6], { radius: 3 }).join(""), "000111100000110000011");
  assert.deepEqual(dungeon.nextStep(dungeon.field([0, 6]), [1, 4]), [0, 4]);
  assert.equal(dungeon.field([0, 0], { maxMoves: 1 }).filter((moves) => moves >= 0).length, 2);
  assert.equal(
    dungeon.guarded([{ cell: [0, 5], radius: 0 }]).noRoute([0, 0], [0, 6]).reason,
    "guarded",
  );
});

test("a route goes round dear ground", () => {
  const marsh = terrainOf("...", "...").withCosts([1, 9, 1, 1, 1, Number.NaN]);
  assert.deepEqual(marsh.route([0, 0], [0, 2]).path, [
    [0, 0],
    [1, 1],
    [0, 2],
  ]);
  assert.equal(marsh.get([1, 2]), GAP);
  const field = marsh.field([0, 0], { maxCost: 1 });
  assert.deepEqual([...field], [0, Infinity, Infinity, 1, Infinity, Infinity]);
  assert.deepEqual(marsh.nextStep(marsh.field([0, 0]), [0, 2]), [1, 1]);
});

test("bad arguments are errors that name them, and the terrain still works", () => {
  const level = terrainOf("..", "..");
  for (const [call, message] of [
    [() => Terrain.fromCells([1, 1, 1], 2, 2), /`cells.length` must be rows × cols, which is 4/],
    [() => Terrain.fromCells([1, 3], 1, 2), /`cells\[1\]` must be 0 for gap/],
    [() => Terrain.fromCells([], 0, 0), /0 rows and 0 columns is not possible/],
    [() => level.route([0, -1], [1, 1]), /`from` must be a cell/],
    [() => level.route([0, 0], [0.5, 1]), /`to` must be a cell/],
    [() => level.route([0, 0], [5, 1]), /5,1/],
    [() => level.route([0, 0], [1, 1], { rnage: 2 }), /no option `rnage`/],
    [() => level.route([0, 0], [1, 1], { range: -1 }), /range/],
    [() => level.route([0, 0], [1, 1], { metric: "taxi" }), /taxi/],
    [() => level.field([0, 0], { maxCost: 1 }), /no option `maxCost`/],
    [() => level.withCosts([1, 1, -1, 1]), /cost/],
    [() => level.withCosts([1, 1, null, 1]), /`costs\[2\]` must be a number/],
    [() => level.guarded([{ cell: [0, 0], range: 5 }]), /no option `range`/],
    [() => level.guarded({ cell: [0, 0] }), /`guards` must be an array/],
    [() => level.visible([0, 0], { radius: -1 }), /`radius` must be 0 or more/],
    [() => level.nextStep(new Int32Array(3), [0, 0]), /`field` must be/],
    [
      () =>
        level.set(
          [
            [0, 0],
            [9, 9],
          ],
          WALL,
        ),
      /9,9/,
    ],
  ]) {
    assert.throws(
      call,
      (error) => error instanceof Error && message.test(error.message),
      String(call),
    );
  }
  assert.equal(level.route([0, 0], [1, 1]).moves, 2);
  level.free();
  level.free();
  assert.throws(() => level.cells(), /has been freed/);
});

test("the engine's module is under 400 KB gzipped", () => {
  const gzipped = gzipSync(readFileSync(join(root, "js/wasm/engine_bg.wasm")));
  assert.ok(gzipped.length < 400_000, `${gzipped.length} bytes`);
});
