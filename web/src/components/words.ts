// Plain words for the library's names. One that is not listed here is shown as it is.

const QUESTIONS: Record<string, string> = {
  check: "Can the level be finished?",
  route: "What is the best route?",
  field: "How far is everywhere?",
  corridor: "Where do good routes run?",
  regions: "What is connected?",
  "min-range": "How long a jump is needed?",
  "min-guard": "How far must guards see?",
  gaps: "How wide are the gaps?",
  sweep: "When do regions merge?",
  rank: "Which cores matter most?",
  info: "How is the map read?",
};

const OPTIONS: Record<string, string> = {
  from: "Start",
  to: "Goal",
  all: "Items",
  guard: "Guards",
  guards: "File of guards",
  "guard-fov": "Guards' field of view",
  "guard-sight": "Walls block guards' sight",
  "min-core": "Least core area",
  "min-patch": "Least patch area",
  restore: "Sites to restore",
  within: "Study area",
  queries: "File of starts and goals",
};

const VALUES: Record<string, string> = {
  P: "a place, or row,col",
  "P[@RADIUS]": "a place, or row,col@radius",
  LENGTH: "cells, or 250m",
  "LENGTH,...": "such as 500m",
  AREA: "cells, or 5ha",
  COSTS: "such as 1=1,2=5",
  VALUES: "such as 41-43,90",
};

const HINTS: Record<string, string> = {
  // Its default depends on the other options.
  range: "auto",
  "jump-height": "none",
  "cell-size": "such as 30m",
  reproject: "auto, or EPSG:32633",
  scenario: "file:road.geojson=4, or a map",
  weight: "a field, or file:quality.tif",
  paint: "such as file:road.geojson=4",
};

export function sentence(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

export function questionLabel(name: string): string {
  return QUESTIONS[name] ?? name;
}

export function optionLabel(name: string): string {
  return OPTIONS[name] ?? sentence(name.replaceAll("-", " "));
}

/** What an empty input shows: its default, or else what it takes. */
export function hintFor(name: string, valueName: string, byDefault?: string): string {
  return (
    HINTS[name] ??
    byDefault ??
    VALUES[valueName] ??
    (valueName.length > 1 ? valueName.toLowerCase() : "")
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function compact(count: number): string {
  return count.toLocaleString("en", count < 10_000 ? {} : { notation: "compact" });
}
