// A game's balance report. Every figure is the server's.
import { html, note, table } from "./dom.js";
import { count, fixed, percent } from "./numbers.js";

const MOVES_SHOWN = 5; // of the best first moves, and of the worst

function share(value, interval) {
  const range = interval?.map((end) => fixed(100 * end, 0)).join("–");
  return [percent(value), range && html("small", {}, ` (${range})`)];
}

export function balanceReport({ conclusions, sides, strengths, first_moves: moves }) {
  const games = strengths.map((it) => [
    it.player,
    count(it.games),
    ...["first_wins", "second_wins", "draws"].map((name) => share(it[name], it.intervals[name])),
    fixed(it.mean_moves, 1),
    it.skill ? share(it.skill.score, [it.skill.low, it.skill.high]) : "",
  ]);
  const firsts = moves
    .filter((_, at) => at < MOVES_SHOWN || at >= moves.length - MOVES_SHOWN)
    .map((it) => [it.move, count(it.games), share(it.score, [it.low, it.high])]);
  const wins = sides.map((side) => `${side} wins `);
  return [
    html(
      "ul",
      { class: "conclusions" },
      conclusions.map((it) => html("li", {}, it)),
    ),
    table(
      ["Against itself", "Games ", ...wins, "Draws ", "Moves ", "Against the one above "],
      games,
    ),
    note("In brackets are 95% intervals."),
    firsts.length > 0 && table(["Best and worst first moves", "Games ", "Score "], firsts),
  ];
}
