// What an evaluation is made of: each piece's worth, and the terms for one position.
import { html, note, table } from "./dom.js";
import { brief, fixed, signed } from "./numbers.js";

/** The first kind of piece is the measure of the rest, as a pawn is. */
export function describeWorths({ pieces = {}, worths }) {
  const [first, ...others] = Object.keys(pieces);
  if (!others.length || worths[first] <= 0) return null;
  const rows = Object.entries(pieces).map(([kind, label]) => [
    label,
    fixed(worths[kind], 2),
    fixed(worths[kind] / worths[first], 1),
  ]);
  return [
    html("h2", {}, "What a piece is worth"),
    table(["Piece", "Worth ", `In ${pieces[first]} `], rows),
    note("That is on an average square, in mid-game. The tables on the board add to it."),
  ];
}

export function describeTerms({ terms, total }, { meanings }, side, players) {
  const bySize = terms.toSorted((a, b) => Math.abs(b.score) - Math.abs(a.score));
  const rows = bySize.map((it) => {
    const isRest = it.feature.startsWith("placement");
    const meaning = isRest
      ? "where the pieces stand, and the phase of the game"
      : { bias: "having the move", ...meanings }[it.feature];
    const name = [
      it.feature.replaceAll("_", " "),
      meaning !== it.feature && meaning && html("small", {}, meaning),
    ];
    return [name, ...(isRest ? ["", ""] : [brief(it.lead), brief(it.weight)]), signed(it.score, 2)];
  });
  const rivals = players > 2 ? "its rivals, on average" : "the other side";
  const sum = [html("b", {}, "Total"), "", "", html("b", {}, signed(total, 2))];
  return [
    html("h2", {}, `The evaluation for ${side}, without search`),
    table(["Term", "Lead ", "Worth ", "Score "], [sum, ...rows]),
    players > 1 && note(`A lead is how many more ${side} has than ${rivals}.`),
  ];
}
