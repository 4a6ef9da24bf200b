// A window on a drawing, which zooms and pans by buttons, wheel, drag and pinch.
import { button, html } from "./dom.js";

const [LEAST_SCALE, MOST_FITTED, MOST_SCALE] = [0.02, 1.6, 4];
const ZOOM = 1.3;
const SLIP = 4; // pixels that a click may wander
const EDGE = 50; // pixels that are kept between the window's edge and what is followed

export class Viewport {
  #box = null; // of the whole drawing
  #centre = [0, 0];
  #scale = 1;
  #steered = false; // once a person has zoomed or panned, it no longer fits itself
  #pointers = new Map();

  constructor(drawing, onResize) {
    this.drawing = drawing;
    const zoom = (label, title, factor) =>
      button(label, () => this.zoom(factor), { title, "aria-label": title });
    const buttons = [zoom("−", "Zoom out", 1 / ZOOM), zoom("+", "Zoom in", ZOOM)];
    this.controls = html(
      "div",
      { class: "zoom" },
      buttons,
      button("Fit", () => this.fitWhole()),
    );
    this.element = html("div", { class: "viewport" }, drawing);
    this.keys = { "+": () => this.zoom(ZOOM), "-": () => this.zoom(1 / ZOOM) };
    new ResizeObserver(onResize).observe(this.element);
    this.#listen();
  }

  reset() {
    this.#steered = false;
  }

  /** The box has a `corner`, a `size`, and the `least` scale to fit it at. `focus` stays in sight. */
  show(box, focus) {
    this.#box = box;
    if (!this.#steered) this.#fit(box.least);
    this.size.forEach((size, axis) => {
      const reach = Math.max(size / 2 - EDGE, 0) / this.#scale;
      const hidden = this.#steered || box.size[axis] * this.#scale > size + 1;
      const away = focus && hidden ? focus[axis] - this.#centre[axis] : 0;
      if (Math.abs(away) > reach) this.#centre[axis] += away - Math.sign(away) * reach * 0.6;
      if (hidden && !this.#steered) {
        const [near, half] = [box.corner[axis], size / 2 / this.#scale];
        const far = near + box.size[axis];
        this.#centre[axis] = Math.min(Math.max(this.#centre[axis], near + half), far - half);
      }
    });
    this.#apply();
  }

  fitWhole() {
    this.#fit(LEAST_SCALE);
    this.#steered = this.#scale < this.#box.least;
    this.#apply();
  }

  /** `offset` is the pixel that stays put, from the window's middle. */
  zoom(factor, offset = [0, 0]) {
    const scale = Math.min(Math.max(this.#scale * factor, LEAST_SCALE), MOST_SCALE);
    this.#centre = this.#centre.map(
      (it, axis) => it + offset[axis] * (1 / this.#scale - 1 / scale),
    );
    [this.#scale, this.#steered] = [scale, true];
    this.#apply();
  }

  get size() {
    return [this.element.clientWidth || 1, this.element.clientHeight || 1];
  }

  #fit(least) {
    const { corner, size } = this.#box;
    const fitting = this.size.map((room, axis) => room / size[axis]);
    this.#scale = Math.max(Math.min(...fitting, MOST_FITTED), least);
    this.#centre = corner.map((it, axis) => it + size[axis] / 2);
  }

  #apply() {
    const size = this.size.map((it) => it / this.#scale);
    const corner = this.#centre.map((it, axis) => it - size[axis] / 2);
    this.drawing.setAttribute("viewBox", [...corner, ...size].join(" "));
  }

  #offsetOf({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [clientX - left - width / 2, clientY - top - height / 2];
  }

  #listen() {
    const on = (kind, handler) => this.drawing.addEventListener(kind, handler, { passive: false });
    on("wheel", (event) => {
      event.preventDefault();
      this.zoom(ZOOM ** (-Math.sign(event.deltaY) / 2), this.#offsetOf(event));
    });
    on("pointerdown", (event) => this.#pointers.set(event.pointerId, this.#offsetOf(event)));
    on("pointermove", (event) => this.#pointers.has(event.pointerId) && this.#drag(event));
    for (const kind of ["pointerup", "pointercancel", "pointerleave"])
      on(kind, (event) => this.#pointers.delete(event.pointerId));
  }

  #drag(event) {
    const [before, after] = [this.#pointers.get(event.pointerId), this.#offsetOf(event)];
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    if (!this.drawing.hasPointerCapture(event.pointerId) && distance(before, after) < SLIP) return;
    this.drawing.setPointerCapture(event.pointerId);
    const other = [...this.#pointers.values()].find((it) => it !== before);
    this.#pointers.set(event.pointerId, after);
    if (other) return this.zoom(distance(after, other) / (distance(before, other) || 1), other);
    this.#centre = this.#centre.map((it, axis) => it - (after[axis] - before[axis]) / this.#scale);
    this.zoom(1);
  }
}
