// The public maps, and tables in the form that docs/performance.md takes.

import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "../test/support.js";

if (!process.env.LEAPGRID_MAPS) throw new Error("set LEAPGRID_MAPS to the folder of public maps");
export const maps = resolve(process.env.INIT_CWD ?? ".", process.env.LEAPGRID_MAPS);

function cell(value) {
  if (typeof value !== "number") return value ?? "";
  return Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en");
}

export function saveTable(name, header, rows) {
  const lines = [header, header.map((_, col) => (col === 0 ? "---" : "--:")), ...rows];
  const text = lines.map((row) => `| ${row.map(cell).join(" | ")} |\n`).join("");
  const folder = join(root, "target/bench");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.md`), text);
  console.log(text);
}
