// The examples, which are the repository's own.

import type { Setting } from "leapgrid/session";
import { split } from "shlex";
import { call, type Files } from "../engine/client";
import { entriesOfJob } from "./jobs";
import { stem } from "./paths";
import type { Entry } from "./project";

const FOLDER = "../../../examples/";
const TEXTS = import.meta.glob<string>(
  ["../../../examples/*.{csv,geojson,tmx,toml,tsx,txt}", "../../../examples/manor/*"],
  { query: "?raw", import: "default", eager: true },
);
const RASTERS = import.meta.glob<string>("../../../examples/*.tif", {
  query: "?url",
  import: "default",
  eager: true,
});

export interface Example {
  name: string;
  load(): Promise<{ files: Files; entries: Entry[] }>;
}

async function filesWhere(isWanted: (name: string) => boolean): Promise<Files> {
  const files = new Map<string, Blob>();
  for (const [path, source] of Object.entries({ ...TEXTS, ...RASTERS })) {
    const name = path.slice(FOLDER.length);
    if (isWanted(name)) {
      files.set(name, path in TEXTS ? new Blob([source]) : await (await fetch(source)).blob());
    }
  }
  return files;
}

/** A check of `map`, whose files all start with `prefix`. */
function check(map: string, prefix: string, flags: string): Example["load"] {
  const setting = (flag: string) => split(flag) as unknown as Setting;
  const settings = flags.split("--").slice(1).map(setting);
  return async () => ({
    files: await filesWhere((name) => name.startsWith(prefix)),
    entries: [{ question: "check", map, settings }],
  });
}

function job(path: string): Example["load"] {
  return async () => {
    const files = await filesWhere(
      (name) => name === path || !!TEXTS[FOLDER + path]?.includes(name),
    );
    return { files, entries: await entriesOfJob(files, path) };
  };
}

function contest(problem: "maze" | "swamp"): Example["load"] {
  return async () => {
    const path = `${problem}.txt`;
    const input = await filesWhere((name) => name === path);
    const { grids, cases } = await call(input, (engine) => engine.openContest(path, problem));
    const nameOf = (grid: number) => `${stem(path)}-${grid + 1}.txt`;
    const entries = cases.map(({ grid, settings, verdict }, index) => ({
      question: "route",
      map: nameOf(grid),
      settings,
      label: `Case ${index + 1}, whose answer is “${verdict}”`,
    }));
    return { files: new Map(grids.map((text, grid) => [nameOf(grid), new Blob([text])])), entries };
  };
}

export const EXAMPLES: [Example, ...Example[]] = [
  {
    name: "A dungeon",
    load: check(
      "crypt.tmx",
      "crypt",
      `--wall tile:solid --gap tile:pit --range 2 --from object:Start --to object:Exit
       --all object:Gem --door object:Gate object:Key --switch object:Lever --touch 1
       --guard object:Guard --guard-sight`,
    ),
  },
  {
    name: "A platformer",
    load: check(
      "tower.txt",
      "tower",
      "--from S --to X --all c --jump-height 3 --ladder H --platform value:= --lock D k",
    ),
  },
  {
    name: "A world of three maps",
    load: check(
      "manor/manor.world",
      "manor/",
      `--wall layer:Walls --from object:Start --to object:Exit --all object:Gem
       --portals object:Way --portal-fields to_map,to_object --lock object:Door object:Key`,
    ),
  },
  { name: "A habitat study", load: job("habitat.toml") },
  { name: "The maze problem", load: contest("maze") },
  { name: "The swamp problem", load: contest("swamp") },
];
