// A first question for a map that was just opened, so that it shows something at once.

import type { Setting } from "leapgrid/session";
import { groupsOf, type Info, isLevel, type Thing } from "./contents";

export interface Guess {
  question: string;
  settings: Setting[];
  /** Each thing that was guessed, in words. */
  said: string[];
  /** A raster's value that is ground only until the user chooses one. */
  guessedGround?: string;
}

const NO_GUESS: Guess = { question: "regions", settings: [], said: [] };

function ofLevel(things: Thing[]): Guess {
  const [wall] = [/^solid$/i, /collid|collision/i, /solid|wall/i].flatMap((name) =>
    things.filter(({ isTerrain, label }) => isTerrain && name.test(label)),
  );
  if (!wall) return { ...NO_GUESS, question: "info" };
  const [start, goal] = [/^(start|player|spawn)/i, /^(exit|goal|finish)/i].map((name) =>
    things.find(({ isTerrain, label, count }) => !isTerrain && count === 1 && name.test(label)),
  );
  const settings: Setting[] = [["wall", wall.word]];
  const said = [`${wall.label} is wall`];
  if (!start) return { question: "regions", settings, said };
  settings.push(["from", start.place]);
  said.push(`${start.label} is the start`);
  if (!goal) return { question: "field", settings, said };
  settings.push(["to", goal.place]);
  return { question: "route", settings, said: [...said, `${goal.label} is the goal`] };
}

/** `info` reads a symbol that has no meaning as ground, but other questions must be told of it. */
function ofText(things: Thing[], { markers }: Info): Guess {
  const grounds = things.filter(({ kind, word }) => kind === "ground" && !(word in markers));
  const unknown = grounds.map(({ word }) => word).filter((word) => !".*0".includes(word));
  const walls = unknown.length === grounds.length ? unknown.slice(1) : [];
  const kinds = { ground: unknown.filter((word) => !walls.includes(word)), wall: walls };
  const chosen = Object.entries(kinds).filter(([, words]) => words.length > 0);
  return {
    question: "regions",
    settings: chosen.flatMap(([kind, words]) => words.map((word): Setting => [kind, word])),
    said: chosen.map(([kind, words]) => `${kind} is ${words.join(" ")}`),
  };
}

export function guess(info: Info): Guess {
  const things = groupsOf(info, []).flatMap((group) => group.things);
  if (isLevel(info)) return ofLevel(things);
  things.sort((a, b) => (b.count ?? 0) - (a.count ?? 0));
  if (info.format === "text") return ofText(things, info);
  if (info.format === "vector")
    return { ...NO_GUESS, said: ["the cell size, which is under Reading the map"] };
  const commonest = things.find(({ word }) => word !== "nodata")?.word;
  if (info.kinds || commonest === undefined) return NO_GUESS;
  const said = [`${commonest}, the commonest value, is ground`];
  return { ...NO_GUESS, settings: [["ground", commonest]], said, guessedGround: commonest };
}
