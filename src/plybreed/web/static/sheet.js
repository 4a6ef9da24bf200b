// The list of a game's moves, to step through.
import { button, fill, html, svg } from "./dom.js";
import { titleOf } from "./move-picker.js";
import { brief } from "./numbers.js";
import { MARKS } from "./review.js";
import { CHANCE, numbering } from "./shared.js";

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

  /** With dice a turn may have many plies, so it has a row, as it has unless the sides are two. */
  function show({ sheet: moves, sides }, ply, reviewed = []) {
    const marks = new Map(reviewed.map((it) => [it.ply, MARKS[it.judgement]]));
    const focused = element.contains(document.activeElement);
    const byTurns = sides.length !== 2 || moves.some(({ side }) => side === CHANCE);
    const items = [];
    let shown = null; // the last row's heading
    moves.forEach((move, index) => {
      const { number, side } = move;
      const heading = numbering(number, byTurns ? side : 0, sides);
      if (!index || (side !== CHANCE && heading !== shown)) {
        const gap = !byTurns && side === 1 && html("span", {}, "…");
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
    element.classList.toggle("with-dice", byTurns);
    element.classList.toggle("with-sides", sides.length > 2);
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

export function describeTurn({ outcome, sides, teams, mover, scores }) {
  if (!outcome) return `${mover === CHANCE ? "Chance" : sides[mover]} to move`;
  const winners = sides.filter((_, side) => teams[side] === teams[outcome.winner]);
  const rivals = new Set(teams).size;
  const level = rivals === 2 || (rivals > 2 && !scores.length) ? "A draw" : "The game is over";
  const won = `${winners.join(" and ")} ${winners.length > 1 ? "win" : "wins"}`;
  return `${winners.length ? won : level}: ${outcome.reason}`;
}

/** The scores so far, or at the end the returns, where those say more than who won. */
export function describeScores({ sides, scores, outcome, plain }, returns = outcome?.returns) {
  const [title, numbers] = returns && !plain ? ["Returns", returns] : ["Scores", scores];
  const each = numbers.map((it, side) =>
    [sides.length > 1 && sides[side], brief(it, Math.abs(it) < 1 ? 3 : 7)].filter(Boolean).join(" "),
  );
  return numbers.length > 0 && html("small", { class: "scores" }, `${title}: ${each.join(", ")}`);
}
