// What an evaluation is made of: each piece's worth, and the terms for one position.
import { html, note, table } from "./dom.js";
import { brief, fixed, signed } from "./numbers.js";

/** The first kind of piece is the measure of the rest, as a pawn is. Unless each is worth
 * something, they are no material, as cards in a hand are not. */
export function describeWorths({ pieces = {}, worths }) {
  const [first, ...others] = Object.keys(pieces);
  if (!others.length || [first, ...others].some((kind) => worths[kind] <= 0)) return null;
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

/** Every term: those that count here by their size, and under them those that are level. */
export function describeTerms({ terms, total }, brain, side, players) {
  const bySize = terms.toSorted((a, b) => Math.abs(b.score) - Math.abs(a.score));
  const [counting, level] = [bySize.filter((it) => it.lead), bySize.filter((it) => !it.lead)];
  const byLabel = (named = {}) =>
    new Map(Object.entries(named).map(([name, it]) => [brain.labels[name] ?? name, it]));
  const meanings = byLabel({ bias: "having the move", ...brain.meanings });
  const worths = byLabel(brain.worths);
  const usualOf = ({ feature, weight }) =>
    worths.has(feature) && brief(worths.get(feature)) !== brief(weight) && worths.get(feature);

  function rowOf(term) {
    const { feature, lead, weight, score } = term;
    const isRest = feature.startsWith("placement");
    const meaning = isRest
      ? "where the pieces stand, and the phase of the game"
      : meanings.get(feature);
    const label = feature.replaceAll("_", " ");
    const name = [label, meaning && meaning !== label ? html("small", {}, meaning) : null];
    const usual = usualOf(term) !== false && html("small", {}, `(${brief(usualOf(term))})`);
    return [name, ...(isRest ? ["", ""] : [brief(lead), [brief(weight), usual]]), signed(score, 2)];
  }

  const headings = ["Term", "Lead ", "Worth ", "Score "];
  const rivals = players > 2 ? "its rivals, on average" : "the other side";
  const sum = [html("b", {}, "Total"), "", "", html("b", {}, signed(total, 2))];
  const others = level.length > 1 ? `${level.length} more terms are` : "1 more term is";
  return [
    html("h2", {}, `The evaluation for ${side}, without search`),
    table(headings, [sum, ...counting.map(rowOf)]),
    level.length > 0 &&
      html(
        "details",
        {},
        html("summary", {}, `${others} level here`),
        table(headings, level.map(rowOf)),
      ),
    players > 1 && note(`A lead is how many more ${side} has than ${rivals}.`),
    terms.some((it) => usualOf(it) !== false) &&
      note(
        "A worth changes with the phase of the game, and this is its weight here. In brackets is the one that you edit: its worth in mid-game, with any part that a network adds.",
      ),
  ];
}
