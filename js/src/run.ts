// Jobs, with their files in memory.

import * as check from "./arguments.js";
import { bytesOf, jsonLines, loadJobs } from "./jobs.js";
import type { FileContent, Progress } from "./types.js";

export type JobValue = string | number | boolean | null | readonly JobValue[];

/** The keys of a job file, which may also be spelt as `gapWidth` is. */
export interface Job {
  [key: string]: JobValue | readonly Job[] | undefined;
}

/** One line of `leapgrid run --json`. */
export interface Result {
  map: string;
  question: string;
  /** The command's exit code. */
  exit: 0 | 1;
  /** Whether that is what `expect` says. */
  as_expected: boolean;
  /** What the command's `--json` prints, or for a table a list of its rows. */
  // biome-ignore lint/suspicious/noExplicitAny: its keys depend on the question and its options
  answer: any;
}

/** A result for each question of each map. */
export interface Results extends Array<Result> {
  /** The files that the job wrote, by their names. */
  files: Record<string, Uint8Array>;
  warnings: string[];
}

/**
 * Asks every question of every map. `job` is an object, or the text of a job file, and `files` holds
 * all that it reads. The work is done on the calling thread.
 */
export async function run(
  job: Job | string,
  files: Record<string, FileContent> = {},
  options: { onProgress?: Progress } = {},
): Promise<Results> {
  const { onProgress } = options;
  check.only(options, ["onProgress"]);
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw check.wrong("onProgress", "a function", onProgress);
  }
  if (files instanceof Map) {
    throw new TypeError("`files` must be an object, such as `Object.fromEntries` makes of a Map");
  }
  const isToml = typeof job === "string";
  const text = isToml ? job : JSON.stringify(hyphenated(job) ?? null);
  const contents = Object.entries(files).map(([name, content]) => bytesOf(name, content));
  const jobs = await loadJobs();
  const names = Object.keys(files);
  try {
    const [lines, warnings, written] = jobs.run(text, isToml, names, contents, onProgress);
    const results = jsonLines<Result>(lines);
    return Object.assign(results, { files: Object.fromEntries(written), warnings });
  } catch (error) {
    if (!isToml && error instanceof Error) nameInCamelCase(error);
    throw error;
  }
}

/** Undoes `hyphenated` for the keys that an error repeats. */
function nameInCamelCase(error: Error & { option?: string }): void {
  const joined = (key: string): string => key.replace(/-(.)/g, (_, next) => next.toUpperCase());
  error.message = error.message.replace(/`[a-z]+(-[a-z]+)+`/g, joined);
  if (error.option) error.option = joined(error.option);
}

/** The same value with `gap-width` for each `gapWidth`. JSON would turn `Infinity` into null. */
function hyphenated(value: unknown, key = "job"): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new TypeError(`\`${key}\` must be a finite number, not ${value}`);
  }
  if (Array.isArray(value)) return value.map((item) => hyphenated(item, key));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      name.replace(/(?<=[a-z])[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
      hyphenated(item, name),
    ]),
  );
}
