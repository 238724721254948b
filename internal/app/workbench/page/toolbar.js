// The buttons round the canvas.

import { button, element, find, make } from "./dom.js";
import { submit } from "./edits.js";
import { outlines, viewMoved, viewport } from "./stage.js";
import { app, folder, isLabelling, openPhoto, set, shownFigure, watch } from "./store.js";
import { clamp } from "./viewport.js";

/** @type {Tool[]} */
const TOOLS = ["brush", "eraser", "box", "click", "accept", "pan"];
const SWITCHES = /** @type {const} */ ([
  ["show-labels", "showsLabels"],
  ["show-outlines", "showsOutlines"],
  ["show-doubt", "showsDoubt"],
]);

const size = find("size", HTMLInputElement);
const channels = find("channel", HTMLSelectElement);

/** @param {number} factor */
export function resizeBrush(factor) {
  const radius = factor > 1 ? Math.ceil(app.radius * factor) : Math.floor(app.radius * factor);
  set({ radius: clamp(radius, Number(size.min), Number(size.max)) });
}

/** @param {string} id @param {() => void} change */
function movesView(id, change) {
  button(id).onclick = () => {
    change();
    viewMoved();
  };
}

function renderButtons() {
  const sheet = app.state.sheets[app.photo];
  const hasLabels = Boolean(sheet?.isPainted || folder.photos[app.photo].labelled);
  for (const tool of TOOLS) button(`tool-${tool}`).ariaPressed = String(app.tool === tool);
  for (const [id, property] of SWITCHES) button(id).ariaPressed = String(app[property]);
  size.value = String(app.radius);
  button("undo").disabled = !sheet?.canUndo && app.unsaved === 0;
  button("redo").disabled = !sheet?.canRedo && app.unsaved === 0;
  button("clear").disabled = !hasLabels;
  button("complete").ariaPressed = String(Boolean(sheet?.isComplete));
  button("complete").disabled = Boolean(sheet?.isComplete);
  button("accept-all").disabled = button("tool-accept").disabled = !app.formula || !app.showsOutlines || app.showsDoubt;
  document.body.classList.toggle("labelling", isLabelling());
}

function renderPhoto() {
  const photo = folder.photos[app.photo];
  const figure = shownFigure();
  const { width, height } = figure ?? photo;
  const shown = figure?.isPage ? "Drag or scroll to read on" : "From the prompt";
  element("photo-name").textContent = element("photo-name").title = figure ? shown : photo.name;
  element("photo-size").textContent = width > 0 ? `${width} × ${height}` : "";
  const options = Array.from({ length: photo.channels }, (_, i) => make("option", {}, `Channel ${i + 1}`));
  channels.replaceChildren(make("option", {}, "Colour"), ...options);
  channels.selectedIndex = app.channel;
  channels.hidden = photo.channels <= 3 || figure !== null;
}

export function startToolbar() {
  for (const tool of TOOLS) button(`tool-${tool}`).onclick = () => set({ tool });
  for (const [id, property] of SWITCHES) button(id).onclick = () => set({ [property]: !app[property] });
  for (const tool of /** @type {const} */ (["undo", "redo", "complete", "clear"])) {
    button(tool).onclick = () => submit({ tool });
  }
  button("accept-all").onclick = () => submit({ tool: "accept-all", formula: outlines.shown?.version ?? 0 });
  button("previous").onclick = () => openPhoto(app.photo - 1);
  button("next").onclick = () => openPhoto(app.photo + 1);
  movesView("zoom-in", () => viewport.zoom(1.5));
  movesView("zoom-out", () => viewport.zoom(1 / 1.5));
  movesView("zoom", () => viewport.fit());
  size.oninput = () => set({ radius: size.valueAsNumber });
  channels.onchange = () => set({ channel: channels.selectedIndex });
  watch(
    () => [
      [app.tool, app.radius, app.photo, app.state.sheets[app.photo], app.unsaved, !app.formula, isLabelling()],
      SWITCHES.map(([, property]) => app[property]),
    ],
    renderButtons,
  );
  watch(() => [app.photo, shownFigure()?.id], renderPhoto);
}
