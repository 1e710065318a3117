// Which part of the map is in view. Positions on the map are in cells, and on the screen in pixels.

import { computed, signal } from "@preact/signals";
import type { Window } from "leapgrid/session";
import type { Cell } from "./settings";

export interface Point {
  x: number;
  y: number;
}

/** The point of the map in the middle of the screen, and the pixels to a cell. */
interface Camera extends Point {
  zoom: number;
}

const MOST_ZOOM = 96;
const MOST_FITTED_ZOOM = 48;
/** The zoom from which single cells are easy to see. */
const CLOSE_ZOOM = 14;
const PADDING = 16;
/** So many pixels are drawn past each edge, so that a short pan shows no blur. */
const OVERSCAN = 96;

export const screen = signal({ width: 800, height: 600 });
export const mapSize = signal({ rows: 1, cols: 1 });
/** The cell that was last led to. */
export const spot = signal<Cell | undefined>(undefined);
/** The cell under the pointer, or the keyboard's cursor. */
export const pointed = signal<Cell | undefined>(undefined);
/** It is unset while the whole map is fitted to the screen. */
const moved = signal<Camera | undefined>(undefined);

const fitted = computed<Camera>(() => {
  const { rows, cols } = mapSize.value;
  const room = (pixels: number) => Math.max(pixels - 2 * PADDING, PADDING);
  const zoom = Math.min(room(screen.value.width) / cols, room(screen.value.height) / rows);
  return { x: cols / 2, y: rows / 2, zoom: Math.min(zoom, MOST_FITTED_ZOOM) };
});

export const camera = computed(() => moved.value ?? fitted.value);

export const wholeMap = computed<Window>(() => {
  const { rows, cols } = mapSize.value;
  return { top: 0, left: 0, bottom: rows, right: cols, zoom: fitted.value.zoom };
});

export const inView = computed<Window>(() => {
  const { rows, cols } = mapSize.value;
  const first = toMap({ x: -OVERSCAN, y: -OVERSCAN });
  const last = toMap({ x: screen.value.width + OVERSCAN, y: screen.value.height + OVERSCAN });
  return {
    top: clamp(Math.floor(first.y), 0, rows),
    left: clamp(Math.floor(first.x), 0, cols),
    bottom: clamp(Math.ceil(last.y), 0, rows),
    right: clamp(Math.ceil(last.x), 0, cols),
    zoom: camera.value.zoom,
  };
});

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

function toMap(pixel: Point): Point {
  const { x, y, zoom } = camera.value;
  const { width, height } = screen.value;
  return { x: x + (pixel.x - width / 2) / zoom, y: y + (pixel.y - height / 2) / zoom };
}

/** The pixel of a cell's top left corner. */
export function toScreen([row, col]: Cell): Point {
  const { x, y, zoom } = camera.value;
  const { width, height } = screen.value;
  return { x: (col - x) * zoom + width / 2, y: (row - y) * zoom + height / 2 };
}

export function nearestCell([row, col]: Cell): Cell {
  return [clamp(row, 0, mapSize.value.rows - 1), clamp(col, 0, mapSize.value.cols - 1)];
}

export function cellAt(pixel: Point): Cell | undefined {
  const { x, y } = toMap(pixel);
  const cell = [Math.floor(y), Math.floor(x)] as const;
  return String(nearestCell(cell)) === String(cell) ? cell : undefined;
}

/** The middle of the screen stays on the map, so that the map cannot be lost. */
function moveTo({ x, y, zoom }: Camera): void {
  moved.value = { x: clamp(x, 0, mapSize.value.cols), y: clamp(y, 0, mapSize.value.rows), zoom };
}

export function fit(): void {
  moved.value = undefined;
}

export function panBy(right: number, down: number): void {
  const { x, y, zoom } = camera.value;
  moveTo({ x: x - right / zoom, y: y - down / zoom, zoom });
}

/** Zooms about a pixel, by default the middle one. */
export function zoomBy(factor: number, pixel?: Point): void {
  const before = camera.value;
  const zoom = clamp(before.zoom * factor, fitted.value.zoom / 2, MOST_ZOOM);
  const fixed = pixel ? toMap(pixel) : before;
  const along = (axis: "x" | "y") =>
    fixed[axis] + ((before[axis] - fixed[axis]) * before.zoom) / zoom;
  moveTo({ x: along("x"), y: along("y"), zoom });
}

export function keepInView(cell: Cell): void {
  const { x, y } = toScreen(cell);
  const { zoom } = camera.value;
  const { width, height } = screen.value;
  if (x < 0 || y < 0 || x + zoom > width || y + zoom > height) {
    moveTo({ x: cell[1] + 0.5, y: cell[0] + 0.5, zoom });
  }
}

/** Marks a cell, and comes close enough to see it. */
export function leadTo(cell: Cell): void {
  spot.value = cell;
  pointed.value = cell;
  if (camera.value.zoom < CLOSE_ZOOM) {
    moveTo({ x: cell[1] + 0.5, y: cell[0] + 0.5, zoom: CLOSE_ZOOM });
  }
  keepInView(cell);
}
