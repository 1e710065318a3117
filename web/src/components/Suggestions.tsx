// The lists that inputs offer: the map's places, and the files.

import { computed } from "@preact/signals";
import type { Option } from "leapgrid/session";
import { info } from "../state/answers";
import { groupsOf } from "../state/contents";
import { COMPANIONS, extension, TABLES, VECTORS } from "../state/paths";
import { entry, files } from "../state/project";

export const groups = computed(() =>
  info.value ? groupsOf(info.value, [...files.value.keys()]) : [],
);

const lists = computed(() => {
  const others = [...files.value.keys()].filter(
    (name) => name !== entry.value?.map && ![...COMPANIONS, "toml"].includes(extension(name)),
  );
  const things = groups.value.flatMap((group) => group.things);
  // Starts and items are more often wanted than terrain is.
  things.sort((a, b) => Number(a.isTerrain) - Number(b.isTerrain));
  const layers = others.filter((name) =>
    [...VECTORS, "csv", "tif", "asc"].includes(extension(name)),
  );
  return {
    places: [...things.map(({ place }) => place), ...layers.map((name) => `file:${name}`)],
    files: others,
    costs: ["1", "values", ...others.filter((name) => TABLES.includes(extension(name)))],
    directions: ["up", "down", "left", "right"],
  };
});

export function takesPlace({ kind }: Option): boolean {
  return ["place", "guard", "habitat"].includes(kind);
}

/** The id of the list for one word of an option. */
export function listFor(option: Option, valueName: string): string | undefined {
  if (valueName === "DIRECTION") return "list-directions";
  if (valueName === "COSTS") return "list-costs";
  if (valueName === "P" || takesPlace(option)) return "list-places";
  return valueName === "FILE" || valueName.startsWith("MAP") ? "list-files" : undefined;
}

export function Suggestions() {
  return Object.entries(lists.value).map(([name, values]) => (
    <datalist key={name} id={`list-${name}`}>
      {[...new Set(values)].map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  ));
}
