// Job files, in and out.

import type { Ask } from "leapgrid/session";
import { call, type Files } from "../engine/client";
import type { Entry } from "./project";

/** Each question of each map of a job. A comment after `[[ask]]` is its label. */
export async function entriesOfJob(files: Files, path: string): Promise<Entry[]> {
  const asks = await call(files, (engine) => engine.openJob(path));
  const text = (await files.get(path)?.text()) ?? "";
  const labels = [...text.matchAll(/^\[\[ask]][ \t#]*(.*)/gm)].map((found) => found[1]);
  return asks.map(({ ask, shouldPass }, index) => ({
    ...ask,
    job: path,
    shouldFail: !shouldPass,
    label: labels.length === asks.length ? labels[index] : undefined,
  }));
}

export async function jobOf(files: Files, ask: Ask, shouldFail = false): Promise<string> {
  const text = await call(files, (engine) => engine.toJob(ask));
  return shouldFail ? `${text}expect = "fail"\n` : text;
}
