// One board for every game. It draws what the server describes, and reports the squares picked.
import { fill, html, svg } from "./dom.js";
import { CELL, Grid } from "./grid.js";
import { clamp } from "./numbers.js";
import { listenToPointers } from "./pointer.js";

const MARGIN = 44;
const CROWN = "M-22 14-27-13-12-1 0-20 12-1 27-13 22 14z";
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export const same = (a, b) => a[0] === b[0] && a[1] === b[1];

export class Board {
  flipped = false;
  #layout = null;
  #grid = null;
  #marks = {};
  #cursor = [0, 0];

  /** Without `onPick` it is only a picture. */
  constructor(onPick) {
    this.onPick = onPick;
    this.drawing = svg("svg", { class: "board", role: onPick ? "application" : "img" });
    this.speech = html("span", { class: "unseen", "aria-live": "polite" });
    this.notes = html("p", { class: "board-notes" });
    this.picture = html("pre", { class: "board-picture" });
    const parts = [this.drawing, this.picture, this.notes, this.speech];
    this.element = html("div", { class: "board-frame" }, parts);
    const keys = ". Arrow keys move over it, and Enter picks a square.";
    this.drawing.setAttribute("aria-label", `The board${onPick ? keys : ""}`);
    if (onPick) this.#listen();
  }

  /** `marks` has lists of squares (last, chosen, targets, grips), an arrow's path, and cells of heat. */
  draw(layout = this.#layout, marks = this.#marks) {
    [this.#layout, this.#marks] = [layout, marks];
    const { width, height } = layout;
    const grid = (this.#grid = new Grid(layout, this.flipped));
    const labelled = layout.numbers.length || layout.labels.length;
    const margin = labelled ? 12 : MARGIN * Math.max(1, grid.across / (12 * CELL));
    const [across, down] = [grid.across, grid.down].map((size) => size + 2 * margin);
    this.#cursor = [clamp(this.#cursor[0], width - 1), clamp(this.#cursor[1], height - 1)];
    this.drawing.setAttribute("viewBox", `${-margin} ${-margin} ${across} ${down}`);
    this.element.style.setProperty("--shape", across / down);
    this.drawing.classList.toggle("card-table", layout.labels.length > 0);
    this.drawing.classList.toggle("pictured", width * height <= 1 && layout.picture !== "");
    this.picture.textContent = layout.picture;
    fill(
      this.notes,
      layout.notes.map((text) => html("span", {}, text)),
    );
    fill(
      this.drawing,
      svg("rect", { class: "rim", x: -margin, y: -margin, width: across, height: down, rx: 12 }),
      grid.squares.map((at) => this.#cell(at)),
      marks.last?.map((at) => this.#square(at, "last", 4)),
      marks.heat?.map((cell) => this.#heat(cell)),
      this.#labels(margin),
      layout.pieces.map((piece) => this.#piece(piece)),
      layout.counts.map((cell) => this.#count(cell)),
      marks.chosen?.map((at) => this.#square(at, "chosen", 5)),
      marks.targets?.map((at) => this.#target(at)),
      marks.arrow?.length ? this.#arrow(marks.arrow) : null,
      marks.heat?.map((cell) => this.#figure(cell)),
      this.#square(this.#cursor, "cursor", 9),
    );
  }

  flip() {
    this.flipped = !this.flipped;
    this.draw();
  }

  #name(at) {
    const numbered = this.#layout.numbers.find((it) => same(it.at, at));
    if (this.#layout.numbers.length) return numbered?.name ?? "";
    return String.fromCharCode(97 + at[0]) + (at[1] + 1);
  }

  #square(at, kind, inset = 0, more = {}) {
    const points = this.#grid.outline(at, inset).join(" ");
    return svg("polygon", { class: kind, points, ...more });
  }

  #cell(at) {
    const shade = (at[0] + at[1]) % 2 ? "light" : "dark";
    const grip = this.#marks.grips?.some((it) => same(it, at)) ? " grip" : "";
    const kind = `cell ${this.#layout.chequered ? shade : "ruled"}${grip}`;
    return this.#square(at, kind, 0, { "data-square": this.#name(at), "data-at": at.join() });
  }

  #labels(margin) {
    const { width, height, numbers, labels } = this.#layout;
    if (labels.length) {
      return labels.map(({ at, name }) => {
        const [x, y] = this.#grid.centre(at);
        return svg("text", { class: "place-name", x, y: y - 48 }, name);
      });
    }
    if (numbers.length) {
      return numbers.map(({ at, name }) => {
        const [x, y] = this.#grid.centre(at);
        return svg("text", { class: "square-number", x: x - 47, y: y - 38 }, name);
      });
    }
    const label = (x, y, text) =>
      svg("text", { class: "coordinate", x, y, "font-size": margin * 0.55 }, text);
    const [left, bottom] = this.flipped ? [width - 1, height - 1] : [0, 0];
    const below = this.#grid.down + margin / 2;
    return [
      [...Array(width).keys()].map((x) =>
        label(this.#grid.centre([x, bottom])[0], below, this.#name([x, 0])[0]),
      ),
      [...Array(height).keys()].map((row) => {
        const [x, y] = this.#grid.centre([left, row]);
        return label(x - (CELL + margin) / 2, y, row + 1);
      }),
    ];
  }

  #count({ at, count }) {
    const [x, y] = this.#grid.centre(at);
    const size = Math.min(44, 130 / String(count).length);
    return svg("text", { class: "count", x, y, "font-size": size }, count);
  }

  #piece({ at, side, light, glyph, figure }) {
    const { chosen } = this.#marks;
    const hopping = chosen?.length > 1 && same(chosen[0], at);
    const place = hopping ? chosen.at(-1) : at;
    if (figure === "card" || figure === "back") return this.#card(at, light, glyph, figure);
    const shade = light ? "light" : "dark";
    const shapes = figure
      ? svg("image", {
          href: `figures/${shade}-${figure}.svg`,
          x: -48,
          y: -48,
          width: 96,
          height: 96,
        })
      : [
          svg("circle", { r: this.#layout.numbers.length ? 36 : 43 }),
          this.#layout.numbers.length ? svg("circle", { class: "groove", r: 26 }) : null,
          glyph === "♚"
            ? svg("path", { class: "crown", d: CROWN })
            : glyph !== "●" && svg("text", {}, glyph),
        ];
    const transform = `translate(${this.#grid.centre(place)})`;
    const kind = `piece ${shade} side-${side}`;
    return svg("g", { class: kind, transform, "data-piece": place.join() }, shapes);
  }

  #card(at, red, glyph, figure) {
    return svg(
      "g",
      {
        class: `playing-${figure} ${red ? "red" : ""}`,
        transform: `translate(${this.#grid.centre(at)})`,
      },
      svg("rect", { x: -31, y: -39, width: 62, height: 80, rx: 7 }),
      svg("text", { y: -16 }, glyph.slice(0, -1)),
      svg("text", { y: 14 }, glyph.slice(-1)),
    );
  }

  #pieceOn(at) {
    return this.#layout.pieces.find((piece) => same(piece.at, at));
  }

  #countOn(at) {
    return this.#layout.counts.find((cell) => same(cell.at, at));
  }

  #isTaken(at) {
    return Boolean(this.#pieceOn(at) ?? this.#countOn(at));
  }

  #target(at) {
    const [cx, cy] = this.#grid.centre(at);
    const taken = this.#isTaken(at);
    if (this.#layout.labels.length)
      return svg("rect", {
        class: "playable",
        x: cx - 35,
        y: cy - 43,
        width: 70,
        height: 88,
        rx: 10,
      });
    return svg("circle", { class: taken ? "target ring" : "target", cx, cy, r: taken ? 44 : 14 });
  }

  #arrow(path) {
    const points = path.map((at) => this.#grid.centre(at));
    const [x, y] = points.at(-1);
    if (points.length === 1) return svg("circle", { class: "arrow", cx: x, cy: y, r: 42 });
    const [fromX, fromY] = points.at(-2);
    const angle = Math.atan2(y - fromY, x - fromX);
    const neck = [x - 40 * Math.cos(angle), y - 40 * Math.sin(angle)];
    const transform = `translate(${neck}) rotate(${(angle * 180) / Math.PI})`;
    return [
      svg("polyline", { class: "arrow", points: [...points.slice(0, -1), neck].join(" ") }),
      svg("path", { class: "arrow-head", d: "M0-24 36 0 0 24z", transform }),
    ];
  }

  #heat({ at, heat }) {
    const opacity = 2 * Math.abs(heat - 0.5);
    return [
      this.#square(at, "heat", 2),
      this.#square(at, `heat ${heat < 0.5 ? "low" : "high"}`, 2, { opacity }),
    ];
  }

  #figure({ at, text }) {
    const [x, y] = this.#grid.centre(at);
    const size = Math.min(this.#layout.width > 10 ? 36 : 27, 150 / text.length);
    return svg(
      "text",
      { class: "figure", x, y: y + (this.#isTaken(at) ? 32 : 0), "font-size": size },
      text,
    );
  }

  #listen() {
    this.drawing.tabIndex = 0;
    this.drawing.addEventListener("keydown", (event) => this.#key(event));
    listenToPointers(this.drawing, {
      onPick: this.onPick,
      onDrag: (at, event) => this.#drag(at, event),
      onDrop: () => this.draw(),
    });
  }

  #drag(at, { clientX, clientY }) {
    const piece = this.drawing.querySelector(`[data-piece="${at}"]`);
    if (!piece) return;
    const toBoard = this.drawing.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
    piece.setAttribute("transform", `translate(${x} ${y})`);
    this.drawing.append(piece);
  }

  #key(event) {
    const step = KEY_STEPS[event.key];
    if (!this.#layout || (!step && event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    if (!step) return this.onPick(this.#cursor);
    this.#cursor = this.#cursor.map((it, axis) => it + step[axis] * (this.flipped ? -1 : 1));
    this.draw();
    const piece = this.#pieceOn(this.#cursor);
    const kind = piece?.figure === "card" ? piece.glyph : piece?.figure || piece?.symbol;
    const count = this.#countOn(this.#cursor)?.count;
    const contents = piece ? `${piece.owner} ${kind}` : (count ?? "empty");
    this.speech.textContent = `${this.#name(this.#cursor)} ${contents}`;
  }
}
