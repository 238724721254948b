// The table of a run over the folder. A row opens its photo, with the saved program's outlines.

import { get, latestOnly } from "./api.js";
import { complain } from "./banner.js";
import { element, find, make, swatch } from "./dom.js";
import { app, colourOf, folder, openPhoto, set, watch } from "./store.js";

const rows = find("result-rows", HTMLTableSectionElement);
const inTurn = latestOnly();

/** The folder of the run that the rows are of. */
let tabled = "";

/** @param {PhotoResult} result */
function cells({ counts, shares, problem }) {
  if (!counts || !shares) return [make("td", { colSpan: 99, className: "problem", title: problem }, "not read")];
  return counts.flatMap((n, i) => [make("td", {}, String(n)), make("td", {}, `${(100 * shares[i]).toFixed(1)}%`)]);
}

/** @param {PhotoResult} result */
function row(result) {
  const name = make("td", { className: "clipped" }, folder.photos[result.photo].name);
  const onclick = () => {
    openPhoto(result.photo);
    set({ showsSaved: true });
  };
  return make("tr", { onclick }, name, ...cells(result));
}

/** @param {Run | null} run */
function begin(run) {
  tabled = run?.folder ?? "";
  rows.replaceChildren();
  element("results").hidden = !run;
  const columns = run?.classes.flatMap((name) => [
    make("th", {}, swatch(colourOf(name)), name),
    make("th", {}, "area"),
  ]);
  element("result-columns").replaceChildren(make("th", {}, "Photo"), ...(columns ?? []));
}

async function load() {
  const { run } = app.state;
  if ((run?.folder ?? "") !== tabled) begin(run);
  if (!run || run.done <= rows.rows.length) return;
  /** @type {PhotoResult[]} */
  const results = await get(`run/results?from=${rows.rows.length}`);
  for (const result of results) rows.append(row(result));
  markCurrent();
}

function markCurrent() {
  rows.querySelector("[aria-current]")?.removeAttribute("aria-current");
  rows.rows[app.photo]?.setAttribute("aria-current", "true");
}

export function startResults() {
  watch(
    () => [app.state.run?.folder, app.state.run?.done],
    () => inTurn(load).catch(complain),
  );
  watch(
    () => app.photo,
    () => {
      markCurrent();
      rows.rows[app.photo]?.scrollIntoView({ block: "nearest" });
    },
  );
}
