// The map on the screen. The last picture follows the camera at once, until the next one is drawn.

import { computed, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { backdrop, outcome, picture } from "../state/answers";
import { camera, inView, mapSize, pointed, screen, spot, toScreen } from "../state/camera";
import type { Picture } from "../state/pictures";
import { ask } from "../state/project";
import { type Cell, cellOf, isPaintedCell } from "../state/settings";
import { tool } from "../state/tools";
import { gestures } from "./gestures";

/** The zoom from which lines are drawn between the cells. */
const GRID_ZOOM = 10;

/** As text, so that a change to any other setting does not draw the map again. */
const paintedCells = computed(() =>
  JSON.stringify(ask.value?.settings.filter(isPaintedCell).map(cellOf) ?? []),
);

function drawCells(pen: CanvasRenderingContext2D, { cells, bitmap }: Picture): void {
  if (!cells || !bitmap) return;
  const { x, y } = toScreen([cells.top, cells.left]);
  const dot = cells.block * camera.value.zoom;
  pen.imageSmoothingEnabled = dot < 1;
  pen.drawImage(bitmap, x, y, bitmap.width * dot, bitmap.height * dot);
}

function drawMarks(pen: CanvasRenderingContext2D, { cells, marks }: Picture): void {
  if (!cells) return;
  const { x, y } = toScreen([cells.top, cells.left]);
  const scale = camera.value.zoom / cells.zoom;
  pen.drawImage(marks, x, y, marks.width * scale, marks.height * scale);
}

function drawGrid(pen: CanvasRenderingContext2D): void {
  const { top, left, bottom, right, zoom } = inView.value;
  const first = toScreen([top, left]);
  const last = toScreen([bottom, right]);
  pen.fillStyle = "rgb(0 0 0 / 7%)";
  for (let y = first.y; y < last.y; y += zoom)
    pen.fillRect(first.x, Math.round(y), last.x - first.x, 1);
  for (let x = first.x; x < last.x; x += zoom)
    pen.fillRect(Math.round(x), first.y, 1, last.y - first.y);
}

/** A dot on each painted cell shows a stroke at once, and even where it changes no colour. */
function drawPaint(pen: CanvasRenderingContext2D): void {
  const { zoom } = camera.value;
  const size = Math.max(zoom / 5, 1.5);
  pen.fillStyle = "#c026d3";
  for (const cell of JSON.parse(paintedCells.value) as Cell[]) {
    const { x, y } = toScreen(cell);
    pen.fillRect(x + (zoom - size) / 2, y + (zoom - size) / 2, size, size);
  }
}

function draw(canvas: HTMLCanvasElement): void {
  canvas.width = screen.value.width * devicePixelRatio;
  canvas.height = screen.value.height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen || !picture.value?.cells) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const { x, y } = toScreen([0, 0]);
  const { zoom } = camera.value;
  pen.save();
  // A dot at the edge may stand for a block that reaches past the map.
  pen.rect(x, y, mapSize.value.cols * zoom, mapSize.value.rows * zoom);
  pen.clip();
  if (backdrop.value && backdrop.value !== picture.value) drawCells(pen, backdrop.value);
  drawCells(pen, picture.value);
  if (zoom >= GRID_ZOOM) drawGrid(pen);
  drawPaint(pen);
  pen.restore();
  drawMarks(pen, picture.value);
}

function Marker({ cell, look, least }: { cell: Cell; look: string; least: number }) {
  const { x, y } = toScreen(cell);
  const { zoom } = camera.value;
  const size = Math.max(zoom, least);
  const inset = (zoom - size) / 2;
  const style = {
    left: `${x + inset}px`,
    top: `${y + inset}px`,
    width: `${size}px`,
    height: `${size}px`,
  };
  return <div class={`marker ${look}`} style={style} />;
}

function Markers() {
  // Until there is an answer, the picture does not show its ends.
  const settings = outcome.value?.is === "answer" ? [] : (ask.value?.settings ?? []);
  const ends = settings.filter(([name]) => name === "from" || name === "to");
  return (
    <>
      {ends.map((setting) => {
        const cell = cellOf(setting);
        return cell && <Marker key={String(setting)} cell={cell} look={setting[0]} least={12} />;
      })}
      {spot.value && <Marker key={String(spot.value)} cell={spot.value} look="spot" least={28} />}
      {pointed.value && <Marker cell={pointed.value} look="cursor" least={5} />}
    </>
  );
}

export function Viewport() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      if (width > 0 && height > 0) screen.value = { width, height };
    });
    if (canvas.current) observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);
  useSignalEffect(() => {
    if (canvas.current) draw(canvas.current);
  });
  return (
    <div
      class={`viewport with-${tool.value}`}
      role="application"
      aria-label="Map. Arrow keys move the cursor, Enter uses the tool, and plus and minus zoom."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
      tabIndex={0}
      {...gestures}
    >
      <canvas ref={canvas} />
      {picture.value?.cells && <Markers />}
    </div>
  );
}
