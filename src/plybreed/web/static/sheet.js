// The list of a game's moves, to step through.
import { button, fill, html } from "./dom.js";

export function scoreSheet(goTo) {
  const element = html("ol", { class: "sheet", "aria-label": "Moves" });

  function show(moves, ply) {
    const focused = element.contains(document.activeElement);
    const items = [];
    moves.forEach(({ label, number, side }, index) => {
      if (number !== moves[index - 1]?.number) {
        items.push(
          html("li", {}, html("span", {}, `${number}.`), side === 1 && html("span", {}, "…")),
        );
      }
      items
        .at(-1)
        .append(
          button(label, () => goTo(index + 1), {
            class: side ? "second" : "first",
            "aria-current": index + 1 === ply && "step",
          }),
        );
    });
    fill(element, items);
    const current = element.querySelector("[aria-current]");
    element.scrollTop = current ? current.offsetTop - element.clientHeight / 2 : 0;
    if (focused) current?.focus({ preventScroll: true });
  }

  return { element, show };
}

export function describeTurn({ outcome, sides, mover }) {
  if (!outcome) return `${sides[mover]} to move`;
  return `${outcome.winner === null ? "A draw" : `${sides[outcome.winner]} wins`}: ${outcome.reason}`;
}
