// The board of a scene, as SVG. It reports the places that are picked, and knows nothing of moves.
import { fill, html, svg } from "../dom.js";
import { describeContents, drawContents, isTaken, restingPoint, topOf } from "./contents.js";
import { listenToPointers } from "./pointer.js";
import { shown } from "./readings.js";
import { colourOf, inkOn } from "./scene.js";
import { CELL, located, locator, neighbour, outline, paintedPart, placeAt } from "./shapes.js";

const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_JUMPS = { PageDown: 1, PageUp: -1 };
const KEYS =
  "Arrow keys move over it, Page Up and Page Down go to the places that can be picked, " +
  "and Enter picks one.";
const FEW_TARGETS = 16; // more are not marked where any empty cell will do
const LAST_INSETS = { circle: -5, point: -2, hexagon: 0 }; // or a piece would cover the mark
const LARGEST_CELL = 150; // pixels

export class Board {
  #scene = null;
  #flipped = false;
  #marks = {};
  #places = new Map();
  #cursor = null;
  #hovering = svg("g");

  /** Without `onPick(id, isUnsure)` it is a picture. `onSwipe(way)` says whether it took it. */
  constructor(onPick, onSwipe) {
    Object.assign(this, { onPick, swipe: onSwipe });
    this.element = svg("svg", {
      class: "board",
      role: onPick ? "application" : "img",
      "aria-label": onPick ? `The board. ${KEYS}` : "The board",
      tabindex: onPick ? 0 : null,
    });
    this.speech = html("span", { class: "spoken", "aria-live": "polite" });
    if (!onPick) return;
    this.element.addEventListener("keydown", (event) => this.#key(event));
    listenToPointers(this.element, this);
  }

  /** `marks` has places' ids: `last`, `chosen`, `arrows`, the picker's sets, and `heat` by id. */
  draw(scene, flipped, marks) {
    [this.#scene, this.#flipped, this.#marks] = [scene, flipped, marks];
    const { look } = scene;
    this.element.classList.toggle("absent", !look.extent);
    if (!look.extent) return void fill(this.element);
    const locate = locator(look, flipped);
    const [left, bottom, right, top] = look.extent;
    const [width, height] = [CELL * (right - left), CELL * (top - bottom)];
    this.#places = new Map(scene.places.map((it) => [it.id, located(it, locate, flipped)]));
    this.element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.element.style.maxWidth = `${(width * LARGEST_CELL) / CELL}px`;
    const moved = this.#moved();
    const all = (ids = []) => [...ids].map((id) => moved.get(id)).filter(Boolean);
    const ring = (kind, inset) => (place) => outline(place, inset, { class: kind });
    const heat = [...(marks.heat ?? [])].filter(([id]) => this.#places.get(id)?.isThin === false);
    const targets = all(marks.targets).filter((it) => !it.isThin);
    const { chosen = [] } = marks;
    const held = look.legs ? chosen.slice(chosen.length - (chosen.length % 2)) : chosen;
    const vacant = scene.places.filter((it) => it.square && !isTaken(it));
    const isCluttered = targets.length > FEW_TARGETS && targets.length >= vacant.length;
    fill(
      this.element,
      svg("rect", { width, height, rx: 12, fill: colourOf(look, look.background) }),
      scene.board.map((it) => this.#thing(it, locate)),
      all(marks.last).map((it) => ring("last", LAST_INSETS[it.shape] ?? 4)(it)),
      heat.map(([id, { heat }]) => this.#heat(this.#places.get(id), heat)),
      marks.isBare ? null : [...moved.values()].map((it) => drawContents(look, it)),
      marks.showsStarts ? all(marks.starts).map(topOf).map(ring("start", 3)) : null,
      all(held).map(topOf).map(ring("chosen", 5)),
      !isCluttered && targets.map(target),
      marks.arrows?.map((path) => arrow(all(path))),
      heat.map(([id, { text }]) => this.#figure(this.#places.get(id), text)),
      fill(this.#hovering),
      this.#cursorPlace() && ring("cursor", 9)(this.#cursorPlace()),
    );
  }

  placeUnder(event) {
    const { starts, ends, heat } = this.#marks;
    const isWanted = (id) => [starts, ends, heat].some((it) => it?.has(id));
    return placeAt([...this.#places.values()], this.#pointOf(event), isWanted);
  }

  isGrip(place) {
    return Boolean(this.#marks.grips?.has(place?.id));
  }

  pick(place, { pointerType }) {
    this.onPick(place.id, place.isThin && pointerType !== "mouse");
  }

  /** A thin place may be invisible, so the mouse shows what it would pick. */
  hover(place) {
    const shows = place?.isThin && this.#marks.ends?.has(place.id);
    fill(this.#hovering, shows ? outline(place, 0, { class: "hovered" }) : null);
  }

  drag(place, event) {
    const piece = this.element.querySelector(`[data-piece="${place.id}"]`);
    piece?.setAttribute("transform", `translate(${this.#pointOf(event)})`);
    if (piece) this.element.append(piece);
  }

  drop() {
    this.draw(this.#scene, this.#flipped, this.#marks);
  }

  #pointOf({ clientX, clientY }) {
    const toBoard = this.element.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
    return [x, y];
  }

  /** The places, with the pieces where a move that is half picked has put them. */
  #moved() {
    const places = new Map(this.#places);
    const chosen = (this.#marks.chosen ?? []).filter((id) => places.has(id));
    const change = (id, changes) => places.set(id, { ...places.get(id), ...changes });
    for (let hop = 1; hop < chosen.length; hop += this.#scene.look.legs ? 2 : 1) {
      const [from, to] = [places.get(chosen[hop - 1]), places.get(chosen[hop])];
      if (from.shows === "stack") {
        change(from.id, { holds: from.holds - 1 });
        change(to.id, { holds: (to.side === from.side ? to.holds : 0) + 1, side: from.side });
      } else if (from.shows === "piece" && isTaken(from)) {
        change(from.id, { holds: 0 });
        change(to.id, { holds: from.holds });
      }
    }
    return places;
  }

  #thing(thing, locate) {
    const { look } = this.#scene;
    const colour = colourOf(look, thing.colour);
    if (thing.kind === "place") return this.#place(this.#places.get(thing.id), colour);
    if (thing.kind === "line") {
      const style = { stroke: colour, "stroke-width": thing.width * CELL };
      return svg("polyline", {
        class: "line",
        points: thing.points.map(locate).join(" "),
        ...style,
      });
    }
    const [x, y] = locate((this.#flipped && thing.turned) || thing.at);
    const ink = colour ?? inkOn(colourOf(look, look.background));
    return svg("text", { x, y, fill: ink, "font-size": thing.size * CELL }, shown(thing.text));
  }

  #place(place, colour) {
    const part = colour && paintedPart(place, colour);
    const kinds = [
      place.square ? "cell" : "place",
      colour && !part && "painted",
      this.isGrip(place) && "grip",
    ];
    return [
      part,
      outline(part ? { ...place, way: 0 } : place, 0, {
        class: kinds.filter(Boolean).join(" "),
        fill: (!part && colour) || "transparent",
        "data-square": place.name,
        "data-at": place.square?.join(),
        "data-place": place.id,
      }),
    ];
  }

  /** A round mark on a bare crossing would be taken for a stone. */
  #heat(spot, heat) {
    const isBare = spot.shape === "point" || (spot.shape === "circle" && !spot.colour);
    const place = isBare ? { ...spot, shape: "square" } : spot;
    const opacity = 2 * Math.abs(heat - 0.5);
    return [
      outline(place, 2, { class: "heat" }),
      outline(place, 2, { class: `heat ${heat < 0.5 ? "low" : "high"}`, opacity }),
    ];
  }

  /** The cells of a large board have room for one decimal. */
  #figure(place, text) {
    const isLarge = this.#scene.look.layout.width > 10;
    const brief = isLarge && /^-?\d+\.\d\d+$/.test(text) ? Number(text).toFixed(1) : text;
    const size = Math.min(isLarge ? 36 : 27, 150 / brief.length);
    const y = place.y + (isTaken(place) && !this.#marks.isBare ? 32 : 0);
    return svg("text", { class: "figure", x: place.x, y, "font-size": size }, brief);
  }

  #cursorPlace() {
    return this.#places.get(this.#cursor) ?? this.#places.values().next().value;
  }

  #key(event) {
    const [{ key }, here] = [event, this.#cursorPlace()];
    const picks = key === "Enter" || key === " ";
    if (!here || !(picks || key in KEY_STEPS || key in KEY_JUMPS)) return;
    event.preventDefault();
    if (picks) return this.onPick(here.id, false);
    if (key in KEY_STEPS && this.swipe(key.slice("Arrow".length).toLowerCase())) return;
    const wide = [...this.#places.values()].filter((it) => !it.isThin);
    const there = key in KEY_STEPS ? neighbour(wide, here, KEY_STEPS[key]) : this.#jump(here, key);
    this.#cursor = there.id;
    this.drop();
    this.speech.textContent = `${there.name} ${describeContents(this.#scene.look, there)}`;
  }

  #jump(here, key) {
    const { starts = [], targets = [] } = this.#marks;
    const ids = [...starts, ...targets].filter((it) => this.#places.has(it)).sort((a, b) => a - b);
    if (KEY_JUMPS[key] < 0) ids.reverse();
    return (
      this.#places.get(ids.find((id) => (id - here.id) * KEY_JUMPS[key] > 0) ?? ids[0]) ?? here
    );
  }
}

function target(place) {
  const [cx, cy] = restingPoint(place);
  const isStack = place.shows === "stack";
  if (!isTaken(place) || isStack)
    return svg("circle", { class: "target", cx, cy, r: isStack ? 24 : 14 });
  return outline({ ...place, shape: place.shows === "piece" ? "circle" : place.shape }, 5, {
    class: "target ring",
  });
}

function arrow(places) {
  if (places.length === 1) return outline(places[0], 8, { class: "arrow" });
  if (!places.length) return null;
  const points = places.map(restingPoint);
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const neck = [x - 40 * Math.cos(angle), y - 40 * Math.sin(angle)];
  const transform = `translate(${neck}) rotate(${(angle * 180) / Math.PI})`;
  return [
    svg("polyline", { class: "arrow", points: [...points.slice(0, -1), neck].join(" ") }),
    svg("path", { class: "arrow-head", d: "M0-24 36 0 0 24z", transform }),
  ];
}
