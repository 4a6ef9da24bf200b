// A finished game's review: a graph of the chances, and the mistakes.
import { button, card, fill, html, note, svg } from "./dom.js";
import { numbering } from "./shared.js";

export const MARKS = { blunder: "??", mistake: "?", inaccuracy: "?!" };
const [WIDTH, HEIGHT] = [400, 110];

export function reviewPanel(onRequest, goTo) {
  const start = button("Review this game", onRequest);
  const body = html("div", { class: "stack tight" });
  const element = card(null, start, body);

  function show({ review, ply }, view, isOver) {
    element.hidden = !isOver || !view.sheet.length;
    start.hidden = Boolean(review);
    if (!review) return fill(body);
    const focused = body.contains(document.activeElement);
    const faults = review.moves.filter((it) => it.judgement);
    const items = faults.map((it) => {
      const { number, side, label } = view.sheet[it.ply];
      const move = `${numbering(number, side, view.sides)} ${label}${MARKS[it.judgement]}`;
      const attributes = { class: "link", "aria-current": it.ply === ply && "step" };
      return html(
        "li",
        {},
        button(move, () => goTo(it.ply), attributes),
        ` ${it.comment}`,
      );
    });
    fill(
      body,
      html("h2", {}, "Review"),
      view.plain && graph(review.moves, view, ply),
      note(
        view.plain
          ? `${view.sides[0]}'s expected score after each move, by ${review.judge}.`
          : `The figures are the mover's expected return, by ${review.judge}.`,
      ),
      items.length ? html("ol", { class: "faults" }, items) : note("It finds no mistake."),
    );
    if (focused) body.querySelector("[aria-current]")?.focus();
  }

  function graph(moves, view, shownPly) {
    const x = (ply) => (WIDTH * ply) / view.sheet.length;
    const point = (ply, chance) => [x(ply), HEIGHT * (1 - chance)];
    const points = moves.flatMap((it) => [point(it.ply, it.before), point(it.ply + 1, it.after)]);
    const onclick = ({ clientX, currentTarget }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      return goTo(Math.round(((clientX - left) / width) * view.sheet.length));
    };
    const dots = moves
      .filter((it) => it.judgement)
      .map((it) => {
        const [cx, cy] = point(it.ply + 1, it.after);
        return svg("circle", { class: it.judgement, cx, cy, r: 4.5 });
      });
    const label = `A graph of ${view.sides[0]}'s chances`;
    return svg(
      "svg",
      {
        class: "chances",
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": label,
        onclick,
      },
      svg("polygon", { points: [[0, HEIGHT], ...points, [WIDTH, HEIGHT]].join(" ") }),
      svg("path", { class: "level", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      svg("polyline", { points: points.join(" ") }),
      svg("path", { class: "now", d: `M${x(shownPly)} 0V${HEIGHT}` }),
      dots,
    );
  }

  return { element, show };
}
