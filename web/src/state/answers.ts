// Keeps the answer, its picture and the facts of a cell up to date with what the user does.
//
// One loop does whatever is most out of date, so a burst of changes costs only the last of them.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Ask, LeapgridError, Window } from "leapgrid/session";
import { call, type Engine, type Files, isWorking, stop } from "../engine/client";
import { Stopped } from "../engine/errors";
import { fit, inView, mapSize, pointed, spot, wholeMap } from "./camera";
import type { Info } from "./contents";
import { guess } from "./guess";
import { type Picture, pictureOf } from "./pictures";
import * as project from "./project";
import { applying, isKind, lacking, optionOf, type Settings, without } from "./settings";

/** Work that is no longer wanted may go on this long, since stopping it means reading the map again. */
const PATIENCE_MS = 1500;

export type Outcome =
  | { is: "answer"; passed: boolean; warnings: string[]; lines: string[]; moreLines: number }
  | { is: "incomplete" }
  | { is: "stopped" }
  | { is: "error"; error: LeapgridError };

/** All that an answer depends on. */
interface Request {
  ask: Ask;
  files: Files;
}

export const info = signal<Info | undefined>(undefined);
export const outcome = signal<Outcome | undefined>(undefined);
export const picture = signal<Picture | undefined>(undefined);
/** The whole map, to show under `picture` while that catches up with a pan. */
export const backdrop = signal<Picture | undefined>(undefined);
export const facts = signal<{ cell: string; facts: [string, string][] } | undefined>(undefined);

const retries = signal(0);
const askAsText = computed(() => JSON.stringify(project.ask.value));
const wanted = computed<Request | undefined>(() => {
  const text = askAsText.value;
  // A computed value is made again whenever a signal that it has read changes.
  void [retries.value, project.opened.value];
  return text ? { ask: JSON.parse(text), files: project.filesToRead.value } : undefined;
});
const answered = signal<Request | undefined>(undefined);
const drawnWindow = signal<string | undefined>(undefined);

export const isAnswered = computed(() => answered.value && answered.value === wanted.value);
const isDrawn = computed(() => drawnWindow.value === JSON.stringify(inView.value));
export const isUpToDate = computed(() => Boolean(isAnswered.value && isDrawn.value));

/** The request that is being answered. */
let working: Request | undefined;
/** The request that the user stopped. */
let stopped: Request | undefined;
/** What `info` was found for. */
let described: { reading: string; files: Files; map: string } | undefined;
let needsBackdrop = false;

/** Asks again. It is also needed after any other use of the session has replaced its answer. */
export function askAgain(): void {
  retries.value++;
}

/** Stops an answer that is taking long, for something that should not wait behind it. */
export function giveWay(): void {
  if (working && isWorking.value) stop();
}

/** The result of `work`, or its error. Only `Stopped` is thrown. */
async function attempt<T>(files: Files, work: (engine: Engine) => Promise<T>) {
  try {
    return { value: await call(files, work) };
  } catch (error) {
    if (error instanceof Stopped) throw error;
    return { error: error as LeapgridError };
  }
}

async function drawn(files: Files, window: Window): Promise<Picture | undefined> {
  return (await attempt(files, (engine) => engine.draw(window).then(pictureOf))).value;
}

/** Asks `info` with the first of `choices` that can be read. The first error is kept too. */
async function firstInfo({ ask, files }: Request, choices: Settings[]) {
  let firstError: LeapgridError | undefined;
  for (const settings of new Set(choices.map((choice) => JSON.stringify(choice)))) {
    const asked = { question: "info", map: ask.map, settings: JSON.parse(settings) };
    const { value, error } = await attempt(files, (engine) => engine.info(asked));
    if (!error) return { found: value as Info };
    firstError ??= error;
  }
  return { error: firstError };
}

/** Settings for `info`: all that it takes, those that read the map, those less the legend, and none. */
function plainerSettings(ask: Ask): Settings[] {
  const question = project.questions.value.find(({ name }) => name === "info");
  const all = question ? applying(question, ask.settings) : [];
  const reading = without(all, "paint").filter(([name]) => optionOf(question, name)?.forReading);
  return [all, reading, without(reading, "cost").filter(([name]) => !isKind(name)), []];
}

/** Finds what the map holds, unless that is known. It returns the error if it cannot be read. */
async function describeMap(request: Request): Promise<LeapgridError | undefined> {
  const choices = plainerSettings(request.ask).slice(1);
  const reading = JSON.stringify([request.ask.map, choices[0]]);
  if (info.value && described?.reading === reading && described.files === request.files) return;
  const { found, error } = await firstInfo(request, choices);
  const map = `${project.work.value.example} ${request.ask.map} ${found?.rows} ${found?.cols}`;
  const isAnotherMap = map !== described?.map;
  described = { reading, files: request.files, map };
  batch(() => {
    info.value = found;
    if (!isAnotherMap) return;
    mapSize.value = { rows: found?.rows ?? 1, cols: found?.cols ?? 1 };
    for (const stale of [outcome, picture, backdrop, spot, pointed]) stale.value = undefined;
    fit();
  });
  if (found && isAnotherMap) picture.value = await drawn(request.files, inView.value);
  return error;
}

async function outcomeOf(request: Request): Promise<Outcome> {
  const question = project.questions.value.find(({ name }) => name === request.ask.question);
  if (request === stopped) return { is: "stopped" };
  if (question && lacking(question, request.ask.settings).length > 0) return { is: "incomplete" };
  const { value, error } = await attempt(request.files, (engine) => engine.answer(request.ask));
  return error ? { is: "error", error } : { is: "answer", ...value };
}

function guessFirstSettings(found: Info): void {
  const { said, ...first } = guess(found);
  project.completeEntry(first);
  if (said.length > 0) {
    const text = `A first guess: ${said.join("; ")}. You can change that${found.format === "vector" ? "" : " in the lists under Map"}.`;
    project.notice.value ??= { text };
  }
}

async function answer(request: Request): Promise<void> {
  const error = await describeMap(request);
  if (info.value && project.entry.value?.isNew && request === wanted.value) {
    guessFirstSettings(info.value);
    if (request !== wanted.value) return;
  }
  const next: Outcome = error ? { is: "error", error } : await outcomeOf(request);
  const missing = next.is === "error" && next.error.missingFile;
  if (missing && project.findStandIn(missing)) return;
  // With no answer, the map itself is shown.
  if (!error && next.is !== "answer") await firstInfo(request, plainerSettings(request.ask));
  const window = inView.value;
  publish(request, next, window, error ? undefined : await drawn(request.files, window));
}

function publish(request: Request, next: Outcome, window: Window, drawing?: Picture): void {
  const isWhole = JSON.stringify(window) === JSON.stringify(wholeMap.value);
  needsBackdrop = Boolean(drawing?.cells) && !isWhole;
  batch(() => {
    answered.value = request;
    outcome.value = next;
    picture.value = drawing;
    drawnWindow.value = JSON.stringify(window);
    backdrop.value = isWhole ? drawing : undefined;
    facts.value = undefined;
  });
}

/** Does what is most out of date, and returns whether there was anything. */
async function step(request: Request): Promise<boolean> {
  const { files } = request;
  const cell = pointed.value;
  if (!isAnswered.value) {
    working = request;
    await answer(request).finally(() => {
      working = undefined;
    });
  } else if (!isDrawn.value) {
    const window = inView.value;
    const drawing = picture.value?.cells && (await drawn(files, window));
    batch(() => {
      if (drawing) picture.value = drawing;
      drawnWindow.value = JSON.stringify(window);
    });
  } else if (cell && facts.value?.cell !== String(cell)) {
    const { value = [] } = await attempt(files, (engine) => engine.describe(...cell));
    facts.value = { cell: String(cell), facts: value };
  } else if (needsBackdrop) {
    needsBackdrop = false;
    backdrop.value = await drawn(files, wholeMap.value);
  } else {
    return false;
  }
  return true;
}

let isRunning = false;

async function catchUp(): Promise<void> {
  if (isRunning) return;
  isRunning = true;
  for (let request = wanted.value; request; request = wanted.value) {
    try {
      if (!(await step(request))) break;
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      // The map is still shown after a stop, unless the user stops that too.
      if (request === stopped) publish(request, { is: "stopped" }, inView.value);
      else answered.value = undefined;
      stopped = request;
    }
  }
  isRunning = false;
}

export function followChanges(): void {
  effect(() => {
    void [wanted.value, inView.value, pointed.value];
    queueMicrotask(catchUp);
  });
  wanted.subscribe(() => {
    const outdated = working;
    setTimeout(() => {
      if (outdated && working === outdated) stop();
    }, PATIENCE_MS);
  });
}
