// What the pointer, the wheel and the keys do on the map.

import * as view from "../state/camera";
import { applyTool, type Stroke, tool } from "../state/tools";

const ARROWS: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Where each pointer that is down was last. Two of them pinch. */
const pointers = new Map<number, view.Point>();
/** Set while a tool is being dragged. */
let stroke: Stroke | undefined;

function pixelOf(event: MouseEvent): view.Point {
  const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

function point(pixel: view.Point): void {
  const cell = view.cellAt(pixel);
  if (String(cell) !== String(view.pointed.value)) view.pointed.value = cell;
  if (cell && stroke) applyTool(cell, stroke);
}

function onPointerDown(event: PointerEvent): void {
  (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pixelOf(event));
  const usesTool = tool.value !== "move" && event.button === 0 && pointers.size === 1;
  stroke = usesTool ? { adds: event.shiftKey } : undefined;
  view.spot.value = undefined;
  point(pixelOf(event));
}

function onPointerMove(event: PointerEvent): void {
  const now = pixelOf(event);
  const before = pointers.get(event.pointerId);
  if (before) pointers.set(event.pointerId, now);
  if (!before || stroke) {
    point(now);
    return;
  }
  const other = [...pointers.values()].find((pixel) => pixel !== now);
  if (other) {
    const apart = ({ x, y }: view.Point) => Math.max(Math.hypot(x - other.x, y - other.y), 1);
    view.zoomBy(apart(now) / apart(before), other);
  } else {
    view.panBy(now.x - before.x, now.y - before.y);
  }
}

function onPointerUp(event: PointerEvent): void {
  pointers.delete(event.pointerId);
  stroke = undefined;
}

function onPointerLeave(event: PointerEvent): void {
  // A finger leaves as it lifts, and the cell that it tapped should still be described.
  if (event.pointerType !== "touch") view.pointed.value = undefined;
}

function onWheel(event: WheelEvent): void {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  view.zoomBy(2 ** (-pixels / (event.ctrlKey ? 100 : 300)), pixelOf(event));
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { x, y, zoom } = view.camera.value;
  const cell = view.pointed.value ?? view.nearestCell([Math.floor(y), Math.floor(x)]);
  const arrow = ARROWS[event.key];
  if (arrow) {
    // A step is never too short to see.
    const step = Math.ceil(2 / zoom) * (event.shiftKey ? 10 : 1);
    view.pointed.value = view.nearestCell([cell[0] + arrow[0] * step, cell[1] + arrow[1] * step]);
    view.keepInView(view.pointed.value);
  } else if (event.key === "Enter" || event.key === " ") {
    view.pointed.value = cell;
    applyTool(cell, { adds: event.shiftKey });
  } else if (["+", "=", "-"].includes(event.key)) {
    view.zoomBy(event.key === "-" ? 0.5 : 2, view.toScreen(cell));
  } else if (event.key === "0") {
    view.fit();
  } else {
    return;
  }
  event.preventDefault();
}

export const gestures = {
  onPointerDown,
  onPointerMove,
  onPointerUp,
  onPointerCancel: onPointerUp,
  onPointerLeave,
  onWheel,
  onKeyDown,
  // The right button pans, whatever the tool.
  onContextMenu: (event: Event) => event.preventDefault(),
};
