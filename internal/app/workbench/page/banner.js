// Messages that stay above the photo until they are dealt with.

import { isAbort, messageOf } from "./api.js";
import { element, make, sentence } from "./dom.js";

/** @type {Map<string, HTMLElement>} */
const banners = new Map();

/** @param {string} topic */
export function clearBanner(topic) {
  banners.get(topic)?.remove();
  banners.delete(topic);
}

/** Shows a message in the place of any other on its topic. Each choice closes it.
 * @param {string} topic @param {string} message @param {Record<string, () => void>} choices */
export function showBanner(topic, message, choices = {}) {
  if (banners.get(topic)?.firstChild?.textContent === message) return;
  clearBanner(topic);
  const buttons = Object.entries(choices).map(([label, choose]) => {
    const onclick = () => {
      clearBanner(topic);
      choose();
    };
    return make("button", { type: "button", onclick }, label);
  });
  const banner = make("div", { className: "banner", role: "alert" }, make("p", {}, message), ...buttons);
  banners.set(topic, banner);
  element("banners").append(banner);
}

/** @param {string} topic @param {string} message */
export function notify(topic, message) {
  showBanner(topic, message, { Close() {} });
}

/** @param {unknown} error */
export function complain(error) {
  if (!isAbort(error)) notify("complaint", sentence(messageOf(error)));
}
