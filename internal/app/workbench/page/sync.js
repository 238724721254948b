// Follows the server's state, which every tab shares.

import { get } from "./api.js";
import { clearBanner, showBanner } from "./banner.js";
import { app, BACKGROUND, set } from "./store.js";

/** @param {State} state */
function receive(state) {
  const isKnown = app.className === BACKGROUND || state.classes.some((c) => c.name === app.className);
  const place = app.state.classes.findIndex((c) => c.name === app.className);
  const className = isKnown ? app.className : (state.classes[place] ?? state.classes[0]).name;
  set({ state, className, isConnected: true });
}

/** A hidden tab holds no connection, since a browser allows only six to one server. */
function untilVisible() {
  return new Promise((resolve) => {
    if (document.hidden) document.addEventListener("visibilitychange", resolve, { once: true });
    else resolve(null);
  });
}

export async function followState() {
  for (;;) {
    await untilVisible();
    try {
      receive(await get(`state?seen=${app.isConnected ? app.state.version : 0}`));
      clearBanner("connection");
    } catch {
      set({ isConnected: false });
      const advice = "What was saved is safe. Start dorsal workbench again, and open the address that it prints.";
      showBanner("connection", `The workbench has stopped, or cannot be reached. ${advice}`);
    }
    await new Promise((resolve) => setTimeout(resolve, app.isConnected ? 15 : 1500));
  }
}
