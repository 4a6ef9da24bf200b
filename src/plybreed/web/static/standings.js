// The results of a match or a tournament. Every figure is the server's.
import { html, note, svg, table } from "./dom.js";
import { percent, signed } from "./numbers.js";

const PLOT_WIDTH = 180;
const elo = (value) => (value === null ? "unbounded" : signed(value, 0));

function interval({ elo_low: low, elo_high: high }) {
  if (low === null) return high === null ? "unbounded" : `${elo(high)} or less`;
  return high === null ? `${elo(low)} or more` : `${elo(low)} to ${elo(high)}`;
}

export function matchResult(result) {
  const figures = [
    ["Score", percent(result.score)],
    ["Won, drawn, lost", `${result.wins} · ${result.draws} · ${result.losses}`],
    ["Elo", elo(result.elo)],
    ["95% interval", interval(result)],
  ];
  return [
    html("p", { class: "telling" }, result.verdict),
    html(
      "dl",
      { class: "figures" },
      figures.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
    ),
    note(
      `For the first player. Pairs of games with 0 to 2 points: ${result.pairs.join(", ")}. Forfeits: ${result.forfeits}.`,
    ),
  ];
}

export function standings(result) {
  const ends = result.standings.flatMap((it) => [
    it.elo,
    it.elo_low ?? it.elo,
    it.elo_high ?? it.elo,
  ]);
  const [least, most] = [Math.min(...ends) - 10, Math.max(...ends) + 10];
  const x = (value) => (PLOT_WIDTH * (value - least)) / (most - least);
  const plot = (it) =>
    svg(
      "svg",
      { class: "interval", width: PLOT_WIDTH, height: 14, "aria-hidden": "true" },
      svg("path", { d: `M${x(it.elo_low ?? least)} 7H${x(it.elo_high ?? most)}` }),
      svg("circle", { cx: x(it.elo), cy: 7, r: 4 }),
    );
  const places = result.standings.map((_, at) => `${at + 1} `);
  const rows = result.standings.map((it, at) => [
    places[at],
    it.name,
    elo(it.elo),
    interval(it),
    plot(it),
    percent(it.score),
    `${it.wins} · ${it.draws} · ${it.losses}`,
    it.forfeits,
  ]);
  const crossed = result.cross_table.map((scores, at) => [
    places[at],
    result.standings[at].name,
    ...scores.map((it) => (it === null ? "–" : percent(it))),
  ]);
  return [
    table(
      [
        "Place ",
        "Player",
        "Elo ",
        "95% interval ",
        "As a range",
        "Score ",
        "Won, drawn, lost ",
        "Forfeits ",
      ],
      rows,
    ),
    note("The ratings' mean is 0."),
    table(["Place ", "Score against", ...places], crossed),
  ];
}
