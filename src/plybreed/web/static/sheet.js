// The list of a game's moves, to step through.
import { button, fill, html } from "./dom.js";
import { die } from "./drawing/figures.js";
import { describeChance, describeEnding, titleOf } from "./drawing/words.js";
import { brief } from "./numbers.js";
import { MARKS } from "./review.js";
import { CHANCE, numbering } from "./shared.js";

const KINDS = { 0: "first", 1: "second", [CHANCE]: "roll" };

export function scoreSheet(goTo) {
  const element = html("ol", { class: "sheet", "aria-label": "Moves" });

  /** With dice a turn may have many plies, so it has a row, as it has unless the sides are two. */
  function show({ sheet: moves, sides, look }, ply, reviewed = []) {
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
        button([titleOf(look, { ...move, name: move.move }), marks.get(index)], () => goTo(index + 1), {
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

/** Where a look has no words for chance, an outcome from 1 to 6 is taken for a die. */
export function describeRolls({ look, position: { rolls } }) {
  const words = describeChance(look, rolls);
  const faces = look.chance === null ? rolls.filter((it) => /^[1-6]$/.test(it)) : [];
  return words && html("small", { class: "rolls" }, `${words}.`, faces.map(die));
}

export function describeTurn({ look, position, sides, mover }) {
  if (position.outcome) return describeEnding(look, position);
  return `${mover === CHANCE ? "Chance" : sides[mover]} to move`;
}

/** The returns at the end, where those say more than who won. The board shows the scores so far. */
export function describeScores({ sides, outcome, plain }, returns = outcome?.returns) {
  if (!returns || plain) return null;
  const each = returns.map((it, side) =>
    [sides.length > 1 && sides[side], brief(it, Math.abs(it) < 1 ? 3 : 7)].filter(Boolean).join(" "),
  );
  return html("small", { class: "scores" }, `Returns: ${each.join(", ")}`);
}
