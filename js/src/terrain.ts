// The engine, for a game loop. Importing this loads the small module, so every call is synchronous.

import { read } from "#read";
import init, { NativeTerrain } from "../wasm/engine.js";
import type { Cell, Metric, Place } from "./arguments.js";
import * as check from "./arguments.js";

await init({ module_or_path: read(new URL("../wasm/engine_bg.wasm", import.meta.url)) });

/** A cell that can only be jumped over. */
export const GAP = 0;
/** A cell that can be stood on. */
export const GROUND = 1;
/** A cell that stops jumps and sight. */
export const WALL = 2;
export type Kind = typeof GAP | typeof GROUND | typeof WALL;

export interface Moves {
  /**
   * The longest move, centre to centre: 1 walks, 1.5 adds diagonals, and 2 crosses one empty cell.
   * The default is 1, or 1.5 on a terrain with costs.
   */
  range?: number;
  /** The default is `euclidean`. */
  metric?: Metric;
}

export interface RouteOptions extends Moves {
  /** Cells to keep off as if they were gap, except at a route's own ends. */
  avoid?: Place;
}

export interface FieldOptions extends Moves {
  /** Stops after so many moves. It is for a terrain without costs. */
  maxMoves?: number;
  /** Stops at this cost. It is for a terrain with costs. */
  maxCost?: number;
}

export interface Route {
  moves: number;
  /** In cells, from centre to centre. */
  length: number;
  /** Each cell that is stood on, with both ends. */
  path: Cell[];
  /** Only on a terrain with costs. */
  cost?: number;
}

export interface NoRoute {
  reason: "start_blocked" | "goal_blocked" | "guarded" | "disconnected";
  /** The reachable cell that is closest to the goal, unless the start is blocked. */
  nearest: Cell | null;
}

/** The way that an eye or a guard looks. The default is all round. */
export interface Cone {
  /** Degrees, clockwise from up. */
  facing?: number;
  /** The width of the cone, from 0 to 360 degrees. */
  fov?: number;
}

export interface Guard extends Cone {
  cell: Cell;
  /** The default is 1.5. */
  radius?: number;
}

export interface GuardOptions {
  /** The shape of the zones. */
  metric?: Metric;
  /** Whether a zone holds only what its guard can see. */
  sight?: boolean;
  /** Whether zones are gap instead of wall, so that a move may cross one. */
  jumpOver?: boolean;
}

const MOVES = ["range", "metric"];
const ROUTE = [...MOVES, "avoid"];

/** A grid of ground, gaps and walls. Rasters in and out are flat, with a cell at `row * cols + col`. */
export class Terrain {
  #held: NativeTerrain | undefined;
  readonly rows: number;
  readonly cols: number;
  /** Whether routes and fields go by cost, and not by moves. */
  readonly hasCosts: boolean;

  private constructor(native: NativeTerrain, rows: number, cols: number, hasCosts: boolean) {
    this.#held = native;
    this.rows = rows;
    this.cols = cols;
    this.hasCosts = hasCosts;
  }

  /** Copies the cells, each of which is 0 for gap, 1 for ground or 2 for wall. */
  static fromCells(cells: ArrayLike<number>, rows: number, cols: number): Terrain {
    const size = check.count("rows", rows) * check.count("cols", cols);
    checkLength("cells", cells, size);
    for (let at = 0; at < size; at++) {
      if (!isKind(cells[at])) {
        throw check.wrong(`cells[${at}]`, KINDS, cells[at]);
      }
    }
    const bytes = cells instanceof Uint8Array ? cells : Uint8Array.from(cells);
    return new Terrain(new NativeTerrain(bytes, rows, cols), rows, cols, false);
  }

  /** A copy of the cells, as `fromCells` takes them. */
  cells(): Uint8Array {
    return this.#native.cells();
  }

  /** The kind of a cell, or `undefined` off the map. */
  get(cell: Cell): Kind | undefined {
    if (cell[0] < 0 || cell[1] < 0) return undefined;
    return this.#native.kind(...check.cell("cell", cell)) as Kind | undefined;
  }

  /** Changes cells in place, in constant time for each. This drops what `prepare` built. */
  set(cells: Place, kind: Kind): void {
    if (!isKind(kind)) throw check.wrong("kind", KINDS, kind);
    this.#native.set(check.place("cells", cells), kind);
  }

  /**
   * A terrain on which routes and fields go by cost: one for each cell, or one for all. A move costs
   * its length times the mean cost of its ends. A cell whose cost is `NaN` or `Infinity` becomes gap.
   */
  withCosts(costs: ArrayLike<number> | number): Terrain {
    if (typeof costs !== "number") checkLength("costs", costs, this.rows * this.cols);
    const odd = Array.isArray(costs) ? costs.findIndex((cost) => typeof cost !== "number") : -1;
    if (odd >= 0) throw check.wrong(`costs[${odd}]`, "a number", (costs as number[])[odd]);
    const all = typeof costs === "number" ? Float64Array.of(costs) : Float64Array.from(costs);
    return this.#derived(this.#native.with_costs(all), true);
  }

  /**
   * The terrain for a large mover. Cells within `radius` of a wall become wall. A mover of `size`
   * cells a side, or of `[rows, cols]`, is named by its top left one.
   */
  withBody(body: { radius?: number; size?: number | Cell }): Terrain {
    check.only(body, ["radius", "size"]);
    const { radius = 0, size = 1 } = body;
    const [rows, cols] = typeof size === "number" ? [size, size] : size;
    return this.#derived(
      this.#native.with_body(
        check.real("radius", radius),
        check.count("size", rows),
        check.count("size", cols),
      ),
    );
  }

  /** The terrain in which each guard's zone is wall. */
  guarded(guards: readonly Guard[], options: GuardOptions = {}): Terrain {
    check.only(options, ["metric", "sight", "jumpOver"]);
    if (!Array.isArray(guards)) throw check.wrong("guards", "an array", guards);
    const numbers = guards.flatMap((guard: Guard) => {
      const cell = check.cell("guards[].cell", guard?.cell);
      check.only(guard, ["cell", "radius", "facing", "fov"]);
      const radius = guard.radius === undefined ? Number.NaN : check.real("radius", guard.radius);
      return [...cell, radius, ...cone(guard)];
    });
    const { metric, sight = false, jumpOver = false } = options;
    const all = Float64Array.from(numbers);
    return this.#derived(this.#native.guarded(all, check.metric(metric), sight, jumpOver));
  }

  /**
   * Builds an index that makes later routes between two cells much faster, until a cell is `set`.
   * It is for range 1 or 1.5 where all costs are equal, and is given up on a map that is mostly
   * noise. It returns whether there is an index. Routes are as short either way.
   */
  prepare(options: Moves = {}): boolean {
    check.only(options, MOVES);
    return this.#native.prepare(this.#range(options), check.metric(options.metric));
  }

  /** A route with the fewest moves or the least cost, or `null` if there is none. */
  route(from: Place, to: Place, options: RouteOptions = {}): Route | null {
    check.only(options, ROUTE);
    const numbers = this.#native.route(
      check.place("from", from),
      check.place("to", to),
      this.#range(options),
      check.metric(options.metric),
      options.avoid && check.place("avoid", options.avoid),
    );
    return numbers ? this.#route(numbers) : null;
  }

  /** The route from each start to one goal. They share a search, so this is fast for a crowd. */
  routes(starts: readonly Cell[], goal: Cell, options: RouteOptions = {}): (Route | null)[] {
    check.only(options, ROUTE);
    const numbers = this.#native.routes(
      check.place("starts", starts),
      Uint32Array.from(check.cell("goal", goal)),
      this.#range(options),
      check.metric(options.metric),
      check.place("avoid", options.avoid ?? []),
    );
    const routes = [];
    for (let at = 0; at < numbers.length; ) {
      const size = numbers[at++] as number;
      routes.push(size > 0 ? this.#route(numbers.subarray(at, at + size)) : null);
      at += size;
    }
    return routes;
  }

  /** Why there is no route, or `null` if there is one. */
  noRoute(from: Place, to: Place, options: Moves = {}): NoRoute | null {
    check.only(options, MOVES);
    const why = this.#native.why_not(
      check.place("from", from),
      check.place("to", to),
      this.#range(options),
      check.metric(options.metric),
    );
    return why ? { reason: why[0], nearest: why.length > 1 ? [why[1], why[2]] : null } : null;
  }

  /** The least range that connects two places, with a route of the fewest moves at that range. */
  minRange(
    from: Place,
    to: Place,
    options: { metric?: Metric; maxMoves?: number } = {},
  ): (Route & { range: number }) | null {
    check.only(options, ["metric", "maxMoves"]);
    const numbers = this.#native.min_range(
      check.place("from", from),
      check.place("to", to),
      check.metric(options.metric),
      maxMoves(options),
    );
    return numbers ? { ...unpacked(numbers), range: numbers[0] as number } : null;
  }

  /**
   * The moves from the nearest start to each cell, with -1 where none lead. With costs it is the
   * least cost, with `Infinity` where none lead.
   */
  field(from: Place, options: FieldOptions = {}): Int32Array | Float64Array {
    check.only(options, [...MOVES, this.hasCosts ? "maxCost" : "maxMoves"]);
    const starts = check.place("from", from);
    const range = this.#range(options);
    const metric = check.metric(options.metric);
    if (!this.hasCosts) {
      return this.#native.moves_field(starts, range, metric, maxMoves(options));
    }
    const limit =
      options.maxCost === undefined ? undefined : check.real("maxCost", options.maxCost);
    return this.#native.cost_field(starts, range, metric, limit);
  }

  /**
   * The next cell on a best way from `cell` to the start of `field`, or `null` at the start or where
   * the field does not reach. Give the options that the field was made with.
   */
  nextStep(field: Int32Array | Float64Array, cell: Cell, options: Moves = {}): Cell | null {
    check.only(options, MOVES);
    const type = this.hasCosts ? Float64Array : Int32Array;
    if (!(field instanceof type) || field.length !== this.rows * this.cols) {
      throw new TypeError("`field` must be one that this terrain's `field` gave");
    }
    const [row, col] = check.cell("cell", cell);
    const metric = check.metric(options.metric);
    const next = this.#native.next_step(field, row, col, this.#range(options), metric);
    return next ? [next[0] as number, next[1] as number] : null;
  }

  /** The sets of ground that moves connect. Labels count from 1, and are 0 off the ground. */
  regions(options: Moves = {}): { labels: Int32Array; count: number } {
    check.only(options, MOVES);
    const numbers = this.#native.regions(this.#range(options), check.metric(options.metric));
    return { labels: numbers.subarray(0, -1), count: numbers.at(-1) as number };
  }

  /** 1 for each cell that some eye sees, the walls that are lit included, and 0 for the rest. */
  visible(eyes: Place, options: Cone & { radius?: number; metric?: Metric } = {}): Uint8Array {
    check.only(options, ["radius", "metric", "facing", "fov"]);
    return this.#native.visible(
      check.place("eyes", eyes),
      check.length("radius", options.radius ?? this.rows + this.cols),
      check.metric(options.metric),
      ...cone(options),
    );
  }

  /** Gives its memory back at once. Without this, the garbage collector does so later. */
  free(): void {
    this.#held?.free();
    this.#held = undefined;
  }

  get #native(): NativeTerrain {
    if (!this.#held) throw new Error("this terrain has been freed");
    return this.#held;
  }

  #derived(native: NativeTerrain, hasCosts = this.hasCosts): Terrain {
    return new Terrain(native, this.rows, this.cols, hasCosts);
  }

  #range({ range }: Moves): number {
    return range === undefined ? (this.hasCosts ? 1.5 : 1) : check.real("range", range);
  }

  #route(numbers: Float64Array): Route {
    const route = unpacked(numbers);
    if (this.hasCosts) route.cost = numbers[0] as number;
    return route;
  }
}

const KINDS = "0 for gap, 1 for ground or 2 for wall";

function isKind(value: unknown): boolean {
  return value === GAP || value === GROUND || value === WALL;
}

function checkLength(name: string, values: ArrayLike<number>, size: number): void {
  if (values?.length !== size) {
    throw check.wrong(`${name}.length`, `rows × cols, which is ${size}`, values?.length);
  }
}

function cone({ facing = 0, fov = 360 }: Cone): [facing: number, fov: number] {
  return [check.real("facing", facing), check.real("fov", fov)];
}

function maxMoves(options: { maxMoves?: number }): number | undefined {
  const limit = options.maxMoves ?? Number.POSITIVE_INFINITY;
  return limit === Number.POSITIVE_INFINITY ? undefined : check.count("maxMoves", limit);
}

/** The module packs a route as one figure, its length, and the row and column of each cell. */
function unpacked(numbers: Float64Array): Route {
  const path = new Array<Cell>(numbers.length / 2 - 1);
  for (let at = 0; at < path.length; at++) {
    // `| 0` lets the JavaScript engine store them as small integers.
    path[at] = [(numbers[2 * at + 2] as number) | 0, (numbers[2 * at + 3] as number) | 0];
  }
  return { moves: path.length - 1, length: numbers[1] as number, path };
}
