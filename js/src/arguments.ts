// Checks what WebAssembly would take in silence: it rounds fractions, and wraps negative numbers.

/** A row and a column, counted from 0 at the top left. */
export type Cell = readonly [row: number, col: number];

/** One cell, or any of several. */
export type Place = Cell | readonly Cell[];

/** How a distance is measured. `edge` is between the cells' nearest edges. */
export type Metric = "euclidean" | "manhattan" | "chebyshev" | "edge";

function isCount(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

function shown(value: unknown): string {
  const text =
    typeof value === "object" || typeof value === "string" ? JSON.stringify(value) : null;
  return text === null ? String(value) : text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

export function wrong(name: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`\`${name}\` must be ${wanted}, not ${shown(value)}`);
}

export function count(name: string, value: number): number {
  if (!isCount(value)) throw wrong(name, "a whole number from 0 to 2^32 - 1", value);
  return value;
}

export function real(name: string, value: number): number {
  if (typeof value !== "number" || Number.isNaN(value)) throw wrong(name, "a number", value);
  return value;
}

export function length(name: string, value: number): number {
  if (real(name, value) < 0) throw wrong(name, "0 or more", value);
  return value;
}

export function metric(value: Metric | undefined): string | undefined {
  if (value !== undefined && typeof value !== "string") throw wrong("metric", "a string", value);
  return value;
}

export function cell(name: string, value: Cell): Cell {
  if (value?.length !== 2 || !isCount(value[0]) || !isCount(value[1])) {
    throw wrong(name, "a cell, as [row, col] in whole numbers from 0", value);
  }
  return value;
}

/** The row and column of each cell, one after another. */
export function place(name: string, value: Place): Uint32Array {
  if (!Array.isArray(value) || typeof value[0] === "number") {
    const [row, col] = cell(name, value as Cell);
    // This is several times faster than `Uint32Array.of`, which shows on a short route.
    const pair = new Uint32Array(2);
    pair[0] = row;
    pair[1] = col;
    return pair;
  }
  const numbers = new Uint32Array(2 * value.length);
  for (const [index, one] of value.entries()) numbers.set(cell(name, one), 2 * index);
  return numbers;
}

/** Refuses a misspelt option, which would otherwise change the answer with no word. */
export function only(options: object, known: readonly string[]): void {
  if (typeof options !== "object" || options === null) throw wrong("options", "an object", options);
  for (const key in options) {
    if (!known.includes(key)) {
      throw new TypeError(`there is no option \`${key}\` here, only ${known.join(", ")}`);
    }
  }
}
