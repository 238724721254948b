// Zoom and pan: where a picture lies on the canvas.

const MARGIN = 14;
const MOST_SCALE = 48;
const LEGIBLE_SCALE = 0.68;
/** The largest side that the server draws. */
const MOST_SIDE = 4096;

/** @param {number} value @param {number} lo @param {number} hi */
export const clamp = (value, lo, hi) => Math.min(Math.max(value, lo), hi);

export class Viewport {
  /** @type {Size} */ picture = { width: 1, height: 1 };
  /** @type {Size} */ screen = { width: 1, height: 1 };
  /** Of the screen's pixels to one of the picture's. */
  scale = 1;
  /** Where the picture's top left corner lies on the screen. */
  x = 0;
  y = 0;
  /** A page of text is fitted by its width as far as it stays legible, and read from its top left. */
  isPage = false;
  isFitted = true;

  /** @param {Size} picture @param {boolean} isPage */
  open(picture, isPage) {
    const isAlike = picture.width === this.picture.width && picture.height === this.picture.height;
    this.picture = picture;
    this.isPage = isPage;
    if (!isAlike) this.fit();
  }

  /** @param {Size} screen */
  resize(screen) {
    this.screen = screen;
    if (this.isFitted) this.fit();
    else this.pan(0, 0);
  }

  get #wholeScale() {
    const across = Math.max(this.screen.width - 2 * MARGIN, 1) / this.picture.width;
    return Math.min(across, Math.max(this.screen.height - 2 * MARGIN, 1) / this.picture.height);
  }

  fit() {
    const across = Math.max(this.screen.width - 2 * MARGIN, 1) / this.picture.width;
    this.scale = this.isPage ? clamp(across, LEGIBLE_SCALE, 1) : this.#wholeScale;
    this.x = Math.max((this.screen.width - this.scale * this.picture.width) / 2, MARGIN);
    this.y = Math.max((this.screen.height - this.scale * this.picture.height) / 2, MARGIN);
    this.isFitted = true;
  }

  /** @param {number} factor @param {Point} about a place on the screen that stays where it is */
  zoom(factor, about = [this.screen.width / 2, this.screen.height / 2]) {
    const [x, y] = this.toPicture(about);
    this.scale = clamp(this.scale * factor, this.#wholeScale / 2, Math.max(MOST_SCALE, this.#wholeScale));
    this.x = about[0] - x * this.scale;
    this.y = about[1] - y * this.scale;
    this.pan(0, 0);
  }

  /** Some of the picture always stays in the middle half of the screen. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const { width, height } = this.screen;
    this.x = clamp(this.x + dx, width / 4 - this.scale * this.picture.width, 0.75 * width);
    this.y = clamp(this.y + dy, height / 4 - this.scale * this.picture.height, 0.75 * height);
    this.isFitted = false;
  }

  /** @param {Point} onScreen @returns {Point} */
  toPicture([x, y]) {
    return [(x - this.x) / this.scale, (y - this.y) / this.scale];
  }

  /** Returns the pixel at a place on the screen, if the picture is there. @param {Point} onScreen @returns {Point | null} */
  pixelAt(onScreen) {
    const [x, y] = this.toPicture(onScreen).map(Math.floor);
    return x >= 0 && y >= 0 && x < this.picture.width && y < this.picture.height ? [x, y] : null;
  }

  /** @returns {Box} */
  get whole() {
    return { x0: 0, y0: 0, x1: this.picture.width, y1: this.picture.height };
  }

  /** @returns {Box} */
  get visible() {
    const [left, top] = this.toPicture([0, 0]);
    const [right, bottom] = this.toPicture([this.screen.width, this.screen.height]);
    const x0 = clamp(Math.floor(left) - 1, 0, this.picture.width - 1);
    const y0 = clamp(Math.floor(top) - 1, 0, this.picture.height - 1);
    const x1 = clamp(Math.ceil(right) + 1, x0 + 1, this.picture.width);
    return { x0, y0, x1, y1: clamp(Math.ceil(bottom) + 1, y0 + 1, this.picture.height) };
  }

  /** Returns a box with the size at which the server should draw it.
   * @param {Box} box @param {number} scale @returns {Box & Size} */
  window(box, scale = this.scale * devicePixelRatio) {
    /** @param {number} pixels */
    const side = (pixels) => clamp(Math.round(pixels * scale), 1, MOST_SIDE);
    return { ...box, width: side(box.x1 - box.x0), height: side(box.y1 - box.y0) };
  }
}
