// What lies beside the board: each side with its colour, score and hand, and what is common to all.
import { button, html, singly, svg } from "../dom.js";
import { die, figure } from "./figures.js";
import { shown } from "./readings.js";

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const MOST_BACKS = 60;

/** Whether the sides need seats round a table, and not only a line of names. */
export function hasHands({ things }) {
  return things.some((it) => "side" in it && ["cards", "pile", "dice"].includes(it.kind));
}

export function drawSide(scene, side, isToMove, marks) {
  const { look, scores } = scene;
  const { name, colour } = look.sides[side];
  const own = scene.beside.filter((it) => it.side === side);
  const isAlone = look.sides.length === 1;
  const kinds = look.pieces.filter((it) => it.side === side);
  const piece = { figure: kinds.every((it) => it.figure === kinds[0].figure) && kinds[0]?.figure };
  const token = { class: "token", viewBox: "-50 -50 100 100", "aria-hidden": "true" };
  const score = side < scores.length && `${isAlone ? "Score: " : ""}${written(scores[side])}`;
  return html(
    "div",
    {
      class: "side",
      role: "group",
      "aria-label": name,
      "aria-current": isToMove && !isAlone && "true",
    },
    html(
      "div",
      { class: "side-heading" },
      !isAlone && [svg("svg", token, figure(piece, colour)), html("b", {}, name)],
      score && html("span", { class: "points", title: "Score" }, score),
      own.filter((it) => it.kind === "note").map((it) => drawThing(it, marks)),
    ),
    own.filter((it) => it.kind !== "note").map((it) => drawThing(it, marks)),
  );
}

/** `marks` has the ids of `playable` and `marked` cards, their `heat`, and `onPick`. */
export function drawThing(thing, marks) {
  if (thing.kind === "note") return html("span", { class: "remark" }, shown(thing.text));
  const parts = { cards: drawCards, pile: drawPile, dice: drawDice }[thing.kind](thing, marks);
  if (!parts.length) return null;
  const title = thing.title !== "" && html("small", {}, shown(thing.title));
  return html("div", { class: "lot" }, html("div", { class: thing.kind }, parts), title);
}

function drawDice({ faces }) {
  return faces.filter((it) => it !== 0 && it !== "").map(die);
}

function drawPile({ count }) {
  const label = { role: "img", "aria-label": `${shown(count)} cards, face down` };
  return count === 0 ? [] : [html("span", { class: "playing-back", ...label }, `×${shown(count)}`)];
}

function drawCards({ cards, backs }, marks) {
  const faces = cards.filter((it) => it.name !== null);
  const hidden = Math.min(
    MOST_BACKS,
    cards.length - faces.length + Math.max(0, Number(backs) || 0),
  );
  const label = `${hidden} hidden card${hidden > 1 ? "s" : ""}`;
  const back = (_, at) =>
    html("span", { class: "playing-back", role: !at && "img", "aria-label": !at && label });
  return [...faces.map((it) => drawCard(it, marks)), ...Array.from({ length: hidden }, back)];
}

function drawCard({ id, name, isMovers }, { playable, marked, heat, onPick }) {
  const [, rank = name, suit] = name.match(/^([2-9TJQKA]|10)([CDHS])$/) ?? [];
  const [sign, suitName] = SUITS[suit] ?? [];
  const kinds = [
    "playing-card",
    (suit === "D" || suit === "H") && "red",
    rank.length > 2 && "wordy",
    marked.has(id) && "marked",
    playable.has(id) ? "playable" : isMovers && playable.size > 0 && "barred",
  ];
  const attributes = {
    class: kinds.filter(Boolean).join(" "),
    "data-card": name,
    "aria-label": suit ? `${RANKS[rank] ?? rank} of ${suitName}` : name,
  };
  const face = [
    html("b", {}, suit && rank === "T" ? "10" : rank),
    sign && html("span", {}, `${sign}\ufe0e`),
    heat?.has(id) && html("small", {}, heat.get(id).text),
  ];
  // After a move, another card may have slid under the second half of a double click.
  if (playable.has(id))
    return button(
      face,
      singly(() => onPick(id)),
      attributes,
    );
  return html("span", { role: "img", ...attributes }, face);
}

function written(score) {
  return typeof score === "number"
    ? score.toLocaleString("en", { maximumFractionDigits: 3 })
    : shown(score);
}
