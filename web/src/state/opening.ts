// What happens when files are dropped or chosen, or an example is picked.

import { signal } from "@preact/signals";
import type { LeapgridError, Setting } from "leapgrid/session";
import { call, type Files } from "../engine/client";
import { Stopped } from "../engine/errors";
import { askAgain, giveWay, info, outcome } from "./answers";
import { EXAMPLES, type Example } from "./examples";
import { entriesOfJob } from "./jobs";
import * as paths from "./paths";
import * as project from "./project";
import { optionOf } from "./settings";
import { candidates, placedAmong, withoutOtherToml } from "./sorting";

/** That of a map which is made from features, until the user gives one. */
const FIRST_CELL_SIZE = "100m";

export const hasOwnFiles = signal(false);
/** How many things that the user asked for are under way. */
export const errands = signal(0);

/** The user's files that were added to an example. They also serve the next map that is opened. */
let lent: Files = new Map();

/** Does `work`, and shows its error if it has one. */
export async function errand(work: () => Promise<void>): Promise<void> {
  giveWay();
  errands.value++;
  project.notice.value = undefined;
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Stopped)) {
      project.notice.value = { text: (error as Error).message, isError: true };
    }
    // The session may have lost the answer that is on the screen.
    askAgain();
  } finally {
    errands.value--;
  }
}

export function start(): Promise<void> {
  return errand(async () => {
    project.questions.value = await call(new Map(), (engine) => engine.questions());
    hasOwnFiles.value = Boolean(await project.saved("own"));
    const last = await project.saved();
    await (last ? project.open(last) : loadExample(EXAMPLES[0]));
  });
}

async function loadExample({ name, load }: Example): Promise<void> {
  const { files, entries } = await load();
  await project.open({ files, work: { example: name, entries, current: 0 } });
}

/** Shows an example as it was shipped, or with none the user's own files. */
export function show(example: Example | undefined): Promise<void> {
  return errand(async () => {
    if (example) return loadExample(example);
    const own = await project.saved("own");
    if (own) await project.open(own);
  });
}

/** Copies, since a file on disk can change, and could then no longer be read. */
async function copied(chosen: Files): Promise<Files> {
  // A file that is too large is refused here, before it is read.
  await call(chosen, async () => {});
  const copies = new Map<string, Blob>();
  for (const [name, file] of chosen) copies.set(name, new Blob([await file.arrayBuffer()]));
  return copies;
}

/** Says which of `placed` replace files of `held`, and which are new. */
function report(held: Files, placed: Files): string {
  const what = (names: string[]) => (names.length === 1 ? names[0] : `${names.length} files`);
  const replaced = [...placed.keys()].filter((name) => held.has(name));
  const added = [...placed.keys()].filter((name) => !held.has(name));
  const sentences = [];
  if (replaced.length > 0) sentences.push(`Replaced ${what(replaced)}.`);
  if (added.length > 0) sentences.push(`Added ${what(added)} to this map's files.`);
  return sentences.join(" ");
}

/** Throws the library's message if a vector file cannot be laid on the map that is open. */
async function tryAsPlace(name: string): Promise<void> {
  const ask = project.ask.value;
  if (!ask || !info.value) return;
  const reading = ask.settings.filter(([one]) => optionOf(project.question.value, one)?.forReading);
  const settings: Setting[] = [...reading, ["wall", `file:${name}`]];
  await call(project.filesToRead.value, (engine) =>
    engine.info({ question: "info", map: ask.map, settings }),
  ).catch((error: Error) => {
    if (error instanceof Stopped || error.message.includes(name)) throw error;
  });
}

/** Adds files to those that are open, and returns what to say of that. */
async function add(chosen: Files): Promise<string> {
  const held = project.files.value;
  const copies = await copied(chosen);
  const placed = placedAmong(held, copies);
  if (project.work.value.example) lent = new Map([...lent, ...copies]);
  await project.setFiles(new Map([...held, ...placed]));
  const vectors = [...placed.keys()].filter((name) =>
    paths.VECTORS.includes(paths.extension(name)),
  );
  for (const name of vectors) await tryAsPlace(name);
  // Those tries have replaced the session's answer.
  if (vectors.length > 0) askAgain();
  return report(held, placed);
}

/** Adds files to those that are open, and leaves the question as it is. */
export function addFiles(chosen: Files): Promise<void> {
  return errand(async () => {
    await add(chosen);
  });
}

export function removeFile(name: string): Promise<void> {
  const others = [...project.files.value].filter(([other]) => other !== name);
  return errand(() => project.setFiles(new Map(others)));
}

/** The extensions of files that could be maps, but now serve the one that is open. */
function serving(): string[] {
  if (info.value?.epsg || info.value?.cell_size_m) return [...paths.TABLES, ...paths.VECTORS];
  return project.work.value.example ? [] : paths.TABLES;
}

/** `before` with the questions of a job. Files are named from the job's folder, as its paths are. */
async function withJob(before: project.Project, path: string): Promise<project.Project> {
  const folder = paths.folderOf(path);
  const renamed = [...before.files].map(([name, file]) => {
    return [paths.relativeTo(folder, name), file] as const;
  });
  const files = new Map(renamed);
  const kept = folder ? [] : before.work.entries.filter(({ job }) => job !== path);
  const entries = [...kept, ...(await entriesOfJob(files, paths.baseName(path)))];
  return { files, work: { ...before.work, entries, current: kept.length } };
}

/** `before` with a question about `map`. It throws unless that can be read, or only lacks a file. */
async function withMap(before: project.Project, map: string): Promise<project.Project> {
  const isVector = paths.VECTORS.includes(paths.extension(map));
  const settings: Setting[] = isVector ? [["cell-size", FIRST_CELL_SIZE]] : [];
  const entry = { question: "info", map, settings, isNew: true };
  await call(before.files, (engine) => engine.info(entry)).catch((error: LeapgridError) => {
    if (!error.missingFile) throw error;
  });
  const { entries, current } = before.work;
  const isOnIt = (other?: project.Entry) => other?.map === map;
  const known = isOnIt(entries[current]) ? current : entries.findLastIndex(isOnIt);
  const work =
    known < 0
      ? { entries: [...entries, entry], current: entries.length }
      : { entries, current: known };
  return { files: before.files, work };
}

export function openJob(path: string): Promise<void> {
  const before = { files: project.files.value, work: project.work.value };
  return errand(async () => project.open(await withJob(before, path)));
}

/** Opens the job or the map among `chosen`. If there is neither, they serve the map that is open. */
export function openFiles(choosing: Files | Promise<Files>): Promise<void> {
  return errand(async () => {
    const chosen = await withoutOtherToml(await choosing);
    const names = [...chosen.keys()];
    if (names.length === 0) throw new Error("There is no file here that leapgrid reads.");
    const missing = outcome.value?.is === "error" && outcome.value.error.missingFile;
    const isAwaited = missing && names.map(paths.baseName).includes(paths.baseName(missing));
    if (isAwaited || (await candidates(chosen, serving())).length === 0) {
      const text = await add(chosen);
      if (!isAwaited) project.notice.value = { text };
      return;
    }
    const own = project.work.value.example
      ? await project.saved("own")
      : { files: project.files.value, work: project.work.value };
    const held = new Map([...(own?.files ?? []), ...placedAmong(own?.files ?? new Map(), lent)]);
    const placed = placedAmong(held, await copied(chosen));
    const tries = await candidates(placed, serving());
    const files = new Map([...held, ...placed]);
    const before = { files, work: own?.work ?? { entries: [], current: 0 } };
    const errors = [];
    for (const name of tries) {
      try {
        await project.open(
          await (paths.extension(name) === "toml" ? withJob : withMap)(before, name),
        );
        hasOwnFiles.value = true;
        lent = new Map();
        if (held.has(name)) project.notice.value = { text: report(held, placed) };
        if (errors[0]) project.notice.value = { text: errors[0].message, isError: true };
        return;
      } catch (error) {
        if (error instanceof Stopped) throw error;
        errors.push(error as Error);
      }
    }
    throw errors[0];
  });
}

/** Forgets the user's files and questions, in the page and in the browser's storage. */
export function closeOwnFiles(): Promise<void> {
  return errand(async () => {
    await project.open({ files: new Map(), work: { entries: [], current: 0 } });
    hasOwnFiles.value = false;
    lent = new Map();
    await loadExample(EXAMPLES[0]);
  });
}
