// The formula as a script. An edit takes effect as soon as it is sound, and until then its fault is marked.

import { latestOnly, messageOf, post } from "./api.js";
import { button, element, find } from "./dom.js";
import { highlight } from "./highlight.js";
import { app, watch } from "./store.js";

/** How long typing must rest before the script is tried, in milliseconds. */
const RESTING = 400;

const editor = find("script", HTMLTextAreaElement);
const colours = element("script-colours");
const inTurn = latestOnly();

/** @type {Fault | null} */
let fault = null;
/** The text has been typed in, and has not become the formula. */
let isDirty = false;
/** The formula that the text stands for. */
let shown = 0;
let resting = 0;

function render() {
  colours.replaceChildren(...highlight(editor.value, fault), "\n");
  element("script-problem").hidden = !fault;
  if (!fault) return;
  const line = editor.value.slice(0, fault.start).split("\n").length;
  const place = fault.end > 0 ? `Line ${line}: ` : "";
  element("script-fault").textContent = place + [fault.message, fault.hint].filter(Boolean).join("; ");
}

async function apply() {
  const script = editor.value;
  /** @type {{ formula: number, fault: Fault | null }} */
  const result = await post("formulas", { script }).catch((error) => ({
    formula: 0,
    fault: { message: messageOf(error), hint: "", start: 0, end: 0 },
  }));
  if (script !== editor.value) return;
  fault = result.fault;
  isDirty = fault !== null;
  shown = result.formula;
  render();
}

function onInput() {
  isDirty = true;
  fault = null;
  render();
  clearTimeout(resting);
  resting = setTimeout(() => inTurn(apply), RESTING);
}

/** Shows a newer formula, unless that would move the text under the cursor or lose an edit. */
function follow() {
  const { formula } = app;
  const isOld = formula ? formula.id > shown : editor.value !== "";
  if (app.tab !== "script" || isDirty || document.activeElement === editor || !isOld) return;
  shown = formula?.id ?? 0;
  editor.value = formula?.script ?? "";
  render();
}

function showFault() {
  editor.setSelectionRange(fault?.start ?? 0, fault?.start ?? 0);
  editor.focus({ preventScroll: true });
  colours.querySelector(".fault")?.scrollIntoView({ block: "center" });
}

function discard() {
  clearTimeout(resting);
  fault = null;
  isDirty = false;
  shown = 0;
  follow();
  render();
}

export function startScript() {
  editor.oninput = onInput;
  editor.onblur = follow;
  button("script-show").onclick = showFault;
  button("script-discard").onclick = discard;
  watch(() => [app.formula?.id, app.tab], follow);
}
