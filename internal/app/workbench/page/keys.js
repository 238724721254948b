// The keys. Each presses the button whose data-key names it, so the list of keys cannot go out of date.

import { button, element, find, make } from "./dom.js";
import { canvas } from "./stage.js";
import { resizeBrush } from "./toolbar.js";

/** Returns a key as data-key writes it, such as "B", "Shift+A" or "Ctrl+Z". @param {KeyboardEvent} event */
function nameOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (altKey && !ctrlKey && code.startsWith("Digit")) return `Alt+${code.slice(-1)}`;
  const isLetter = /^[a-z]$/i.test(key);
  const control = (ctrlKey && !altKey) || metaKey ? "Ctrl+" : ""; // Ctrl with Alt is AltGr, which types brackets
  if (!isLetter) return control + key;
  return `${control}${altKey ? "Alt+" : ""}${shiftKey ? "Shift+" : ""}${key.toUpperCase()}`;
}

const buttons = () => [...document.querySelectorAll("button")].filter((b) => b.dataset.key);

/** @param {HTMLButtonElement} b */
const keysOf = (b) => b.dataset.key?.split(" ") ?? [];

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const name = nameOf(event);
  const isTyping =
    event.target instanceof Element && event.target.matches("textarea, select, input[type=text], input[type=number]");
  if (name === "Escape") canvas.focus();
  if (isTyping && !/^Alt\+\d$/.test(name)) return;
  if (name === "[" || name === "]") resizeBrush(name === "]" ? 1.25 : 0.8);
  const pressed = buttons().find((b) => keysOf(b).includes(name) && b.offsetParent !== null);
  if (!pressed) return;
  event.preventDefault();
  pressed.click();
}

export function startKeys() {
  for (const b of buttons().filter((b) => b.title)) {
    const [key] = keysOf(b);
    element("key-list").append(make("div", {}, make("dt", {}, make("kbd", {}, key)), make("dd", {}, b.title)));
    if (!b.textContent.trim()) b.ariaLabel = b.title;
    b.title += ` (${key})`;
  }
  button("keys").onclick = () => find("keys-dialog", HTMLDialogElement).showModal();
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  }
  addEventListener("keydown", onKeyDown);
}
