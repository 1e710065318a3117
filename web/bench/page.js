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
    target.dispatchEvent(new Event("input"));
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

/** The range slider, through each of its stops from 1.5 to 64. */
async function slide(user) {
  const times = [];
  for (let value = 1; value < 20; value++) {
    times.push(await user.page.evaluate(timeEvent, { selector: '[type="range"]', value }));
  }
  return times;
}

const site = await serve();
const rows = [];
try {
  for (const [name, from, to] of [
    ["8room_000", "1,1", "510,510"],
    ["maze512-8-0", "1,1", "510,510"],
  ]) {
    const user = await site.visit();
    await user.open(join(maps, `movingai/${name}.map`));
    for (const question of ["route", "field", "regions"]) {
      await user.choose("Question", question);
      if (question === "route") await user.type("from", from).then(() => user.type("to", to));
      rows.push(row(`${name}: the slider of \`${question}\``, await slide(user)));
      await check(user, join(maps, "movingai"));
    }
    await user.leave();
  }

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
