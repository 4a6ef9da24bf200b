// The list of a game's moves, to step through.
import { button, fill, html, svg } from "./dom.js";
import { titleOf } from "./move-picker.js";
import { MARKS } from "./review.js";
import { CHANCE } from "./shared.js";

const KINDS = { 0: "first", 1: "second", [CHANCE]: "roll" };
// By face: the places of its pips, in three rows of three.
const PIPS = {
  1: [4],
  2: [2, 6],
  3: [2, 4, 6],
  4: [0, 2, 6, 8],
  5: [0, 2, 4, 6, 8],
  6: [0, 2, 3, 5, 6, 8],
};

export function scoreSheet(goTo) {
  const element = html("ol", { class: "sheet", "aria-label": "Moves" });

  /** With dice a turn may have many plies, so each side's turn has a row. */
  function show(moves, ply, reviewed = []) {
    const marks = new Map(reviewed.map((it) => [it.ply, MARKS[it.judgement]]));
    const focused = element.contains(document.activeElement);
    const dice = moves.some(({ side }) => side === CHANCE);
    const items = [];
    let shown = null; // the last row's heading
    moves.forEach((move, index) => {
      const { number, side } = move;
      const heading = `${number}${dice && side === 1 ? "…" : "."}`;
      if (!index || (side !== CHANCE && heading !== shown)) {
        const gap = !dice && side === 1 && html("span", {}, "…");
        items.push(html("li", {}, html("span", {}, (shown = heading)), gap));
      }
      items.at(-1).append(
        button([titleOf(move), marks.get(index)], () => goTo(index + 1), {
          class: KINDS[side],
          title: side === CHANCE && "By chance",
          "aria-current": index + 1 === ply && "step",
        }),
      );
    });
    element.classList.toggle("with-dice", dice);
    fill(element, items);
    const current = element.querySelector("[aria-current]");
    element.scrollTop = current ? current.offsetTop - element.clientHeight / 2 : 0;
    if (focused) current?.focus({ preventScroll: true });
  }

  return { element, show };
}

export function describeRolls({ rolls }) {
  const dice = rolls.filter((it) => Object.hasOwn(PIPS, it)).map(die);
  return (
    rolls.length > 0 && html("small", { class: "rolls" }, `Chance gives ${rolls.join(", ")}.`, dice)
  );
}

function die(face) {
  const pip = (at) => svg("circle", { cx: 8 * (at % 3) + 8, cy: 8 * Math.floor(at / 3) + 8, r: 3 });
  const body = svg("rect", { x: 1, y: 1, width: 30, height: 30, rx: 6 });
  const attributes = { class: "die", viewBox: "0 0 32 32", "aria-hidden": "true" };
  return svg("svg", attributes, body, PIPS[face].map(pip));
}

export function describeTurn({ outcome, sides, mover }) {
  if (!outcome) return `${mover === CHANCE ? "Chance" : sides[mover]} to move`;
  return `${outcome.winner === null ? "A draw" : `${sides[outcome.winner]} wins`}: ${outcome.reason}`;
}
