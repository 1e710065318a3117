// Questions one after another, for a screen. It keeps the maps that it read and the last answer.

import type { NativeSession } from "../wasm/jobs.js";
import { bytesOf, jsonLines, loadJobs } from "./jobs.js";
import type { FileContent, Progress } from "./types.js";

export type { FileContent, LeapgridError, Progress } from "./types.js";

/** An option's name and then its words, as on a command line: `["door", "D", "k"]`. */
export type Setting = readonly [name: string, ...words: string[]];

export interface Ask {
  question: string;
  map: string;
  /** In order, which matters to those that paint. */
  settings: readonly Setting[];
}

/** An option, from the declaration that also makes its flag and its part of a job's schema. */
export interface Option {
  name: string;
  help: string;
  /** The part of the help that it is listed in. */
  heading: string | null;
  /** What each value is, such as `flag`, `count`, `length`, `choice`, `place`, `input` or `output`. */
  kind: string;
  choices: string[];
  /** What the help calls each of its words. */
  valueNames: string[];
  repeats: boolean;
  /** Whether it says how the map's file is read. */
  forReading: boolean;
  /** Whether it must be given, unless one of `optionalWith` or `alternatives` is. */
  required: boolean;
  optionalWith: string[];
  /** The options that it may not be given with. */
  alternatives: string[];
  /** An option that it has no meaning without. */
  needs: string | null;
}

export interface Question {
  name: string;
  /** The heading that the help lists it under. */
  task: string;
  summary: string;
  options: Option[];
}

/** The rows from `top` up to `bottom`, the columns likewise, and the pixels to a cell. */
export interface Window {
  top: number;
  left: number;
  bottom: number;
  right: number;
  zoom: number;
}

/** The colours of the part of a window that is on the map. */
export interface Cells extends Window {
  /** How many cells along each side make one dot. */
  block: number;
  /** How many dots make a row. */
  width: number;
  /** The red, green and blue of each dot. */
  colours: Uint8Array;
}

/** A picture, in the parts that a screen lays out for itself. */
export interface Layers {
  title: string;
  caption: string;
  /** It is `null` for a plot. */
  cells: Cells | null;
  /** SVG to go over the cells, or the whole of a plot. */
  marks: string;
  /** Each sample is SVG. */
  legend: { sample: string; name: string }[];
}

/** A contest problem's input: text grids, and each case as a route on one of those. */
export interface Contest {
  grids: string[];
  cases: { line: number; verdict: string; grid: number; settings: Setting[] }[];
}

export class Session {
  readonly #native: NativeSession;
  readonly questions: Question[];

  private constructor(native: NativeSession, questions: Question[]) {
    this.#native = native;
    this.questions = questions;
  }

  static async create(): Promise<Session> {
    const jobs = await loadJobs();
    return new Session(new jobs.NativeSession(), JSON.parse(jobs.questions()));
  }

  /** Adds a file, or replaces the one of that name. A blob is read only if there is room for it. */
  async insert(name: string, content: FileContent | Blob): Promise<void> {
    if (content instanceof Blob) this.#native.check_room(name, content.size);
    const whole = content instanceof Blob ? await content.arrayBuffer() : content;
    this.#native.insert(name, bytesOf(name, whole));
  }

  /** Answers, and keeps the answer in place of the last. `passed` is the command's exit code 0. */
  ask(ask: Ask, onProgress?: Progress): { passed: boolean; warnings: string[] } {
    return JSON.parse(this.#native.ask(JSON.stringify(ask), onProgress));
  }

  /** The last answer as the command prints it. */
  text(onProgress?: Progress): string {
    return this.#native.print(false, onProgress);
  }

  /** The lines of the last answer's `--json`. */
  json<T>(onProgress?: Progress): T[] {
    return jsonLines(this.#native.print(true, onProgress));
  }

  /** Part of the last answer's picture. */
  draw({ top, left, bottom, right, zoom }: Window): Layers {
    const [json, colours] = this.#native.draw(top, left, bottom, right, zoom);
    const layers = JSON.parse(json);
    return { ...layers, cells: layers.cells && { ...layers.cells, colours } };
  }

  /** What the map and the last answer have at a cell. */
  describe(row: number, col: number): [name: string, value: string][] {
    return JSON.parse(this.#native.describe(row, col));
  }

  /** Answers, and gives the files that the settings ask for. The last answer stays. */
  export(
    ask: Ask,
    onProgress?: Progress,
  ): { files: [name: string, bytes: Uint8Array][]; warnings: string[] } {
    const [files, warnings] = this.#native.export(JSON.stringify(ask), onProgress);
    return { files, warnings };
  }

  /** The text of a job file that asks the same. */
  toJob(ask: Ask): string {
    return this.#native.to_job(JSON.stringify(ask));
  }

  /** Each question of each map of a job file that has been inserted. */
  openJob(name: string): { ask: Ask; shouldPass: boolean }[] {
    return JSON.parse(this.#native.open_job(name));
  }

  /** The cases of a contest problem's input that has been inserted. */
  openContest(name: string, problem: "maze" | "swamp"): Contest {
    return JSON.parse(this.#native.open_contest(name, problem === "maze"));
  }

  /** Gives back the memory of its files, maps and answer. */
  free(): void {
    this.#native.free();
  }
}
