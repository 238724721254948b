// The canvas: the photo, or a picture from the prompt, and the layers over it.

import { element, find, sentence } from "./dom.js";
import { Layer } from "./layer.js";
import { app, folder, isLabelling, shownFigure, watch } from "./store.js";
import { Viewport } from "./viewport.js";

/** The longest side of the picture that lies under every view, so that panning never shows a gap. */
const OVERVIEW_SIDE = 1600;
/** How long the view must rest before its layers are drawn anew, in milliseconds. */
const SETTLING = 70;

export const canvas = find("canvas", HTMLCanvasElement);
export const viewport = new Viewport();

const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const overview = new Layer(redraw);
const detail = new Layer(redraw);
const tint = new Layer(redraw);
export const labels = new Layer(redraw);
export const outlines = new Layer(redraw);
const layers = [overview, detail, tint, outlines, labels];

/** @type {((context: CanvasRenderingContext2D) => void)[]} */
const painters = [];
let frame = 0;
let settling = 0;

/** Adds something to draw over the layers, in the picture's pixels. @param {(typeof painters)[number]} painter */
export function drawOnTop(painter) {
  painters.push(painter);
}

export function redraw() {
  canvas.ariaBusy = "true";
  frame ||= requestAnimationFrame(draw);
}

/** Shows the view after a zoom or a pan. */
export function viewMoved() {
  clearTimeout(settling);
  settling = setTimeout(requestLayers, SETTLING);
  redraw();
}

function draw() {
  frame = 0;
  const ratio = devicePixelRatio;
  context.reset();
  context.setTransform(ratio * viewport.scale, 0, 0, ratio * viewport.scale, ratio * viewport.x, ratio * viewport.y);
  overview.draw(context);
  detail.draw(context);
  if (tint.shown) greyOut();
  tint.draw(context);
  if (!tint.shown) outlines.draw(context); // they lie just where the doubt is
  if (!tint.shown || !app.pointed) labels.draw(context);
  for (const painter of painters) painter(context);
  describe();
}

/** Takes the colour out of the photo, so that it cannot be mistaken for a map's. */
function greyOut() {
  context.save();
  context.fillStyle = "#000";
  context.globalCompositeOperation = "saturation";
  context.fillRect(0, 0, viewport.picture.width, viewport.picture.height);
  context.globalCompositeOperation = "source-over";
  context.globalAlpha = 0.45;
  context.fillRect(0, 0, viewport.picture.width, viewport.picture.height);
  context.restore();
}

function describe() {
  const broken = shownFigure() ? "" : app.state.broken[app.photo];
  const problem = broken || layers.find((layer) => layer.problem)?.problem || "";
  element("stage-problem").hidden = !problem;
  element("stage-problem").textContent = broken ? `This photo is left out. ${broken}` : sentence(problem);
  element("zoom").textContent = `${Math.round(100 * viewport.scale)}%`;
  canvas.ariaBusy = String(settling !== 0 || layers.some((layer) => layer.isLoading));
  canvas.dataset.formula = String(outlines.shown?.version ?? "");
}

/** Returns the id of the formula whose outlines are wanted, or 0. */
function outlinedFormula() {
  if (app.tab === "finish") return (app.showsSaved ? app.state.saved?.formula : app.formula?.id) ?? 0;
  return (isLabelling() && app.showsOutlines && app.formula?.id) || 0;
}

function requestLayers() {
  clearTimeout(settling);
  settling = 0;
  const figure = shownFigure();
  if (!figure && app.state.broken[app.photo]) {
    for (const layer of layers) layer.want(null);
  } else {
    viewport.open(figure ?? folder.photos[app.photo], figure?.isPage ?? false);
    const subject = figure ? `figures/${figure.id}` : `photos/${app.photo}`;
    requestPixels(subject);
    requestOverlays(subject);
  }
  redraw();
}

/** @param {string} subject */
function requestPixels(subject) {
  const { width, height } = viewport.picture;
  const scale = Math.min(OVERVIEW_SIDE / Math.max(width, height), 1);
  const pixels = { subject, aspect: String(app.channel), path: `${subject}/pixels` };
  const channel = { channel: app.channel };
  overview.want({ ...pixels, query: { ...viewport.window(viewport.whole, scale), ...channel } });
  const isBlurred = scale < Math.min(viewport.scale * devicePixelRatio, 1);
  detail.want(isBlurred ? { ...pixels, query: { ...viewport.window(viewport.visible), ...channel } } : null);
}

/** @param {string} subject */
function requestOverlays(subject) {
  const query = viewport.window(viewport.visible);
  const revision = app.state.sheets[app.photo]?.revision ?? 0;
  const showsLabels = isLabelling() && app.showsLabels;
  labels.want(showsLabels ? { subject, version: revision, path: `${subject}/labels`, query } : null);

  const version = outlinedFormula();
  const edged = { ...query, edge: Math.min(Math.round(1.6 * devicePixelRatio), 8) };
  outlines.want(version ? { subject, version, path: `formulas/${version}/${subject}/outlines`, query: edged } : null);

  const aspect = app.pointed ? `maps/${app.pointed.map}` : "doubt";
  const showsTint = isLabelling() && app.formula && (app.pointed || app.showsDoubt);
  const path = `formulas/${app.formula?.id}/${subject}/${aspect}`;
  tint.want(showsTint ? { subject, aspect, path, query: viewport.visible } : null);
}

function resize() {
  const screen = { width: canvas.clientWidth, height: canvas.clientHeight };
  canvas.width = Math.round(screen.width * devicePixelRatio);
  canvas.height = Math.round(screen.height * devicePixelRatio);
  viewport.resize(screen);
  viewMoved();
  cancelAnimationFrame(frame);
  draw(); // now, since resizing has cleared the canvas
}

export function startStage() {
  resize();
  new ResizeObserver(resize).observe(canvas);
  watch(
    () => [
      [app.photo, app.channel, app.tab, app.figure?.id, app.state.broken[app.photo], app.state.sheets[app.photo]],
      [app.formula?.id, outlinedFormula(), app.pointed, app.showsLabels, app.showsDoubt],
    ],
    requestLayers,
  );
}
