// What the user has open: files, and questions about them. It is kept in the browser across reloads.

import { batch, computed, signal } from "@preact/signals";
import * as database from "idb-keyval";
import type { Ask, Question } from "leapgrid/session";
import type { Files } from "../engine/client";
import { baseName } from "./paths";
import { applying, type Kind, type Settings, withKind } from "./settings";

/** One question. Its settings outlast a change of question, even those that the new one skips. */
export interface Entry extends Ask {
  label?: string;
  shouldFail?: boolean;
  /** The job file that it came from. */
  job?: string;
  /** Whether its map has yet to be read, and its first settings to be guessed from that. */
  isNew?: boolean;
  /** A raster's value that is ground only until the user chooses one. */
  guessedGround?: string;
}

export interface Work {
  /** The name of the example, or none for the user's own files. */
  example?: string;
  entries: readonly Entry[];
  current: number;
}

export interface Project {
  files: Files;
  work: Work;
}

/** An example is kept apart, so that a look at one loses none of the user's files. */
type Slot = "own" | "example";

const MOST_UNDO_STEPS = 100;

export const questions = signal<Question[]>([]);
export const files = signal<Files>(new Map());
export const work = signal<Work>({ entries: [], current: 0 });
export const history = signal<readonly Work[]>([]);
/** Counts the projects that have been opened. */
export const opened = signal(0);
/** A message about something other than the answer. */
export const notice = signal<{ text: string; isError?: boolean } | undefined>(undefined);

/** Paths that a map asks for, and the files of the same name elsewhere that stand in for them. */
const standIns = signal<ReadonlyMap<string, string>>(new Map());

export const entry = computed<Entry | undefined>(() => work.value.entries[work.value.current]);
export const question = computed(() => {
  return questions.value.find(({ name }) => name === entry.value?.question);
});

/** The current entry as it is asked. */
export const ask = computed<Ask | undefined>(() => {
  if (!entry.value || !question.value) return undefined;
  const settings = applying(question.value, entry.value.settings);
  return { question: question.value.name, map: entry.value.map, settings };
});

export const filesToRead = computed<Files>(() => {
  const copies = [...standIns.value].flatMap(([path, name]) => {
    const content = files.value.get(name);
    return content ? [[path, content] as const] : [];
  });
  return new Map([...copies, ...files.value]);
});

/** Lets the only file of the same name stand in for `path`. It returns whether there is one. */
export function findStandIn(path: string): boolean {
  const [name, other] = [...files.value.keys()].filter((one) => baseName(one) === baseName(path));
  if (name === undefined || other !== undefined || standIns.value.get(path) === name) return false;
  standIns.value = new Map([...standIns.value, [path, name]]);
  return true;
}

function slotOf({ example }: Work): Slot {
  return example ? "example" : "own";
}

function warnUnsaved(): void {
  notice.value = {
    text: "The browser did not let this page save your work, so a reload loses it.",
  };
}

/** Names this tab's set of files. Another tab may save its own in their place at any time. */
let filesId = "";

function setWork(next: Work): void {
  work.value = next;
  try {
    if (localStorage.getItem(`leapgrid.${slotOf(next)}.files`) !== filesId) {
      saveFiles(slotOf(next), files.value);
    }
    // Unlike the database, this is written at once, so even a quick reload loses nothing.
    localStorage.setItem(`leapgrid.${slotOf(next)}`, JSON.stringify(next));
    localStorage.setItem("leapgrid.slot", slotOf(next));
  } catch {
    warnUnsaved();
  }
}

async function saveFiles(slot: Slot, all: Files): Promise<void> {
  try {
    filesId = String(Math.random());
    localStorage.setItem(`leapgrid.${slot}.files`, filesId);
    await database.set(`leapgrid.${slot}`, all);
  } catch {
    warnUnsaved();
  }
}

/** What was saved in a slot, by default the last one in use. */
export async function saved(slot?: Slot): Promise<Project | undefined> {
  try {
    const key = `leapgrid.${slot ?? localStorage.getItem("leapgrid.slot")}`;
    const work: Work | null = JSON.parse(localStorage.getItem(key) ?? "null");
    const files = await database.get<Files>(key);
    return work?.entries[work.current] && files ? { files, work } : undefined;
  } catch {
    return undefined;
  }
}

export async function open(project: Project): Promise<void> {
  await saveFiles(slotOf(project.work), project.files);
  batch(() => {
    files.value = project.files;
    standIns.value = new Map();
    history.value = [];
    opened.value++;
    setWork(project.work);
  });
}

export async function setFiles(all: Files): Promise<void> {
  await saveFiles(slotOf(work.value), all);
  files.value = all;
  // The settings that are saved may be another tab's.
  setWork(work.value);
}

let lastGesture: unknown;

/** Changes with the same `gesture`, such as those of one drag, are undone together. */
export function changeWork(next: Work, gesture?: unknown): void {
  if (JSON.stringify(next) === JSON.stringify(work.value)) return;
  batch(() => {
    if (gesture === undefined || gesture !== lastGesture) {
      history.value = [...history.value.slice(-MOST_UNDO_STEPS), work.value];
      notice.value = undefined;
    }
    lastGesture = gesture;
    setWork(next);
  });
}

function withEntry(changes: Partial<Entry>): Work {
  const { entries, current } = work.value;
  return {
    ...work.value,
    entries: entries.with(current, { ...(entry.value as Entry), ...changes }),
  };
}

export function changeEntry(changes: Partial<Entry>, gesture?: unknown): void {
  changeWork(withEntry(changes), gesture);
}

/** Gives a new entry its first settings, which is no step to undo. */
export function completeEntry(changes: Partial<Entry>): void {
  const settings = [...(entry.value?.settings ?? []), ...(changes.settings ?? [])];
  setWork(withEntry({ ...changes, settings, isNew: undefined }));
}

/** Asks another question with the same settings. What a job said of the old one no longer holds. */
export function changeQuestion(question: string, gesture?: unknown): void {
  changeEntry({ question, label: undefined, shouldFail: false }, gesture);
}

export function change(edit: (settings: Settings) => Settings, gesture?: unknown): void {
  if (entry.value) changeEntry({ settings: edit(entry.value.settings) }, gesture);
}

/** Reads a value or a place as `kind`, or else as it is by default. */
export function chooseKind(word: string, kind: Kind | undefined): void {
  if (!entry.value) return;
  let { settings, guessedGround } = entry.value;
  if (guessedGround !== undefined && (kind === "ground" || word === guessedGround)) {
    settings = withKind(settings, guessedGround, undefined);
    guessedGround = undefined;
  }
  changeEntry({ settings: withKind(settings, word, kind), guessedGround });
}

export function undo(): void {
  const last = history.value.at(-1);
  if (!last) return;
  batch(() => {
    history.value = history.value.slice(0, -1);
    lastGesture = undefined;
    setWork(last);
  });
}
