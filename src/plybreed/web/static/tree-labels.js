// The words at a tree's nodes, and the room that they need at any step of the search.

const [PLAIN, BOLD] = ["14px", "700 16px"]; // as drawings.css has them
const [MOST_LETTERS, LEAST_BOX, PADDING, SHAPE_WIDTH] = [20, 34, 10, 34];
export const BESIDE = 22; // from an open node's middle to the labels on either hand

const ruler = document.createElement("canvas").getContext("2d");

export class TreeLabels {
  #widths = new Map();

  constructor({ nodes, steps }) {
    this.nodes = nodes;
    this.family = getComputedStyle(document.body).fontFamily;
    this.texts = nodes.map(({ value = "" }) => ({ values: new Set([value]), windows: new Set() }));
    for (const { node, shows, others = {} } of steps) {
      for (const [number, { value, alpha, beta }] of [[node, shows], ...Object.entries(others)]) {
        if (value) this.texts[number].values.add(value);
        if (alpha) this.texts[number].windows.add(alpha).add(beta);
      }
    }
  }

  /** An outcome of dice has its odds. */
  move(number) {
    const { move, odds } = this.nodes[number];
    const letters = [...move];
    const name =
      letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : move;
    return odds ? `${name} (${odds})` : name;
  }

  boxWidth(number) {
    return Math.max(this.#widest(this.texts[number].values, BOLD) + PADDING, LEAST_BOX);
  }

  /** How far it reaches to the left and to the right. An open node has labels beside it. */
  reach(number, isSpread) {
    const { values, windows } = this.texts[number];
    const half = Math.max(this.#widest([this.move(number)], PLAIN), SHAPE_WIDTH) / 2;
    if (!isSpread) return Array(2).fill(Math.max(half, this.boxWidth(number) / 2));
    const beside = [this.#widest(windows, PLAIN), this.#widest(values, BOLD)];
    return beside.map((width) => Math.max(half, BESIDE + width));
  }

  #widest(texts, font) {
    let widest = 0;
    for (const text of texts) {
      const key = `${font} ${text}`;
      if (!this.#widths.has(key)) {
        ruler.font = `${font} ${this.family}`;
        this.#widths.set(key, ruler.measureText(text).width);
      }
      widest = Math.max(widest, this.#widths.get(key));
    }
    return widest;
  }
}
