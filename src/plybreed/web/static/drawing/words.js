// Moves, rolls and endings in a look's own words.
import { readerOf, shown } from "./readings.js";

const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : "");

/** The latest outcomes, as sentences but for the last full stop, or nothing. */
export function describeChance({ chance }, outcomes) {
  if (chance === null) return outcomes.length ? `Chance gives ${outcomes.join(", ")}` : "";
  const words = (it) =>
    typeof chance === "string" ? chance.replaceAll("{}", () => it) : own(chance, it);
  return [...new Set(outcomes.map(words))].filter(Boolean).join(". ");
}

export function describeEnding(look, position) {
  const [{ sides }, { outcome, scores = [] }] = [look, position];
  const winners = sides
    .filter((it) => it.team === sides[outcome.winner]?.team)
    .map((it) => it.name);
  const rivals = new Set(sides.map((it) => it.team)).size;
  const level = rivals === 2 || (rivals > 2 && !scores.length) ? "A draw" : "The game is over";
  const won = `${winners.join(" and ")} ${winners.length > 1 ? "win" : "wins"}`;
  const declared = (!winners.length && look.drawn) || look.won;
  const reason = outcome.reason ?? shown(readerOf(look, position)(declared));
  return [winners.length ? won : level, reason].filter(Boolean).join(": ");
}

/** A move on a button, or in a list. */
export function titleOf(look, { name, label = name, caption }) {
  const declared = own(look.captions, name);
  if (declared || !caption) return declared || label;
  return caption.includes(label) ? caption : `${label} (${caption})`;
}
