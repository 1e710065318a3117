// Single routes to four neighbours on the Moving AI maps, against the JavaScript peers.
//
// Every contender gives a path, and every length must be leapgrid's. Arguments pick maps by name.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import EasyStar from "easystarjs";
import createPlanner from "l1-path-finder";
import { GROUND, Terrain, WALL } from "leapgrid";
import ndarray from "ndarray";
import PF from "pathfinding";
import { maps, saveTable } from "./report.js";

/** So many of a map's scenarios are taken, evenly spaced from its shortest to its longest. */
const PAIRS = 25;
/** Each contender is timed for about this long in each round, but for at least one pass. */
const ROUND_MS = 100;
const ROUNDS = 5;
/** One whose pass takes longer than this gets no further round. */
const LONG_MS = 1000;

function read(name) {
  const text = (file) =>
    readFileSync(join(maps, "movingai", file), "utf8")
      .trim()
      .split(/\r?\n/);
  const blocked = text(name)
    .slice(4)
    .map((line) => [...line].map((c) => Number(!".GS".includes(c))));
  const scenarios = text(`${name}.scen`)
    .slice(1)
    .map((line) => line.split(/\s+/).map(Number));
  scenarios.sort((a, b) => a[8] - b[8]);
  const pairs = Array.from({ length: PAIRS }, (_, nth) => {
    const [x0, y0, x1, y1] =
      scenarios[Math.floor(((nth + 0.5) / PAIRS) * scenarios.length)].slice(4);
    return { from: [y0, x0], to: [y1, x1] };
  });
  return { blocked, pairs };
}

function leapgrid(blocked, isPrepared) {
  const cells = blocked.flat().map((isBlocked) => (isBlocked ? WALL : GROUND));
  const terrain = Terrain.fromCells(cells, blocked.length, blocked[0].length);
  if (isPrepared) terrain.prepare();
  return { moves: (from, to) => terrain.route(from, to).path.length - 1 };
}

/** A search leaves its marks in the grid. Clearing those is not timed. */
function pathfinding(blocked, finder) {
  const grid = new PF.Grid(blocked);
  const nodes = grid.nodes.flat();
  return {
    moves: (from, to) => finder.findPath(from[1], from[0], to[1], to[0], grid).length - 1,
    clear() {
      for (const node of nodes) {
        if (node.opened) {
          Object.assign(node, { opened: false, closed: false, g: 0, f: 0, h: 0, parent: null });
        }
      }
    },
  };
}

function easystar(blocked) {
  const finder = new EasyStar.js();
  finder.setGrid(blocked);
  finder.setAcceptableTiles([0]);
  finder.enableSync();
  return {
    moves(from, to) {
      let found;
      finder.findPath(from[1], from[0], to[1], to[0], (path) => {
        found = path;
      });
      finder.calculate();
      return Math.max(found.length - 1, 0);
    },
  };
}

/** Its path holds only the corners. */
function l1(blocked) {
  const size = [blocked.length, blocked[0].length];
  const planner = createPlanner(ndarray(Uint8Array.from(blocked.flat()), size));
  return { moves: (from, to) => planner.search(from[0], from[1], to[0], to[1], []) };
}

/** The milliseconds of one pass over the pairs. */
function pass({ moves, clear }, pairs, expected) {
  let total = 0;
  for (const [at, { from, to }] of pairs.entries()) {
    const start = performance.now();
    const found = moves(from, to);
    total += performance.now() - start;
    assert.equal(found, expected[at]);
    clear?.();
  }
  return total;
}

/** Each contender's microseconds a route, in its best pass. */
function race(name) {
  const { blocked, pairs } = read(name);
  const contenders = Object.entries({
    plain: leapgrid(blocked, false),
    prepared: leapgrid(blocked, true),
    aStar: pathfinding(blocked, new PF.AStarFinder()),
    jumpPoints: pathfinding(
      blocked,
      new PF.JumpPointFinder({ diagonalMovement: PF.DiagonalMovement.Never }),
    ),
    easystar: easystar(blocked),
    l1: l1(blocked),
  });
  const expected = pairs.map(({ from, to }) => contenders[0][1].moves(from, to));
  const best = Object.fromEntries(contenders.map(([key]) => [key, Infinity]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [key, contender] of contenders) {
      if (round > 0 && best[key] > LONG_MS) continue;
      const end = performance.now() + ROUND_MS;
      do best[key] = Math.min(best[key], pass(contender, pairs, expected));
      while (performance.now() < end);
    }
  }
  return Object.fromEntries(Object.entries(best).map(([key, ms]) => [key, (ms * 1000) / PAIRS]));
}

const isWanted = (name) =>
  process.argv.length < 3 || process.argv.slice(2).some((part) => name.includes(part));
const names = readdirSync(join(maps, "movingai")).filter(
  (name) => name.endsWith(".map") && isWanted(name),
);
const rows = names.map((name) => {
  const { plain, prepared, aStar, jumpPoints, easystar, l1 } = race(name);
  const pathfinding = Math.min(aStar, jumpPoints);
  const times = [pathfinding, easystar, plain, l1, prepared];
  return [name.replace(".map", ""), ...times, pathfinding / plain, easystar / plain, l1 / prepared];
});
const mean = (col) =>
  Math.exp(rows.reduce((sum, row) => sum + Math.log(row[col]), 0) / rows.length);
const header = [
  "map",
  "PathFinding.js µs",
  "EasyStar µs",
  "leapgrid µs",
  "l1-path-finder µs",
  "prepared µs",
];
saveTable(
  "js-routes",
  [...header, "faster than PathFinding.js", "than EasyStar", "prepared than l1"],
  [...rows, ["geometric mean", ...header.slice(1).map(() => ""), ...[6, 7, 8].map(mean)]],
);
