// The page's end of the worker. Calls take turns, and stopping one replaces the worker.

import { signal } from "@preact/signals";
import { proxy, type Remote, transferHandlers, wrap } from "comlink";
import { carryErrors, Stopped } from "./errors";
import type { Api } from "./worker";

export type Engine = Remote<Api>;
export type Files = ReadonlyMap<string, Blob>;

/** Work that ends sooner than this shows no progress, which would only flicker. */
const QUIET_MS = 300;

const CRASH =
  "leapgrid had to stop, most likely because this needs more than the 4 GB that a browser gives it. " +
  "Try a smaller map, or use the leapgrid command.";

/** Set while a call has lasted long enough to be shown. */
export const isWorking = signal(false);
export const progress = signal({ activity: "starting", done: 0, total: 0 });

interface Connection {
  worker: Worker;
  engine: Engine;
  /** The files that its session holds, once it has one. */
  held?: Map<string, Blob>;
}

let connection: Connection | undefined;
let interrupt: ((error: Error) => void) | undefined;
let queue: Promise<unknown> = Promise.resolve();

carryErrors(transferHandlers);

function connect(): Connection {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onerror = () => end(new Error("leapgrid could not be loaded. Reload the page."));
  const engine = wrap<Api>(worker);
  const listener = (activity: string, done: number, total: number) => {
    progress.value = { activity, done, total };
  };
  engine.listen(proxy(listener));
  return { worker, engine };
}

function end(why: Error): void {
  connection?.worker.terminate();
  connection = undefined;
  interrupt?.(why);
}

/** Ends the call that is running, which then throws `Stopped`. */
export function stop(): void {
  end(new Stopped());
}

async function supply(to: Connection, files: Files): Promise<void> {
  if (!to.held || [...to.held.keys()].some((name) => !files.has(name))) {
    await to.engine.reset();
    to.held = new Map();
  }
  for (const [name, content] of files) {
    if (to.held.get(name) !== content) {
      await to.engine.insert(name, content);
      to.held.set(name, content);
    }
  }
}

async function callNow<T>(files: Files, work: (engine: Engine) => Promise<T>): Promise<T> {
  progress.value = { activity: connection ? "working" : "starting", done: 0, total: 0 };
  connection ??= connect();
  const { engine } = connection;
  const timer = setTimeout(() => {
    isWorking.value = true;
  }, QUIET_MS);
  try {
    const interrupted = new Promise<never>((_, reject) => {
      interrupt = reject;
    });
    return await Promise.race([supply(connection, files).then(() => work(engine)), interrupted]);
  } catch (error) {
    // WebAssembly's memory cannot be trusted after a trap.
    if (error instanceof Error && ["RuntimeError", "RangeError"].includes(error.name)) {
      stop();
      throw new Error(CRASH);
    }
    throw error;
  } finally {
    clearTimeout(timer);
    isWorking.value = false;
  }
}

/** Does `work` on a session that holds `files`, once the calls before it have ended. */
export function call<T>(files: Files, work: (engine: Engine) => Promise<T>): Promise<T> {
  const outcome = queue.then(() => callNow(files, work));
  queue = outcome.catch(() => {});
  return outcome;
}
