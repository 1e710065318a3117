// The middle of the page: the tools, the map, and what is under the pointer.

import { isWorking, progress, stop } from "../engine/client";
import { facts, info, outcome, picture } from "../state/answers";
import { fit, pointed, zoomBy } from "../state/camera";
import { svgUrl } from "../state/pictures";
import { ask, change, history, notice, undo } from "../state/project";
import { isAt, isPaintedCell } from "../state/settings";
import { chosenPaint, paint, paints, type Tool, tool } from "../state/tools";
import { Icon, IconButton } from "./Icon";
import { Viewport } from "./Viewport";
import { counted, sentence } from "./words";

const TOOLS: Record<Tool, { label: string; hint: string }> = {
  move: { label: "Move", hint: "Drag to pan, and scroll to zoom. Arrow keys move a cursor." },
  from: { label: "Start", hint: "Click, drag or press Enter to set the start. Shift adds one." },
  to: { label: "Goal", hint: "Click, drag or press Enter to set the goal. Shift adds one." },
  guard: { label: "Guard", hint: "Click or press Enter to add a guard, or to take one away." },
  paint: { label: "Paint", hint: "Drag or press Enter to paint cells. Your file is not changed." },
};

function Toolbar() {
  return (
    <div class="toolbar">
      <div class="tools">
        {(Object.keys(TOOLS) as Tool[]).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={tool.value === name}
            title={TOOLS[name].hint}
            onClick={() => {
              tool.value = name;
            }}
          >
            <Icon name={name} />
            {TOOLS[name].label}
          </button>
        ))}
      </div>
      {tool.value === "paint" && (
        <select
          aria-label="Paint with"
          value={paint.value}
          onChange={({ currentTarget }) => {
            chosenPaint.value = currentTarget.value;
          }}
        >
          {paints.value.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
      <IconButton icon="undo" label="Undo" disabled={history.value.length === 0} onClick={undo} />
    </div>
  );
}

function ClearPaint() {
  const painted = ask.value?.settings.filter(isPaintedCell).length ?? 0;
  const clear = () => change((all) => all.filter((setting) => !isPaintedCell(setting)));
  if (painted === 0) return null;
  return (
    <button type="button" class="painted" onClick={clear}>
      Clear {counted(painted, "painted cell")}
    </button>
  );
}

function Progress() {
  if (!isWorking.value) return null;
  const { activity, done, total } = progress.value;
  return (
    <div class="progress">
      <label for="progress">{sentence(activity)}…</label>
      <progress id="progress" key={total > 0} {...(total > 0 && { value: done, max: total })} />
      {activity !== "starting" && (
        <button type="button" onClick={stop}>
          Stop
        </button>
      )}
    </div>
  );
}

function Notice() {
  if (!notice.value) return null;
  const { text, isError } = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class={isError ? "notice error" : "notice"} role={isError ? "alert" : "status"}>
      <p>{text}</p>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

function Status() {
  const cell = pointed.value;
  const isPainted = cell && ask.value?.settings.some((setting) => isAt(setting, "paint", cell));
  return (
    <p class="status" id="map-status" aria-live="polite">
      {cell ? (
        <>
          <strong>{String(cell)}</strong>
          {facts.value?.facts.map(([name, value], at) => (
            <span key={at}>
              {" "}
              {name} <b>{value}</b>
            </span>
          ))}
          {isPainted && <span> painted</span>}
        </>
      ) : (
        picture.value?.cells && TOOLS[tool.value].hint
      )}
    </p>
  );
}

export function Stage() {
  const shown = picture.value;
  const isPlot = shown && !shown.cells;
  const needsGround = info.value && !info.value.kinds;
  const whyEmpty = needsGround
    ? "Under Map, choose the values that are ground."
    : "The map cannot be shown yet. Answer says why.";
  return (
    <section class="stage" aria-label="Picture">
      <Toolbar />
      <div class="screen">
        <Viewport />
        {isPlot && <img class="plot" src={shown.marks.src} alt={shown.title} />}
        {!shown && outcome.value && <p class="empty">{whyEmpty}</p>}
        {shown?.cells && (
          <div class="zoom">
            <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(2)} />
            <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(0.5)} />
            <IconButton icon="fit" label="Show the whole map" onClick={fit} />
          </div>
        )}
        <ClearPaint />
        <Progress />
        <Notice />
      </div>
      <Status />
      <ul class="legend" aria-label="Legend">
        {shown?.legend.map(({ sample, name }) => (
          <li key={name + sample}>
            <img src={svgUrl(sample)} alt="" />
            {name}
          </li>
        ))}
      </ul>
    </section>
  );
}
