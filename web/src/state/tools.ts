// What a click on the map does.

import { computed, signal } from "@preact/signals";
import { info } from "./answers";
import { hasSymbols, isLevel } from "./contents";
import { change, changeQuestion, entry, notice, opened, question } from "./project";
import { type Cell, isAt, KINDS, optionOf, without, withPaint } from "./settings";

/** Each but the first is the name of the option that it sets. */
export type Tool = "move" | "from" | "to" | "guard" | "paint";

export const tool = signal<Tool>("move");
export const chosenPaint = signal("");

// A first click on a new map should change nothing.
opened.subscribe(() => {
  tool.value = "move";
});

/** What this map's cells can be painted with, and how each is read. */
export const paints = computed<{ value: string; label: string }[]>(() => {
  const found = info.value;
  if (!found) return [];
  if (isLevel(found)) return KINDS.toReversed().map((kind) => ({ value: kind, label: kind }));
  const usual = found.format === "text" ? { "#": "wall", "~": "gap", ".": "ground" } : {};
  const kinds: Record<string, string | undefined> = { ...usual, ...found.kinds };
  const values = new Set([...Object.keys(usual), ...Object.keys(found.values)]);
  const label = (value: string) => {
    const name = hasSymbols(found) ? value : `value ${value}`;
    return kinds[value] ? `${name} (${kinds[value]})` : name;
  };
  return [...values].map((value) => ({ value, label: label(value) }));
});

export const paint = computed(() => {
  return (paints.value.find(({ value }) => value === chosenPaint.value) ?? paints.value[0])?.value;
});

/** The cells from one to another, each at a side of the last, so that no diagonal step slips through. */
function line(from: Cell, to: Cell): Cell[] {
  const rows = Math.abs(to[0] - from[0]);
  const cols = Math.abs(to[1] - from[1]);
  const cells = [from];
  for (let down = 0, across = 0; down < rows || across < cols; ) {
    if ((2 * down + 1) * cols < (2 * across + 1) * rows) down++;
    else across++;
    const row = from[0] + down * Math.sign(to[0] - from[0]);
    cells.push([row, from[1] + across * Math.sign(to[1] - from[1])]);
  }
  return cells;
}

/** One press of the pointer or of a key, with the cell that it was last on. */
export interface Stroke {
  last?: Cell;
  /** Whether a start or goal joins the others, and does not replace them. */
  adds: boolean;
}

export function applyTool(cell: Cell, stroke: Stroke): void {
  const { last } = stroke;
  const name = tool.value;
  const value = paint.value;
  if (name === "move" || String(last) === String(cell)) return;
  stroke.last = cell;
  if (name === "paint") {
    const cells = line(last ?? cell, cell);
    if (value !== undefined) change((all) => withPaint(all, cells, value), stroke);
    return;
  }
  if (!optionOf(question.value, name)) {
    changeQuestion("route", stroke);
    notice.value = {
      text: "That question cannot use this tool, so it now asks for the best route. Undo goes back.",
    };
  }
  const isRemoval =
    name === "guard" && !last && entry.value?.settings.some((one) => isAt(one, name, cell));
  change((all) => {
    const isOneOfSeveral = name === "guard" || stroke.adds;
    const others = isOneOfSeveral
      ? all.filter((one) => !isAt(one, name, last ?? cell))
      : without(all, name);
    return isRemoval ? others : [...others, [name, String(cell)]];
  }, stroke);
}
