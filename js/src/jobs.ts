// Loads the large module on first use, and has what `run` and `Session` share.

import { read } from "#read";
import type { FileContent } from "./types.js";

type Jobs = typeof import("../wasm/jobs.js");

let loading: Promise<Jobs> | undefined;

async function load(): Promise<Jobs> {
  const jobs = await import("../wasm/jobs.js");
  await jobs.default({ module_or_path: read(new URL("../wasm/jobs_bg.wasm", import.meta.url)) });
  return jobs;
}

export function loadJobs(): Promise<Jobs> {
  loading ??= load().catch((error) => {
    // The next call tries again, since a download can fail once.
    loading = undefined;
    throw error;
  });
  return loading;
}

export function bytesOf(name: string, content: FileContent): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  if (content instanceof Uint8Array) return content;
  throw new TypeError(`${name}: a file must be a Uint8Array, an ArrayBuffer or a string`);
}

export function jsonLines<T>(text: string): T[] {
  return text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
}
