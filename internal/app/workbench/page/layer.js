// One picture of the stack on the canvas. The server draws it; the page only places it.

import { getBlob, latestOnly, Refusal, withQuery } from "./api.js";

/**
 * @typedef {object} Wanted
 * @property {string} subject what it covers, such as one photo. A request for another subject is abandoned
 * @property {string} [aspect] what it shows of that. An old picture stays up while only the view or the version changes
 * @property {number} [version]
 * @property {string} path
 * @property {Box} query
 */

export class Layer {
  /** @type {Wanted | null} */ #wanted = null;
  /** @type {(Wanted & { bitmap: ImageBitmap }) | null} */ #loaded = null;
  #requests = new AbortController();
  #inTurn = latestOnly();
  #failed = "";
  #onChange;
  /** Why the server would not draw what is wanted. */
  problem = "";

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Wanted | null} wanted */
  want(wanted) {
    if (keyOf(wanted) === keyOf(this.#wanted)) return;
    if (wanted?.subject !== this.#wanted?.subject) {
      this.#requests.abort();
      this.#requests = new AbortController();
    }
    this.#wanted = wanted;
    this.problem = "";
    if (wanted) this.#inTurn(() => this.#load());
  }

  async #load() {
    const wanted = this.#wanted;
    if (!wanted || keyOf(wanted) === keyOf(this.#loaded)) return;
    const { signal } = this.#requests;
    try {
      const bitmap = await createImageBitmap(await getBlob(withQuery(wanted.path, wanted.query), signal));
      this.#loaded?.bitmap.close();
      this.#loaded = { ...wanted, bitmap };
    } catch (error) {
      if (signal.aborted || wanted !== this.#wanted) return;
      this.#failed = keyOf(wanted);
      this.#loaded = null;
      this.problem = error instanceof Refusal ? error.message : "";
    }
    this.#onChange();
  }

  /** The picture that is drawn, which may be of an earlier view or version than is wanted. */
  get shown() {
    const [loaded, wanted] = [this.#loaded, this.#wanted];
    return loaded && wanted && loaded.subject === wanted.subject && loaded.aspect === wanted.aspect ? loaded : null;
  }

  get isLoading() {
    const key = keyOf(this.#wanted);
    return key !== "" && key !== keyOf(this.#loaded) && key !== this.#failed;
  }

  /** @param {CanvasRenderingContext2D} context in the picture's pixels */
  draw(context) {
    if (!this.shown) return;
    const { bitmap, query: box } = this.shown;
    const enlargement = (context.getTransform().a * (box.x1 - box.x0)) / bitmap.width;
    context.imageSmoothingEnabled = enlargement < 3 * devicePixelRatio;
    context.drawImage(bitmap, box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0);
  }
}

/** @param {Wanted | null} wanted */
function keyOf(wanted) {
  return wanted ? `${withQuery(wanted.path, wanted.query)} ${wanted.version}` : "";
}
