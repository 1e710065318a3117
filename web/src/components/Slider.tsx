import { useRef } from "preact/hooks";
import { info } from "../state/answers";
import { ask, change } from "../state/project";
import { has, withOnly } from "../state/settings";
import { optionLabel } from "./words";

const RANGES = [1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20];
const WHOLE_CELLS = Array.from({ length: 17 }, (_, cells) => cells);
const ROUND_NUMBERS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];

/** Round lengths from `least` metres to a few hundred times that. */
function lengthsFrom(least: number): string[] {
  const power = Math.floor(Math.log10(least));
  const metres = [0, 1, 2, 3].flatMap((more) =>
    ROUND_NUMBERS.map((n) => Number(`${n}e${power + more}`)),
  );
  const kept = metres.filter((length) => length >= least && length <= 300 * least);
  return kept.map((length) => (length < 1000 ? `${length}m` : `${length / 1000}km`));
}

/** The values that an option's slider stops at, in the unit of `value`, if it has a slider. */
export function stopsFor(name: string, value: string | undefined): string[] | undefined {
  if (name === "jump-height") return WHOLE_CELLS.map(String);
  if (!["range", "dispersal", "slack"].includes(name)) return undefined;
  if (has(ask.value?.settings ?? [], "jump-height")) return WHOLE_CELLS.slice(1).map(String);
  const cellSize = info.value?.cell_size_m;
  if (cellSize && (value === undefined || value.endsWith("m"))) return lengthsFrom(cellSize);
  return (name === "slack" ? WHOLE_CELLS : RANGES).map(String);
}

function size(length: string): number {
  return Number.parseFloat(length) * (length.endsWith("km") ? 1000 : 1);
}

export function Slider({ name, stops, value }: { name: string; stops: string[]; value?: string }) {
  const drag = useRef({});
  const position = stops.findLastIndex((stop) => size(stop) <= size(value ?? ""));
  return (
    <input
      type="range"
      class={value === undefined ? "unset" : undefined}
      aria-label={optionLabel(name)}
      aria-valuetext={value ?? "not set"}
      max={stops.length - 1}
      value={Math.max(position, 0)}
      onInput={({ currentTarget }) => {
        const stop = stops[currentTarget.valueAsNumber] as string;
        change((all) => withOnly(all, name, stop), drag.current);
      }}
      onChange={() => {
        drag.current = {};
      }}
    />
  );
}
