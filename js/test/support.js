// The command, to which the tests hold every answer, and the browser.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const examples = join(root, "examples");
const command = process.env.LEAPGRID_BIN ?? join(root, "target/debug/leapgrid");

export function leapgrid(args, { cwd = examples, input } = {}) {
  const options = { cwd, input, encoding: "utf8", maxBuffer: 2 ** 28 };
  const { stdout, stderr, status, error } = spawnSync(command, args, options);
  assert.ifError(error);
  return { stdout, stderr, status };
}

/** An empty folder, which is removed when the tests end. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "leapgrid-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Numbers from 0 up to 1, the same for each seed: Park and Miller's generator. */
export function seeded(seed) {
  let state = seed * 7919;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function launch() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}
