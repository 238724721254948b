// What surrounds the work: the title bar, the theme and the tabs.

import { notify } from "./banner.js";
import { button, element } from "./dom.js";
import { app, folder, set, watch } from "./store.js";

const TABS = /** @type {const} */ (["formula", "script", "prompt", "finish"]);

function renderTabs() {
  document.body.dataset.tab = app.tab;
  for (const tab of TABS) {
    button(`tab-${tab}`).ariaSelected = String(tab === app.tab);
    element(`panel-${tab}`).hidden = tab !== app.tab;
  }
  element("learning").hidden = app.tab === "prompt" || app.tab === "finish";
  if (app.tab === "prompt") element("entry").focus();
}

function saveStatus() {
  if (app.unsaved > 0) return app.isConnected ? "Not saved yet" : "Not saved";
  return Object.values(app.state.sheets).some((sheet) => sheet?.isPainted) ? "Labels saved" : "";
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  sessionStorage.setItem("theme", root.dataset.theme);
}

export function startFrame() {
  document.title = `${folder.name} – dorsal`;
  element("folder").textContent = folder.name;
  element("folder").title = folder.path;
  document.documentElement.dataset.theme = sessionStorage.getItem("theme") ?? "";
  button("theme").onclick = switchTheme;
  button("widen").onclick = () => {
    button("widen").ariaPressed = String(document.body.classList.toggle("wide"));
  };
  for (const tab of TABS) button(`tab-${tab}`).onclick = () => set({ tab, pointed: null });
  for (const notice of folder.notices) notify(notice, notice);
  watch(() => app.tab, renderTabs);
  watch(saveStatus, () => {
    element("save-status").textContent = saveStatus();
    element("save-status").classList.toggle("unsaved", app.unsaved > 0);
  });
}
