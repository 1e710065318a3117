// What `info` found in a map, as lists of things that can be given a part to play.

import { extension, VECTORS } from "./paths";
import type { Kind } from "./settings";

/** The keys of `info --json` that the page uses. */
export interface Info {
  rows: number;
  cols: number;
  format: string;
  epsg: number | null;
  cell_size_m?: number;
  values: Record<string, number>;
  kinds?: Record<string, Kind>;
  markers: Record<string, unknown>;
  layers?: Layer[];
  tile_properties?: Record<string, string[]>;
  objects?: { name: string; classes: string[] }[];
}

interface Layer {
  name: string;
  values: Record<string, number>;
  value_names: Record<string, string>;
  objects: number;
  tiles_with_shapes: number;
}

export interface Thing {
  label: string;
  /** How many cells or objects it has. */
  count?: number;
  /** How an option names it as a place. */
  place: string;
  /** How a legend names it. */
  word: string;
  /** Whether it is most likely ground, gap or wall, and not a start or an item. */
  isTerrain: boolean;
  /** How it is read now, if `info` says. */
  kind?: Kind;
}

export interface Group {
  title: string;
  things: Thing[];
  /** Whether it is seldom needed, and so starts folded. */
  isMinor?: boolean;
}

export function isLevel(info: Info): boolean {
  return info.layers !== undefined;
}

export function hasSymbols(info: Info): boolean {
  return info.format === "text" || info.format === "movingai";
}

function named(label: string, place: string, isTerrain: boolean, count?: number): Thing {
  return { label, place, word: place, isTerrain, count };
}

function ofValues(info: Info): Group[] {
  const isMarker = (value: string) =>
    info.format === "text" && /^[a-z]$/i.test(value) && info.kinds?.[value] === "ground";
  const things = Object.entries(info.values).map(([value, count]) => ({
    label: value === " " ? "space" : value,
    count,
    place: isMarker(value) ? value : `value:${value}`,
    word: value,
    isTerrain: true,
    kind: info.kinds?.[value],
  }));
  return [{ title: hasSymbols(info) ? "Symbols" : "Values", things }];
}

function ofLevel({ layers = [], tile_properties = {}, objects = [] }: Info): Group[] {
  const properties = Object.entries(tile_properties).flatMap(([name, values]) =>
    values.flatMap((value) => {
      const label = value === "true" ? name : `${name}=${value}`;
      return value === "false" ? [] : [named(label, `tile:${label}`, true)];
    }),
  );
  const wholeLayers = layers.flatMap(({ name, values, tiles_with_shapes }) => {
    const cells = Object.entries(values).reduce((sum, [, count]) => sum + count, 0);
    const shapes = named(`${name}, shapes`, `layer:${name}#shapes`, true, tiles_with_shapes);
    return [named(name, `layer:${name}`, true, cells), shapes].filter(({ count }) => count);
  });
  const counts = new Map<string, number>();
  for (const { name, classes } of objects) {
    for (const label of new Set([name, ...classes].filter(Boolean))) {
      counts.set(label, (counts.get(label) ?? 0) + 1);
    }
  }
  const things = [...counts].map(([label, count]) => named(label, `object:${label}`, false, count));
  const byValue = layers.map(({ name, values, value_names }) => ({
    title: `Values of ${name}`,
    isMinor: true,
    things: Object.entries(values).map(([value, count]) =>
      named(value_names[value] ?? value, `layer:${name}#${value}`, true, count),
    ),
  }));
  return [
    { title: "Tile properties", things: properties, isMinor: properties.length > 8 },
    { title: "Layers", things: wholeLayers },
    { title: "Objects", things },
    ...byValue,
  ];
}

export function groupsOf(info: Info, fileNames: string[]): Group[] {
  const vectors = fileNames.filter((name) => VECTORS.includes(extension(name)));
  const features = vectors.map((name) => named(name, `file:${name}`, false));
  const all = [
    ...(isLevel(info) ? ofLevel : ofValues)(info),
    { title: "Features", things: features },
  ];
  return all.filter(({ things }) => things.length > 0);
}
