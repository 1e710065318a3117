// An answer's text, as the command prints it, laid out for a page. Each cell in it leads to the map.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { leadTo } from "../state/camera";
import { counted, sentence } from "./words";

function goTo(cell: string): void {
  leadTo(cell.split(",").map(Number) as [number, number]);
  document.querySelector(".viewport")?.scrollIntoView({ block: "nearest" });
}

function WithCells({ text }: { text: string }) {
  return text.split(/((?<![\w.,:#]|\()\d+,\d+(?![\w]|[.,]\d))/).map((part, at) =>
    at % 2 === 0 ? (
      part
    ) : (
      <button
        key={at}
        type="button"
        class="link"
        title="Show on the map"
        onClick={() => goTo(part)}
      >
        {part}
      </button>
    ),
  );
}

/** Whether the lines are CSV, with a header. */
export function isTable(lines: string[]): boolean {
  return /^\w+(,\w+)+$/.test(lines[0] ?? "");
}

function short(field: string): string {
  return /^\d+\.\d{4,}$/.test(field) ? Number(field).toFixed(3) : field;
}

/** The columns to show. One in cells gives its place to its twin in metres, such as `range_m`. */
function columnsOf(header: string[]): number[] {
  const inMetres = (name: string) =>
    header.findIndex((other) => other === `${name}_m` || other === `${name}_m2`);
  return [...new Set(header.map((name, col) => (inMetres(name) < 0 ? col : inMetres(name))))];
}

function Table({ rows: [header = [], ...rows] }: { rows: string[][] }) {
  const columns = columnsOf(header);
  const box = useRef<HTMLDivElement>(null);
  const isCut = useSignal(false);
  useLayoutEffect(() => {
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = box.current as HTMLElement;
    isCut.value = scrollWidth > clientWidth || scrollHeight > clientHeight;
  });
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div ref={box} class="scrolls" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((col) => (
                <th key={col}>{header[col]?.replace(/_m2$/, "_m²").replaceAll("_", " ")}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((fields, row) => (
              <tr key={row}>
                {columns.map((col) => (
                  <td key={col}>{short(fields[col] ?? "")}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {isCut.value && (
        <p class="help">
          Scroll the table to see these {counted(rows.length, "row")} and{" "}
          {counted(columns.length, "column")}.
        </p>
      )}
    </>
  );
}

type Kind = "path" | "columns" | "detail" | "line";

function kindOf(line: string, before: Kind | undefined): Kind {
  if (line.startsWith("path:") || (before === "path" && line.startsWith(" "))) return "path";
  if (/\S {2,}\S/.test(line)) return "columns";
  return line.startsWith(" ") ? "detail" : "line";
}

/** The lines of a path or of aligned columns belong together, and any other stands alone. */
function blocksOf(lines: string[]): { kind: Kind; lines: string[] }[] {
  const blocks: { kind: Kind; lines: string[] }[] = [];
  for (const line of lines) {
    const last = blocks.at(-1);
    const kind = kindOf(line, last?.kind);
    // Only a table's header has no digit.
    const goesOn = kind === "path" || (kind === "columns" && /\d/.test(line));
    if (kind === last?.kind && goesOn) last.lines.push(line);
    else blocks.push({ kind, lines: [line] });
  }
  return blocks.filter(({ lines }) => lines[0] !== "");
}

export function Report({ lines }: { lines: string[] }) {
  if (isTable(lines)) return <Table rows={lines.map((line) => line.split(","))} />;
  return blocksOf(lines).map(({ kind, lines }, at) => {
    const text = lines.join("\n");
    if (kind === "path") {
      return (
        <details key={at} class="path">
          <summary>The cells on the way</summary>
          <WithCells text={text.slice("path:".length)} />
        </details>
      );
    }
    if (kind === "columns") {
      const rows = lines.map((line) => line.trim().split(/ {2,}/));
      const isRegular = rows.every((row) => row.length === rows[0]?.length);
      return isRegular ? <Table key={at} rows={rows} /> : <pre key={at}>{text}</pre>;
    }
    return (
      <p key={at} class={kind}>
        <WithCells text={kind === "line" ? sentence(text) : text} />
      </p>
    );
  });
}
