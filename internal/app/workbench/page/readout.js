// What lies under the pointer, and the key to the colours on the canvas.

import { get, latestOnly, withQuery } from "./api.js";
import { element } from "./dom.js";
import { canvas, viewport } from "./stage.js";
import { app, isLabelling, set, shownFigure, watch } from "./store.js";

/** The first reading of a formula computes all its maps, so it waits for the pointer to rest, in milliseconds. */
const RESTING = 200;

const inTurn = latestOnly();
let resting = 0;

/** @param {number} value */
const shortNumber = (value) => String(Number(value.toPrecision(4))).replace(/^-/, "−");

async function readValue() {
  const [figure, pixel] = [shownFigure(), app.pixel];
  if (!figure?.key || !pixel) return;
  /** @type {number | null} */
  const value = await get(withQuery(`figures/${figure.id}/value`, { x: pixel[0], y: pixel[1] })).catch(() => null);
  element("value").textContent = value === null || !app.pixel ? "" : shortNumber(value);
}

async function readPoints() {
  const { formula, photo, pixel } = app;
  if (!formula || !pixel) return;
  const path = withQuery(`formulas/${formula.id}/photos/${photo}/points`, {
    ...viewport.visible,
    x: pixel[0],
    y: pixel[1],
  });
  /** @type {PixelPoints | null} */
  const points = await get(path).catch(() => null); // the canvas tells why a formula cannot run
  set({ points: points && app.pixel && app.photo === photo ? { ...points, formula: formula.id } : null });
}

function schedulePoints() {
  clearTimeout(resting);
  const isBusy = app.isDrawing || app.unsaved > 0 || app.state.learning.phase === "fitting";
  if (isBusy || !app.pixel || app.tab !== "formula" || !isLabelling()) return;
  if (app.points?.formula === app.formula?.id) inTurn(readPoints);
  else resting = setTimeout(() => (canvas.ariaBusy === "true" ? schedulePoints() : inTurn(readPoints)), RESTING);
}

function captionOf() {
  const { saved } = app.state;
  if (app.tab === "finish") return app.showsSaved && saved ? `The outlines of ${saved.file}` : "";
  if (!isLabelling() || !app.formula) return "";
  return app.pointed?.caption ?? (app.showsDoubt ? "Orange where the formula is unsure" : "");
}

function renderKey() {
  const key = shownFigure()?.key;
  const caption = captionOf();
  element("key").hidden = !key;
  element("caption").hidden = !caption;
  element("caption").textContent = caption;
  if (!key) return;
  element("key-lo").textContent = shortNumber(key.lo);
  element("key-hi").textContent = shortNumber(key.hi);
  element("key-bar").style.background = `linear-gradient(to right, ${key.colours.join(", ")})`;
}

export function startReadout() {
  watch(
    () => [app.pixel, shownFigure()?.id],
    () => {
      element("place").textContent = app.pixel?.join(", ") ?? "";
      if (app.pixel && shownFigure()?.key) inTurn(readValue);
      else element("value").textContent = "";
    },
  );
  // While the search goes on, only a move of the pointer asks again, so that it is not slowed.
  watch(() => [app.pixel, app.isDrawing, app.state.learning.phase === "searching" || app.formula?.id], schedulePoints);
  watch(() => [shownFigure()?.id, captionOf()], renderKey);
}
