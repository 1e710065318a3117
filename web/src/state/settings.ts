// Settings as data: which apply to a question, how they are changed, and how they are typed.

import type { Ask, Option, Question, Setting } from "leapgrid/session";
import { join } from "shlex";

export type Settings = readonly Setting[];
export type Cell = readonly [row: number, col: number];

export const KINDS = ["ground", "gap", "wall"] as const;
export type Kind = (typeof KINDS)[number];

export function isKind(name: string): name is Kind {
  return KINDS.some((kind) => kind === name);
}

export function optionOf(question: Question | undefined, name: string): Option | undefined {
  return question?.options.find((option) => option.name === name);
}

/** Whether it only says what to write. The page has downloads for that. */
export function isOutput(option: Option): boolean {
  return option.heading === "Output";
}

/** The settings that `question` takes. Of two that cannot go together, the later one counts. */
export function applying(question: Question, settings: Settings): Settings {
  const last = new Map(settings.map(([name], index) => [name, index]));
  const applies = (option: Option) => {
    const isRival = (other: Option) =>
      other.alternatives.includes(option.name) || option.alternatives.includes(other.name);
    const isLater = (other: Option) => (last.get(other.name) ?? -1) > (last.get(option.name) ?? -1);
    return !isOutput(option) && !question.options.some((other) => isRival(other) && isLater(other));
  };
  const names = new Set(question.options.filter(applies).map((option) => option.name));
  return settings.filter(([name]) => names.has(name));
}

export function has(settings: Settings, name: string): boolean {
  return settings.some((setting) => setting[0] === name);
}

/** The options that `question` still needs. */
export function lacking(question: Question, settings: Settings): Option[] {
  const isMet = (option: Option) =>
    [option.name, ...option.optionalWith, ...option.alternatives].some((one) => has(settings, one));
  return question.options.filter((option) => option.required && !isMet(option));
}

export function without(settings: Settings, ...names: string[]): Settings {
  return settings.filter(([name]) => !names.includes(name));
}

/** With `words` as the only value of an option, or with none if they are empty. */
export function withOnly(settings: Settings, name: string, ...words: string[]): Settings {
  const others = without(settings, name);
  return words.includes("") ? others : [...others, [name, ...words]];
}

/** The words of a legend such as `41,42`. A place is one word, and so is a lone comma. */
function legendWords(text: string): string[] {
  return text.length === 1 || /^[a-z]+:/.test(text) ? [text] : text.split(",");
}

/** The kind that the settings give to a value or a place by name. */
export function kindGiven(settings: Settings, word: string): Kind | undefined {
  const names = ([name, text = ""]: Setting) => isKind(name) && legendWords(text).includes(word);
  return settings.findLast(names)?.[0] as Kind | undefined;
}

/** With a value or a place read as `kind`, or else as it is by default. */
export function withKind(settings: Settings, word: string, kind: Kind | undefined): Settings {
  const others = settings.flatMap((setting): Setting[] => {
    const [name, text = ""] = setting;
    if (!isKind(name)) return [setting];
    const kept = legendWords(text).filter((one) => one !== word);
    return kept.length > 0 ? [[name, kept.join(",")]] : [];
  });
  return kind ? [...others, [kind, word]] : others;
}

/** The cell that a place, a guard or a stroke of paint names, if it names just one. */
export function cellOf([, word = ""]: Setting): Cell | undefined {
  const found = /^(\d+),(\d+)(?:$|[@=])/.exec(word);
  return found ? [Number(found[1]), Number(found[2])] : undefined;
}

export function isAt(setting: Setting, name: string, cell: Cell): boolean {
  return setting[0] === name && String(cellOf(setting)) === String(cell);
}

export function isPaintedCell(setting: Setting): boolean {
  return setting[0] === "paint" && cellOf(setting) !== undefined;
}

/** With these cells painted `value`, in place of any earlier paint on them. */
export function withPaint(settings: Settings, cells: readonly Cell[], value: string): Settings {
  const names = new Set(cells.map(String));
  const isCovered = (one: Setting) => one[0] === "paint" && names.has(String(cellOf(one)));
  const strokes = [...names].map((name): Setting => ["paint", `${name}=${value}`]);
  return [...settings.filter((one) => !isCovered(one)), ...strokes];
}

/** The command line that asks the same, for a POSIX shell. */
export function commandOf({ question, map, settings }: Ask): string {
  const WIDTH = 76;
  const lines = [join(["leapgrid", question, map.startsWith("-") ? `./${map}` : map])];
  for (const [name, ...words] of settings) {
    const flag = join([`--${name}`, ...words]);
    const last = lines.pop() as string;
    const fits = last.length + flag.length < WIDTH;
    lines.push(...(fits ? [`${last} ${flag}`] : [last, `    ${flag}`]));
  }
  return lines.join(" \\\n");
}
