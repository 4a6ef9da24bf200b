// The results of a match or a tournament. Every figure is the server's.
import { html, note, svg, table } from "./dom.js";
import { brief, percent, signed } from "./numbers.js";

const PLOT_WIDTH = 180;
const elo = (value) => (value === null ? "unbounded" : signed(value, 0));

function interval({ elo_low: low, elo_high: high }) {
  if (low === null) return high === null ? "unbounded" : `${elo(high)} or less`;
  return high === null ? `${elo(low)} or more` : `${elo(low)} to ${elo(high)}`;
}

function ranged(write, value, low, high) {
  if (value === null) return "–";
  return [write(value), low !== null && html("small", {}, ` (${write(low)} to ${write(high)})`)];
}

const meanReturn = (it) => ranged((value) => brief(value, 4), it.mean, it.low, it.high);

function returnsTable({ returns }) {
  const rows = returns.map((it) => [
    it.player,
    meanReturn(it),
    ranged(percent, it.win_share, it.win_share_low, it.win_share_high),
  ]);
  return table(["Player", "Mean return ", "Wins "], rows);
}

export function matchResult(result) {
  const verdict = html("p", { class: "telling" }, result.verdict);
  if (!result.has_elo)
    return [
      verdict,
      returnsTable(result),
      note(`In brackets are 95% intervals. Forfeits: ${result.forfeits}.`),
    ];
  const figures = [
    ["Score", percent(result.score)],
    ["Won, drawn, lost", `${result.wins} · ${result.draws} · ${result.losses}`],
    ["Elo", elo(result.elo)],
    ["95% interval", interval(result)],
  ];
  return [
    verdict,
    html(
      "dl",
      { class: "figures" },
      figures.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
    ),
    result.has_scores && returnsTable(result),
    note(
      `For the first player. Pairs of games with 0 to 2 points: ${result.pairs.join(", ")}. Forfeits: ${result.forfeits}.`,
    ),
  ];
}

function crossTable({ standings: rows, cross_table: scores }, heading) {
  const places = rows.map((_, at) => `${at + 1} `);
  const crossed = scores.map((own, at) => [
    places[at],
    rows[at].name,
    ...own.map((it) => (it === null ? "–" : percent(it))),
  ]);
  return table(["Place ", heading, ...places], crossed);
}

function standingsByReturn(result) {
  const rows = result.standings.map((it, at) => [
    at + 1,
    it.name,
    meanReturn(it),
    ranged(percent, it.score, it.score_low, it.score_high),
    it.forfeits,
  ]);
  return [
    table(["Place ", "Player", "Mean return ", "Wins ", "Forfeits "], rows),
    note("In brackets are 95% intervals."),
    crossTable(result, "Deals ahead of"),
  ];
}

export function standings(result) {
  if (result.standings[0].elo === null) return standingsByReturn(result);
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
    crossTable(result, "Score against"),
  ];
}
