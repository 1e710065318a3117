// The worker that holds the session, so that the page stays responsive however long an answer takes.

import { expose, transfer, transferHandlers } from "comlink";
import { type Ask, type Progress, Session, type Window } from "leapgrid/session";
import { carryErrors } from "./errors";

/** The page shows no more lines of an answer than this. The rest can be downloaded. */
const SHOWN_LINES = 200;

let session: Session;
let onProgress: Progress | undefined;

const api = {
  /** Starts again with no files. */
  async reset() {
    session?.free();
    session = await Session.create();
  },
  listen(listener: Progress) {
    onProgress = listener;
  },
  questions: () => session.questions,
  insert: (name: string, content: Blob) => session.insert(name, content),
  openJob: (name: string) => session.openJob(name),
  openContest: (name: string, problem: "maze" | "swamp") => session.openContest(name, problem),
  toJob: (ask: Ask) => session.toJob(ask),
  describe: (row: number, col: number) => session.describe(row, col),

  info(ask: Ask): unknown {
    session.ask(ask, onProgress);
    return session.json()[0];
  },

  answer(ask: Ask) {
    const outcome = session.ask(ask, onProgress);
    const all = session.text(onProgress).trimEnd().split("\n");
    const lines = all.slice(0, SHOWN_LINES);
    return { ...outcome, lines, moreLines: all.length - lines.length };
  },

  draw(window: Window) {
    const layers = session.draw(window);
    return transfer(layers, layers.cells ? [layers.cells.colours.buffer] : []);
  },

  /** The last answer in full. */
  print(asJson: boolean) {
    const line = (value: unknown) => `${JSON.stringify(value)}\n`;
    return new Blob(asJson ? session.json(onProgress).map(line) : [session.text(onProgress)]);
  },

  export(ask: Ask) {
    const { files, warnings } = session.export(ask, onProgress);
    const blobs = files.map(([name, bytes]) => [name, new Blob([bytes as BlobPart])] as const);
    return { files: blobs, warnings };
  },
};

export type Api = typeof api;

carryErrors(transferHandlers);
expose(api);
