// Sends edits of the labels in order, and shows each on the canvas until the server's own picture has it.

import { messageOf, post, Refusal } from "./api.js";
import { clearBanner, complain, showBanner } from "./banner.js";
import { drawOnTop, labels, redraw } from "./stage.js";
import { app, colourOf, isLabelling, set } from "./store.js";

/** The radius of a click's dot, in the photo's pixels. */
export const DOT_RADIUS = 5;

/** @typedef {{ photo: number, edit: Edit, revision?: number }} Pending */

/** @type {Pending[]} */ const unsaved = [];
/** @type {Pending[]} */ let undrawn = [];
let isSending = false;

/** Applies an edit to the photo on show. @param {Edit} edit */
export function submit(edit) {
  unsaved.push({ photo: app.photo, edit });
  send();
}

async function send() {
  set({ unsaved: unsaved.length });
  if (isSending) return;
  isSending = true;
  while (unsaved.length > 0 && (await sendFirst())) {
    unsaved.shift();
    set({ unsaved: unsaved.length });
    redraw();
  }
  isSending = false;
}

/** Reports whether the first edit is done with. One that could not be saved is kept, with those behind it. */
async function sendFirst() {
  const { photo, edit } = unsaved[0];
  try {
    undrawn.push({ photo, edit, revision: await post(`photos/${photo}/labels`, edit) });
    clearBanner("save");
    clearBanner("complaint");
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.status === 400) {
      complain(error);
      return true;
    }
    showBanner("save", `Your last change is not saved: ${messageOf(error)}`, { "Try again": send, Discard: discard });
    return false;
  }
}

function discard() {
  unsaved.length = 0;
  set({ unsaved: 0 });
  redraw();
}

/** Draws what an edit will roughly do. @param {CanvasRenderingContext2D} context @param {Edit} edit */
export function sketch(context, { tool, points, radius, class: className }) {
  if (!points || tool === "accept") return;
  const [[x0, y0], [x1, y1]] = [points[0], points[points.length - 1]];
  context.save();
  context.globalAlpha = 0.62;
  context.fillStyle = context.strokeStyle = tool === "eraser" ? "#fff" : colourOf(className ?? "");
  if (tool === "box") {
    context.fillRect(x0, y0, x1 - x0, y1 - y0);
  } else {
    context.lineCap = context.lineJoin = "round";
    context.lineWidth = 2 * (radius ?? DOT_RADIUS);
    context.beginPath();
    context.moveTo(x0, y0);
    for (const [x, y] of points) context.lineTo(x + 1e-3, y); // a line of no length is not drawn
    context.stroke();
  }
  context.restore();
}

export function startEdits() {
  drawOnTop((context) => {
    const drawn = labels.shown?.version ?? Infinity;
    undrawn = undrawn.filter(({ photo, revision = 0 }) => photo === app.photo && revision > drawn);
    for (const { photo, edit } of [...undrawn, ...unsaved]) {
      if (photo === app.photo && isLabelling()) sketch(context, edit);
    }
  });
  addEventListener("beforeunload", (event) => {
    if (unsaved.length > 0) event.preventDefault();
  });
}
