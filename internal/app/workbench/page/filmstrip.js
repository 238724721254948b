// The folder's photos as thumbnails. Only those in sight are fetched, one at a time, so a stroke never waits for them.

import { getBlob } from "./api.js";
import { count, element, make } from "./dom.js";
import { app, folder, openPhoto, watch } from "./store.js";

const strip = element("filmstrip");

const frames = folder.photos.map(({ name }, i) => {
  const frame = make(
    "button",
    { type: "button", className: "frame", title: name, tabIndex: -1, value: String(i) },
    make("span", { className: "thumbnail" }),
    make("span", { className: "clipped" }, name.slice(name.lastIndexOf("/") + 1)),
  );
  frame.onclick = () => openPhoto(i);
  return frame;
});

/** @type {Set<HTMLButtonElement>} Those in sight that have no thumbnail yet. */
const wanted = new Set();
let isLoading = false;

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!(target instanceof HTMLButtonElement)) continue;
      if (isIntersecting) wanted.add(target);
      else wanted.delete(target);
    }
    loadThumbnails();
  },
  { root: strip, rootMargin: "200px" },
);

async function loadThumbnails() {
  if (isLoading) return;
  isLoading = true;
  for (const frame of wanted) {
    wanted.delete(frame);
    observer.unobserve(frame);
    const jpeg = await getBlob(`photos/${frame.value}/thumbnail`).catch(() => null); // the state tells why
    if (jpeg) frame.firstElementChild?.append(make("img", { src: URL.createObjectURL(jpeg), alt: "" }));
  }
  isLoading = false;
}

/** @param {number} i */
function markOf(i) {
  if (app.state.broken[i]) return "broken";
  return app.state.sheets[i]?.isPainted || folder.photos[i].labelled ? "labelled" : "";
}

function renderMarks() {
  const marks = frames.map((_, i) => markOf(i));
  frames.forEach((frame, i) => {
    if (frame.dataset.mark === marks[i]) return;
    frame.dataset.mark = marks[i];
    frame.ariaLabel = [folder.photos[i].name, marks[i]].filter(Boolean).join(", ");
  });
  const labelled = marks.filter((mark) => mark === "labelled").length;
  element("tally").textContent = `${count(frames.length, "photo")}, ${labelled.toLocaleString("en")} labelled`;
}

function renderCurrent() {
  const hadFocus = strip.contains(document.activeElement);
  for (const old of strip.querySelectorAll("[aria-current=true]"))
    Object.assign(old, { ariaCurrent: null, tabIndex: -1 });
  const frame = Object.assign(frames[app.photo], { ariaCurrent: "true", tabIndex: 0 });
  frame.scrollIntoView({ block: "nearest" });
  if (hadFocus) frame.focus();
  history.replaceState(null, "", `#${app.photo + 1}`);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const to = { ArrowUp: app.photo - 1, ArrowDown: app.photo + 1, Home: 0, End: frames.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  openPhoto(to);
}

export function startFilmstrip() {
  for (const frame of frames) {
    strip.append(frame);
    observer.observe(frame);
  }
  strip.onkeydown = onKeyDown;
  watch(() => [app.state.broken, app.state.sheets], renderMarks);
  watch(() => app.photo, renderCurrent);
}
