// The formula as sentences. Pointing at one shows its map, and each shows the points that it gives under the pointer.

import { post } from "./api.js";
import { complain } from "./banner.js";
import { element, make, refill, sentence, signed, swatch } from "./dom.js";
import { app, colourOf, set, watch } from "./store.js";

const list = element("sums");

/** @type {{ cell: HTMLElement, text: (values: number[]) => string }[]} */
let readings = [];

/** The search does not change the sentences under the eyes of one who is pointing at them. */
function followSearch() {
  const { formula, phase, paused } = app.state.learning;
  const isHeld = app.pointed !== null && !paused && formula !== null && phase !== "fitting";
  if (!isHeld && formula?.id !== app.formula?.id) set({ formula, showsSaved: false });
}

/** @param {(values: number[]) => string} text */
function reading(text) {
  const cell = make("span", { className: "reading" });
  readings.push({ cell, text });
  return cell;
}

/** @param {HTMLElement} row @param {number} map @param {string} caption */
function showsMap(row, map, caption) {
  const point = () => set({ pointed: { map, caption } });
  const unpoint = () => set({ pointed: null });
  row.addEventListener("pointerenter", point);
  row.addEventListener("pointerleave", unpoint);
  row.addEventListener("focusin", () => row.matches(":focus-visible, :has(:focus-visible)") && point());
  row.addEventListener("focusout", unpoint);
  return row;
}

/** @param {Formula} formula */
function switchTerms(formula) {
  const off = [...list.querySelectorAll("input")].filter((box) => !box.checked).map((box) => Number(box.value));
  set({ pointed: null });
  post(`formulas/${formula.id}/terms`, { off }).catch(complain);
}

/** @param {Formula} formula @param {Term} term */
function termRow(formula, term) {
  const [, weight, words] = /^(\S*) ?(.*)$/s.exec(term.sentence) ?? [];
  const box = make("input", { type: "checkbox", id: `term-${term.map}`, value: String(term.map), checked: !term.off });
  box.addEventListener("change", () => switchTerms(formula));
  const row = make(
    "label",
    { className: term.off ? "term off" : "term" },
    box,
    make("span", { className: term.weight < 0 ? "weight loss" : "weight gain" }, weight.replace("-", "−")),
    make("span", {}, words),
    reading((values) => (term.off ? "" : signed(values[term.map], 1))),
  );
  const caption = term.weight < 0 ? "Blue where this term takes points away" : "Orange where this term gives points";
  return showsMap(row, term.map, caption);
}

/** @param {Sum} sum */
function biasRow(sum) {
  const weight = make("span", { className: "weight" }, signed(sum.bias, 1));
  const points = reading(() => signed(sum.bias, 1));
  return make("div", { className: "term" }, make("span"), weight, make("span", {}, "everywhere"), points);
}

/** @param {Formula} formula @param {Sum} sum */
function section(formula, sum) {
  /** @param {number[]} values */
  const total = (values) => {
    const points = `${signed(values[sum.total], 1)} points`;
    return sum.isChance ? `${points}, a chance of ${Math.round(100 * values[sum.total + 1])}%` : points;
  };
  const name = sum.class ? [swatch(colourOf(sum.class)), sum.class] : [sentence(sum.title)];
  const heading = make("h3", { id: `sum-${sum.total}`, tabIndex: 0 }, ...name, reading(total));
  if (sum.isChance) showsMap(heading, sum.total + 1, "Orange where the chance is high");
  else showsMap(heading, sum.total, "Orange where the sum is above 0, and blue where it is below");
  const bias = sum.bias === 0 ? [] : [biasRow(sum)];
  return make("section", {}, heading, ...sum.terms.map((term) => termRow(formula, term)), ...bias);
}

function render() {
  const { formula } = app;
  readings = [];
  element("no-formula").hidden = formula !== null;
  element("formula-note").hidden = formula === null;
  const classesFirst = formula?.sums.toSorted((a, b) => Number(!a.class) - Number(!b.class)) ?? [];
  refill(list, formula ? classesFirst.map((sum) => section(formula, sum)) : []);
  if (app.pointed && !list.matches(":hover, :focus-within")) set({ pointed: null });
  renderPoints();
}

function renderPoints() {
  const points = app.points?.formula === app.formula?.id ? app.points : null;
  for (const { cell, text } of readings) cell.textContent = points ? text(points.values) : "";
  element("formula-note").textContent = points
    ? `The points that the pixel at ${points.x}, ${points.y} gets.`
    : "Point at a term to see its map, or at the photo to see a pixel's points.";
}

export function startFormula() {
  watch(() => [app.state.learning.formula?.id, app.state.learning.paused, app.pointed], followSearch);
  watch(() => [app.formula?.id, app.state.classes], render);
  watch(() => app.points, renderPoints);
}
