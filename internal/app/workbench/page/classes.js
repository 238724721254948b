// The classes that can be painted, and the dialog that names them.

import { messageOf, post } from "./api.js";
import { button, element, find, make, refill, sentence, swatch } from "./dom.js";
import { app, BACKGROUND, colourOf, set, watch } from "./store.js";

const dialog = find("class-dialog", HTMLDialogElement);
const nameInput = find("class-name", HTMLInputElement);

/** The class that the dialog renames, or "" if it adds one. */
let renaming = "";
/** A class that was just added, to be chosen once the state has it. */
let awaited = "";

/** @param {string} className */
function choose(className) {
  const paints = ["brush", "box", "click"].includes(app.tool);
  set({ className, tool: paints ? app.tool : "brush" });
}

/** @param {string} name @param {number} number */
function chip(name, number) {
  const label = name === BACKGROUND ? "background" : name;
  const chosen = make(
    "button",
    { type: "button", id: `class-${number}`, className: "chip", ariaPressed: String(name === app.className) },
    swatch(colourOf(name)),
    make("span", { className: "clipped" }, label),
  );
  chosen.onclick = () => choose(name);
  if (name !== BACKGROUND) chosen.ondblclick = () => ask(name);
  if (number <= 9) {
    chosen.dataset.key = String(number);
    chosen.append(make("kbd", {}, String(number)));
  }
  return chosen;
}

function render() {
  const chips = app.state.classes.map(({ name }, i) => chip(name, i + 1));
  refill(element("classes"), [chip(BACKGROUND, 0), ...chips]);
  button("rename-class").disabled = app.className === BACKGROUND;
  if (app.state.classes.some(({ name }) => name === awaited)) {
    choose(awaited);
    awaited = "";
  }
}

/** @param {string} name */
function ask(name) {
  renaming = name;
  element("class-title").textContent = name ? "Rename the class" : "A new class";
  element("class-problem").textContent = "";
  button("remove-class").hidden = !name;
  nameInput.value = name;
  dialog.showModal();
  nameInput.select();
}

/** @param {string} to the new name, or "" to remove the class */
async function change(to) {
  try {
    awaited = to;
    await post("classes", { from: renaming, to });
    dialog.close();
  } catch (error) {
    awaited = "";
    element("class-problem").textContent = sentence(messageOf(error));
  }
}

export function startClasses() {
  button("add-class").onclick = () => ask("");
  button("rename-class").onclick = () => ask(app.className);
  button("remove-class").onclick = () => change("");
  element("class-form").onsubmit = (event) => {
    event.preventDefault();
    if (nameInput.value.trim()) change(nameInput.value.trim());
  };
  watch(() => [app.state.classes, app.className], render);
}
