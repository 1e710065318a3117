// How long the built page takes from a change to the frame that shows its answer, in Chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import { maps, saveTable } from "../../js/bench/report.js";
import { leapgrid } from "../../js/test/support.js";
import { serve } from "../test/browser.js";

/** Runs in the page: fires an event, and waits for the frame after the page has caught up. */
async function timeEvent({ selector, value, key }) {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const main = document.querySelector("main");
  const target = document.querySelector(selector);
  const caughtUp = new Promise((done) => {
    const observer = new MutationObserver(() => main.ariaBusy === "false" && done(observer));
    observer.observe(main, { attributes: true });
  });
  const start = performance.now();
  if (key) {
    target.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: true }));
  } else {
    target.value = value;
    for (const type of ["input", "change"]) target.dispatchEvent(new Event(type));
  }
  (await caughtUp).disconnect();
  await frame();
  return performance.now() - start;
}

function row(task, times) {
  const sorted = times.toSorted((a, b) => a - b);
  return [task, sorted[times.length >> 1], sorted.at(-1)];
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Holds the page's answer to that of the command which it offers. */
async function check(user, cwd) {
  const { job } = await user.forCi();
  const { answer } = JSON.parse(leapgrid(["run", "-", "--json"], { cwd, input: job }).stdout);
  assert.deepEqual(JSON.parse(await user.download("Answer (JSON)")), answer);
}

/** The time that each value of an input takes. */
async function enter(user, selector, values) {
  const times = [];
  for (const value of values) times.push(await user.page.evaluate(timeEvent, { selector, value }));
  return times;
}

const SLIDER = '[type="range"][aria-label="Range"]';
const site = await serve();
const rows = [];
try {
  const slides = { route: [], check: [], field: [], regions: [] };
  const typed = [];
  for (const name of ["8room_000", "maze512-8-0"]) {
    const user = await site.visit();
    await user.open(join(maps, `movingai/${name}.map`));
    await user.choose("Question", "route");
    await user.type("from", "1,1");
    await user.type("to", "510,510");
    const last = Number(await user.page.getAttribute(SLIDER, "max"));
    const stops = Array.from({ length: last }, (_, stop) => stop + 1);
    for (const [question, times] of Object.entries(slides)) {
      await user.choose("Question", question);
      times.push(...(await enter(user, SLIDER, stops)));
      await check(user, join(maps, "movingai"));
      typed.push(...(await enter(user, "#option-range", [32, 48, 64])));
    }
    await user.leave();
  }
  for (const [question, times] of Object.entries(slides)) {
    rows.push(row(`512×512: the range slider of \`${question}\`, from 1.5 to 20`, times));
  }
  rows.push(row("512×512: a typed range of 32, 48 or 64", typed));

  const user = await site.visit();
  const path = join(maps, "landcover/landcover2015.tif");
  rows.push(row("New Guinea: open it, and show its regions", [await timed(() => user.open(path))]));
  await check(user, join(maps, "landcover"));
  const onMap = (key) => user.page.evaluate(timeEvent, { selector: ".viewport", key });
  const zooms = [];
  for (let step = 0; step < 5; step++) zooms.push(await onMap("+"));
  rows.push(row("New Guinea: zoom in", zooms));
  const pans = [];
  await user.page.mouse.move(700, 400);
  await user.page.mouse.down();
  for (let step = 1; step < 8; step++) {
    pans.push(
      await timed(() => user.page.mouse.move(700 - 50 * step, 400).then(() => user.settled())),
    );
  }
  rows.push(row("New Guinea: pan", pans));
  await user.leave();
} finally {
  await site.close();
}
saveTable("page", ["task", "median ms", "slowest ms"], rows);
