// A search's tree, as far as a given step has taken it.
import { fill, html, svg } from "./dom.js";

const COLUMN = 62;
const LEVEL = 124;
const MARGIN = 64;
const SHAPES = {
  max: "M0-16 17 14H-17z",
  min: "M0 16 17-14H-17z",
  chance: "M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0z",
  leaf: "M-27-14h54v28h-54z",
  cut: "M-27-14h54v28h-54z",
};

export class TreeDrawing {
  #story = null;
  #parts = [];

  constructor(onPick) {
    this.onPick = onPick;
    this.drawing = svg("svg", { class: "tree", role: "img", "aria-label": "The search tree" });
    this.element = html("div", { class: "scroll tree-window", tabindex: 0 }, this.drawing);
  }

  lay(story) {
    const width = (story.columns - 1) * COLUMN + 2 * MARGIN;
    const height = Math.max(...story.nodes.map((node) => node.ply)) * LEVEL + MARGIN;
    this.drawing.setAttribute("viewBox", `${-MARGIN} ${-MARGIN / 2} ${width} ${height}`);
    this.drawing.style.setProperty("--width", `${width}px`);
    this.#story = story;
    this.#parts = story.nodes.map((node, number) => this.#build(node, number));
    fill(
      this.drawing,
      this.#parts.map((it) => it.edge),
      this.#parts.map((it) => it.group),
    );
  }

  #build({ kind, move, parent, column, ply }, number) {
    const [x, y, inner] = [column * COLUMN, ply * LEVEL, kind !== "leaf" && kind !== "cut"];
    const above = this.#story.nodes[parent];
    const edge =
      above &&
      svg("path", {
        class: `edge ${kind}`,
        d: `M${above.column * COLUMN} ${y - LEVEL + 42}L${x} ${y - 38}`,
      });
    const value = svg("text", {
      class: "value",
      x: inner ? 22 : 0,
      "text-anchor": inner ? "start" : "middle",
    });
    const window = svg("text", { class: "window", y: 30 });
    const group = svg(
      "g",
      {
        class: `node ${kind}`,
        transform: `translate(${x} ${y})`,
        onclick: () => this.onPick(number),
      },
      svg("path", { d: SHAPES[kind] }),
      svg("text", { class: "move", y: -27 }, move),
      value,
      window,
    );
    return { edge, group, value, window };
  }

  show(step) {
    const seen = new Map();
    for (const { node, shows } of this.#story.steps.slice(0, step + 1))
      seen.set(node, { ...seen.get(node), ...shows });
    const current = this.#story.steps[step].node;
    this.#parts.forEach(({ edge, group, value, window }, number) => {
      const { parent, kind } = this.#story.nodes[number];
      for (const part of [edge, group])
        part?.classList.toggle(kind === "cut" ? "unknown" : "ahead", !seen.has(number));
      edge?.classList.toggle("best", seen.get(parent)?.best === number);
      group.classList.toggle("current", number === current);
      value.textContent = seen.get(number)?.value ?? "";
      window.textContent = seen.get(number)?.window ?? "";
    });
    const [node, frame] = [this.#parts[current].group, this.element].map((it) =>
      it.getBoundingClientRect(),
    );
    if (node.left < frame.left || node.right > frame.right)
      this.element.scrollLeft += node.left - frame.left - frame.width / 2;
    if (node.top < frame.top || node.bottom > frame.bottom)
      this.element.scrollTop += node.top - frame.top - frame.height / 2;
  }
}
