// The files that an answer can be saved as, found from the declarations of its output options.

import type { Ask, Option, Question, Setting } from "leapgrid/session";
import { call } from "../engine/client";
import { errand } from "./opening";
import { stem } from "./paths";
import { entry, filesToRead, notice } from "./project";
import { has } from "./settings";

/** One output option, with the formats that it can write here. */
export interface Download {
  option: string;
  title: string;
  help: string;
  formats: { label: string; ending: string }[];
}

const FORMATS: Record<string, string> = {
  ".png": "PNG",
  ".svg": "SVG",
  ".tif": "GeoTIFF",
  ".geojson": "GeoJSON",
  ".csv": "CSV",
};

/** An option's help lists its formats, unless the name of its value says which it is. */
function endings({ name, help, valueNames }: Option): string[] {
  const listed = Object.keys(FORMATS).filter((ending) => help.includes(ending));
  if (listed.length > 0) return listed;
  const implied = { CSV: ".csv", RASTER: ".tif", PREFIX: "" }[String(valueNames)];
  return [implied ?? `.${name}`];
}

/** The help of these speaks of file names, and of formats that the browser lacks. */
const REWORDED: Record<string, { title: string; help: string }> = {
  output: { title: "For a GIS", help: "The answer as a raster, or as lines or polygons" },
  conefor: { title: "For Conefor", help: "Its files of nodes and distances" },
};

export function downloadsOf(question: Question, { settings }: Ask): Download[] {
  const options = question.options.filter(
    ({ kind, needs }) => kind === "output" && (!needs || has(settings, needs)),
  );
  options.sort((a, b) => Number(b.name === "picture") - Number(a.name === "picture"));
  return options.map((option) => ({
    option: option.name,
    ...(REWORDED[option.name] ?? {
      title: option.name.replaceAll("-", " "),
      help: option.help.replace(/^(Also write|Write) /, ""),
    }),
    formats: endings(option).map((ending) => ({ label: FORMATS[ending] ?? "Text", ending })),
  }));
}

export function save(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function nameFor({ map, question }: Ask): string {
  return `${stem(map) || "map"}-${question}`;
}

export function download(ask: Ask, option: string, ending: string, shown: string[]): Promise<void> {
  const part = ["output", "picture"].includes(option) ? "" : `-${option}`;
  // A folder of its own keeps the name clear of the user's files.
  const folder = ".downloads/";
  const output: Setting = [option, folder + nameFor(ask) + part + ending];
  const titles = entry.value?.settings.filter(([name]) => name === "title" && option === "picture");
  const asked = { ...ask, settings: [...ask.settings, output, ...(titles ?? [])] };
  return errand(async () => {
    const { files, warnings } = await call(filesToRead.value, (engine) => engine.export(asked));
    for (const [name, content] of files) save(name.slice(folder.length), content);
    const text = warnings.filter((warning) => !shown.includes(warning)).join("\n");
    if (text) notice.value = { text };
  });
}

/** Saves the answer as the command prints it, which for a table is CSV, or as JSON. */
export function downloadPrinted(ask: Ask, ending: string): Promise<void> {
  return errand(async () => {
    const content = await call(filesToRead.value, (engine) => engine.print(ending === ".json"));
    save(nameFor(ask) + ending, content);
  });
}
