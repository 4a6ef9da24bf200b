// A finished game's review: a graph of the chances, and the mistakes.
import { button, card, fill, html, note, svg } from "./dom.js";
import { numbering } from "./shared.js";

export const MARKS = { blunder: "??", mistake: "?", inaccuracy: "?!" };
const [WIDTH, HEIGHT] = [400, 110];

const faultsIn = (review) => review?.moves.filter((it) => it.judgement) ?? [];

/** The mistake that was made in the position shown, if the game's review found one. */
export const faultAt = ({ review, ply }) => faultsIn(review).find((it) => it.ply === ply);

export function markedMove({ ply, judgement }, { sheet, sides }) {
  const { number, side, label } = sheet[ply];
  return `${numbering(number, side, sides)} ${label}${MARKS[judgement]}`;
}

/** Its `button` asks for the review, and then leads from each mistake to the next. */
export function reviewPanel(onRequest, goTo) {
  let next = null;
  let isWorking = false;
  const control = button("Review", () => (next ? goTo(next.ply) : request()), { hidden: true });
  const body = html("div", { class: "stack tight" });
  const element = card(null, body);
  element.hidden = true;

  async function request() {
    if (isWorking) return;
    isWorking = true;
    label();
    await onRequest().finally(() => ((isWorking = false), label()));
  }

  function label() {
    control.textContent = next ? "Next mistake" : isWorking ? "Reviewing…" : "Review";
    control.ariaLabel = next || isWorking ? null : "Review this game";
  }

  function show({ review, ply }, view, mayReview) {
    const faults = faultsIn(review);
    next = faults.find((it) => it.ply > ply) ?? faults[0];
    control.hidden = !mayReview || !view.sheet.length || Boolean(review && !next);
    label();
    element.hidden = !mayReview || !review;
    if (element.hidden) return fill(body);
    const focused = body.contains(document.activeElement);
    const items = faults.map((it) => {
      const attributes = { class: "link", "aria-current": it.ply === ply && "step" };
      return html(
        "li",
        {},
        button(markedMove(it, view), () => goTo(it.ply), attributes),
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
      review.side != null &&
        note(`It judges only ${view.sides[review.side]}'s moves, since others would show a hand.`),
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

  return { element, button: control, show };
}
