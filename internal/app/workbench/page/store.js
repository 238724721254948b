// What this tab shows. A module changes it with `set`, and follows it with `watch`.

import { get } from "./api.js";

/** @type {[Folder, State]} */
const [openFolder, firstState] = await Promise.all([get("folder"), get("state?seen=0")]);

export const folder = openFolder;

/** The name of the background, where a class is wanted. */
export const BACKGROUND = "";

function firstPhoto() {
  const named = Number(location.hash.slice(1)) - 1;
  if (folder.photos[named]) return named;
  const sound = folder.photos.findIndex((_, i) => !firstState.broken[i]);
  return Math.max(sound, 0);
}

export const app = {
  state: firstState,
  isConnected: true,
  /** The formula on show, which waits for the reader while the search goes on. */
  formula: firstState.learning.formula,
  photo: firstPhoto(),
  channel: 0,
  tab: /** @type {"formula" | "script" | "prompt" | "finish"} */ ("formula"),
  tool: /** @type {Tool} */ ("brush"),
  className: firstState.classes[0].name,
  /** Of the brush, in the screen's pixels. */
  radius: 7,
  showsLabels: true,
  showsOutlines: true,
  showsDoubt: false,
  /** The outlines are those of the saved program, whose results are being browsed. */
  showsSaved: false,
  /** The term or the sum that is pointed at. */
  pointed: /** @type {{ map: number, caption: string } | null} */ (null),
  /** The pixel under the pointer. */
  pixel: /** @type {Point | null} */ (null),
  points: /** @type {PixelPoints & { formula: number } | null} */ (null),
  figure: /** @type {Figure | null} */ (null),
  /** How many edits the server has yet to save. */
  unsaved: 0,
  isDrawing: false,
};

/** @type {(() => void)[]} */
const watchers = [];
let isScheduled = false;

/** @param {Partial<typeof app>} changes */
export function set(changes) {
  Object.assign(app, changes);
  if (isScheduled) return;
  isScheduled = true;
  queueMicrotask(() => {
    isScheduled = false;
    for (const watcher of watchers) watcher();
  });
}

/** Calls render now, and whenever what select returns has changed.
 * @param {() => unknown} select @param {() => void} render */
export function watch(select, render) {
  /** @type {string | undefined} */
  let seen = "never";
  const watcher = () => {
    const now = JSON.stringify(select());
    if (now === seen) return;
    seen = now;
    render();
  };
  watchers.push(watcher);
  watcher();
}

/** @param {number} photo */
export function openPhoto(photo) {
  if (folder.photos[photo]) set({ photo, channel: 0, figure: null, pixel: null, points: null });
}

/** Reports whether the photo on show can be painted on. */
export const isLabelling = () => (app.tab === "formula" || app.tab === "script") && !app.state.broken[app.photo];

/** Returns the prompt's picture, if that stands in the place of the photo. */
export const shownFigure = () => (app.tab === "prompt" ? app.figure : null);

/** @param {string} name */
export function colourOf(name) {
  return app.state.classes.find((c) => c.name === name)?.colour ?? folder.background;
}
