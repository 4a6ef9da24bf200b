// A search's tree, as far as a given step has taken it. It never shrinks past legibility: one that
// does not fit is folded, and then followed.
import { fill, svg } from "./dom.js";
import { BESIDE, TreeLabels } from "./tree-labels.js";
import { layOut } from "./tree-layout.js";
import { Viewport } from "./viewport.js";

const [LEVEL, GAP] = [104, 8];
const DROPS = { leaf: 60, folded: 100 }; // of every second node in a staggered last row
const LEGIBLE = 0.87 / 16; // the scale, for each pixel of a rem, that makes a label 0.75 rem
const [SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGINS] = [6, 24, { leaf: 20, folded: 60 }];
const MOST_UNFOLDED = 300; // nodes
const SHAPES = {
  max: "M0-16 17 14H-17z",
  min: "M0 16 17-14H-17z",
  chance: "M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0z",
};
const box = (width) => `M${-width / 2}-15h${width}v30h${-width}z`;

export class TreeDrawing {
  #story = null;
  #labels = null;
  #children = [];
  #toggled = new Map(); // whether each node that a person has folded or unfolded is open
  #step = 0;
  #focus = 0;

  constructor(onPick) {
    this.onPick = onPick;
    this.drawing = svg("svg", { class: "tree", role: "img", "aria-label": "The search tree" });
    this.viewport = new Viewport(this.drawing, () => this.#story && this.#draw(this.#focus));
    this.element = this.viewport.element;
  }

  lay(story) {
    [this.#story, this.#labels, this.#step, this.#focus] = [story, new TreeLabels(story), 0, 0];
    this.#children = story.nodes.map(() => []);
    story.nodes.forEach(({ parent }, number) => this.#children[parent]?.push(number));
    this.drawing.classList.toggle("textbook", Boolean(story.is_textbook));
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

  #isReached(number) {
    return this.#story.nodes[number].step <= this.#step;
  }

  #born(number) {
    const children = this.#children[number];
    return this.#story.grows ? children.filter((child) => this.#isReached(child)) : children;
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

  /**
   * The current line is open, and so many whole levels as fit. A class works a textbook tree from
   * its leaves, so that stays whole even if it must be panned.
   */
  #fittingPlan(least) {
    const { nodes, is_textbook: isTextbook } = this.#story;
    const path = this.#path();
    const fits = (plan) => isTextbook || plan.size[0] * least <= this.viewport.size[0];
    const planFor = (levels, toggled) => {
      const isOpen = (it) => toggled?.get(it) ?? (nodes[it].ply < levels || path.includes(it));
      const plan = this.#plan(isOpen, false);
      return fits(plan) ? plan : this.#plan(isOpen, true);
    };
    const tallest = Math.max(planFor(1).size[1], this.viewport.size[1] / least);
    let levels = 1;
    for (; nodes.some((it) => it.ply > levels); levels += 1) {
      const deeper = planFor(levels + 1);
      const isTall = !isTextbook && deeper.size[1] > tallest;
      if (!fits(deeper) || isTall || deeper.numbers.length > MOST_UNFOLDED) break;
    }
    return planFor(levels, this.#toggled);
  }

  /** Where each node on show stands. A staggered last row takes half the width, in two lines. */
  #plan(isOpen, staggers) {
    const { nodes } = this.#story;
    const childrenOf = (number) => (isOpen(number) ? this.#born(number) : []);
    const reach = (number) => this.#labels.reach(number, childrenOf(number).length > 0);
    let [depth, lastRow] = [0, [0]];
    for (let row; (row = lastRow.flatMap(childrenOf)).length; depth += 1) lastRow = row;
    const pitch = lastRow.reduce((most, it) => Math.max(most, reach(it)[0]), 0) + GAP / 2;
    const xs = layOut(0, childrenOf, (number) =>
      staggers && nodes[number].ply === depth
        ? [pitch / 2, pitch / 2]
        : reach(number).map((it) => it + GAP / 2),
    );
    const kind = lastRow.every((it) => nodes[it].kind === "leaf") ? "leaf" : "folded";
    const lowered = new Set(staggers ? lastRow.filter((_, at) => at % 2) : []);
    const place = (it) => [xs.get(it), nodes[it].ply * LEVEL + (lowered.has(it) ? DROPS[kind] : 0)];
    let [left, right, bottom] = [0, 0, LEVEL];
    for (const [number, x] of xs) {
      const [before, after] = reach(number);
      [left, right] = [Math.min(left, x - before), Math.max(right, x + after)];
      bottom = Math.max(bottom, place(number)[1]);
    }
    const corner = [left - SIDE_MARGIN, -TOP_MARGIN];
    const size = [right - left + 2 * SIDE_MARGIN, bottom + TOP_MARGIN + BOTTOM_MARGINS[kind]];
    return { numbers: [...xs.keys()], place, isOpen, corner, size };
  }

  #draw(focus) {
    this.#focus = focus;
    const least = LEGIBLE * parseFloat(getComputedStyle(document.documentElement).fontSize);
    const { numbers, place, isOpen, corner, size } = this.#fittingPlan(least);
    const [path, shown] = [this.#path(), this.#shown()];
    const isBest = (number) =>
      shown[this.#story.nodes[number].parent].best === number ||
      (this.#story.grows && path.includes(number));
    fill(
      this.drawing,
      numbers.slice(1).map((it) => this.#edge(it, place, isBest(it))),
      numbers.map((it) => {
        const marks = { isOpen: isOpen(it), isCurrent: it === path[0] };
        return this.#node(it, place(it), shown[it], marks);
      }),
    );
    this.viewport.show({ corner, size, least }, numbers.includes(focus) ? place(focus) : null);
  }

  /** What is to be cut looks like the rest until it is. */
  #classOf(number) {
    const { kind, is_cut: isCut } = this.#story.nodes[number];
    return `${kind} ${!this.#isReached(number) ? "ahead" : isCut ? "cut" : ""}`;
  }

  #edge(number, place, isBest) {
    const { parent, ply } = this.#story.nodes[number];
    const [[fromX, fromY], [x, y]] = [place(parent), place(number)];
    const style = `edge ${this.#classOf(number)} ${isBest ? "best" : ""}`;
    const d = `M${fromX} ${fromY + 18}L${x} ${ply * LEVEL - 38}V${y - 38}`;
    return svg("path", { class: style, d });
  }

  #node(number, place, { value = "", alpha, beta }, { isOpen, isCurrent }) {
    const children = this.#born(number).length;
    const shape = SHAPES[this.#story.nodes[number].kind];
    const isSpread = children > 0 && isOpen;
    const text = (style, x, y, words) => svg("text", { class: style, x, y }, words);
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
      svg("path", { d: shape ?? box(this.#labels.boxWidth(number)) }),
      text("move", 0, -27, this.#labels.move(number)),
      isSpread ? text("value beside", BESIDE, -2, value) : text("value", 0, shape ? 28 : 0, value),
      isSpread && alpha && [text("window", -BESIDE, -9, alpha), text("window", -BESIDE, 9, beta)],
      children > 0 &&
        svg(
          "g",
          { class: "fold", transform: `translate(0 ${isSpread ? 28 : 48})`, onclick: toggle },
          svg("title", {}, isOpen ? "Fold" : `Unfold its ${children} moves`),
          svg("circle", { r: 9 }),
          svg("text", {}, isOpen ? "−" : "+"),
        ),
    );
  }
}
