// The pointer on the canvas, which a mouse, a pen, a finger or the arrow keys move.

import { DOT_RADIUS, sketch, submit } from "./edits.js";
import { canvas, drawOnTop, outlines, redraw, viewMoved, viewport } from "./stage.js";
import { app, isLabelling, set, watch } from "./store.js";
import { clamp } from "./viewport.js";

/** A longer stroke is sent in parts, each within the server's limit. */
const MOST_POINTS = 1500;

/** @type {Point | null} Where it is on the screen. */
let place = null;
/** @type {(Edit & { points: Point[] }) | null} */
let gesture = null;
let isPanning = false;
let isSpaceDown = false;
let isKeyboard = false;

/** @returns {Tool} */
const tool = () => (isLabelling() && !isSpaceDown ? app.tool : "pan");

const brushRadius = () => clamp(app.radius / viewport.scale, 0.5, 2000);

/** @param {Point} at */
function press(at) {
  const points = [viewport.toPicture(at)];
  const now = tool();
  if (now === "pan") isPanning = true;
  else if (now === "accept") submit({ tool: now, points, formula: outlines.shown?.version ?? 0 });
  else if (now === "click") submit({ tool: now, points, class: app.className });
  else gesture = { tool: now, points, class: app.className, radius: brushRadius() };
  set({ isDrawing: gesture !== null, showsLabels: app.showsLabels || now !== "pan" });
  redraw();
}

/** @param {Point} to */
function move(to) {
  if (isPanning && place) {
    viewport.pan(to[0] - place[0], to[1] - place[1]);
    viewMoved();
  }
  place = to;
  if (gesture) extend(gesture.points, viewport.toPicture(to));
  set({ pixel: viewport.pixelAt(to) });
  redraw();
}

/** @param {Point[]} points @param {Point} next */
function extend(points, next) {
  const [x, y] = points[points.length - 1];
  if (gesture?.tool === "box") points[1] = next;
  else if (Math.hypot(next[0] - x, next[1] - y) * viewport.scale >= 1.5) points.push(next);
  if (gesture && points.length >= MOST_POINTS) {
    submit(gesture);
    gesture = { ...gesture, points: [next] };
  }
}

function release() {
  if (gesture && (gesture.tool !== "box" || gesture.points.length === 2)) submit(gesture);
  cancel();
}

function cancel() {
  gesture = null;
  isPanning = false;
  set({ isDrawing: false });
  redraw();
}

function leave() {
  place = null;
  set({ pixel: null, points: null });
  redraw();
}

/** @param {MouseEvent} event @returns {Point} */
function placeOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  if (!event.isPrimary) return;
  canvas.classList.add("clicked");
  canvas.setPointerCapture(event.pointerId);
  move(placeOf(event));
  if (event.button === 0) press(placeOf(event));
  else isPanning = true;
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  if (viewport.isPage && !event.ctrlKey) viewport.pan(-event.deltaX, -pixels);
  else viewport.zoom(Math.exp(-clamp(pixels * (event.ctrlKey ? 0.01 : 0.002), -0.5, 0.5)), placeOf(event));
  viewMoved();
}

/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The arrows move the pointer, and at the canvas's edge the picture. Enter puts the tool down, and lifts it.
 * @param {KeyboardEvent} event */
function onKeyDown(event) {
  const { width, height } = viewport.screen;
  const [x, y] = place ?? [width / 2, height / 2];
  const arrow = ARROWS[event.key];
  if (arrow) {
    const step = event.shiftKey ? 40 : 5;
    const [toX, toY] = [x + step * arrow[0], y + step * arrow[1]];
    const [keptX, keptY] = [clamp(toX, 8, width - 8), clamp(toY, 8, height - 8)];
    if (keptX !== toX || keptY !== toY) {
      viewport.pan(keptX - toX, keptY - toY);
      viewMoved();
    }
    move([keptX, keptY]);
  } else if (event.key === "Enter") {
    move([x, y]);
    if (gesture || isPanning) release();
    else press([x, y]);
  } else if (event.key === "Escape") {
    cancel();
  } else {
    return;
  }
  isKeyboard = true;
  event.preventDefault();
}

/** @param {KeyboardEvent} event */
function onSpace(event) {
  if (event.key !== " ") return;
  isSpaceDown = event.type === "keydown" && (event.target === canvas || event.target === document.body);
  canvas.dataset.tool = tool();
  redraw();
}

/** @param {CanvasRenderingContext2D} context */
function drawPointer(context) {
  if (gesture) sketch(context, gesture);
  const hasRing = ["brush", "eraser", "click"].includes(tool());
  if (!place || !(hasRing || isKeyboard)) return;
  const radius = tool() === "click" ? DOT_RADIUS : brushRadius();
  context.beginPath();
  context.arc(...viewport.toPicture(place), hasRing ? radius : 3 / viewport.scale, 0, 2 * Math.PI);
  for (const [colour, width] of /** @type {const} */ ([
    ["#000a", 3],
    ["#fff", 1.2],
  ])) {
    context.strokeStyle = colour;
    context.lineWidth = width / viewport.scale;
    context.stroke();
  }
}

export function startPointer() {
  canvas.addEventListener("pointerdown", onPointerDown);
  canvas.addEventListener("pointermove", (event) => {
    isKeyboard = false;
    if (event.isPrimary) move(placeOf(event));
  });
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", cancel);
  canvas.addEventListener("pointerleave", leave);
  canvas.addEventListener("blur", () => canvas.classList.remove("clicked"));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("keydown", onKeyDown);
  addEventListener("keydown", onSpace);
  addEventListener("keyup", onSpace);
  drawOnTop(drawPointer);
  watch(() => app.photo, cancel);
  watch(
    () => [tool(), app.radius],
    () => {
      canvas.dataset.tool = tool();
      redraw();
    },
  );
}
