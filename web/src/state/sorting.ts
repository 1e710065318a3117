// Sorts the files that were dropped: which replace files that are held, and which may be opened.

import type { Files } from "../engine/client";
import { baseName, COMPANIONS, extension, MAPS, TABLES, VECTORS } from "./paths";

/** Of a folder's files, no more than these are tried as the map. */
const MOST_TRIES = 10;

/** Gives each loose file the path of the held file of the same name, if there is only one. */
export function placedAmong(held: Files, chosen: Files): Files {
  const pathOf = (name: string) => {
    const [path, other] = [...held.keys()].filter((path) => baseName(path) === name);
    return path !== undefined && other === undefined ? path : name;
  };
  return new Map([...chosen].map(([name, file]) => [pathOf(name), file]));
}

/** Leaves out the TOML files of a folder that are no jobs, such as a Cargo.toml. */
export async function withoutOtherToml(chosen: Files): Promise<Files> {
  const kept = new Map(chosen);
  for (const [name, file] of chosen) {
    if (extension(name) !== "toml" || name === baseName(name)) continue;
    if (!/^\s*(map\s*=|\[\[\s*ask\s*]])/m.test(await file.text())) kept.delete(name);
  }
  return kept;
}

/** The files that may be a job or a map, with the likeliest first. `serving` are extensions to skip. */
export async function candidates(chosen: Files, serving: string[]): Promise<string[]> {
  const skipped = [...COMPANIONS, "json", ...serving];
  const names = [];
  for (const [name, file] of chosen) {
    // Tiled's levels and its tilesets can both be .json, and only a level has layers.
    const isLevel = extension(name) === "json" && /"layers"\s*:/.test(await file.text());
    if (isLevel || !skipped.includes(extension(name))) names.push(name);
  }
  const order = [...MAPS, ...VECTORS, ...TABLES];
  const rank = (name: string) => {
    const index = order.indexOf(extension(name));
    return index < 0 ? order.length : index;
  };
  return names.sort((a, b) => rank(a) - rank(b) || a.localeCompare(b)).slice(0, MOST_TRIES);
}
