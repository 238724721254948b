// How learning stands: its phase, the score, what to do next, and the photo that would teach it most.

import { get, post } from "./api.js";
import { complain } from "./banner.js";
import { button, count, element, sentence } from "./dom.js";
import { app, folder, isLabelling, openPhoto, watch } from "./store.js";

/** @type {{ formula: number, photo: Promise<number>, request: AbortController } | null} */
let offer = null;

function status() {
  const { phase, generation, photos } = app.state.learning;
  const from = count(photos, "labelled photo");
  return {
    "needs-target": "Waiting for labels",
    "needs-background": "Waiting for some background",
    failed: "Nothing can be learnt",
    fitting: "Fitting the weights…",
    searching: `Searching, generation ${generation + 1}`,
    paused: "The search is paused",
    finished: `Learnt from ${from}`,
  }[phase];
}

function renderStatus() {
  const { phase, paused, problem, score, formula } = app.state.learning;
  const hasScore = formula !== null && score.formula > 0 && !score.problem;
  element("learning").dataset.phase = phase;
  element("status").textContent = status();
  element("score").textContent = hasScore ? score.dice.toFixed(3) : "–";
  element("score").classList.toggle("stale", score.formula !== formula?.id);
  const unscored = score.formula === formula?.id && score.problem ? `No score: ${score.problem}` : "";
  element("learning-problem").textContent = sentence(problem) || unscored;
  button("pause").textContent = paused ? "Search on" : "Pause";
  button("pause").hidden = !paused && phase !== "searching";
  button("refit").hidden = phase !== "paused";
}

function hint() {
  const { phase } = app.state.learning;
  const target = folder.generated ? "one of the large violet cells" : "something that you want to find";
  const rest = folder.generated ? "some pink cells, a dark speck and the gaps between them" : "what is not wanted";
  if (phase === "needs-target") return `Paint a stroke inside ${target}.`;
  if (phase === "needs-background") return `Now choose background, or press 0, and paint across ${rest}.`;
  return "";
}

function renderHint() {
  element("hint").textContent = hint();
  element("hint").hidden = !hint() || !isLabelling();
}

/** Returns the photo where the formula is least sure, and asks only once for each formula. @param {number} formula */
function leastSure(formula) {
  if (offer?.formula !== formula) {
    offer?.request.abort();
    const request = new AbortController();
    offer = { formula, request, photo: get(`formulas/${formula}/least-sure`, request.signal) };
  }
  return offer.photo;
}

/** @param {number} formula */
async function renderOffer(formula) {
  const photo = await leastSure(formula).catch(() => -1); // the button tells why, if it is pressed
  if (offer?.formula === formula) element("offered").textContent = folder.photos[photo]?.name ?? "";
}

function prepareOffer() {
  const { phase, formula } = app.state.learning;
  element("offered").textContent = "";
  element("offer").hidden = !formula || folder.photos.length < 2;
  if (phase === "fitting") {
    offer?.request.abort();
    offer = null;
  }
  if (formula && phase === "finished" && folder.photos.length > 1) renderOffer(formula.id);
}

async function openLeastSure() {
  if (!app.formula || button("least-sure").ariaBusy === "true") return;
  button("least-sure").ariaBusy = "true";
  await leastSure(app.formula.id).then(openPhoto, complain);
  button("least-sure").ariaBusy = "false";
}

export function startLearning() {
  button("pause").onclick = () => post("search", { paused: !app.state.learning.paused }).catch(complain);
  button("refit").onclick = () => post("refit").catch(complain);
  button("least-sure").onclick = openLeastSure;
  watch(() => app.state.learning, renderStatus);
  watch(() => [hint(), isLabelling()], renderHint);
  watch(() => [app.state.learning.phase, app.state.learning.formula?.id], prepareOffer);
}
