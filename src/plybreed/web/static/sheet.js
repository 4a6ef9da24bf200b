// The list of a game's moves, to step through.
import { button, fill, html } from "./dom.js";
import { CHANCE } from "./shared.js";

const KINDS = { 0: "first", 1: "second", [CHANCE]: "roll" };

export function scoreSheet(goTo) {
  const element = html("ol", { class: "sheet", "aria-label": "Moves" });

  /** With dice a turn may have many plies, so each side's turn has a row. */
  function show(moves, ply) {
    const focused = element.contains(document.activeElement);
    const dice = moves.some(({ side }) => side === CHANCE);
    const items = [];
    let shown = null; // the last row's heading
    moves.forEach(({ label, number, side }, index) => {
      const heading = `${number}${dice && side === 1 ? "…" : "."}`;
      if (!index || (side !== CHANCE && heading !== shown)) {
        const gap = !dice && side === 1 && html("span", {}, "…");
        items.push(html("li", {}, html("span", {}, (shown = heading)), gap));
      }
      items.at(-1).append(
        button(label, () => goTo(index + 1), {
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
  return rolls.length > 0 && html("small", {}, `Chance gives ${rolls.join(", ")}.`);
}

export function describeTurn({ outcome, sides, mover }) {
  if (!outcome) return `${mover === CHANCE ? "Chance" : sides[mover]} to move`;
  return `${outcome.winner === null ? "A draw" : `${sides[outcome.winner]} wins`}: ${outcome.reason}`;
}
