// Saving the program, running it over the folder, and taking the results away.

import { get, messageOf, post } from "./api.js";
import { complain, notify } from "./banner.js";
import { button, count, element, find, make, sentence } from "./dom.js";
import { app, watch } from "./store.js";

const nameInput = find("program-name", HTMLInputElement);
const leastArea = find("least-area", HTMLInputElement);
const progress = find("progress", HTMLProgressElement);

let scoring = new AbortController();

/** Has a form do something, and show what goes wrong beneath it. @param {string} id @param {() => Promise<unknown>} act */
function onSubmit(id, act) {
  element(`${id}-form`).onsubmit = (event) => {
    event.preventDefault();
    element(`${id}-problem`).textContent = "";
    act().catch((error) => {
      element(`${id}-problem`).textContent = sentence(messageOf(error));
    });
  };
}

/** @param {Scores} scores */
function describe({ images, programs: [row] }) {
  const score = row.labels_are_marks ? `an F1 of ${row.f1.toFixed(3)}` : `a Dice of ${row.dice.toFixed(3)}`;
  return `It has ${score} on the labels of ${count(images, "photo")}.`;
}

async function renderScore() {
  scoring.abort();
  scoring = new AbortController();
  const { signal } = scoring;
  element("saved-score").textContent = "";
  if (!app.state.saved || app.tab !== "finish") return;
  const words = await get("saved/score", signal).then(describe, (error) => `It has no score: ${messageOf(error)}`);
  if (!signal.aborted) element("saved-score").textContent = words;
}

function renderSaved() {
  const { saved, run, freeName } = app.state;
  const isOld = saved && app.formula && saved.formula !== app.formula.id;
  nameInput.value ||= freeName;
  element("saved-file").textContent = saved ? `Saved as ${saved.file}.` : "";
  element("saved-old").textContent = isOld ? "The formula has changed since. Save again to use the new one." : "";
  button("save").disabled = !app.formula || Boolean(run?.running);
  button("save").classList.toggle("primary", !saved || Boolean(isOld));
  button("run").disabled = !saved;
  button("run").hidden = Boolean(run?.running);
  button("stop").hidden = !run?.running;
  for (const format of element("exports").querySelectorAll("button")) format.disabled = !saved;
}

function renderLeastArea() {
  leastArea.disabled = !app.formula;
  leastArea.valueAsNumber = app.formula?.leastArea ?? 0;
}

function renderRun() {
  const { run } = app.state;
  const isWritten = Boolean(run && !run.running && !run.problem);
  progress.hidden = !run?.running;
  element("tables").hidden = !isWritten;
  element("run-status").textContent = "";
  if (!run) return;
  progress.max = run.photos;
  progress.value = run.done;
  const done = `${run.done.toLocaleString("en")} of ${count(run.photos, "photo")}`;
  const outcome = isWritten ? `Done. The files are in ${run.folder}.` : `${done}. ${sentence(run.problem)}`;
  element("run-status").textContent = [outcome, ...run.warnings].join(" ");
}

function renderCommands() {
  const lines = app.state.commands.flatMap(({ purpose, line }) => [
    make("span", { className: "comment" }, `# ${purpose}\n`),
    `${line}\n`,
  ]);
  element("commands").replaceChildren(...lines);
}

async function copyCommands() {
  await navigator.clipboard.writeText(app.state.commands.map(({ line }) => `${line}\n`).join(""));
  button("copy").textContent = "Copied";
  setTimeout(() => button("copy").replaceChildren("Copy"), 1500);
}

/** @param {string} format */
async function download(format) {
  /** @type {Export} */
  const { name, content, warnings } = await get(`saved/exports/${format}?photo=${app.photo}`);
  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (warnings.length > 0) notify("export", warnings.map(sentence).join(" "));
}

export function startFinish() {
  onSubmit("save", () => post(`formulas/${app.formula?.id}/save`, { name: nameInput.value.trim() }));
  onSubmit("run", () =>
    post("run", {
      pixelSize: find("pixel-size", HTMLInputElement).value.trim(),
      masks: find("masks", HTMLInputElement).checked,
    }),
  );
  leastArea.onchange = () =>
    post(`formulas/${app.formula?.id}/least-area`, { pixels: Math.max(leastArea.valueAsNumber || 0, 0) }).catch(
      complain,
    );
  button("stop").onclick = () => post("run/stop").catch(complain);
  button("copy").onclick = () => copyCommands().catch(complain);
  for (const format of element("exports").querySelectorAll("button")) {
    format.onclick = () => download(format.value).catch(complain);
  }
  watch(() => [app.state.saved, app.formula?.id, app.state.run?.running], renderSaved);
  watch(() => [app.state.saved, app.tab === "finish"], renderScore);
  watch(() => app.formula?.leastArea, renderLeastArea);
  watch(() => app.state.run, renderRun);
  watch(() => app.state.commands, renderCommands);
}
