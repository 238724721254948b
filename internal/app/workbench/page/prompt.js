// The REPL's prompt. The server runs each entry in the terminal's own session code, and says what may be completed.

import { latestOnly, messageOf, post, withQuery } from "./api.js";
import { complain } from "./banner.js";
import { button, element, find, make } from "./dom.js";
import { highlight } from "./highlight.js";
import { app, set, watch } from "./store.js";

const MOST_CHOICES = 60;

const input = find("entry", HTMLTextAreaElement);
const log = element("log");
const inTurn = latestOnly();

/** @type {string[]} */
const entries = JSON.parse(sessionStorage.getItem("entries") ?? "[]");
/** The place among the entries of the one that is recalled. Past the last, it is the draft. */
let recalled = entries.length;
let draft = "";
let isTouring = false;

/** @returns {Promise<Assistance>} */
function assist() {
  const cursor = input.selectionStart;
  return post("prompt/assist", { before: input.value.slice(0, cursor), after: input.value.slice(cursor) });
}

async function showHint() {
  if (!input.readOnly) element("usage").textContent = (await assist().catch(() => null))?.hint ?? "";
}

function onInput() {
  input.rows = Math.min(input.value.split("\n").length, 10);
  element("choices").replaceChildren();
  inTurn(showHint);
}

/** Types text in the place of so many characters before the cursor. @param {string} text @param {number} replaced */
function type(text, replaced = 0) {
  input.setRangeText(text, input.selectionStart - replaced, input.selectionEnd, "end");
  input.focus();
  onInput();
}

/** @param {string} text */
function setEntry(text) {
  input.select();
  type(text);
}

/** @param {string[]} words */
function commonStart([first, ...rest]) {
  let start = first;
  while (rest.some((word) => !word.startsWith(start))) start = start.slice(0, -1);
  return start;
}

async function complete() {
  const typed = input.value;
  const { word, choices } = await assist();
  if (choices.length === 0 || typed !== input.value) return;
  const start = commonStart(choices);
  const standing = start.length >= word.length ? start : word;
  type(standing, word.length);
  if (choices.length === 1) return;
  const buttons = choices
    .slice(0, MOST_CHOICES)
    .map((choice) =>
      make("button", { type: "button", tabIndex: -1, onclick: () => type(choice, standing.length) }, choice),
    );
  element("choices").replaceChildren(...buttons, choices.length > MOST_CHOICES ? "…" : "");
}

/** @param {Figure} figure */
function thumbnail(figure) {
  const { id, width, height } = figure;
  const scale = Math.min(240 / Math.max(width, height), 1);
  const size = { width: Math.ceil(scale * width), height: Math.ceil(scale * height) };
  const src = withQuery(`figures/${id}/pixels`, { x0: 0, y0: 0, x1: width, y1: height, ...size });
  const picture = make("img", { src, alt: "Show this picture", ...size });
  return make("button", { type: "button", className: "figure", onclick: () => set({ figure }) }, picture);
}

/** @param {Answer} answer */
function show({ blocks }) {
  for (const { text = "", isNote, figure } of blocks) {
    if (figure) set({ figure });
    log.append(figure ? thumbnail(figure) : make("pre", { className: isNote ? "note" : "" }, text));
  }
}

/** @param {string} text */
function remember(text) {
  if (text && entries.at(-1) !== text) entries.push(text);
  recalled = entries.length;
  sessionStorage.setItem("entries", JSON.stringify(entries.filter((entry) => entry.length < 10_000).slice(-200)));
}

/** @param {boolean} isRunning */
function setRunning(isRunning) {
  input.readOnly = isRunning;
  button("interrupt").hidden = !isRunning;
  log.scrollTop = log.scrollHeight;
}

/** @param {string} text */
async function enter(text) {
  if (input.readOnly) return;
  remember(text);
  if (text) log.append(make("pre", { className: "echo" }, ...highlight(text)));
  setEntry("");
  setRunning(true);
  /** @type {Answer} */
  const answer = await post("prompt/enter", { text, photo: app.photo, formula: app.formula?.id ?? 0 }).catch(
    (error) => ({
      blocks: [{ text: messageOf(error), isNote: true }],
      next: "",
    }),
  );
  show(answer);
  setRunning(false);
  isTouring = answer.next !== "";
  if (isTouring) setEntry(answer.next);
}

/** Runs a whole entry, and begins a new line in any other. @param {boolean} mayRun */
async function onEnter(mayRun) {
  const { finished, indent } = await assist();
  if (finished && mayRun) await enter(input.value.trim());
  else type(`\n${indent}`);
}

/** @param {number} step */
function recall(step) {
  if (recalled === entries.length) draft = input.value;
  recalled = Math.min(Math.max(recalled + step, 0), entries.length);
  setEntry(entries[recalled] ?? draft);
}

function abandon() {
  if (input.readOnly) post("prompt/stop").catch(complain);
  else if (isTouring) enter("");
  else setEntry("");
}

/** Returns what a key does, if it is not the browser's to handle. @param {KeyboardEvent} event */
function commandOf({ key, ctrlKey, shiftKey, isComposing }) {
  const [before, after] = [input.value.slice(0, input.selectionStart), input.value.slice(input.selectionEnd)];
  if (ctrlKey && key === "c" && input.selectionStart === input.selectionEnd) return abandon;
  if (input.readOnly || isComposing) return null;
  if (key === "Enter") return () => onEnter(!shiftKey).catch(complain);
  if (key === "Tab" && !shiftKey && before.trim()) return () => complete().catch(complain);
  if (key === "ArrowUp" && !before.includes("\n")) return () => recall(-1);
  if (key === "ArrowDown" && !after.includes("\n")) return () => recall(1);
  return null;
}

export function startPrompt() {
  input.oninput = onInput;
  input.onkeydown = (event) => {
    const command = commandOf(event);
    if (command) event.preventDefault();
    command?.();
  };
  button("interrupt").onclick = abandon;
  for (const example of element("examples").querySelectorAll("button")) {
    example.onclick = () => enter(example.textContent);
  }
  watch(
    () => !app.formula,
    () => {
      button("example-painted").disabled = !app.formula;
    },
  );
}
