// A search's tree, as far as a given step has taken it. A large one is folded but for that step.
import { fill, svg } from "./dom.js";
import { layOut } from "./tree-layout.js";
import { Viewport } from "./viewport.js";

const [LEAST_COLUMN, LETTER, LEVEL] = [62, 10.5, 118];
const LEAST_SCALES = { whole: 0.35, folded: 0.9 }; // a folded tree is followed, and need not fit
const [SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN] = [100, 40, 62];
const MOST_UNFOLDED = 40; // leaves
const BOX = "M-27-15h54v30h-54z";
const SHAPES = {
  max: "M0-16 17 14H-17z",
  min: "M0 16 17-14H-17z",
  chance: "M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0z",
  leaf: BOX,
  cut: BOX,
};

export class TreeDrawing {
  #story = null;
  #children = [];
  #toggled = new Map(); // whether each node that a person has folded or unfolded is open
  #step = 0;
  #column = LEAST_COLUMN;

  constructor(onPick) {
    this.onPick = onPick;
    this.drawing = svg("svg", { class: "tree", role: "img", "aria-label": "The search tree" });
    this.viewport = new Viewport(this.drawing);
    this.element = this.viewport.element;
  }

  lay(story) {
    this.#story = story;
    this.#children = story.nodes.map(() => []);
    story.nodes.forEach(({ parent }, number) => this.#children[parent]?.push(number));
    const longest = story.steps.reduce(
      (most, it) => Math.max(most, it.shows.value?.length ?? 0),
      0,
    );
    this.#column = Math.max(LEAST_COLUMN, LETTER * longest);
    this.#toggled.clear();
    this.viewport.reset();
  }

  show(step) {
    this.#step = step;
    for (const number of this.#path().slice(1))
      if (this.#toggled.get(number) === false) this.#toggled.delete(number);
    this.#draw(this.#story.steps[step].node);
  }

  /** From the current node up to the root. */
  #path() {
    const path = [this.#story.steps[this.#step].node];
    while (path.at(-1)) path.push(this.#story.nodes[path.at(-1)].parent);
    return path;
  }

  #born(number) {
    const { nodes, grows } = this.#story;
    const children = this.#children[number];
    return grows ? children.filter((child) => nodes[child].step <= this.#step) : children;
  }

  /** By node: what the steps so far have it show. */
  #shown() {
    const shown = this.#story.nodes.map(({ value }) => ({ value }));
    for (const { node, shows, others = {} } of this.#story.steps.slice(0, this.#step + 1))
      for (const [number, changes] of Object.entries({
        ...others,
        [node]: { ...others[node], ...shows },
      }))
        Object.assign(shown[number], changes);
    return shown;
  }

  #draw(focus) {
    const { nodes, grows } = this.#story;
    const [path, shown] = [this.#path(), this.#shown()];
    const present = (node, at) => !this.#born(at).length && (!grows || node.step <= this.#step);
    const isSmall = nodes.filter(present).length <= MOST_UNFOLDED;
    const isOpen = (number) => this.#toggled.get(number) ?? (isSmall || path.includes(number));
    const columns = layOut(0, (number) => (isOpen(number) ? this.#born(number) : []));
    const place = (number) => [columns.get(number) * this.#column, nodes[number].ply * LEVEL];
    const numbers = [...columns.keys()];
    fill(
      this.drawing,
      numbers.slice(1).map((it) => this.#edge(it, place, shown[nodes[it].parent])),
      numbers.map((it) => {
        const marks = { isOpen: isOpen(it), isCurrent: it === path[0] };
        return this.#node(it, place(it), shown[it], marks);
      }),
    );
    const [xs, ys] = [0, 1].map((axis) => numbers.map((it) => place(it)[axis]));
    const corner = [Math.min(...xs) - SIDE_MARGIN, -TOP_MARGIN];
    const far = [Math.max(...xs) + SIDE_MARGIN, Math.max(...ys, LEVEL) + BOTTOM_MARGIN];
    const size = far.map((it, axis) => it - corner[axis]);
    const least = LEAST_SCALES[isSmall ? "whole" : "folded"];
    this.viewport.show({ corner, size, least }, columns.has(focus) ? place(focus) : null);
  }

  #classOf(number) {
    const { kind, step } = this.#story.nodes[number];
    return step > this.#step ? `${kind === "cut" ? "leaf" : kind} ahead` : kind;
  }

  #edge(number, place, above) {
    const [[fromX, fromY], [x, y]] = [place(this.#story.nodes[number].parent), place(number)];
    const isTaken = this.#story.grows && this.#path().includes(number);
    const style = `edge ${this.#classOf(number)} ${above.best === number || isTaken ? "best" : ""}`;
    return svg("path", { class: style, d: `M${fromX} ${fromY + 18}L${x} ${y - 38}` });
  }

  #node(number, place, { value = "", alpha, beta }, { isOpen, isCurrent }) {
    const { kind, move, step } = this.#story.nodes[number];
    const children = this.#born(number).length;
    const isBox = SHAPES[kind] === BOX;
    const isSpread = children > 0 && isOpen;
    const text = (style, x, y, words) => svg("text", { class: style, x, y }, words);
    const known = step <= this.#step ? value : "";
    const toggle = (event) => {
      event.stopPropagation();
      this.#toggled.set(number, !isOpen);
      this.#draw(number);
    };
    return svg(
      "g",
      {
        class: `node ${this.#classOf(number)} ${isCurrent ? "current" : ""}`,
        transform: `translate(${place})`,
        onclick: () => this.onPick(number),
      },
      svg("path", { d: SHAPES[kind] }),
      text("move", 0, -27, move),
      isBox
        ? text("value", 0, 0, known)
        : isSpread
          ? text("value beside", 22, -2, known)
          : text("value", 0, 29, known),
      isSpread && alpha && [text("window", -22, -10, alpha), text("window", -22, 8, beta)],
      children > 0 &&
        svg(
          "g",
          { class: "fold", transform: `translate(0 ${isSpread ? 27 : 48})`, onclick: toggle },
          svg("title", {}, isOpen ? "Fold" : `Unfold its ${children} moves`),
          svg("circle", { r: 9 }),
          svg("text", {}, isOpen ? "−" : "+"),
        ),
    );
  }
}
